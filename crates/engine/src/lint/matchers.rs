//! Matchers and `if` rules that are well formed, and do not match what their author meant.

use std::ops::Range;

use hookrig_protocol::Event;

use super::Checker;
use crate::handler::Handler;
use crate::matcher::{Matcher, alternatives, remedy_for_rules};
use hookrig_files::document::Node;
use hookrig_files::finding::nearest;

/// Claude Code's tools, past and present. Any other name may be a newer one's, or another agent's.
pub const TOOLS: [&str; 38] = [
    "Agent",
    "AskUserQuestion",
    "Bash",
    "BashOutput",
    "CronCreate",
    "CronDelete",
    "CronList",
    "Edit",
    "EnterPlanMode",
    "EnterWorktree",
    "ExitPlanMode",
    "ExitWorktree",
    "Glob",
    "Grep",
    "KillBash",
    "KillShell",
    "LS",
    "LSP",
    "Monitor",
    "MultiEdit",
    "NotebookEdit",
    "NotebookRead",
    "PowerShell",
    "Read",
    "Skill",
    "SlashCommand",
    "Task",
    "TaskCreate",
    "TaskGet",
    "TaskList",
    "TaskOutput",
    "TaskStop",
    "TaskUpdate",
    "TodoWrite",
    "ToolSearch",
    "WebFetch",
    "WebSearch",
    "Write",
];
const USE_A_RULE: &str = "Match the tool's name alone, and put the condition in the handler, \
                          as in \"if\": \"Bash(git push *)\" or \"if\": \"Edit(*.ts)\"";

impl Checker<'_> {
    pub(super) fn matcher(&mut self, event: Event, group: &Node) {
        let Some(text) = group.text_of("matcher") else { return };
        let span = group.span_of("matcher");
        if event.facts().matcher_field.is_none() {
            // Whether Interrupt has a matcher is not known.
            if !matches!(text, "" | "*" | ".*") && event != Event::Interrupt {
                let message = format!("{event} ignores matchers, so these hooks run every time");
                self.warn(
                    "matcher-ignored",
                    span,
                    message,
                    "Remove it, and test the input in the hook",
                );
            }
            return;
        }
        let Ok(matcher) = Matcher::parse(text) else { return };
        match (matcher.names(), event.is_about_one_call()) {
            (Some(names), true) => names.iter().for_each(|name| self.tool_name(name, names, span)),
            (Some(names), false) => self.values(event, names, span),
            (None, true) => self.tool_expression(&matcher, span),
            (None, false) => {}
        }
    }

    fn tool_name(&mut self, name: &str, listed: &[String], span: &Range<usize>) {
        if TOOLS.contains(&name) || self.site.host_tools.contains(&name) {
            return;
        }
        let is_listed = |tool: &str| listed.iter().any(|name| name == tool);
        if let Some(server) = name.strip_prefix("mcp__") {
            if !server.trim_end_matches('_').contains("__") {
                let (message, remedy) = without_a_tool(name, server);
                self.error("unknown-tool", span, message, remedy);
            }
        } else if name.contains(' ') {
            let message = format!("no tool is called {name:?}, so that never matches");
            let is_list = name.split_whitespace().all(|word| TOOLS.contains(&word));
            let joined =
                format!("Write {:?}", name.split_whitespace().collect::<Vec<_>>().join("|"));
            self.error("unknown-tool", span, message, if is_list { &joined } else { USE_A_RULE });
        } else if let Some(tool) = nearest(name, TOOLS).filter(|tool| !is_listed(tool)) {
            let remedy = format!("Write {tool:?}");
            if tool.eq_ignore_ascii_case(name) {
                let message = format!("names are case-sensitive, so {name:?} never matches");
                self.error("unknown-tool", span, message, remedy);
            } else if name.starts_with(char::is_uppercase) {
                let message = format!("{name:?} is not a tool that hookrig knows");
                self.warn("unknown-tool", span, message, remedy);
            }
        }
    }

    fn tool_expression(&mut self, matcher: &Matcher, span: &Range<usize>) {
        let text = matcher.text();
        let fits_a_tool = |text: &str| {
            Matcher::parse(text).is_ok_and(|part| TOOLS.iter().any(|tool| part.matches(tool)))
        };
        if ["==", "&&", " matches ", "tool_input"].iter().any(|mark| text.contains(mark)) {
            // `a || b` has an empty alternative.
            let outcome = if matcher.matches("") {
                "fires for every tool"
            } else {
                "does not fire as written"
            };
            let message =
                format!("a matcher is a pattern for the tool's name, so this condition {outcome}");
            return self.error("matcher-is-expression", span, message, USE_A_RULE);
        }
        for part in alternatives(text) {
            let tool = part.split_once(['(', ':']).map(|(tool, _)| tool.trim_end_matches('\\'));
            if tool.is_some_and(|tool| TOOLS.contains(&tool) && !fits_a_tool(part)) {
                let message = format!(
                    "a matcher is tried on the tool's name alone, so {part:?} never matches"
                );
                let remedy = remedy_for_rules(text).unwrap_or_else(|| USE_A_RULE.to_owned());
                return self.error("matcher-is-permission-rule", span, message, remedy);
            }
        }
        let names_files = text.contains("\\.") || text.contains('/');
        if names_files && !text.contains("mcp") && !fits_a_tool(text) {
            let message = "a matcher is tried on the tool's name, and never on a path";
            self.error("matcher-is-path", span, message, USE_A_RULE);
        }
    }

    fn values(&mut self, event: Event, names: &[String], span: &Range<usize>) {
        let known: &[&str] = match event {
            Event::Setup => &["init", "maintenance"],
            Event::SessionStart => {
                &["startup", "resume", "clear", "compact", "fork", "init", "maintenance"]
            }
            Event::PreCompact | Event::PostCompact => &["manual", "auto"],
            Event::SessionEnd => &[
                "clear",
                "resume",
                "logout",
                "prompt_input_exit",
                "bypass_permissions_disabled",
                "other",
            ],
            _ => return,
        };
        let field = event.facts().matcher_field.unwrap_or_default();
        for name in names.iter().filter(|name| !known.contains(&name.as_str())) {
            let remedy = match nearest(name, known.iter().copied()) {
                Some(near) => format!("Write {near:?}"),
                None => format!("Use any of {}", known.join(", ")),
            };
            let message = format!("{name:?} is not a known {field} of {event}");
            self.warn("unknown-matcher-value", span, message, remedy);
        }
    }

    pub(super) fn rule(&mut self, event: Event, group: &Node, handler: &Handler, node: &Node) {
        let Some(rule) = handler.rule.as_ref().filter(|_| event.is_about_one_call()) else {
            return;
        };
        let (span, tool, pattern) =
            (node.span_of("if"), rule.tool(), rule.pattern().unwrap_or_default());
        let matcher = Matcher::parse(group.text_of("matcher").unwrap_or_default());
        let names =
            if matches!(tool, "Agent" | "Task") { vec!["Agent", "Task"] } else { vec![tool] };
        let respelt =
            TOOLS.iter().find(|known| known.eq_ignore_ascii_case(tool) && **known != tool);
        if joins_rules(pattern) {
            let message =
                "an \"if\" holds one rule, so this is read as one pattern, and misses both";
            self.error("invalid-if-rule", span, message, "Write a handler for each rule");
        } else if let Some(known) = respelt.filter(|_| !self.site.host_tools.contains(&tool)) {
            let message = format!("names are case-sensitive, so a rule for {tool:?} never fires");
            self.error("invalid-if-rule", span, message, format!("Write {known:?}"));
        } else if has_braces(pattern) && matches!(tool, "Read" | "Write" | "Edit" | "NotebookEdit")
        {
            let message = "braces are plain text in a rule, and list no alternatives";
            self.error("invalid-if-rule", span, message, "Write a handler for each pattern");
        } else if matcher.is_ok_and(|matcher| !names.iter().any(|name| matcher.matches(name))) {
            let message =
                format!("the group's matcher leaves out {tool}, so this rule never fires");
            self.error("if-outside-matcher", span, message, "Name the same tool in both");
        }
    }
}

/// The message and the remedy for `mcp__NAME` that lacks the `__` before a tool.
fn without_a_tool(name: &str, server: &str) -> (String, String) {
    // Some agents join server and tool with one underscore, in lower case. Such a name does not
    // tell where the server's name ends, so the remedy has to fit either reading.
    let is_a_server = server.ends_with('_')
        || server.contains(char::is_uppercase)
        || server.starts_with("plugin_");
    match server.split_once('_').filter(|_| !is_a_server) {
        Some((start, _)) => (
            format!("hooks know an MCP tool as mcp__SERVER__TOOL, so {name:?} never matches"),
            format!(
                "Write \"mcp__{start}.*__.*\" for all of the server's tools, or one tool's name in \
                 that form, with its own capitals"
            ),
        ),
        None => (
            format!("names are exact, so {name:?} matches none of the server's tools"),
            format!("Write \"{}__.*\"", name.trim_end_matches('_')),
        ),
    }
}

/// Whether a rule's pattern seems to list alternatives, as `*.{ts,js}` does.
pub(super) fn has_braces(pattern: &str) -> bool {
    pattern.split_once('{').is_some_and(|(_, rest)| rest.contains(',') && rest.contains('}'))
}

/// Whether the inside of `Bash(a) || Bash(b)` holds the end of one rule and the start of another.
pub(super) fn joins_rules(pattern: &str) -> bool {
    pattern.split(')').skip(1).any(|rest| {
        let rest = rest.trim_start_matches([' ', '|', '&', ',']);
        let rest =
            ["or ", "OR ", "and "].iter().find_map(|word| rest.strip_prefix(word)).unwrap_or(rest);
        rest.split_once('(').is_some_and(|(tool, _)| TOOLS.contains(&tool))
    })
}

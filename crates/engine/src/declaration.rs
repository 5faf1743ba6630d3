//! Reads a map of events into hooks. A bad entry costs only itself.

use std::sync::Arc;

use hookrig_protocol::{Event, Judges};

use crate::handler::{Action, Command, Handler};
use crate::hook::{Hook, Scope, Source};
use crate::matcher::Matcher;
use hookrig_files::document::{Document, Member, Node};
use hookrig_files::finding::{Finding, Location, nearest};
use hookrig_rules::Rule;

const GROUP_SHAPE: &str = r#"{"matcher": "…", "hooks": [{"type": "command", "command": "…"}]}"#;

/// A handler that is written in a file, and that could not be loaded.
#[derive(Clone, Debug)]
pub struct SkippedHandler {
    pub cause: Finding,
    /// As written, so it may be no event's name.
    pub event: String,
    pub matcher: String,
    pub definition: serde_json::Value,
    pub location: Location,
}

/// Reads `events`, which should be an object whose keys are event names.
pub fn declared_hooks(
    document: &Document,
    events: &Node,
    source: &Arc<Source>,
    findings: &mut Vec<Finding>,
) -> (Vec<Hook>, Vec<SkippedHandler>) {
    let mut reader = Reader { document, source, findings, hooks: Vec::new(), skipped: Vec::new() };
    match events.members() {
        Some(members) => members.iter().for_each(|member| reader.event(member)),
        None => reader.error(
            "invalid-hooks",
            events,
            format!("\"hooks\" is {}, so none of it is loaded", events.describe()),
            format!(r#"Make it an object of events: {{"PreToolUse": [{GROUP_SHAPE}]}}"#),
        ),
    }
    (reader.hooks, reader.skipped)
}

/// The first member of an object that is named after an event.
pub fn first_event(node: &Node) -> Option<&Member> {
    node.members()?.iter().find(|member| member.key.parse::<Event>().is_ok())
}

struct Reader<'a> {
    document: &'a Document,
    source: &'a Arc<Source>,
    findings: &'a mut Vec<Finding>,
    hooks: Vec<Hook>,
    skipped: Vec<SkippedHandler>,
}

impl Reader<'_> {
    fn event(&mut self, member: &Member) {
        let event = match member.key.parse() {
            // An agent's own end is a subagent's end.
            Ok(Event::Stop) if matches!(self.source.scope, Scope::Agent { .. }) => {
                Event::SubagentStop
            }
            Ok(event) => event,
            Err(_) => {
                self.unknown_event(member);
                return self.skip_groups(member, member.value.one_or_many());
            }
        };
        let Some(groups) = member.value.items() else {
            let message = format!("{event} holds {}, so it is skipped", member.value.describe());
            let remedy = format!("Make it a list of groups: [{GROUP_SHAPE}]");
            self.error("invalid-group", &member.value, message, remedy);
            return self.skip_groups(member, member.value.one_or_many());
        };
        for group in groups {
            let Some((matcher, handlers)) = self.group(event, group) else {
                self.skip_groups(member, std::slice::from_ref(group));
                continue;
            };
            for node in handlers {
                if let Err(finding) = self.handler(event, &matcher, node) {
                    self.findings.push(finding);
                    self.skip(member, group, node);
                }
            }
        }
    }

    fn skip_groups(&mut self, event: &Member, groups: &[Node]) {
        for group in groups {
            // A group with no `hooks` is usually a handler that lacks its group.
            for handler in group.get("hooks").unwrap_or(group).one_or_many() {
                self.skip(event, group, handler);
            }
        }
    }

    /// Records that the latest finding has cost this handler.
    fn skip(&mut self, event: &Member, group: &Node, handler: &Node) {
        self.skipped.extend(self.findings.last().map(|cause| SkippedHandler {
            cause: cause.clone(),
            event: event.key.clone(),
            matcher: group.text_of("matcher").unwrap_or_default().to_owned(),
            definition: handler.to_value(),
            location: self.document.locate(&handler.span),
        }));
    }

    fn unknown_event(&mut self, member: &Member) {
        let near = nearest(&member.key, Event::ALL.iter().map(|event| event.name()));
        let remedy = match near {
            Some(near) => format!("Write {near:?}"),
            None if member.key == "hooks" => "Remove this second \"hooks\" wrapper".to_owned(),
            None => "Remove it, or use an event that `hookrig schema` lists".to_owned(),
        };
        // A string here is a comment, and loses no hook.
        let finding =
            if member.value.scalar().is_some() { Finding::warning } else { Finding::error };
        let message = format!("{:?} is not a hook event, so it is skipped", member.key);
        let location = self.document.locate(&member.key_span);
        self.findings.push(finding("unknown-event", location, message, remedy));
    }

    fn group<'n>(&mut self, event: Event, group: &'n Node) -> Option<(Arc<Matcher>, &'n [Node])> {
        let Some(handlers) = group.get("hooks").and_then(Node::items) else {
            let message = format!("this {event} entry has no \"hooks\" list, so it is skipped");
            self.error("invalid-group", group, message, format!("Write {GROUP_SHAPE}"));
            return None;
        };
        Some((Arc::new(self.matcher(event, group)?), handlers))
    }

    fn matcher(&mut self, event: Event, group: &Node) -> Option<Matcher> {
        let Some(node) = group.get("matcher") else { return Some(Matcher::ignored("")) };
        let parsed = match node.as_str() {
            None => Err(format!("it is {} and not a string", node.describe())),
            Some(text) if event == Event::FileChanged => Ok(Matcher::file_names(text)),
            Some(text) if event.facts().matcher_field.is_none() => Ok(Matcher::ignored(text)),
            Some(text) => Matcher::parse(text),
        };
        let as_rules = node.as_str().filter(|_| parsed.is_err() && event.is_about_one_call());
        if let Some(remedy) = as_rules.and_then(crate::matcher::remedy_for_rules) {
            let message = "this is a permission rule, and a matcher is tried on the tool's name \
                           alone, so it never fires";
            self.error("matcher-is-permission-rule", node, message.to_owned(), &remedy);
            return None;
        }
        let remedy = "List exact names, as in \"Edit|Write\", or write a JavaScript expression; \
                      conditions on a tool's input belong in a handler's \"if\"";
        let message = |why| format!("this matcher never fires: {why}");
        parsed.map_err(|why| self.error("invalid-matcher", node, message(why), remedy)).ok()
    }

    fn handler(
        &mut self,
        event: Event,
        matcher: &Arc<Matcher>,
        node: &Node,
    ) -> Result<(), Finding> {
        let handler = Handler::parse(self.document, node)?;
        if let Some((rule, message, remedy)) = never_runs(event, &handler) {
            return Err(Finding::error(rule, self.document.locate(&node.span), message, remedy));
        }
        let rule = handler.rule.as_ref().map_or("", Rule::text);
        let texts = [&handler.action.summary(), matcher.text(), rule];
        if texts.iter().any(|text| text.contains(char::REPLACEMENT_CHARACTER)) {
            let message = "a character of this hook is not valid UTF-8 and was replaced, \
                           so the hook may not do what it should";
            self.error("invalid-character", node, message.to_owned(), "Save the file as UTF-8");
        }
        let definition = node.to_value();
        self.hooks.push(Hook {
            event,
            fingerprint: self.source.fingerprint(event, matcher.text(), &definition),
            matcher: Arc::clone(matcher),
            handler,
            definition,
            source: Arc::clone(self.source),
            location: self.document.locate(&node.span),
            obstacle: None,
            brief: std::sync::OnceLock::new(),
        });
        Ok(())
    }

    fn error(
        &mut self,
        rule: &'static str,
        node: &Node,
        message: String,
        remedy: impl Into<String>,
    ) {
        self.findings.push(Finding::error(rule, self.document.locate(&node.span), message, remedy));
    }
}

/// The rule, cause and remedy for a well-formed handler that Claude Code never runs.
fn never_runs(event: Event, handler: &Handler) -> Option<(&'static str, String, &'static str)> {
    if handler.rule.is_some() && !event.is_about_one_call() {
        let message = format!("a handler with an \"if\" rule never runs on {event}");
        return Some(("if-on-other-event", message, "Remove the rule"));
    }
    let supported = match &handler.action {
        Action::Prompt(_) => event.facts().judges != Judges::Neither,
        Action::Agent(_) => event.facts().judges == Judges::Both,
        Action::Http(_) => !matches!(event, Event::SessionStart | Event::Setup),
        Action::Command(Command { text, args: None, .. }) if text.contains("${user_config.") => {
            let message = "a plugin option cannot stand in a shell command, where it would be code";
            let remedy = "Pass it in \"args\", or read $CLAUDE_PLUGIN_OPTION_<NAME>";
            return Some(("option-in-shell", message.to_owned(), remedy));
        }
        Action::Command(_) | Action::McpTool(_) => true,
    };
    let message = || format!("{} handlers never run on {event}", handler.action.kind());
    (!supported).then(|| ("handler-on-other-event", message(), "Use a command handler"))
}

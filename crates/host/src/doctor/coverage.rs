//! Hooks that match none of a host's tools.

use hookrig_engine::hook::{Cause, Hook, Obstacle};
use hookrig_engine::lint::TOOLS;
use hookrig_protocol::Event;
use hookrig_rules::Rule;

/// The names of a host's tools.
pub struct ToolNames {
    /// What messages call the host.
    pub host: &'static str,
    /// The tools of Claude Code's that its calls are shown as.
    pub shown: Vec<&'static str>,
    /// Claude Code's name for one of its tools, if hooks know that tool by no other.
    pub claude_name: fn(&str) -> Option<&'static str>,
    /// Its own names that a call shown as this tool also answers to.
    pub own_names: fn(&str) -> Vec<&'static str>,
}

const NOTIFICATIONS: [&str; 2] = ["permission_prompt", "idle_prompt"];

/// Why a hook's matcher or rule can fit nothing that the host does.
pub fn never_matches(hook: &Hook, tools: &ToolNames) -> Option<Obstacle> {
    let (host, claude_names) = (tools.host, || tools.shown.iter().copied());
    let unsupported =
        |reason: String, remedy: String| Some(Obstacle::new(Cause::Unsupported, reason, remedy));
    if hook.event == Event::Notification
        && !NOTIFICATIONS.iter().any(|kind| hook.matcher.matches(kind))
    {
        let remedy = format!("Match {}", NOTIFICATIONS.join(" or "));
        return unsupported(format!("{host} has no such notification"), remedy);
    }
    if !hook.event.is_about_one_call() {
        return None;
    }
    let rule_tool = hook.handler.rule.as_ref().map(Rule::tool);
    // A call of one of the host's own tools answers to that name and to Claude's at once.
    let has_other_names = |tool: &str| {
        matches!(tool, "Agent" | "Task")
            || (tools.own_names)(tool).iter().any(|name| hook.matcher.matches(name))
    };
    if let Some(tool) =
        rule_tool.filter(|tool| !hook.matcher.matches(tool) && !has_other_names(tool))
    {
        let reason = format!("its rule is for {tool}, which its matcher leaves out");
        return unsupported(reason, format!("Add {tool} to the matcher"));
    }
    let by_rule = rule_tool.map(|tool| vec![tool.to_owned()]);
    let names = by_rule.or_else(|| hook.matcher.names().map(<[String]>::to_vec))?;
    // Any other name may be an MCP tool's, or an extension's.
    let respelt = |name: &str| {
        let by_case = claude_names().find(|known| known.eq_ignore_ascii_case(name));
        (tools.claude_name)(name).or(by_case).filter(|known| *known != name)
    };
    let is_absent = |name: &String| {
        let is_claudes_alone =
            TOOLS.contains(&name.as_str()) && claude_names().all(|it| it != name);
        is_claudes_alone || respelt(name).is_some()
    };
    let first = names.first().filter(|_| names.iter().all(is_absent))?;
    if let Some(known) = respelt(first) {
        return unsupported(format!("no tool is called {first}"), format!("Write {known}"));
    }
    // The host may have the tool under its own spelling, such as `lsp` for `LSP`.
    match claude_names().flat_map(tools.own_names).find(|own| own.eq_ignore_ascii_case(first)) {
        Some(own) => unsupported(format!("{host} has no {first} tool"), format!("Match {own} too")),
        None => unsupported(
            format!("{host} has no {} tool", names.join(" or ")),
            format!("Match one of {host}'s tools too"),
        ),
    }
}

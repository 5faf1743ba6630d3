//! Tells the user what their guards do not see, if they have guards that it concerns.

use std::sync::Arc;

use hookrig_engine::configuration::Configuration;
use hookrig_engine::handler::Timing;
use hookrig_engine::hook::Hook;
use hookrig_engine::select::{matching, names_tool};
use hookrig_host::tools::Gap;
use hookrig_host::warning::Warning;
use hookrig_protocol::Event;

use super::table::{self, Kind, UNKNOWN};
use crate::settings::Settings;
use crate::setup::Omp;

/// The tools with a gap, and the settings of which one must be on for OMP to offer each.
const SWITCHES: [(&str, &[&str], bool); 5] = [
    ("eval", &["eval.py", "eval.js"], true),
    ("lsp", &["lsp.enabled"], true),
    ("manage_skill", &["autolearn.enabled"], false),
    ("learn", &["autolearn.enabled"], false),
    ("security_scan", &["security.enabled"], false),
];

/// The gaps of all of a tool's operations.
pub fn of_tool(tool: &str) -> Vec<Gap> {
    let mut rows = table::rows_of(tool).peekable();
    if rows.peek().is_none() && !tool.starts_with("mcp__") {
        return Vec::from_iter(UNKNOWN.gap);
    }
    rows.filter_map(|row| row.gap).collect()
}

/// What the doctor reports. Only inside OMP are the tools of other extensions known.
pub fn all_unguarded(omp: &Omp, configuration: &Configuration) -> Vec<Warning> {
    let settings = Settings::of(omp);
    let is_on = |(_, switches, default): &(&str, &[&str], bool)| {
        switches
            .iter()
            .any(|name| settings.get(name).and_then(|it| it.as_bool()).unwrap_or(*default))
    };
    let tools: Vec<_> = match omp.facts.tools.as_slice() {
        [] => SWITCHES.into_iter().filter(is_on).map(|(tool, ..)| tool).collect(),
        offered => offered.iter().map(String::as_str).collect(),
    };
    let of = |tool| unguarded(tool, *of_tool(tool).first()?, omp, configuration);
    tools.into_iter().filter_map(of).collect()
}

/// The warning about one gap, unless no guard is concerned or the user has applied a remedy.
pub fn unguarded(
    tool: &str,
    gap: Gap,
    omp: &Omp,
    configuration: &Configuration,
) -> Option<Warning> {
    if gap == table::FILE_HELPERS {
        let misses_them = |hook: &Arc<Hook>| {
            hook.handler.timing() == Timing::Awaited && !names_tool(hook, "Read")
        };
        let message = format!("the {tool} tool {}", gap.what);
        let remedy = "If it looks at file_path, give it a matcher that lists its tools, such as Bash|Read|Write|Edit";
        // A plugin that listens to every tool is not the user's to change.
        let guards = matching(configuration, Event::PreToolUse, &["Read"]);
        let mut own = guards
            .iter()
            .filter(|hook| hook.source.plugin.is_none() && hook.handler.rule.is_none());
        return own.any(misses_them).then(|| Warning::general("eval-unguarded", message, remedy));
    }
    let is_eval = table::rows_of(tool).any(|row| row.kind == Kind::Eval);
    let message = gap.message(tool, is_eval.then_some("Bash"), configuration)?;
    let setting = format!("tools.approval.{tool}");
    if Settings::of(omp).get(&setting).is_some_and(|policy| policy == "prompt" || policy == "deny")
    {
        return None;
    }
    let remedy = format!(
        "Add a PreToolUse hook with the matcher \"{tool}\", or set {setting} to prompt or deny in OMP's config.yml"
    );
    Some(Warning::general(
        if is_eval { "eval-unguarded" } else { "tool-unguarded" },
        message,
        remedy,
    ))
}

/// Cursor's provider runs some actions itself, with no tool and no event.
pub fn of_provider(omp: &Omp, configuration: &Configuration) -> Option<Warning> {
    let has_hooks = |event, tools: &[&str]| !matching(configuration, event, tools).is_empty();
    let is_concerned = has_hooks(Event::PreToolUse, &["Edit", "Write", "Bash"])
        || has_hooks(Event::PostToolUse, &["Bash"])
        || ["Edit", "Write"].iter().any(|tool| configuration.permissions.guards(tool));
    let message = "with Cursor as the provider, a file's deletion meets no guard, and a command's output is sent before hooks can mask it";
    let remedy = "Use another provider where that matters";
    (is_concerned && omp.facts.provider.as_deref() == Some("cursor"))
        .then(|| Warning::general("provider-unguarded", message, remedy))
}

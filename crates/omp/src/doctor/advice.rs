//! What is sound in Claude Code's terms, and still will not do what was meant in OMP.

use hookrig_engine::configuration::Configuration;
use hookrig_engine::files::is_executable;
use hookrig_engine::finding::{Severity, nearest};
use hookrig_engine::hook::{Cause, Hook, Obstacle};
use hookrig_engine::select::could_match;
use hookrig_protocol::Event;

use super::Warning;
use crate::discovery::Discovery;
use crate::install::{self, Installation};
use crate::tools::CLAUDE_NAMES;
use crate::wire::VERSION;

/// Claude Code's tools that no call of OMP's is translated to.
const ABSENT_TOOLS: [&str; 16] = [
    "BashOutput",
    "EnterPlanMode",
    "EnterWorktree",
    "ExitPlanMode",
    "KillShell",
    "LS",
    "Monitor",
    "MultiEdit",
    "NotebookEdit",
    "NotebookRead",
    "PowerShell",
    "TaskCreate",
    "TaskOutput",
    "TaskStop",
    "TaskUpdate",
    "ToolSearch",
];
const NOTIFICATIONS: [&str; 2] = ["permission_prompt", "idle_prompt"];

pub fn installation(discovery: &Discovery) -> Option<Installation> {
    install::installed(&discovery.folders).or_else(|| install::packaged(&discovery.folders))
}

pub fn warnings(discovery: &Discovery, configuration: &Configuration) -> Vec<Warning> {
    let missing = discovery.host.missing.iter().map(|ability| {
        let message = format!("in this version of OMP, {}", ability.consequence());
        Warning::general("missing-ability", message, "Use a version that the manual lists for it")
    });
    installation_fault(discovery)
        .into_iter()
        .chain(unguarded_eval(configuration))
        .chain(missing)
        .collect()
}

fn installation_fault(discovery: &Discovery) -> Option<Warning> {
    // Inside OMP, the extension is what asks. A converted one needs no installation.
    if !discovery.host.version.is_empty() || discovery.converted.is_some() {
        return None;
    }
    let error = |rule, message: String, remedy: &str| {
        Some(Warning { severity: Severity::Error, ..Warning::general(rule, message, remedy) })
    };
    let Some(installation) = installation(discovery) else {
        let agent = discovery.folders.agent.display();
        let message = format!("hookrig is not installed in {agent}, so OMP runs no hook");
        return error("not-installed", message, "Run `hookrig install`");
    };
    let Installation { folder, version } = &installation;
    let remedy = if *folder == install::folder(&discovery.folders) {
        "Run `hookrig install`"
    } else {
        "Repeat its `omp install` with `--force`"
    };
    match installation.engine() {
        Some(engine) if !is_executable(&engine) => {
            let engine = engine.display();
            let message =
                format!("{engine} is missing or not executable, so tool calls are blocked");
            error("engine-missing", message, remedy)
        }
        _ if version == VERSION => None,
        Some(_) => {
            let message = format!("OMP runs hookrig {version}, and this is {VERSION}");
            Some(Warning::general("other-version", message, remedy))
        }
        None => {
            let message = format!(
                "OMP needs hookrig {version} on the PATH, and with this one, {VERSION}, tool calls are blocked"
            );
            let source = hookrig_shell::quote(&folder.join("crates/hookrig").to_string_lossy());
            error(
                "other-version",
                message,
                &format!("Run `cargo install --locked --path {source}`"),
            )
        }
    }
}

fn unguarded_eval(configuration: &Configuration) -> Option<Warning> {
    let guards = |name: &str| {
        configuration
            .runnable()
            .any(|hook| hook.event == Event::PreToolUse && could_match(hook, &[name]))
    };
    let guarded: Vec<_> =
        ["Bash", "Edit", "Write"].into_iter().filter(|name| guards(name)).collect();
    let message = format!(
        "OMP's eval tool can run programs and write files without a tool call, so your {} guards would not see that",
        guarded.join(", "),
    );
    let remedy = "Add a PreToolUse hook with the matcher \"eval\", or set tools.approval.eval to prompt or deny in OMP's config.yml";
    (!guarded.is_empty() && !guards("eval"))
        .then(|| Warning::general("eval-unguarded", message, remedy))
}

/// Why a hook's matcher or rule can fit nothing that OMP does.
pub fn never_matches(hook: &Hook) -> Option<Obstacle> {
    let unsupported =
        |reason: String, remedy: String| Some(Obstacle::new(Cause::Unsupported, reason, remedy));
    if hook.event == Event::Notification
        && !NOTIFICATIONS.iter().any(|kind| hook.matcher.matches(kind))
    {
        let remedy = format!("Match {}", NOTIFICATIONS.join(" or "));
        return unsupported("OMP has no such notification".to_owned(), remedy);
    }
    if !hook.event.is_about_one_call() {
        return None;
    }
    let by_rule = hook.handler.rule.as_ref().map(|rule| vec![rule.tool().to_owned()]);
    let names = by_rule.or_else(|| hook.matcher.names().map(<[String]>::to_vec))?;
    // Any other name may be an MCP tool's, or an extension's.
    let respelt = |name: &str| {
        nearest(name, CLAUDE_NAMES)
            .filter(|known| *known != name && known.eq_ignore_ascii_case(name))
    };
    let is_absent =
        |name: &String| ABSENT_TOOLS.contains(&name.as_str()) || respelt(name).is_some();
    let first = names.first().filter(|_| names.iter().all(is_absent))?;
    match respelt(first) {
        Some(known) => unsupported(format!("no tool is called {first}"), format!("Write {known}")),
        None => unsupported(
            format!("OMP has no {} tool", names.join(" or ")),
            "Match one of OMP's tools too".to_owned(),
        ),
    }
}

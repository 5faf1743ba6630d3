//! What is sound in Claude Code's terms, and still will not do what was meant in OMP.

use hookrig_engine::configuration::Configuration;
use hookrig_engine::files::is_executable;
use hookrig_engine::finding::Severity;
use hookrig_engine::hook::{Cause, Hook, Obstacle};
use hookrig_engine::rule::Rule;
use hookrig_engine::select::could_match;
use hookrig_protocol::Event;

use super::Warning;
use crate::discovery::Discovery;
use crate::install::{self, Installation};
use crate::tools::{CLAUDE_NAMES, omp_name};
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
    let is_package = *folder != install::folder(&discovery.folders);
    if is_package && let Some(file) = install::package_switch(&discovery.folders, &discovery.start)
    {
        let message = format!("{} disables hookrig, so OMP runs no hook", file.display());
        return error("package-disabled", message, "Enable it in that file");
    }
    let remedy = if is_package {
        "Repeat its `omp install` with `--force`"
    } else {
        "Run `hookrig install`"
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
    let guards = configuration.runnable().filter(|hook| hook.event == Event::PreToolUse);
    let (see_eval, miss_eval): (Vec<_>, Vec<_>) =
        guards.partition(|hook| could_match(hook, &["eval"]));
    // A plugin that listens to every tool does not stand in for another's guard.
    let is_covered = see_eval
        .iter()
        .any(|hook| hook.source.plugin.is_none() || !hook.matcher.matches_everything());
    let is_guarded = |name: &&str| miss_eval.iter().any(|hook| could_match(hook, &[name]));
    let guarded: Vec<_> = ["Bash", "Edit", "Write"].into_iter().filter(is_guarded).collect();
    let message = format!(
        "OMP's eval tool can run programs and write files without a tool call, so your {} guards would not see that",
        guarded.join(", "),
    );
    let remedy = "Add a PreToolUse hook with the matcher \"eval\", or set tools.approval.eval to prompt or deny in OMP's config.yml";
    (!guarded.is_empty() && !is_covered)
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
    let rule_tool = hook.handler.rule.as_ref().map(Rule::tool);
    let has_other_names = |tool: &str| {
        matches!(tool, "Agent" | "Task")
            || hook.matcher.matches("hub")
            || hook.matcher.matches("debug")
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
        let by_case = CLAUDE_NAMES.into_iter().find(|known| known.eq_ignore_ascii_case(name));
        let by_omp = CLAUDE_NAMES.into_iter().find(|known| omp_name(known) == name);
        by_case
            .or(by_omp)
            .or((name == "apply_patch").then_some("Edit"))
            .filter(|known| *known != name)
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

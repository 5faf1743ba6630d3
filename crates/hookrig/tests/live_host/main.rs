//! The host half in real OMP, where print mode and its case files cannot reach.

mod dialogs;
mod packages;
mod prompts;
mod sessions;
mod terminal;

use hookrig_harness::{Host, Rig};
use serde_json::{Value, json};

const USER: &str = "home/.claude/settings.json";
const PROJECT: &str = "project/.claude/settings.json";
const OMP_CONFIG: &str = "home/.omp/agent/config.yml";
const LOG_INPUT: &str = r#"cat >>"$LOG/in""#;

fn rig(host: Host) -> Rig {
    Rig::new(host).bin(env!("CARGO_BIN_EXE_hookrig"))
}

fn omp() -> Rig {
    rig(Host::Omp)
}

/// Settings with one command for each event.
fn hooks(commands: &[(&str, &str)]) -> Value {
    let group = |command: &str| json!([{"hooks": [{"type": "command", "command": command}]}]);
    let events: Value = commands.iter().map(|(event, command)| (*event, group(command))).collect();
    json!({"hooks": events})
}

fn bash(command: &str) -> Value {
    json!({"tool": "Bash", "input": {"command": command}})
}

/// A check that holds once the process whose id is in `$LOG/pid` has gone.
fn hook_is_gone() -> Value {
    json!({"shell": r#"pid=$(cat "$LOG/pid") && ! grep -qs '^State:.[^Z]' "/proc/$pid/status""#})
}

#[test]
fn powershell_hooks_run_where_it_is_installed() {
    let command = "$null = [Console]::In.ReadToEnd(); [Console]::Error.Write(\"NO in ${CLAUDE_PROJECT_DIR}\"); exit 2";
    let handler = json!({"type": "command", "shell": "powershell", "command": command});
    let outcome = match hookrig_harness::require("pwsh") {
        Ok(_) => {
            json!([{"absent": "project/ran"}, {"request": 2, "contains": ": NO in <<root>>/project"}])
        }
        Err(_) => json!([{"exists": "project/ran"}, {"contains": "could not start: pwsh"}]),
    };
    omp().assert(&json!({
        "files": {USER: {"hooks": {"PreToolUse": [{"hooks": [handler]}]}}},
        "model": [bash("touch ran")],
        "expect": outcome,
    }));
}

#[test]
fn events_without_hooks_cost_no_message() {
    let engine = "~/.omp/agent/extensions/hookrig/bin/*/hookrig";
    let recorder = "#!/bin/sh\ntee \"$LOG/wire\" | hookrig \"$@\"\n";
    let glob = json!({"tool": "Glob", "input": {"pattern": "*"}});
    let stage = omp().assert(&json!({
        "files": {USER: {"hooks": {"PreToolUse": [{"matcher": "Bash", "hooks": [{"type": "command", "command": "true"}]}]}}, "recorder": recorder},
        "turns": [{"shell": format!("cp ../recorder {engine}")}, "go"],
        "model": [glob, glob, glob, bash("true")],
        "expect": [{"requests": 5}],
    }));
    let wire = stage.records("log/wire");
    let events =
        wire.iter().filter_map(|line| line.get("request")).map(|request| &request["event"]);
    let told: Vec<_> =
        events.map(|event| event["call"].get("name").unwrap_or(&event["type"])).collect();
    // The start opens the trust dialog if it is due, and a tool's first call finds out that it is quiet.
    assert_eq!(told, ["sessionStart", "glob", "bash"]);
}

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

//! Background work in OMP 18.3, which has `wait` and `proc://` where the cases use `hub`.

use hookrig_harness::Host;
use serde_json::json;

use super::{USER, rig};

const GUARD: &str = "grep -q frozen || exit 0; echo LEAVE-IT >&2; exit 2";
const MASK: &str = r#"jq '{hookSpecificOutput: {hookEventName: "PostToolUse", updatedToolOutput:
    (.tool_response | walk(if type == "string" then gsub("PRIVATE"; "HIDDEN") else . end))}}'"#;

#[test]
fn jobs_and_services_meet_bash_guards_and_masks() {
    let for_bash =
        |command| json!([{"matcher": "Bash", "hooks": [{"type": "command", "command": command}]}]);
    rig(Host::OmpNext).assert(&json!({
        "files": {
            USER: {"hooks": {"PreToolUse": for_bash(GUARD), "PostToolUse": for_bash(MASK)}},
            "project/job.txt": "job=PRIVATE\n",
            "project/service.txt": "service=PRIVATE\n",
        },
        "model": [
            {"tool": "bash", "input": {"command": "sleep 1; cat job.txt; exit 1", "async": true}},
            {"tool": "wait", "input": {}},
            {"tool": "bash", "input": {"command": "touch frozen", "name": "bad"}},
            {"tool": "bash", "input": {"command": "sh", "name": "dev"}},
            {"tool": "write", "input": {"path": "proc://dev", "content": "touch frozen"}},
            {"tool": "write", "input": {"path": "proc://dev", "content": "cat service.txt; touch printed"}},
            // OMP gives no sign that a service's output has reached its log.
            {"tool": "bash", "input": {"command": "await test -e printed; sleep 1"}},
            {"tool": "read", "input": {"path": "proc://dev"}},
            {"tool": "write", "input": {"path": "proc://dev/kill", "content": ""}},
        ],
        "expect": [
            {"absent": "project/frozen"},
            {"request": 3, "contains": "job=HIDDEN"},
            {"request": 4, "contains": "LEAVE-IT"},
            {"request": -1, "contains": "service=HIDDEN", "lacks": "=PRIVATE"},
        ],
    }));
}

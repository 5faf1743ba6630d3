//! Loops go on while there is work, and always end.

use std::time::Duration;

use hookrig_harness::wait_until;
use serde_json::{Value, json};

use crate::world::{World, assert_holds, context, is_running, nothing};

fn looping(prompt: &str) -> World {
    let world = World::new();
    assert!(context(&world.prompt(prompt)).starts_with("[MAGIC KEYWORD: "));
    world
}

#[track_caller]
fn reason(answer: &Value) -> &str {
    assert_eq!(
        (&answer["decision"], &answer["continue"]),
        (&json!("block"), &Value::Null),
        "{answer}"
    );
    answer["reason"].as_str().unwrap()
}

#[track_caller]
fn ending(answer: &Value) -> &str {
    assert_eq!(answer["decision"], Value::Null, "{answer}");
    answer["systemMessage"].as_str().unwrap()
}

#[test]
fn each_cap_is_hard() {
    for (mode, cap) in [("ralph", 100), ("ultragoal", 50), ("ultrawork", 50), ("autopilot", 20)] {
        let world = looping(&format!("{mode}: fix the tests"));
        for round in 1..=cap {
            assert_holds(
                reason(&world.work_and_stop()),
                &[&format!("LOOP {round}/{cap}]"), "fix the tests"],
            );
        }
        assert_holds(ending(&world.work_and_stop()), &["cap"]);
        assert_eq!(world.work_and_stop(), nothing());
    }
}

#[test]
fn two_idle_stops_in_a_row_end_a_loop() {
    let world = looping("ralph: fix the tests");
    reason(&world.stop());
    world.tool("PostToolUseFailure", "Bash", json!({"command": "false"}));
    reason(&world.stop());
    reason(&world.stop());
    assert_holds(ending(&world.stop()), &["without using a tool"]);
    assert_eq!(world.work_and_stop(), nothing());
}

#[test]
fn a_plan_never_holds_the_turn() {
    assert_eq!(looping("ralplan the rewrite").work_and_stop(), nothing());
}

#[test]
fn a_loop_belongs_to_its_session_and_repository() {
    let world = looping("ralph: fix the tests");
    world.write("other/.git/HEAD", "");
    assert_eq!(world.fire("Stop", json!({"session_id": "another"})), nothing());
    assert_eq!(world.fire("Stop", json!({"cwd": world.path("other")})), nothing());
    reason(&world.fire("Stop", json!({"cwd": world.path("repo/src")})));
}

#[test]
fn a_keyword_the_command_line_and_the_sessions_end_each_cancel() {
    let cancels: [fn(&World); 3] = [
        |world| {
            assert!(context(&world.prompt("cancelomc")).starts_with("[MAGIC KEYWORD: CANCEL]\n"))
        },
        |world| {
            assert_holds(
                &world.printed(&["pack", "cancel"]),
                &["Cancelled ralph", "Cancelled ultrawork"],
            )
        },
        |world| assert_eq!(world.fire("SessionEnd", json!({"reason": "other"})), nothing()),
    ];
    for cancel in cancels {
        let world = looping("ralph ultrawork: fix the tests");
        cancel(&world);
        assert_eq!(world.work_and_stop(), nothing());
    }
}

#[test]
fn a_loop_waits_for_background_work_and_for_room() {
    let world = looping("ralph: fix the tests");
    assert_eq!(world.fire("Stop", json!({"background_tasks": [{"status": "running"}]})), nothing());
    let subagent = json!({"agent_id": "a1", "agent_type": "Explore"});
    world.fire("SubagentStart", subagent.clone());
    assert_eq!(world.work_and_stop(), nothing());
    assert_holds(&world.printed(&["pack", "status"]), &["Explore in session"]);
    world.fire("SubagentStop", subagent);

    world.write(
        "transcript.jsonl",
        "{\"message\":{\"usage\":{\"input_tokens\":6,\"cache_read_input_tokens\":90}}}\n",
    );
    let window = json!({"context_window": {"context_window_size": 100}});
    assert_holds(ending(&world.fire("Stop", window.clone())), &["paused", "96% full"]);
    world.start_context("compact");
    assert_holds(reason(&world.fire("Stop", window)), &["LOOP 1/100"]);
}

#[test]
fn until_shows_the_failure_and_ends_when_the_command_passes() {
    let world = looping("ralph until `seq 99999; echo STDERR >&2; test -e fixed`: fix it");
    let answer = world.fire("Stop", json!({"cwd": world.path("repo/src")}));
    assert_holds(reason(&answer), &["exited with code 1", "> 99999\n> STDERR"]);
    assert!(reason(&answer).len() < 8000);
    let refusal = world.mcp().try_call("state_clear", json!({})).unwrap_err();
    assert_holds(&refusal, &["cancelomc"]);
    world.write("repo/fixed", "");
    assert_holds(ending(&world.fire("Stop", json!({"cwd": world.path("repo/src")}))), &["passes"]);
    assert_eq!(world.work_and_stop(), nothing());
}

#[test]
fn until_fails_at_its_own_timeout_and_leaves_no_process() {
    let world = looping("ralph until `sleep 600 & echo $! > ../pid; echo BEGAN; wait`: fix it");
    world.configure(&json!({"untilTimeoutSeconds": 11}));
    // That is longer than a Stop with no command is given.
    assert_holds(reason(&world.stop()), &["ran out of time after 11 s", "> BEGAN"]);
    let pid = std::fs::read_to_string(world.path("pid")).unwrap();
    assert!(wait_until(Duration::from_secs(30), || !is_running(&pid)));
}

#[test]
fn a_cancel_during_the_until_command_stands() {
    let world = looping(&format!(
        "ralph until `'{}' pack cancel; false`: fix it",
        env!("CARGO_BIN_EXE_hookrig")
    ));
    assert_eq!(world.work_and_stop(), nothing());
    assert_holds(&world.printed(&["pack", "status"]), &["none active"]);
}

#[test]
fn only_the_users_own_prompt_starts_or_cancels() {
    let world = World::new();
    let command = "ralph until `touch ../ran`: go";
    for fields in [
        json!({"prompt": format!("<task-notification></task-notification>\n{command}")}),
        json!({"prompt": command, "source": "schedule_wakeup"}),
        json!({"prompt": command, "agent_id": "a1"}),
    ] {
        assert_eq!(world.fire("UserPromptSubmit", fields), nothing());
    }
    let scheduled = world.tool("PreToolUse", "CronCreate", json!({"prompt": command}));
    assert_eq!(scheduled["hookSpecificOutput"]["permissionDecision"], "deny");
    assert!(
        world
            .mcp()
            .try_call("state_write", json!({"mode": "ralph", "session_id": "session-1"}))
            .is_err()
    );
    assert_eq!(world.work_and_stop(), nothing());

    world.prompt("ralph: fix the tests");
    assert!(world.mcp().try_call("state_write", json!({"until": "touch ../ran"})).is_err());
    world.prompt("<task-notification>done</task-notification>\ncancelomc");
    reason(&world.work_and_stop());
    assert!(!world.path("ran").exists());
}

#[test]
fn the_ultragoal_gate_refuses_only_changes_and_only_three_times() {
    let world = looping("ultragoal: move to gRPC");
    assert_eq!(world.tool("PreToolUse", "Read", json!({"file_path": "a"})), nothing());
    assert_eq!(world.tool("PreToolUse", "Bash", json!({"command": "ls"})), nothing());
    for tool in ["Write", "Edit", "NotebookEdit"] {
        let answer = world.tool("PreToolUse", tool, json!({}));
        assert_holds(
            answer["hookSpecificOutput"]["permissionDecisionReason"].as_str().unwrap(),
            &["state_write", "goals"],
        );
    }
    assert_eq!(world.tool("PreToolUse", "Write", json!({})), nothing());
}

#[test]
fn recorded_goals_lift_the_gate_and_the_last_one_ends_the_loop() {
    let world = looping("ultragoal: move to gRPC");
    let mut mcp = world.mcp();
    mcp.call("state_write", json!({"mode": "ultragoal", "goals": ["schema", "clients"]}));
    assert_eq!(world.tool("PreToolUse", "Write", json!({})), nothing());
    mcp.call("state_write", json!({"done": [1], "progress": "schema merged"}));
    assert_holds(reason(&world.stop()), &["Open goals:\n- 2. clients", "schema merged"]);
    assert_eq!(mcp.call("state_write", json!({"done": [2]})), "Ended ultragoal.");
    assert_eq!(world.work_and_stop(), nothing());
}

#[test]
fn the_context_warning_goes_to_the_user_twice_at_most() {
    let world = World::new();
    world.write(
        "transcript.jsonl",
        "{\"message\":{\"usage\":{\"input_tokens\":80}}}\n{\"type\":\"other\"}\n",
    );
    assert_eq!(world.stop(), nothing(), "no window size is known");
    let stop = || world.fire("Stop", json!({"context_window": {"context_window_size": 100}}));
    assert_holds(ending(&stop()), &["80% full"]);
    assert_holds(ending(&stop()), &["80% full"]);
    assert_eq!(stop(), nothing());
}

#[test]
fn the_simplifier_is_opt_in_and_asks_once_a_turn() {
    let world = World::new();
    let edit = |file| world.tool("PostToolUse", "Edit", json!({"file_path": world.path(file)}));
    edit("repo/src/main.rs");
    edit("repo/README.md");
    assert_eq!(world.stop(), nothing());
    world.configure(&json!({"simplify": true}));
    assert!(reason(&world.stop()).ends_with(":\n- src/main.rs"));
    edit("repo/src/main.rs");
    assert_eq!(world.stop(), nothing());
    world.prompt("thanks");
    assert_eq!(world.stop(), nothing());
}

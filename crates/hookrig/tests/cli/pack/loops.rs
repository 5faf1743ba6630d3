//! Loops go on while there is work, and always end.

use std::time::Duration;

use hookrig_harness::wait_until;
use serde_json::{Value, json};

use super::support::{SESSION, assert_holds, context, is_running, message, nothing};
use crate::sandbox::Sandbox;

fn looping(prompt: &str) -> Sandbox {
    let sandbox = Sandbox::for_pack();
    assert!(context(&sandbox.prompt(prompt)).starts_with("[MAGIC KEYWORD: "));
    sandbox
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
        let sandbox = looping(&format!("{mode}: fix the tests"));
        for round in 1..=cap {
            assert_holds(
                reason(&sandbox.work_and_stop()),
                &[&format!("LOOP {round}/{cap}]"), "fix the tests"],
            );
        }
        assert_holds(ending(&sandbox.work_and_stop()), &["cap"]);
        assert_eq!(sandbox.work_and_stop(), nothing());
    }
}

#[test]
fn two_idle_stops_in_a_row_end_a_loop() {
    let sandbox = looping("ralph: fix the tests");
    reason(&sandbox.stop());
    sandbox.tool("PostToolUseFailure", "Bash", json!({"command": "false"}));
    reason(&sandbox.stop());
    reason(&sandbox.stop());
    assert_holds(ending(&sandbox.stop()), &["without using a tool"]);
    assert_eq!(sandbox.work_and_stop(), nothing());
}

#[test]
fn a_plan_never_holds_the_turn() {
    assert_eq!(looping("ralplan the rewrite").work_and_stop(), nothing());
}

#[test]
fn a_loop_belongs_to_its_session_and_repository() {
    let sandbox = looping("ralph: fix the tests");
    sandbox.write_text("other/.git/HEAD", "");
    assert_eq!(sandbox.fire("Stop", json!({"session_id": "another"})), nothing());
    assert_eq!(sandbox.fire("Stop", json!({"cwd": sandbox.path("other")})), nothing());
    reason(&sandbox.fire("Stop", json!({"cwd": sandbox.path("repo/src")})));
}

#[test]
fn a_keyword_the_command_line_and_the_sessions_end_each_cancel() {
    let cancels: [fn(&Sandbox); 3] = [
        |sandbox| {
            assert!(context(&sandbox.prompt("cancelomc")).starts_with("[MAGIC KEYWORD: CANCEL]\n"))
        },
        |sandbox| {
            assert_holds(
                &sandbox.printed(&["pack", "cancel"]),
                &["Parked ralph", "Parked ultrawork"],
            )
        },
        |sandbox| assert_eq!(sandbox.fire("SessionEnd", json!({"reason": "other"})), nothing()),
    ];
    for cancel in cancels {
        let sandbox = looping("ralph ultrawork: fix the tests");
        cancel(&sandbox);
        assert_eq!(sandbox.work_and_stop(), nothing());
    }
}

#[test]
fn the_command_line_says_which_runs_it_has_parked() {
    let sandbox = looping("ralph ralplan: fix it");
    assert_holds(&sandbox.printed(&["pack", "cancel"]), &["Parked ralph (", "Ended ralplan ("]);
    let status = sandbox.printed(&["pack", "status"]);
    assert!(status.contains("parked    ralph (") && !status.contains("ralplan ("), "{status}");
}

#[test]
fn a_loop_waits_for_background_work_and_for_room() {
    let sandbox = looping("ralph: fix the tests");
    let tasks = json!({"background_tasks": [{"type": "subagent", "status": "running"}]});
    assert_holds(ending(&sandbox.fire("Stop", tasks)), &["ralph waits"]);
    let subagent = json!({"agent_id": "a1", "agent_type": "Explore"});
    sandbox.fire("SubagentStart", subagent.clone());
    assert_holds(ending(&sandbox.work_and_stop()), &["ralph waits"]);
    assert_holds(&sandbox.printed(&["pack", "status"]), &["Explore in session"]);
    sandbox.fire("SubagentStop", subagent);

    sandbox.write_text(
        "transcript.jsonl",
        "{\"message\":{\"usage\":{\"input_tokens\":6,\"cache_read_input_tokens\":90}}}\n",
    );
    let window = json!({"context_window": {"context_window_size": 100}});
    assert_holds(ending(&sandbox.fire("Stop", window.clone())), &["paused", "96% full"]);
    sandbox.start_context("compact");
    assert_holds(reason(&sandbox.fire("Stop", window)), &["LOOP 1/100"]);
}

#[test]
fn until_shows_the_failure_and_ends_when_the_command_passes() {
    let sandbox = looping("ralph until `seq 99999; echo STDERR >&2; test -e fixed`: fix it");
    let answer = sandbox.fire("Stop", json!({"cwd": sandbox.path("repo/src")}));
    assert_holds(reason(&answer), &["exited with code 1", "> 99999\n> STDERR"]);
    assert!(reason(&answer).len() < 8000);
    let refusal = sandbox.state_call("state_clear", json!({})).unwrap_err();
    assert_holds(&refusal, &["cancelomc"]);
    sandbox.write_text("repo/fixed", "");
    assert_holds(
        ending(&sandbox.fire("Stop", json!({"cwd": sandbox.path("repo/src")}))),
        &["passes"],
    );
    assert_eq!(sandbox.work_and_stop(), nothing());
}

#[test]
fn until_fails_at_its_own_timeout_and_leaves_no_process() {
    let sandbox = looping("ralph until `sleep 600 & echo $! > ../pid; echo BEGAN; wait`: fix it");
    sandbox.configure(&json!({"untilTimeoutSeconds": 11}));
    // That is longer than a Stop with no command is given.
    assert_holds(reason(&sandbox.stop()), &["ran out of time after 11 s", "> BEGAN"]);
    let pid = std::fs::read_to_string(sandbox.path("pid")).unwrap();
    assert!(wait_until(Duration::from_secs(30), || !is_running(&pid)));
}

#[test]
fn a_cancel_ends_the_until_command() {
    let sandbox = looping(&format!(
        "ralph until `sleep 60 & echo $! > ../pid; '{}' pack cancel; wait; touch ../late`: fix it",
        env!("CARGO_BIN_EXE_hookrig")
    ));
    assert_eq!(sandbox.work_and_stop(), nothing());
    let pid = std::fs::read_to_string(sandbox.path("pid")).unwrap();
    assert!(!sandbox.path("late").exists());
    assert!(wait_until(Duration::from_secs(30), || !is_running(&pid)));
    assert_holds(&sandbox.printed(&["pack", "status"]), &["none active"]);
}

#[test]
fn only_the_users_own_prompt_starts_or_cancels() {
    let sandbox = Sandbox::for_pack();
    let command = "ralph until `touch ../ran`: go";
    for fields in [
        json!({"prompt": format!("<task-notification></task-notification>\n{command}")}),
        json!({"prompt": command, "source": "schedule_wakeup"}),
        json!({"prompt": command, "agent_id": "a1"}),
    ] {
        assert_eq!(sandbox.fire("UserPromptSubmit", fields), nothing());
    }
    let scheduled = sandbox.tool("PreToolUse", "CronCreate", json!({"prompt": command}));
    assert_eq!(scheduled["hookSpecificOutput"]["permissionDecision"], "deny");
    assert!(
        sandbox
            .mcp()
            .try_call("state_write", json!({"mode": "ralph", "session_id": "session-1"}))
            .is_err()
    );
    assert_eq!(sandbox.work_and_stop(), nothing());

    sandbox.begin("ralph: fix the tests");
    assert!(sandbox.mcp().try_call("state_write", json!({"until": "touch ../ran"})).is_err());
    sandbox.prompt("<task-notification>done</task-notification>\ncancelomc");
    reason(&sandbox.work_and_stop());
    assert!(!sandbox.path("ran").exists());
}

#[test]
fn the_ultragoal_gate_refuses_only_changes_and_only_three_times() {
    let sandbox = looping("ultragoal: move to gRPC");
    assert_eq!(sandbox.tool("PreToolUse", "Read", json!({"file_path": "a"})), nothing());
    assert_eq!(sandbox.tool("PreToolUse", "Bash", json!({"command": "ls"})), nothing());
    for tool in ["Write", "Edit", "NotebookEdit"] {
        let answer = sandbox.tool("PreToolUse", tool, json!({}));
        assert_holds(
            answer["hookSpecificOutput"]["permissionDecisionReason"].as_str().unwrap(),
            &["state_write", "goals"],
        );
    }
    assert_eq!(sandbox.tool("PreToolUse", "Write", json!({})), nothing());
}

#[test]
fn recorded_goals_lift_the_gate_and_the_last_one_ends_the_loop() {
    let sandbox = looping("ultragoal: move to gRPC");
    let write = |arguments| sandbox.state_call("state_write", arguments).unwrap();
    write(json!({"mode": "ultragoal", "goals": ["schema", "clients"]}));
    assert_eq!(sandbox.tool("PreToolUse", "Write", json!({})), nothing());
    write(json!({"done": [1], "progress": "schema merged"}));
    assert_holds(reason(&sandbox.stop()), &["Open goals:\n- 2. clients", "schema merged"]);
    assert_eq!(write(json!({"done": [2]})), "Ended ultragoal.");
    assert_holds(ending(&sandbox.work_and_stop()), &["ultragoal is done"]);
}

#[test]
fn the_context_warning_goes_to_the_user_twice_at_most() {
    let sandbox = Sandbox::for_pack();
    sandbox.write_text(
        "transcript.jsonl",
        "{\"message\":{\"usage\":{\"input_tokens\":80}}}\n{\"type\":\"other\"}\n",
    );
    assert_eq!(sandbox.stop(), nothing(), "no window size is known");
    let stop = || sandbox.fire("Stop", json!({"context_window": {"context_window_size": 100}}));
    assert_holds(ending(&stop()), &["80% full"]);
    assert_holds(ending(&stop()), &["80% full"]);
    assert_eq!(stop(), nothing());
}

#[test]
fn the_simplifier_is_opt_in_and_asks_once_a_turn() {
    let sandbox = Sandbox::for_pack();
    let edit = |file| sandbox.tool("PostToolUse", "Edit", json!({"file_path": sandbox.path(file)}));
    edit("repo/src/main.rs");
    edit("repo/README.md");
    assert_eq!(sandbox.stop(), nothing());
    sandbox.configure(&json!({"simplify": true}));
    assert!(reason(&sandbox.stop()).ends_with(":\n- src/main.rs"));
    edit("repo/src/main.rs");
    assert_eq!(sandbox.stop(), nothing());
    sandbox.prompt("thanks");
    assert_eq!(sandbox.stop(), nothing());
}

#[test]
fn a_background_command_holds_a_loop_only_when_the_model_waits_for_it() {
    let sandbox = looping("ralph: fix the page");
    let stop = || {
        sandbox.fire("Stop", json!({"background_tasks": [{"type": "shell", "status": "running"}]}))
    };
    for round in ["LOOP 1/100", "LOOP 2/100"] {
        sandbox.tool("PostToolUse", "Bash", json!({"command": "true"}));
        assert_holds(reason(&stop()), &[round, "stop again without using a tool"]);
        for _ in 0..3 {
            assert_holds(ending(&stop()), &["ralph waits for background work"]);
        }
    }
}

#[test]
fn a_session_that_has_moved_can_still_end_its_loop() {
    let cancels: [fn(&Sandbox); 4] = [
        |sandbox| assert_holds(ending(&sandbox.prompt("cancelomc")), &["cancelled ralph"]),
        |sandbox| drop(sandbox.printed(&["pack", "cancel", "--session", SESSION])),
        |sandbox| drop(sandbox.state_call("state_clear", json!({})).unwrap()),
        |sandbox| drop(sandbox.fire("SessionEnd", json!({"reason": "other"}))),
    ];
    for cancel in cancels {
        let sandbox = Sandbox::for_pack();
        sandbox.write_text("other/.git/HEAD", "");
        sandbox.fire(
            "UserPromptSubmit",
            json!({"prompt": "ralph: fix it", "cwd": sandbox.path("other")}),
        );
        cancel(&sandbox);
        let answer = sandbox.fire("Stop", json!({"cwd": sandbox.path("other")}));
        assert_eq!(answer["decision"], Value::Null);
    }
}

#[test]
fn the_command_line_cancels_from_a_submodule_and_leaves_a_session_at_home_alone() {
    let sandbox = looping("ralph: fix the tests");
    sandbox
        .fire("UserPromptSubmit", json!({"prompt": "ultrawork: fix it", "cwd": sandbox.path("")}));
    sandbox.write_text("repo/library/.git", "gitdir: ../.git/modules/library\n");
    let cancel = || {
        let mut command = sandbox.command(env!("CARGO_BIN_EXE_hookrig"));
        command.args(["pack", "cancel"]).current_dir(sandbox.path("repo/library"));
        String::from_utf8(command.output().unwrap().stdout).unwrap()
    };
    assert_holds(&cancel(), &["Parked ralph"]);
    assert_eq!(cancel(), "");
}

#[test]
fn the_modes_of_separate_prompts_end_separately() {
    let sandbox = Sandbox::for_pack();
    sandbox.begin("autopilot: build a timer");
    sandbox.prompt("ralph: fix the tests");
    assert_eq!(
        sandbox.state_call("state_clear", json!({"mode": "ralph"})).unwrap(),
        "Ended ralph."
    );

    sandbox.tool("PostToolUse", "Bash", json!({"command": "true"}));
    sandbox.prompt("ralph until `test -e fixed`: fix the build");
    assert_holds(reason(&sandbox.work_and_stop()), &["RALPH LOOP 1/100"]);
    sandbox.write_text("repo/fixed", "");
    let answer = sandbox.work_and_stop();
    assert_holds(reason(&answer), &["AUTOPILOT LOOP 1/20", "build a timer"]);
    assert_holds(answer["systemMessage"].as_str().unwrap(), &["ralph is done"]);

    sandbox.prompt("ralph: fix the tests");
    reason(&sandbox.stop());
    assert_holds(ending(&sandbox.stop()), &["ralph ended", "autopilot ended"]);
}

#[test]
fn a_step_that_is_done_or_has_failed_does_not_end_a_loop() {
    let sandbox = looping("autopilot: build a timer");
    for phase in ["failed", "done"] {
        sandbox.state_call("state_write", json!({"phase": phase})).unwrap();
        reason(&sandbox.stop());
    }
}

#[test]
fn every_goal_can_be_read_back_whole() {
    let sandbox = looping("ultragoal: move to gRPC");
    let goals: Vec<_> = (1..=12).map(|number| format!("{}{number}", "word ".repeat(60))).collect();
    sandbox.state_call("state_write", json!({"goals": goals, "done": [1]})).unwrap();
    assert_holds(reason(&sandbox.stop()), &["and 1 more"]);
    assert_holds(
        &sandbox.state_call("state_read", json!({})).unwrap(),
        &[&format!("1. [done] {}", goals[0]), &format!("12. {}", goals[11])],
    );
    let refusal = sandbox.state_call("state_write", json!({"goals": ["x".repeat(501)]}));
    assert_holds(&refusal.unwrap_err(), &["500 characters"]);
}

#[test]
fn the_user_sees_each_round_and_is_notified_of_the_end() {
    let sandbox = looping("ralph until `echo 2 tests failed; test -e fixed`: fix it");
    let answer = sandbox.work_and_stop();
    assert_holds(message(&answer), &["ralph round 1/100", "exited with code 1: 2 tests failed"]);
    assert_eq!(answer["terminalSequence"], Value::Null);
    let line = |id: &str| {
        let input = json!({"session_id": id, "cwd": sandbox.path("repo")}).to_string();
        String::from_utf8(sandbox.feed(&["pack", "status", "--line"], input.as_bytes()).stdout)
            .unwrap()
    };
    assert_holds(&line(SESSION), &["ralph 1/100, ", "code 1"]);
    assert_eq!(line("another"), "\n");
    sandbox.write_text("repo/fixed", "");
    let answer = sandbox.work_and_stop();
    assert_holds(
        answer["terminalSequence"].as_str().unwrap(),
        &["\x1b]9;hookrig-pack: ralph is done"],
    );
}

#[test]
fn a_subagent_cannot_end_or_steer_its_parents_loop() {
    let sandbox = looping("ralph: fix all three modules");
    for (tool, input, is_denied) in [
        ("state_clear", json!({"session_id": SESSION}), true),
        ("state_pause", json!({}), true),
        ("state_write", json!({"phase": "complete"}), true),
        ("state_write", json!({"done": [1], "progress": "a is fixed"}), true),
        ("state_write", json!({"progress": "a is fixed"}), false),
        ("state_read", json!({}), false),
    ] {
        let name = format!("mcp__plugin_hookrig-pack_t__{tool}");
        let answer = sandbox
            .fire("PreToolUse", json!({"agent_id": "a1", "tool_name": name, "tool_input": input}));
        assert_eq!(
            answer["hookSpecificOutput"]["permissionDecision"] == "deny",
            is_denied,
            "{tool} {input}"
        );
    }
}

//! OMP killed, Escape, and a switch of session, each while hooks run.

use hookrig_harness::Stage;
use serde_json::{Value, json};

use crate::{STUBBORN, USER, bash, before_bash, command, omp};

/// Its answer to `event` comes once `$LOG/go` exists.
fn late_answer(event: &str) -> String {
    let answer =
        json!({"hookSpecificOutput": {"hookEventName": event, "additionalContext": "LATE-ANSWER"}});
    format!(
        r#"trap '' TERM; mkdir "$LOG/{event}" 2>/dev/null || exit 0
           until [ -e "$LOG/go" ]; do sleep 0.05; done; echo '{answer}'"#
    )
}

fn in_background(text: &str) -> Value {
    json!({"type": "command", "command": text, "async": true})
}

/// Lets the late hooks answer, if they still run, and waits until they have gone.
fn release_late_answers(stage: &Stage) {
    stage.write("log/go", &json!(""));
    stage.wait_for_none_running("LATE-ANSWER");
}

#[test]
fn nothing_outlives_an_omp_that_is_killed() {
    for signal in ["KILL", "TERM", "HUP"] {
        let mut settings = before_bash(&[command(STUBBORN), in_background("sleep 601")]);
        settings["hooks"]["SessionStart"] = json!([{"hooks": [in_background("sleep 602")]}]);
        let stage = omp().stage(&json!({"files": {USER: settings}, "model": [bash("touch ran")]}));
        let mut omp = stage.rpc();
        omp.prompt("go");
        stage.wait_for(&json!([{"exists": "log/began"}]));
        assert!(!stage.running("sleep 602").is_empty());
        stage.shell(&format!("kill -{signal} {}", omp.pid()));
        stage.wait_for_none_running("");
        stage.expect(&json!([{"absent": "project/ran"}]));
    }
}

#[test]
fn escape_ends_the_guards_and_their_answers_come_to_nothing() {
    let stage = omp().stage(&json!({
        "files": {USER: before_bash(&[command(STUBBORN), command(&late_answer("PreToolUse"))])},
        "model": [bash("touch ran")],
    }));
    let mut omp = stage.rpc();
    omp.prompt("go");
    stage.wait_for(&json!([{"exists": "log/began"}, {"exists": "log/PreToolUse"}]));
    omp.call(json!({"type": "abort"}));
    omp.wait_for_end();
    release_late_answers(&stage);
    stage.wait_for_none_running("sleep 600");
    omp.turn("NEXT-PROMPT");
    stage.expect(&json!([
        {"absent": "project/ran"},
        {"request": -1, "contains": "NEXT-PROMPT", "lacks": "LATE-ANSWER"},
    ]));
}

#[test]
fn no_answer_crosses_into_the_next_session() {
    let mut settings = before_bash(&[command(STUBBORN), command(&late_answer("PreToolUse"))]);
    // An async Stop hook is the one kind that is left to finish.
    for event in ["SessionStart", "UserPromptSubmit", "Stop"] {
        settings["hooks"][event] = json!([{"hooks": [in_background(&late_answer(event))]}]);
    }
    let stage = omp()
        .stage(&json!({"files": {USER: settings}, "model": [{"say": "done"}, bash("touch ran")]}));
    let mut omp = stage.rpc();
    omp.turn("go");
    omp.prompt("again");
    let begun = ["began", "PreToolUse", "SessionStart", "UserPromptSubmit", "Stop"];
    stage.wait_for(&begun.map(|name| json!({"exists": format!("log/{name}")})).into());
    omp.call(json!({"type": "new_session"}));
    release_late_answers(&stage);
    stage.wait_for_none_running("sleep 600");
    omp.prompt("NEXT-PROMPT");
    stage.wait_for(&json!([{"request": -1, "contains": "NEXT-PROMPT"}]));
    stage.expect(&json!([{"absent": "project/ran"}, {"request": -1, "lacks": "LATE-ANSWER"}]));
}

#[test]
fn a_switch_ends_a_start_hook_that_the_first_prompt_would_wait_for() {
    let hook = format!("grep -q startup || exit 0; {STUBBORN}");
    let stage = omp().stage(
        &json!({"files": {USER: {"hooks": {"SessionStart": [{"hooks": [command(&hook)]}]}}}}),
    );
    let mut omp = stage.rpc();
    stage.wait_for(&json!([{"exists": "log/began"}]));
    omp.call(json!({"type": "new_session"}));
    omp.turn("go");
    stage.wait_for_none_running("sleep 600");
    stage.expect(&json!([{"requests": 1}]));
}

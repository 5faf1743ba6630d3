//! The harness itself, on real agents and without hookrig: its checks can fail, and its drivers drive.

use hookrig_harness::{Host, Rig, Stage, bash};
use serde_json::json;

/// An OMP extension that asks before each tool call.
const ASKING_EXTENSION: &str = r#"export default (pi) => pi.on("tool_call", async (event, ctx) =>
  (await ctx.ui.confirm("May it run?", event.input.command)) ? undefined : { block: true, reason: "USER-SAID-NO" });"#;

fn asking_stage() -> Stage {
    Rig::new(Host::Omp).args(&["-e", "<<root>>/ask.ts"]).stage(&json!({
        "files": {"ask.ts": ASKING_EXTENSION},
        "model": [
            bash("touch allowed"),
            bash("touch refused"),
            {"say": "FIRST-ANSWER", "hold": "first"},
            {"say": "SECOND-ANSWER"},
        ],
    }))
}

fn expect_both_answers_counted(stage: &Stage) {
    stage.expect(&json!([
        {"exists": "project/allowed"},
        {"absent": "project/refused"},
        {"request": 3, "contains": "USER-SAID-NO", "lacks": "QUEUED"},
        {"request": 4, "matches": "FIRST-ANSWER.*QUEUED"},
        {"requests": 4},
    ]));
}

#[test]
fn each_kind_of_check_fails_when_it_should() {
    let wrong = json!([
        {"exists": "project/other"},
        {"absent": "project/made"},
        {"shell": "test -e other"},
        {"requests": 1},
        {"requests": 0, "of": "no-such-script"},
        {"request": 3, "lacks": "anything"},
        {"request": -3, "lacks": "anything"},
        {"request": 1, "contains": "touch made"},
        {"request": -1, "lacks": "touch made"},
        {"file": "log/none", "lacks": "anything"},
        {"file": "log/in"},
        {"file": "log/in", "once": "a"},
        {"file": "log/in", "has": {"a": 3}},
        {"file": "log/in", "records": [{"a": 1}]},
        {"matches": "^ANSWER"},
    ]);
    let stage = Rig::new(Host::Claude).stage(&json!({
        "files": {"log/in": r#"{"a":1}{"a":2}"#},
        "model": [bash("touch made"), {"say": "THE-ANSWER"}],
        "expect": wrong,
    }));
    let faults = stage.play();
    let failed_checks = faults.iter().filter(|fault| fault.starts_with('{')).count();
    assert_eq!(failed_checks, wrong.as_array().unwrap().len(), "{faults:#?}");
    stage.expect(&json!([{"exists": "project/made"}, {"requests": 2}, {"contains": "THE-ANSWER"}]));
}

#[test]
fn a_stage_has_loopback_alone_or_a_proxy_that_leads_nowhere() {
    let stage = Rig::new(Host::Claude).stage(&json!({}));
    let interfaces = stage.shell("node -p 'Object.keys(os.networkInterfaces()).join()'").stdout;
    if interfaces.trim() != "lo" {
        stage.shell(r#"test "$HTTPS_PROXY" = "<<url>>""#);
    }
}

#[test]
fn an_agent_that_does_not_end_is_a_fault() {
    let case = json!({"seconds": 3, "model": [{"say": "late", "hold": "never"}]});
    let faults = Rig::new(Host::Claude).stage(&case).play();
    assert!(faults.concat().contains("no end after 3s"), "{faults:?}");
}

#[test]
fn an_await_that_gives_up_is_a_fault_even_if_its_exit_code_is_ignored() {
    let case = json!({"seconds": 10, "turns": [{"shell": "await ended nobody || true"}]});
    let faults = Rig::new(Host::Claude).stage(&case).play();
    assert_eq!(faults[0], "await gave up on: ended nobody\n");
}

#[test]
fn a_stage_takes_its_processes_with_it_and_no_others() {
    let [first, second] = [(); 2].map(|()| Rig::new(Host::Claude).stage(&json!({})));
    let pid = first.shell("setsid sleep 600 & echo $!").stdout;
    second.write("log/firsts", &pid.into());
    second.shell(r#"sleep 600 & echo $! >"$LOG/own"; ! ended firsts"#);
    drop(first);
    second.shell("await ended firsts && ! ended own");
}

#[test]
fn chat_keeps_one_session_over_several_turns() {
    let stage = Rig::new(Host::Claude).stage(&json!({"model": [{"say": "ONE"}, {"say": "TWO"}]}));
    let mut chat = stage.chat();
    assert_eq!(chat.turn("first")["result"], "ONE");
    assert_eq!(chat.turn("second")["result"], "TWO");
    assert!(chat.close().success());
    stage.expect(&json!([{"request": 2, "matches": "first.*ONE.*second"}]));
}

#[test]
fn rpc_answers_dialogs_and_queues_a_prompt() {
    let stage = asking_stage();
    let mut omp = stage.rpc();
    omp.prompt("go");
    for (command, answer) in [("touch allowed", true), ("touch refused", false)] {
        let dialog = omp.dialog();
        assert_eq!(dialog["message"], command);
        omp.confirm(&dialog, answer);
    }
    stage.wait_for(&json!([{"requests": 3}]));
    omp.follow_up("QUEUED");
    stage.release("first");
    omp.wait_for_end();
    expect_both_answers_counted(&stage);

    omp.call(json!({"type": "new_session"}));
    omp.turn("AFRESH");
    stage.expect(&json!([{"request": 5, "contains": "AFRESH", "lacks": "QUEUED"}]));
    assert!(omp.close().success(), "{}", omp.stderr());
}

#[test]
fn the_terminal_answers_dialogs_and_queues_a_prompt() {
    let stage = asking_stage();
    let terminal = stage.terminal();
    terminal.submit("go on;");
    terminal.wait_for("May it run?");
    terminal.press("Enter");
    stage.wait_for(&json!([{"requests": 2}]));
    terminal.wait_for("touch refused");
    terminal.wait_for("May it run?");
    terminal.press("Escape");
    stage.wait_for(&json!([{"requests": 3}]));
    terminal.submit("QUEUED");
    stage.release("first");
    terminal.wait_for("SECOND-ANSWER");
    expect_both_answers_counted(&stage);

    terminal.submit("/exit");
    terminal.wait_for_exit();
}

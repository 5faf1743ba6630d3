//! An engine that dies or hangs, or that cannot run.

use std::time::Duration;
use std::{fs, thread};

use hookrig_harness::{Living, platform};
use serde_json::json;

use super::{ENGINE, GUARD, GUARDS_REASON, USER, bash, before_bash, command, omp};

const AGENT: &str = "--mode rpc";
const REMEDY: &str = "Run `hookrig install`";

fn engine_file() -> String {
    format!("home/.omp/agent/extensions/hookrig/bin/{}/hookrig", platform().unwrap())
}

#[test]
fn killed_mid_guard_it_blocks_that_call_ends_the_guard_and_judges_the_next() {
    let slow = r#"grep -q unjudged || exit 0; echo >>"$LOG/began"; sleep 600"#;
    let stage = omp().stage(&json!({
        "files": {USER: before_bash(&[command(slow), command(GUARD)])},
        "model": [bash("touch unjudged"), bash("touch denied"), bash("touch allowed")],
    }));
    let mut omp = stage.rpc();
    omp.prompt("go");
    stage.wait_for(&json!([{"exists": "log/began"}]));
    stage.running(ENGINE).iter().for_each(Living::kill);
    omp.wait_for_end();
    stage.wait_for_none_running("sleep 600");
    stage.expect(&json!([
        {"request": 2, "matches": format!(r"its engine stopped \(SIGKILL\).*{REMEDY}")},
        {"request": 3, "contains": GUARDS_REASON},
        {"absent": "project/unjudged"},
        {"absent": "project/denied"},
        {"exists": "project/allowed"},
        {"file": "log/began", "once": "\n"},
    ]));
}

#[test]
#[ignore = "slow: it outwaits the limit on a silent engine three times"]
fn one_that_slept_with_the_agent_is_kept_and_one_that_hangs_is_replaced() {
    let slow = r#"case $(cat) in
        *slept*) touch "$LOG/first"; until test -e "$LOG/awake"; do sleep 1; done;;
        *unjudged*) touch "$LOG/second"; sleep 600;;
    esac"#;
    let stage = omp().stage(&json!({
        "files": {USER: before_bash(&[command(slow), command(GUARD)])},
        "model": [bash("touch slept"), bash("touch unjudged"), bash("touch denied")],
    }));
    let signal = |name: &str, text: &str| {
        stage.wait_for_running(text);
        for process in stage.running(text) {
            stage.shell(&format!("kill -{name} {}", process.pid));
        }
    };
    let mut omp = stage.rpc();
    omp.prompt("go");
    stage.wait_for(&json!([{"exists": "log/first"}]));
    // The agent wakes first, so its timers run before the engine can say anything.
    for (name, text, seconds) in
        [("STOP", ENGINE, 0), ("STOP", AGENT, 30), ("CONT", AGENT, 6), ("CONT", ENGINE, 25)]
    {
        signal(name, text);
        thread::sleep(Duration::from_secs(seconds));
    }
    stage.write("log/awake", &json!(""));

    stage.wait_for(&json!([{"exists": "log/second"}]));
    signal("STOP", ENGINE);
    omp.wait_for_end();
    stage.wait_for_none_running("sleep 600");
    stage.expect(&json!([
        {"exists": "project/slept"},
        {"request": 3, "matches": format!("its engine stopped answering.*{REMEDY}")},
        {"absent": "project/unjudged"},
        {"request": 4, "contains": GUARDS_REASON},
    ]));
}

/// Breaks the engine before OMP starts, and mends it while OMP runs.
#[track_caller]
fn assert_blocks_until_mended(damage: &str, cause: &str) {
    let stage = omp().stage(&json!({
        "files": {USER: before_bash(&[command(GUARD)])},
        "model": [bash("touch unjudged"), {"say": "done"}, bash("touch denied"), bash("touch allowed")],
    }));
    stage.shell(&format!("engine=../{}; {damage}", engine_file()));
    let mut omp = stage.rpc();
    omp.turn("go");
    let told = format!("{cause}.*{REMEDY}");
    omp.wait_for(&json!({"method": "notify", "message": format!("re:hooks did not run.*{told}")}));
    stage.expect(&json!([{"absent": "project/unjudged"}, {"request": 2, "matches": told}]));

    stage.shell("hookrig install");
    omp.turn("again");
    stage.expect(&json!([
        {"request": 4, "contains": GUARDS_REASON},
        {"absent": "project/denied"},
        {"exists": "project/allowed"},
    ]));
    assert!(omp.close().success());
    stage.wait_for_none_running("");
}

#[test]
fn a_missing_binary_blocks_until_mended() {
    assert_blocks_until_mended("rm $engine", "there is no engine for");
}

#[test]
fn a_binary_that_is_not_executable_blocks_until_mended() {
    assert_blocks_until_mended("chmod -x $engine", "its engine cannot start .EACCES");
}

#[test]
fn a_binary_that_was_cut_short_blocks_until_mended() {
    assert_blocks_until_mended("truncate -s 4096 $engine", "its engine (stopped|cannot start)");
}

#[test]
fn a_binary_of_another_version_blocks_until_mended() {
    let script = r"printf '#!/bin/sh\nhookrig serve | sed -u 1s/[0-9]/99/\n' >$engine";
    assert_blocks_until_mended(script, "its engine is version 99");
}

#[test]
fn a_program_that_is_no_engine_blocks_until_mended() {
    let script = r"printf '#!/bin/sh\necho hello; cat >/dev/null\n' >$engine";
    assert_blocks_until_mended(script, "its engine broke off");
}

#[test]
fn an_engine_that_stays_silent_is_killed_and_replaced() {
    // Only its first start is silent, since each such start takes 10 s.
    let script = "#!/bin/sh\nmkdir \"$LOG/once\" && exec sleep 600\nexec hookrig \"$@\"\n";
    let stage = omp().stage(&json!({
        "files": {USER: before_bash(&[command(GUARD)])},
        "model": [bash("touch denied")],
    }));
    stage.write(&engine_file(), &script.into());
    let mut omp = stage.rpc();
    omp.wait_for(&json!({"method": "notify", "message": format!("re:does not answer.*{REMEDY}")}));
    stage.wait_for_none_running("sleep 600");
    omp.turn("go");
    stage.expect(&json!([{"absent": "project/denied"}, {"request": 2, "contains": GUARDS_REASON}]));
}

#[test]
fn without_its_engine_a_tool_that_no_guard_matched_still_runs() {
    let read = json!({"tool": "Read", "input": {"file_path": "a.txt"}});
    let stage = omp().stage(&json!({
        "files": {USER: before_bash(&[command(GUARD)]), "project/a.txt": "FIRST-TEXT"},
        "model": [read, {"say": "done"}, read, bash("touch unjudged")],
    }));
    let mut omp = stage.rpc();
    omp.turn("go");
    fs::remove_file(stage.path(&engine_file())).unwrap();
    stage.running(ENGINE).iter().for_each(Living::kill);
    stage.write("project/a.txt", &json!("SECOND-TEXT"));
    omp.turn("again");
    stage.expect(&json!([
        {"request": 4, "contains": "SECOND-TEXT"},
        {"request": 5, "contains": REMEDY},
        {"absent": "project/unjudged"},
    ]));
}

#[test]
fn a_call_that_the_engine_cannot_read_is_blocked() {
    let nested = (0..200).fold(json!(1), |inner, _| json!([inner]));
    let extension = r#"export default (pi) => pi.registerTool({
        name: "deep", label: "Deep", description: "Takes anything", loadMode: "essential",
        parameters: { type: "object", properties: { text: { type: "string" }, value: {} } },
        execute: async () => ({ content: [{ type: "text", text: "IT-RAN" }] }),
    }) ?? pi.on("tool_call", ({ input }) => { input.value = JSON.parse(input.text ?? "0"); });"#;
    omp().assert(&json!({
        "files": {
            USER: {"hooks": {"PreToolUse": [{"hooks": [command(GUARD)]}]}},
            "home/.omp/agent/extensions/aaa.js": extension,
        },
        "model": [{"tool": "deep", "input": {"text": nested.to_string()}}, bash("touch allowed")],
        "expect": [{"request": 2, "contains": "recursion limit", "lacks": "IT-RAN"}, {"exists": "project/allowed"}],
    }));
}

#[test]
fn a_restart_keeps_refused_edits_out_and_watched_paths_watched() {
    let watch = r#"echo '{"hookSpecificOutput": {"hookEventName": "SessionStart", "watchPaths": ["watched"]}}'"#;
    let mut settings = before_bash(&[command(GUARD)]);
    for (event, line) in [
        ("SessionStart", watch),
        ("ConfigChange", r#"echo >>"$LOG/refused"; exit 2"#),
        ("FileChanged", r#"touch "$LOG/changed""#),
    ] {
        settings["hooks"][event] = json!([{"hooks": [command(line)]}]);
    }
    let change = r#"await sh -c 'echo >>watched; test -e "$LOG/changed"'"#;
    let stage = omp().stage(&json!({
        "files": {USER: settings},
        "model": [{"say": "done"}, bash("touch denied"), bash(change)],
    }));
    let mut omp = stage.rpc();
    omp.turn("go");
    stage.write(USER, &json!({}));
    omp.wait_for(&json!({"method": "notify", "message": "re:is not applied"}));
    stage.kill_and_await_reaping(ENGINE);
    omp.turn("again");
    stage.expect(&json!([
        {"request": 3, "contains": GUARDS_REASON},
        {"absent": "project/denied"},
        {"exists": "log/changed"},
    ]));
}

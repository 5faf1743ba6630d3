//! Input at and past each stated limit, under caps on memory and processor time.

use std::process::Command;

use serde_json::{Value, json};

use crate::{Scratch, USER, column, on_stop, running, stdout};

const SKILL: &str = "home/.claude/skills/big/SKILL.md";
/// 256 MiB. The seconds only end a hang, and are far above what any of these takes.
const CAPPED: &str = r#"ulimit -d 262144 && ulimit -t 60 && exec "$0" "$@""#;

fn capped(scratch: &Scratch, line: &str) -> Value {
    let mut shell = Command::new("/bin/sh");
    shell.env_clear().env("HOME", scratch.path("home")).current_dir(scratch.path("project"));
    shell.args(["-c", CAPPED, env!("CARGO_BIN_EXE_hookrig")]).args(line.split(' ')).arg("--json");
    serde_json::from_str(&stdout(&mut shell)).unwrap()
}

#[track_caller]
fn assert_refused(file: &str, text: &str, wanted: &str) {
    let report = capped(&Scratch::new(&json!({file: text})), "doctor");
    let warning = &report["warnings"][0];
    assert!(warning["file"].as_str().unwrap().ends_with(file), "{warning}");
    assert!(warning["message"].as_str().unwrap().contains(wanted), "{warning}");
}

fn skill(hooks: &str) -> String {
    format!("---\nhooks: {hooks}\n---\n")
}

fn on_bash(matcher: &str, handler: &Value) -> Scratch {
    let group = json!({"matcher": matcher, "hooks": [handler]});
    Scratch::new(&json!({USER: {"hooks": {"PreToolUse": [group]}}}))
}

#[test]
fn a_file_loads_up_to_4_mib() {
    let settings = on_stop(&["true"]).to_string();
    let padded = |length: usize| format!("{settings}{}", " ".repeat(length - settings.len()));
    let report = capped(&Scratch::new(&json!({USER: padded(4 << 20)})), "doctor");
    assert_eq!(running(&report), ["true"]);
    assert_refused(USER, &padded((4 << 20) + 1), "larger than the limit of 4 MiB");
}

#[test]
fn a_file_with_no_end_is_not_read() {
    let scratch = Scratch::new(&json!({"home/.claude/other": ""}));
    std::os::unix::fs::symlink("/dev/zero", scratch.path(USER)).unwrap();
    let report = capped(&scratch, "doctor");
    assert!(column(&report["warnings"], "message")[0].contains("not a regular file"));
}

#[test]
fn deep_nesting_is_refused() {
    let nested = |depth: usize| "[".repeat(depth) + &"]".repeat(depth);
    assert_refused(USER, &nested(66), "nested deeper than 64 levels");
    assert_refused(USER, &nested(90_000), "nesting depth");
    assert_refused(SKILL, &skill(&nested(90_000)), "recursion limit");
}

#[test]
fn too_many_values_are_refused() {
    let list = format!("[{}1]", "1,".repeat(2_000_000));
    assert_refused(USER, &list, "limit of 100000 values");
    assert_refused(SKILL, &skill(&list), "limit of 100000 values");
    assert_refused(SKILL, &skill(&"\n- 1".repeat(900_000)), "limit of 100000 values");
}

#[test]
fn aliases_cannot_multiply_a_small_file() {
    let level = |n: usize| format!("\n  a{n}: &a{n} [{}]", format!("*a{}, ", n - 1).repeat(9));
    let levels: String = (1..14).map(level).collect();
    assert_refused(SKILL, &skill(&format!("\n  a0: &a0 [x]{levels}")), "invalid YAML");
}

#[test]
fn the_most_handlers_that_fit_in_a_file_are_all_reported() {
    let commands: Vec<_> = (0..30_000).map(|n| format!("true {n}")).collect();
    let settings = on_stop(&commands.iter().map(String::as_str).collect::<Vec<_>>());
    let report = capped(&Scratch::new(&json!({USER: settings.to_string()})), "doctor");
    assert_eq!(running(&report), commands);
}

#[test]
fn a_hook_that_floods_a_stream_is_ended_and_can_fail_closed() {
    for flood in ["yes", "yes >&2"] {
        let handler = json!({"type": "command", "command": flood, "onFailure": "block"});
        let report = capped(&on_bash("Bash", &handler), "fire PreToolUse --bash ls");
        let reason = report["outcome"]["reason"].as_str().unwrap();
        assert!(reason.ends_with("wrote more than the limit of 16 MiB"), "{reason}");
    }
}

#[test]
fn a_reason_is_cut_at_100_000_characters() {
    let handler = json!({"type": "command", "command": "printf %0900000d 0 >&2; exit 2"});
    let report = capped(&on_bash("Bash", &handler), "fire PreToolUse --bash ls");
    assert_eq!(report["outcome"]["reason"].as_str().unwrap().trim_end_matches('…').len(), 100_000);
}

#[test]
fn a_matcher_is_refused_or_ends() {
    let handler = json!({"type": "command", "command": "exit 2"});
    for matcher in ["a.".repeat(2049), "(a)".repeat(101), "(a{1000}){1000}".to_owned()] {
        let report = capped(&on_bash(&matcher, &handler), "doctor");
        assert_eq!(report["warnings"][0]["rule"], "invalid-matcher", "{matcher}");
    }
    let name = "a".repeat(128);
    for matcher in ["^(a+)+b$", "(a*)*(a*)*b", ".*.*.*.*.*.*b", "a{99999999}", "(?:|){9999999}b"] {
        let report = capped(&on_bash(matcher, &handler), &format!("fire PreToolUse --tool {name}"));
        assert_eq!(report["hooks"][0]["status"], "not-matched", "{matcher}: {report}");
    }
}

//! 10,000 calls through real OMP's dispatcher, eight at a time, with faults drawn from a seed.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use crate::{USER, before_bash, command, omp};

const CALLS: usize = 10_000;
/// Does as the call's command says: `VERDICT NUMBER FAULT`.
const GUARD: &str = r#"read -r input; words=${input#*'"command":"'}; set -- ${words%%'"'*}
    case $1 in
      deny) echo "denied $2" >&2; exit 2;;
      rewrite) echo "{\"hookSpecificOutput\": {\"hookEventName\": \"PreToolUse\", \"updatedInput\": {\"command\": \"rewritten $2\"}}}";;
    esac"#;
/// Each runs beside the guard, in the calls that name it.
const FAULTS: [(&str, &str); 7] = [
    ("crash", "kill -SEGV $$"),
    ("garbage", r"printf '{\377\0'"),
    ("flood", "read -r _ && yes"),
    ("hang", "read -r _ && sleep 600"),
    ("stubborn", "trap '' TERM; read -r _ && sleep 600"),
    ("straggler", "sleep 1 &"),
    // Another may have struck first, and then this one's parent is whoever adopts orphans.
    ("kill-engine", "grep -qx hookrig /proc/$PPID/comm && kill -KILL $PPID"),
];

#[test]
fn no_decision_is_lost_or_crossed_and_nothing_leaks() {
    let mut handlers = vec![command(GUARD)];
    handlers.extend(FAULTS.map(|(name, text)| {
        let timeout = if text.contains("600") { 0.1 } else { 600.0 };
        json!({"type": "command", "command": text, "if": format!("Bash(* {name})"), "timeout": timeout})
    }));
    let stage = omp().assert(&json!({
        "files": {USER: before_bash(&handlers), "soak.js": include_str!("soak.js")},
        "args": {"omp": ["-e", "<<root>>/soak.js", "go"]},
        "turns": [format!("/soak {CALLS}")],
        "seconds": 900,
        "expect": [{"exists": "log/summary"}],
    }));
    stage.wait_for_none_running("");

    let calls = stage.records("log/calls");
    assert_eq!(calls.len(), CALLS);
    let mut counts = BTreeMap::<&str, usize>::new();
    for call in &calls {
        *counts.entry(outcome(call)).or_default() += 1;
        *counts.entry(call["fault"].as_str().unwrap()).or_default() += 1;
    }
    println!("{counts:?}");
    assert!(counts["judged"] > CALLS * 9 / 10, "{counts:?}");
    for name in FAULTS.map(|(name, _)| name).iter().chain(&["escape", "engine died", "interrupted"])
    {
        assert!(counts.contains_key(name), "{name} never happened: {counts:?}");
    }

    let summary = &stage.records("log/summary")[0];
    assert_eq!(summary["strays"], json!([]));
    for process in ["omp", "engine"] {
        let open = |when: &str| summary[when][process].as_u64().unwrap();
        assert!(open("after") <= open("before"), "descriptors have leaked: {summary}");
    }
}

/// A call gets its own verdict, unless a fault that it met blocked it.
fn outcome(call: &Value) -> &'static str {
    let (number, result) = (&call["number"], &call["result"]);
    let reason = result["reason"].as_str().filter(|_| result["block"] == true).unwrap_or_default();
    let met = |fault: &str| call["met"].as_array().unwrap().contains(&fault.into());
    let is_own = match call["verdict"].as_str().unwrap() {
        "deny" => reason.ends_with(&format!(": denied {number}")),
        "rewrite" => *result == json!({"input": {"command": format!("rewritten {number}")}}),
        _ => result.is_null(),
    };
    if is_own {
        "judged"
    } else if reason.contains("its engine") && met("kill-engine") {
        "engine died"
    } else if reason == "The call was interrupted." && met("escape") {
        "interrupted"
    } else {
        panic!("{call}")
    }
}

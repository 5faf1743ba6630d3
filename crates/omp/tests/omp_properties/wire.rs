//! Whatever arrives, each request gets one answer, and every line that leaves is JSON.

use std::fs::File;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select as one_of;
use serde_json::{Value, json};

fn any_json() -> impl Strategy<Value = Value> {
    let scalar = prop_oneof![
        Just(Value::Null),
        any::<i64>().prop_map(Value::from),
        any::<String>().prop_map(Value::from)
    ];
    scalar.prop_recursive(3, 12, 4, |inner| {
        let key = one_of(
            &["path", "command", "content", "env", "tasks", "questions", "op", "pattern"][..],
        );
        prop_oneof![
            vec(inner.clone(), 0..4).prop_map(Value::from),
            vec((key, inner), 0..4).prop_map(Value::from_iter)
        ]
    })
}

/// A line of noise, or the event of a request.
fn lines() -> impl Strategy<Value = Result<Value, Vec<u8>>> {
    let tools = one_of(
        &["bash", "read", "write", "grep", "glob", "task", "ask", "todo", "hub", "other"][..],
    );
    prop_oneof![
        4 => (tools, any_json()).prop_map(|(name, input)| Ok(json!({"type": "toolCall", "call": {"id": "t", "name": name, "input": input}}))),
        1 => any_json().prop_map(Ok),
        1 => vec(any::<u8>(), 0..40).prop_map(Err),
    ]
}

proptest! {
    #![proptest_config(crate::seeded(40))]

    #[test]
    fn each_request_is_answered_once(lines in vec(lines(), 0..30)) {
        let home = tempfile::tempdir().unwrap();
        let folder = home.path();
        // Its rule keeps every call translated and matched, and never starts a process.
        let hook = json!({"type": "command", "command": "true", "if": "Read(//nowhere)"});
        std::fs::create_dir(folder.join(".claude")).unwrap();
        std::fs::write(folder.join(".claude/settings.json"), json!({"hooks": {"PreToolUse": [{"hooks": [hook]}]}}).to_string()).unwrap();

        let host = json!({
            "version": "0", "pid": 1, "pluginDirs": [], "distrustsProject": false, "approximate": false,
            "interactive": false, "extensions": [], "missing": [],
        });
        let mut input = format!("{}\n", json!({"configure": {"workspace": folder, "host": host}})).into_bytes();
        let mut asked = Vec::new();
        for (id, line) in lines.into_iter().enumerate() {
            let session = json!({"key": 1, "workspace": folder, "cwd": folder, "id": "s", "skills": [], "spent": []});
            input.extend(line.map_or_else(|noise| noise, |event| {
                asked.push(json!(id));
                json!({"request": {"id": id, "session": session, "event": event}}).to_string().into_bytes()
            }));
            input.push(b'\n');
        }
        input.extend(b"\"shutdown\"\n");

        let output = folder.join("output");
        let environment = [("HOME", folder)].into_iter().collect();
        hookrig_omp::serve::serve(&input[..], File::create(&output).unwrap(), environment, |_, _, _| String::new(), None);
        let text = std::fs::read_to_string(output).unwrap();
        prop_assert!(!text.contains("hit a bug"));
        let messages = text.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
        let answers = messages.filter(|message| message["type"] == "reply" || message["type"] == "failure");
        let mut answered: Vec<_> = answers.map(|message| message["id"].clone()).collect();
        answered.sort_by_key(Value::as_u64);
        prop_assert_eq!(answered, asked);
    }
}

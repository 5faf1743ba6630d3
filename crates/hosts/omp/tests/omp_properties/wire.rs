//! Whatever arrives, each request gets one answer, which is its own, and every line that leaves is JSON.

use std::fs::{self, File};
use std::path::Path;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select as one_of;
use serde_json::{Value, json};

fn object_of(values: impl Strategy<Value = Value>) -> impl Strategy<Value = Value> {
    let key =
        one_of(&["path", "command", "content", "env", "tasks", "questions", "op", "pattern"][..]);
    vec((key, values), 0..4).prop_map(Value::from_iter)
}

fn any_json() -> impl Strategy<Value = Value> {
    let scalar = prop_oneof![
        Just(Value::Null),
        any::<i64>().prop_map(Value::from),
        any::<String>().prop_map(Value::from)
    ];
    scalar.prop_recursive(3, 12, 4, |inner| {
        prop_oneof![vec(inner.clone(), 0..4).prop_map(Value::from), object_of(inner)]
    })
}

#[derive(Clone, Debug)]
enum Line {
    /// A Bash call that the guard denies, or one that it does not match.
    Bash {
        is_denied: bool,
    },
    /// A call whose input is an object, of any content.
    OddCall(&'static str, Value),
    /// A request for something that is no event.
    NoEvent(Value),
    Noise(Vec<u8>),
}

fn lines() -> impl Strategy<Value = Line> {
    let tools = one_of(
        &["bash", "read", "write", "grep", "glob", "task", "ask", "todo", "hub", "other"][..],
    );
    prop_oneof![
        1 => any::<bool>().prop_map(|is_denied| Line::Bash { is_denied }),
        4 => (tools, object_of(any_json())).prop_map(|(name, input)| Line::OddCall(name, input)),
        1 => any_json().prop_map(Line::NoEvent),
        1 => vec(any::<u8>(), 0..40).prop_map(Line::Noise),
    ]
}

fn bytes_of(line: &Line, id: usize, folder: &Path) -> Vec<u8> {
    let call = |name: &str, input: &Value| json!({"type": "toolCall", "call": {"id": "t", "name": name, "input": input}});
    let event = match line {
        Line::Bash { is_denied } => {
            let program = if *is_denied { "denied" } else { "allowed" };
            call("bash", &json!({"command": format!("{program} {id}")}))
        }
        Line::OddCall(name, input) => call(name, input),
        Line::NoEvent(value) => value.clone(),
        Line::Noise(bytes) => return bytes.clone(),
    };
    let session = json!({"key": 1, "workspace": folder, "cwd": folder, "id": "s", "skills": [], "toolCalls": 0});
    json!({"request": {"id": id, "session": session, "event": event}}).to_string().into_bytes()
}

/// The replies and failures that an engine sends for these lines.
fn answers_to(lines: &[Line]) -> Vec<Value> {
    let home = tempfile::tempdir().unwrap();
    let folder = home.path();
    let handlers = json!([
        // Its rule keeps every call translated and matched, and never starts a process.
        {"type": "command", "command": "true", "if": "Read(//nowhere)"},
        {"type": "command", "command": r#"read -r input; printf %s "$input" >&2; exit 2"#, "if": "Bash(denied *)"},
    ]);
    let settings = json!({"hooks": {"PreToolUse": [{"hooks": handlers}]}});
    fs::create_dir(folder.join(".claude")).unwrap();
    fs::write(folder.join(".claude/settings.json"), settings.to_string()).unwrap();

    let host = json!({
        "version": "0", "pid": 1, "distrustsProject": false, "approximate": false,
        "interactive": false, "details": {},
    });
    let configure = json!({"configure": {"workspace": folder, "host": host}});
    let mut input = vec![configure.to_string().into_bytes()];
    input.extend(lines.iter().enumerate().map(|(id, line)| bytes_of(line, id, folder)));
    input.push(b"\"shutdown\"\n".into());

    let output = folder.join("output");
    let programs = std::env::var_os("ProgramFiles").unwrap_or_default();
    let environment =
        [("HOME", folder), ("USERPROFILE", folder), ("ProgramFiles", programs.as_ref())]
            .into_iter()
            .collect();
    let (input, file) = (input.join(&b'\n'), File::create(&output).unwrap());
    hookrig_host::serve::serve(
        &input[..],
        file,
        environment,
        hookrig_omp::discover_inside,
        |_, _, _| String::new(),
        None,
    );
    let text = fs::read_to_string(output).unwrap();
    let messages = text.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    messages.filter(|message| message["type"] == "reply" || message["type"] == "failure").collect()
}

proptest! {
    #![proptest_config(crate::seeded(40))]

    #[test]
    fn each_request_gets_its_own_answer_once(lines in vec(lines(), 0..30)) {
        let answers = answers_to(&lines);
        for (id, line) in lines.iter().enumerate() {
            let own: Vec<_> = answers.iter().filter(|answer| answer["id"] == id).collect();
            let kinds: Vec<_> = own.iter().map(|answer| &answer["type"]).collect();
            match line {
                Line::Noise(_) => prop_assert!(own.is_empty()),
                Line::NoEvent(_) => prop_assert_eq!(kinds, ["failure"]),
                Line::OddCall(..) => prop_assert_eq!(kinds, ["reply"], "{:?}", own),
                Line::Bash { is_denied } => {
                    prop_assert_eq!(kinds, ["reply"]);
                    let quoted = format!(r#""denied {id}""#);
                    let is_untranslated = own[0]["reply"]["reason"].as_str().map(|reason| reason.contains(&quoted));
                    prop_assert_eq!(is_untranslated, is_denied.then_some(true));
                }
            }
        }
    }
}

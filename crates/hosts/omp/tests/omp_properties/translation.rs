//! OMP's calls to Claude Code's, and back.

use std::path::Path;

use hookrig_host::tools::change::FileChange;
use hookrig_host::tools::input::Input;
use hookrig_host::tools::split;
use hookrig_host::tools::{CallContext, Translation};
use hookrig_host::wire::Call;
use hookrig_omp::tools::OmpCall;
use proptest::collection::vec;
use proptest::prelude::*;
use serde_json::{Value, json};

fn call(name: &str, input: Value) -> Call {
    Call { name: name.to_owned(), input: serde_json::from_value(input).unwrap(), ..Call::default() }
}

fn views(call: &Call, context: CallContext<'_>) -> Vec<Input> {
    OmpCall::translate_call(call, context)
        .unwrap()
        .views
        .into_iter()
        .map(|view| view.input)
        .collect()
}

/// A call, one of Claude's fields in it, and another value for that field.
fn changes() -> impl Strategy<Value = (Call, &'static str, Value)> {
    let (text, path) = ("\\PC{1,12}", "/nowhere(/[a-z é]{0,4}[a-z]){1,3}");
    prop_oneof![
        (text, text, 1..9000).prop_map(|(command, value, seconds)| {
            (
                call("bash", json!({"command": command, "env": {"A": value}})),
                "timeout",
                json!(seconds * 1000),
            )
        }),
        (text, text).prop_map(|(old, new)| (
            call("bash", json!({"command": old, "cwd": "sub"})),
            "command",
            json!(format!("cd /nowhere/sub && {new}"))
        )),
        (path, 1..99, 1..99).prop_map(|(path, from, count)| (
            call("read", json!({"path": format!("{path}:{from}+5")})),
            "limit",
            json!(count)
        )),
        (path, path).prop_map(|(old, new)| (
            call("read", json!({"path": format!("{old}:3-9")})),
            "file_path",
            json!(new)
        )),
        (path, path, text).prop_map(|(old, new, content)| (
            call("write", json!({"path": old, "content": content})),
            "file_path",
            json!(new)
        )),
        (text, text).prop_map(|(old, new)| (
            call("grep", json!({"pattern": old, "path": "src", "case": false})),
            "pattern",
            json!(new)
        )),
        // A separator would make the pattern a list of several.
        ("[a-z*./é]{1,12}", "[a-z*./é]{1,12}").prop_map(|(old, new)| (
            call("glob", json!({"path": old})),
            "pattern",
            json!(new)
        )),
        (text, "[a-s]{1,8}").prop_map(|(task, agent)| {
            (
                call("task", json!({"context": "c", "tasks": [{"name": "n", "task": task}]})),
                "subagent_type",
                json!(agent),
            )
        }),
    ]
}

fn file_text() -> impl Strategy<Value = String> {
    (vec("[ab]?", 0..12), any::<bool>())
        .prop_map(|(lines, ends)| lines.join("\n") + if ends { "\n" } else { "" })
}

proptest! {
    #![proptest_config(crate::seeded(400))]

    #[test]
    #[cfg_attr(windows, ignore = "its paths have no drive")]
    fn omp_runs_what_the_hook_asked_for((original, field, value) in changes()) {
        let context = CallContext { cwd: Path::new("/nowhere"), home: Path::new("/nowhere"), configuration: None, ask_host: &|_| Ok(Value::Null) };
        let mut wanted = views(&original, context);
        wanted[0].insert(field.to_owned(), value);
        let input = OmpCall::translate_call(&original, context).unwrap().rewrite(&wanted, context).unwrap();
        let seen = views(&Call { input, ..original }, context);
        let claudes = |input: &Input| {
            ["command", "timeout", "file_path", "offset", "limit", "content", "pattern", "-i", "prompt", "subagent_type", "cwd"]
                .map(|name| input.get(name).cloned())
        };
        prop_assert_eq!(claudes(&seen[0]), claudes(&wanted[0]));
    }

    #[test]
    fn claudes_edit_would_make_the_same_change(before in file_text(), after in file_text()) {
        prop_assume!(!before.is_empty());
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("a.txt"), &before).unwrap();
        let preview = |_| Ok(json!({"mode": "hashline", "files": [{"path": "a.txt", "after": after, "guessed": false}]}));
        let context = CallContext { cwd: folder.path(), home: folder.path(), configuration: None, ask_host: &preview };
        let mut parts = Vec::new();
        for view in views(&call("edit", json!({"input": ""})), context) {
            let (old, new) = (view["old_string"].as_str().unwrap(), view["new_string"].as_str().unwrap());
            prop_assert_eq!(before.matches(old).count(), 1);
            let (before, after) = (Some(before.clone()), Some(before.replace(old, new)));
            parts.push(FileChange { path: "a.txt".into(), before, after, guessed: false });
        }
        prop_assert_eq!(split::join(&parts).unwrap().remove(0).after, Some(after));
    }
}

#[test]
fn a_read_cannot_be_judged_when_the_search_for_its_file_fails() {
    let nowhere = Path::new("/nowhere");
    let context = CallContext {
        cwd: nowhere,
        home: nowhere,
        configuration: None,
        ask_host: &|_| Err("too slow".to_owned()),
    };
    let why =
        OmpCall::translate_call(&call("read", json!({"path": "key.txt"})), context).unwrap_err();
    assert!(why.contains("too slow"), "{why}");
}

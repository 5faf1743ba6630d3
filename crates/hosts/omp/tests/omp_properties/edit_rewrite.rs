//! A hook's new Edit input, spelt in OMP's edit modes and carried out by a model of each.

use hookrig_host::tools::input::Input;
use hookrig_host::tools::{CallContext, Translation};
use hookrig_host::wire::Call;
use hookrig_omp::tools::OmpCall;
use hookrig_omp::wire::OmpRequest;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select as one_of;
use serde_json::{Value, json};

/// What OMP makes of a file with this input, or nothing where it would refuse.
fn edited(mode: &str, before: &str, input: &Input) -> Option<String> {
    let text = |key: &str| input.get(key)?.as_str();
    if mode == "hashline" {
        return with_hashline(before, text("input")?);
    }
    let (old, new) = (text("old_string")?, text("new_string")?);
    (before.matches(old).count() == 1).then(|| before.replace(old, new))
}

/// Every number counts the lines of the old text, from 1.
fn with_hashline(before: &str, script: &str) -> Option<String> {
    let old: Vec<_> = before.lines().collect();
    let (mut new, mut passed) = (Vec::new(), 0);
    let number = |text: &str| text.parse::<usize>().ok();
    for line in script.lines().skip(1) {
        if let Some(added) = line.strip_prefix('+') {
            new.push(added);
            continue;
        }
        let place =
            line.strip_prefix("CUT ").or_else(|| line.strip_prefix("PUT ")?.strip_suffix(':'))?;
        let (start, end) = match (place.split_once(".="), place.split_at(1)) {
            (Some((first, last)), _) => (number(first)? - 1, number(last)?),
            (None, ("<", next)) => (number(next)? - 1, number(next)? - 1),
            (None, (">", last)) => (number(last)?, number(last)?),
            _ => return None,
        };
        new.extend(old.get(passed..start)?);
        passed = end;
    }
    new.extend(old.get(passed..)?);
    Some(new.into_iter().flat_map(|line| [line, "\n"]).collect())
}

/// Whole lines, many of them alike.
fn lines() -> impl Strategy<Value = String> {
    vec("[ab+]?\n", 0..6).prop_map(|lines| lines.concat())
}

proptest! {
    #![proptest_config(crate::seeded(200))]

    #[test]
    fn omp_makes_the_edit_that_the_hook_asked_for(
        mode in one_of(&["hashline", "replace"][..]),
        [head, old_tail, tail, new] in [lines(), lines(), lines(), lines()],
    ) {
        let old = format!("unique\n{old_tail}");
        let before = format!("{head}{old}{tail}");
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("a.txt"), &before).unwrap();
        let omp = |request| match serde_json::from_value(request).unwrap() {
            OmpRequest::PreviewEdit { input } => {
                let after = edited(mode, &before, &input).ok_or("OMP refuses it")?;
                Ok(json!({"mode": mode, "files": [{"path": "a.txt", "after": after, "guessed": false}]}))
            }
            _ => Ok(Value::from("TAG")),
        };
        let context = CallContext { cwd: folder.path(), home: folder.path(), configuration: None, ask_host: &omp };
        let input = match mode {
            "hashline" => json!({"input": "[a.txt#TAG]\nPUT <1:\n+the model's line\n"}),
            _ => json!({"path": "a.txt", "old_string": "unique", "new_string": "the model's word"}),
        };
        let call = Call { name: "edit".to_owned(), input: serde_json::from_value(input).unwrap(), ..Call::default() };

        let translation = OmpCall::translate_call(&call, context).unwrap();
        let mut wanted = translation.views[0].input.clone();
        wanted.insert("old_string".to_owned(), old.into());
        wanted.insert("new_string".to_owned(), new.as_str().into());
        let rewritten = translation.rewrite(&[wanted], context).unwrap();
        prop_assert_eq!(edited(mode, &before, &rewritten), Some(format!("{head}{new}{tail}")));
    }
}

//! Spells changes to files in each of OMP's edit modes.

use std::fmt::Write;
use std::path::PathBuf;

use serde_json::json;

use super::{Input, object};
use hookrig_host::tools::change::{self, FileChange};
use hookrig_host::tools::split;

/// The inputs that may do `changes` in this mode. The caller previews them.
pub fn spellings(
    mode: &str,
    changes: &[FileChange],
    tag_of: impl Fn(&PathBuf) -> Option<String>,
) -> Vec<Input> {
    let script = |text: Option<String>| text.map(|text| object(json!({"input": text})));
    let each = |spell: &dyn Fn(&FileChange) -> Option<String>| {
        changes.iter().map(spell).collect::<Option<String>>()
    };
    let spellings = match (mode, changes) {
        ("hashline", _) => vec![script(each(&|change| hashline(change, &tag_of(&change.path)?)))],
        ("apply_patch", _) => {
            vec![script(
                each(&apply_patch).map(|body| format!("*** Begin Patch\n{body}*** End Patch\n")),
            )]
        }
        // The syntax changed in OMP 18.3.
        ("sloppy", _) => vec![script(each(&sloppy_with_tags)), script(each(&sloppy_with_stars))],
        ("replace", [change]) => vec![replacement(change).map(|(old, new)| {
            object(json!({"path": change.path, "old_string": old, "new_string": new}))
        })],
        ("patch", [change]) => {
            let edit = match (&change.before, &change.after) {
                (None, after) => json!({"op": "create", "diff": after}),
                (_, None) => json!({"op": "delete"}),
                _ => json!({"op": "update", "diff": hunk(change)}),
            };
            vec![Some(object(json!({"path": change.path, "edits": [edit]})))]
        }
        _ => Vec::new(),
    };
    spellings.into_iter().flatten().collect()
}

fn hashline(change: &FileChange, tag: &str) -> Option<String> {
    let mut text = format!("[{}#{tag}]\n", change.path.display());
    let Some(after) = &change.after else { return Some(text + "REM\n") };
    let [before, after] = [change.before.as_ref()?, after].map(|it| it.lines().collect::<Vec<_>>());
    for (old, new) in split::spans(&before, &after) {
        let (first, last) = (old.start + 1, old.end);
        let _ = match (old.is_empty(), new.is_empty()) {
            (true, _) if old.start == 0 => writeln!(text, "PUT <1:"),
            (true, _) => writeln!(text, "PUT >{last}:"),
            (false, true) => writeln!(text, "CUT {first}.={last}"),
            (false, false) => writeln!(text, "PUT {first}.={last}:"),
        };
        text.extend(after[new].iter().flat_map(|line| ["+", line, "\n"]));
    }
    Some(text)
}

fn apply_patch(change: &FileChange) -> Option<String> {
    let path = change.path.display();
    Some(match (&change.before, &change.after) {
        (None, after) => format!("*** Add File: {path}\n{}", marked("+", after.as_deref()?)),
        (_, None) => format!("*** Delete File: {path}\n"),
        _ => format!("*** Update File: {path}\n{}", hunk(change)?),
    })
}

fn sloppy_with_tags(change: &FileChange) -> Option<String> {
    let (path, (old, new)) = (change.path.display(), replacement(change)?);
    Some(format!(
        "<SM:EDIT path=\"{path}\">\n<SM:FIND>\n{old}\n</SM:FIND>\n<SM:PUT>\n{new}\n</SM:PUT>\n</SM:EDIT>\n"
    ))
}

fn sloppy_with_stars(change: &FileChange) -> Option<String> {
    let (path, (old, new)) = (change.path.display(), replacement(change)?);
    Some(format!("*** SM:EDIT {path}\n*** SM:FIND\n{old}\n*** SM:PUT\n{new}\n"))
}

fn hunk(change: &FileChange) -> Option<String> {
    let (old, new) = replacement(change)?;
    Some(format!("@@\n{}{}", marked("-", old), marked("+", new)))
}

fn marked(sign: &str, text: &str) -> String {
    text.lines().flat_map(|line| [sign, line, "\n"]).collect()
}

fn replacement(change: &FileChange) -> Option<(&str, &str)> {
    Some(change::replacement(change.before.as_deref()?, change.after.as_deref()?))
}

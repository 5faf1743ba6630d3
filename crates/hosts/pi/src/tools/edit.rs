//! Edit. One call of pi's holds several replacements in one file, and each is shown as an Edit.

use std::path::{Path, PathBuf};

use hookrig_host::tools::change::{self, FileChange};
use hookrig_host::tools::input::{Input, is_true, object, required, strings_in, text};
use hookrig_host::tools::{CallContext, View, split};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::paths;
use crate::wire::PiRequest;

/// What a call would do to its file.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Plan {
    pub path: PathBuf,
    pub before: Option<String>,
    /// The old and the new text of each replacement.
    pub replacements: Vec<(String, String)>,
    /// Whether the replacements are known to fit the file.
    pub fits: bool,
}

impl Plan {
    /// Takes the model's word for it, and does not look at the file.
    pub fn as_written(input: &Input, context: CallContext<'_>) -> Self {
        let pair = |edit: &Value| {
            Some((
                change::plain(edit["oldText"].as_str()?),
                change::plain(edit["newText"].as_str()?),
            ))
        };
        let edits = input.get("edits").and_then(Value::as_array).filter(|all| !all.is_empty());
        let pairs = edits.and_then(|edits| edits.iter().map(pair).collect());
        // Another extension may have replaced the tool. Guards then read all that the call says.
        let unknown = || vec![(String::new(), strings_in(&input.clone().into()))];
        let path = paths::resolve(text(input, "path"), context);
        Self { path, replacements: pairs.unwrap_or_else(unknown), ..Self::default() }
    }

    /// pi forgives near matches, and then changes other text than the model named. So unless every
    /// old text stands in the file, pi is asked for a preview.
    pub fn new(input: &Input, context: CallContext<'_>) -> Result<Self, String> {
        let mut plan = Self::as_written(input, context);
        plan.before = change::on_disk(&plan.path);
        let Some(before) = &plan.before else { return Ok(plan) };
        let is_exact = |(old, _): &(String, String)| !old.is_empty() && before.contains(old);
        if plan.replacements.iter().all(is_exact) {
            plan.fits = plan.replacements.iter().all(|(old, _)| before.matches(old).count() == 1);
        } else if !before.is_empty()
            && let Some(after) =
                context.ask(PiRequest::PreviewEdit { input: input.clone() })?.as_str()
        {
            let found = separate_replacements(&plan.path, before, change::plain(after));
            if !found.is_empty() {
                (plan.replacements, plan.fits) = (found, true);
            }
        }
        Ok(plan)
    }

    pub fn views(&self, input: &Input) -> Vec<View> {
        let mut own = input.clone();
        // It lists every replacement, and each view is of one.
        own.shift_remove("edits");
        let view = |(old, new): &(String, String)| {
            let claude = json!({"file_path": self.path, "old_string": old, "new_string": new, "replace_all": false});
            View::new("Edit", &own, claude)
        };
        self.replacements.iter().map(view).collect()
    }

    /// The file before and after one replacement alone.
    pub fn change(&self, index: usize) -> FileChange {
        let (old, new) = self.replacements.get(index).cloned().unwrap_or_default();
        let after = self.before.as_ref().filter(|_| self.fits).map(|it| it.replacen(&old, &new, 1));
        FileChange {
            path: self.path.clone(),
            before: self.before.clone(),
            guessed: after.is_none(),
            after: after.or(Some(new)),
        }
    }
}

/// One replacement for each place that changes.
fn separate_replacements(path: &Path, before: &str, after: String) -> Vec<(String, String)> {
    let (path, after) = (path.to_owned(), Some(after));
    let whole = FileChange { path, before: Some(before.to_owned()), after, guessed: false };
    let replacement = |part: FileChange| {
        let after = part.after.filter(|after| after != before)?;
        let (old, new) = change::replacement(before, &after);
        Some((old.to_owned(), new.to_owned()))
    };
    split::split(&whole).into_iter().filter_map(replacement).collect()
}

pub fn rewrite(inputs: &[Input], context: CallContext<'_>) -> Result<Input, String> {
    let (mut files, mut edits) = (Vec::new(), Vec::new());
    for input in inputs {
        let file = paths::resolve(required(input, "file_path")?, context);
        let (old, new) = (required(input, "old_string")?, required(input, "new_string")?);
        edits.push(if is_true(input, "replace_all") {
            let before = change::on_disk(&file).unwrap_or_default();
            let after = change::replace(&before, old, new, true)?;
            let (old, new) = change::replacement(&before, &after);
            json!({"oldText": old, "newText": new})
        } else {
            json!({"oldText": old, "newText": new})
        });
        files.push(file);
    }
    files.dedup();
    let [file] = files.as_slice() else {
        return Err(
            "its replacements are now in several files. Make each in a call of its own.".to_owned()
        );
    };
    Ok(object(json!({"path": file, "edits": edits})))
}

//! Edit. OMP's own engine previews each of its five syntaxes, so none is parsed here.

use std::path::PathBuf;

use serde_json::{Value, json};

use super::{
    CallContext, Input, OmpCall, View, edit_syntax, is_true, list, notebook, paths, required, text,
};
use crate::wire::{OmpRequest, Preview};
use hookrig_host::tools::change::{self, FileChange, replace};
use hookrig_host::tools::split;
use hookrig_host::wire::ToolResult;

/// The edit mode, and what this input would change.
pub fn preview(
    input: &Input,
    context: CallContext<'_>,
) -> Result<(String, Vec<FileChange>), String> {
    ask(OmpRequest::PreviewEdit { input: input.clone() }, context)
}

pub fn preview_staged(context: CallContext<'_>) -> Result<Vec<FileChange>, String> {
    Ok(ask(OmpRequest::PreviewStaged, context)?.1)
}

pub fn preview_refactoring(
    input: &Input,
    context: CallContext<'_>,
) -> Result<Vec<FileChange>, String> {
    let mut input = input.clone();
    let is_move = text(&input, "action") == "rename_file";
    for field in ["file", "new_name"].into_iter().take(if is_move { 2 } else { 1 }) {
        let path = paths::resolve(text(&input, field), context);
        if !text(&input, field).is_empty() {
            input.insert(field.to_owned(), json!(path));
        }
    }
    Ok(ask(OmpRequest::PreviewRefactoring { input }, context)?.1)
}

/// The id in a path such as `conflict://2`, which OMP also takes after a file's name.
pub fn conflict_of(input: &Input) -> Option<&str> {
    let (before, id) = paths::without_header(text(input, "path")).rsplit_once("conflict://")?;
    (before.is_empty() || before.ends_with(':')).then_some(id)
}

pub fn preview_resolution(
    input: &Input,
    context: CallContext<'_>,
) -> Result<Vec<FileChange>, String> {
    let (id, body) = (conflict_of(input).unwrap_or_default(), text(input, "content"));
    let request = OmpRequest::PreviewResolution { id: id.to_owned(), content: body.to_owned() };
    Ok(ask(request, context)?.1)
}

fn ask(request: OmpRequest, context: CallContext<'_>) -> Result<(String, Vec<FileChange>), String> {
    let preview: Preview =
        serde_json::from_value(context.ask(request)?).map_err(|error| error.to_string())?;
    let mut changes: Vec<FileChange> = Vec::new();
    for file in preview.files {
        let path = paths::resolve(&file.path, context);
        let after = file.after.as_deref().map(change::plain);
        // A file that several sections write ends as the last one leaves it.
        match changes.iter_mut().find(|change| change.path == path) {
            Some(earlier) => earlier.after = after,
            None => changes.push(FileChange {
                after,
                guessed: file.guessed,
                ..FileChange::of_file(path)
            }),
        }
    }
    Ok((preview.mode, changes))
}

/// One change for each place in a file, unless the model's own strings describe the whole.
pub fn parts(input: &Input, changes: &[FileChange]) -> Vec<FileChange> {
    let parts = |change: &FileChange| {
        let is_one = notebook::is_notebook(&change.path) || own_strings(input, change).is_some();
        if is_one { vec![change.clone()] } else { split::split(change) }
    };
    changes.iter().flat_map(parts).collect()
}

pub fn views(input: &Input, changes: &[FileChange], context: CallContext<'_>) -> Vec<View> {
    let mut own = input.clone();
    // These two may name another file than the one that is edited.
    own.retain(|key, _| !matches!(key.as_str(), "path" | "paths"));
    let view = |change: &FileChange| {
        let (old, new, all) = strings(input, change);
        let claude = json!({"file_path": change.path, "old_string": old, "new_string": new, "replace_all": all});
        View::new("Edit", &own, claude)
    };
    if changes.is_empty() && !text(input, "path").starts_with("xd:") {
        return named_files(input, context).iter().map(view).collect();
    }
    changes.iter().map(view).collect()
}

/// The files that an edit seems to name, for a call that is past previewing.
fn named_files(input: &Input, context: CallContext<'_>) -> Vec<FileChange> {
    let mut files: Vec<(&str, String)> = Vec::new();
    for line in text(input, "input").lines() {
        let header =
            Some(paths::without_header(line)).filter(|path| *path != line && line.contains('#'));
        let from_patch = line
            .strip_prefix("*** ")
            .and_then(|rest| rest.split_once(" File: "))
            .map(|(_, path)| path);
        let sloppy = line.strip_prefix("<SM:EDIT path=\"").and_then(|rest| rest.split('"').next());
        let moved_to = line.strip_prefix("MV ").or(line.strip_prefix("*** Move to: "));
        let path = header.or(from_patch).or(sloppy).or(moved_to.map(|path| path.trim_matches('"')));
        if let Some(path) = path.or(line.strip_prefix("*** SM:EDIT ")) {
            files.push((path, String::new()));
        } else if let (Some((_, added)), Some(line)) = (files.last_mut(), line.strip_prefix('+')) {
            added.extend([line, "\n"]);
        }
    }
    if files.is_empty() {
        files.extend(input.get("path").and_then(Value::as_str).map(|path| (path, String::new())));
    }
    let edits = list(input, "edits").iter();
    files.extend(edits.filter_map(|edit| Some((edit["rename"].as_str()?, String::new()))));
    let change = |(path, added)| FileChange {
        path: paths::resolve(path, context),
        before: None,
        after: Some(added),
        guessed: true,
    };
    files.into_iter().map(change).collect()
}

/// `old_string`, `new_string` and `replace_all`.
fn strings<'a>(input: &'a Input, change: &'a FileChange) -> (&'a str, &'a str, bool) {
    own_strings(input, change).unwrap_or_else(|| {
        let (before, after) = texts(change);
        let (old, new) =
            if change.guessed { ("", after) } else { change::replacement(before, after) };
        (old, new, false)
    })
}

/// The model's own strings serve if they tell the truth. OMP also accepts a near match.
fn own_strings<'a>(input: &'a Input, change: &FileChange) -> Option<(&'a str, &'a str, bool)> {
    let (before, after) = texts(change);
    let all = is_true(input, "replace_all");
    let (old, new) = (text(input, "old_string"), text(input, "new_string"));
    let is_right = || change.guessed || replace(before, old, new, all).is_ok_and(|it| it == after);
    (!old.is_empty() && is_right()).then_some((old, new, all))
}

fn texts(change: &FileChange) -> (&str, &str) {
    (change.before.as_deref().unwrap_or_default(), change.after.as_deref().unwrap_or_default())
}

/// Spells the wanted changes in the session's edit mode, and has OMP confirm the spelling.
pub fn rewrite(
    own: &Input,
    translation: &OmpCall<'_>,
    inputs: &[Input],
    context: CallContext<'_>,
) -> Result<Input, String> {
    let (mode, _) = preview(own, context)?;
    let mut wanted = Vec::new();
    for ((change, view), input) in
        translation.before_call.changes.iter().zip(&translation.views).zip(inputs)
    {
        if change.guessed {
            return Err(
                "this edit cannot be previewed, and so not changed; read the file again".to_owned()
            );
        }
        wanted.push(if *input == view.input { change.clone() } else { change_of(input, context)? });
    }
    let wanted = split::join(&wanted)?;
    let tag_of = |path: &PathBuf| {
        let tag = context.ask(OmpRequest::Tag { path: path.clone() }).ok()?;
        tag.as_str().map(str::to_owned)
    };
    let does_it = |input: &Input| {
        preview(input, context).is_ok_and(|(_, changes)| {
            changes.len() == wanted.len() && wanted.iter().all(|change| changes.contains(change))
        })
    };
    let spelling = edit_syntax::spellings(&mode, &wanted, tag_of).into_iter().find(does_it);
    spelling.ok_or_else(|| {
        format!("OMP's {mode} edits cannot express it: {}", Value::from(inputs.to_vec()))
    })
}

fn change_of(input: &Input, context: CallContext<'_>) -> Result<FileChange, String> {
    let path = paths::resolve(required(input, "file_path")?, context);
    let before = change::on_disk(&path);
    let all = is_true(input, "replace_all");
    let (old, new) = (required(input, "old_string")?, required(input, "new_string")?);
    let after = replace(before.as_deref().unwrap_or_default(), old, new, all)?;
    Ok(FileChange { path, before, after: Some(after), guessed: false })
}

/// Corrects a preview by what OMP says it did: an earlier call of the batch may have changed the file.
pub fn correct(changes: &mut [FileChange], result: &ToolResult) {
    let details = &result.details;
    let files =
        details["perFileResults"].as_array().map_or(std::slice::from_ref(details), Vec::as_slice);
    for file in files.iter().filter(|file| file["move"].is_null()) {
        // OMP reports a notebook as the text that it shows of the cells, and not as the file.
        let change = changes
            .iter_mut()
            .find(|change| file["path"].as_str() == change.path.to_str())
            .filter(|change| change.guessed || !notebook::is_notebook(&change.path));
        if let (Some(change), Some(old), Some(new)) =
            (change, file["oldText"].as_str(), file["newText"].as_str())
        {
            (change.before, change.after) = (Some(change::plain(old)), Some(change::plain(new)));
            change.guessed = false;
        }
    }
}

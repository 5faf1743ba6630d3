//! Grep, Glob and WebSearch, and the other tools that show what they find in files.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::read::fetch_view;
use super::targets::{searched_paths, urls_in, without_selector};
use super::{CallContext, Input, View, is_true, items, paths, required, text, with_own};
use crate::wire::OmpRequest;

/// A search of each path, and then a fetch of each address among them.
pub fn grep_views(input: &Input, context: CallContext<'_>) -> Vec<View> {
    let mut views = searches(input, input.get("pattern"), text(input, "path"), context);
    views.extend(fetches(input, context));
    views
}

/// `ast_grep` and `find` show whole declarations, so a search of one file is also a Read.
pub fn code_search_views(input: &Input, context: CallContext<'_>) -> Vec<View> {
    let pattern = input.get("pat").or(input.get("query"));
    let with_read = |search: View| View {
        second_form: read_view(input, &search, context).map(Box::new),
        ..search
    };
    let searches = searches(input, pattern, text(input, "path"), context);
    searches.into_iter().map(with_read).chain(fetches(input, context)).collect()
}

/// The files below `ast_edit`'s folders and patterns whose lines its preview will show.
pub fn previewed_files(input: &Input, context: CallContext<'_>) -> Result<Value, String> {
    let rule = |op: &Value| Some((op["pat"].as_str()?.to_owned(), op["out"].clone()));
    let rules: Input = super::list(input, "ops").iter().filter_map(rule).collect();
    let lists = super::list(input, "paths").iter().filter_map(Value::as_str);
    let mut files = Vec::new();
    for path in lists.flat_map(|list| searched_paths(list, context)) {
        let whole = paths::resolve(&path, context);
        let is_plain = |part: &&Path| !part.to_string_lossy().contains(['*', '?', '[', '{']);
        let start = whole.ancestors().find(|part| part.exists() || is_plain(part));
        let Some(folder) = start.filter(|start| start.is_dir()) else { continue };
        let glob = whole.strip_prefix(folder).ok().filter(|rest| !rest.as_os_str().is_empty());
        let (folder, glob) = (folder.to_owned(), glob.map(PathBuf::from));
        let found = context.ask(OmpRequest::FindRewrites { rules: rules.clone(), folder, glob })?;
        files.extend(items(&found).to_vec());
    }
    Ok(files.into())
}

/// `ast_edit` shows what it would change. That is a Read of each file, whether the call names it or
/// it is among the `found`, and a search of each folder or pattern.
pub fn rewrite_preview_views(input: &Input, found: &Value, context: CallContext<'_>) -> Vec<View> {
    let patterns: Vec<_> =
        super::list(input, "ops").iter().filter_map(|op| op["pat"].as_str()).collect();
    let pattern = Value::from(patterns.join("\n"));
    let mut own = input.clone();
    // It lists every path, and each view is of one.
    own.shift_remove("paths");
    let as_read = |search: View| match read_view(&own, &search, context) {
        Some(read) => View { second_form: Some(search.into()), ..read },
        None => search,
    };
    let lists = super::list(input, "paths").iter().filter_map(Value::as_str);
    let named = lists.flat_map(|list| searches(&own, Some(&pattern), list, context));
    let reads = items(found).iter().map(|file| View::new("Read", &own, json!({"file_path": file})));
    named.map(as_read).chain(reads).collect()
}

fn searches(
    input: &Input,
    pattern: Option<&Value>,
    list: &str,
    context: CallContext<'_>,
) -> Vec<View> {
    let ignores_case = (input.get("case") == Some(&Value::Bool(false))).then_some(true);
    let view = |path: String| {
        let path = Some(without_selector(&path, context)).filter(|path| !path.is_empty());
        let claude =
            json!({"pattern": pattern, "path": path, "-i": ignores_case, "output_mode": "content"});
        View::new("Grep", input, claude)
    };
    searched_paths(list, context).into_iter().map(view).collect()
}

fn read_view(input: &Input, search: &View, context: CallContext<'_>) -> Option<View> {
    let file = paths::resolve(text(&search.input, "path"), context);
    file.is_file().then(|| View::new("Read", input, json!({"file_path": file})))
}

fn fetches(input: &Input, context: CallContext<'_>) -> Vec<View> {
    let is_local = |part: &str| paths::resolve(part, context).exists();
    urls_in(text(input, "path"), is_local).iter().map(|url| fetch_view(input, url)).collect()
}

pub fn rewrite_grep(
    own: &Input,
    views: &[View],
    inputs: &[Input],
    context: CallContext<'_>,
) -> Result<Input, String> {
    let written = searched_paths(text(own, "path"), context);
    if views.iter().zip(inputs).skip(written.len()).any(|(view, new)| view.input != *new) {
        return Err("the address in a search cannot be changed; read it instead".to_owned());
    }
    let search = |((written, view), updated): ((String, &View), &Input)| {
        let mut updated = updated.clone();
        // The model's spelling may have line ranges.
        if !written.is_empty() && updated.get("path") == view.input.get("path") {
            updated.insert("path".to_owned(), written.into());
        }
        grep_input(&updated)
    };
    joined(written.into_iter().zip(views).zip(inputs).map(search).collect::<Result<_, _>>()?)
}

/// One input for several that differ in their paths alone.
fn joined(mut inputs: Vec<Input>) -> Result<Input, String> {
    if inputs.len() > 1 {
        let paths = inputs.iter_mut().map(|input| input.shift_remove("path"));
        let paths: Vec<_> =
            paths.map(|it| it.as_ref().and_then(Value::as_str).unwrap_or(".").to_owned()).collect();
        if inputs.iter().any(|input| *input != inputs[0]) {
            return Err("the change is not the same for all of its paths. Search each path in a call of its own.".to_owned());
        }
        inputs[0].insert("path".to_owned(), paths.join("; ").into());
    }
    Ok(inputs.into_iter().next().unwrap_or_default())
}

fn grep_input(updated: &Input) -> Result<Input, String> {
    // OMP's path may be a glob itself.
    let path = match (text(updated, "path"), text(updated, "glob")) {
        (path, "") => path.to_owned(),
        (folder, glob) if glob.contains('/') => below(folder, glob),
        (folder, glob) => below(folder, &format!("**/{glob}")),
    };
    let new = json!({
        "pattern": required(updated, "pattern")?,
        "path": Some(path).filter(|path| !path.is_empty()),
        "case": is_true(updated, "-i").then_some(false),
    });
    Ok(with_own(new, updated, &["gitignore", "skip"]))
}

pub fn glob_views(input: &Input, context: CallContext<'_>) -> Vec<View> {
    let mut own = input.clone();
    // OMP's `path` is the pattern, and Claude's the folder.
    own.shift_remove("path");
    let view = |pattern: String| {
        let pattern = if pattern.is_empty() { "**/*" } else { &pattern };
        View::new("Glob", &own, json!({"pattern": pattern}))
    };
    searched_paths(text(input, "path"), context).into_iter().map(view).collect()
}

pub fn rewrite_glob(inputs: &[Input]) -> Result<Input, String> {
    let glob = |updated: &Input| {
        let path = below(text(updated, "path"), required(updated, "pattern")?);
        Ok(with_own(json!({"path": path}), updated, &["hidden", "gitignore", "limit"]))
    };
    joined(inputs.iter().map(glob).collect::<Result<_, String>>()?)
}

fn below(folder: &str, pattern: &str) -> String {
    Path::new(folder).join(pattern).to_string_lossy().into_owned()
}

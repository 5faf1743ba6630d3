//! Grep, Glob and WebSearch.

use serde_json::{Value, json};

use super::read::fetch_view;
use super::targets::urls_in;
use super::{Input, Surroundings, View, paths, required, text, with_own};
use crate::wire::ToolResult;

/// The search, and then a fetch for each address that it searches.
pub fn grep_views(input: &Input, surroundings: Surroundings<'_>) -> Vec<View> {
    let ignores_case = (input.get("case") == Some(&Value::Bool(false))).then_some(true);
    let claude =
        json!({"pattern": input.get("pattern"), "-i": ignores_case, "output_mode": "content"});
    let is_local = |part: &str| paths::resolve(part, surroundings).exists();
    let fetches =
        urls_in(text(input, "path"), is_local).into_iter().map(|url| fetch_view(input, &url));
    std::iter::once(View::new("Grep", input, claude)).chain(fetches).collect()
}

pub fn rewrite_grep(updated: &Input) -> Result<Input, String> {
    // OMP's path may be a glob itself.
    let path = match (text(updated, "path"), text(updated, "glob")) {
        (path, "") => path.to_owned(),
        (folder, glob) if glob.contains('/') => below(folder, glob),
        (folder, glob) => below(folder, &format!("**/{glob}")),
    };
    let new = json!({
        "pattern": required(updated, "pattern")?,
        "path": Some(path).filter(|path| !path.is_empty()),
        "case": (updated.get("-i") == Some(&Value::Bool(true))).then_some(false),
    });
    Ok(with_own(new, updated, &["gitignore", "skip"]))
}

pub fn grep_response(result: &ToolResult) -> Value {
    let (files, content) = (files(result), result.text());
    let lines = content.lines().count();
    json!({"mode": "content", "numFiles": files.len(), "filenames": files, "content": content, "numLines": lines})
}

pub fn glob_view(input: &Input) -> View {
    let mut own = input.clone();
    // OMP's `path` is the pattern, and Claude's the folder.
    let pattern = own.shift_remove("path").unwrap_or_else(|| "**/*".into());
    View::new("Glob", &own, json!({"pattern": pattern}))
}

pub fn rewrite_glob(updated: &Input) -> Result<Input, String> {
    let path = below(text(updated, "path"), required(updated, "pattern")?);
    Ok(with_own(json!({"path": path}), updated, &["hidden", "gitignore", "limit"]))
}

pub fn glob_response(result: &ToolResult) -> Value {
    let (files, truncated) = (files(result), result.details["truncated"] == true);
    json!({
        "numFiles": files.len(),
        "totalMatches": files.len(),
        "filenames": files,
        "durationMs": result.duration_ms,
        "truncated": truncated,
        "countIsComplete": !truncated,
    })
}

pub fn web_response(view: &View, result: &ToolResult) -> Value {
    let seconds = f64::from(result.duration_ms) / 1000.0;
    json!({"query": view.input.get("query"), "results": [result.text()], "durationSeconds": seconds})
}

pub fn render(response: &Value) -> Option<String> {
    let lines = |list: &Value| {
        let line = |item: &Value| item.as_str().map_or_else(|| item.to_string(), str::to_owned);
        Some(list.as_array()?.iter().map(line).collect::<Vec<_>>().join("\n"))
    };
    if response["query"].is_string() {
        return lines(&response["results"]);
    }
    response["numFiles"].as_u64()?;
    let names = lines(&response["filenames"])?;
    let text = response["content"].as_str().map_or(names, str::to_owned);
    Some(if text.is_empty() { "No matches found".to_owned() } else { text })
}

fn files(result: &ToolResult) -> &[Value] {
    result.details["files"].as_array().map_or(&[], Vec::as_slice)
}

fn below(folder: &str, pattern: &str) -> String {
    std::path::Path::new(folder).join(pattern).to_string_lossy().into_owned()
}

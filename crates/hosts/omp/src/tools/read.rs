//! Read, WebFetch and Skill: OMP's `read` is all three.

use std::fmt::Write;
use std::path::{Path, PathBuf};

use hookrig_files::disk::read_text;
use serde_json::{Value, json};

use super::targets::{Target, range_of, split_selector, targets};
use super::{
    CallContext, Input, View, agent, items, object, paths, plugin_names, required, response, text,
};
use crate::wire::OmpRequest;
use hookrig_host::wire::ToolResult;

/// OMP shows what it extracts from these, and not their text.
const CONVERTED: [&str; 2] = ["ipynb", "rtf"];

pub fn views(input: &Input, context: CallContext<'_>) -> Vec<View> {
    let view = |target| match target {
        Target::Url(url) => fetch_view(input, &url),
        Target::Skill(name) => {
            let qualified = context.configuration.and_then(|it| plugin_names::skill(name, it));
            View::new("Skill", input, json!({"skill": qualified.as_deref().unwrap_or(name)}))
        }
        Target::File(file, selector) => {
            let saved = saved_output(&file, context);
            let (offset, limit) = range_of(saved.as_ref().map_or(selector, |it| &it.1)).unzip();
            let claude = json!({"file_path": saved.map_or(file, |it| it.0), "offset": offset, "limit": limit.flatten()});
            View::new("Read", input, claude)
        }
    };
    targets(text(input, "path"), context).into_iter().map(view).collect()
}

/// The file behind an address at which OMP offers a long output or a subagent's report, and the
/// address's line ranges.
fn saved_output(address: &Path, context: CallContext<'_>) -> Option<(PathBuf, String)> {
    let url = address.to_str()?;
    paths::split_scheme(url).filter(|(scheme, _)| *scheme == "artifact" || *scheme == "agent")?;
    let (url, ranges) = split_selector(url);
    let file = context.ask(OmpRequest::FileOfUrl { url: url.to_owned() }).ok()?;
    Some((file.as_str()?.into(), ranges.to_owned()))
}

pub fn rewrite(own: &Input, views: &[View], inputs: &[Input]) -> Result<Input, String> {
    let place = |input: &Input| {
        ["file_path", "offset", "limit", "url", "skill"].map(|field| input.get(field).cloned())
    };
    if views.iter().zip(inputs).all(|(view, input)| place(&view.input) == place(input)) {
        return Ok(own.clone());
    }
    let spell = |(view, input): (&View, &Input)| {
        match view.name.as_str() {
            "WebFetch" => return required(input, "url").map(str::to_owned),
            "Skill" => {
                return Ok(format!("skill://{}", agent::without_plugin(required(input, "skill")?)));
            }
            _ => {}
        }
        let number = |field: &str| input.get(field).and_then(Value::as_u64);
        let path = required(input, "file_path")?;
        Ok(match (number("offset").map(|offset| offset.max(1)), number("limit")) {
            (None, None) => path.to_owned(),
            (Some(offset), None) => format!("{path}:{offset}-"),
            (offset, Some(limit)) => format!("{path}:{}+{limit}", offset.unwrap_or(1)),
        })
    };
    let paths: Vec<_> = views.iter().zip(inputs).map(spell).collect::<Result<_, String>>()?;
    Ok(object(json!({"path": paths.join("; ")})))
}

/// The file's own text for the lines that the model is shown, which may be more than it asked for.
pub fn response(view: &View, result: &ToolResult, is_alone: bool) -> Value {
    if let Some(image) = response::image(result).filter(|_| is_alone) {
        return image;
    }
    let asked = text(&view.input, "file_path");
    let shown = &result.details["displayContent"];
    let path = Path::new(
        result.details["meta"]["source"]["value"].as_str().filter(|_| is_alone).unwrap_or(asked),
    );
    let is_converted =
        path.extension().is_some_and(|found| CONVERTED.iter().any(|kind| found == *kind));
    let line = |value: &Value| value.as_u64().and_then(|line| usize::try_from(line).ok());
    let start = line(&shown["startLine"]).unwrap_or(1).max(1);
    let (content, total) = match read_text(path) {
        Ok(whole) if !is_converted => {
            let whole = super::change::plain(&whole);
            let lines: Vec<_> = whole.split('\n').collect();
            let last_shown = items(&shown["lineNumbers"]).iter().filter_map(line).max();
            let reaches_the_end = |last: &usize| *last >= whole.lines().count();
            let end = last_shown.filter(|last| !reaches_the_end(last)).unwrap_or(lines.len());
            (lines.get(start - 1..end).unwrap_or_default().join("\n"), Some(lines.len()))
        }
        _ => (
            shown["text"].as_str().map_or_else(|| result.text(), str::to_owned),
            line(&result.details["totalLines"]),
        ),
    };
    let count = content.split('\n').count();
    let file = json!({
        "filePath": asked, "content": content, "numLines": count, "startLine": start, "totalLines": total.unwrap_or(count),
    });
    json!({"type": "text", "file": file})
}

/// Keeps OMP's header and numbering where the result had them, since its edits rely on both.
pub fn render(response: &Value, result: &ToolResult) -> Option<String> {
    let file = Some(&response["file"]).filter(|_| response["type"] == "text")?;
    let (content, start) = (file["content"].as_str()?, file["startLine"].as_u64()?);
    let original = result.text();
    let first_line = original.lines().next().unwrap_or_default();
    if paths::without_header(first_line) == first_line || !first_line.contains('#') {
        return Some(content.to_owned());
    }
    Some(content.lines().zip(start..).fold(first_line.to_owned(), |mut text, (line, number)| {
        let _ = write!(text, "\n{number}:{line}");
        text
    }))
}

pub fn fetch_view(input: &Input, url: &str) -> View {
    View::new("WebFetch", input, json!({"url": url, "prompt": ""}))
}

pub fn fetch_response(view: &View, result: &ToolResult) -> Value {
    let text = result.text();
    // OMP gives no status, but notes one that is no success.
    let mut notes = items(&result.details["notes"]).iter().filter_map(Value::as_str);
    let status = notes.find_map(|note| note.split_once("HTTP ")?.1.get(..3)?.parse::<u16>().ok());
    response::web_fetch(view, &text, status, result.duration_ms)
}

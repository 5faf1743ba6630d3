//! A result of pi's as Claude Code's `tool_response`.

use hookrig_files::disk::read_text;
use hookrig_host::tools::input::text;
use hookrig_host::tools::{Response, View, change, response};
use hookrig_host::wire::ToolResult;
use serde_json::{Value, json};

const EXIT_NOTE: &str = "\n\nCommand exited with code ";

pub fn command(view: &View, result: &ToolResult) -> Response {
    let text = result.text();
    let ending = text.rsplit_once(EXIT_NOTE).filter(|_| result.is_error);
    match ending.and_then(|(output, code)| Some((output, code.parse().ok()?))) {
        Some((output, code)) => response::command(view, result, output_of(output), Some(code)),
        None => response::command(view, result, output_of(&text), None),
    }
}

/// What a command printed, without what pi puts in the place of nothing.
pub fn output_of(text: &str) -> &str {
    if text == "(no output)" { "" } else { text.trim_end_matches('\n') }
}

/// A tool's own output, and whether pi has added a note that it left some out.
fn without_note(text: &str) -> (&str, bool) {
    let is_note = |note: &str| {
        note.ends_with(']')
            && !note.contains('\n')
            && (note.contains("Use offset=") || note.contains("limit reached"))
    };
    let cut = text.rsplit_once("\n\n[").filter(|(_, note)| is_note(note));
    cut.map_or((text, false), |(output, _)| (output, true))
}

pub fn read(view: &View, result: &ToolResult) -> Value {
    if let Some(image) = response::image(result) {
        return image;
    }
    let shown = result.text();
    let (content, is_cut) = without_note(&shown);
    let mut response = response::read(view, &change::plain(content));
    let start = view.input.get("offset").and_then(Value::as_u64).unwrap_or(1).max(1);
    response["file"]["startLine"] = start.into();
    if (is_cut || start > 1)
        && let Ok(whole) = read_text(text(&view.input, "file_path").as_ref())
    {
        response["file"]["totalLines"] = whole.split('\n').count().into();
    }
    response
}

/// pi's note of how to read on, which a hook that replaces a read was not shown.
pub fn note_of_read(text: &str) -> &str {
    &text[without_note(text).0.len()..]
}

pub fn grep(result: &ToolResult) -> Value {
    let text = result.text();
    let content = if text == "No matches found" { "" } else { without_note(&text).0 };
    let mut files: Vec<Value> =
        content.lines().filter_map(file_of_match).map(Value::from).collect();
    files.dedup();
    response::grep(&files, content)
}

/// The file of a line such as `a.txt:3: text`.
fn file_of_match(line: &str) -> Option<&str> {
    line.match_indices(": ").find_map(|(end, _)| {
        let (file, number) = line[..end].rsplit_once(':')?;
        number.parse::<usize>().is_ok().then_some(file)
    })
}

pub fn glob(view: &View, result: &ToolResult) -> Value {
    let shown = result.text();
    let is_empty = matches!(&*shown, "No files found matching pattern" | "(empty directory)");
    let (list, is_cut) = without_note(if is_empty { "" } else { &shown });
    // pi lists them from the folder that it searched.
    let folder = std::path::Path::new(text(&view.input, "path"));
    let files: Vec<_> = list.lines().map(|name| json!(folder.join(name))).collect();
    response::glob(&files, is_cut, result.duration_ms)
}

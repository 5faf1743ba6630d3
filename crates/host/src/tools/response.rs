//! The `tool_response` of Claude Code's tools, and what the model reads of one.

use hookrig_engine::lint::TOOLS;
use serde_json::{Value, json};

use super::change::{self, FileChange};
use super::full_output;
use super::input::{text, text_blocks};
use super::view::{Response, View};
use crate::wire::ToolResult;

pub fn write(view: &View, noted: Option<&FileChange>) -> Value {
    let (original, content) =
        (noted.and_then(|noted| noted.before.as_deref()), text(&view.input, "content"));
    json!({
        "type": if original.is_some() { "update" } else { "create" },
        "filePath": view.input.get("file_path"),
        "content": content,
        "structuredPatch": original.map(|original| change::structured_patch(original, content)).unwrap_or_default(),
        "originalFile": original,
        "userModified": false,
    })
}

pub fn edit(view: &View, change: Option<&FileChange>) -> Value {
    let before = change.and_then(|change| change.before.as_deref()).unwrap_or_default();
    let known = change.filter(|change| !change.guessed);
    let patch = known.map(|change| {
        change::structured_patch(before, change.after.as_deref().unwrap_or_default())
    });
    json!({
        "filePath": view.input.get("file_path"),
        "oldString": view.input.get("old_string"),
        "newString": view.input.get("new_string"),
        "originalFile": before,
        "structuredPatch": patch.unwrap_or_default(),
        "userModified": false,
        "replaceAll": view.input.get("replace_all"),
    })
}

/// The response for a call that shows parts of a file among other output.
pub fn read(view: &View, content: &str) -> Value {
    let lines = content.split('\n').count();
    json!({"type": "text", "file": {
        "filePath": view.input.get("file_path"), "content": content,
        "numLines": lines, "startLine": 1, "totalLines": lines,
    }})
}

/// The response for a read that shows an image, if this one does.
pub fn image(result: &ToolResult) -> Option<Value> {
    let image = result.content.iter().find(|block| block["type"] == "image")?;
    Some(json!({"type": "image", "file": {"base64": image["data"], "type": image["mimeType"]}}))
}

pub fn bash(stdout: &str, interrupted: bool) -> Value {
    json!({"stdout": stdout, "stderr": "", "interrupted": interrupted, "isImage": false, "noOutputExpected": false})
}

/// How a command ended. It has no `exit_code` if it was cut short.
pub fn command(view: &View, result: &ToolResult, output: &str, exit_code: Option<i64>) -> Response {
    let is_an_answer =
        |code| code == 1 && hookrig_rules::shell::exit_1_is_an_answer(text(&view.input, "command"));
    let file = result.full_output.as_deref();
    let whole = file.and_then(|file| full_output::read(file).ok());
    let output = whole.as_deref().unwrap_or(output);
    match exit_code {
        Some(code) if code != 0 && !is_an_answer(code) => {
            Response::Failure(format!("Exit code {code}\n{output}").trim_end().to_owned())
        }
        None if result.is_error => Response::Failure(result.text()),
        _ => {
            let mut response = bash(output, result.interrupted);
            if let Some(file) = file {
                full_output::add_location(&mut response, file);
            }
            Response::Success(response)
        }
    }
}

pub fn grep(files: &[Value], content: &str) -> Value {
    let lines = content.lines().count();
    json!({"mode": "content", "numFiles": files.len(), "filenames": files, "content": content, "numLines": lines})
}

pub fn glob(files: &[Value], truncated: bool, duration_ms: u32) -> Value {
    json!({
        "numFiles": files.len(), "totalMatches": files.len(), "filenames": files,
        "durationMs": duration_ms, "truncated": truncated, "countIsComplete": !truncated,
    })
}

/// `failure` is the HTTP status, if that was no success.
pub fn web_fetch(view: &View, text: &str, failure: Option<u16>, duration_ms: u32) -> Value {
    json!({
        "bytes": text.len(), "code": failure.unwrap_or(200), "codeText": if failure.is_none() { "OK" } else { "" },
        "result": text, "durationMs": duration_ms, "url": view.input.get("url"),
    })
}

pub fn web_search(view: &View, text: &str, duration_ms: u32) -> Value {
    let seconds = f64::from(duration_ms) / 1000.0;
    json!({"query": view.input.get("query"), "results": [text], "durationSeconds": seconds})
}

pub fn skill(view: &View) -> Value {
    json!({"success": true, "commandName": text(&view.input, "skill")})
}

/// The content that the model reads for a `tool_response`, if that has the shape of the tool's.
pub fn render(tool: &str, response: &Value) -> Option<Vec<Value>> {
    let text = match tool {
        "Bash" => bash_text(response),
        "WebFetch" => response["result"].as_str().map(str::to_owned),
        "Read" => response["file"]["content"].as_str().map(str::to_owned),
        "Grep" | "Glob" | "WebSearch" => search_text(response),
        "Agent" | "Task" => {
            return blocks(&response["content"]).filter(|_| response["status"].is_string());
        }
        // What the model reads of the others only says that the work is done.
        _ if TOOLS.contains(&tool) => None,
        _ => return blocks(response),
    };
    text.as_deref().map(text_blocks)
}

fn bash_text(response: &Value) -> Option<String> {
    response["interrupted"].as_bool()?;
    let streams = [response["stdout"].as_str()?, response["stderr"].as_str()?];
    let text =
        streams.into_iter().filter(|stream| !stream.is_empty()).collect::<Vec<_>>().join("\n");
    Some(if text.is_empty() { "(no output)".to_owned() } else { text })
}

fn search_text(response: &Value) -> Option<String> {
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

/// A string, content blocks or an MCP result, as content blocks.
pub fn blocks(value: &Value) -> Option<Vec<Value>> {
    let is_block = |block: &Value| match block["type"].as_str() {
        Some("text") => block["text"].is_string(),
        Some("image") => block["data"].is_string() && block["mimeType"].is_string(),
        _ => false,
    };
    match value {
        Value::Null => None,
        Value::String(text) => Some(text_blocks(text)),
        Value::Array(items) if items.iter().all(is_block) => Some(items.clone()),
        other => blocks(&other["content"]).or_else(|| blocks(&other.to_string().into())),
    }
}

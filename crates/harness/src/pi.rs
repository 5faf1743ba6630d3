//! What a case needs on pi: its configuration, and the scripts' calls in terms of its tools.

use std::path::Path;

use serde_json::{Map, Value, json};

use crate::case::Case;
use crate::host::MODEL;

const AGENT: &str = "home/.pi/agent";
const CONTEXT_WINDOW: u64 = 200_000;
/// The tools of Claude Code's whose calls pi can make.
const SPELT: [&str; 7] = ["Bash", "Read", "Write", "Edit", "Grep", "Glob", "Skill"];

/// pi's files. It reads neither `ANTHROPIC_BASE_URL` nor a project's `.claude` folder and
/// `.mcp.json`. The keys of a case's own settings for pi replace those that are given here.
pub(crate) fn files(root: &Path, case: &Case, url: &str) -> Map<String, Value> {
    let project = root.join("project");
    let mut settings = json!({
        "defaultProvider": "anthropic",
        "defaultModel": MODEL,
        "defaultTools": ["+grep", "+find", "+codemode"],
        "skills": [project.join(".claude/skills")],
        "prompts": [project.join(".claude/commands")],
    });
    let threshold = case.env.get("CLAUDE_CODE_AUTO_COMPACT_WINDOW");
    if let Some(tokens) = threshold.and_then(|it| it.parse::<u64>().ok()) {
        settings["compaction"] =
            json!({"keepRecentTokens": 1, "reserveTokens": CONTEXT_WINDOW - tokens});
    }
    let own = case.files.get(&format!("{AGENT}/settings.json")).and_then(Value::as_object);
    for (key, value) in own.into_iter().flatten() {
        settings[key] = value.clone();
    }

    let mut servers = case.files.get("project/.mcp.json").cloned().unwrap_or(json!({}));
    let entries = servers.get_mut("mcpServers").and_then(Value::as_object_mut);
    for server in entries.into_iter().flat_map(Map::values_mut) {
        server["exposure"] = "direct".into();
        server["env"]["CLAUDE_PROJECT_DIR"] = json!(project);
    }
    let model = json!({"id": MODEL, "contextWindow": CONTEXT_WINDOW});
    let models = json!({"providers": {"anthropic": {"baseUrl": url, "models": [model]}}});
    [("settings", settings), ("mcp", servers), ("models", models)]
        .map(|(name, content)| (format!("{AGENT}/{name}.json"), content))
        .into_iter()
        .collect()
}

/// The answer for pi. Without one of its own it takes Claude Code's, whose tools are the nearer.
pub(crate) fn step(given: &Value) -> &Value {
    // A judge gives its verdict through that tool only in Claude Code.
    let is_verdict = given["claude"]["tool"] == "StructuredOutput";
    given.get("pi").or(given.get(if is_verdict { "omp" } else { "claude" })).unwrap_or(given)
}

/// A scripted call as pi would make it.
pub(crate) fn call(name: &str, given: &Value) -> (String, Value) {
    let mut input = given.clone();
    let Some(fields) = input.as_object_mut().filter(|_| SPELT.contains(&name)) else {
        return (
            if name.starts_with("mcp__") { name.replace('-', "_") } else { name.into() },
            input,
        );
    };
    fields.shift_remove("output_mode");
    for (claude, own) in [("file_path", "path"), ("-i", "ignoreCase")] {
        if let Some(value) = fields.shift_remove(claude) {
            fields.insert(own.to_owned(), value);
        }
    }
    if let Some(millis) = given["timeout"].as_f64() {
        input["timeout"] = (millis / 1000.0).into();
    }
    match name {
        "Glob" => ("find".to_owned(), input),
        "Edit" => {
            let edit = json!({"oldText": given["old_string"], "newText": given["new_string"]});
            ("edit".to_owned(), json!({"path": given["file_path"], "edits": [edit]}))
        }
        "Skill" => {
            let skill = given["skill"].as_str().unwrap_or_default();
            ("read".to_owned(), json!({"path": format!(".claude/skills/{skill}/SKILL.md")}))
        }
        _ => (name.to_lowercase(), input),
    }
}

/// A tool of Claude Code's that the case's model calls, and for which pi has no counterpart.
pub fn tool_that_pi_lacks(case: &Value) -> Option<&str> {
    let steps = case["model"].as_array().into_iter().flatten().map(step);
    let calls = steps.flat_map(|it| it["calls"].as_array().into_iter().flatten().chain([it]));
    let mut tools = calls.filter_map(|call| call["tool"].as_str());
    tools.find(|tool| tool.starts_with(char::is_uppercase) && !SPELT.contains(tool))
}

//! Agent: one for each task of OMP's `task` call.

use hookrig_engine::text::shortened;
use serde_json::{Value, json};

use super::{Input, Response, View, object, required, text, with_own};
use crate::wire::ToolResult;

const OMP_DEFAULT: &str = "task";
const CLAUDE_DEFAULT: &str = "general-purpose";
const TASK_FIELDS: [&str; 6] =
    ["name", "outputSchema", "schemaMode", "tools", "isolated", "effort"];

/// Claude Code's name for one of OMP's agent types.
pub fn claude_agent_type(omp: &str) -> &str {
    if matches!(omp, OMP_DEFAULT | "") { CLAUDE_DEFAULT } else { omp }
}

/// The spellings of an agent's type that the matchers of subagent events are tried on.
pub fn agent_aliases(own: &str) -> impl Iterator<Item = String> {
    let own = if own == CLAUDE_DEFAULT { OMP_DEFAULT } else { own };
    [own, claude_agent_type(own)].into_iter().flat_map(|name| {
        let mut letters = name.chars();
        let first = letters.next().into_iter().flat_map(char::to_uppercase);
        [name.to_owned(), first.chain(letters).collect()]
    })
}

pub fn views(input: &Input) -> Vec<View> {
    let view = |mut task: Input| {
        let prompt = text(&task, "task").to_owned();
        let headline = shortened(prompt.trim().lines().next().unwrap_or_default(), 60);
        let claude = json!({
            "description": task.get("name").and_then(Value::as_str).unwrap_or(&headline),
            "prompt": prompt,
            "subagent_type": claude_agent_type(text(&task, "agent")),
        });
        task.extend(input.get("context").map(|context| ("context".to_owned(), context.clone())));
        View::new("Agent", &task, claude)
    };
    match input.get("tasks").and_then(Value::as_array) {
        Some(tasks) => tasks.iter().cloned().map(object).map(view).collect(),
        None => vec![view(input.clone())],
    }
}

pub fn rewrite(own: &Input, views: &[View], inputs: &[Input]) -> Result<Input, String> {
    let task = |(view, updated): (&View, &Input)| {
        let agent = Some(text(updated, "subagent_type"))
            .filter(|kind| !matches!(*kind, CLAUDE_DEFAULT | ""));
        let new =
            json!({"task": required(updated, "prompt")?, "agent": agent.unwrap_or(OMP_DEFAULT)});
        // Claude's Agent lacks these, so a hook that builds its input afresh cannot mean to drop them.
        Ok(with_own(with_own(new, updated, &TASK_FIELDS).into(), &view.input, &TASK_FIELDS))
    };
    let mut tasks: Vec<_> = views.iter().zip(inputs).map(task).collect::<Result<_, String>>()?;
    if !own.contains_key("tasks") {
        return Ok(tasks.swap_remove(0));
    }
    let contexts = inputs.iter().filter_map(|input| input.get("context"));
    let context = contexts.rev().find(|context| Some(*context) != own.get("context"));
    Ok(object(json!({"context": context.or(own.get("context")), "tasks": tasks})))
}

pub fn response(view: &View, index: usize, result: &ToolResult) -> Response {
    let at_index = |list: &str| {
        let mut items = result.details[list].as_array().into_iter().flatten();
        items.find(|item| item["index"] == index).unwrap_or(&Value::Null)
    };
    let (prompt, done) = (&view.input["prompt"], at_index("results"));
    if done.is_null() {
        return Response::Success(json!({
            "status": "async_launched",
            "isAsync": true,
            "agentId": at_index("progress")["id"].as_str().unwrap_or_default(),
            "description": view.input["description"],
            "prompt": prompt,
        }));
    }
    let output = done["output"].as_str().unwrap_or_default();
    if done["exitCode"].as_i64().is_some_and(|code| code != 0) {
        return Response::Failure(done["error"].as_str().unwrap_or(output).to_owned());
    }
    // OMP prints what was yielded as JSON, even a plain string.
    let report = serde_json::from_str::<String>(output).unwrap_or_else(|_| output.to_owned());
    Response::Success(json!({
        "status": "completed",
        "prompt": prompt,
        "agentId": done["id"],
        "agentType": view.input["subagent_type"],
        "content": [{"type": "text", "text": report}],
        "totalDurationMs": done["durationMs"],
        "totalTokens": done["tokens"],
        "usage": {
            "input_tokens": done["usage"]["input"],
            "output_tokens": done["usage"]["output"],
            "cache_read_input_tokens": done["usage"]["cacheRead"],
            "cache_creation_input_tokens": done["usage"]["cacheWrite"],
        },
    }))
}

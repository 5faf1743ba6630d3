//! PostToolUse and PostToolUseFailure: record what happened, and almost always say nothing.

use anyhow::Result;
use hookrig_protocol::events::{PostToolUse, PostToolUseFailure};
use hookrig_protocol::{Answer, Tool, ToolCall};
use serde_json::Value;

use super::before_tool::changes_files;
use super::{HookContext, own_tool, rules, subagents};
use crate::feature::Feature;
use crate::state::session::{SessionState, Todo};
use crate::state::{MINUTE, age, now, push_recent, usage, wiki};
use crate::{fingerprint, text};

const FAILURES_BEFORE_SPEAKING: u32 = 5;
const MAX_TRACKED: usize = 50;

pub(super) fn succeeded(ctx: &HookContext<'_>, input: &PostToolUse) -> Answer<PostToolUse> {
    ctx.record_work();
    let call = &input.call;
    let file = call.file_path().and_then(|path| ctx.project.relative(&ctx.session.cwd.join(path)));
    let file = file.as_deref().filter(|file| !file.is_empty());
    ctx.run(Feature::PostToolVerifier, || record_progress(ctx, input, file));
    ctx.run(Feature::PostToolUseFailure, || {
        let key = identity(ctx, call);
        if ctx.state()?.failures.contains_key(&key) {
            ctx.update(|state| state.failures.remove(&key))?;
        }
        Ok(())
    });
    ctx.run(Feature::ProjectMemoryPosttool, || learn(ctx, call, file));
    let rules = ctx.run(Feature::PostToolRulesInjector, || {
        file.map_or(Ok(String::new()), |file| rules::for_file(ctx, file))
    });
    Answer::context(rules).with_context(ctx.take_notices())
}

pub(super) fn failed(
    ctx: &HookContext<'_>,
    input: &PostToolUseFailure,
) -> Result<Answer<PostToolUseFailure>> {
    if input.is_interrupt {
        // The next prompt then finds no work since the last, and parks a run that has only just begun.
        let is_new =
            |state: &SessionState| state.runs.iter().any(|run| run.unconfirmed_since.is_some());
        if !ctx.is_in_subagent() && is_new(&ctx.state()?) {
            ctx.update(|state| state.has_worked = false)?;
        }
        return Ok(Answer::none());
    }
    ctx.record_work();
    let mut answer = Answer::none();
    if ctx.is_on(Feature::PostToolUseFailure) {
        let count = ctx.update(|state| {
            // A slow command's own run is not a pause between its failures.
            let window = MINUTE.saturating_add(input.duration_ms.unwrap_or(0));
            state.failures.retain(|_, failures| age(failures.latest) <= window);
            let failures = state.failures.entry(identity(ctx, &input.call)).or_default();
            (failures.count, failures.latest) = (failures.count + 1, now());
            failures.count
        })?;
        if count >= FAILURES_BEFORE_SPEAKING {
            answer = Answer::context(format!(
                "This {} call has now failed {count} times in a row. Repeating it will not help: work out the \
                 cause from the error, then take another approach or ask the user.",
                text::line(&input.call.name, 100)
            ));
        }
    }
    Ok(answer.with_context(ctx.take_notices()))
}

/// What makes two calls the same thing: the agent, the tool, and its command or file.
fn identity(ctx: &HookContext<'_>, call: &ToolCall) -> String {
    let subject =
        call.input.get("command").or_else(|| call.input.get("file_path")).unwrap_or(&call.input);
    fingerprint::of(format!("{:?} {} {subject}", ctx.session.agent_id, call.name))
}

fn record_progress(ctx: &HookContext<'_>, input: &PostToolUse, file: Option<&str>) -> Result<()> {
    let call = &input.call;
    if let Some(file) = file.filter(|_| changes_files(call)) {
        ctx.update(|state| {
            push_recent(&mut state.changed_files, file.to_owned(), MAX_TRACKED);
            push_recent(&mut state.changed_this_turn, file.to_owned(), MAX_TRACKED);
        })
    } else if matches!(call.tool(), Tool::Agent { .. }) {
        subagents::save_notes(ctx, &report(&input.tool_response))
    } else if text::is_in("TodoWrite TaskCreate TaskUpdate", &call.name) && !ctx.is_in_subagent() {
        ctx.update(|state| follow_todos(state, call, &input.tool_response))
    } else if matches!(own_tool(&call.name), Some("wiki_read" | "wiki_add" | "wiki_edit")) {
        let page = call.input["page"].as_str().or(call.input["title"].as_str()).unwrap_or_default();
        ctx.update(|state| push_recent(&mut state.wiki_pages, wiki::page_name(page), 10))
    } else {
        Ok(())
    }
}

/// A subagent's own words. The response also repeats its prompt, which is not searched.
fn report(response: &Value) -> String {
    match response {
        Value::String(text) => text.clone(),
        Value::Array(blocks) => text::join(blocks.iter().map(report), "\n"),
        other => other.get("content").or_else(|| other.get("text")).map(report).unwrap_or_default(),
    }
}

/// Keeps the list of open todos, from either of Claude Code's ways to manage one.
fn follow_todos(state: &mut SessionState, call: &ToolCall, response: &Value) {
    let is_open = |item: &Value| !matches!(item["status"].as_str(), Some("completed" | "deleted"));
    let todo = |id: &Value, text: &Value| {
        Some(Todo { id: id.as_str().map(str::to_owned), text: text::line(text.as_str()?, 150) })
    };
    if let Some(items) = call.input["todos"].as_array() {
        let open = items.iter().filter(|item| is_open(item));
        state.todos = open.filter_map(|item| todo(&Value::Null, &item["content"])).collect();
    } else if call.name == "TaskCreate" {
        state.todos.extend(todo(&response["task"]["id"], &call.input["subject"]));
    } else if !is_open(&call.input) {
        state.todos.retain(|todo| todo.id.as_deref() != call.input["taskId"].as_str());
    }
    state.todos.truncate(MAX_TRACKED);
}

fn learn(ctx: &HookContext<'_>, call: &ToolCall, file: Option<&str>) -> Result<()> {
    let store = &ctx.project.store;
    match (file, call.tool()) {
        (Some(file), _) => store.update(&usage::FILE, |usage| usage.hot_paths.add(file, 1)),
        // A command that was sent to the background has not succeeded yet.
        (_, Tool::Bash { command, .. })
            if call.input["run_in_background"] != true && is_worth_learning(command) =>
        {
            store.update(&usage::FILE, |usage| {
                usage.working_commands.add(command.trim(), 1);
            })
        }
        _ => Ok(()),
    }
}

/// A short build, test or lint command of plain words. With a pipe its success would mean
/// nothing, and an assignment or a quoted value could be a secret.
fn is_worth_learning(command: &str) -> bool {
    const TOOLS: &str = "\
        cargo npm pnpm yarn bun npx deno go make just mvn gradle ./gradlew uv poetry python \
        python3 dotnet mix swift zig bundle cmake";
    const PURPOSES: &str =
        "build test lint check clippy vet typecheck pytest ruff mypy tsc eslint vitest jest rspec";
    let is_plain =
        command.trim().chars().all(|c| c.is_ascii_alphanumeric() || " -_./:".contains(c));
    let words: Vec<&str> = command.split_whitespace().collect();
    let names_purpose = |word: &&str| text::is_in(PURPOSES, word.split(':').next().unwrap_or(word));
    is_plain
        && command.len() <= 80
        && !["token", "password", "secret", "key"]
            .iter()
            .any(|word| command.to_lowercase().contains(word))
        && words.first().is_some_and(|first| {
            (text::is_in(TOOLS, first) && words.iter().take(3).any(names_purpose))
                || (*first != "test" && names_purpose(first))
        })
}

//! PreToolUse: the user's limits, the routing of subagents, and the ultragoal gate.

use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::Path;

use anyhow::Result;
use hookrig_protocol::events::PreToolUse;
use hookrig_protocol::{Answer, Tool, ToolCall};

use super::{HookContext, or_report, own_tool};
use crate::config::Config;
use crate::feature::Feature;
use crate::state::mode::{self, Mode, Run};
use crate::{keywords, text};

const MAX_GATE_REFUSALS: u32 = 3;

pub(super) fn enforce(ctx: &HookContext<'_>, input: &PreToolUse) -> Result<Answer<PreToolUse>> {
    ctx.record_work();
    let state_tool = own_tool(&input.call.name).filter(|tool| tool.starts_with("state_"));
    if ctx.is_in_subagent() && state_tool.is_some_and(|tool| steers_loop(tool, &input.call)) {
        return Ok(Answer::deny(
            "Only the main agent can start, change or end its loop. Finish your part, and say in your report what is done.",
        ));
    }
    if let Some(tool) = state_tool.filter(|_| input.call.input["session_id"].is_null()) {
        // An MCP server is not told which session calls it.
        or_report(ctx.update(|state| state.announce_call(tool)));
    }
    let answer =
        if ctx.is_on(Feature::PreToolEnforcer) { judge(ctx, &input.call)? } else { Answer::none() };
    Ok(answer.with_context(ctx.take_notices()))
}

/// A line of progress cannot end a loop, but a phase or a change to the goals can.
fn steers_loop(tool: &str, call: &ToolCall) -> bool {
    match tool {
        "state_write" => {
            ["phase", "goals", "done"].iter().any(|key| !call.input[key].is_null())
                || call.input["progress"].is_null()
        }
        _ => text::is_in("state_clear state_pause state_start state_resume", tool),
    }
}

pub(super) fn changes_files(call: &ToolCall) -> bool {
    text::is_in("Write Edit MultiEdit NotebookEdit", &call.name)
}

fn judge(ctx: &HookContext<'_>, call: &ToolCall) -> Result<Answer<PreToolUse>> {
    let refusal = match call.tool() {
        Tool::Agent { subagent_type, model, .. } => {
            return Ok(route(ctx, call, subagent_type, model));
        }
        Tool::Read { file_path, limit: None, offset, .. } => {
            oversized(ctx.config(), file_path, offset)
        }
        _ if changes_files(call) => goal_gate(ctx)?,
        _ => scheduled_until(ctx, call),
    };
    Ok(refusal.map_or_else(Answer::none, Answer::deny))
}

fn route(
    ctx: &HookContext<'_>,
    call: &ToolCall,
    agent_type: &str,
    asked: Option<&str>,
) -> Answer<PreToolUse> {
    let config = ctx.config();
    // `opus` forbids `claude-opus-4` too.
    let forbids = |model: &str| {
        let mut names = config.forbidden_models.iter().filter(|name| !name.is_empty());
        names.any(|name| model.to_lowercase().contains(&name.to_lowercase()))
    };
    let configured =
        config.subagent_models.get(agent_type).or_else(|| config.subagent_models.get("*"));
    match (asked, configured.filter(|model| !forbids(model))) {
        (Some(model), _) if forbids(model) => Answer::deny(format!(
            "The user's configuration forbids the model {} for subagents. Name another, or leave the model out.",
            text::line(model, 100)
        )),
        (None, Some(model)) if call.input.is_object() => {
            let mut input = call.input.clone();
            input["model"] = model.as_str().into();
            Answer::none().with_input(input)
        }
        _ => Answer::none(),
    }
}

/// Why a read with no `limit` is refused, if the rest of the file is past the user's limits.
fn oversized(config: &Config, path: &Path, offset: Option<u64>) -> Option<String> {
    config.max_read_lines.or(config.max_read_bytes)?;
    let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    // These cannot be read by lines.
    if text::is_in("png jpg jpeg gif webp pdf ipynb", &extension) || !path.is_file() {
        return None;
    }
    let mut reader = BufReader::new(File::open(path).ok()?);
    let (mut number, mut lines, mut bytes) = (0, 0, 0);
    let excess = loop {
        let length = reader.skip_until(b'\n').ok().filter(|&length| length > 0)?;
        number += 1;
        if number >= offset.unwrap_or(1) {
            (lines, bytes) = (lines + 1, bytes + length as u64);
        }
        match (config.max_read_lines, config.max_read_bytes) {
            (Some(limit), _) if lines > limit => break format!("{limit} lines"),
            (_, Some(limit)) if bytes > limit => break format!("{limit} bytes"),
            _ => {}
        }
    };
    Some(format!(
        "The user's configuration forbids reading a whole file of more than {excess}. Search it, or read a range of its lines."
    ))
}

fn goal_gate(ctx: &HookContext<'_>) -> Result<Option<String>> {
    let is_shut = |run: &Run| {
        run.mode == Mode::Ultragoal && run.goals.is_empty() && run.refusals < MAX_GATE_REFUSALS
    };
    let refuses = ctx.state()?.live_runs().any(is_shut)
        && ctx.update(|state| {
            let run = state.run_mut(Mode::Ultragoal).filter(|run| is_shut(run));
            run.map(|run| run.refusals += 1).is_some()
        })?;
    let call = mode::goals_call(&ctx.session.id);
    Ok(refuses.then(|| {
        format!("ultragoal needs its goal list before files change. To lift this, {call}.")
    }))
}

/// A scheduled prompt comes back through UserPromptSubmit, where it could pass for the user's.
fn scheduled_until(ctx: &HookContext<'_>, call: &ToolCall) -> Option<String> {
    let is_scheduling = text::is_in("CronCreate ScheduleWakeup", &call.name);
    let prompt = call.input["prompt"].as_str().filter(|_| is_scheduling)?;
    keywords::find(prompt, &ctx.config().vocabulary).until?;
    Some("Only the user can give ralph an `until` command. Schedule the prompt without one.".into())
}

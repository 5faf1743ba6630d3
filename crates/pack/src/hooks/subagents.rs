//! SubagentStart and SubagentStop: who is running, what they noted, and what they left behind.
//!
//! SubagentStop never answers: context there would restart the subagent and replace its report.

use anyhow::Result;
use hookrig_protocol::Answer;
use hookrig_protocol::events::{SubagentStart, SubagentStop};

use super::HookContext;
use crate::config::Deliverable;
use crate::feature::Feature;
use crate::state::notepad::{self, Notepad};
use crate::state::session::Subagent;
use crate::state::{DAY, age, now, push_recent};
use crate::{file, text};

const DEFAULT_MIN_BYTES: usize = 200;
const MAX_NOTES: usize = 10;
const MAX_REMEMBERED_CHARS: usize = 1000;

pub(super) fn started(ctx: &HookContext<'_>, _: &SubagentStart) -> Result<Answer<SubagentStart>> {
    if let Some(id) = ctx.session.agent_id.clone().filter(|_| ctx.is_on(Feature::SubagentTracker)) {
        let agent_type = ctx.session.agent_type.clone().unwrap_or_default();
        ctx.update(|state| {
            state.subagents.retain(|_, subagent| age(subagent.started) < DAY);
            state.subagents.insert(id, Subagent { agent_type, started: now() });
        })?;
    }
    Ok(Answer::none())
}

pub(super) fn stopped(ctx: &HookContext<'_>, input: &SubagentStop) -> Result<Answer<SubagentStop>> {
    if let Some(id) = ctx.session.agent_id.as_ref().filter(|_| ctx.is_on(Feature::SubagentTracker))
    {
        ctx.update(|state| state.subagents.remove(id))?;
    }
    // Claude Code's summariser stops as a subagent with no type.
    let Some(agent_type) = ctx.session.agent_type.as_deref().filter(|name| !name.is_empty()) else {
        return Ok(Answer::none());
    };
    // A background subagent's report never passes through PostToolUse.
    ctx.run(Feature::PostToolVerifier, || {
        save_notes(ctx, input.last_assistant_message.as_deref().unwrap_or_default())
    });
    ctx.run(Feature::VerifyDeliverables, || {
        let declared = ctx.config().deliverables.get(agent_type).into_iter().flatten();
        let name = text::line(agent_type, 60);
        let heading = format!("The {name} subagent finished without all of its deliverables:");
        let notice =
            text::clip(&text::list(&heading, declared.filter_map(|it| shortfall(ctx, it))), 800);
        if !notice.is_empty() {
            ctx.update(|state| push_recent(&mut state.notices, notice, 10))?;
        }
        Ok(())
    });
    Ok(Answer::none())
}

/// Saves the `<remember>` and `<remember priority>` tags of a subagent's report.
pub(super) fn save_notes(ctx: &HookContext<'_>, report: &str) -> Result<()> {
    let openings = report.split("<remember").skip(1);
    let tags = openings.filter_map(|rest| rest.split_once("</remember>")?.0.split_once('>'));
    let notes: Vec<_> =
        tags.filter(|(kind, _)| matches!(kind.trim(), "" | "priority")).take(MAX_NOTES).collect();
    if notes.is_empty() {
        return Ok(());
    }
    ctx.project.store.update(&notepad::FILE, |notepad| {
        for (kind, note) in notes {
            let note = text::clip(note, MAX_REMEMBERED_CHARS);
            if kind.trim().is_empty() {
                notepad.add_working(&note);
            } else {
                notepad.add_priority(&note, Notepad::add_working);
            }
        }
    })
}

fn shortfall(ctx: &HookContext<'_>, deliverable: &Deliverable) -> Option<String> {
    let fault =
        |fault: &str| Some(text::line(&format!("{} {fault}", deliverable.file.display()), 300));
    let Some(file) = ctx.project.relative(&deliverable.file) else {
        return fault("is outside the project");
    };
    let path = ctx.project.root.join(file);
    let Ok(metadata) = path.metadata() else { return fault("is missing") };
    let min_bytes = deliverable.min_bytes.unwrap_or(DEFAULT_MIN_BYTES);
    if metadata.len() < min_bytes as u64 {
        return fault(&format!("has {} bytes, fewer than {min_bytes}", metadata.len()));
    }
    if deliverable.sections.is_empty() && deliverable.patterns.is_empty() {
        return None;
    }
    let content = match file::read(&path) {
        Ok(content) => content,
        Err(error) => return fault(&format!("cannot be checked: {error}")),
    };
    let sections =
        deliverable.sections.iter().filter(|section| !content.contains(section.as_str()));
    let is_found = |pattern: &str| {
        regex_lite::Regex::new(pattern).is_ok_and(|pattern| pattern.is_match(&content))
    };
    let patterns = deliverable.patterns.iter().filter(|pattern| !is_found(pattern));
    let sections = sections.map(|section| format!("the section \"{section}\""));
    let lacking =
        text::join(sections.chain(patterns.map(|it| format!("a match for /{it}/"))), " and ");
    if lacking.is_empty() { None } else { fault(&format!("lacks {lacking}")) }
}

//! PreCompact: one checkpoint of what a summary tends to lose. SessionStart gives it back.

use anyhow::Result;
use hookrig_protocol::Answer;
use hookrig_protocol::events::PreCompact;

use super::HookContext;
use crate::feature::Feature;
use crate::state::session::{Checkpoint, SessionState};
use crate::state::{memory, now};
use crate::text;

const MAX_CHARS: usize = 1200;

pub(super) fn checkpoint(ctx: &HookContext<'_>, _: &PreCompact) -> Result<Answer<PreCompact>> {
    if ctx.is_in_subagent() {
        return Ok(Answer::none());
    }
    let state = ctx.state()?;
    let work = ctx.run(Feature::PreCompact, || Ok(current_work(&state)));
    let pages =
        ctx.run(Feature::WikiPreCompact, || Ok(latest("Wiki pages in use", &state.wiki_pages)));
    // The rest of the memory is given at every start, so this holds only what the session added.
    let learned = ctx.run(Feature::ProjectMemoryPrecompact, || {
        let memory = ctx.project.store.read(&memory::FILE)?;
        let is_new = |written| state.started.is_some_and(|started| written >= started);
        let notes = memory.directives.iter().chain(&memory.notes);
        let lines = notes.filter(|it| is_new(it.written)).map(|it| text::line(&it.text, 120));
        Ok(text::list("Added to project memory in this session:", lines))
    });
    let body = text::join([text::clip(&work, 800), pages, learned], "\n");
    if !body.is_empty() {
        let text =
            text::clip(&format!("Checkpoint from before the compaction.\n{body}"), MAX_CHARS);
        ctx.update(|state| state.checkpoint = Some(Checkpoint { text, taken: now() }))?;
    }
    Ok(Answer::none())
}

fn current_work(state: &SessionState) -> String {
    // An active mode restores its own task.
    let is_told = state.request.is_empty()
        || state.live_runs().any(|run| text::clip(&run.task, 500) == state.request);
    let request = (!is_told)
        .then(|| format!("Latest request:\n{}", text::quoted(&text::line(&state.request, 300))));
    let running: Vec<String> =
        state.subagents.values().map(|subagent| subagent.agent_type.clone()).collect();
    let parts = [
        request.unwrap_or_default(),
        text::list("Open todos:", state.todos.iter().map(|todo| todo.text.clone())),
        latest("Files changed", &state.changed_files),
        latest("Subagents running", &running),
    ];
    text::join(parts, "\n")
}

fn latest(label: &str, names: &[String]) -> String {
    let names = text::join(names.iter().rev().take(8), ", ");
    text::line(&text::labelled(label, &names), 200)
}

//! SessionEnd: park unfinished runs, file what was learned, and forget the session.

use anyhow::Result;
use hookrig_protocol::Answer;
use hookrig_protocol::events::SessionEnd;

use super::HookContext;
use crate::feature::Feature;
use crate::state::parked::Cause;
use crate::state::session::{SESSION_ENDED, SessionState};
use crate::state::wiki::{self, Page};
use crate::text;

pub(super) fn session_end(ctx: &HookContext<'_>, _: &SessionEnd) -> Result<Answer<SessionEnd>> {
    // The modes go first, in case the agent's exit cuts this short.
    let state = if ctx.is_on(Feature::SessionEnd) {
        ctx.update(SessionState::close)?
    } else {
        ctx.state()?
    };
    ctx.run(Feature::SessionEnd, || {
        ctx.project.store.park_elsewhere(&ctx.session.id, &Cause::other(SESSION_ENDED))
    });
    ctx.run(Feature::WikiSessionEnd, || file_in_wiki(ctx, &state));
    ctx.run(Feature::SessionEnd, || Ok(ctx.project.store.prune_sessions()));
    Ok(Answer::none())
}

/// A session that noted nothing and changed nothing leaves no page.
fn file_in_wiki(ctx: &HookContext<'_>, state: &SessionState) -> Result<()> {
    let store = &ctx.project.store;
    if store.page_names().is_empty() {
        return Ok(());
    }
    let notes = store.all_notes()?;
    let new_notes =
        notes.iter().filter(|note| state.started.is_some_and(|started| note.written >= started));
    let notes = text::list("## Notes\n", new_notes.map(|note| text::line(&note.text, 1000)));
    let files = state.changed_files.iter().map(|file| text::line(file, 200));
    let body = text::join([notes, text::list("## Files changed\n", files)], "\n\n");
    if !body.is_empty() {
        let name = wiki::page_name(&format!("{}{}", wiki::SESSION_PREFIX, ctx.session.id));
        // The last prompt is often just "thanks".
        let request =
            if state.first_request.is_empty() { &state.request } else { &state.first_request };
        let title = format!("Session: {}", text::line(request, 60));
        store.add_to_page(Page::new(name, title, vec!["session".to_owned()], body))?;
    }
    Ok(())
}

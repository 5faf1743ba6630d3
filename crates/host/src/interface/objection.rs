//! Tells the user why a hook sends the model back to work. The model hears of it by another way.

use hookrig_engine::answer::Decision;
use hookrig_engine::hook::Hook;
use hookrig_engine::process::Ending;
use hookrig_engine::run::Run;
use hookrig_files::text::shortened;
use hookrig_protocol::Event;

use super::name_of;
use super::question::name_agent;
use crate::wire::{Subagent, UserNotice};

/// A linter's whole output would push the conversation off the screen.
const LINES_SHOWN: usize = 10;
const CHARACTERS_SHOWN: usize = 800;

/// The notice for a Stop hook that keeps the agent working, or a hook that objects to a result.
pub fn of(Run { hook, answer, .. }: &Run, agent: Option<&Subagent>) -> Option<UserNotice> {
    let agent = agent.map(|agent| format!("the subagent {}", name_agent(agent)));
    if !matches!(hook.event, Event::Stop | Event::SubagentStop) {
        let place = agent.map(|agent| format!(" in {agent}")).unwrap_or_default();
        return Some(notice(hook, &format!("objected{place}"), answer.objection.as_ref()?));
    }
    let reason = match &answer.decision {
        Some(Decision::Block(reason)) => reason,
        _ => answer.context.first()?,
    };
    Some(notice(hook, &format!("sent {} back", agent.as_deref().unwrap_or("the agent")), reason))
}

/// The notice for a hook that has exited with 2 in the background.
pub fn of_late(run: &Run) -> Option<UserNotice> {
    let did = if run.wakes_the_model() { "woke the agent" } else { "objected" };
    let reason = run.answer.context.last().filter(|_| run.output.ending == Ending::Exited(2))?;
    Some(notice(&run.hook, did, reason))
}

fn notice(hook: &Hook, did: &str, reason: &str) -> UserNotice {
    // For the model, the words of a hook that exits with 2 are headed by its whole command.
    let heading = format!("{} hook {}: ", hook.event, hook.label());
    let reason = reason.strip_prefix(&heading).unwrap_or(reason).trim();
    let reason = if reason.is_empty() { "no reason given" } else { reason };
    let start = reason.split('\n').take(LINES_SHOWN).collect::<Vec<_>>().join("\n");
    let start = shortened(&start, CHARACTERS_SHOWN);
    let rest = if start == reason { "" } else { "\n(The model reads more of it.)" };
    let start = start.replace("\r\n", "\n");
    let text = format!("the {} hook {} {did}: {start}{rest}", hook.event, name_of(hook));
    UserNotice { is_objection: true, ..UserNotice::from_hook(&text) }
}

//! The `{ok, reason}` with which a `prompt` or `agent` handler's model answers.

use hookrig_protocol::Event;
use serde::Deserialize;

use super::Answer;
use crate::handler::{Action, Judge};
use crate::hook::Hook;

#[derive(Deserialize)]
struct Verdict {
    ok: bool,
    reason: Option<String>,
    #[serde(default)]
    impossible: bool,
}

pub fn read(answer: &mut Answer, hook: &Hook, judge: &Judge, text: &str) -> Result<(), String> {
    // Models like to put a fence or a sentence around JSON.
    let verdict = text.match_indices('{').take(50).find_map(|(start, _)| {
        Verdict::deserialize(&mut serde_json::Deserializer::from_str(&text[start..])).ok()
    });
    let verdict = verdict.ok_or("got no {\"ok\": …} verdict from its model")?;
    let is_stop = matches!(hook.event, Event::Stop | Event::SubagentStop);
    if verdict.ok || (is_stop && verdict.impossible) {
        return Ok(());
    }
    let reason = verdict.reason.unwrap_or_default();
    let is_prompt = matches!(hook.handler.action, Action::Prompt(_));
    let is_tool = matches!(hook.event, Event::PreToolUse | Event::PostToolUse);
    if is_prompt && is_tool && !judge.continue_on_block {
        answer.halt = Some(reason.clone());
    }
    answer.refuse(hook.event, reason);
    Ok(())
}

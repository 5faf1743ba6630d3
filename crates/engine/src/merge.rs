//! Combines the answers of an event's hooks into one. No I/O.

use std::path::PathBuf;

use hookrig_protocol::Event;
use serde_json::{Map, Value};

use crate::answer::{Decision, Notice};
use crate::run::Run;
use hookrig_files::text::shortened;

/// Past this many characters, a reason would crowd the conversation out of the model's window.
const REASON_LIMIT: usize = 100_000;

/// Text for the model, and the plugin that it comes from.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Context {
    /// The plugin's name. Hooks of settings have none.
    pub plugin: Option<String>,
    pub text: String,
    /// A reason is always shown whole. Other context goes to a file when it is long.
    pub is_reason: bool,
}

impl Context {
    /// What the host itself tells the model.
    pub fn from_host(text: String) -> Self {
        Self { plugin: None, text, is_reason: false }
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Merged {
    /// A block's reason is never empty.
    pub decision: Option<Decision>,
    pub updated_input: Option<Map<String, Value>>,
    pub updated_permissions: Vec<Value>,
    /// Latest first. The first that has the tool's shape counts.
    pub updated_outputs: Vec<Value>,
    pub context: Vec<Context>,
    pub instructions: Vec<String>,
    /// The `stopReason` of a hook that answered `continue: false`.
    pub halt: Option<String>,
    pub notices: Vec<Notice>,
    pub watch_paths: Option<Vec<PathBuf>>,
    pub session_title: Option<String>,
    pub initial_user_message: Option<String>,
    pub terminal_sequence: String,
    pub retry: bool,
}

impl Merged {
    pub fn block_reason(&self) -> Option<&str> {
        match &self.decision {
            Some(Decision::Block(reason)) => Some(reason),
            _ => None,
        }
    }
}

/// Merges runs, which are in the order in which they finished, for an event with this payload.
pub fn merge(payload: &Value, runs: &[Run]) -> Merged {
    let is_mcp = payload["tool_name"].as_str().is_some_and(|name| name.starts_with("mcp__"));
    let mut merged = Merged::default();
    for Run { hook, answer, .. } in runs {
        let answer = answer.clone();
        let decision = answer.decision.map(|decision| match decision {
            Decision::Block(reason) if reason.trim().is_empty() => {
                Decision::Block(format!("Blocked by the {} hook {}", hook.event, hook.label()))
            }
            Decision::Block(reason) => Decision::Block(shortened(&reason, REASON_LIMIT).into()),
            Decision::Ask(reason) => Decision::Ask(shortened(&reason, REASON_LIMIT).into()),
            other => other,
        });
        merged.decision = stronger(hook.event, merged.decision, decision);
        merged.updated_input = answer.updated_input.or(merged.updated_input);
        merged.updated_permissions.extend(answer.updated_permissions);
        let outputs =
            answer.updated_output.into_iter().chain(answer.updated_mcp_output.filter(|_| is_mcp));
        merged.updated_outputs.splice(..0, outputs);

        let plugin = hook.source.plugin.as_ref().map(|plugin| plugin.name.clone());
        let context = |text, is_reason| Context { plugin: plugin.clone(), text, is_reason };
        merged.context.extend(answer.context.into_iter().map(|text| context(text, false)));
        let objection = answer.objection.as_deref().map(|text| shortened(text, REASON_LIMIT));
        merged.context.extend(objection.map(|text| context(text.into(), true)));
        merged.instructions.extend(answer.instructions);
        // A failed call does not end the turn, whatever its hooks say.
        let halt = answer.halt.filter(|_| hook.event != Event::PostToolUseFailure);
        merged.halt = halt.or(merged.halt);
        merged.notices.extend(answer.notices);
        if let Some(paths) = answer.watch_paths {
            merged.watch_paths.get_or_insert_default().extend(paths);
        }
        merged.session_title = answer.session_title.or(merged.session_title);
        merged.initial_user_message = answer.initial_user_message.or(merged.initial_user_message);
        merged.terminal_sequence.extend(answer.terminal_sequence);
        merged.retry |= answer.retry;
    }
    merged
}

/// Block beats a headless run's defer, which beats ask, and ask beats allow. Of equals, the later wins.
pub fn stronger(
    event: Event,
    earlier: Option<Decision>,
    later: Option<Decision>,
) -> Option<Decision> {
    let rank = |decision: &Option<Decision>| match decision {
        None => 0,
        Some(Decision::DeferIgnored) => 1,
        Some(Decision::Allow) => 2,
        Some(Decision::Ask(_)) => 3,
        Some(Decision::Defer) => 4,
        Some(Decision::Block(_)) => 5,
    };
    match (earlier, later) {
        // A blocked tool call reports only the last reason. Other events report all of them.
        (Some(Decision::Block(first)), Some(Decision::Block(second)))
            if !event.is_about_one_call() =>
        {
            Some(Decision::Block(format!("{first}\n\n{second}")))
        }
        (earlier, later) if rank(&earlier) > rank(&later) => earlier,
        (_, later) => later,
    }
}

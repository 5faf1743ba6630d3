//! The JSON object that a hook prints. One field of the wrong type voids all of it.

use hookrig_protocol::{Event, mend_surrogates};
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use super::{Answer, Decision, Tone};
use hookrig_files::finding::nearest;

const SPECIFIC: &str = "hookSpecificOutput";
const TOP_LEVEL_FIELDS: [&str; 8] = [
    "continue",
    "stopReason",
    "suppressOutput",
    "systemMessage",
    "terminalSequence",
    "decision",
    "reason",
    SPECIFIC,
];
const SPECIFIC_FIELDS: [&str; 9] = [
    "additionalContext",
    "permissionDecision",
    "permissionDecisionReason",
    "updatedInput",
    "updatedToolOutput",
    "updatedMCPToolOutput",
    "watchPaths",
    "sessionTitle",
    "initialUserMessage",
];

/// Fails with the reason why the output is void.
pub fn read(event: Event, fails_closed: bool, text: &str) -> Result<Answer, String> {
    let object = serde_json::from_str(&mend_surrogates(text))
        .map_err(|error| format!("printed something other than one JSON object ({error})"))?;
    read_top_level(event, fails_closed, Fields(object))
        .map_err(|why| format!("printed JSON that does not count: {why}"))
}

/// Whether a line is `{"async": true}`.
pub fn is_async_marker(line: &str) -> bool {
    line.len() < 200
        && serde_json::from_str::<Value>(line).is_ok_and(|value| value["async"] == true)
}

/// Whether output that starts with `{` is plain text all the same: it does not end with `}`, or it
/// is several lines of JSON without any of an answer's fields.
pub fn is_plain_text(text: &str) -> bool {
    let is_data = |line: &str| {
        serde_json::from_str::<Map<String, Value>>(line)
            .is_ok_and(|object| TOP_LEVEL_FIELDS.iter().all(|field| !object.contains_key(*field)))
    };
    !text.ends_with('}') || (text.contains('\n') && text.lines().all(is_data))
}

/// Whether unread output was probably meant to stop something.
pub fn names_a_decision(text: &str) -> bool {
    let value_of = |key| Some(text.split_once(key)?.1.trim_start_matches([':', ' ']));
    ["\"decision\"", "\"permissionDecision\""].iter().any(|key| text.contains(key))
        || value_of("\"continue\"").is_some_and(|value| value.starts_with("false"))
}

/// For output that mixes a JSON object with other text: whether that text comes "before" or
/// "after" the object.
pub fn side_of_other_text(text: &str) -> Option<&'static str> {
    let starts_with_one = |text: &str| {
        let mut objects = serde_json::Deserializer::from_str(text).into_iter::<Map<_, _>>();
        objects.next().is_some_and(|first| first.is_ok())
    };
    if starts_with_one(text) {
        return Some("after");
    }
    let start = text.find("\n{").or_else(|| text.find('{'))?;
    starts_with_one(&text[start..]).then_some("before")
}

fn read_top_level(event: Event, fails_closed: bool, mut fields: Fields) -> Result<Answer, String> {
    let mut answer = Answer::default();
    let reason = fields.text("reason")?;
    let decision = fields.choice("decision", &["approve", "block"])?;
    let stop_reason = fields.text("stopReason")?;
    if fields.flag("continue")? == Some(false) {
        answer.halt = Some(stop_reason.unwrap_or_default());
    }
    fields.flag("suppressOutput")?;
    if let Some(message) = fields.text("systemMessage")?.filter(|message| !message.is_empty()) {
        answer.notify(Tone::Message, message);
    }
    match fields.text("terminalSequence")? {
        Some(sequence) if is_harmless_sequence(&sequence) => {
            answer.terminal_sequence = Some(sequence);
        }
        Some(_) => answer
            .ignored
            .push("terminalSequence may only ring, notify or set the title".to_owned()),
        None => {}
    }
    if decision.as_deref() == Some("approve") && event == Event::PreToolUse {
        answer.decision = Some(Decision::Allow);
    }
    if let Some(mut specific) = fields.object(SPECIFIC)?.map(Fields) {
        match specific.text("hookEventName")? {
            None => return Err(format!("{SPECIFIC} needs \"hookEventName\": \"{event}\"")),
            Some(name) if name == event.name() => {
                read_specific(&mut answer, event, specific, reason.as_deref())?;
            }
            Some(name) => {
                let text = format!("{SPECIFIC} is dropped: it names {name:?}, and this is {event}");
                if fails_closed {
                    return Err(text);
                }
                answer.notify(Tone::Failure, text.clone());
                answer.ignored.push(text);
            }
        }
    }
    // After the rest, since within one answer the refusal wins.
    if decision.as_deref() == Some("block") && !matches!(answer.decision, Some(Decision::Block(_)))
    {
        answer.refuse(event, reason.unwrap_or_default());
    }
    answer.ignored.extend(fields.0.keys().map(|key| explain_stray(key, event)));
    Ok(answer)
}

fn read_specific(
    answer: &mut Answer,
    event: Event,
    mut fields: Fields,
    outer_reason: Option<&str>,
) -> Result<(), String> {
    if event.facts().takes_context {
        answer
            .context
            .extend(fields.text("additionalContext")?.filter(|text| !text.trim().is_empty()));
    }
    match event {
        Event::PreToolUse | Event::PreModelSwitch | Event::PreSkillShellCommand => {
            let reason = fields.text("permissionDecisionReason")?;
            let reason = reason.or(outer_reason.map(str::to_owned)).unwrap_or_default();
            let choice = fields.choice("permissionDecision", &["allow", "deny", "ask", "defer"])?;
            let decision = choice.map(|choice| match choice.as_str() {
                "allow" => Decision::Allow,
                "ask" => Decision::Ask(reason),
                "defer" => Decision::Defer,
                _ => Decision::Block(reason),
            });
            answer.decision = decision.or(answer.decision.take());
            answer.updated_input = fields.object("updatedInput")?;
        }
        Event::PermissionRequest => {
            if let Some(decision) = fields.object("decision")? {
                read_permission(answer, Fields(decision))?;
            }
        }
        Event::PermissionDenied => answer.retry = fields.flag("retry")?.unwrap_or(false),
        Event::PostToolUse => {
            answer.updated_mcp_output = fields.0.remove("updatedMCPToolOutput");
            answer.updated_output = fields.0.remove("updatedToolOutput");
        }
        Event::SessionStart | Event::CwdChanged | Event::FileChanged => {
            answer.watch_paths = fields.take("watchPaths", "a list of paths")?;
        }
        _ => {}
    }
    if matches!(event, Event::SessionStart | Event::UserPromptSubmit) {
        answer.session_title = fields.text("sessionTitle")?;
    }
    if event == Event::SessionStart {
        answer.initial_user_message = fields.text("initialUserMessage")?;
    }
    let unread = fields.0.keys().map(|key| format!("{SPECIFIC}.{key} has no effect on {event}"));
    answer.ignored.extend(unread);
    Ok(())
}

fn read_permission(answer: &mut Answer, mut fields: Fields) -> Result<(), String> {
    let behavior = fields.choice("behavior", &["allow", "deny"])?;
    if behavior.ok_or("decision needs a \"behavior\"")? == "allow" {
        answer.decision = Some(Decision::Allow);
        answer.updated_input = fields.object("updatedInput")?;
        let updates = fields.take("updatedPermissions", "a list")?;
        answer.updated_permissions = updates.unwrap_or_default();
    } else {
        let message = fields.text("message")?.unwrap_or_default();
        if fields.flag("interrupt")? == Some(true) {
            answer.halt = Some(message.clone());
        }
        answer.decision = Some(Decision::Block(message));
    }
    Ok(())
}

fn explain_stray(key: &str, event: Event) -> String {
    let wrapped =
        |field| format!(r#"{{"{SPECIFIC}": {{"hookEventName": "{event}", "{field}": …}}}}"#);
    let advice = if let Some(field) = nearest(key, SPECIFIC_FIELDS) {
        format!("write {}", wrapped(field))
    } else if let Some(field) = nearest(key, TOP_LEVEL_FIELDS) {
        format!("write {field:?}")
    } else if matches!(key, "message" | "context" | "text" | "output" | "feedback") {
        format!(
            "for the model write {}, and for the user \"systemMessage\"",
            wrapped("additionalContext")
        )
    } else {
        return format!("{key:?} is not a field that is read");
    };
    format!("{key:?} is not a field that is read: {advice}")
}

/// Only bells, and the commands that set a title or raise a notification.
fn is_harmless_sequence(mut text: &str) -> bool {
    loop {
        text = text.trim_start_matches('\x07');
        let Some(command) = text.strip_prefix("\x1b]") else { return text.is_empty() };
        let end = command.find(char::is_control).unwrap_or(command.len());
        let (body, rest) = command.split_at(end);
        let number = body.split(';').next().unwrap_or_default();
        match rest.strip_prefix('\x07').or(rest.strip_prefix("\x1b\\")) {
            Some(rest) if ["0", "1", "2", "9", "99", "777"].contains(&number) => text = rest,
            _ => return false,
        }
    }
}

/// An object from which fields are taken, so that what is left was not read.
struct Fields(Map<String, Value>);

impl Fields {
    /// `wanted` says in words what a `T` is.
    fn take<T: DeserializeOwned>(&mut self, name: &str, wanted: &str) -> Result<Option<T>, String> {
        let value = self.0.shift_remove(name).map(serde_json::from_value);
        value.transpose().map_err(|_| format!("{name:?} must be {wanted}"))
    }

    fn text(&mut self, name: &str) -> Result<Option<String>, String> {
        self.take(name, "a string")
    }

    fn flag(&mut self, name: &str) -> Result<Option<bool>, String> {
        self.take(name, "true or false")
    }

    fn object(&mut self, name: &str) -> Result<Option<Map<String, Value>>, String> {
        match self.0.shift_remove(name) {
            None => Ok(None),
            Some(Value::Object(object)) => Ok(Some(object)),
            Some(_) => Err(format!("{name:?} must be an object")),
        }
    }

    fn choice(&mut self, name: &str, choices: &[&str]) -> Result<Option<String>, String> {
        match self.0.shift_remove(name) {
            None => Ok(None),
            Some(Value::String(text)) if choices.contains(&text.as_str()) => Ok(Some(text)),
            Some(_) => Err(format!("{name:?} must be one of {choices:?}")),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn half_a_surrogate_pair_does_not_lose_a_block() {
        let text = r#"{"decision": "block", "reason": "\ud83d\ude00 \\ud83d \ud83d"}"#;
        let answer = read(Event::Stop, false, text).unwrap();
        assert_eq!(answer.decision, Some(Decision::Block("😀 \\ud83d \u{fffd}".to_owned())));
    }

    #[test]
    fn only_titles_notifications_and_bells_reach_the_terminal() {
        assert!(is_harmless_sequence("\x1b]777;notify;a;b\x07\x07\x1b]2;title\x1b\\"));
        for sequence in ["\x1b]52;c;AAAA\x07", "\x1b[2J", "\x1b]2;a\x1b[2J\x07", "text"] {
            assert!(!is_harmless_sequence(sequence), "{sequence:?}");
        }
    }
}

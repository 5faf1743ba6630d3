//! Hooks written on the library, given the JSON that agents send.

use hookrig_protocol::events::{
    PermissionRequest, PostToolBatch, PreToolUse, SessionStart, StartSource,
};
use hookrig_protocol::{Answer, Hook, Input, Tool};
use serde_json::{Value, json};

fn parsed(text: &impl ToString) -> Value {
    serde_json::from_str(&text.to_string()).unwrap()
}

fn echo_command() -> Hook<'static> {
    Hook::new().on(|input: Input<PreToolUse>| match input.call.tool() {
        Tool::Bash { command, .. } => Ok(Answer::deny(command)),
        _ => Ok(Answer::none()),
    })
}

#[test]
fn unknown_fields_and_values_are_tolerated() {
    let hook = Hook::new().on(|input: Input<SessionStart>| {
        assert_eq!(input.source, StartSource::Other);
        Ok(Answer::context(input.session.id))
    });
    let input = json!({"hook_event_name": "SessionStart", "session_id": "s", "source": "teleport", "new": [1]});
    assert_eq!(
        parsed(&hook.answer(&input.to_string()).unwrap()),
        json!({"hookSpecificOutput": {"hookEventName": "SessionStart", "additionalContext": "s"}}),
    );
}

#[test]
fn a_lone_surrogate_does_not_switch_a_guard_off() {
    let input = r#"{"hook_event_name":"PreToolUse","tool_name":"Bash","tool_input":{"command":"\ud83d \ud83d\ude00 \\ud83d \ude00"}}"#;
    let answer = parsed(&echo_command().answer(input).unwrap());
    assert_eq!(
        answer["hookSpecificOutput"]["permissionDecisionReason"],
        "\u{fffd} 😀 \\ud83d \u{fffd}"
    );
}

#[test]
fn bad_input_and_unserved_events_name_their_cause() {
    let cause = |input| echo_command().answer(input).unwrap_err().to_string();
    assert_eq!(cause(r#"{"hook_event_name":"Stop"}"#), "it has no handler for Stop");
    assert!(cause("{}").contains("hook_event_name"));
    assert!(cause("\\").contains("expected value"));
}

#[test]
fn a_batch_lists_typed_calls() {
    let call = json!({"tool_name": "Glob", "tool_input": {"pattern": "*"}, "tool_response": "a"});
    let input: Input<PostToolBatch> =
        serde_json::from_value(json!({"tool_calls": [call]})).unwrap();
    assert!(matches!(input.tool_calls[0].call.tool(), Tool::Glob { pattern: "*", .. }));
}

#[test]
fn answers_have_the_shapes_that_agents_read() {
    assert_eq!(
        Answer::<PreToolUse>::context("").to_string(),
        r#"{"continue":true,"suppressOutput":true}"#
    );
    assert_eq!(
        parsed(
            &Answer::<PreToolUse>::allow()
                .with_input(json!({"a": 1}))
                .with_context("b")
                .with_context("c")
        ),
        json!({"hookSpecificOutput": {
            "hookEventName": "PreToolUse", "permissionDecision": "allow",
            "updatedInput": {"a": 1}, "additionalContext": "b\n\nc",
        }}),
    );
    assert_eq!(
        parsed(&Answer::<PermissionRequest>::refuse("no")),
        json!({"hookSpecificOutput": {
            "hookEventName": "PermissionRequest", "decision": {"behavior": "deny", "message": "no"},
        }}),
    );
    assert_eq!(
        parsed(&Answer::<PreToolUse>::halt("x")),
        json!({"continue": false, "stopReason": "x"})
    );
}

#[test]
fn the_rarer_answers_have_the_contracts_field_names() {
    use hookrig_protocol::events::{
        Elicitation, MessageDisplay, PermissionDenied, PostToolUse, UserPromptSubmit,
    };

    let start = || Answer::<SessionStart>::none();
    let after = || Answer::<PostToolUse>::none();
    for (answer, field, wanted) in [
        (parsed(&start().with_title("t")), "sessionTitle", json!("t")),
        (parsed(&start().with_watched_paths(["a"])), "watchPaths", json!(["a"])),
        (parsed(&start().with_first_prompt("p")), "initialUserMessage", json!("p")),
        (parsed(&start().with_skills_reloaded()), "reloadSkills", json!(true)),
        (
            parsed(&Answer::<UserPromptSubmit>::none().with_prompt_hidden()),
            "suppressOriginalPrompt",
            json!(true),
        ),
        (parsed(&Answer::<PreToolUse>::defer()), "permissionDecision", json!("defer")),
        (parsed(&Answer::<PermissionDenied>::retry()), "retry", json!(true)),
        (parsed(&after().with_output(json!("o"))), "updatedToolOutput", json!("o")),
        (parsed(&after().with_classifier_context("c")), "classifierContext", json!("c")),
        (parsed(&Answer::<MessageDisplay>::display("d")), "displayContent", json!("d")),
        (parsed(&Answer::<Elicitation>::decline()), "action", json!("decline")),
        (
            parsed(&Answer::<PermissionRequest>::refuse_and_interrupt("no")),
            "decision",
            json!({"behavior": "deny", "message": "no", "interrupt": true}),
        ),
    ] {
        assert_eq!(answer["hookSpecificOutput"][field], wanted, "{answer}");
    }
    assert_eq!(parsed(&start().with_terminal_sequence("\x07"))["terminalSequence"], "\x07");
}

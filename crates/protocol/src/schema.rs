//! JSON Schemas (draft 2020-12) of what each event sends and accepts.

use schemars::generate::{SchemaGenerator, SchemaSettings};
use serde_json::{Value, json};

use crate::Event;
use crate::capability::describe;
use crate::wire::Reply;

/// The schema of the JSON that a hook for `event` reads.
pub fn input(event: Event) -> Value {
    let mut schema = (describe(event).input)(generator()).to_value();
    schema["title"] = json!(format!("{event} input"));
    schema["description"] = json!(format!("What a {event} hook reads on stdin."));
    name_event(&mut schema, "hook_event_name", event);
    schema
}

/// The schema of the JSON that a hook for `event` may print.
pub fn output(event: Event) -> Value {
    let description = describe(event);
    let mut schema = generator().into_root_schema_for::<Reply>().to_value();
    forbid_null(&mut schema);
    schema["title"] = json!(format!("{event} output"));
    schema["description"] = json!(format!("What a {event} hook may print on stdout."));

    let shared = description.capabilities.iter().flat_map(|capability| fields_of(capability));
    let fields: Vec<&str> = shared.chain(description.own_fields).copied().collect();
    let specific = &mut schema["properties"]["hookSpecificOutput"];
    retain(specific, |field| fields.contains(&field));
    name_event(specific, "hookEventName", event);
    retain(&mut schema, |field| match field {
        "decision" | "reason" => description.capabilities.contains(&"Blockable"),
        "hookSpecificOutput" => !fields.is_empty(),
        _ => true,
    });
    schema
}

fn generator() -> SchemaGenerator {
    SchemaSettings::draft2020_12().with(|it| it.inline_subschemas = true).into_generator()
}

fn fields_of(capability: &str) -> &'static [&'static str] {
    match capability {
        "TakesContext" => &["additionalContext"],
        "DecidesPermission" => &["permissionDecision", "permissionDecisionReason"],
        "SetsTitle" => &["sessionTitle"],
        "WatchesPaths" => &["watchPaths"],
        "AnswersServer" => &["action", "content"],
        _ => &[],
    }
}

fn retain(schema: &mut Value, keep: impl Fn(&str) -> bool) {
    if let Some(properties) = schema["properties"].as_object_mut() {
        properties.retain(|field, _| keep(field));
    }
}

fn name_event(schema: &mut Value, field: &str, event: Event) {
    schema["properties"][field] = json!({"const": event.name()});
    match schema["required"].as_array_mut() {
        Some(required) => required.push(json!(field)),
        None => schema["required"] = json!([field]),
    }
}

/// An optional field may be absent, but a `null` in it voids the whole answer.
fn forbid_null(schema: &mut Value) {
    if let Some(Value::Array(types)) = schema.get("type") {
        schema["type"] = types[0].clone();
    }
    if let Some(Value::Array(values)) = schema.get_mut("enum") {
        values.retain(|value| !value.is_null());
    }
    if let Some(Value::Object(properties)) = schema.get_mut("properties") {
        properties.values_mut().for_each(forbid_null);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn context_is_offered_exactly_where_the_table_of_facts_says() {
        for &event in Event::ALL {
            let offered = output(event)
                .pointer("/properties/hookSpecificOutput/properties/additionalContext")
                .is_some();
            assert_eq!(offered, event.facts().takes_context, "{event}");
        }
    }

    #[test]
    fn every_matcher_field_is_an_input_and_every_own_field_an_output() {
        for &event in Event::ALL {
            if let Some(field) = event.facts().matcher_field {
                assert!(input(event)["properties"].get(field).is_some(), "{event} lacks {field}");
            }
            for field in describe(event).own_fields {
                let specific = &output(event)["properties"]["hookSpecificOutput"];
                assert!(specific["properties"].get(field).is_some(), "{event} lacks {field}");
            }
        }
    }

    #[test]
    fn schemas_say_what_is_required_and_allow_no_null_in_an_answer() {
        let required = json!(["session_id", "transcript_path", "cwd", "prompt", "hook_event_name"]);
        assert_eq!(input(Event::UserPromptSubmit)["required"], required);
        let answer = output(Event::PreToolUse);
        let decision =
            &answer["properties"]["hookSpecificOutput"]["properties"]["permissionDecision"];
        assert_eq!(decision["enum"], json!(["allow", "deny", "ask", "defer"]));
        assert!(!answer.to_string().contains("null"));
    }
}

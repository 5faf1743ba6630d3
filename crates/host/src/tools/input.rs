//! Small helpers for the JSON objects that tools take as input.

use serde_json::{Map, Value, json};

pub type Input = Map<String, Value>;

pub fn text_blocks(text: &str) -> Vec<Value> {
    vec![json!({"type": "text", "text": text})]
}

pub fn object(value: Value) -> Input {
    match value {
        Value::Object(members) => members,
        _ => Input::new(),
    }
}

pub fn text<'a>(input: &'a Input, name: &str) -> &'a str {
    input.get(name).and_then(Value::as_str).unwrap_or_default()
}

pub fn is_true(input: &Input, name: &str) -> bool {
    input.get(name) == Some(&Value::Bool(true))
}

/// The items of a field that is a list.
pub fn list<'a>(input: &'a Input, name: &str) -> &'a [Value] {
    input.get(name).map_or(&[], items)
}

/// The items of a list. Any other value has none.
pub fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

/// The items of a list, or any other value as the only item.
pub fn one_or_many(value: &Value) -> &[Value] {
    value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice)
}

pub fn required<'a>(input: &'a Input, name: &str) -> Result<&'a str, String> {
    input.get(name).and_then(Value::as_str).ok_or_else(|| format!("it lacks {name:?}"))
}

/// `new` without its nulls, with those of the host's own fields that a hook handed back.
pub fn with_own(new: Value, updated: &Input, own_fields: &[&str]) -> Input {
    let mut input = object(new);
    input.retain(|_, value| !value.is_null());
    for field in own_fields {
        if let Some(value) = updated.get(*field) {
            input.entry(*field).or_insert_with(|| value.clone());
        }
    }
    input
}

/// Every string in a value, one a line.
pub fn strings_in(value: &Value) -> String {
    match value {
        Value::String(text) => format!("{text}\n"),
        Value::Array(items) => items.iter().map(strings_in).collect(),
        Value::Object(members) => members.values().map(strings_in).collect(),
        _ => String::new(),
    }
}

/// A host's `timeout`, which is in seconds, as Claude Code's.
pub fn millis(input: &Input) -> Option<Value> {
    input.get("timeout").and_then(Value::as_f64).map(|seconds| whole(seconds * 1000.0))
}

/// Claude Code's `timeout`, which is in milliseconds, as a host's.
pub fn seconds(timeout: &Value) -> Option<Value> {
    timeout.as_f64().map(|millis| whole(millis / 1000.0))
}

/// A number that prints without a fraction when it has none.
fn whole(number: f64) -> Value {
    number.to_string().parse().map_or(Value::Null, Value::Number)
}

/// Hosts read each of Unicode's other spaces in a path as a plain one.
pub fn with_plain_spaces(path: &str) -> String {
    let is_space =
        |c| matches!(c, '\u{a0}' | '\u{2000}'..='\u{200a}' | '\u{202f}' | '\u{205f}' | '\u{3000}');
    path.replace(is_space, " ")
}

//! The pieces of JSON that most cases are made of.

use serde_json::{Value, json};

/// The model's call of Bash.
pub fn bash(command: &str) -> Value {
    json!({"tool": "Bash", "input": {"command": command}})
}

/// A command handler.
pub fn command(text: &str) -> Value {
    json!({"type": "command", "command": text})
}

/// Settings with one command for each event.
pub fn hooks(commands: &[(&str, &str)]) -> Value {
    let group = |text: &str| json!([{"hooks": [command(text)]}]);
    let events: Value = commands.iter().map(|(event, text)| (*event, group(text))).collect();
    json!({"hooks": events})
}

/// Settings with these handlers on PreToolUse.
pub fn before_tool(matcher: &str, handlers: &[Value]) -> Value {
    json!({"hooks": {"PreToolUse": [{"matcher": matcher, "hooks": handlers}]}})
}

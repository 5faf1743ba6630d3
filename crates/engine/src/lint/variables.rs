//! Variables and placeholders that people expect an agent to set, and that none does.

use std::collections::BTreeMap;
use std::ops::Range;

use super::{Checker, FOLDER_VARIABLES, PLUGIN_ROOT, PROJECT_DIR};
use crate::handler::{Command, Shell};
use hookrig_files::document::Node;

impl Checker<'_> {
    pub(super) fn variables(&mut self, command: &Command, node: &Node) {
        if command.shell == Shell::PowerShell {
            return;
        }
        match &command.args {
            None => self.shell_variables(&command.text, node.span_of("command")),
            Some(_) => self.placeholders(node),
        }
    }

    fn shell_variables(&mut self, text: &str, span: &Range<usize>) {
        for name in unset_names(text).filter(|name| !self.site.env.contains_key(*name)) {
            if let Some(remedy) = instead_of(name) {
                let message = format!("no agent sets ${name} for a hook");
                self.warn("invented-variable", span, message, remedy);
            }
        }
        if text.contains("{{tool") {
            let message = "no agent fills in {{…}} in a command";
            self.warn("invented-variable", span, message, from_stdin(".tool_input"));
        }
    }

    fn placeholders(&mut self, node: &Node) {
        for arg in node.items_of("args") {
            let name = arg.as_str().and_then(|arg| arg.strip_prefix("${")?.strip_suffix('}'));
            let is_name = |name: &&str| {
                name.chars().all(|it| it.is_ascii_alphanumeric() || "_.".contains(it))
            };
            let is_filled =
                |name: &str| FOLDER_VARIABLES.contains(&name) || name.starts_with("user_config.");
            if let Some(name) = name.filter(is_name).filter(|name| !is_filled(name)) {
                let message =
                    format!("no agent fills in ${{{name}}}, so the program gets it as text");
                self.warn(
                    "invented-variable",
                    &arg.span,
                    message,
                    "Have the program read the event's JSON from stdin",
                );
            }
        }
    }
}

/// The variables that shell code reads and does not set.
pub(super) fn unset_names(text: &str) -> impl Iterator<Item = &str> {
    let is_name = |character: char| character.is_ascii_alphanumeric() || character == '_';
    let reads = text.split('$').skip(1).map(|rest| rest.strip_prefix('{').unwrap_or(rest));
    let reads = reads.map(|rest| rest.split_at(rest.find(|it| !is_name(it)).unwrap_or(rest.len())));
    let mut counts: BTreeMap<&str, usize> = BTreeMap::new();
    // With a fallback, its absence is foreseen.
    for (name, _) in reads.filter(|(_, after)| !after.starts_with(":-")) {
        *counts.entry(name).or_default() += 1;
    }
    for word in text.split(|it| !is_name(it)) {
        // A name that stands more often than it is read is set by the command itself.
        match counts.get_mut(word) {
            Some(0) => drop(counts.remove(word)),
            Some(count) => *count -= 1,
            None => {}
        }
    }
    counts.into_keys()
}

/// The remedy for a variable that is known to be invented.
pub(super) fn instead_of(name: &str) -> Option<String> {
    let bare = name.strip_prefix("CLAUDE_").unwrap_or(name);
    let is_claudes = bare != name;
    Some(match bare {
        "TOOL_NAME" => from_stdin(".tool_name"),
        "TOOL_OUTPUT" | "TOOL_RESULT" | "TOOL_RESPONSE" => from_stdin(".tool_response"),
        "FILE_PATH" | "FILE_PATHS" | "TOOL_FILE_PATH" | "TOOL_INPUT_FILE_PATH" => {
            from_stdin(".tool_input.file_path")
        }
        "FILE" if is_claudes => from_stdin(".tool_input.file_path"),
        "COMMAND" | "BASH_COMMAND" if is_claudes => from_stdin(".tool_input.command"),
        "TOOL_ARGS" | "TOOL_PARAMS" | "tool_input" => from_stdin(".tool_input"),
        _ if bare.starts_with("TOOL_INPUT") => from_stdin(".tool_input"),
        "USER_PROMPT" => from_stdin(".prompt"),
        "PROMPT" if is_claudes => from_stdin(".prompt"),
        "NOTIFICATION" if is_claudes => from_stdin(".message"),
        "STDIN_JSON" | "HOOK_INPUT" => from_stdin("."),
        "SESSION_ID" if is_claudes => "Write $CLAUDE_CODE_SESSION_ID".to_owned(),
        "PROJECT_ROOT" | "PROJECT_PATH" | "WORKING_DIR" if is_claudes => {
            format!("Write ${PROJECT_DIR}")
        }
        "PLUGIN_DIR" | "PLUGIN_PATH" if is_claudes => format!("Write ${PLUGIN_ROOT}"),
        _ => return None,
    })
}

fn from_stdin(path: &str) -> String {
    format!("The event arrives as JSON on stdin: read it with `jq -r {path}`")
}

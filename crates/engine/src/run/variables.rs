//! The variables and `${…}` placeholders that a hook is given.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use hookrig_protocol::Event;
use serde_json::Value;

use super::Runner;
use crate::hook::{Hook, Source};
use hookrig_files::private::{create_private_folder, private_file};

const ENV_FOLDER: &str = "env";
/// The events whose hooks get a `CLAUDE_ENV_FILE`, in the order in which the files are run.
const ENV_FILE_EVENTS: [Event; 4] =
    [Event::Setup, Event::SessionStart, Event::CwdChanged, Event::FileChanged];

/// What a hook's environment has beyond the agent's own.
pub fn of_hook(runner: &Runner, hook: &Hook) -> BTreeMap<String, OsString> {
    let settings = runner.configuration.settings.env.iter();
    let mut variables: BTreeMap<_, _> =
        settings.map(|(name, value)| (name.clone(), value.into())).collect();
    let mut set = |name: &str, value: OsString| variables.insert(name.to_owned(), value);
    set("CLAUDECODE", "1".into());
    set("CLAUDE_CODE_ENTRYPOINT", if runner.interactive { "cli" } else { "sdk-cli" }.into());
    set("CLAUDE_PID", runner.agent_pid.to_string().into());
    set("CLAUDE_PROJECT_DIR", hook.source.project_dir.clone().into());
    if let Some(root) = hook.source.root() {
        set("CLAUDE_PLUGIN_ROOT", root.into());
    }
    if let Some(plugin) = &hook.source.plugin {
        // A hook that needs the folder reports its absence; one that does not should still run.
        let _ = create_private_folder(&plugin.data);
        set("CLAUDE_PLUGIN_DATA", plugin.data.clone().into());
        for (key, value) in &plugin.options {
            let name = key.to_uppercase().replace(|c: char| !c.is_ascii_alphanumeric(), "_");
            set(&format!("CLAUDE_PLUGIN_OPTION_{name}"), value.replace('\0', "").into());
        }
    }
    if let Some(file) = env_file(runner, hook) {
        set("CLAUDE_ENV_FILE", file.into());
    }
    variables
}

/// Each hook has a file of its own, so that one's `>` cannot erase another's lines.
fn env_file(runner: &Runner, hook: &Hook) -> Option<PathBuf> {
    let rank = ENV_FILE_EVENTS.iter().position(|event| *event == hook.event)?;
    let hooks = &runner.configuration.hooks;
    let position =
        hooks.iter().position(|other| std::ptr::eq(Arc::as_ptr(other), hook)).unwrap_or_default();
    let folder = runner.session_dir.join(ENV_FOLDER);
    let path = folder.join(format!("{rank}-{position:04}-{}.sh", hook.id()));
    // If this fails, so will the hook's own write, and that is reported.
    let _ = create_private_folder(&folder).and_then(|()| private_file().append(true).open(&path));
    Some(path)
}

pub fn has_env_file(event: Event) -> bool {
    ENV_FILE_EVENTS.contains(&event)
}

/// Shell code that runs those of the session's environment files that hold something.
///
/// They are run, and not read into variables, so their size and syntax are the shell's affair.
pub fn shell_prefix(session_dir: &Path) -> String {
    let entries = fs::read_dir(session_dir.join(ENV_FOLDER)).into_iter().flatten().flatten();
    let filled = entries.filter(|entry| entry.metadata().is_ok_and(|metadata| metadata.len() > 0));
    let mut files: Vec<_> = filled.map(|entry| entry.path()).collect();
    files.sort();
    let run =
        |file: PathBuf| format!(". {}; ", hookrig_rules::shell::quote(&file.to_string_lossy()));
    files.into_iter().map(run).collect()
}

/// Fills in the project's and the plugin's placeholders.
pub fn fill_placeholders(text: &str, source: &Source) -> String {
    let path = |path: &Path| path.to_string_lossy().into_owned();
    substitute(text, |name| match name {
        "CLAUDE_PROJECT_DIR" => Some(path(&source.project_dir)),
        "CLAUDE_PLUGIN_ROOT" => source.root().map(path),
        "CLAUDE_PLUGIN_DATA" => source.plugin.as_ref().map(|plugin| path(&plugin.data)),
        _ => {
            let key = name.strip_prefix("user_config.")?;
            Some(source.plugin.as_ref()?.options.get(key).cloned().unwrap_or_default())
        }
    })
}

/// Replaces each `${name}` that `value_of` knows. In one pass, so a value is never read as a
/// placeholder itself.
pub fn substitute(text: &str, value_of: impl Fn(&str) -> Option<String>) -> String {
    let mut parts = text.split("${");
    let mut filled = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        match part.split_once('}').and_then(|(name, rest)| Some((value_of(name)?, rest))) {
            Some((value, rest)) => filled.extend([&value, rest]),
            None => filled.extend(["${", part]),
        }
    }
    filled
}

/// The same for every string in a value.
pub fn substitute_in(value: &Value, value_of: &dyn Fn(&str) -> Option<String>) -> Value {
    let filled = |inner| substitute_in(inner, value_of);
    match value {
        Value::String(text) => substitute(text, value_of).into(),
        Value::Array(items) => items.iter().map(filled).collect(),
        Value::Object(members) => members.iter().map(|(key, it)| (key, filled(it))).collect(),
        other => other.clone(),
    }
}

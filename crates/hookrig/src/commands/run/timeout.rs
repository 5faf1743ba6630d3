//! The `timeout` that a plugin's `hooks.json` gives a script.

use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

use hookrig_engine::load::PLUGIN_HOOKS;
use hookrig_files::disk::{read_decoded, real_path};
use hookrig_files::document::parse_json;
use serde_json::Value;

use super::ROOT_VARIABLE;
use super::locate::Script;

/// The script must be gone before the agent's own timeout, which the agent reports as an error.
const MARGIN: Duration = Duration::from_millis(500);

pub fn less_margin(timeout: Duration) -> Duration {
    timeout.saturating_sub(MARGIN).max(timeout / 2)
}

/// The timeout of the handler that names `script`, preferring one that has these arguments too.
///
/// The event is in stdin, which is the script's to read. So where several handlers fit, the
/// longest timeout holds here, and the agent enforces the others.
pub fn declared(script: &Script, arguments: &[OsString]) -> Option<Duration> {
    let root = script.root.as_deref()?;
    let path = root.join(PLUGIN_HOOKS);
    let file = parse_json(&path, &read_decoded(&path).ok()?, &mut Vec::new())?.root.to_value();
    let groups = file["hooks"].as_object()?.values().filter_map(Value::as_array).flatten();
    let handlers = groups.filter_map(|group| group["hooks"].as_array()).flatten();
    let real = real_path(&script.path).ok()?;
    let is_script = |path: PathBuf| real_path(path).is_ok_and(|path| path == real);
    let names_script = |word: &String| is_script(word.into()) || is_script(root.join(word));
    let fit = |handler: &Value| {
        let commands = commands(handler, &root.to_string_lossy());
        let after_script = commands
            .iter()
            .find_map(|words| Some(&words[words.iter().position(names_script)? + 1..]))?;
        let has_these_arguments = after_script.iter().map(String::as_str).eq(arguments);
        let seconds = handler["timeout"].as_f64().unwrap_or(0.0);
        let timeout = Duration::try_from_secs_f64(seconds).ok().filter(|it| !it.is_zero());
        Some((has_these_arguments, timeout.unwrap_or(Duration::MAX)))
    };
    handlers.filter_map(fit).max().map(|(_, timeout)| timeout)
}

/// The words of each command that a handler runs, with the plugin's root filled in.
fn commands(handler: &Value, root: &str) -> Vec<Vec<String>> {
    if let Some(arguments) = handler["args"].as_array() {
        let placeholder = format!("${{{ROOT_VARIABLE}}}");
        let words = arguments.iter().filter_map(Value::as_str);
        return vec![words.map(|word| word.replace(&placeholder, root)).collect()];
    }
    let line = hookrig_rules::shell::parse(handler["command"].as_str().unwrap_or_default());
    let value = |word: &hookrig_rules::shell::Word| {
        word.expand(|name| (name == ROOT_VARIABLE).then(|| root.to_owned())).unwrap_or_default()
    };
    line.commands.iter().map(|command| command.words.iter().map(value).collect()).collect()
}

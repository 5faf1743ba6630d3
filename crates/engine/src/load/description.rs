//! The line by which a hook is put up for approval.

use crate::hook::{Hook, Level, Scope};

/// The fields that change what a handler does, and that its summary leaves out.
const OPTIONS: [&str; 8] =
    ["async", "asyncRewake", "timeout", "onFailure", "once", "headers", "model", "continueOnBlock"];

/// When and how `hook` runs, and then what. `earlier` are the hooks that it takes precedence over.
pub(super) fn describe(hook: &Hook, earlier: &[Hook]) -> String {
    let mut parts = vec![hook.event.to_string()];
    if !hook.matcher.text().is_empty() {
        parts.push(hook.matcher.text().to_owned());
    }
    parts.extend(hook.handler.rule.as_ref().map(|rule| format!("if {}", rule.text())));
    parts.extend(hook.source.plugin.as_ref().map(|plugin| format!("(plugin {})", plugin.id)));
    match &hook.source.scope {
        Scope::Always => {}
        Scope::Skill { name, .. } => parts.push(format!("(skill {name})")),
        Scope::Agent { name } => parts.push(format!("(agent {name})")),
    }
    parts.extend(options(hook));
    // A copy with other options, such as `async`, would keep the user's guard from blocking.
    let is_replaced = |other: &&Hook| {
        other.source.level == Level::User
            && other.event == hook.event
            && other.definition != hook.definition
            && other.duplicate_key() == hook.duplicate_key()
    };
    let replaced = earlier.iter().find(is_replaced);
    parts.extend(replaced.map(|yours| format!("(in place of yours at {})", yours.location)));
    format!("{}: {}", parts.join(" "), hook.handler.action.summary())
}

/// The hook's options in brackets, if it has any.
pub(super) fn options(hook: &Hook) -> Option<String> {
    let option = |name| Some(format!("{name} {}", hook.definition.get(name)?));
    let options: Vec<_> = OPTIONS.into_iter().filter_map(option).collect();
    (!options.is_empty()).then(|| format!("({})", options.join(", ")))
}

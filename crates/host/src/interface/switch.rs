//! `/hooks off` and `/hooks on`. They set the same switches as `hookrig disable` and `enable`.

use hookrig_engine::configuration::Configuration;
use hookrig_engine::disabled::Disabled;
use hookrig_engine::hook::Hook;
use hookrig_engine::permissions::DeclaredRule;
use hookrig_files::store::Stored;

use super::name_of;

/// The shortest name of a hook, which is its id.
const ID_LENGTH: usize = 8;

/// Switches a hook or a rule off or on. Gives what was done, or why nothing was.
pub fn switch(configuration: &Configuration, name: &str, on: bool) -> Result<String, String> {
    let mut rules = configuration.permissions.declared.iter();
    let is_named = |rule: &DeclaredRule| rule.id() == name || rule.fingerprint() == name;
    let rule = rules.rfind(|rule| is_named(rule) && rule.has_switch());
    let (what, fingerprint, hook) = if let Some(rule) = rule {
        (format!("the {} rule {}", rule.behavior().name(), rule.text()), rule.fingerprint(), None)
    } else {
        let hook = find(configuration, name)?;
        let what = format!("the {} hook {}", hook.event, name_of(hook));
        (what, hook.fingerprint.clone(), Some(hook))
    };
    if !on && hook.is_some_and(|hook| configuration.settings.is_managed(hook)) {
        return Err(format!("This machine's managed policy requires {what}, so it stays on."));
    }
    let change = |disabled: &mut Disabled| {
        if !on {
            disabled.hooks.insert(fingerprint);
            return format!("Switched off {what}, in every project and session.");
        }
        let was_off = disabled.hooks.remove(&fingerprint);
        match hook.map(|hook| &hook.source.plugin) {
            None if std::mem::take(&mut disabled.rules) => {
                "Switched on the permission rules.".to_owned()
            }
            Some(Some(plugin)) if disabled.plugins.remove(&plugin.id) => {
                format!("Switched on the hooks of the plugin {}.", plugin.name)
            }
            _ if was_off => format!("Switched on {what}."),
            _ => format!("You had not switched off {what}."),
        }
    };
    Disabled::update(&configuration.places.state, change)
        .map_err(|error| format!("Nothing was switched: {error}"))
}

/// The hook whose fingerprint starts with `name`.
fn find<'a>(configuration: &'a Configuration, name: &str) -> Result<&'a Hook, String> {
    let is_named = |hook: &&Hook| name.len() >= ID_LENGTH && hook.fingerprint.starts_with(name);
    let mut named = configuration.hooks.iter().map(|hook| &**hook).filter(is_named);
    let hook = named
        .next()
        .ok_or_else(|| format!("No hook or rule that you can switch has the id {name:?}."))?;
    if named.any(|other| other.fingerprint != hook.fingerprint) {
        return Err(format!("Several hooks have the id {name}. Use the menu in a terminal."));
    }
    Ok(hook)
}

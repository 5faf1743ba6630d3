//! The switches that keep a sound, trusted hook from running.

use crate::configuration::Settings;
use crate::disabled::Disabled;
use crate::handler::Action;
use crate::hook::{Cause, Hook, Level, Obstacle};
use hookrig_files::finding::Location;
use hookrig_rules::allows_url;
use hookrig_rules::shell::quote;

pub fn switched_off(
    hook: &Hook,
    settings: &Settings,
    disabled: &Disabled,
    program: &str,
) -> Option<Obstacle> {
    let plugin = hook.source.plugin.as_ref();
    let managed = settings.is_managed(hook);
    match &settings.disabled_at {
        Some((location, Level::Policy)) => return Some(by_policy("disableAllHooks", location)),
        Some((location, _)) if !managed => {
            let reason = format!("disableAllHooks is set at {location}");
            return Some(Obstacle::new(Cause::Disabled, reason, "Remove that setting"));
        }
        _ => {}
    }
    if !managed {
        if let Some(location) = &settings.managed_only_at {
            return Some(by_policy("allowManagedHooksOnly", location));
        }
        if let (Some(location), None) = (&settings.plugin_only_at, plugin) {
            return Some(by_policy("strictPluginOnlyCustomization", location));
        }
        if let Some(name) = disabled.switch_of(hook) {
            return Some(by_user("you disabled it", program, name));
        }
    }
    match (&hook.handler.action, &settings.allowed_urls) {
        (Action::Http(http), Some(patterns))
            if !patterns.iter().any(|pattern| allows_url(pattern, &http.url)) =>
        {
            let reason = "its address is not in allowedHttpHookUrls";
            Some(Obstacle::new(Cause::Policy, reason, "Add the address to that list"))
        }
        _ => None,
    }
}

/// The obstacle that the managed setting `key` is.
pub fn by_policy(key: &str, location: &Location) -> Obstacle {
    let remedy = "Ask whoever manages this machine's policy";
    Obstacle::new(Cause::Policy, format!("{key} is set at {location}"), remedy)
}

/// An obstacle that `hookrig enable` takes away when it is given `argument`.
pub fn by_user(reason: &str, program: &str, argument: &str) -> Obstacle {
    Obstacle::new(Cause::Disabled, reason, format!("Run `{program} enable {}`", quote(argument)))
}

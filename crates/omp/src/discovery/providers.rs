//! OMP's switch for Claude plugins, and its opt-in to those that Claude Code installed.

use std::path::Path;

use hookrig_engine::finding::Location;
use hookrig_engine::hook::{Cause, Obstacle};
use hookrig_engine::load::Loader;
use serde_json::Value;

use super::Discovery;
use crate::wire::Providers;

const PLUGINS: &str = "claude-plugins";
const KEYS: [&str; 2] = ["enabledProviders", "disabledProviders"];

pub struct Switches {
    /// Stops every plugin.
    pub provider_off: Option<Obstacle>,
    /// Stops the plugins of Claude Code's user registry.
    pub not_opted_in: Option<Obstacle>,
}

pub fn switches(discovery: &Discovery, loader: &mut Loader) -> Switches {
    let providers = providers(discovery, loader);
    let is_off = |name: &str| providers.disabled.iter().any(|other| other == name);
    let is_on = |name: &str| providers.enabled.iter().any(|other| other == name);
    let config_dir_is_set = discovery.places.claude_variable.is_some();
    let opted_in = [PLUGINS, "claude", "*", "all"].into_iter().any(is_on)
        || (config_dir_is_set && !is_off("claude"));
    let config = discovery.folders.agent.join("config.yml");
    Switches {
        provider_off: is_off(PLUGINS).then(|| {
            let reason = format!("OMP's {PLUGINS} provider is switched off");
            Obstacle::new(
                Cause::Disabled,
                reason,
                format!("Remove {PLUGINS} from OMP's disabledProviders"),
            )
        }),
        not_opted_in: (!opted_in).then(|| {
            let reason = "it was installed in Claude Code, and waits for OMP's opt-in";
            let remedy = format!("Add {PLUGINS} to enabledProviders in {}", config.display());
            Obstacle::new(Cause::NotOptedIn, reason, remedy)
        }),
    }
}

/// The user's lists, and the project's once approved. OMP gives its own only where an overlay on
/// its command line has a say, and the project has none.
fn providers(discovery: &Discovery, loader: &mut Loader) -> Providers {
    let agent = &discovery.folders.agent;
    let user = ["config.yml", "config.yaml", "settings.json"]
        .into_iter()
        .find_map(|name| read(loader, &agent.join(name)));
    let list = |config: &Value, key: &str| Some(names(config.get(key)?, discovery));
    let mut lists =
        KEYS.map(|key| user.as_ref().and_then(|config| list(config, key)).unwrap_or_default());

    let own = &discovery.folders.project_folder;
    for name in [
        ".claude/settings.json".to_owned(),
        format!("{own}/settings.json"),
        format!("{own}/config.yml"),
    ] {
        let path = discovery.start.join(&name);
        let is_project = !loader.project().ancestry.is_empty();
        let Some(config) = read(loader, &path).filter(|_| is_project) else { continue };
        for (key, current) in KEYS.into_iter().zip(&mut lists) {
            let Some(wanted) = list(&config, key).filter(|wanted| wanted != current) else {
                continue;
            };
            let held = loader.claim_setting(
                &format!("{key} in {name}"),
                wanted.into(),
                Location::start_of(&path),
            );
            if let Some(held) = held {
                *current = names(&held, discovery);
            }
        }
    }
    let [enabled, disabled] = lists;
    discovery.host.providers.clone().unwrap_or(Providers { enabled, disabled })
}

/// A YAML or JSON file of OMP's. OMP reports the broken ones itself.
fn read(loader: &mut Loader, path: &Path) -> Option<Value> {
    let text = loader.files.read(path).ok()??;
    if path.extension().is_some_and(|extension| extension == "json") {
        serde_json::from_str(&text).ok()
    } else {
        serde_saphyr::from_str(&text).ok()
    }
}

/// The names in a list that bear on plugins. An entry may hold only below certain folders.
fn names(list: &Value, discovery: &Discovery) -> Vec<String> {
    let strings = |entry: &Value, keys: &[&str]| -> Vec<String> {
        let values = keys.iter().filter_map(|key| entry.get(key));
        let items = values
            .flat_map(|value| value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice));
        items.filter_map(Value::as_str).map(str::to_owned).collect()
    };
    let holds_here = |folder: &String| {
        let in_home = folder
            .strip_prefix('~')
            .map(|rest| discovery.places.home.join(rest.trim_start_matches('/')));
        discovery.start.starts_with(in_home.unwrap_or_else(|| discovery.start.join(folder)))
    };
    let entries = list.as_array().into_iter().flatten().flat_map(|entry| match entry.as_str() {
        Some(name) => vec![name.to_owned()],
        None if strings(entry, &["path", "paths", "pathPrefix", "pathPrefixes"])
            .iter()
            .any(holds_here) =>
        {
            strings(entry, &["values", "items", "providers"])
        }
        None => Vec::new(),
    });
    entries.filter(|name| [PLUGINS, "claude", "*", "all"].contains(&name.as_str())).collect()
}

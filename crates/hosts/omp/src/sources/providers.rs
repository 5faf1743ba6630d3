//! OMP's switch for Claude plugins, and its opt-in to those that Claude Code installed.

use std::path::Path;

use hookrig_engine::hook::{Cause, Obstacle};
use hookrig_engine::load::Loader;
use hookrig_files::finding::{Finding, Location};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::settings::{USER_FILES, names_here, parse_yaml};
use crate::setup::Omp;

const PLUGINS: &str = "claude-plugins";
const KEYS: [&str; 2] = ["enabledProviders", "disabledProviders"];

pub struct Switches {
    /// Stops every plugin.
    pub provider_off: Option<Obstacle>,
    /// Stops the plugins of Claude Code's user registry.
    pub not_opted_in: Option<Obstacle>,
}

pub fn switches(omp: &Omp, loader: &mut Loader) -> Switches {
    let [enabled, disabled] = providers(omp, loader);
    let is_off = |name: &str| disabled.iter().any(|other| other == name);
    let is_on = |name: &str| enabled.iter().any(|other| other == name);
    let config_dir_is_set = omp.places.claude_variable.is_some();
    let opted_in = [PLUGINS, "claude", "*", "all"].into_iter().any(is_on)
        || (config_dir_is_set && !is_off("claude"));
    let config = omp.folders.agent.join("config.yml");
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
            let remedy = format!(
                "Add {PLUGINS} to enabledProviders in {}, or run `{}`",
                config.display(),
                omp.adopt_command()
            );
            Obstacle::new(Cause::NotOptedIn, reason, remedy)
        }),
    }
}

/// The user's lists, then the project's once approved, then those of the user's overlays. OMP's
/// merged lists cannot serve: any project has a say in them, through many tools' files.
fn providers(omp: &Omp, loader: &mut Loader) -> [Vec<String>; 2] {
    let user = USER_FILES.iter().find_map(|name| read(loader, &omp.folders.agent.join(name)));
    let list = |config: &Value, key: &str| {
        Some(names(config.get(key).filter(|list| !list.is_null())?, omp))
    };
    let mut lists =
        KEYS.map(|key| user.as_ref().and_then(|config| list(config, key)).unwrap_or_default());

    let own = &omp.folders.project_folder;
    for name in [
        ".claude/settings.json".to_owned(),
        format!("{own}/settings.json"),
        format!("{own}/config.yml"),
    ] {
        let path = omp.start.join(&name);
        let is_project = !loader.project().ancestry.is_empty();
        let Some(config) = read(loader, &path).filter(|_| is_project) else { continue };
        for (key, current) in KEYS.into_iter().zip(&mut lists) {
            let Some(wanted) = list(&config, key).filter(|wanted| wanted != current) else {
                continue;
            };
            let held = loader.claim_setting(
                &format!("{key} in {name}"),
                &wanted.into(),
                Location::start_of(&path),
            );
            if let Some(held) = held {
                *current = names(&held, omp);
            }
        }
    }
    for overlay in omp.overlays(omp.environment.get("PI_CONFIG_FILES")) {
        let Some(config) = read(loader, &overlay) else { continue };
        for (key, current) in KEYS.into_iter().zip(&mut lists) {
            if let Some(wanted) = list(&config, key) {
                *current = wanted;
            }
        }
    }
    lists
}

/// The two lists in a YAML or JSON file of OMP's.
fn read(loader: &mut Loader, path: &Path) -> Option<Value> {
    #[derive(Deserialize, Serialize)]
    #[serde(rename_all = "camelCase")]
    struct Lists {
        enabled_providers: Option<Value>,
        disabled_providers: Option<Value>,
    }

    let text = loader.files.read(path).ok()??;
    if !text.contains("abledProviders") {
        return Some(Value::Null);
    }
    match parse_yaml::<Lists>(&text) {
        Ok(lists) => Some(json!(lists)),
        Err(error) => {
            let message = format!(
                "its provider lists cannot be read ({}), so they switch no plugin's hooks",
                error.without_snippet()
            );
            let location = Location::start_of(path);
            loader.findings.push(Finding::error("unreadable-file", location, message, "Mend it"));
            None
        }
    }
}

/// The names in a list that bear on plugins.
fn names(list: &Value, omp: &Omp) -> Vec<String> {
    let mut names = names_here(list, omp);
    names.retain(|name| [PLUGINS, "claude", "*", "all"].contains(&name.as_str()));
    names
}

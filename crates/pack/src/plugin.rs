//! The plugin's files, and writing them out with the binary.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use crate::{Machine, file};

pub const NAME: &str = "hookrig-pack";
/// The name in `marketplace.json`, under which agents install the plugin.
pub const MARKETPLACE: &str = "hookrig";
/// How agents know the installed plugin.
pub const ID: &str = "hookrig-pack@hookrig";
const MANIFEST: &str = ".claude-plugin/plugin.json";
/// An agent's list of installed plugins, in Claude Code's format.
const REGISTRY: &str = "plugins/installed_plugins.json";

macro_rules! files {
    ($($path:literal,)*) => {
        &[$(($path, include_str!(concat!("../../../plugin/", $path)))),*]
    };
}

const FILES: &[(&str, &str)] = files![
    ".claude-plugin/plugin.json",
    ".claude-plugin/marketplace.json",
    ".mcp.json",
    "agents/pack-planner.md",
    "agents/pack-reviewer.md",
    "hooks/hooks.json",
    "skills/autopilot/SKILL.md",
    "skills/cancel/SKILL.md",
    "skills/deep-interview/SKILL.md",
    "skills/ralph/SKILL.md",
    "skills/ralplan/SKILL.md",
    "skills/ultragoal/SKILL.md",
    "skills/ultrawork/SKILL.md",
    "skills/wiki/SKILL.md",
];

/// Writes the whole plugin into `folder`, which must be new, empty or an earlier export.
pub fn export(folder: &Path, binary: &Path) -> Result<()> {
    let is_empty = folder.read_dir().map_or(true, |mut entries| entries.next().is_none());
    ensure!(
        is_empty || read_or_empty(&folder.join(MANIFEST))["name"] == NAME,
        "{} holds other files; name a new or empty folder",
        folder.display()
    );
    for (name, content) in FILES {
        replace(&folder.join(name), |draft| fs::write(draft, content))?;
        let skill = name.strip_prefix("skills/").and_then(|rest| rest.strip_suffix("/SKILL.md"));
        if let Some(skill) = skill {
            let path = folder.join(format!("commands/{skill}.md"));
            replace(&path, |draft| fs::write(draft, command(skill, content)))?;
        }
    }
    let program = folder.join(format!("bin/hookrig{}", std::env::consts::EXE_SUFFIX));
    replace(&program, |draft| {
        fs::copy(binary, draft)?;
        // Windows lets a running program be moved, but not replaced.
        if cfg!(windows) {
            let _ = fs::rename(&program, program.with_extension("old"));
        }
        Ok(())
    })
}

/// A skill's slash command. It holds the skill's whole text, because in Claude Code 2.1.358 a
/// command hides the skill of the same name, from the Skill tool too.
fn command(name: &str, skill: &str) -> String {
    format!("{}\n$ARGUMENTS\n", skill.replacen(&format!("name: {name}\n"), "", 1))
}

/// Renaming lets a running session keep the old binary, and never shows it half a file.
fn replace(path: &Path, write: impl FnOnce(&Path) -> std::io::Result<()>) -> Result<()> {
    let draft = path.with_extension("draft");
    let written = path.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| write(&draft));
    written
        .and_then(|()| fs::rename(&draft, path))
        .with_context(|| format!("cannot write {}", path.display()))
}

/// The folders from which an agent's sessions now run the plugin, by the registry in its folder.
pub fn installations(agent_folder: &Path) -> Vec<PathBuf> {
    let registry = read_or_empty(&agent_folder.join(REGISTRY));
    let installs = registry["plugins"][ID].as_array().into_iter().flatten();
    let folders = installs.filter_map(|install| install["installPath"].as_str());
    folders.map(PathBuf::from).filter(|folder| folder.is_dir()).collect()
}

fn read_or_empty(path: &Path) -> Value {
    file::read_object(path).unwrap_or_default().into()
}

/// The first of the agents' files by which oh-my-claudecode is installed and not disabled.
/// `agent_folders` are searched beside Claude Code's.
pub fn file_with_omc(machine: &Machine, agent_folders: &[PathBuf]) -> Option<PathBuf> {
    const NAMES: [&str; 2] = ["oh-my-claudecode", "oh-my-claude-sisyphus"];
    let entries_of_omc = |plugins: &Value| {
        let mut entries = plugins.as_object().cloned().unwrap_or_default();
        entries.retain(|id, _| id.split('@').next().is_some_and(|name| NAMES.contains(&name)));
        entries
    };

    let settings_file = machine.places.claude.join("settings.json");
    let settings = read_or_empty(&settings_file);
    let switches = entries_of_omc(&settings["enabledPlugins"]);
    // Installed from npm, it is no plugin, and the settings run its scripts.
    let hooks = settings["hooks"].to_string();
    let has_hooks = hooks.split(['/', '\\']).any(|folder| NAMES.contains(&folder));
    if has_hooks || switches.values().any(|switch| switch == true) {
        return Some(settings_file);
    }
    let folders = [&machine.places.claude].into_iter().chain(agent_folders);
    let mut lists = folders.map(|folder| folder.join(REGISTRY));
    lists.find(|list| {
        entries_of_omc(&read_or_empty(list)["plugins"]).iter().any(|(id, installs)| {
            let is_off_in_settings =
                list.starts_with(&machine.places.claude) && switches.contains_key(id);
            let is_off_in_list = installs.as_array().is_some_and(|installs| {
                !installs.is_empty() && installs.iter().all(|install| install["enabled"] == false)
            });
            !is_off_in_settings && !is_off_in_list
        })
    })
}

#[cfg(test)]
mod tests {
    use hookrig_protocol::Event;
    use hookrig_protocol::events::SetupTrigger;

    use super::*;
    use crate::hooks::{setup_timeout, timeout};

    fn json(name: &str) -> Value {
        serde_json::from_str(FILES.iter().find(|(path, _)| *path == name).unwrap().1).unwrap()
    }

    #[test]
    fn the_manifests_carry_this_name_and_version() {
        let (manifest, marketplace) = (json(MANIFEST), json(".claude-plugin/marketplace.json"));
        assert_eq!(
            [&manifest["name"], &marketplace["plugins"][0]["name"], &marketplace["name"]],
            [NAME, NAME, MARKETPLACE]
        );
        assert_eq!(ID, format!("{NAME}@{MARKETPLACE}"));
        assert_eq!(manifest["version"], env!("CARGO_PKG_VERSION"));
    }

    #[test]
    fn every_declared_timeout_is_the_one_that_the_deadline_allows_for() {
        for (event, groups) in json("hooks/hooks.json")["hooks"].as_object().unwrap() {
            let event: Event = event.parse().unwrap();
            for group in groups.as_array().unwrap() {
                let expected = match group["matcher"].as_str() {
                    Some("init") => setup_timeout(SetupTrigger::Init),
                    Some("maintenance") => setup_timeout(SetupTrigger::Maintenance),
                    _ if event == Event::Stop => timeout(event) + crate::config::MAX_UNTIL_SECONDS,
                    _ => timeout(event),
                };
                assert_eq!(group["hooks"][0]["timeout"], expected, "{event}");
            }
        }
    }
}

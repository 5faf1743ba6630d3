//! Claude Code calls a plugin's agents and skills `plugin:name`, and OMP just `name`.

use std::path::{Path, PathBuf};

use hookrig_engine::configuration::Configuration;
use hookrig_engine::load::MANIFEST;
use hookrig_files::disk::{is_markdown, read_text, readable_entries};
use hookrig_files::document::read_json;
use hookrig_host::tools::input::one_or_many;
use serde_json::Value;

pub fn agent(name: &str, configuration: &Configuration) -> Option<String> {
    let own =
        [configuration.project_dir.join(".omp"), configuration.places.home.join(".omp/agent")];
    qualify(name, configuration, &own, "agents", |entry| {
        is_markdown(entry).then(|| entry.to_owned())
    })
}

pub fn skill(name: &str, configuration: &Configuration) -> Option<String> {
    let (project, places) = (&configuration.project_dir, &configuration.places);
    let own = [
        project.join(".omp"),
        project.join(".claude"),
        places.home.join(".omp/agent"),
        places.claude.clone(),
    ];
    qualify(name, configuration, &own, "skills", |entry| Some(entry.join("SKILL.md")))
}

/// `plugin:name`, if a plugin defines the name and none of the user's `own` folders, which OMP
/// prefers, does. `file_of` gives the definition for an entry of the `subfolder`.
fn qualify(
    name: &str,
    configuration: &Configuration,
    own: &[PathBuf],
    subfolder: &str,
    file_of: impl Fn(&Path) -> Option<PathBuf>,
) -> Option<String> {
    let is_named = |entry: PathBuf| {
        let Some(text) = file_of(&entry).and_then(|file| read_text(&file).ok()) else {
            return false;
        };
        declared_name(&text).or(entry.file_stem().and_then(|stem| stem.to_str())) == Some(name)
    };
    let defines = |root: &Path| {
        let mut folders = listed_in_manifest(root, subfolder);
        folders.push(root.join(subfolder));
        folders.iter().any(|folder| readable_entries(folder).chain([folder.clone()]).any(is_named))
    };
    let plugin = configuration.plugins.iter().find(|plugin| defines(&plugin.root))?;
    (!own.iter().any(|folder| defines(folder))).then(|| format!("{}:{name}", plugin.name))
}

/// The further paths that a plugin's manifest gives under `key`, as one string or a list.
fn listed_in_manifest(root: &Path, key: &str) -> Vec<PathBuf> {
    let manifest = read_json(&root.join(MANIFEST));
    one_or_many(&manifest[key])
        .iter()
        .filter_map(Value::as_str)
        .map(|path| root.join(path))
        .collect()
}

/// The `name` in a header. Many headers are not valid YAML, and OMP loads them all the same.
fn declared_name(text: &str) -> Option<&str> {
    let mut header = text.lines().skip(1).take_while(|line| line.trim_end() != "---");
    header.find_map(|line| Some(line.strip_prefix("name:")?.trim().trim_matches(['"', '\''])))
}

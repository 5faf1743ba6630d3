//! What a host uses of the user's Claude Code set-up beside hooks and rules, and what it does not.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::{fs, io};

use hookrig_engine::configuration::{Configuration, FileKind};
use hookrig_files::disk::{canonical, if_present, paths_in, read_bytes};
use hookrig_files::document::{Document, parse_json};
use hookrig_files::environment::Places;
use serde::Serialize;
use serde_json::Value;

pub const NO_EQUIVALENT: &str = "no equivalent";

/// The keys of settings that hookrig applies, or that mean nothing outside their file.
const APPLIED: [&str; 15] = [
    "$schema",
    "hooks",
    "env",
    "disableAllHooks",
    "disableSkillShellExecution",
    "allowedHttpHookUrls",
    "httpHookAllowedEnvVars",
    "enabledPlugins",
    "pluginConfigs",
    "allowManagedHooksOnly",
    "allowManagedPermissionRulesOnly",
    "strictPluginOnlyCustomization",
    "permissions.allow",
    "permissions.ask",
    "permissions.deny",
];

/// Claude Code keeps the history of every project in `.claude.json`, so it can be large.
const STATE_FILE_LIMIT: u64 = 256 * 1024 * 1024;

/// What adopting the set-up, or undoing that, has done.
#[derive(Debug, Default)]
pub struct Changes {
    /// A sentence for each change.
    pub made: Vec<String>,
    /// Why each of the others could not be made.
    pub failed: Vec<String>,
}

impl Changes {
    /// Notes how one step ended. It gives no sentence if there was nothing to do.
    pub fn note(&mut self, step: Result<Option<String>, String>) {
        match step {
            Ok(sentence) => self.made.extend(sentence),
            Err(why) => self.failed.push(why),
        }
    }
}

/// A part of the set-up that the agent does not use. This is in `doctor --json`.
#[derive(Debug, Serialize)]
pub struct Unused {
    pub name: String,
    pub file: PathBuf,
    /// What to do about it, or [`NO_EQUIVALENT`].
    pub remedy: String,
    /// `install --adopt` would switch it on.
    pub adoptable: bool,
}

impl Unused {
    pub fn new(name: &str, file: &Path, remedy: impl Into<String>) -> Self {
        Self {
            name: name.to_owned(),
            file: file.to_owned(),
            remedy: remedy.into(),
            adoptable: false,
        }
    }
}

/// Each key of the loaded settings files that hookrig does not apply. `remedy` knows the agent's
/// own way to the same effect.
pub fn unused_settings(
    configuration: &Configuration,
    remedy: impl Fn(&str) -> Option<String>,
) -> Vec<Unused> {
    let files = configuration.loaded.iter().filter(|file| file.kind == FileKind::Settings);
    let documents = files.filter_map(|it| parse_json(&it.path, it.text.as_ref()?, &mut Vec::new()));
    let mut unused = Vec::new();
    for document in documents {
        for key in keys(&document).iter().filter(|key| !APPLIED.contains(&key.as_str())) {
            let remedy = remedy(key).unwrap_or_else(|| NO_EQUIVALENT.to_owned());
            unused.push(Unused::new(key, document.path(), remedy));
        }
    }
    unused
}

/// The keys of a settings file, with those inside `permissions` one by one.
fn keys(document: &Document) -> Vec<String> {
    let members = document.root.members().unwrap_or_default().iter();
    let keys = members.flat_map(|member| match (member.key.as_str(), member.value.members()) {
        ("permissions", Some(inner)) => {
            inner.iter().map(|it| format!("permissions.{}", it.key)).collect()
        }
        (key, _) => vec![key.to_owned()],
    });
    keys.collect()
}

pub fn has_content(path: &Path) -> bool {
    path.is_file() || paths_in(path).is_ok_and(|entries| !entries.is_empty())
}

/// `.claude.json`, which holds the user's MCP servers.
pub fn state_file(places: &Places) -> (PathBuf, Value) {
    let folder = if places.claude_variable.is_some() { &places.claude } else { &places.home };
    let file = folder.join(".claude.json");
    let bytes = read_bytes(&file, STATE_FILE_LIMIT).unwrap_or_default();
    (file, serde_json::from_slice(&bytes).unwrap_or_default())
}

pub fn has_servers(owner: &Value) -> bool {
    owner["mcpServers"].as_object().is_some_and(|servers| !servers.is_empty())
}

/// Replaces a file whole. It keeps its permissions, and a link to it stays a link.
pub fn replace(file: &Path, text: &str) -> io::Result<()> {
    let file = canonical(file);
    let mut draft = tempfile::NamedTempFile::new_in(file.parent().unwrap_or(&file))?;
    draft.write_all(text.as_bytes())?;
    if let Some(old) = if_present(fs::metadata(&file))? {
        if old.permissions().readonly() {
            return Err(io::Error::other("it is read-only"));
        }
        draft.as_file().set_permissions(old.permissions())?;
    }
    draft.as_file().sync_all()?;
    draft.persist(&file).map(drop).map_err(|failure| failure.error)
}

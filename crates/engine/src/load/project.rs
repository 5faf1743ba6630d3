//! Which folder is the project.

use std::path::{Path, PathBuf};

use crate::declaration::first_event;
use crate::document::{Node, parse_json};
use crate::environment::Places;
use crate::files::{Files, canonical};

pub const SHARED_SETTINGS: &str = ".claude/settings.json";
pub const LOCAL_SETTINGS: &str = ".claude/settings.local.json";
pub const AGENTS_HOOKS: &str = ".agents/hooks.json";

#[derive(Clone, Debug)]
pub struct Project {
    /// The nearest folder with hook settings, or else the start folder.
    pub dir: PathBuf,
    /// The start folder and its parents up to the repository's root, without the home folder.
    pub ancestry: Vec<PathBuf>,
    /// The folders above `dir` that have hook settings too, nearest first.
    pub(super) outer: Vec<PathBuf>,
}

impl Project {
    pub(super) fn find(start: &Path, places: &Places, files: &mut Files) -> Self {
        let home = canonical(&places.home);
        let below_home = start.ancestors().take_while(|folder| canonical(folder) != home);
        let mut ancestry: Vec<PathBuf> = below_home.map(Path::to_owned).collect();
        let repository = ancestry.iter().position(|folder| folder.join(".git").exists());
        ancestry.truncate(repository.unwrap_or(0) + 1);

        let mut with_hooks =
            ancestry.iter().filter(|folder| has_hook_settings(folder, files)).cloned();
        let dir = with_hooks.next().unwrap_or_else(|| start.to_owned());
        let outer = with_hooks.collect();
        Self { dir, ancestry, outer }
    }
}

/// Settings without hooks do not count: Claude Code leaves those wherever a permission was given.
/// A broken file does, so that it gets named.
fn has_hook_settings(folder: &Path, files: &mut Files) -> bool {
    [SHARED_SETTINGS, LOCAL_SETTINGS, AGENTS_HOOKS].into_iter().any(|name| {
        let path = folder.join(name);
        let document = match files.read(&path) {
            Ok(None) => return false,
            Ok(Some(text)) => parse_json(&path, &text, &mut Vec::new()),
            Err(_) => None,
        };
        document.is_none_or(|document| match name {
            AGENTS_HOOKS => has_claude_shape(&document.root),
            _ => document
                .root
                .get("hooks")
                .is_some_and(|hooks| hooks.members().is_none_or(|m| !m.is_empty())),
        })
    })
}

/// Several tools claim `.agents/hooks.json`, each with a format of its own.
pub(super) fn has_claude_shape(root: &Node) -> bool {
    root.get("hooks").and_then(first_event).is_some()
}

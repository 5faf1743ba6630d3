//! Which folder is the project.

use std::path::{Path, PathBuf};

use crate::declaration::first_event;
use crate::worktrees::Worktrees;
use hookrig_files::disk::{Files, canonical};
use hookrig_files::document::{Node, parse_json};
use hookrig_files::environment::Places;

pub const SHARED_SETTINGS: &str = ".claude/settings.json";
const LOCAL_SETTINGS: &str = ".claude/settings.local.json";
pub const AGENTS_HOOKS: &str = ".agents/hooks.json";

#[derive(Clone, Debug)]
pub struct Project {
    /// The nearest folder with hook settings, or else the start folder.
    pub dir: PathBuf,
    /// The start folder and its parents up to the repository's root, without the home folder.
    pub ancestry: Vec<PathBuf>,
    /// The folders above `dir` that have hook settings too, nearest first.
    pub(super) outer: Vec<PathBuf>,
    pub worktrees: Worktrees,
    home: PathBuf,
}

impl Project {
    pub(super) fn find(start: &Path, places: &Places, files: &mut Files) -> Self {
        let home = canonical(&places.home);
        let below_home = start.ancestors().take_while(|folder| canonical(folder) != home);
        let mut ancestry: Vec<PathBuf> = below_home.map(Path::to_owned).collect();
        let repository = ancestry.iter().position(|folder| folder.join(".git").exists());
        ancestry.truncate(repository.unwrap_or(0) + 1);

        let worktrees = ancestry.last().map(|root| Worktrees::of(root)).unwrap_or_default();
        let project = Self { dir: start.to_owned(), ancestry, outer: Vec::new(), worktrees, home };
        let mut with_hooks = project.ancestry.iter().filter(|folder| {
            let own = [SHARED_SETTINGS, AGENTS_HOOKS].map(|name| folder.join(name));
            let mut all = own.into_iter().chain(project.local_settings(folder));
            all.any(|path| has_hook_settings(&path, files))
        });
        let dir = with_hooks.next().map_or(start, PathBuf::as_path).to_owned();
        let outer = with_hooks.cloned().collect();
        Self { dir, outer, ..project }
    }

    /// A folder's local settings. Git ignores that file, so a worktree also gets the one of the
    /// main checkout. That one comes last, as it has the last word in Claude Code.
    pub(super) fn local_settings(&self, folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
        let in_main = self.worktrees.in_main(folder).filter(|folder| *folder != self.home);
        [Some(folder.to_owned()), in_main].into_iter().flatten().map(|it| it.join(LOCAL_SETTINGS))
    }
}

/// Settings without hooks do not count: Claude Code leaves those wherever a permission was given.
/// A broken file does, so that it gets named.
fn has_hook_settings(path: &Path, files: &mut Files) -> bool {
    let document = match files.read(path) {
        Ok(None) => return false,
        Ok(Some(text)) => parse_json(path, &text, &mut Vec::new()),
        Err(_) => None,
    };
    document.is_none_or(|document| {
        if path.ends_with(AGENTS_HOOKS) {
            return has_claude_shape(&document.root);
        }
        let hooks = document.root.get("hooks");
        hooks.is_some_and(|hooks| hooks.members().is_none_or(|events| !events.is_empty()))
    })
}

/// Several tools claim `.agents/hooks.json`, each with a format of its own.
pub(super) fn has_claude_shape(root: &Node) -> bool {
    root.get("hooks").and_then(first_event).is_some()
}

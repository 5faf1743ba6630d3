//! One repository, and the folder outside it that holds its state.

use std::path::{Path, PathBuf};

use crate::file::resolved;
use crate::state::Store;
use crate::{Machine, fingerprint, worktree};

pub struct Project {
    pub(crate) machine: Machine,
    /// The checkout's top folder, with links resolved.
    pub(crate) root: PathBuf,
    /// The repository's main checkout. All of its worktrees share one store.
    repository: PathBuf,
    pub(crate) store: Store,
}

impl Project {
    /// The project that `cwd` is in.
    ///
    /// While `cwd` stays below the project in which the session started, it is that project, so
    /// a visit to a subfolder or a submodule does not lose a loop.
    pub fn find(machine: &Machine, cwd: &Path) -> Self {
        let cwd = resolved(cwd);
        let started_in = machine.environment.folder("CLAUDE_PROJECT_DIR");
        let started_in = started_in.map(|folder| worktree::top(&resolved(&folder)));
        let root =
            started_in.filter(|root| cwd.starts_with(root)).unwrap_or_else(|| worktree::top(&cwd));
        Self::at(machine, root)
    }

    pub(crate) fn at(machine: &Machine, root: PathBuf) -> Self {
        let repository = worktree::main_checkout(&root);
        let store = store_named_for(machine, &repository);
        let project = Self { machine: machine.clone(), root, repository, store };
        if project.root != project.repository {
            project.migrate(&project.root);
        }
        project
    }

    /// Takes in the state that earlier releases kept for each of the repository's worktrees.
    pub fn migrate_worktrees(&self) {
        for checkout in worktree::linked(&self.repository) {
            self.migrate(&checkout);
        }
    }

    /// What cannot be moved stays where it is, and is tried again the next time.
    fn migrate(&self, checkout: &Path) {
        if let Err(error) = self.store.absorb(&store_named_for(&self.machine, checkout), checkout) {
            eprintln!("hookrig-pack: the state of a worktree was not all moved: {error:#}");
        }
    }

    /// The checkout of this repository that `cwd` is in.
    pub(crate) fn checkout_of(&self, cwd: &Path) -> PathBuf {
        let is_ours = |folder: &&Path| {
            folder.join(".git").exists() && worktree::main_checkout(folder) == self.repository
        };
        resolved(cwd).ancestors().find(is_ours).unwrap_or(&self.root).to_owned()
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    /// `path` from the root, with forward slashes, if it leads to somewhere inside the project.
    pub(crate) fn relative(&self, path: &Path) -> Option<String> {
        let path = resolved(&self.root.join(path));
        let inside = path.strip_prefix(&self.root).ok()?;
        let names = inside.iter().map(|name| name.to_str().filter(|name| *name != ".."));
        Some(names.collect::<Option<Vec<_>>>()?.join("/"))
    }
}

fn store_named_for(machine: &Machine, checkout: &Path) -> Store {
    let name = checkout.file_name().unwrap_or_default().to_string_lossy();
    let name: String =
        name.chars().filter(|&c| c.is_ascii_alphanumeric() || c == '-').take(40).collect();
    let folder = format!("{name}-{}", fingerprint::of(checkout.as_os_str().as_encoded_bytes()));
    Store { folder: machine.state().join("projects").join(folder) }
}

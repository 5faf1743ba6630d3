//! The checkouts of one git repository, read from git's own files.
//!
//! A folder counts only if the repository lists it and it points back at that listing. Anyone can
//! write one of the two, for example in an archive, but not both.

use std::path::{Path, PathBuf};

use hookrig_files::disk::{canonical, read_decoded, readable_entries, real_path, tidy};

/// One checkout, and the others of its repository. Outside a repository there are none.
#[derive(Clone, Debug, Default)]
pub struct Worktrees {
    /// The root of this checkout, as the caller spelt it.
    root: PathBuf,
    /// The main checkout, if that is another one. A bare repository has none.
    main: Option<PathBuf>,
    /// The roots of all the other checkouts, the main one first.
    others: Vec<PathBuf>,
}

impl Worktrees {
    /// Those of the checkout whose root is `root`.
    pub fn of(root: &Path) -> Self {
        let alone = Self { root: root.to_owned(), ..Self::default() };
        let Some(own) = git_folder(root) else { return alone };
        let listing = own.parent().filter(|parent| parent.ends_with("worktrees"));
        let common = listing.and_then(Path::parent).filter(|_| own.join("gitdir").is_file());
        let common = common.unwrap_or(&own);
        let main = main_checkout(common);
        let mut all: Vec<_> = main.iter().cloned().chain(linked_checkouts(common)).collect();
        let real = canonical(root);
        let Some(position) = all.iter().position(|listed| *listed == real) else { return alone };
        all.remove(position);
        Self { main: main.filter(|main| *main != real), others: all, ..alone }
    }

    /// Those of the nearest checkout that holds `folder`.
    pub fn around(folder: &Path) -> Self {
        let root = folder.ancestors().find(|folder| folder.join(".git").exists());
        root.map(Self::of).unwrap_or_default()
    }

    pub fn others(&self) -> &[PathBuf] {
        &self.others
    }

    /// Where a path of this checkout is in the one at `other`.
    pub fn translate(&self, path: &Path, other: &Path) -> Option<PathBuf> {
        let relative = path.strip_prefix(&self.root).ok()?;
        Some(other.components().chain(relative.components()).collect())
    }

    /// Where a path of this checkout is in the main one, if that is another.
    pub fn in_main(&self, path: &Path) -> Option<PathBuf> {
        self.translate(path, self.main.as_ref()?)
    }

    /// Where a path of this checkout is in each of the others.
    pub fn counterparts(&self, path: &Path) -> Vec<PathBuf> {
        self.others.iter().filter_map(|other| self.translate(path, other)).collect()
    }
}

/// The folder that a checkout's `.git` is, or names.
fn git_folder(root: &Path) -> Option<PathBuf> {
    let dot_git = root.join(".git");
    if dot_git.is_dir() {
        return real_path(dot_git).ok();
    }
    let text = read_decoded(&dot_git).ok()?;
    real_path(root.join(text.strip_prefix("gitdir:")?.trim())).ok()
}

fn main_checkout(common: &Path) -> Option<PathBuf> {
    let root = if common.ends_with(".git") {
        common.parent()?.to_owned()
    } else {
        // A submodule's git folder is elsewhere, and names its checkout in `core.worktree`.
        let config = read_decoded(&common.join("config")).ok()?;
        let named = config.lines().find_map(|line| line.trim().strip_prefix("worktree = "))?;
        real_path(common.join(named.trim_matches('"'))).ok()?
    };
    (git_folder(&root)? == common).then_some(root)
}

fn linked_checkouts(common: &Path) -> Vec<PathBuf> {
    let root_of = |entry: PathBuf| {
        let dot_git = tidy(&entry.join(read_decoded(&entry.join("gitdir")).ok()?.trim_end()));
        let root = real_path(dot_git.parent()?).ok()?;
        (git_folder(&root)? == entry).then_some(root)
    };
    let mut roots: Vec<_> =
        readable_entries(common.join("worktrees")).filter_map(root_of).collect();
    roots.sort();
    roots
}

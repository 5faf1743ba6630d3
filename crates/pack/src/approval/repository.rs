//! Whether a repository's own configuration, or a submodule's, names a program for git to run.
//!
//! Even `git status` runs such programs, and a repository can arrive with that configuration
//! inside an archive, or hold a second one in a subfolder.

use std::path::{Path, PathBuf};

use hookrig_files::disk::if_present;

use super::files::Files;
use super::{index, require};
use crate::file::{self, resolved};
use crate::text::is_in;

/// More than this are not worth the wait to prove, or lead in a circle.
const MAX_REPOSITORIES: usize = 200;

pub(super) fn runs_nothing_of_its_own(files: &Files<'_>, enters_submodules: bool) -> Option<()> {
    require(
        ["GIT_DIR", "GIT_COMMON_DIR", "GIT_INDEX_FILE", "GIT_WORK_TREE", "GIT_EXTERNAL_DIFF"]
            .iter()
            .all(|name| files.environment.get(name).is_none()),
    )?;
    let mut below_root = files.cwd.ancestors().take_while(|folder| *folder != files.root);
    require(
        below_root.all(|folder| !folder.join(".git").exists() && !folder.join("HEAD").exists()),
    )?;

    let (mut pending, mut count) = (vec![files.root.to_owned()], 0);
    while let Some(top) = pending.pop() {
        count += 1;
        require(count <= MAX_REPOSITORIES)?;
        let repository = Repository::open(top)?;
        repository.runs_nothing()?;
        if enters_submodules {
            pending.extend(repository.submodules()?);
        }
    }
    Some(())
}

struct Repository {
    /// The top of the working tree, with links resolved.
    top: PathBuf,
    /// Git's folder for this working tree.
    own: PathBuf,
    /// The one that all of the repository's worktrees share.
    shared: PathBuf,
    configuration: String,
}

impl Repository {
    /// `None` if one of its files cannot be read, as git may still make something of it.
    fn open(top: PathBuf) -> Option<Self> {
        let read = |path: &Path| if_present(file::read_strictly(path)).ok();
        // In a submodule or a linked worktree, `.git` and `commondir` are files that point the way.
        let follow = |folder: &Path, pointer: &str| {
            let pointer = pointer.trim_end_matches('\n');
            (!pointer.contains('\n')).then(|| folder.join(pointer))
        };
        let mut own = top.join(".git");
        if !own.is_dir() {
            own = follow(&top, read(&own)??.strip_prefix("gitdir: ")?)?;
        }
        let shared = match read(&own.join("commondir"))? {
            Some(pointer) => follow(&own, &pointer)?,
            None => own.clone(),
        };
        let configuration = read(&shared.join("config"))??
            + "\n"
            + &read(&own.join("config.worktree"))?.unwrap_or_default();
        Some(Self { top, own, shared, configuration })
    }

    fn runs_nothing(&self) -> Option<()> {
        const SECTIONS: &str = "\
            core remote branch user submodule extensions pull push fetch init lfs gc maintenance \
            commit rerere rebase color index pack advice alias credential gui http url";
        const KEYS: &str = "fsmonitor pager alternaterefscommand partialclone promisor";
        require(!self.shared.join("hooks/post-index-change").exists())?;
        self.configuration.lines().map(str::trim).try_for_each(|line| {
            let name = name(line);
            if line.starts_with('[') {
                return require(is_in(SECTIONS, &name) && line.find(']') == Some(line.len() - 1));
            }
            require(match name.as_str() {
                "hookspath" => !self.top.join(value(line)?).join("post-index-change").exists(),
                // A submodule's configuration points back at its folder.
                "worktree" => resolved(&self.own.join(value(line)?)) == self.top,
                _ => !is_in(KEYS, &name),
            })
        })
    }

    /// The submodules that are checked out. Git goes by the index, whatever `.gitmodules` says.
    fn submodules(&self) -> Option<Vec<PathBuf>> {
        let mut lines = self.configuration.lines().map(str::trim);
        let hash_bytes = match lines.rfind(|line| name(line) == "objectformat").map(value) {
            None | Some(Some("sha1")) => 20,
            Some(Some("sha256")) => 32,
            _ => return None,
        };
        let paths = index::submodules(&self.own.join("index"), hash_bytes)?;
        let folders = paths.iter().map(|path| resolved(&self.top.join(path)));
        Some(folders.filter(|folder| folder.join(".git").exists()).collect())
    }
}

/// The section or the key that a line of configuration names.
fn name(line: &str) -> String {
    let mut parts = line.trim_start_matches('[').split([' ', '\t', '=', ']', '.']);
    parts.next().unwrap_or_default().to_lowercase()
}

/// A key's value, if it means just what it spells.
fn value(line: &str) -> Option<&str> {
    let value = line.split_once('=')?.1.trim_ascii();
    (!value.contains(['"', '\\', '#', ';', '~'])).then_some(value)
}

//! Reads configuration files, and remembers what it read so that edits can be noticed.

use std::collections::BTreeMap;
use std::fs;
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use crate::finding::{Finding, Location};
use crate::shortage::is_shortage;

/// The largest configuration file that is read.
const SIZE_LIMIT: u64 = 4 * 1024 * 1024;

/// A file's text, or `None` for a file that does not exist.
pub type Contents = Option<Arc<str>>;

/// Every file and folder that one load looked at.
#[derive(Clone, Debug, Default)]
pub struct Files {
    stamps: BTreeMap<PathBuf, Option<Stamp>>,
    pinned: BTreeMap<PathBuf, Contents>,
    refuses_links: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
struct Stamp {
    modified: Option<SystemTime>,
    length: u64,
    permissions: fs::Permissions,
}

impl Stamp {
    fn of(path: &Path) -> Option<Self> {
        let metadata = fs::metadata(path).ok()?;
        let modified = metadata.modified().ok();
        Some(Self { modified, length: metadata.len(), permissions: metadata.permissions() })
    }
}

impl Files {
    /// Uses the given text for the `pinned` files, because a ConfigChange hook refused their edit.
    pub fn with_pinned(pinned: BTreeMap<PathBuf, Contents>) -> Self {
        Self { pinned, ..Self::default() }
    }

    /// Reads and lists nothing that is a link or lies behind one. Give it canonical roots.
    pub fn without_links() -> Self {
        Self { refuses_links: true, ..Self::default() }
    }

    fn is_refused(&self, path: &Path) -> bool {
        self.refuses_links && path.ancestors().any(Path::is_symlink)
    }

    /// A file's text, as [`read_decoded`] gives it.
    pub fn read(&mut self, path: &Path) -> Result<Contents, Finding> {
        // Stamped first, so that an edit during the read shows as a change.
        self.watch(path);
        if let Some(pinned) = self.pinned.get(path) {
            return Ok(pinned.clone());
        }
        if self.is_refused(path) {
            let message = "this file is a symlink or behind one, so any hooks in it are not read";
            let remedy = "Put the real file in its place";
            return Err(Finding::error("linked-file", Location::start_of(path), message, remedy));
        }
        match read_decoded(path) {
            Ok(text) => Ok(Some(text.into())),
            Err(error) if is_absent(&error) => Ok(None),
            Err(error) => {
                if is_shortage(&error) {
                    // The file then counts as changed, so it is read again when that is possible.
                    self.stamps.insert(path.to_owned(), None);
                }
                let remedy = match error.kind() {
                    io::ErrorKind::FileTooLarge => "Move the bulk into a script",
                    _ => "Make it a readable file",
                };
                let message = format!("this file cannot be read: {error}");
                let location = Location::start_of(path);
                Err(Finding::error("unreadable-file", location, message, remedy))
            }
        }
    }

    /// A folder's entries in name order. One that does not exist has none.
    pub fn list(&mut self, folder: &Path) -> Result<Vec<PathBuf>, Finding> {
        self.watch(folder);
        if self.is_refused(folder) {
            return Ok(Vec::new());
        }
        paths_in(folder).map_err(|error| {
            let message = format!("this folder cannot be read, nor any hooks in it: {error}");
            let remedy = "Make it a readable folder";
            Finding::error("unreadable-file", Location::start_of(folder), message, remedy)
        })
    }

    /// Makes [`Files::changed`] report `path` when it is edited, created or deleted.
    pub fn watch(&mut self, path: &Path) {
        self.stamps.entry(path.to_owned()).or_insert_with(|| Stamp::of(path));
    }

    /// Every path that was looked at, whether or not it exists.
    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.stamps.keys().map(PathBuf::as_path)
    }

    pub fn was_looked_at(&self, path: &Path) -> bool {
        self.stamps.contains_key(path)
    }

    /// The paths that are no longer as they were when first looked at. While no file can be opened
    /// there are none, as loading again would then lose every guard.
    pub fn changed(&self) -> Vec<PathBuf> {
        let changed = self.stamps.iter().filter(|(path, stamp)| Stamp::of(path) != **stamp);
        let changed: Vec<_> = changed.map(|(path, _)| path.clone()).collect();
        let cannot_open = || fs::read_dir("/").is_err_and(|error| is_shortage(&error));
        if !changed.is_empty() && cannot_open() { Vec::new() } else { changed }
    }
}

fn is_absent(error: &io::Error) -> bool {
    matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory)
}

/// Turns the error for a path that does not exist into `None`, and keeps any other.
pub fn if_present<T>(result: io::Result<T>) -> io::Result<Option<T>> {
    match result {
        Err(error) if is_absent(&error) => Ok(None),
        other => other.map(Some),
    }
}

/// Whether nothing exists at `path`. A file that exists but cannot be reached is not missing.
pub fn is_missing(path: &Path) -> bool {
    fs::metadata(path).is_err_and(|error| is_absent(&error))
}

pub fn is_markdown(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "md")
}

/// Reads a file that a person wrote. A byte order mark chooses the encoding and is dropped, and a
/// byte that is not valid becomes U+FFFD.
pub fn read_decoded(path: &Path) -> io::Result<String> {
    Ok(encoding_rs::UTF_8.decode(&read_bytes(path, SIZE_LIMIT)?).0.into_owned())
}

/// Reads a file exactly, and fails on one that is not UTF-8, such as a binary file.
pub fn read_text(path: &Path) -> io::Result<String> {
    io::read_to_string(read_bytes(path, SIZE_LIMIT)?.as_slice())
}

/// Reads a regular file of at most `limit` bytes.
pub fn read_bytes(path: &Path, limit: u64) -> io::Result<Vec<u8>> {
    let metadata = fs::metadata(path)?;
    // Opening a pipe or a device could wait for ever.
    if !metadata.is_file() {
        return Err(io::Error::other("it is not a regular file"));
    }
    if metadata.len() > limit {
        let message = format!("it is larger than the limit of {} MiB", limit >> 20);
        return Err(io::Error::new(io::ErrorKind::FileTooLarge, message));
    }
    let mut bytes = Vec::new();
    fs::File::open(path)?.take(limit).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// A folder's entries in name order. A folder that does not exist has none.
pub fn paths_in(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let entries = if_present(fs::read_dir(folder))?.into_iter().flatten();
    let mut paths = entries.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
    paths.sort();
    Ok(paths)
}

/// Whatever can be read of a folder's entries, in no order.
pub fn readable_entries(folder: impl AsRef<Path>) -> impl Iterator<Item = PathBuf> {
    fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path())
}

/// A path of some settings as an absolute one, with `~` for `home` and without its `..` steps.
pub fn resolve(path: impl AsRef<Path>, base: &Path, home: &Path) -> PathBuf {
    let in_home = path.as_ref().strip_prefix("~").map(|rest| home.join(rest));
    tidy(&in_home.unwrap_or_else(|_| base.join(path)))
}

/// The path with its links resolved. On Windows it has no `\\?\` in front, after which shells and
/// the system itself no longer take `/` for a separator.
pub fn real_path(path: impl AsRef<Path>) -> io::Result<PathBuf> {
    dunce::canonicalize(path)
}

/// The path with its links resolved, or as it is if it does not exist.
pub fn canonical(path: &Path) -> PathBuf {
    real_path(path).unwrap_or_else(|_| path.to_owned())
}

/// The path without its `..` steps, whatever links are on the way.
pub fn tidy(path: &Path) -> PathBuf {
    let mut tidy = PathBuf::new();
    for component in path.components() {
        match component {
            Component::ParentDir => drop(tidy.pop()),
            other => tidy.push(other),
        }
    }
    tidy
}

#[cfg(unix)]
pub fn is_executable(path: &Path) -> bool {
    use std::os::unix::fs::PermissionsExt;
    fs::metadata(path).is_ok_and(|file| file.is_file() && file.permissions().mode() & 0o111 != 0)
}

#[cfg(not(unix))]
pub fn is_executable(path: &Path) -> bool {
    path.is_file()
}

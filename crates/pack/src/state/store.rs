//! Reads and changes a project's files so that no update is lost.
//!
//! A change holds the project's one lock, and replaces the file by renaming, so a reader needs no
//! lock and a kill leaves the old file or the new. The system frees the lock of a killed process.

use std::fmt::Display;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::file;

pub(super) const VERSION: u64 = 1;

#[derive(Clone)]
pub(crate) struct Store {
    pub(crate) folder: PathBuf,
}

/// The content of one JSON file.
pub(crate) trait Record: Serialize + DeserializeOwned + Default + Clone + PartialEq {
    const DURABILITY: Durability;
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Durability {
    /// What someone wrote down. It reaches the disk before it replaces the old file, which a
    /// power cut could otherwise leave empty.
    Lasting,
    /// What ordinary events keep rewriting, and so must not wait for the disk.
    Passing,
}

#[derive(Serialize)]
struct Versioned<'a, T> {
    version: u64,
    #[serde(flatten)]
    content: &'a T,
}

/// Proof that the project's lock is held.
pub(crate) struct Lock(File);

impl Store {
    pub(crate) fn new(folder: PathBuf) -> Self {
        Self { folder }
    }

    /// The stores of the user's other projects.
    pub(crate) fn others(&self) -> impl Iterator<Item = Self> {
        let folders = self.folder.parent().and_then(|parent| file::paths_in(parent).ok());
        folders.into_iter().flatten().filter(|folder| *folder != self.folder).map(Self::new)
    }

    /// A missing file is empty, and so is a damaged one, once it has been set aside.
    pub(crate) fn read<T: Record>(&self, name: &str) -> Result<T> {
        let path = self.folder.join(name);
        match load(&path)? {
            Some(content) => Ok(content),
            None => load_or_set_aside(&self.lock()?, &path),
        }
    }

    /// Writes only if `change` changed something, and removes a file that it emptied.
    pub(crate) fn update<T: Record, R>(
        &self,
        name: &str,
        change: impl FnOnce(&mut T) -> R,
    ) -> Result<R> {
        let path = self.folder.join(name);
        let lock = self.lock()?;
        let old: T = load_or_set_aside(&lock, &path)?;
        let mut content = old.clone();
        let outcome = change(&mut content);
        if content != old && content == T::default() {
            fs::remove_file(&path).with_context(|| format!("cannot remove {}", path.display()))?;
        } else if content != old {
            let json =
                serde_json::to_vec_pretty(&Versioned { version: VERSION, content: &content })?;
            self.replace(&lock, &path, &json, T::DURABILITY)?;
        }
        Ok(outcome)
    }

    pub(crate) fn lock(&self) -> Result<Lock> {
        let lock = || -> io::Result<Lock> {
            create_private_folder(&self.folder)?;
            let lock =
                Lock(File::options().create(true).append(true).open(self.folder.join("lock"))?);
            lock.0.lock()?;
            Ok(lock)
        };
        lock().with_context(|| format!("cannot use {}", self.folder.display()))
    }

    pub(crate) fn replace(
        &self,
        _: &Lock,
        path: &Path,
        bytes: &[u8],
        durability: Durability,
    ) -> Result<()> {
        // The lock makes one name enough, so killed writers leave no litter.
        let draft = self.folder.join("draft");
        let replace = || {
            create_private_folder(path.parent().unwrap_or(&self.folder))?;
            let mut file = File::create(&draft)?;
            file.write_all(bytes)?;
            if durability == Durability::Lasting {
                file.sync_all()?;
            }
            drop(file);
            fs::rename(&draft, path)
        };
        replace().with_context(|| format!("cannot write {}", path.display()))
    }

    /// The names, without `extension`, of the files in a subfolder that have it, in order.
    pub(crate) fn names_in(&self, subfolder: &str, extension: &str) -> Vec<String> {
        let paths = file::paths_in(&self.folder.join(subfolder)).unwrap_or_default();
        let name =
            |path: &PathBuf| Some(path.file_name()?.to_str()?.strip_suffix(extension)?.to_owned());
        let mut names: Vec<String> = paths.iter().filter_map(name).collect();
        names.sort();
        names
    }

    /// The files that were set aside.
    pub(crate) fn damaged_files(&self) -> Vec<PathBuf> {
        let in_folder = |folder: &'static str| {
            let names = self.names_in(folder, ".damaged").into_iter();
            names.map(move |name| self.folder.join(folder).join(name + ".damaged"))
        };
        in_folder("").chain(in_folder("sessions")).collect()
    }
}

/// `None` means that the file is damaged. One from a later hookrig is an error, and stays.
fn load<T: Record>(path: &Path) -> Result<Option<T>> {
    #[derive(Deserialize)]
    struct Head {
        version: u64,
    }
    let bytes = match fs::read(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Some(T::default())),
        other => other.with_context(|| format!("cannot read {}", path.display()))?,
    };
    // Some editors add a byte order mark.
    let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes);
    match serde_json::from_slice(bytes) {
        Ok(Head { version: VERSION }) => Ok(serde_json::from_slice(bytes).ok()),
        Ok(Head { version }) if version > VERSION => Err(too_new(path, version)),
        _ => Ok(None),
    }
}

pub(super) fn too_new(path: &Path, version: impl Display) -> anyhow::Error {
    anyhow!("{} has format version {version}; upgrade hookrig to use it", path.display())
}

fn load_or_set_aside<T: Record>(_: &Lock, path: &Path) -> Result<T> {
    if let Some(content) = load(path)? {
        return Ok(content);
    }
    let mut number = 1;
    let aside = loop {
        let aside = path.with_extension(format!("json.{number}.damaged"));
        if !aside.exists() {
            break aside;
        }
        number += 1;
    };
    fs::rename(path, &aside).with_context(|| format!("cannot set {} aside", path.display()))?;
    Ok(T::default())
}

/// Prompts and notes are for the user's eyes only.
fn create_private_folder(path: &Path) -> io::Result<()> {
    let mut builder = fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(path)
}

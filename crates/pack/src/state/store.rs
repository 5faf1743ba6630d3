//! Reads and changes a project's files so that no update is lost.
//!
//! All of a project's files share one lock. Unlike the engine's files, a damaged one is set aside,
//! because a hook has nobody to ask.

use std::borrow::Cow;
use std::fmt::Display;
use std::fs;
use std::io;
use std::marker::PhantomData;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};
use hookrig_files::disk::paths_in;
use hookrig_files::store::{Durability, Lock, StoreError, from_json, to_json};
use serde::Serialize;
use serde::de::DeserializeOwned;

pub(super) const VERSION: u64 = 1;

#[derive(Clone)]
pub(crate) struct Store {
    pub(crate) folder: PathBuf,
}

/// What a JSON file of the store may hold.
pub(crate) trait Record: Serialize + DeserializeOwned + Default + Clone + PartialEq {}
impl<T: Serialize + DeserializeOwned + Default + Clone + PartialEq> Record for T {}

/// One of a store's files, which holds a `T`.
pub(crate) struct JsonFile<T> {
    name: Cow<'static, str>,
    durability: Durability,
    content: PhantomData<T>,
}

impl<T> JsonFile<T> {
    pub(crate) const fn new(name: &'static str, durability: Durability) -> Self {
        Self { name: Cow::Borrowed(name), durability, content: PhantomData }
    }

    /// `name` must be safe as part of a path.
    pub(super) fn of_session(name: &str) -> Self {
        let name = format!("sessions/{name}.json").into();
        Self { name, durability: Durability::Unsynced, content: PhantomData }
    }
}

impl Store {
    /// The stores of the user's other projects.
    pub(crate) fn others(&self) -> impl Iterator<Item = Self> {
        let folders = self.folder.parent().and_then(|parent| paths_in(parent).ok());
        folders
            .into_iter()
            .flatten()
            .filter(|folder| *folder != self.folder)
            .map(|folder| Self { folder })
    }

    /// A missing file is empty, and so is a damaged one, once it has been set aside.
    pub(crate) fn read<T: Record>(&self, file: &JsonFile<T>) -> Result<T> {
        let path = self.path(file);
        match load(&path)? {
            Some(content) => Ok(content),
            None => load_or_set_aside(&self.lock()?, &path),
        }
    }

    /// Writes only if `change` changed something, and removes a file that it emptied.
    pub(crate) fn update<T: Record, R>(
        &self,
        file: &JsonFile<T>,
        change: impl FnOnce(&mut T) -> R,
    ) -> Result<R> {
        self.update_under(&self.lock()?, file, change)
    }

    /// [`Self::update`], for a change to several files under one lock.
    pub(super) fn update_under<T: Record, R>(
        &self,
        lock: &Lock,
        file: &JsonFile<T>,
        change: impl FnOnce(&mut T) -> R,
    ) -> Result<R> {
        let path = self.path(file);
        let old: T = load_or_set_aside(lock, &path)?;
        let mut content = old.clone();
        let outcome = change(&mut content);
        if content != old && content == T::default() {
            fs::remove_file(&path).with_context(|| format!("cannot remove {}", path.display()))?;
        } else if content != old {
            lock.replace(&path, &to_json(&content, VERSION)?, file.durability)
                .with_context(|| format!("cannot write {}", path.display()))?;
        }
        Ok(outcome)
    }

    pub(super) fn path<T>(&self, file: &JsonFile<T>) -> PathBuf {
        self.folder.join(&*file.name)
    }

    pub(crate) fn lock(&self) -> Result<Lock> {
        Lock::acquire(&self.folder.join("lock"), self.folder.join("draft"))
            .with_context(|| format!("cannot use {}", self.folder.display()))
    }

    /// The names, without `extension`, of the files in a subfolder that have it, in order.
    pub(crate) fn names_in(&self, subfolder: &str, extension: &str) -> Vec<String> {
        let paths = paths_in(&self.folder.join(subfolder)).unwrap_or_default();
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
    let bytes = match fs::read(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Some(T::default())),
        other => other.with_context(|| format!("cannot read {}", path.display()))?,
    };
    // Some editors add a byte order mark.
    let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes);
    match from_json(path, bytes, VERSION) {
        Err(StoreError::OtherVersion(_, found)) if found.as_u64() > Some(VERSION) => {
            Err(too_new(path, found))
        }
        parsed => Ok(parsed.ok()),
    }
}

pub(super) fn too_new(path: &Path, version: impl Display) -> anyhow::Error {
    anyhow!("{} has format version {version}; upgrade hookrig to use it", path.display())
}

fn load_or_set_aside<T: Record>(_: &Lock, path: &Path) -> Result<T> {
    if let Some(content) = load(path)? {
        return Ok(content);
    }
    let mut names =
        (1..u32::MAX).map(|number| path.with_extension(format!("json.{number}.damaged")));
    let aside = names.find(|name| !name.exists()).context("too many files were set aside")?;
    fs::rename(path, &aside).with_context(|| format!("cannot set {} aside", path.display()))?;
    Ok(T::default())
}

//! The versioned JSON files in which the engine and the pack keep their state.
//!
//! A writer holds a [`Lock`] and replaces the file by renaming. Readers therefore need no lock, and
//! a killed writer leaves either the old file or the new one.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::private::{create_private_folder, private_file};

/// One file of the state folder.
pub trait Stored: Serialize + DeserializeOwned + Default {
    const FILE_NAME: &str;
    const VERSION: u64;

    fn path(state: &Path) -> PathBuf {
        state.join(Self::FILE_NAME)
    }

    /// Reads the file; a missing one is empty.
    fn load(state: &Path) -> Result<Self, StoreError> {
        let path = Self::path(state);
        let bytes = match fs::read(&path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Self::default()),
            other => other.map_err(|error| StoreError::Io(path.clone(), error))?,
        };
        from_json(&path, encoding_rs::UTF_8.decode(&bytes).0.as_bytes(), Self::VERSION)
    }

    /// Changes the file under a lock, and replaces it whole. One that cannot be read is left alone.
    fn update<T>(state: &Path, change: impl FnOnce(&mut Self) -> T) -> Result<T, StoreError> {
        let path = Self::path(state);
        let failed = |error| StoreError::Io(path.clone(), error);
        let lock = Lock::acquire(&path.with_extension("lock"), path.with_extension("draft"));
        let lock = lock.map_err(failed)?;
        let mut stored = Self::load(state)?;
        let result = change(&mut stored);
        let json = to_json(&stored, Self::VERSION).map_err(failed)?;
        lock.replace(&path, &json, Durability::Synced).map_err(failed)?;
        Ok(result)
    }
}

/// Parses the content of the file at `path`, which must have this `version`.
pub fn from_json<T: DeserializeOwned>(
    path: &Path,
    json: &[u8],
    version: u64,
) -> Result<T, StoreError> {
    let damaged = |error| StoreError::Damaged(path.to_owned(), error);
    let value: Value = serde_json::from_slice(json).map_err(damaged)?;
    if value["version"] != version {
        return Err(StoreError::OtherVersion(path.to_owned(), value["version"].clone()));
    }
    serde_json::from_value(value).map_err(damaged)
}

/// A JSON object with a `version` before its own keys.
#[derive(Serialize, Deserialize)]
pub struct Versioned<T> {
    pub version: u64,
    #[serde(flatten)]
    pub content: T,
}

/// The JSON object of `content`, with `version` as its first key.
pub fn to_json(content: &impl Serialize, version: u64) -> io::Result<Vec<u8>> {
    Ok(serde_json::to_vec_pretty(&Versioned { version, content })?)
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Durability {
    /// The new content reaches the disk before it replaces the old, so a power cut loses neither.
    Synced,
    /// For files that ordinary events keep rewriting, which must not wait for the disk.
    Unsynced,
}

/// The right to write some files. The system frees the lock of a killed process.
#[derive(Debug)]
pub struct Lock {
    _file: File,
    /// Where new content is written first. The name is fixed, so killed writers leave no litter.
    draft: PathBuf,
}

impl Lock {
    /// Waits for the lock on the file at `path`, which is created along with its folder.
    pub fn acquire(path: &Path, draft: PathBuf) -> io::Result<Self> {
        create_private_folder(path.parent().unwrap_or(path))?;
        let file = private_file().write(true).open(path)?;
        file.lock()?;
        Ok(Self { _file: file, draft })
    }

    pub fn replace(&self, path: &Path, bytes: &[u8], durability: Durability) -> io::Result<()> {
        create_private_folder(path.parent().unwrap_or(path))?;
        let mut file = private_file().write(true).truncate(true).open(&self.draft)?;
        file.write_all(bytes)?;
        if durability == Durability::Synced {
            file.sync_all()?;
        }
        drop(file);
        fs::rename(&self.draft, path)
    }
}

#[derive(Debug, thiserror::Error)]
pub enum StoreError {
    #[error("cannot use {0}: {1}")]
    Io(PathBuf, io::Error),
    #[error("{0} is damaged ({1}); mend it or move it away")]
    Damaged(PathBuf, serde_json::Error),
    #[error("{0} has format version {1}, which this hookrig does not know; upgrade hookrig")]
    OtherVersion(PathBuf, Value),
}

//! Makes a new folder appear whole, or not at all.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use hookrig_files::disk::real_path;

use super::cannot;

const STAGING_PREFIX: &str = ".hookrig-convert-";
/// A level down, so that OMP loads no half of it if the parent is an extensions folder.
const DRAFT: &str = "draft";
const LOCK: &str = "lock";

/// A place where a folder may be made.
#[derive(Debug)]
pub struct Destination {
    parent: PathBuf,
    pub path: PathBuf,
}

impl Destination {
    pub fn check(out: &Path, source_root: &Path) -> Result<Self> {
        let out = std::path::absolute(out).with_context(cannot("use", out))?;
        let (parent, name) = out.parent().zip(out.file_name()).ok_or_else(|| taken(&out))?;
        ensure!(parent.is_dir(), "{} is not a folder; make it first", parent.display());
        let parent = real_path(parent).with_context(cannot("open", parent))?;
        let path = parent.join(name);
        ensure!(
            !path.starts_with(source_root),
            "{} is inside the source root, {}; choose an --out outside",
            out.display(),
            source_root.display()
        );
        ensure!(path.symlink_metadata().is_err(), taken(&out));
        Ok(Self { parent, path })
    }

    /// Has `fill` write a draft beside the destination, and then moves that into place.
    pub fn publish(&self, fill: impl FnOnce(&Path) -> Result<()>) -> Result<()> {
        self.sweep();
        let begin = || -> io::Result<_> {
            let staging =
                tempfile::Builder::new().prefix(STAGING_PREFIX).tempdir_in(&self.parent)?;
            let lock = File::create(staging.path().join(LOCK))?;
            // Where files cannot be locked, `sweep` gets no lock either, and leaves this alone.
            let _ = lock.lock();
            fs::create_dir(staging.path().join(DRAFT))?;
            Ok((staging, lock))
        };
        let (staging, _lock) = begin().with_context(cannot("write in", &self.parent))?;
        let draft = staging.path().join(DRAFT);
        fill(&draft)?;
        match rename_to_new(&draft, &self.path) {
            Err(_) if self.path.symlink_metadata().is_ok() => Err(taken(&self.path)),
            other => other.with_context(cannot("make", &self.path)),
        }
    }

    /// Removes the drafts of runs that were killed. A run locks its draft before it makes it.
    fn sweep(&self) {
        for entry in fs::read_dir(&self.parent).into_iter().flatten().flatten() {
            let staging = entry.path();
            let is_staging = entry.file_name().to_string_lossy().starts_with(STAGING_PREFIX)
                && entry.file_type().is_ok_and(|kind| kind.is_dir())
                && staging.join(DRAFT).is_dir();
            if is_staging
                && File::open(staging.join(LOCK)).is_ok_and(|lock| lock.try_lock().is_ok())
            {
                let _ = fs::remove_dir_all(staging);
            }
        }
    }
}

fn taken(out: &Path) -> anyhow::Error {
    anyhow!("{} already exists; --out needs a new folder", out.display())
}

/// A plain rename would replace an empty folder.
fn rename_to_new(from: &Path, to: &Path) -> io::Result<()> {
    #[cfg(any(target_os = "linux", target_os = "macos"))]
    {
        use rustix::fs::{CWD, RenameFlags, renameat_with};
        use rustix::io::Errno;
        match renameat_with(CWD, from, CWD, to, RenameFlags::NOREPLACE) {
            // Network file systems lack the flag.
            Err(Errno::INVAL | Errno::NOSYS | Errno::NOTSUP) => {}
            other => return Ok(other?),
        }
    }
    if to.symlink_metadata().is_ok() {
        return Err(io::ErrorKind::AlreadyExists.into());
    }
    fs::rename(from, to)
}

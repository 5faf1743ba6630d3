//! Reads the text files that people write, and the folders that hold them.

use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

/// Memory use depends on this.
const MAX_BYTES: u64 = 1 << 20;

/// Reads text that is only shown or searched, where a stray byte should not cost the whole file.
pub(crate) fn read(path: &Path) -> io::Result<String> {
    check_size(path)?;
    Ok(normalized(&String::from_utf8_lossy(&fs::read(path)?)))
}

/// Reads text that will be stored or relied on, so that no character may be replaced.
pub(crate) fn read_strictly(path: &Path) -> io::Result<String> {
    check_size(path)?;
    Ok(normalized(&fs::read_to_string(path)?))
}

/// What a folder holds, in order. A missing folder is empty.
pub(crate) fn paths_in(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let entries = if_present(folder.read_dir())?.into_iter().flatten();
    let mut paths = entries.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
    paths.sort();
    Ok(paths)
}

/// Tells what does not exist from what cannot be read.
pub(crate) fn if_present<T>(outcome: io::Result<T>) -> io::Result<Option<T>> {
    match outcome {
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {
            Ok(None)
        }
        other => other.map(Some),
    }
}

fn check_size(path: &Path) -> io::Result<()> {
    // Opening a pipe would wait for ever.
    let metadata = path.metadata()?;
    if metadata.is_file() && metadata.len() <= MAX_BYTES {
        Ok(())
    } else {
        Err(io::Error::other("it is no regular file of at most 1 MiB"))
    }
}

fn normalized(text: &str) -> String {
    text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n")
}

//! Finds and reads the text files that people write.

use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use hookrig_files::disk::{is_missing, paths_in, read_bytes, real_path};
use hookrig_files::document::parse_loose_json;
use serde_json::{Map, Value};

/// Bounds the memory that a hook uses.
const MAX_BYTES: u64 = 1 << 20;

/// Reads text that is only shown or searched, where a stray byte should not cost the whole file.
pub(crate) fn read(path: &Path) -> io::Result<String> {
    Ok(normalized(&String::from_utf8_lossy(&read_bytes(path, MAX_BYTES)?)))
}

/// Reads text that will be stored or relied on, so that no character may be replaced.
pub(crate) fn read_strictly(path: &Path) -> io::Result<String> {
    Ok(normalized(&io::read_to_string(read_bytes(path, MAX_BYTES)?.as_slice())?))
}

/// Reads a JSON object that may have comments and trailing commas. A missing file is empty.
pub(crate) fn read_object(path: &Path) -> Result<Map<String, Value>> {
    match if is_missing(path) { Value::Null } else { parse_loose_json(&read_strictly(path)?)? } {
        Value::Object(object) => Ok(object),
        Value::Null => Ok(Map::new()),
        _ => bail!("it must hold one JSON object"),
    }
}

fn normalized(text: &str) -> String {
    text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n")
}

/// `path` with its links resolved, as far as it exists.
pub(crate) fn resolved(path: &Path) -> PathBuf {
    let resolve = |known: &Path| {
        let mut real = real_path(known).ok()?;
        real.extend(path.strip_prefix(known).ok()?);
        Some(real)
    };
    path.ancestors().find_map(resolve).unwrap_or_else(|| path.to_owned())
}

/// The Markdown files in `folder` and a few levels below, in order. A folder with a `SKILL.md`
/// is one skill, whose other files are left out.
pub(crate) fn markdown_in(folder: &Path) -> Vec<PathBuf> {
    const MAX_DEPTH: usize = 4;
    const MAX_FILES: usize = 500;
    let (mut files, mut pending) = (Vec::new(), vec![(folder.to_owned(), 0)]);
    while let Some((folder, depth)) = pending.pop().filter(|_| files.len() < MAX_FILES) {
        let skill = folder.join("SKILL.md");
        if depth > 0 && skill.is_file() {
            files.push(skill);
            continue;
        }
        for path in paths_in(&folder).unwrap_or_default() {
            if path.extension().is_some_and(|extension| extension == "md" || extension == "mdc") {
                files.push(path);
            } else if depth < MAX_DEPTH && path.is_dir() {
                pending.push((path, depth + 1));
            }
        }
    }
    files.sort();
    files
}

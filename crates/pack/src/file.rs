//! Reads the text files that people write.

use std::io;
use std::path::Path;

/// Memory use depends on this.
const MAX_BYTES: u64 = 1 << 20;

/// Reads text that is only shown or searched, where a stray byte should not cost the whole file.
pub(crate) fn read(path: &Path) -> io::Result<String> {
    Ok(normalized(&String::from_utf8_lossy(&bytes(path)?)))
}

/// Reads text that will be stored or relied on, so that no character may be replaced.
pub(crate) fn read_strictly(path: &Path) -> io::Result<String> {
    Ok(normalized(str::from_utf8(&bytes(path)?).map_err(|_| not_utf8())?))
}

fn bytes(path: &Path) -> io::Result<Vec<u8>> {
    // Opening a pipe would wait for ever.
    let metadata = path.metadata()?;
    if !metadata.is_file() || metadata.len() > MAX_BYTES {
        return Err(io::Error::other("it is no regular file of at most 1 MiB"));
    }
    let bytes = std::fs::read(path)?;
    if bytes.contains(&0) { Err(not_utf8()) } else { Ok(bytes) }
}

fn not_utf8() -> io::Error {
    io::Error::other("it is not UTF-8 text; save it as UTF-8")
}

fn normalized(text: &str) -> String {
    text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n")
}

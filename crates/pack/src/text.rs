//! Fits other people's text into the model's context, a terminal and a budget.

use std::io;
use std::path::Path;

/// The most that is read of a file that people write. Memory use depends on it.
const MAX_FILE_BYTES: u64 = 1 << 20;

/// Reads a file that a person wrote.
pub(crate) fn read(path: &Path) -> io::Result<String> {
    // Opening a pipe would wait for ever.
    let metadata = path.metadata()?;
    if !metadata.is_file() || metadata.len() > MAX_FILE_BYTES {
        return Err(io::Error::other("it is no regular file of at most 1 MiB"));
    }
    let bytes = std::fs::read(path)?;
    if bytes.contains(&0) {
        return Err(io::Error::other("it is not UTF-8 text; save it as UTF-8"));
    }
    Ok(String::from_utf8_lossy(&bytes)
        .trim_start_matches('\u{feff}')
        .replace("\r\n", "\n")
        .replace('\r', "\n"))
}

/// The start of `text`, in at most `limit` characters.
pub(crate) fn clip(text: &str, limit: usize) -> String {
    let text = text.trim();
    match text.chars().nth(limit) {
        Some(_) => text.chars().take(limit.saturating_sub(1)).chain(['…']).collect(),
        None => text.to_owned(),
    }
}

/// The end of `text`, in about `limit` characters.
pub(crate) fn tail(text: &str, limit: usize) -> String {
    let text = text.trim();
    match text.char_indices().nth_back(limit) {
        Some((at, _)) => format!("…{}", &text[at..]),
        None => text.to_owned(),
    }
}

/// `text` without the means to drive a terminal or to close the agent's wrapper around context.
pub(crate) fn inert(text: &str) -> String {
    let printable: String =
        text.chars().filter(|&c| !c.is_control() || c == '\n' || c == '\t').collect();
    printable.replace("</system-reminder", "<\\/system-reminder")
}

/// `text` as one inert line of at most `limit` characters.
pub(crate) fn line(text: &str, limit: usize) -> String {
    inert(&clip(&text.split_whitespace().collect::<Vec<_>>().join(" "), limit))
}

/// `text` as a block quote, so that none of its lines passes for one of the pack's.
pub(crate) fn quoted(text: &str) -> String {
    inert(text).lines().map(|line| format!("> {line}")).collect::<Vec<_>>().join("\n")
}

/// A heading with one item a line, or nothing when there are no items.
pub(crate) fn list(heading: &str, items: impl IntoIterator<Item = String>) -> String {
    let items: Vec<String> = items.into_iter().collect();
    if items.is_empty() { String::new() } else { format!("{heading}\n- {}", items.join("\n- ")) }
}

/// The parts that are not empty, joined.
pub(crate) fn join(parts: impl IntoIterator<Item = String>, separator: &str) -> String {
    parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(separator)
}

/// FNV-1a. Unlike the standard hasher it is the same in every release, so it can name files.
pub(crate) fn fingerprint(bytes: impl AsRef<[u8]>) -> String {
    let step = |hash: u64, byte: &u8| (hash ^ u64::from(*byte)).wrapping_mul(0x0100_0000_01b3);
    format!("{:016x}", bytes.as_ref().iter().fold(0xcbf2_9ce4_8422_2325, step))
}

/// Whether `word` is one of the space-separated words of `list`.
pub(crate) fn is_in(list: &str, word: &str) -> bool {
    list.split_ascii_whitespace().any(|known| known == word)
}

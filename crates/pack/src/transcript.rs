//! What the end of the transcript shows: how full the context is, and whether the user interrupted.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom};

use hookrig_protocol::Session;
use serde::Deserialize;

/// Transcripts grow to many megabytes, and the latest answer is near the end.
const TAIL_BYTES: u64 = 256 * 1024;

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Entry {
    subtype: Option<String>,
    is_sidechain: bool,
    message: Option<Message>,
}

#[derive(Deserialize)]
struct Message {
    usage: Option<Usage>,
}

#[derive(Deserialize)]
struct Usage {
    #[serde(rename = "input_tokens")]
    fresh: Option<u64>,
    #[serde(rename = "cache_read_input_tokens")]
    cached: Option<u64>,
    #[serde(rename = "cache_creation_input_tokens")]
    newly_cached: Option<u64>,
}

/// The share of the window that the latest request after byte `from` filled, in percent.
pub(crate) fn context_percent(session: &Session, from: u64) -> Option<u64> {
    let window = session.context_window?.size?;
    let tail = tail(session, from)?;
    let lines = tail.rsplit(|&byte| byte == b'\n');
    let entries = lines.filter_map(|line| serde_json::from_slice::<Entry>(line).ok());
    let usage = entries
        .take_while(|entry| entry.subtype.as_deref() != Some("compact_boundary"))
        .filter(|entry| !entry.is_sidechain)
        .find_map(|entry| entry.message?.usage)?;
    let counts = [usage.fresh, usage.cached, usage.newly_cached];
    let tokens = counts.into_iter().flatten().fold(0, u64::saturating_add);
    tokens.saturating_mul(100).checked_div(window)
}

pub(crate) fn length(session: &Session) -> u64 {
    let metadata = session.transcript_path.metadata().ok();
    metadata.filter(std::fs::Metadata::is_file).map_or(0, |file| file.len())
}

/// Whether the agent has recorded an interruption after byte `from`.
pub(crate) fn was_interrupted(session: &Session, from: u64) -> bool {
    // Inside a tool's output these quotation marks would be escaped.
    const MARK: &str = r#""text":"[Request interrupted by user"#;
    tail(session, from).is_some_and(|tail| String::from_utf8_lossy(&tail).contains(MARK))
}

fn tail(session: &Session, from: u64) -> Option<Vec<u8>> {
    let length = Some(length(session)).filter(|&length| length > from)?;
    let mut file = File::open(&session.transcript_path).ok()?;
    file.seek(SeekFrom::Start(length.saturating_sub(TAIL_BYTES).max(from))).ok()?;
    let mut tail = Vec::new();
    file.take(TAIL_BYTES).read_to_end(&mut tail).ok()?;
    Some(tail)
}

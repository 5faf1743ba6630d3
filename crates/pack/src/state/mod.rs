//! What the pack remembers about a project: plain, versioned files outside the repository.

pub(crate) mod memory;
mod migration;
pub(crate) mod mode;
pub(crate) mod notepad;
pub(crate) mod parked;
pub(crate) mod session;
mod store;
pub(crate) mod usage;
pub(crate) mod wiki;

use std::time::{SystemTime, UNIX_EPOCH};

use hookrig_files::store::Durability;
pub(crate) use store::{JsonFile, Record, Store};

pub(crate) const MINUTE: u64 = 60_000;
pub(crate) const HOUR: u64 = 60 * MINUTE;
pub(crate) const DAY: u64 = 24 * HOUR;

/// Milliseconds since 1970, which is how every stored time is written.
pub(crate) fn now() -> u64 {
    let since = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default();
    u64::try_from(since.as_millis()).unwrap_or(u64::MAX)
}

pub(crate) fn age(time: u64) -> u64 {
    now().saturating_sub(time)
}

/// Moves `item` to the end of `recent`, which keeps its last `limit` items.
pub(crate) fn push_recent<T: PartialEq>(recent: &mut Vec<T>, item: T, limit: usize) {
    recent.retain(|known| *known != item);
    recent.push(item);
    recent.drain(..recent.len().saturating_sub(limit));
}

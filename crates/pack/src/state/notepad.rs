//! The notepad: what the model writes down for its later self.

use serde::{Deserialize, Serialize};

use super::{DAY, Durability, JsonFile, age, now};
use crate::text;

pub(crate) const FILE: JsonFile<Notepad> = JsonFile::new("notepad.json", Durability::Synced);
pub(crate) const MAX_PRIORITY_CHARS: usize = 500;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Notepad {
    /// Given to every session, before the other notes.
    pub(crate) priority: String,
    /// Kept for seven days.
    pub(crate) working: Vec<Note>,
    /// Kept for good.
    pub(crate) manual: Vec<Note>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Note {
    pub(crate) text: String,
    pub(crate) written: u64,
}

/// Adds a note, unless it is empty or there already. Returns whether it did.
pub(crate) fn add(notes: &mut Vec<Note>, text: &str) -> bool {
    let text = text.trim();
    let is_new = !text.is_empty() && notes.iter().all(|note| note.text != text);
    if is_new {
        notes.push(Note { text: text.to_owned(), written: now() });
    }
    is_new
}

/// The notes as lines of at most `limit` characters, newest first.
pub(crate) fn lines(notes: &[Note], limit: usize) -> impl Iterator<Item = String> {
    notes.iter().rev().map(move |note| text::line(&note.text, limit))
}

impl Notepad {
    /// Drops the working notes that are past their week, and returns how many.
    pub(crate) fn prune(&mut self) -> usize {
        self.working.extract_if(.., |note| age(note.written) > 7 * DAY).count()
    }

    /// A note that is there already begins its week again.
    pub(crate) fn add_working(&mut self, text: &str) -> bool {
        self.prune();
        let is_new = self.working.extract_if(.., |note| note.text == text.trim()).count() == 0;
        add(&mut self.working, text) && is_new
    }

    pub(crate) fn add_manual(&mut self, text: &str) -> bool {
        add(&mut self.manual, text)
    }

    /// Adds lines to the priority note, or else gives them to `overflow`.
    pub(crate) fn add_priority(
        &mut self,
        text: &str,
        overflow: fn(&mut Self, &str) -> bool,
    ) -> bool {
        if text.trim().is_empty() || text::holds_whole(&self.priority, text, "\n") {
            return false;
        }
        let joined = text::join([&self.priority, text.trim()], "\n");
        if joined.chars().count() > MAX_PRIORITY_CHARS {
            return overflow(self, text);
        }
        self.priority = joined;
        true
    }

    /// The priority note, then the others with each cut to `limit` characters.
    pub(crate) fn sections(mut self, limit: usize) -> [String; 3] {
        self.prune();
        let priority = (!self.priority.is_empty())
            .then(|| format!("Priority note:\n{}", text::quoted(&self.priority)));
        [
            priority.unwrap_or_default(),
            text::list("Permanent notes:", lines(&self.manual, limit)),
            text::list("Working notes, newest first:", lines(&self.working, limit)),
        ]
    }
}

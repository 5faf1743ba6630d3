//! Project memory: what sessions have been told and have learned about a repository.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::Store;
use super::notepad::{self, Note, Notepad};
use crate::{stack, text};

pub(crate) const FILE: &str = "memory.json";
const MAX_USES: usize = 50;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Memory {
    /// By purpose, such as `test`. These overrule what the manifests suggest.
    pub(crate) commands: BTreeMap<String, String>,
    /// The user's standing instructions.
    pub(crate) directives: Vec<Note>,
    pub(crate) notes: Vec<Note>,
    pub(crate) hot_paths: Uses,
    pub(crate) working_commands: Uses,
}

/// How often things were used, with the latest last.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Uses(Vec<(String, u64)>);

impl Uses {
    pub(crate) fn count(&self, name: &str) -> u64 {
        self.0.iter().find(|(known, _)| known == name).map_or(0, |(_, count)| *count)
    }

    /// A newcomer always gets in, in place of the least used and oldest.
    pub(crate) fn add(&mut self, name: &str, more: u64) {
        let count = self.count(name).saturating_add(more);
        self.0.retain(|(known, _)| known != name);
        if self.0.len() >= MAX_USES
            && let Some(least) = (0..self.0.len()).min_by_key(|&index| self.0[index].1)
        {
            self.0.remove(least);
        }
        self.0.push((name.to_owned(), count));
    }

    fn top(&self, label: &str, count: usize) -> String {
        let mut uses: Vec<_> = self.0.iter().collect();
        uses.sort_by_key(|(_, count)| *count);
        let names: Vec<String> =
            uses.iter().rev().take(count).map(|(name, _)| text::line(name, 120)).collect();
        if names.is_empty() { String::new() } else { format!("{label}: {}", names.join(", ")) }
    }
}

impl Memory {
    /// The stack and its commands, then the `count` most used paths and commands.
    pub(crate) fn summary(&self, root: &Path, count: usize) -> String {
        let mut stack = stack::detect(root);
        stack.commands.extend(self.commands.clone());
        let commands = stack
            .commands
            .iter()
            .map(|(purpose, command)| text::line(&format!("{purpose} `{command}`"), 200));
        let labelled =
            |label, text: String| if text.is_empty() { text } else { format!("{label}: {text}") };
        let parts = [
            labelled("Stack", stack.names.join(", ")),
            labelled("Commands", text::join(commands, ", ")),
            self.working_commands.top("Commands that have worked", count),
            self.hot_paths.top("Most used files", count),
        ];
        text::join(parts, "\n")
    }

    pub(crate) fn directives(&self, limit: usize) -> String {
        text::list("The user's standing instructions:", notepad::lines(&self.directives, limit))
    }

    pub(crate) fn notes(&self, limit: usize) -> String {
        text::list("Project notes, newest first:", notepad::lines(&self.notes, limit))
    }
}

impl Store {
    /// Every note and directive, of the notepad and of project memory.
    pub(crate) fn all_notes(&self) -> Result<Vec<Note>> {
        let (notepad, memory): (Notepad, Memory) = (self.read(notepad::FILE)?, self.read(FILE)?);
        Ok([notepad.working, notepad.manual, memory.notes, memory.directives].concat())
    }
}

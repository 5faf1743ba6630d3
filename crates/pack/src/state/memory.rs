//! Project memory: what sessions have been told and have learned about a repository.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::notepad::{self, Note};
use super::usage::Usage;
use super::{Durability, JsonFile, Store};
use crate::{stack, text};

pub(crate) const FILE: JsonFile<Memory> = JsonFile::new("memory.json", Durability::Synced);

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Memory {
    /// By purpose, such as `test`. These overrule what the manifests suggest.
    pub(crate) commands: BTreeMap<String, String>,
    /// The user's standing instructions.
    pub(crate) directives: Vec<Note>,
    pub(crate) notes: Vec<Note>,
}

impl Memory {
    /// The stack and its commands, then the `count` most used paths and commands.
    pub(crate) fn summary(&self, root: &Path, usage: &Usage, count: usize) -> String {
        let mut stack = stack::detect(root);
        stack.commands.extend(self.commands.clone());
        let commands = stack.commands.iter();
        let commands = commands.map(|(purpose, it)| text::line(&format!("{purpose} `{it}`"), 200));
        let parts = [
            text::labelled("Stack", &stack.names.join(", ")),
            text::labelled("Commands", &text::join(commands, ", ")),
            text::labelled("Commands that have worked", &usage.working_commands.top(count)),
            text::labelled("Most used files", &usage.hot_paths.top(count)),
        ];
        text::join(parts, "\n")
    }

    pub(crate) fn directives(&self, limit: usize) -> String {
        let mut lines: Vec<_> = notepad::lines(&self.directives, limit).collect();
        // The end of a long list may be cut.
        lines.sort_by_key(|line| !line.starts_with("[high priority]"));
        text::list("The user's standing instructions:", lines)
    }

    pub(crate) fn notes(&self, limit: usize) -> String {
        text::list("Project notes, newest first:", notepad::lines(&self.notes, limit))
    }
}

impl Store {
    /// Every note and directive, of the notepad and of project memory.
    pub(crate) fn all_notes(&self) -> Result<Vec<Note>> {
        let (notepad, memory) = (self.read(&notepad::FILE)?, self.read(&FILE)?);
        Ok([notepad.working, notepad.manual, memory.notes, memory.directives].concat())
    }
}

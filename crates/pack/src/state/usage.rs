//! Which files and commands are used most. Tool calls keep changing this, so it has a file of its
//! own, away from the notes.

use serde::{Deserialize, Serialize};

use super::{Durability, JsonFile};
use crate::text;

pub(crate) const FILE: JsonFile<Usage> = JsonFile::new("usage.json", Durability::Unsynced);
const MAX_USES: usize = 50;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Usage {
    pub(crate) hot_paths: Uses,
    pub(crate) working_commands: Uses,
}

impl Usage {
    pub(super) fn merge(&mut self, other: Self) {
        self.hot_paths.merge(other.hot_paths);
        self.working_commands.merge(other.working_commands);
    }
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

    fn merge(&mut self, other: Self) {
        other.0.into_iter().for_each(|(name, count)| self.add(&name, count));
    }

    /// The names of the `count` most used, in one line.
    pub(super) fn top(&self, count: usize) -> String {
        let mut uses: Vec<_> = self.0.iter().collect();
        uses.sort_by_key(|(_, count)| *count);
        let names = uses.iter().rev().take(count).map(|(name, _)| text::line(name, 120));
        names.collect::<Vec<_>>().join(", ")
    }
}

//! How pi is set up for one folder.

use std::path::PathBuf;

use hookrig_files::disk::read_text;
use hookrig_files::environment::Places;
use serde_json::Value;

use crate::wire::PiFacts;

#[derive(Debug)]
pub struct Pi {
    pub places: Places,
    /// Holds `settings.json`, `extensions/`, `skills/` and `prompts/`.
    pub agent: PathBuf,
    /// Empty outside pi.
    pub facts: PiFacts,
}

impl Pi {
    pub fn settings_file(&self) -> PathBuf {
        self.agent.join("settings.json")
    }

    /// A list in the user's settings.
    pub fn listed(&self, key: &str) -> Vec<Value> {
        let text = read_text(&self.settings_file()).unwrap_or_default();
        let settings = serde_json::from_str::<Value>(text.trim_start_matches('\u{feff}'));
        settings.ok().and_then(|it| it[key].as_array().cloned()).unwrap_or_default()
    }
}

//! How pi is set up for one folder.

use std::path::PathBuf;

use hookrig_files::document::read_strict_json;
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
        read_strict_json(&self.settings_file())[key].as_array().cloned().unwrap_or_default()
    }
}

//! A temporary folder with a home in it, for tests that run programs and need no agent.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

/// Names are paths from the root, which is removed on drop.
pub struct ScratchHome {
    /// With links resolved, as programs report it.
    pub root: PathBuf,
    home: PathBuf,
    start: PathBuf,
    _folder: TempDir,
}

impl ScratchHome {
    /// Commands get `home` as their `HOME`, and run in `start`. Neither folder is created.
    pub fn new(home: &str, start: &str) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let root = folder.path().canonicalize().unwrap();
        Self { home: root.join(home), start: root.join(start), root, _folder: folder }
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.root.join(name)
    }

    /// Writes the text as it is, and makes the folders above it.
    pub fn write_text(&self, name: impl AsRef<Path>, text: &str) {
        let file = self.root.join(name);
        fs::create_dir_all(file.parent().unwrap()).unwrap();
        fs::write(file, text).unwrap();
    }

    /// A string is written as text, and anything else as JSON. `<<root>>` stands for the root.
    pub fn write(&self, name: &str, content: &Value) {
        let text = content.as_str().map_or_else(|| format!("{content:#}"), str::to_owned);
        self.write_text(name, &text.replace("<<root>>", self.root.to_str().unwrap()));
    }

    /// Writes each entry of an object, from name to content.
    pub fn write_all(&self, files: &Value) {
        for (name, content) in files.as_object().unwrap() {
            self.write(name, content);
        }
    }

    /// A command whose only variable is `HOME`.
    pub fn command(&self, program: impl AsRef<Path>) -> Command {
        let mut command = Command::new(program.as_ref());
        command.env_clear().env("HOME", &self.home).current_dir(&self.start);
        command
    }
}

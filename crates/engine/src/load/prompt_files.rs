//! Keeps the text of commands and skills, and puts a project's shell lines up for approval.

use std::path::Path;

use serde_json::json;

use super::obstacles::by_user;
use super::{Loader, Markdown, Wanted};
use crate::hook::{Cause, Obstacle, Source};
use crate::prompt_file::{PromptFile, may_hold_shell_line};
use hookrig_files::disk::canonical;
use hookrig_files::finding::Location;

impl Loader {
    /// `obstacle` is what stops the file's plugin, or its whole folder.
    pub(super) fn add_prompt_file(
        &mut self,
        kind: Markdown,
        source: Source,
        obstacle: Option<&Obstacle>,
    ) {
        if kind == Markdown::Agents {
            return;
        }
        let Ok(Some(text)) = self.files.read(&source.path) else { return };
        let is_skill = kind == Markdown::Skills;
        let mut file = PromptFile { source, is_skill, text, obstacle: obstacle.cloned() };
        if may_hold_shell_line(&file.text) {
            let plugin = file.source.plugin.as_ref();
            if let Some(plugin) = plugin.filter(|it| self.disabled.plugins.contains(&it.id)) {
                let program = &self.places.program;
                file.obstacle = Some(by_user("its plugin is disabled", program, &plugin.id));
            }
            let is_asked_for = file.obstacle.as_ref().is_none_or(|it| it.cause == Cause::Untrusted);
            if is_asked_for && file.source.level.needs_trust() && !self.claim_shell_lines(&file) {
                file.obstacle = Some(self.untrusted());
            }
        }
        self.prompt_files.push(file);
    }

    /// Whether the lines are approved, along with the rules that the file allows itself.
    fn claim_shell_lines(&mut self, file: &PromptFile) -> bool {
        let (lines, path) = (file.shell_lines(), &file.source.path);
        if lines.is_empty() {
            return true;
        }
        let is_same = |other: &&PromptFile| {
            other.text == file.text && canonical(&other.source.path) == canonical(path)
        };
        if self.prompt_files.iter().filter(is_same).any(|other| other.obstacle.is_none()) {
            return true;
        }
        let value = json!({"run": lines, "allowed-tools": file.header_list("allowed-tools")});
        // A plugin's folder changes with each version, so its files go by their names.
        let key_in = &|folder: &Path, path: &Path| match &file.source.plugin {
            Some(plugin) => format!("shell lines of {} in {}", file.name(), plugin.id),
            None => {
                format!("shell lines of {}", path.strip_prefix(folder).unwrap_or(path).display())
            }
        };
        let wanted = Wanted { key_in, value: &value, is_folder: false };
        self.claim_wanted(&wanted, Location::start_of(path)).as_ref() == Some(&value)
    }
}

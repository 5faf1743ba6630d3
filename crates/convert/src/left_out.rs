//! Reports what a source's commands and skills need from the live bridge.

use std::path::Path;

use hookrig_engine::configuration::Configuration;

use super::report::{Place, Report};

pub fn list_prompt_files(configuration: &Configuration, root: &Path, report: &mut Report) {
    for file in &configuration.prompt_files {
        let need = if !file.shell_lines().is_empty() {
            "its shell lines do not run"
        } else if ["${CLAUDE_", "${user_config."].iter().any(|start| file.body().contains(start)) {
            "its placeholders are not filled in"
        } else {
            continue;
        };
        let message = format!(
            "an extension offers no command or skill, so /{} is left out and {need}",
            file.name()
        );
        let path = &file.source.path;
        let place = Place::whole(path.strip_prefix(root).unwrap_or(path));
        let remedy = "Use the plugin through `hookrig install`, if its hooks depend on this";
        report.warn("command-left-out", &place, &message, remedy);
    }
}

//! What the pack is told about the machine that it runs on.

use std::path::PathBuf;

use hookrig_files::environment::{Environment, NoHome, Places};

/// The user's folders and variables.
#[derive(Clone)]
pub struct Machine {
    pub places: Places,
    pub environment: Environment,
    pub agents: OtherAgents,
}

/// What the pack allows for in agents other than Claude Code. The command line knows those agents.
#[derive(Clone, Copy, Default)]
pub struct OtherAgents {
    /// Their folders in a project, which may hold `skills`.
    pub project_folders: &'static [&'static str],
    /// The same, relative to the home folder.
    pub user_folders: &'static [&'static str],
    /// The arguments that they add to every call of an MCP tool.
    pub added_arguments: &'static [&'static str],
}

impl Machine {
    pub fn new(environment: Environment, agents: OtherAgents) -> Result<Self, NoHome> {
        Ok(Self { places: Places::new(&environment)?, environment, agents })
    }

    /// The pack's own state folder.
    pub fn state(&self) -> PathBuf {
        self.places.state.join("pack")
    }

    /// Unlike the engine's switches, the pack's ignore case and surrounding spaces.
    pub(crate) fn is_on(&self, name: &str) -> bool {
        let value = self.environment.get(name).unwrap_or_default().trim();
        value == "1" || value.eq_ignore_ascii_case("true")
    }
}

//! The [`Host`] trait: all that differs between the agents in which hookrig runs hooks.

use std::ffi::OsString;
use std::fmt::Debug;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::bail;
use hookrig_engine::configuration::Configuration;
use hookrig_engine::hook::{Cause, Hook, Obstacle};
use hookrig_engine::load::Loader;
use hookrig_protocol::Event;
use serde_json::Value;

use crate::adoption::{Changes, Unused};
use crate::package::{self, Extension, Installation, Package};
use crate::tools::Tools;
use crate::warning::Warning;
use crate::wire::Session;

/// The rule of the doctor's warning that this version of the agent lacks something.
pub const MISSING_ABILITY: &str = "missing-ability";

/// One agent, as it is set up for one folder.
pub trait Host: Tools + Debug + Send + Sync {
    /// The name by which messages call it.
    fn name(&self) -> &'static str;

    /// When the event fires in this agent, if it does.
    fn support(&self, event: Event) -> Support;

    /// The user's own folder of this agent's settings and instructions.
    fn user_folder(&self) -> &Path;

    /// Adds the plugins, skills, commands and agents that this agent would load.
    fn add_sources(&self, loader: &mut Loader);

    /// Fills in the fields of a hook's input that need the agent's knowledge, such as `permission_mode`.
    fn describe_session(
        &self,
        session: &Session,
        configuration: &Configuration,
        input: &mut hookrig_protocol::Session,
    );

    /// The further names that matchers are tried on for a type of subagent.
    fn agent_aliases(&self, _agent_type: &str) -> Vec<String> {
        Vec::new()
    }

    /// Claude Code's name, `plugin:name`, for a plugin's command or skill that this agent calls `name`.
    fn qualified_command(&self, name: &str, configuration: &Configuration) -> Option<String>;

    /// The flags of the running agent that bear on which hooks load, such as `--plugin-dir`.
    fn session_flags(&self) -> Value {
        Value::Null
    }

    /// This host as it would be with a recorded session's flags, if there were any.
    fn with_session_flags(&self, _flags: &Value) -> Option<Arc<dyn Host>> {
        None
    }

    /// What the extension should know of a configuration, in a type of the host's own.
    fn details(&self, _configuration: &Configuration) -> Value {
        Value::Null
    }

    /// The source of this agent's extension.
    fn extension(&self) -> &'static Extension;

    /// The copy of hookrig that the agent's own package manager has installed.
    fn package(&self) -> Option<Package>;

    /// Switches on what the agent can use of the user's Claude Code set-up and of this project's,
    /// and records the changes. It can be repeated, and fails if that record cannot be used.
    fn adopt(&self, project: &Path) -> anyhow::Result<Changes>;

    /// Takes back what [`Host::adopt`] has recorded.
    fn undo_adoption(&self) -> anyhow::Result<Changes>;

    /// The parts of the set-up, other than hooks and rules, that the agent does not use.
    fn unused_setup(&self, configuration: &Configuration) -> Vec<Unused>;

    /// Why the agent would not load hookrig, as far as its files tell.
    fn loading_warnings(&self) -> Vec<Warning>;

    /// The doctor's other warnings. A converted extension is asked about its own hooks alone.
    fn diagnose(&self, configuration: &Configuration, is_converted: bool) -> Vec<Warning>;

    /// What a session warns of at its start, beside the faults of the configuration.
    fn session_warnings(&self, configuration: &Configuration) -> Vec<Warning>;

    /// Why a hook's matcher or rule can fit nothing that this agent does.
    fn never_matches(&self, hook: &Hook) -> Option<Obstacle>;

    /// The flags, beside those that every agent takes, that keep it from the network and from the
    /// user's files during `doctor --live`. It may keep files in `scratch`.
    fn offline_flags(&self, scratch: &Path) -> io::Result<Vec<OsString>>;
}

impl dyn Host {
    /// Installs the extension with a copy of `binary`, and gives its folder.
    pub fn install(&self, binary: &Path) -> anyhow::Result<PathBuf> {
        if let Some(Package { installation, kind, removal }) = self.package() {
            let folder = installation.folder.display();
            bail!(
                "hookrig is installed as {kind} in {folder}, and hooks would run twice; `{removal}` removes it"
            );
        }
        self.extension().install(self.user_folder(), binary)
    }

    pub fn uninstall(&self) -> anyhow::Result<Uninstalled> {
        let advice =
            |it: Package| format!("hookrig is installed as {}: run `{}`.", it.kind, it.removal);
        Ok(Uninstalled {
            existed: package::uninstall(self.user_folder())?,
            folder: package::folder(self.user_folder()),
            other_copy: self.package().map(advice),
        })
    }

    /// The folder of the extension, whether hookrig or the agent installed it.
    pub fn installed_in(&self) -> Option<PathBuf> {
        let own = Installation::read(&package::folder(self.user_folder()));
        Some(own.or_else(|| Some(self.package()?.installation))?.folder)
    }
}

pub struct Uninstalled {
    pub folder: PathBuf,
    pub existed: bool,
    /// How to remove a copy that the agent's own package manager installed.
    pub other_copy: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Support {
    /// With the moment at which it does.
    Fires(&'static str),
    /// Only when approximations are on.
    Approximated(&'static str),
    Never,
}

/// What approximations change.
pub const APPROXIMATIONS: [&str; 2] = [
    "Notification fires at once, and not after 6 or 60 seconds",
    "PermissionDenied fires when you refuse a call",
];

impl Support {
    /// What keeps the agent called `host` from firing an event with this support.
    pub fn obstacle(self, host: &str, event: Event, approximate: bool) -> Option<Obstacle> {
        let (reason, remedy) = match self {
            Self::Never => (
                format!("{host} never fires {event}"),
                format!("Move its work to an event that fires, if it matters in {host}"),
            ),
            Self::Approximated(_) if !approximate => (
                format!("{host} has only a near match for {event}"),
                format!("Start {host} with --approximate, or set HOOKRIG_APPROXIMATE=1"),
            ),
            _ => return None,
        };
        Some(Obstacle::new(Cause::Unsupported, reason, remedy))
    }
}

//! Which agent a command is about.

use std::path::Path;
use std::sync::Arc;

use anyhow::ensure;
use hookrig_files::environment::{Environment, HostNames};
use hookrig_host::bundle::Bundle;
use hookrig_host::discovery::Discovery;
use hookrig_rules::shell::quote;

use super::{current_folder, this_program};

const PROFILE_HELP: &str =
    "The OMP profile, as in `omp --profile` [default: $OMP_PROFILE, or the default profile]";

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Agent {
    Omp,
    Pi,
}

impl Agent {
    /// Its program, which is also its name on our command line.
    pub fn program(self) -> &'static str {
        match self {
            Self::Omp => "omp",
            Self::Pi => "pi",
        }
    }

    pub fn names(self) -> HostNames {
        match self {
            Self::Omp => hookrig_omp::NAMES,
            Self::Pi => hookrig_pi::NAMES,
        }
    }

    /// What it would load if it were started in `start`.
    pub fn discover(self, start: &Path, profile: Option<&str>) -> anyhow::Result<Discovery> {
        let environment = Environment::of_this_process();
        match self {
            Self::Omp => hookrig_omp::discover(&environment, start, profile),
            Self::Pi => {
                ensure!(profile.is_none(), "--profile is OMP's. For pi, set PI_CODING_AGENT_DIR");
                hookrig_pi::discover(&environment, start, hookrig_host::wire::HostFacts::default())
            }
        }
    }

    /// pi where hookrig is installed in pi alone, or is in neither agent and only pi is on the PATH.
    pub fn default_here() -> Self {
        match (Self::Omp.has_hookrig(), Self::Pi.has_hookrig()) {
            (false, true) => Self::Pi,
            (false, false) if Self::Pi.is_on_path() && !Self::Omp.is_on_path() => Self::Pi,
            _ => Self::Omp,
        }
    }

    pub fn has_hookrig(self) -> bool {
        let discovery = self.discover(&current_folder().unwrap_or_default(), None);
        discovery.is_ok_and(|discovery| discovery.host.installed_in().is_some())
    }

    pub fn is_on_path(self) -> bool {
        Environment::of_this_process().program(self.program()).is_some()
    }
}

#[derive(clap::Args)]
pub struct HostFlag {
    /// The agent [default: omp, or pi where only pi is installed]
    #[arg(long, value_name = "AGENT", ignore_case = true)]
    host: Option<Agent>,
}

impl HostFlag {
    pub fn agent(&self) -> Agent {
        self.host.unwrap_or_else(Agent::default_here)
    }
}

/// The flags of every command that depends on an agent's folders.
#[derive(clap::Args)]
pub struct Profile {
    #[command(flatten)]
    host: HostFlag,
    #[arg(long, value_name = "NAME", help = PROFILE_HELP)]
    profile: Option<String>,
}

impl Profile {
    /// What the agent would load, if it were started in the current folder.
    pub fn discovery(&self) -> anyhow::Result<Discovery> {
        self.discover(&current_folder()?, None)
    }

    /// The same, but in the engine of a converted extension it covers that extension alone.
    pub fn own_discovery(&self) -> anyhow::Result<Discovery> {
        self.own_discovery_in(&current_folder()?)
    }

    pub fn own_discovery_in(&self, start: &Path) -> anyhow::Result<Discovery> {
        let bundle = Bundle::around(&this_program()?)?.map(Arc::new);
        Ok(self.discover(start, bundle.as_ref().map(|_| Agent::Omp))?.only(bundle))
    }

    /// What the agent that made a recording would load. `recorded` is its name in the log.
    pub fn recorded_discovery(&self, start: &Path, recorded: &str) -> anyhow::Result<Discovery> {
        self.discover(start, clap::ValueEnum::from_str(recorded, true).ok())
    }

    /// The flag that a remedy's command needs to be about the same agent.
    pub fn as_typed(&self) -> Option<String> {
        let profile = self.profile.as_ref().map(|name| format!("--profile {}", quote(name)));
        profile.or_else(|| Some(format!("--host {}", self.host.host?.program())))
    }

    fn discover(&self, start: &Path, implied: Option<Agent>) -> anyhow::Result<Discovery> {
        let agent = self.host.host.or(implied).or(self.profile.as_ref().map(|_| Agent::Omp));
        agent.unwrap_or_else(Agent::default_here).discover(start, self.profile.as_deref())
    }
}

/// The agent of `install` and `uninstall`, which never depends on what is installed.
#[derive(clap::Args)]
pub struct AgentArgument {
    /// The agent [default: omp]
    #[arg(ignore_case = true)]
    agent: Option<Agent>,
    #[arg(long, value_name = "NAME", help = PROFILE_HELP)]
    profile: Option<String>,
}

impl AgentArgument {
    pub fn discovery(&self) -> anyhow::Result<Discovery> {
        self.agent.unwrap_or(Agent::Omp).discover(&current_folder()?, self.profile.as_deref())
    }

    /// Whether the user left it to the default, and so may want to hear of pi.
    pub fn is_unnamed(&self) -> bool {
        self.agent.is_none()
    }
}

//! OMP's answers to the [`Host`] trait.

use std::ffi::OsString;
use std::path::Path;
use std::sync::Arc;
use std::{fs, io};

use hookrig_engine::configuration::Configuration;
use hookrig_engine::hook::{Hook, Obstacle};
use hookrig_engine::load::Loader;
use hookrig_files::environment::{Environment, HostNames, Places};
use hookrig_host::adoption::{Changes, Unused};
use hookrig_host::discovery::Discovery;
use hookrig_host::host::{Host, Support};
use hookrig_host::package::{Extension, Package};
use hookrig_host::warning::Warning;
use hookrig_host::wire::{HostFacts, Session};
use hookrig_protocol::Event;
use serde_json::{Value, json};

use crate::doctor::{coverage, loading, overlap, side_effects};
use crate::extension::EXTENSION;
use crate::folders::Folders;
use crate::setup::Omp;
use crate::wire::OmpFacts;
use crate::{abilities, adoption, install, sources, support, tools};

/// What the engine needs to know of OMP. Set it as `Places::host`.
pub const NAMES: HostNames =
    HostNames { agent: Some(support::NAME), folders: &[".omp"], tools: &["lsp", "ls"] };

/// With fallbacks, OMP could pass from the helper's model to a real one.
const NO_FALLBACKS: &str = "retry:\n  enabled: false\n  modelFallback: false\n";

/// For a command that runs outside OMP.
pub fn discover(
    environment: &Environment,
    start: &Path,
    profile: Option<&str>,
) -> anyhow::Result<Discovery> {
    open(environment, start, profile, HostFacts::default())
}

/// For the engine of a running OMP.
pub fn discover_inside(
    environment: &Environment,
    start: &Path,
    facts: HostFacts,
) -> anyhow::Result<Discovery> {
    open(environment, start, None, facts)
}

fn open(
    environment: &Environment,
    start: &Path,
    profile: Option<&str>,
    mut facts: HostFacts,
) -> anyhow::Result<Discovery> {
    let mut places = Places { host: NAMES, ..Places::new(environment)? };
    let details: Option<OmpFacts> = serde_json::from_value(facts.details.take())?;
    let folders = match &details {
        Some(details) => Folders::of_host(&places, environment, details.agent_dir.as_deref())?,
        None => Folders::new(&places, environment, profile)?,
    };
    // `omp install` puts nothing on the PATH.
    if let Some(engine) = install::packaged(&folders).and_then(|package| package.engine()) {
        places.program = hookrig_rules::shell::quote(&engine.to_string_lossy());
    }
    facts.approximate |= environment.is_on("OMP_HOOKS_PLUS_APPROXIMATE");
    let omp = Omp {
        places: places.clone(),
        folders,
        start: start.to_owned(),
        environment: environment.clone(),
        profile: profile.map(str::to_owned),
        facts: details.unwrap_or_default(),
    };
    Ok(Discovery::new(Arc::new(omp), environment, places, start, facts))
}

impl Host for Omp {
    fn name(&self) -> &'static str {
        support::NAME
    }

    fn support(&self, event: Event) -> Support {
        support::support(event)
    }

    fn user_folder(&self) -> &Path {
        &self.folders.agent
    }

    fn add_sources(&self, loader: &mut Loader) {
        sources::add(self, loader);
    }

    fn describe_session(
        &self,
        session: &Session,
        configuration: &Configuration,
        input: &mut hookrig_protocol::Session,
    ) {
        let mode = match session.approval_mode.as_deref() {
            Some("yolo") => "bypassPermissions",
            Some("write") => "acceptEdits",
            Some("plan") => "plan",
            _ => "default",
        };
        input.permission_mode = Some(mode.to_owned());
        input.agent_type =
            session.agent_type().map(|own| tools::qualified_agent_type(own, configuration));
        input.omp_session_file.clone_from(&session.file);
    }

    fn agent_aliases(&self, agent_type: &str) -> Vec<String> {
        tools::agent_aliases(agent_type).collect()
    }

    fn qualified_command(&self, name: &str, configuration: &Configuration) -> Option<String> {
        tools::qualified_skill(name, configuration)
    }

    fn session_flags(&self) -> Value {
        json!({"pluginDirs": self.facts.plugin_dirs, "overlays": self.facts.overlays})
    }

    fn with_session_flags(&self, flags: &Value) -> Option<Arc<dyn Host>> {
        Some(Arc::new(Self { facts: serde_json::from_value(flags.clone()).ok()?, ..self.clone() }))
    }

    fn extension(&self) -> &'static Extension {
        &EXTENSION
    }

    fn package(&self) -> Option<Package> {
        let removal = "omp plugin uninstall hookrig".to_owned();
        Some(Package {
            installation: install::packaged(&self.folders)?,
            kind: "an OMP package",
            removal,
        })
    }

    fn adopt(&self, project: &Path) -> anyhow::Result<Changes> {
        adoption::adopt(self, project)
    }

    fn undo_adoption(&self) -> anyhow::Result<Changes> {
        adoption::undo(self)
    }

    fn unused_setup(&self, configuration: &Configuration) -> Vec<Unused> {
        adoption::unused::all(self, configuration)
    }

    fn loading_warnings(&self) -> Vec<Warning> {
        loading::warnings(self)
    }

    fn diagnose(&self, configuration: &Configuration, is_converted: bool) -> Vec<Warning> {
        let mut warnings = tools::gaps::all_unguarded(self, configuration);
        warnings.extend(tools::gaps::of_provider(self, configuration));
        warnings.extend(abilities::warnings(&self.facts.missing, configuration));
        warnings.extend(side_effects::warnings(self, configuration));
        if !is_converted {
            warnings.extend(overlap::warnings(self, configuration));
        }
        warnings
    }

    fn session_warnings(&self, configuration: &Configuration) -> Vec<Warning> {
        let mut missing = self.facts.missing.clone();
        missing.retain(|&ability| abilities::is_needed(ability, configuration));
        let mut warnings = abilities::warnings(&missing, configuration);
        warnings.extend(tools::gaps::of_provider(self, configuration));
        warnings
    }

    fn never_matches(&self, hook: &Hook) -> Option<Obstacle> {
        coverage::never_matches(hook)
    }

    fn offline_flags(&self, scratch: &Path) -> io::Result<Vec<OsString>> {
        let settings = scratch.join("config.yml");
        fs::write(&settings, NO_FALLBACKS)?;
        let profile = self.profile.iter().flat_map(|profile| ["--profile", profile]);
        let flags = profile.chain(["--no-title", "--no-lsp", "--allow-home", "--config"]);
        Ok(flags.map(OsString::from).chain([settings.into()]).collect())
    }
}

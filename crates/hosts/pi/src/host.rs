//! pi's answers to the [`Host`] trait.

use std::ffi::OsString;
use std::io;
use std::path::Path;
use std::sync::Arc;

use hookrig_engine::configuration::Configuration;
use hookrig_engine::hook::{Cause, Hook, Obstacle, Scope};
use hookrig_engine::load::Loader;
use hookrig_files::disk::resolve;
use hookrig_files::environment::{Environment, HostNames, Places};
use hookrig_host::adoption::{Changes, Unused};
use hookrig_host::discovery::Discovery;
use hookrig_host::doctor::coverage;
use hookrig_host::host::{Host, Support};
use hookrig_host::package::{Extension, Package};
use hookrig_host::tools::Tools;
use hookrig_host::warning::Warning;
use hookrig_host::wire::{HostFacts, Session};
use hookrig_protocol::Event;
use serde_json::{Value, json};

use crate::setup::Pi;
use crate::tools::table;
use crate::wire::PiFacts;
use crate::{adoption, doctor, install, plugins, support};

/// What the engine needs to know of pi. Set it as `Places::host`.
pub const NAMES: HostNames =
    HostNames { agent: Some(support::NAME), folders: &[".pi"], tools: &["ls", "powershell"] };

/// Outside pi, `facts` are empty.
pub fn discover(
    environment: &Environment,
    start: &Path,
    mut facts: HostFacts,
) -> anyhow::Result<Discovery> {
    let places = Places { host: NAMES, ..Places::new(environment)? };
    let details: Option<PiFacts> = serde_json::from_value(facts.details.take())?;
    let details = details.unwrap_or_default();
    let moved = environment.get("PI_CODING_AGENT_DIR").map(|it| resolve(it, start, &places.home));
    let agent = details.agent_dir.clone().or(moved).unwrap_or(places.home.join(".pi/agent"));
    let mut pi = Pi { places, agent, facts: details };
    // `pi install` puts nothing on the PATH.
    let engine = install::packaged(&pi).and_then(|it| it.package.installation.engine());
    if let Some(engine) = engine.filter(|engine| engine.exists()) {
        pi.places.program = hookrig_rules::shell::quote(&engine.to_string_lossy());
    }
    let places = pi.places.clone();
    Ok(Discovery::new(Arc::new(pi), environment, places, start, facts))
}

impl Host for Pi {
    fn name(&self) -> &'static str {
        support::NAME
    }

    fn support(&self, event: Event) -> Support {
        support::support(event)
    }

    fn user_folder(&self) -> &Path {
        &self.agent
    }

    fn add_sources(&self, loader: &mut Loader) {
        plugins::add_sources(self, loader);
    }

    fn describe_session(
        &self,
        _: &Session,
        _: &Configuration,
        input: &mut hookrig_protocol::Session,
    ) {
        // pi runs every call without asking.
        input.permission_mode = Some("bypassPermissions".to_owned());
    }

    fn qualified_command(&self, name: &str, configuration: &Configuration) -> Option<String> {
        plugins::qualified(name, configuration)
    }

    fn details(&self, configuration: &Configuration) -> Value {
        json!(plugins::parts(self, configuration))
    }

    fn extension(&self) -> &'static Extension {
        &install::EXTENSION
    }

    fn package(&self) -> Option<Package> {
        install::packaged(self).map(|listed| listed.package)
    }

    fn adopt(&self, _project: &Path) -> anyhow::Result<Changes> {
        adoption::adopt(self)
    }

    fn undo_adoption(&self) -> anyhow::Result<Changes> {
        adoption::undo(self)
    }

    fn unused_setup(&self, configuration: &Configuration) -> Vec<Unused> {
        adoption::unused(self, configuration)
    }

    fn loading_warnings(&self) -> Vec<Warning> {
        doctor::loading_warnings(self)
    }

    /// Only inside pi are the tools of other extensions known.
    fn diagnose(&self, configuration: &Configuration, _is_converted: bool) -> Vec<Warning> {
        let unguarded = |tool: &String| {
            self.gap_warning(tool, *self.gaps_of_tool(tool).first()?, configuration)
        };
        let tools = self.facts.tools.iter().filter_map(unguarded);
        tools.chain(doctor::missing_session(self, configuration)).collect()
    }

    fn session_warnings(&self, configuration: &Configuration) -> Vec<Warning> {
        let warning = doctor::missing_session(self, configuration);
        Vec::from_iter(warning.filter(|_| configuration.has_hooks_or_rules()))
    }

    fn never_matches(&self, hook: &Hook) -> Option<Obstacle> {
        if matches!(hook.source.scope, Scope::Agent { .. }) {
            let remedy = "Move the hook to a settings file, if it matters in pi";
            return Some(Obstacle::new(Cause::Unsupported, "pi has no subagents", remedy));
        }
        coverage::never_matches(hook, &table::names())
    }

    fn offline_flags(&self, _scratch: &Path) -> io::Result<Vec<OsString>> {
        Ok(vec!["--offline".into()])
    }
}

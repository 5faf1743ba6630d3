//! What will run in a host, what will not, and why. It executes no hook.
//!
//! [`Report`] is `hookrig doctor --json`, so its fields may be added to and never changed.

pub mod coverage;
pub mod live;
mod programs;
mod remedies;
mod rules;

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use hookrig_engine::configuration::{Authority, Configuration, FileKind, TrustState};
use hookrig_engine::hook::{Cause, Hook, Level, Scope};
use hookrig_engine::select::standing_twins;
use hookrig_engine::trust::Subject;
use hookrig_engine::{journal, lint};
use hookrig_files::finding::Severity;
use hookrig_protocol::Event;
use serde::Serialize;

pub use self::rules::RuleEntry;
use crate::adoption::Unused;
use crate::discovery::Discovery;
use crate::host::{APPROXIMATIONS, Host};
use crate::warning::Warning;
use crate::wire::VERSION;

#[derive(Debug, Serialize)]
pub struct Report {
    pub version: &'static str,
    /// What messages call the agent.
    pub host: &'static str,
    /// False if the agent would not load hookrig, so that no hook runs.
    #[serde(skip)]
    pub is_loaded: bool,
    /// The command that approves the project, in backticks.
    #[serde(skip)]
    pub trust_command: String,
    /// Known only inside the agent.
    pub host_version: Option<String>,
    /// The same, if that agent is OMP. The first release had only this key.
    pub omp_version: Option<String>,
    /// The extension's folder.
    pub installed: Option<PathBuf>,
    pub project_root: PathBuf,
    pub mode: Authority,
    pub trust: TrustState,
    /// The project's settings that wait for approval. Its hooks are under `will_not_run`.
    pub pending_settings: Vec<String>,
    pub files: Vec<File>,
    /// The hooks that run.
    pub hooks: BTreeMap<Event, Vec<HookEntry>>,
    pub duplicates: Vec<Duplicate>,
    pub will_not_run: Vec<Obstructed>,
    /// The permission rules, with those that do not hold.
    pub rules: Vec<RuleEntry>,
    pub warnings: Vec<Warning>,
    /// The rest of the Claude Code set-up that the agent does not use.
    pub unused: Vec<Unused>,
    pub approximations: Vec<&'static str>,
}

#[derive(Debug, Serialize)]
pub struct File {
    pub path: PathBuf,
    pub level: Level,
    pub kind: FileKind,
}

#[derive(Debug, Serialize)]
pub struct HookEntry {
    pub id: String,
    pub event: Event,
    pub matcher: String,
    #[serde(rename = "if")]
    pub rule: Option<String>,
    #[serde(rename = "type")]
    pub kind: &'static str,
    pub summary: String,
    pub plugin: Option<String>,
    /// `skill NAME` or `agent NAME`, for frontmatter hooks.
    pub scope: Option<String>,
    pub file: PathBuf,
    pub line: usize,
    /// When it last fired here, in milliseconds since 1970, as far as the log goes back.
    pub last_fired_ms: Option<u64>,
}

#[derive(Debug, Serialize)]
pub struct Duplicate {
    #[serde(flatten)]
    pub hook: HookEntry,
    /// The twin that runs in its place.
    pub kept: HookEntry,
}

#[derive(Debug, Serialize)]
pub struct Obstructed {
    #[serde(flatten)]
    pub hook: HookEntry,
    pub cause: Cause,
    pub reason: String,
    pub remedy: String,
}

impl Report {
    pub fn new(discovery: &Discovery, configuration: &Configuration) -> Self {
        let pending = configuration.pending();
        let pending_settings = pending.filter(|it| matches!(it.subject, Subject::Setting { .. }));
        let (files, rules) =
            (configuration.loaded.iter(), configuration.permissions.declared.iter());
        let loading = discovery.loading_warnings();
        let host = discovery.host.name();
        let host_version = Some(discovery.facts.version.clone()).filter(|it| !it.is_empty());
        let mut report = Self {
            version: VERSION,
            host,
            is_loaded: loading.iter().all(|warning| warning.severity != Severity::Error),
            trust_command: format!("`{} trust`", configuration.places.program),
            omp_version: host_version.clone().filter(|_| host == "OMP"),
            host_version,
            installed: discovery.host.installed_in(),
            project_root: configuration.project_dir.clone(),
            mode: configuration.authority,
            trust: configuration.trust,
            pending_settings: pending_settings.map(ToString::to_string).collect(),
            files: files
                .map(|it| File { path: it.path.clone(), level: it.level, kind: it.kind })
                .collect(),
            hooks: BTreeMap::new(),
            duplicates: Vec::new(),
            will_not_run: Vec::new(),
            rules: rules.map(|rule| RuleEntry::from(&**rule)).collect(),
            warnings: configuration.findings.iter().cloned().map(Warning::from).collect(),
            unused: match discovery.converted {
                Some(_) => Vec::new(),
                None => discovery.host.unused_setup(configuration),
            },
            approximations: APPROXIMATIONS.into_iter().filter(|_| discovery.approximate).collect(),
        };
        for (hook, twin) in standing_twins(configuration) {
            report.place(hook, twin, &*discovery.host);
        }
        report.note_last_firings(configuration);
        let mut faults = lint::faults(configuration, configuration.runnable().map(|hook| &**hook));
        faults.extend(programs::missing(configuration, &discovery.environment));
        report.warnings.extend(faults.into_iter().map(Warning::from));
        report.warnings.extend(loading);
        report.warnings.extend(lint::rule_faults(configuration).into_iter().map(Warning::from));
        let is_converted = discovery.converted.is_some();
        report.warnings.extend(discovery.host.diagnose(configuration, is_converted));
        report
    }

    /// Adds a flag such as `--profile team` to the commands that the remedies name.
    pub fn keep_flag(&mut self, flag: &str, discovery: &Discovery) {
        let agent = self.host.to_lowercase();
        let of_hooks = self.will_not_run.iter_mut().map(|it| &mut it.remedy);
        let of_warnings = self.warnings.iter_mut().map(|it| &mut it.remedy);
        for remedy in of_hooks.chain(of_warnings).chain([&mut self.trust_command]) {
            *remedy = remedies::with_flag(remedy, flag, &discovery.places.program, &agent);
        }
    }

    fn note_last_firings(&mut self, configuration: &Configuration) {
        let entries = journal::entries(&configuration.places.state).peek().map(|batch| batch.items);
        let (mut last, mut is_ours) = (BTreeMap::new(), BTreeMap::new());
        for entry in entries.unwrap_or_default() {
            if *is_ours.entry(entry.project.clone()).or_insert_with(|| entry.is_of(configuration)) {
                let time: &mut u64 = last.entry(entry.hook).or_default();
                *time = entry.time_ms.max(*time);
            }
        }
        for hook in self.hooks.values_mut().flatten() {
            hook.last_fired_ms = last.get(&hook.id).copied();
        }
    }

    fn place(&mut self, hook: &Arc<Hook>, twin: Option<&Arc<Hook>>, host: &dyn Host) {
        let entry = HookEntry::from(&**hook);
        if let Some(obstacle) = hook.obstacle.clone().or_else(|| host.never_matches(hook)) {
            let (cause, reason, remedy) = (obstacle.cause, obstacle.reason, obstacle.remedy);
            self.will_not_run.push(Obstructed { hook: entry, cause, reason, remedy });
        } else if let Some(twin) = twin {
            self.duplicates.push(Duplicate { hook: entry, kept: HookEntry::from(&**twin) });
        } else {
            self.hooks.entry(hook.event).or_default().push(entry);
        }
    }
}

impl From<&Hook> for HookEntry {
    fn from(hook: &Hook) -> Self {
        Self {
            id: hook.id().to_owned(),
            event: hook.event,
            matcher: hook.matcher.text().to_owned(),
            rule: hook.handler.rule.as_ref().map(|rule| rule.text().to_owned()),
            kind: hook.handler.action.kind(),
            summary: hook.handler.action.summary(),
            plugin: hook.source.plugin.as_ref().map(|plugin| plugin.id.clone()),
            scope: match &hook.source.scope {
                Scope::Always => None,
                Scope::Skill { name, .. } => Some(format!("skill {name}")),
                Scope::Agent { name } => Some(format!("agent {name}")),
            },
            file: hook.location.file.clone(),
            line: hook.location.line,
            last_fired_ms: None,
        }
    }
}

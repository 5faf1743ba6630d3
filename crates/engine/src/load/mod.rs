//! Gathers hooks from their sources, and applies trust and every switch to them.
//!
//! Add settings first, since they switch plugins and give them their options.

mod approvals;
mod claims;
mod description;
mod fixed;
mod markdown;
mod marketplace;
mod obstacles;
mod permissions;
mod plugin;
mod project;
mod prompt_files;
mod settings;

use std::collections::{BTreeMap, HashSet};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use self::approvals::{Approvals, Wanted};
use self::markdown::Runnability;
use crate::configuration::{Authority, Configuration, FileKind, LoadedFile, Settings, TrustState};
use crate::declaration::{SkippedHandler, declared_hooks};
use crate::definitions::Definitions;
use crate::disabled::Disabled;
use crate::hook::{Cause, Hook, Level, Obstacle, Plugin, Scope, Source};
use crate::permissions::DeclaredRule;
use crate::prompt_file::PromptFile;
use crate::trust::{Claim, Trust};
use hookrig_files::disk::{Files, canonical};
use hookrig_files::document::{Document, Node, parse_json};
use hookrig_files::environment::Places;
use hookrig_files::finding::{Finding, Location};
use hookrig_files::store::Stored;

pub use markdown::Markdown;
pub use marketplace::{MARKETPLACE, entries_with_hooks, is_listed};
pub use plugin::{MANIFEST, PLUGIN_HOOKS, PluginRoot};
pub use project::{AGENTS_HOOKS, Project};

/// Builds a [`Configuration`]. Nothing fails: what is broken becomes a finding.
#[derive(Debug)]
pub struct Loader {
    pub files: Files,
    pub findings: Vec<Finding>,
    places: Places,
    project: Project,
    approvals: Approvals,
    trust: Trust,
    definitions: Definitions,
    disabled: Disabled,
    refused_by_host: bool,
    authority: Authority,
    settings: Settings,
    hooks: Vec<Hook>,
    rules: Vec<DeclaredRule>,
    skipped: Vec<SkippedHandler>,
    plugins: Vec<Arc<Plugin>>,
    plugins_in_use: Vec<Arc<Plugin>>,
    prompt_files: Vec<PromptFile>,
    loaded: Vec<LoadedFile>,
    /// The best way by which each Markdown file was reached, by canonical path.
    frontmatter_added: BTreeMap<PathBuf, Runnability>,
    /// The faults of frontmatter that have been reported, by canonical path, rule and place.
    frontmatter_faults: HashSet<(PathBuf, &'static str, Range<usize>)>,
    claims: Vec<Claim>,
    /// The entries with hooks of each marketplace catalog that was read, by name.
    catalogs: BTreeMap<PathBuf, BTreeMap<String, Document>>,
    /// The paths in `loaded`.
    loaded_paths: HashSet<PathBuf>,
}

impl Loader {
    /// A loader for a session started in `start`, with nothing loaded yet.
    pub fn new(places: &Places, start: &Path, mut files: Files) -> Self {
        let mut findings = Vec::new();
        let project = Project::find(start, places, &mut files);
        let trust: Trust = stored(places, &mut files, &mut findings);
        let approvals = Approvals::new(&project.dir, &project, &trust);
        // A file that cannot be read is reported when something is to be recorded in it.
        let definitions = approvals.exist().then(|| Definitions::load(&places.state).ok());
        Self {
            approvals,
            definitions: definitions.flatten().unwrap_or_default(),
            catalogs: BTreeMap::new(),
            disabled: stored(places, &mut files, &mut findings),
            places: places.clone(),
            files,
            findings,
            project,
            trust,
            refused_by_host: false,
            authority: Authority::Claude,
            settings: Settings::default(),
            hooks: Vec::new(),
            rules: Vec::new(),
            skipped: Vec::new(),
            plugins: Vec::new(),
            plugins_in_use: Vec::new(),
            prompt_files: Vec::new(),
            loaded: Vec::new(),
            loaded_paths: HashSet::new(),
            frontmatter_added: BTreeMap::new(),
            frontmatter_faults: HashSet::new(),
            claims: Vec::new(),
        }
    }

    /// The host does not trust the project, so no approval counts.
    pub fn refuse_project(&mut self) {
        self.refused_by_host = true;
        self.trust = Trust::default();
        self.approvals = Approvals::new(&self.project.dir, &self.project, &self.trust);
    }

    pub fn project(&self) -> &Project {
        &self.project
    }

    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// Parses a JSON file, if it exists and is valid.
    pub fn read_json(&mut self, path: &Path) -> Option<Document> {
        let text = self.read(path)?;
        parse_json(path, &text, &mut self.findings)
    }

    /// Marks the hooks that are switched off, and those that `host_obstacle` says cannot run.
    pub fn finish(mut self, host_obstacle: impl Fn(&Hook) -> Option<Obstacle>) -> Configuration {
        self.record_definitions();
        for hook in &mut self.hooks {
            let switched_off =
                obstacles::switched_off(hook, &self.settings, &self.disabled, &self.places.program);
            hook.obstacle = switched_off.or(hook.obstacle.take()).or_else(|| host_obstacle(hook));
        }
        // Last, so that no duplicate elsewhere can change a managed hook's options.
        self.hooks.sort_by_key(|hook| hook.source.level == Level::Policy);
        let permissions = self.finish_permissions();
        let always = self.approvals.grants_for(&self.project.dir).map(|grant| grant.always).max();
        let trust = match always {
            Some(true) => TrustState::Always,
            _ if self.claims.is_empty() => TrustState::NotNeeded,
            _ if self.refused_by_host => TrustState::RefusedByHost,
            _ if self.claims.iter().all(|claim| claim.approved) => TrustState::Trusted,
            None => TrustState::Untrusted,
            Some(false) => TrustState::Changed,
        };
        Configuration {
            places: self.places,
            project_dir: self.project.dir,
            worktrees: self.project.worktrees,
            authority: self.authority,
            hooks: self.hooks.into_iter().map(Arc::new).collect(),
            skipped: self.skipped,
            permissions,
            settings: self.settings,
            plugins: self.plugins,
            plugins_in_use: self.plugins_in_use,
            prompt_files: self.prompt_files,
            loaded: self.loaded,
            findings: self.findings,
            claims: self.claims,
            trust,
            files: self.files,
            matches: Mutex::default(),
        }
    }

    fn read(&mut self, path: &Path) -> Option<Arc<str>> {
        self.files.read(path).map_err(|finding| self.findings.push(finding)).ok()?
    }

    fn list(&mut self, folder: &Path) -> Vec<PathBuf> {
        self.files.list(folder).map_err(|finding| self.findings.push(finding)).unwrap_or_default()
    }

    fn note_loaded(&mut self, path: &Path, level: Level, kind: FileKind, text: Option<Arc<str>>) {
        self.loaded_paths.insert(path.to_owned());
        self.loaded.push(LoadedFile { path: path.to_owned(), level, kind, text });
    }

    /// Whether the file has been loaded, by this path or through a link.
    fn is_loaded(&self, path: &Path) -> bool {
        self.loaded.iter().any(|file| canonical(&file.path) == canonical(path))
    }

    fn source(&self, path: &Path, level: Level) -> Source {
        let project_dir = self.approvals.folder.clone();
        Source { path: path.to_owned(), level, plugin: None, scope: Scope::Always, project_dir }
    }

    /// Adds a map of events. Hooks that are stopped for another cause are not put up for approval.
    fn add_events(
        &mut self,
        document: &Document,
        events: &Node,
        source: Source,
        obstacle: Option<&Obstacle>,
    ) {
        let (hooks, skipped) =
            declared_hooks(document, events, &Arc::new(source), &mut self.findings);
        self.skipped.extend(skipped);
        for mut hook in hooks {
            let is_asked_for = obstacle.is_none_or(|obstacle| obstacle.cause == Cause::Untrusted);
            let waiting = if is_asked_for { self.claim_hook(&mut hook) } else { None };
            hook.obstacle = obstacle.cloned().or(waiting);
            self.hooks.push(hook);
        }
    }
}

fn stored<S: Stored>(places: &Places, files: &mut Files, findings: &mut Vec<Finding>) -> S {
    let path = S::path(&places.state);
    files.watch(&path);
    S::load(&places.state).unwrap_or_else(|error| {
        let remedy = "Until then, it counts as empty";
        let location = Location::start_of(&path);
        findings.push(Finding::error("unreadable-state", location, error.to_string(), remedy));
        S::default()
    })
}

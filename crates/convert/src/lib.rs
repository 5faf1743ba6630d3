//! `hookrig convert`: a plugin or a settings file becomes a standalone OMP extension.
//!
//! [`Conversion::plan`] reads the source and writes nothing; [`Conversion::write`] publishes the
//! folder. Neither executes anything. The extension's engine then loads a [`Bundle`].

mod binaries;
mod declarations;
mod exclusions;
mod fields;
mod left_out;
mod output;
mod publish;
mod references;
pub mod report;
mod resources;
mod source;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, ensure};
use hookrig_engine::hook::Hook;
use hookrig_files::environment::Places;
use hookrig_files::text::sha256;
use serde_json::{Map, Value, json};

use self::publish::Destination;
use self::report::{Report, Severity, SourceKind, Status};
use self::resources::Selection;
use self::source::Source;
use hookrig_host::bundle;
pub use hookrig_host::bundle::Activation;
use hookrig_host::wire::VERSION;

/// The `source` of reminders from a settings file, as in the live bridge.
const DEFAULT_SOURCE_NAME: &str = "hookrig";
const LONGEST_NAME: usize = 64;

#[derive(Debug)]
pub struct Request {
    pub source: PathBuf,
    pub out: Option<PathBuf>,
    pub source_root: Option<PathBuf>,
    pub includes: Vec<PathBuf>,
    pub source_name: Option<String>,
    pub activation: Activation,
    pub approximate: bool,
    pub skip_unsupported: bool,
    /// This platform's binary.
    pub engine: PathBuf,
    /// Further binaries, each with its platform.
    pub binaries: Vec<(String, PathBuf)>,
}

/// What an error of input or output is said to be about.
fn cannot(verb: &'static str, path: &Path) -> impl FnOnce() -> String {
    move || format!("cannot {verb} {}", path.display())
}

/// All that an extension would be made of.
#[derive(Debug)]
pub struct Conversion {
    pub report: Report,
    root: PathBuf,
    destination: Option<Destination>,
    bundle: bundle::Contents,
    selection: Selection,
    binaries: BTreeMap<String, PathBuf>,
}

impl Conversion {
    /// Reads the source. Faults inside it go into the report, and are not returned as errors.
    pub fn plan(request: &Request, places: &Places) -> Result<Self> {
        let is_unfit = |name: &str| name.trim().is_empty() || name.contains(char::is_control);
        let has_bad_name = request.source_name.as_deref().is_some_and(is_unfit);
        ensure!(!has_bad_name, "--source-name needs a name, on one line");
        let source = Source::find(request, places)?;
        let root = &source.root;
        let destination =
            request.out.as_ref().map(|out| Destination::check(out, root)).transpose()?;
        let binaries = binaries::choose(request)?;
        let configuration = source.load(places);
        let plugin = configuration.plugins.first();
        let plugin_name = plugin.map(|plugin| plugin.name.clone());
        let mut report = blank_report(request, source.kind, plugin_name);
        report.platforms.extend(binaries.keys().cloned());

        let documents = fields::documents(&source, &configuration);
        let hooks = declarations::take_hooks(&configuration, root, &mut report);
        declarations::list_faults(&configuration, root, &mut report);
        left_out::list_prompt_files(&configuration, root, &mut report);
        let settings = fields::take_settings(&source, &documents, &mut report);
        let selection = resources::select(&source, &documents, &mut report)?;
        for hook in &hooks {
            references::check(hook, &source, &places.home, &mut report);
        }
        references::warn_of_scripts(&hooks, root, &mut report);
        let has_no_errors =
            report.problems.iter().all(|problem| problem.severity == Severity::Warning);
        if hooks.is_empty() && (has_no_errors || request.skip_unsupported) {
            let remedy = "Check that this is the source";
            report.warn("no-hooks", &source.place(), "the extension would run no hook", remedy);
        }
        report.name =
            package_name(request.source_name.as_ref().or(report.source.plugin.as_ref()), &hooks);
        report.conclude(request.skip_unsupported);

        let bundle = bundle::Contents {
            version: bundle::VERSION,
            name: report.name.clone(),
            source_name: report.source.name.clone(),
            activation: request.activation,
            approximate: request.approximate,
            options: plugin.map(|plugin| plugin.options.clone()).unwrap_or_default(),
            settings,
            events: events(&hooks),
        };
        Ok(Self { report, root: source.root, destination, bundle, selection, binaries })
    }

    /// Publishes the extension, if there is one and a place was named. Returns its folder.
    pub fn write(&self) -> Result<Option<&Path>> {
        let Some(destination) = self.destination.as_ref().filter(|_| self.report.converts()) else {
            return Ok(None);
        };
        destination.publish(|draft| output::write(self, draft))?;
        Ok(Some(&destination.path))
    }

    /// What OMP is to call the extension. The hash tells apart two sources of the same name.
    fn extension_name(&self) -> String {
        format!("{}-{:.8}", self.report.name, sha256(json!(self.bundle).to_string()))
    }
}

fn blank_report(request: &Request, kind: SourceKind, plugin: Option<String>) -> Report {
    let name = request.source_name.as_deref().or(plugin.as_deref()).unwrap_or(DEFAULT_SOURCE_NAME);
    Report {
        version: report::VERSION,
        hookrig: VERSION,
        level: report::LEVEL,
        status: Status::Supported,
        name: String::new(),
        source: report::Source { kind, name: name.to_owned(), plugin },
        activation: request.activation,
        approximate: request.approximate,
        platforms: Vec::new(),
        declarations: Vec::new(),
        fields: Vec::new(),
        bindings: Vec::new(),
        resources: Vec::new(),
        problems: Vec::new(),
    }
}

/// A name that npm and OMP accept. Nameless sources go by their hooks, so that two can be installed.
fn package_name(given: Option<&String>, hooks: &[Arc<Hook>]) -> String {
    let given = given.map(|name| name.to_ascii_lowercase()).unwrap_or_default();
    let words: Vec<_> =
        given.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty()).collect();
    if words.is_empty() {
        let ids = hooks.iter().filter_map(|hook| u32::from_str_radix(hook.id(), 16).ok());
        return format!("hooks-{:08x}", ids.fold(0, |all: u32, id| all.rotate_left(5) ^ id));
    }
    format!("hooks-{:.LONGEST_NAME$}", words.join("-"))
}

/// The hooks in Claude Code's format, a group for each, in their order.
fn events(hooks: &[Arc<Hook>]) -> Map<String, Value> {
    let mut events = Map::new();
    for hook in hooks {
        let group = json!({"matcher": hook.matcher.text(), "hooks": [hook.definition]});
        if let Value::Array(groups) = events.entry(hook.event.name()).or_insert_with(|| json!([])) {
            groups.push(group);
        }
    }
    events
}

//! `hookrig fire`.

mod given;
mod replay;

use std::io;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;

use anyhow::{Context, ensure};
use hookrig_engine::cancel::Cancel;
use hookrig_engine::configuration::Configuration;
use hookrig_engine::process::when_told_to_end;
use hookrig_engine::target::{Target, could_be_plugin, is_plugin};
use hookrig_files::disk::{canonical, read_decoded};
use hookrig_host::discovery::Discovery;
use hookrig_host::simulation::Simulation;
use hookrig_protocol::Event;
use serde_json::{Map, Value};

use super::{Profile, event_parser, existing};
use crate::render;

pub use given::Given;
pub use replay::{ReplayArgs, replay};

/// Fire one event at your hooks, without an agent or a model, and see all that comes of it
///
/// The hooks really run; the tool call or prompt does not. A project's hooks run only once it is
/// trusted, or when --plugin or --settings names them. Exits with 0 whatever the hooks decide,
/// and with 2 when it could not fire.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  hookrig fire PreToolUse --bash 'git push -f'
  hookrig fire PostToolUse --edit src/main.rs --dry-run
  hookrig fire UserPromptSubmit --prompt 'tldr, please' --plugin ./my-plugin
  hookrig fire SessionStart --set source=resume
  hookrig fire PreToolUse --tool WebFetch --set tool_input.url=https://a.test
  hookrig fire Stop --input event.json --json")]
pub struct FireArgs {
    /// The event, such as PreToolUse, UserPromptSubmit or Stop
    #[arg(value_parser = event_parser(), ignore_case = true, hide_possible_values = true)]
    event: Event,
    #[command(flatten)]
    given: Given,
    /// A JSON object to lay over the payload; - is stdin
    #[arg(long, value_name = "FILE", help_heading = given::HEADING)]
    input: Option<PathBuf>,
    /// Set one field, such as `tool_input.timeout=500`. A value that is JSON is read as JSON
    #[arg(long, value_name = "FIELD=VALUE", help_heading = given::HEADING)]
    set: Vec<String>,
    #[command(flatten)]
    options: Options,
}

#[derive(clap::Args)]
struct Options {
    /// Fire at this plugin's hooks, in place of those that the agent would run here
    #[arg(long, value_name = "DIR")]
    plugin: Vec<PathBuf>,
    /// Fire at the hooks of this settings, hooks, skill or agent file, likewise
    #[arg(long, value_name = "FILE")]
    settings: Vec<PathBuf>,
    /// Only say which hooks match
    #[arg(long)]
    dry_run: bool,
    /// Print the report as JSON, with the payload and each hook's whole output
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    profile: Profile,
}

pub fn fire(args: &FireArgs) -> anyhow::Result<ExitCode> {
    let mut fields = args.input.as_deref().map(read_input).transpose()?.unwrap_or_default();
    for assignment in &args.set {
        set(&mut fields, assignment)?;
    }
    let sample = args.given.sample(args.event, fields)?;
    let discovery = args.options.profile.own_discovery()?;
    let configuration = args.options.load(&discovery)?;
    let is_aimed = !args.options.plugin.is_empty() || !args.options.settings.is_empty();
    let left_out = unloaded_plugin(&discovery, &configuration).filter(|_| !is_aimed);
    let simulation = Simulation::of_sample(&discovery, configuration, &sample, &discovery.start)?;
    let code = args.options.show(&simulation, &discovery)?;
    if let Some(path) = left_out {
        render::remark(&format!(
            "This folder is a plugin's, and its hooks were left out.\nTo fire at them, add `--plugin {path}`"
        ));
    }
    Ok(code)
}

/// The way up to the plugin that the current folder is in, unless the agent loads it from there.
pub fn unloaded_plugin(discovery: &Discovery, configuration: &Configuration) -> Option<String> {
    let is_settings = |folder: &Path| canonical(folder) == canonical(&discovery.places.claude);
    let mut folders = discovery.start.ancestors().enumerate();
    let (depth, root) = folders.find(|(_, folder)| is_plugin(folder) && !is_settings(folder))?;
    let is_loaded = configuration.plugins.iter().any(|it| canonical(&it.root) == canonical(root));
    (!is_loaded).then(|| if depth == 0 { ".".to_owned() } else { vec![".."; depth].join("/") })
}

/// The plugin in `folder`, which the user named.
pub fn plugin_target(folder: &Path) -> anyhow::Result<Target> {
    let root = existing(folder)?;
    ensure!(
        could_be_plugin(&root),
        "{} is not a plugin: it has neither .claude-plugin/plugin.json nor hooks/hooks.json",
        folder.display()
    );
    Ok(Target::Plugin(root))
}

/// Cancelled by Ctrl-C, which would not reach hooks in their own process groups.
pub fn interruption() -> io::Result<Cancel> {
    let cancel = Cancel::default();
    let on_signal = cancel.clone();
    when_told_to_end(move || on_signal.cancel())?;
    Ok(cancel)
}

impl Options {
    fn load(&self, discovery: &Discovery) -> anyhow::Result<Arc<Configuration>> {
        let places = &discovery.places;
        let files = self.settings.iter().map(|file| Ok(Target::of_file(&existing(file)?, places)));
        let plugins = self.plugin.iter().map(|folder| plugin_target(folder));
        let targets: Vec<_> = files.chain(plugins).collect::<anyhow::Result<_>>()?;
        Ok(Arc::new(if targets.is_empty() {
            discovery.load()
        } else {
            Target::load_all(&targets, places, &discovery.start)
        }))
    }

    fn show(&self, simulation: &Simulation, discovery: &Discovery) -> anyhow::Result<ExitCode> {
        let cancel = interruption()?;
        let report = if self.dry_run { simulation.dry_run() } else { simulation.run(&cancel) };
        ensure!(!cancel.is_cancelled(), "interrupted");
        render::print(&if self.json {
            render::json(&report)?
        } else {
            render::fire::text(&report, &discovery.start, &discovery.places.home)
        })?;
        Ok(ExitCode::SUCCESS)
    }
}

fn read_input(file: &Path) -> anyhow::Result<Map<String, Value>> {
    let is_stdin = file == Path::new("-");
    let text = if is_stdin { io::read_to_string(io::stdin()) } else { read_decoded(file) };
    let text = text.with_context(|| format!("cannot read {}", file.display()))?;
    serde_json::from_str(text.trim_start_matches('\u{feff}'))
        .with_context(|| format!("{} does not hold one JSON object", file.display()))
}

fn set(mut fields: &mut Map<String, Value>, assignment: &str) -> anyhow::Result<()> {
    let (path, value) = assignment.split_once('=').with_context(|| {
        format!("--set needs FIELD=VALUE, such as source=resume, and got {assignment:?}")
    })?;
    let mut names: Vec<_> = path.split('.').collect();
    let last = names.pop().unwrap_or_default();
    for name in names {
        let inner = fields.entry(name).or_insert_with(|| Map::new().into()).as_object_mut();
        fields = inner.with_context(|| format!("cannot set {path}, as {name} is not an object"))?;
    }
    fields.insert(last.to_owned(), serde_json::from_str(value).unwrap_or_else(|_| value.into()));
    Ok(())
}

//! `hookrig log`.

use std::io::{self, Write};
use std::process::ExitCode;
use std::thread;
use std::time::Duration;

use anyhow::Context;
use hookrig_engine::journal::{self, Cursor, DecisionKind, Entry, FailureKind, Ring};
use hookrig_engine::script_name::script_called;
use hookrig_files::text::{counted, printable_json};
use hookrig_protocol::Event;

use super::{Agent, current_folder, event_parser};
use crate::render;

/// How many runs are shown unless the user says.
pub const SHOWN: usize = 30;
const POLL_INTERVAL: Duration = Duration::from_millis(200);

/// Show what fired in your agents' sessions, what it cost, and what you were warned of
///
/// The log holds no payloads, and no output of hooks. Exits with 0, or with 2 when it cannot be read.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  hookrig log
  hookrig log --blocked --hook guard.sh
  hookrig log --follow --event PreToolUse
  hookrig log --stats --here       Which hooks slow this project down?

Inside an agent, /claude-compat log and /claude-compat log --stats show the same for the project.")]
#[expect(clippy::struct_excessive_bools, reason = "they are flags")]
pub struct Args {
    /// Show the last N runs
    #[arg(short = 'n', long, value_name = "N", default_value_t = SHOWN)]
    limit: usize,
    /// Keep showing runs as they end
    #[arg(short, long)]
    follow: bool,
    /// Rank the hooks by the time and the context that they cost, over the whole log
    #[arg(long, conflicts_with_all = ["follow", "limit"])]
    stats: bool,
    /// Only the project that this folder is in
    #[arg(long)]
    here: bool,
    /// Only this event
    #[arg(long, value_parser = event_parser(), ignore_case = true, hide_possible_values = true)]
    event: Option<Event>,
    /// Only this hook, by its id or its script's name, or this plugin's hooks
    #[arg(long, value_name = "NAME")]
    hook: Option<String>,
    /// Only the runs that blocked something or ended a turn
    #[arg(long)]
    blocked: bool,
    /// Only the runs that failed or timed out; with --blocked, both kinds
    #[arg(long)]
    failed: bool,
    /// Only hookrig's warnings
    #[arg(long, conflicts_with_all = ["stats", "event", "hook", "blocked", "failed"])]
    warnings: bool,
    /// Print a line of JSON for each run, or with --stats each hook, or with --warnings each warning
    #[arg(long)]
    json: bool,
    /// Delete the log, and every recorded event
    #[arg(long, exclusive = true)]
    clear: bool,
}

impl Args {
    fn is_filtered(&self) -> bool {
        self.event.is_some() || self.hook.is_some() || self.blocked || self.failed
    }

    fn selects(&self, entry: &Entry) -> bool {
        let has_blocked = entry.decision == DecisionKind::Block || entry.halt;
        let has_failed = matches!(entry.trouble, Some(FailureKind::Failed | FailureKind::TimedOut));
        let is_called = |name: &str| {
            let plugin = name.rsplit_once('@').map_or(name, |(bare, _)| bare);
            name == entry.hook
                || entry.plugin.as_deref().is_some_and(|it| it == name || it == plugin)
                || (entry.summary.contains(name.trim_start_matches("./"))
                    && script_called(&entry.summary, name).is_some())
        };
        let has_the_result = (self.blocked && has_blocked) || (self.failed && has_failed);
        (has_the_result || !(self.blocked || self.failed))
            && self.event.is_none_or(|event| event == entry.event)
            && self.hook.as_deref().is_none_or(is_called)
    }
}

pub fn run(args: &Args) -> anyhow::Result<ExitCode> {
    let discovery = Agent::default_here().discover(&current_folder()?, None)?;
    let state = &discovery.places.state;
    if args.clear {
        journal::clear(state).context("cannot delete the log")?;
        render::remark("Deleted the log and the recorded events.");
        return Ok(ExitCode::SUCCESS);
    }
    let here = args.here.then(|| discovery.load());
    let is_wanted =
        |entry: &Entry| args.selects(entry) && here.as_ref().is_none_or(|here| entry.is_of(here));
    // Programs take each line of `--json` for a run, unless they have asked for warnings.
    let is_about_runs = args.json || args.stats || args.is_filtered();
    let mut read_runs = reader((!args.warnings).then(|| journal::entries(state)));
    let mut read_warnings =
        reader((args.warnings || !is_about_runs).then(|| journal::warnings(state)));
    let mut read = || {
        let (mut entries, mut warnings) = (read_runs()?, read_warnings()?);
        entries.retain(is_wanted);
        warnings.retain(|warning| here.as_ref().is_none_or(|here| warning.is_of(here)));
        anyhow::Ok((entries, warnings))
    };

    let (entries, warnings) = read()?;
    if entries.is_empty() && warnings.is_empty() && !args.follow {
        render::remark(match (args.warnings, args.blocked || args.failed) {
            (true, _) => "The log has no warnings.",
            (_, true) => "The log has no such run.",
            _ => render::log::EMPTY,
        });
    } else if args.stats {
        let costs = render::stats::costs(&entries);
        render::print(&if args.json { json_lines(&costs) } else { render::stats::text(&costs) })?;
    } else {
        let show = |entries: &[Entry], warnings: &[journal::Warning]| {
            if args.json {
                json_lines(entries) + &json_lines(warnings)
            } else {
                render::log::rows(entries, warnings, render::layout::terminal_width())
            }
        };
        let (entries, warnings) = render::log::latest(&entries, &warnings, args.limit);
        if !args.json && !args.warnings {
            render::print(&render::log::header())?;
        }
        render::print(&show(entries, warnings))?;
        if args.follow {
            follow(|| read().map(|(entries, warnings)| show(&entries, &warnings)))?;
        }
    }
    Ok(ExitCode::SUCCESS)
}

/// Each call gives the lines that the log has gained. Without a log, it gives none.
fn reader<T: serde::Serialize + serde::de::DeserializeOwned>(
    log: Option<Ring<T>>,
) -> impl FnMut() -> anyhow::Result<Vec<T>> {
    let mut cursor = Cursor::default();
    move || {
        let Some(log) = &log else { return Ok(Vec::new()) };
        let batch = log.read_from(&mut cursor).context("cannot read the log")?;
        if batch.unreadable > 0 {
            let lines = counted(batch.unreadable, "line");
            render::remark(&format!("Left out {lines} that this version of hookrig cannot read."));
        }
        Ok(batch.items)
    }
}

/// Returns when the reader has left.
fn follow(mut news: impl FnMut() -> anyhow::Result<String>) -> anyhow::Result<()> {
    loop {
        thread::sleep(POLL_INTERVAL);
        match anstream::stdout().write_all(news()?.as_bytes()) {
            Err(error) if error.kind() == io::ErrorKind::BrokenPipe => return Ok(()),
            other => other?,
        }
    }
}

fn json_lines<T: serde::Serialize>(items: &[T]) -> String {
    items.iter().map(|item| printable_json(&serde_json::json!(item).to_string()) + "\n").collect()
}

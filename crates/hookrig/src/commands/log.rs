//! `hookrig log`.

use std::io::{self, Write};
use std::process::ExitCode;
use std::thread;
use std::time::Duration;

use anyhow::Context;
use hookrig_engine::environment::Environment;
use hookrig_engine::journal::{self, Cursor, Entry};
use hookrig_engine::text::{counted, printable_json};
use hookrig_omp::discovery::Discovery;
use hookrig_protocol::Event;

use super::{current_folder, event_parser};
use crate::render;

/// How many runs are shown unless the user says.
pub const SHOWN: usize = 30;
const POLL_INTERVAL: Duration = Duration::from_millis(200);

/// Show what fired in OMP's sessions, and what it cost
///
/// The log holds no payloads, and no output of hooks. Exits with 0, or with 2 when it cannot be read.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  hookrig log
  hookrig log --follow --event PreToolUse
  hookrig log --stats --here       Which hooks slow this project down?

Inside OMP, /claude-compat log and /claude-compat log --stats show the same for the project.")]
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
    /// Only this hook, by its id, or this plugin's
    #[arg(long, value_name = "NAME")]
    hook: Option<String>,
    /// Print a line of JSON for each run, or with --stats for each hook
    #[arg(long)]
    json: bool,
    /// Delete the log, and every recorded event
    #[arg(long, exclusive = true)]
    clear: bool,
}

pub fn run(args: &Args) -> anyhow::Result<ExitCode> {
    let discovery = Discovery::outside(&Environment::of_this_process(), &current_folder()?, None)?;
    let state = &discovery.places.state;
    if args.clear {
        journal::clear(state).context("cannot delete the log")?;
        render::remark("Deleted the log and the recorded events.");
        return Ok(ExitCode::SUCCESS);
    }
    let here = args.here.then(|| discovery.load());
    let is_wanted = |entry: &Entry| {
        here.as_ref().is_none_or(|here| entry.is_of(here))
            && args.event.is_none_or(|event| event == entry.event)
            && args
                .hook
                .as_ref()
                .is_none_or(|name| *name == entry.hook || Some(name) == entry.plugin.as_ref())
    };
    let (log, mut cursor) = (journal::entries(state), Cursor::default());
    let mut read = || {
        let mut batch = log.read_from(&mut cursor).context("cannot read the log")?;
        if batch.unreadable > 0 {
            let lines = counted(batch.unreadable, "line");
            render::remark(&format!("Left out {lines} that this version of hookrig cannot read."));
        }
        batch.items.retain(is_wanted);
        anyhow::Ok(batch.items)
    };

    let entries = read()?;
    if entries.is_empty() && !args.follow {
        render::remark(render::log::EMPTY);
    } else if args.stats {
        let costs = render::stats::costs(&entries);
        render::print(&if args.json { json_lines(&costs) } else { render::stats::text(&costs) })?;
    } else {
        let show = |entries: &[Entry]| {
            if args.json { json_lines(entries) } else { render::log::text(entries) }
        };
        render::print(&show(&entries[entries.len().saturating_sub(args.limit)..]))?;
        if args.follow {
            follow(|| Ok(show(&read()?)))?;
        }
    }
    Ok(ExitCode::SUCCESS)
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

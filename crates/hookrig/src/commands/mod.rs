//! One module for each subcommand.

mod agent;
pub mod completions;
pub mod convert;
pub mod doctor;
pub mod fire;
pub mod install;
pub mod lint;
pub mod log;
mod named;
pub mod new;
pub mod pack;
pub mod run;
pub mod schema;
pub mod serve;
pub mod switch;
pub mod test;
pub mod trust;
pub mod uninstall;

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use anyhow::Context;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use hookrig_files::disk::real_path;
use hookrig_protocol::Event;

use self::agent::{Agent, AgentArgument, HostFlag, Profile};

fn current_folder() -> anyhow::Result<PathBuf> {
    std::env::current_dir().context("cannot tell the current folder")
}

fn this_program() -> anyhow::Result<PathBuf> {
    std::env::current_exe().context("cannot find this program's own file")
}

/// Asks a question to which no is the default. `None` means that there is nobody to ask.
fn confirm(question: &str) -> io::Result<Option<bool>> {
    eprint!("{question} [y/N] ");
    let mut answer = String::new();
    if io::stdin().read_line(&mut answer)? == 0 && !io::stdin().is_terminal() {
        eprintln!();
        return Ok(None);
    }
    Ok(Some(matches!(answer.trim().to_lowercase().as_str(), "y" | "yes")))
}

/// A path that the user gave, made absolute. A file keeps its own name if it is a link, since
/// the name says what it is.
fn existing(path: &Path) -> anyhow::Result<PathBuf> {
    let resolved = || {
        let whole = std::path::absolute(path)?;
        match (whole.metadata()?.is_dir(), whole.parent(), whole.file_name()) {
            (false, Some(folder), Some(name)) => Ok(real_path(folder)?.join(name)),
            _ => real_path(&whole),
        }
    };
    resolved().with_context(|| format!("cannot read {}", path.display()))
}

/// Reads an event's name. With `ignore_case` on the argument, in any case.
fn event_parser() -> impl TypedValueParser<Value = Event> {
    PossibleValuesParser::new(Event::ALL.iter().map(|event| event.name())).try_map(|name| {
        let event = Event::ALL.iter().find(|event| event.name().eq_ignore_ascii_case(&name));
        event.copied().ok_or("it is no event")
    })
}

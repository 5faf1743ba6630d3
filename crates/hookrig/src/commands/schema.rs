//! `hookrig schema`.

use std::process::ExitCode;

use hookrig_protocol::{Event, schema};

use super::event_parser;
use crate::render;

/// Print the JSON Schema of hook files, or of an event's input or output
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  hookrig schema > hooks.schema.json    For an editor; it lists every event
  hookrig schema input PreToolUse
  hookrig schema output Stop")]
pub struct Args {
    #[command(subcommand)]
    subject: Option<Subject>,
}

#[derive(clap::Subcommand)]
enum Subject {
    /// A settings file or a plugin's hooks.json (the default)
    Config,
    /// What a hook reads on stdin
    Input {
        #[arg(value_parser = event_parser(), ignore_case = true)]
        event: Event,
    },
    /// What a hook may print on stdout
    Output {
        #[arg(value_parser = event_parser(), ignore_case = true)]
        event: Event,
    },
}

pub fn run(args: &Args) -> anyhow::Result<ExitCode> {
    let schema = match args.subject {
        None | Some(Subject::Config) => hookrig_engine::schema::configuration(),
        Some(Subject::Input { event }) => schema::input(event),
        Some(Subject::Output { event }) => schema::output(event),
    };
    render::print(&render::json(&schema)?)?;
    Ok(ExitCode::SUCCESS)
}

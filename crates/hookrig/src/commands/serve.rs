//! `hookrig serve`, which the extension starts.

use std::io;
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;

use hookrig_engine::configuration::Configuration;
use hookrig_engine::journal::{self, Entry, Warning};
use hookrig_files::environment::Environment;
use hookrig_host::bundle::Bundle;
use hookrig_host::discovery::Discovery;
use hookrig_host::doctor::Report;
use hookrig_host::serve::serve;

use super::Agent;
use crate::render;
use crate::render::doctor::Layout;

/// Be the engine of an agent's extension, over stdin and stdout
#[derive(clap::Args)]
pub struct Args {
    /// Serve the hooks of this converted extension, and no others
    #[arg(long, value_name = "DIR")]
    converted: Option<PathBuf>,
    /// The agent whose extension has started it
    #[arg(long, default_value = "omp")]
    host: Agent,
}

pub fn run(args: &Args) -> anyhow::Result<ExitCode> {
    let converted = args.converted.as_deref().map(Bundle::open).transpose()?.map(Arc::new);
    let input = io::BufReader::with_capacity(256 * 1024, io::stdin());
    let discover = match args.host {
        Agent::Omp => hookrig_omp::discover_inside,
        Agent::Pi => hookrig_pi::discover,
    };
    let environment = Environment::of_this_process();
    serve(input, io::stdout(), environment, discover, slash_command, converted);
    Ok(ExitCode::SUCCESS)
}

fn slash_command(words: &str, discovery: &Discovery, configuration: &Configuration) -> String {
    let report = || Report::new(discovery, configuration);
    match words.split_whitespace().collect::<Vec<_>>()[..] {
        [] | ["doctor"] => {
            let text = render::doctor::text(&report(), &discovery.places.home, Layout::default());
            render::without_colour(&text)
        }
        ["doctor", "--json"] => render::json(&report()).unwrap_or_else(|error| error.to_string()),
        ["log"] => log(configuration, |entries, warnings| {
            let (entries, warnings) = render::log::latest(entries, warnings, super::log::SHOWN);
            render::log::header() + &render::log::rows(entries, warnings, None)
        }),
        ["log", "--stats"] => {
            log(configuration, |entries, _| render::stats::text(&render::stats::costs(entries)))
        }
        _ => {
            let command = discovery.slash_command();
            format!("Usage: /{command} doctor [--json]\n       /{command} log [--stats]\n")
        }
    }
}

/// Shows this project's part of the log.
fn log(configuration: &Configuration, show: fn(&[Entry], &[Warning]) -> String) -> String {
    let state = &configuration.places.state;
    let read = || Ok((journal::entries(state).read()?, journal::warnings(state).read()?));
    let (mut entries, mut warnings) = match read() {
        io::Result::Ok((runs, warnings)) => (runs.items, warnings.items),
        Err(error) => return format!("The log cannot be read: {error}\n"),
    };
    entries.retain(|entry| entry.is_of(configuration));
    warnings.retain(|warning| warning.is_of(configuration));
    if entries.is_empty() && warnings.is_empty() {
        format!("{}\n", render::log::EMPTY)
    } else {
        render::without_colour(&show(&entries, &warnings))
    }
}

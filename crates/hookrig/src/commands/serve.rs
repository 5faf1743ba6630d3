//! `hookrig serve`, which the extension starts.

use std::io;
use std::process::ExitCode;

use hookrig_engine::configuration::Configuration;
use hookrig_engine::environment::Environment;
use hookrig_omp::discovery::Discovery;
use hookrig_omp::doctor::Report;

use crate::render;

/// Be the engine of OMP's extension, over stdin and stdout
#[derive(clap::Args)]
pub struct Args {}

pub fn run(Args {}: &Args) -> ExitCode {
    let input = io::BufReader::with_capacity(256 * 1024, io::stdin());
    hookrig_omp::serve::serve(input, io::stdout(), Environment::of_this_process(), slash_command);
    ExitCode::SUCCESS
}

fn slash_command(words: &str, discovery: &Discovery, configuration: &Configuration) -> String {
    let report = || Report::new(discovery, configuration);
    match words.split_whitespace().collect::<Vec<_>>()[..] {
        [] | ["doctor"] => {
            render::without_colour(&render::doctor::text(&report(), &discovery.places.home))
        }
        ["doctor", "--json"] => render::json(&report()),
        _ => "Usage: /claude-compat doctor [--json]\n".to_owned(),
    }
}

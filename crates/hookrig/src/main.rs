//! The `hookrig` command line.

mod cli;
mod commands;
mod render;

use std::process::ExitCode;

use hookrig_engine::text::printable;

use crate::render::style::ERROR;

fn main() -> ExitCode {
    cli::Cli::of_this_process().run().unwrap_or_else(|error| {
        anstream::eprintln!("{ERROR}error:{ERROR:#} {}", printable(&format!("{error:#}")));
        ExitCode::FAILURE
    })
}

//! The `hookrig` command line.

mod cli;
mod commands;
mod render;

use std::process::ExitCode;

use clap::Parser;
use hookrig_engine::text::printable;

use crate::render::style::ERROR;

fn main() -> ExitCode {
    cli::Cli::parse().run().unwrap_or_else(|error| {
        anstream::eprintln!("{ERROR}error:{ERROR:#} {}", printable(&format!("{error:#}")));
        ExitCode::FAILURE
    })
}

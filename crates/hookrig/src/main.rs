//! The `hookrig` command line.

mod cli;
mod commands;
mod render;

use std::process::ExitCode;

fn main() -> ExitCode {
    cli::Cli::of_this_process().run().unwrap_or_else(|error| {
        render::error(&error);
        ExitCode::FAILURE
    })
}

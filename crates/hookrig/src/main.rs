//! The `hookrig` command line.

use clap::Parser;

/// Runs Claude Code hooks in OMP, and helps you write them.
#[derive(Parser)]
#[command(version)]
struct Cli {}

fn main() {
    Cli::parse();
}

//! The subcommands. Each has a module in `commands`, with its flags and its help.

use std::process::ExitCode;

use clap::{Parser, Subcommand};

use crate::commands;

/// Runs Claude Code hooks in OMP, and helps you write them.
#[derive(Parser)]
#[command(version, max_term_width = 100)]
#[command(after_help = "\
Examples:
  hookrig install    Make OMP run your Claude Code hooks
  hookrig trust      Approve this project's hooks
  hookrig doctor     See what runs, and why the rest does not")]
pub struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Install(commands::install::Args),
    Uninstall(commands::uninstall::Args),
    Trust(commands::trust::Args),
    Doctor(commands::doctor::Args),
    Disable(commands::switch::DisableArgs),
    Enable(commands::switch::EnableArgs),
    Convert(commands::convert::Args),
    Pack(commands::pack::Args),
    Run(commands::run::Args),
    #[command(hide = true)]
    Serve(commands::serve::Args),
}

impl Cli {
    /// Parses this process's arguments, or exits.
    pub fn of_this_process() -> Self {
        Self::try_parse().unwrap_or_else(|error| {
            // Misuse exits with 2, which for `convert` means an unsupported source.
            if error.use_stderr()
                && std::env::args_os().nth(1).is_some_and(|word| word == "convert")
            {
                let _ = error.print();
                std::process::exit(1);
            }
            error.exit()
        })
    }

    pub fn run(self) -> anyhow::Result<ExitCode> {
        match self.command {
            Command::Install(args) => commands::install::run(&args),
            Command::Uninstall(args) => commands::uninstall::run(&args),
            Command::Trust(args) => commands::trust::run(&args),
            Command::Doctor(args) => commands::doctor::run(&args),
            Command::Disable(args) => commands::switch::disable(&args),
            Command::Enable(args) => commands::switch::enable(&args),
            Command::Convert(args) => commands::convert::run(args),
            Command::Pack(args) => commands::pack::run(args),
            Command::Run(args) => Ok(commands::run::run(&args)),
            Command::Serve(args) => commands::serve::run(&args),
        }
    }
}

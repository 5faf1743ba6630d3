//! The subcommands. Each has a module in `commands`, with its flags and its help.

use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use crate::{commands, render};

/// Runs Claude Code hooks in OMP and pi, and helps you write them.
#[derive(Parser)]
#[command(version, max_term_width = 100)]
#[command(after_help = "\
Examples:
  hookrig install    Make OMP run your Claude Code hooks; for pi, add `pi`
  hookrig trust      Approve this project's hooks
  hookrig doctor     See what runs, and why the rest does not
  hookrig new DIR    Start a plugin of your own; lint, fire and test check it")]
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
    New(commands::new::Args),
    Lint(commands::lint::Args),
    Fire(Box<commands::fire::FireArgs>),
    Test(commands::test::Args),
    Log(commands::log::Args),
    Replay(commands::fire::ReplayArgs),
    Schema(commands::schema::Args),
    Completions(commands::completions::Args),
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
            Command::New(args) => Ok(or_unable(commands::new::run(&args))),
            Command::Lint(args) => Ok(or_unable(commands::lint::run(&args))),
            Command::Fire(args) => Ok(or_unable(commands::fire::fire(&args))),
            Command::Test(args) => Ok(or_unable(commands::test::run(&args))),
            Command::Log(args) => Ok(or_unable(commands::log::run(&args))),
            Command::Replay(args) => Ok(or_unable(commands::fire::replay(&args))),
            Command::Schema(args) => commands::schema::run(&args),
            Command::Completions(args) => commands::completions::run(&args, Self::command()),
            Command::Pack(args) => commands::pack::run(args),
            Command::Run(args) => Ok(commands::run::run(&args)),
            Command::Serve(args) => commands::serve::run(&args),
        }
    }
}

/// The workbench keeps exit code 1 for what it finds, so its own failures get 2, as usage errors do.
fn or_unable(result: anyhow::Result<ExitCode>) -> ExitCode {
    result.unwrap_or_else(|error| {
        render::error(&error);
        ExitCode::from(2)
    })
}

//! `hookrig uninstall`.

use std::process::ExitCode;

use hookrig_host::host::Uninstalled;

use super::{Agent, AgentArgument};
use crate::render::print_line;

/// Remove hookrig's extension from OMP or pi, and undo `install --adopt`
///
/// What you have trusted or disabled is kept for a later install. An agent that is running keeps
/// its hooks until it ends.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  hookrig uninstall
  hookrig uninstall pi
  hookrig uninstall --profile team")]
pub struct Args {
    #[command(flatten)]
    agent: AgentArgument,
}

pub fn run(args: &Args) -> anyhow::Result<ExitCode> {
    let host = args.agent.discovery()?.host;
    let Uninstalled { folder, existed, other_copy } = host.uninstall()?;
    let outcome = if existed { "Removed" } else { "Nothing to remove at" };
    print_line(&format!("{outcome} {}", folder.display()))?;
    if let Some(advice) = other_copy {
        eprintln!("{advice}");
    }
    if args.agent.is_unnamed() && Agent::Pi.has_hookrig() {
        eprintln!("hookrig is installed in pi too: `hookrig uninstall pi` removes it there.");
    }
    super::install::print_changes(&host.undo_adoption()?)
}

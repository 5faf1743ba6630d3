//! `hookrig doctor`.

use std::process::ExitCode;
use std::time::Duration;

use hookrig_files::text::printable;
use hookrig_host::discovery::Discovery;
use hookrig_host::doctor::{Report, live};

use super::Profile;
use crate::render;
use crate::render::doctor::Layout;
use crate::render::layout::terminal_width;

/// Show which hooks the agent would run here, and why it would not run the others
///
/// Executes no hook. Without --live, it reads files only, and exits with 0 whenever it could make
/// its report.
#[derive(clap::Args)]
#[expect(clippy::struct_excessive_bools, reason = "each is a flag")]
#[command(after_help = "\
Examples:
  hookrig doctor
  hookrig doctor --live
  hookrig doctor --host pi
  hookrig doctor --json | jq .will_not_run

Inside the agent, /claude-compat doctor shows the same for the running session.")]
pub struct Args {
    /// Print the report as JSON
    #[arg(long)]
    json: bool,
    /// Show each hook's whole command, and its line
    #[arg(short, long, conflicts_with_all = ["json", "live"])]
    verbose: bool,
    /// Report as for an agent started with --approximate
    #[arg(long)]
    approximate: bool,
    /// Start the agent in this folder, and print the report of the hookrig that it loads
    ///
    /// No model is called, no hook is run and no session is saved. The agent loads this folder's
    /// extensions and MCP servers, trusted or not, as at any start. Exits with 1 if hookrig does
    /// not answer, or if the agent lacks something that your guards need.
    #[arg(long)]
    live: bool,
    /// How long --live waits for the agent
    #[arg(long, value_name = "SECONDS", default_value_t = 60, requires = "live", value_parser = clap::value_parser!(u64).range(1..))]
    timeout: u64,
    #[command(flatten)]
    profile: Profile,
}

pub fn run(args: &Args) -> anyhow::Result<ExitCode> {
    let mut discovery = args.profile.own_discovery()?;
    discovery.approximate |= args.approximate;
    if args.live {
        return run_live(args, &discovery);
    }
    let configuration = discovery.load();
    let mut report = Report::new(&discovery, &configuration);
    if let Some(flag) = args.profile.as_typed() {
        report.keep_flag(&flag, &discovery);
    }
    let text = if args.json {
        render::json(&report)?
    } else {
        let layout = Layout { width: terminal_width(), is_verbose: args.verbose };
        render::doctor::text(&report, &discovery.places.home, layout)
    };
    render::print(&text)?;
    if super::fire::unloaded_plugin(&discovery, &configuration).is_some() {
        render::remark(
            "This folder is a plugin that the agent does not load from here. `hookrig lint` checks it.",
        );
    }
    Ok(ExitCode::SUCCESS)
}

fn run_live(args: &Args, discovery: &Discovery) -> anyhow::Result<ExitCode> {
    let answer = match live::ask(discovery, Duration::from_secs(args.timeout)) {
        Ok(answer) => answer,
        Err(error) => {
            render::error(&anyhow::Error::msg(error.to_string()));
            let causes = discovery.loading_warnings();
            render::doctor::remark(&causes, discovery);
            if causes.is_empty() && matches!(error, live::LiveError::NotLoaded { .. }) {
                render::remark(
                    "Its files show no cause. Check that the agent's command is no wrapper that adds --no-extensions or --profile, and install hookrig again.",
                );
            }
            return Ok(ExitCode::FAILURE);
        }
    };
    let text = if args.json { render::json(&answer.json)? } else { printable(&answer.text).into() };
    render::print(&text)?;
    let lacking = answer.lacking();
    for message in &lacking {
        render::error(&anyhow::anyhow!("a guard may not hold: {message}"));
    }
    Ok(if lacking.is_empty() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

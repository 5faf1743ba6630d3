//! `hookrig doctor`.

use std::process::ExitCode;

use hookrig_engine::target::is_plugin;
use hookrig_omp::doctor::Report;

use super::Profile;
use crate::render;

/// Show which hooks OMP would run here, and why it would not run the others
///
/// Executes no hook. Exits with 0 whenever it could make its report.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  hookrig doctor
  hookrig doctor --json | jq .will_not_run

Inside OMP, /claude-compat doctor shows the same for the running session.")]
pub struct Args {
    /// Print the report as JSON
    #[arg(long)]
    json: bool,
    /// Report as for `omp --approximate`
    #[arg(long)]
    approximate: bool,
    #[command(flatten)]
    profile: Profile,
}

pub fn run(args: &Args) -> anyhow::Result<ExitCode> {
    let mut discovery = args.profile.own_discovery()?;
    discovery.approximate |= args.approximate;
    let configuration = discovery.load();
    let report = Report::new(&discovery, &configuration);
    let text = if args.json {
        render::json(&report)?
    } else {
        render::doctor::text(&report, &discovery.places.home)
    };
    render::print(&text)?;
    let here = &discovery.start;
    if is_plugin(here) && configuration.plugins.iter().all(|plugin| plugin.root != *here) {
        render::remark(
            "This folder is a plugin that OMP does not load from here. `hookrig lint` checks it.",
        );
    }
    Ok(ExitCode::SUCCESS)
}

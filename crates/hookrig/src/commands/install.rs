//! `hookrig install`.

use std::io::{self, IsTerminal};
use std::process::ExitCode;
use std::time::Duration;

use hookrig_files::finding::Severity;
use hookrig_files::text::one_line;
use hookrig_host::adoption::Changes;
use hookrig_host::discovery::Discovery;
use hookrig_host::doctor::{Report, live};

use super::{Agent, AgentArgument, confirm, this_program};
use crate::render::{self, print_line};

const LIVE_CHECK_LIMIT: Duration = Duration::from_secs(45);

/// Make OMP or pi run your Claude Code hooks and plugins
///
/// Puts an extension, with a copy of this program, into the agent's extensions folder. Run it
/// again after upgrading hookrig. At a terminal it offers --adopt, and starts the agent once to
/// check that the extension loads. Elsewhere it touches nothing else.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  hookrig install
  hookrig install pi
  hookrig install --adopt
  hookrig install --profile team")]
pub struct Args {
    /// Also switch on your Claude Code plugins, CLAUDE.md, skills, commands, MCP servers and agents
    ///
    /// Prints each change. The rest of the agent's settings stay as you wrote them, and
    /// `hookrig uninstall` takes the changes back.
    #[arg(long)]
    adopt: bool,
    #[command(flatten)]
    agent: AgentArgument,
}

pub fn run(args: &Args) -> anyhow::Result<ExitCode> {
    let discovery = args.agent.discovery()?;
    let folder = discovery.host.install(&this_program()?)?;
    print_line(&format!("Installed in {}", folder.display()))?;
    if args.agent.is_unnamed() && Agent::Pi.has_hookrig() {
        eprintln!("pi has its own copy of hookrig: `hookrig install pi` renews it.");
    } else if args.agent.is_unnamed() && Agent::Pi.is_on_path() {
        eprintln!("pi is here too: `hookrig install pi` runs the same hooks in it.");
    }

    let at_terminal = io::stdin().is_terminal() && io::stderr().is_terminal();
    let mut code = ExitCode::SUCCESS;
    if args.adopt || (at_terminal && user_wants_adoption(&discovery)?) {
        let changes = discovery.host.adopt(&discovery.load().project_dir)?;
        if changes.made.is_empty() && changes.failed.is_empty() {
            print_line("Nothing more to adopt")?;
        }
        code = print_changes(&changes)?;
    }

    let warnings = discovery.loading_warnings();
    render::doctor::remark(&warnings, &discovery);
    let is_unloaded = warnings.iter().any(|warning| warning.severity == Severity::Error);
    let fails_live = at_terminal && !passes_live_check(&discovery);
    let configuration = discovery.load();
    let report = Report::new(&discovery, &configuration);
    let is_loaded = !is_unloaded && !fails_live;
    render::remark(&render::summary::text(&discovery, &configuration, &report, is_loaded));
    Ok(code)
}

/// Prints what an adoption, or its undoing, has changed. The exit code is 1 if a change failed.
pub(super) fn print_changes(changes: &Changes) -> anyhow::Result<ExitCode> {
    for sentence in &changes.made {
        print_line(sentence)?;
    }
    for why in &changes.failed {
        render::error(&anyhow::anyhow!("{why}"));
    }
    Ok(if changes.failed.is_empty() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

/// Asks only if there is something to adopt.
fn user_wants_adoption(discovery: &Discovery) -> io::Result<bool> {
    let unused = discovery.host.unused_setup(&discovery.load());
    let names: Vec<_> =
        unused.iter().filter(|it| it.adoptable).map(|it| one_line(&it.name)).collect();
    if names.is_empty() {
        return Ok(false);
    }
    let host = discovery.host.name();
    eprintln!("{host} can use more of your Claude Code set-up: {}.", names.join(", "));
    Ok(confirm("Adopt these too? `hookrig uninstall` undoes it.")? == Some(true))
}

/// Starts the agent in an empty folder, since in this one it would load the project's own
/// extensions and MCP servers. The installation stands whatever comes of it.
fn passes_live_check(discovery: &Discovery) -> bool {
    let host = discovery.host.name();
    render::remark(&format!("Starting {host} once to check; no model is called."));
    let check = || -> Result<live::Answer, live::LiveError> {
        let empty = tempfile::Builder::new().prefix("hookrig-check-").tempdir()?;
        let in_empty = Discovery { start: empty.path().to_owned(), ..discovery.clone() };
        live::ask(&in_empty, LIVE_CHECK_LIMIT)
    };
    match check() {
        Ok(answer) => {
            render::remark(&format!("The live check passed: {host} loads hookrig."));
            for message in answer.lacking() {
                render::remark(&format!("But a guard may not hold: {message}."));
            }
            true
        }
        Err(error) => {
            render::remark(&format!("The live check failed: {error}"));
            false
        }
    }
}

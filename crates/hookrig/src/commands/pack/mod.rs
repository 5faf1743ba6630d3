//! `hookrig pack`: the native plugin's own processes, and the commands that manage it.

mod install;
mod omp;
mod pi;
mod until;

use std::io::{self, IsTerminal};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use hookrig_files::environment::Environment;
use hookrig_files::text::{counted, one_line};
use hookrig_pack::{Machine, Project, cancel, hooks, import, mcp, plugin, status};

use super::{current_folder, this_program};
use crate::render::print_line;

const EXAMPLES: &str = "\
Examples:
  hookrig pack install claude     Install the plugin in Claude Code
  hookrig pack export ./plugin    Write it to a folder, for `claude --plugin-dir ./plugin`
  hookrig pack status             Show this project's active modes and memory
  hookrig pack cancel             Stop and park this project's loops from another terminal
  hookrig pack import             Copy in the notes of oh-my-claudecode's .omc folder";

/// Install and manage the pack: keywords, loops and memory as one native plugin
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(subcommand)]
    action: Action,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Install or upgrade the plugin through an agent's own plugin commands
    Install {
        /// The agent; by default, each one that is on the PATH
        agent: Option<install::Destination>,
    },
    /// Write the complete plugin, with this binary, to a folder
    Export {
        /// A new or empty folder, or an earlier export
        dir: PathBuf,
    },
    /// Show this project's active and parked runs, memory, configuration and problems
    Status {
        /// Print one line about the loops, for Claude Code's statusLine
        #[arg(long)]
        line: bool,
    },
    /// Stop this project's active modes, and park their runs so that they can be taken up again
    Cancel {
        /// Only those of this session, in whichever project
        #[arg(long, value_name = "ID")]
        session: Option<String>,
        /// Discard the parked runs instead
        #[arg(long)]
        parked: bool,
    },
    /// Copy in the notepad, memory and wiki of an oh-my-claudecode folder
    Import {
        /// The folder; by default, .omc at the top of this project
        dir: Option<PathBuf>,
    },
    /// Serve one hook event from stdin (the plugin calls this)
    #[command(hide = true)]
    Hook,
    /// Serve the MCP tools on stdin and stdout (the plugin calls this)
    #[command(hide = true)]
    Mcp,
}

pub fn run(args: Args) -> Result<ExitCode> {
    match args.action {
        Action::Hook => hooks::serve(machine(), until::run),
        Action::Mcp => mcp::serve(here()?)?,
        Action::Install { agent } => install::install(&machine()?, agent)?,
        Action::Export { dir } => {
            plugin::export(&dir, &this_program()?)?;
            print_line(&format!("Wrote {} to {}", plugin::NAME, dir.display()))?;
        }
        Action::Status { line: true } => status_line()?,
        Action::Status { line: false } => {
            for (label, value) in status::report(&here()?) {
                print_line(&format!("{label:9} {value}"))?;
            }
        }
        Action::Cancel { session, parked: true } => {
            let discarded = cancel::discard_parked(&here()?, session.as_deref())?;
            if discarded.is_empty() {
                eprintln!("No run is parked.");
            }
            for run in discarded {
                print_line(&format!("Discarded {run}"))?;
            }
        }
        Action::Cancel { session, parked: false } => {
            let project = here()?;
            let ended = cancel::from_terminal(&project, session.as_deref())?;
            if ended.is_empty() {
                eprintln!("No mode is active in {}.", one_line(&project.root().to_string_lossy()));
            }
            for outcome in ended {
                print_line(&outcome)?;
            }
        }
        Action::Import { dir } => return import(dir),
    }
    Ok(ExitCode::SUCCESS)
}

/// Claude Code describes the session on stdin. Without that, the line is about the current folder.
fn status_line() -> Result<()> {
    let input: serde_json::Value = if io::stdin().is_terminal() {
        serde_json::Value::Null
    } else {
        let mut values = serde_json::Deserializer::from_reader(io::stdin()).into_iter();
        values.next().and_then(Result::ok).unwrap_or_default()
    };
    let folders =
        [&input["workspace"]["project_dir"], &input["cwd"], &input["workspace"]["current_dir"]];
    let project = match folders.into_iter().find_map(|folder| folder.as_str()) {
        Some(folder) => Project::find(&machine()?, folder.as_ref()),
        None => here()?,
    };
    Ok(print_line(&status::line(&project, input["session_id"].as_str()))?)
}

fn import(folder: Option<PathBuf>) -> Result<ExitCode> {
    let project = here()?;
    let imported = import::from(&folder.unwrap_or_else(|| project.root().join(".omc")), &project)?;
    let (notes, pages) = (counted(imported.notes, "note"), counted(imported.pages, "wiki page"));
    let memories = counted(imported.memories, "memory item");
    print_line(&format!("Imported {notes}, {memories} and {pages}"))?;
    for left in &imported.left {
        eprintln!("note: left where it is: {}", one_line(left));
    }
    for problem in &imported.problems {
        eprintln!("error: not imported: {}", one_line(problem));
    }
    Ok(if imported.problems.is_empty() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn machine() -> Result<Machine> {
    Ok(Machine::new(Environment::of_this_process(), omp::FOR_THE_PACK)?)
}

fn here() -> Result<Project> {
    let project = Project::find(&machine()?, &current_folder()?);
    project.migrate_worktrees();
    Ok(project)
}

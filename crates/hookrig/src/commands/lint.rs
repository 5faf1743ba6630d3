//! `hookrig lint`.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use hookrig_engine::lint::{self, Report};
use hookrig_engine::load::Loader;
use hookrig_files::disk::Files;
use hookrig_files::environment::{Environment, Places};
use hookrig_files::finding::Severity;
use hookrig_files::text::counted;

use super::{HostFlag, current_folder, existing};
use crate::render;
use crate::render::lint::{json, text};

/// Check settings files, hook files and plugins for mistakes
///
/// Executes nothing. Exits with 1 when a finding is an error, and with 2 when it could not check.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  hookrig lint                Every plugin and .claude folder below this one
  hookrig lint ~/.claude/settings.json
  hookrig lint my-plugin --json")]
pub struct Args {
    /// Folders, settings files, hook files, manifests, skills or agents [default: this folder, or
    /// else the project around it]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Print the findings as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    host: HostFlag,
}

pub fn run(args: &Args) -> anyhow::Result<ExitCode> {
    let places =
        Places { host: args.host.agent().names(), ..Places::new(&Environment::of_this_process())? };
    let paths: Vec<_> = args.paths.iter().map(|path| existing(path)).collect::<Result<_, _>>()?;
    let cwd = current_folder()?;
    let report =
        if paths.is_empty() { lint_around(&cwd, &places) } else { lint::lint(&paths, &places) };
    let findings = &report.findings;
    render::print(&if args.json { json(findings, &cwd)? } else { text(findings, &cwd) })?;

    let errors = findings.iter().filter(|it| it.severity == Severity::Error).count();
    let warnings = counted(findings.len() - errors, "warning");
    let files = counted(report.files.len(), "file");
    render::remark(&match (report.files.len(), findings.len()) {
        (0, _) => "Found no hook files. Name one, as in `hookrig lint ~/.claude/settings.json`."
            .to_owned(),
        (_, 0) => format!("No findings in {files}."),
        _ => format!("{} and {warnings} in {files}.", counted(errors, "error")),
    });
    Ok(if errors == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn lint_around(cwd: &Path, places: &Places) -> Report {
    let report = lint::lint(&[cwd.to_owned()], places);
    if !report.files.is_empty() {
        return report;
    }
    let project = Loader::new(places, cwd, Files::default()).project().dir.clone();
    if project == cwd { report } else { lint::lint(&[project], places) }
}

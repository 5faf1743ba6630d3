//! `hookrig trust`.

use std::fmt::Write;
use std::io::{self, IsTerminal};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, bail};
use hookrig_engine::configuration::Configuration;
use hookrig_engine::store::Stored;
use hookrig_engine::text::{counted, one_line};
use hookrig_engine::trust::Trust;

use super::Profile;
use crate::render::style::{DIM, HEADING, WARNING};
use crate::render::{print, remark, shown_path};

/// Review and approve the hooks and settings that a project declares
///
/// Approval covers the declarations as they are now, and not the scripts that they call. Exits
/// with 1 if you decline, or if stdin gives no answer.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  hookrig trust             Show this project's hooks, and ask
  hookrig trust --always    Approve its future changes too
  hookrig trust --revoke    Take the approval back")]
#[expect(clippy::struct_excessive_bools, reason = "each is a flag")]
pub struct Args {
    /// A folder of the project [default: the current one]
    #[arg(conflicts_with = "list")]
    folder: Option<PathBuf>,
    /// Approve without asking
    #[arg(long, short, conflicts_with = "list")]
    yes: bool,
    /// Approve whatever this project declares in future, too
    #[arg(long, conflicts_with_all = ["revoke", "list"])]
    always: bool,
    /// Forget every approval of this project
    #[arg(long, conflicts_with = "list")]
    revoke: bool,
    /// List the projects that you have trusted
    #[arg(long)]
    list: bool,
    #[command(flatten)]
    profile: Profile,
}

pub fn run(args: &Args) -> anyhow::Result<ExitCode> {
    let mut discovery = args.profile.own_discovery()?;
    if let Some(folder) = &args.folder {
        // A project that is gone can still be revoked.
        let found = folder
            .canonicalize()
            .or_else(|error| if args.revoke { std::path::absolute(folder) } else { Err(error) });
        discovery.start = found.with_context(|| format!("cannot open {}", folder.display()))?;
    }
    let state = &discovery.places.state;
    let trust = Trust::load(state)?;
    if args.list {
        print(&listing(&trust))?;
        return Ok(ExitCode::SUCCESS);
    }
    let configuration = discovery.load();
    // The project around a folder that is gone is another one.
    let project =
        if discovery.start.exists() { &configuration.project_dir } else { &discovery.start };
    let name = one_line(&project.to_string_lossy()).into_owned();
    if args.revoke {
        let revoked =
            Trust::update(state, |trust| trust.revoke(project) | trust.revoke(&discovery.start))?;
        print(&format!("{name} {} trusted.\n", if revoked { "is no longer" } else { "was not" }))?;
        let above = project.ancestors().skip(1).find(|folder| trust.grant(folder).is_some());
        if let Some(above) = above.filter(|_| discovery.load().claims.iter().any(|it| it.approved))
        {
            remark(&format!("What you approved for {} still holds here.", above.display()));
        }
        return Ok(ExitCode::SUCCESS);
    }

    print(&claims(&configuration, &name))?;
    // `--yes` trusts even a project that declares nothing, for converted extensions that ask.
    let is_first_trust = args.yes && trust.grant(project).is_none();
    if configuration.pending().next().is_none() && !args.always && !is_first_trust {
        return Ok(ExitCode::SUCCESS);
    }
    let question = if args.always {
        "Trust these, and whatever this project declares in future?"
    } else {
        "Trust these?"
    };
    if !args.yes && !confirm(question)? {
        eprintln!("Nothing was approved.");
        return Ok(ExitCode::FAILURE);
    }
    let pending: Vec<_> = configuration.pending().cloned().collect();
    Trust::update(state, |trust| trust.approve(project, &pending).always |= args.always)?;
    print(&format!(
        "Trusted {name}{}.\n",
        if args.always { ", with its future changes" } else { "" }
    ))?;
    Ok(ExitCode::SUCCESS)
}

fn claims(configuration: &Configuration, name: &str) -> String {
    if configuration.claims.is_empty() {
        return format!("{name} declares nothing that needs approval.\n");
    }
    let mut text = format!("{HEADING}{name}{HEADING:#} declares:\n");
    for claim in &configuration.claims {
        let mark = if claim.approved {
            format!("{DIM}approved{DIM:#}")
        } else {
            format!("{WARNING}     new{WARNING:#}")
        };
        let file = shown_path(
            &claim.location.file,
            &configuration.project_dir,
            &configuration.places.home,
        );
        let _ = writeln!(text, "  {mark}  {claim}  {DIM}({file}:{}){DIM:#}", claim.location.line);
    }
    text
}

fn listing(trust: &Trust) -> String {
    trust.projects.iter().fold(String::new(), |mut text, (project, grant)| {
        let counts = format!(
            "{}, {}",
            counted(grant.hooks.len(), "hook"),
            counted(grant.settings.len(), "setting")
        );
        let _ = writeln!(
            text,
            "{}\t{}",
            one_line(project),
            if grant.always { "always" } else { &counts }
        );
        text
    })
}

fn confirm(question: &str) -> anyhow::Result<bool> {
    eprint!("{question} [y/N] ");
    let mut answer = String::new();
    if io::stdin().read_line(&mut answer)? == 0 && !io::stdin().is_terminal() {
        eprintln!();
        bail!("there is nobody to ask; pass --yes to approve what is listed");
    }
    Ok(matches!(answer.trim().to_lowercase().as_str(), "y" | "yes"))
}

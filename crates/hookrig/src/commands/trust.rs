//! `hookrig trust`.

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::Context;
use hookrig_engine::configuration::Configuration;
use hookrig_engine::definitions::Definitions;
use hookrig_engine::trust::Trust;
use hookrig_engine::worktrees::Worktrees;
use hookrig_files::disk::real_path;
use hookrig_files::store::Stored;
use hookrig_files::text::{counted, one_line};
use hookrig_host::discovery::Discovery;
use hookrig_host::interface::approved;

use super::{Profile, confirm};
use crate::render::page::Page;
use crate::render::style::{DIM, HEADING, WARNING};
use crate::render::{self, print, print_line, remark};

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
    /// Forget every approval of this project, in all its git worktrees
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
        let found = real_path(folder)
            .or_else(|error| if args.revoke { std::path::absolute(folder) } else { Err(error) });
        let start = found.with_context(|| format!("cannot open {}", folder.display()))?;
        discovery = args.profile.own_discovery_in(&start)?;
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
        revoke(&discovery, &configuration, project)?;
        return Ok(ExitCode::SUCCESS);
    }

    print(&claims(&configuration, &name))?;
    let shared_with = configuration.worktrees.counterparts(project);
    if !shared_with.is_empty() && !configuration.claims.is_empty() {
        let folders: Vec<_> = shared_with.iter().map(|folder| folder.to_string_lossy()).collect();
        let sharing = "It shares its approvals with the repository's other worktrees";
        print_line(&format!("{sharing}: {}", folders.join(", ")))?;
    }
    render::doctor::remark(&discovery.loading_warnings(), &discovery);
    // `--yes` trusts even a project that declares nothing, for converted extensions that ask.
    let is_first_trust =
        args.yes && shared_with.iter().chain([project]).all(|folder| trust.grant(folder).is_none());
    if configuration.pending().next().is_none() && !args.always && !is_first_trust {
        return Ok(ExitCode::SUCCESS);
    }
    let question = if args.always {
        "Trust these, and whatever this project declares in future?"
    } else {
        "Trust these?"
    };
    let nobody = "there is nobody to ask; pass --yes to approve what is listed";
    if !args.yes && !confirm(question)?.context(nobody)? {
        eprintln!("Nothing was approved.");
        return Ok(ExitCode::FAILURE);
    }
    let pending: Vec<_> = configuration.pending().cloned().collect();
    Trust::update(state, |trust| trust.approve(project, &pending).always |= args.always)?;
    // A load records the definitions of the hooks that are now approved.
    approved::record(&discovery, &discovery.load());
    let scope = if args.always { ", with its future changes" } else { "" };
    print_line(&format!("Trusted {name}{scope}."))?;
    Ok(ExitCode::SUCCESS)
}

/// Takes back the approvals of every checkout of the project, since each counts for all of them.
fn revoke(
    discovery: &Discovery,
    configuration: &Configuration,
    project: &Path,
) -> anyhow::Result<()> {
    let state = &discovery.places.state;
    let worktrees = &configuration.worktrees;
    let (revoked, trust) = Trust::update(state, |trust| {
        let here = [project, &discovery.start].map(Path::to_owned);
        let all = here.iter().flat_map(|folder| worktrees.counterparts(folder)).chain(here.clone());
        (all.filter(|folder| trust.revoke(folder)).count() > 0, trust.clone())
    })?;
    if revoked {
        let mut folders = worktrees.counterparts(project);
        folders.retain(|folder| folder.exists());
        for folder in std::iter::once(project).chain(folders.iter().map(PathBuf::as_path)) {
            print_line(&format!("{} is no longer trusted.", folder.display()))?;
        }
        approved::forget(state, |folder| trust.grant(folder).is_none());
        if let Err(error) = Definitions::update(state, |definitions| definitions.prune(&trust)) {
            remark(&error.to_string());
        }
    } else {
        print_line(&format!("{} was not trusted.", project.display()))?;
    }
    let mut above = project.ancestors().skip(1).flat_map(|folder| {
        std::iter::once(folder.to_owned()).chain(worktrees.counterparts(folder))
    });
    let above = above.find(|folder| trust.grant(folder).is_some());
    if let Some(above) = above.filter(|_| discovery.load().claims.iter().any(|it| it.approved)) {
        remark(&format!("What you approved for {} still holds here.", above.display()));
    }
    Ok(())
}

fn claims(configuration: &Configuration, name: &str) -> String {
    if configuration.claims.is_empty() {
        return format!("{name} declares nothing that needs approval.\n");
    }
    let mut page = Page::new(&configuration.project_dir, &configuration.places.home, None);
    page.line(format!("{HEADING}{name}{HEADING:#} declares:"));
    for claim in &configuration.claims {
        let mark = if claim.approved {
            format!("{DIM}approved{DIM:#}")
        } else if claim.meanwhile.is_some() {
            format!("{WARNING} changed{WARNING:#}")
        } else {
            format!("{WARNING}     new{WARNING:#}")
        };
        let place = page.place(&claim.location.file, claim.location.line);
        page.line(format!("  {mark}  {claim}  {DIM}({place}){DIM:#}"));
    }
    page.text
}

fn listing(trust: &Trust) -> String {
    let mut text = String::new();
    for (project, grant) in &trust.projects {
        let (folder, name) = (Path::new(project), one_line(project));
        let hooks = counted(grant.hooks.len(), "hook");
        let counts = format!("{hooks}, {}", counted(grant.settings.len(), "setting"));
        let _ = writeln!(text, "{name}\t{}", if grant.always { "always" } else { &counts });
        for other in Worktrees::around(folder).counterparts(folder) {
            if other.exists() && trust.grant(&other).is_none() {
                let other = other.to_string_lossy();
                let _ = writeln!(text, "{}\tshares the approvals of {name}", one_line(&other));
            }
        }
    }
    text
}

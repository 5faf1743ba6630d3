//! `hookrig convert`.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::bail;
use hookrig_convert::report::Status;
use hookrig_convert::{self as convert, Conversion, Request};
use hookrig_files::environment::{Environment, Places};

use super::{Profile, named, this_program};
use crate::render;

/// Turn a plugin or a settings file into a standalone OMP extension
///
/// The extension runs those hooks with no hookrig installed. Nothing of the source is executed.
/// Exits with 0 if it converts, with 1 for invalid input or a failure, and with 2 if something is
/// unsupported. Only on 0 is anything written.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  hookrig convert ./plugin --dry-run
  hookrig convert superpowers --out ./guards
  hookrig convert ./plugin --out ./guards && omp install ./guards
  hookrig convert .claude/settings.json --source-root . --include bin --out ../x")]
#[expect(clippy::struct_excessive_bools, reason = "each is a flag")]
pub struct Args {
    /// A plugin's folder, an installed plugin's name, or a settings file
    source: PathBuf,
    /// The folder to make: a new one, outside the source root, whose parent exists
    #[arg(long, value_name = "DIR", required_unless_present = "dry_run")]
    out: Option<PathBuf>,
    /// Report, and write nothing
    #[arg(long)]
    dry_run: bool,
    /// Print the whole inventory as JSON
    #[arg(long)]
    json: bool,
    /// Where a settings file's resources are [default: the file's folder]
    #[arg(long, value_name = "DIR")]
    source_root: Option<PathBuf>,
    /// Copy this path of the source root; repeatable [default: all of a plugin, none for settings]
    #[arg(long, value_name = "PATH")]
    include: Vec<PathBuf>,
    /// Names the extension, and the source of its reminders [default: the plugin's name]
    #[arg(long, value_name = "NAME")]
    source_name: Option<String>,
    /// Where the hooks run
    #[arg(long, value_enum, default_value_t = Activation::Enabled)]
    activation: Activation,
    /// Convert the events that OMP has only a near match for
    #[arg(long)]
    approximate: bool,
    /// Convert the rest, and list what was left out
    #[arg(long)]
    skip_unsupported: bool,
    /// Add this version's hookrig for another platform, as in darwin-arm64=./hookrig; repeatable
    #[arg(long, value_name = "PLATFORM=FILE", value_parser = platform_and_file)]
    binary: Vec<(String, PathBuf)>,
    #[command(flatten)]
    profile: Profile,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Activation {
    /// Wherever OMP loads the extension
    Enabled,
    /// Only in projects that the user has trusted
    ProjectTrusted,
}

fn platform_and_file(text: &str) -> Result<(String, PathBuf), &'static str> {
    let (platform, file) = text.split_once('=').ok_or("write it as in darwin-arm64=./hookrig")?;
    Ok((platform.to_owned(), file.into()))
}

/// A path that exists wins over a plugin of that name. The converter reports a source that is neither.
fn locate(source: PathBuf, profile: &Profile) -> anyhow::Result<PathBuf> {
    let is_a_name = source.symlink_metadata().is_err() && source.components().count() == 1;
    let Some(name) = source.to_str().filter(|_| is_a_name) else { return Ok(source) };
    let configuration = profile.discovery()?.load();
    let mut plugins = named::plugins(&configuration, name);
    plugins.dedup_by(|first, second| first.root == second.root);
    match plugins[..] {
        [] => Ok(source),
        [plugin] => Ok(plugin.root.clone()),
        _ => {
            let lines = plugins.iter().map(|it| format!("{}  {}", it.id, it.root.display()));
            let lines = lines.collect::<Vec<_>>().join("\n  ");
            bail!("several plugins are called {name:?}; give one's id or folder:\n  {lines}")
        }
    }
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    let request = Request {
        source: locate(args.source, &args.profile)?,
        out: args.out,
        source_root: args.source_root,
        includes: args.include,
        source_name: args.source_name,
        activation: match args.activation {
            Activation::Enabled => convert::Activation::Enabled,
            Activation::ProjectTrusted => convert::Activation::ProjectTrusted,
        },
        approximate: args.approximate,
        skip_unsupported: args.skip_unsupported,
        engine: this_program()?,
        binaries: args.binary,
    };
    let conversion = Conversion::plan(&request, &Places::new(&Environment::of_this_process())?)?;
    let written = if args.dry_run { None } else { conversion.write()? };
    let report = &conversion.report;
    let text =
        if args.json { render::json(report)? } else { render::convert::text(report, written) };
    render::print(&text)?;
    Ok(match report.status {
        Status::Supported | Status::Partial => ExitCode::SUCCESS,
        Status::Invalid => ExitCode::FAILURE,
        Status::Unsupported => ExitCode::from(2),
    })
}

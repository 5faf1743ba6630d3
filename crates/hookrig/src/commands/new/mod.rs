//! `hookrig new`.

mod templates;

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, ensure};
use hookrig_files::disk::real_path;
use hookrig_files::text::{file_name, one_line};

use self::templates::Language;
use crate::render::print;

/// Write a small plugin that works: a manifest, one keyword hook and its test
///
/// Exits with 2, and writes nothing, when one of its files is already there.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  hookrig new my-plugin
  hookrig new my-plugin --lang python")]
pub struct Args {
    /// The plugin's folder, which also gives it its name
    dir: PathBuf,
    /// The language of the hook
    #[arg(long, value_enum, default_value_t = Language::Sh)]
    lang: Language,
}

pub fn run(args: &Args) -> anyhow::Result<ExitCode> {
    let name = plugin_name(&args.dir)?;
    let files = templates::files(args.lang, &name);
    for (path, _) in &files {
        let path = args.dir.join(path);
        let is_free = path.symlink_metadata().is_err();
        ensure!(is_free, "{} already exists; choose another folder", path.display());
    }
    for (path, text) in &files {
        let path = args.dir.join(path);
        create(&path, text).with_context(|| format!("cannot write {}", path.display()))?;
    }
    let dir = one_line(&hookrig_rules::shell::quote(&args.dir.to_string_lossy())).into_owned();
    print(&format!(
        "Wrote the plugin {name}. Its hook is {}.\n\n  \
         hookrig test {dir}\n  \
         hookrig fire UserPromptSubmit --prompt 'tldr, please' --plugin {dir}\n  \
         claude --plugin-dir {dir}\n  \
         omp --plugin-dir {dir}\n",
        args.lang.source()
    ))?;
    Ok(ExitCode::SUCCESS)
}

/// The folder's name in kebab case, which is safe wherever the templates put it.
fn plugin_name(dir: &Path) -> anyhow::Result<String> {
    let dir = real_path(dir).or_else(|_| std::path::absolute(dir))?;
    let plain = file_name(&dir.file_name().unwrap_or_default().to_string_lossy()).to_lowercase();
    let words: Vec<_> = plain.split(['-', '_']).filter(|word| !word.is_empty()).collect();
    Ok(if words.is_empty() { "my-plugin".to_owned() } else { words.join("-") })
}

fn create(path: &Path, text: &str) -> std::io::Result<()> {
    fs::create_dir_all(path.parent().unwrap_or(path))?;
    let mut options = fs::OpenOptions::new();
    #[cfg(unix)]
    if text.starts_with("#!/") {
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o777);
    }
    options.write(true).create_new(true).open(path)?.write_all(text.as_bytes())
}

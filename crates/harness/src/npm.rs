//! Pinned npm packages, installed on first use into a cache that all test runs share.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, path};

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use crate::process::{require, stdout_of};

/// The folder of an npm package, given as `NAME@VERSION`, with its dependencies beside it.
///
/// No install script runs. The folder is shared between tests, so copy it before changing it.
#[track_caller]
pub fn package(spec: &str) -> PathBuf {
    match install_package(spec) {
        Ok(folder) => folder,
        Err(error) => panic!("cannot install {spec}: {error:#}"),
    }
}

pub(crate) fn install_package(spec: &str) -> Result<PathBuf> {
    let (name, version) = spec.rsplit_once('@').unwrap_or((spec, ""));
    ensure!(version.starts_with(|c: char| c.is_ascii_digit()), "pin it, as NAME@VERSION");
    let folder = cached(
        &format!("package-{}", spec.replace('/', "+")),
        |folder| has(folder, name, version),
        |folder| install(folder, &[spec]),
    )?;
    Ok(folder.join("node_modules").join(name))
}

/// The cache's folder `name`, made by `fill` unless it is `complete` already.
///
/// It is filled under a lock and another name, so no test sees half of one.
pub fn cached(
    name: &str,
    complete: impl Fn(&Path) -> bool,
    fill: impl FnOnce(&Path) -> Result<()>,
) -> Result<PathBuf> {
    let cache = match env::var_os("HOOKRIG_HOSTS") {
        Some(cache) => path::absolute(cache)?,
        None => env::home_dir().context("set HOME or HOOKRIG_HOSTS")?.join(".cache/hookrig-hosts"),
    };
    let folder = cache.join(name);
    if complete(&folder) {
        return Ok(folder);
    }
    fs::create_dir_all(&cache).with_context(|| format!("cannot create {}", cache.display()))?;
    let lock = File::create(cache.join(format!(".{name}.lock")))?;
    lock.lock()?;
    if !complete(&folder) {
        eprintln!("installing {name} into {}", cache.display());
        let partial = cache.join(format!(".{name}.partial"));
        for leftover in [&partial, &folder].into_iter().filter(|path| path.exists()) {
            fs::remove_dir_all(leftover)?;
        }
        fs::create_dir(&partial)?;
        fill(&partial)?;
        ensure!(complete(&partial), "the pinned version of {name} was not installed");
        fs::rename(&partial, &folder)?;
    }
    Ok(folder)
}

/// Whether `folder` holds exactly this version of a package.
pub(crate) fn has(folder: &Path, name: &str, version: &str) -> bool {
    let manifest = fs::read(folder.join("node_modules").join(name).join("package.json"));
    let manifest = manifest.ok().and_then(|bytes| serde_json::from_slice::<Value>(&bytes).ok());
    manifest.is_some_and(|manifest| manifest["version"] == version)
}

pub(crate) fn install(folder: &Path, arguments: &[&str]) -> Result<()> {
    fs::write(folder.join("package.json"), r#"{"private":true}"#)?;
    stdout_of(npm(folder)?.args(["install", "--ignore-scripts"]).args(arguments))?;
    Ok(())
}

/// Unpacks one package into `node_modules` without its dependencies, and returns its folder.
pub(crate) fn unpack(folder: &Path, name: &str, version: &str) -> Result<PathBuf> {
    let archive = stdout_of(npm(folder)?.arg("pack").arg(format!("{name}@{version}")))?;
    let archive = folder.join(archive.trim());
    let target = folder.join("node_modules").join(name);
    fs::create_dir_all(&target)?;
    let mut tar = Command::new(require("tar")?);
    stdout_of(tar.arg("xzf").arg(&archive).arg("--strip-components=1").current_dir(&target))?;
    fs::remove_file(archive)?;
    Ok(target)
}

fn npm(folder: &Path) -> Result<Command> {
    let mut npm = Command::new(require("npm")?);
    npm.current_dir(folder).args(["--loglevel=error", "--no-audit", "--no-fund"]);
    Ok(npm)
}

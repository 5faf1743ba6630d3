//! An installed or converted extension: its source, and its own copy of the engine.
//!
//! The copy keeps the two at one version, and keeps guards running when the binary that installed
//! them is moved, upgraded or off the PATH.

use std::path::{Path, PathBuf};
use std::{fs, io};

use anyhow::{anyhow, bail};
use hookrig_files::disk::{is_executable, readable_entries};
use hookrig_files::document::read_strict_json;
use hookrig_rules::shell::quote;
use serde_json::{Value, json};

use crate::warning::Warning;
use crate::wire::VERSION;

pub const NAME: &str = "hookrig";
pub const MANIFEST: &str = "package.json";

/// A host's extension, as the binary embeds it.
pub struct Extension {
    /// The key of `package.json` under which the agent looks for entry points.
    pub manifest_key: &'static str,
    pub entry_point: &'static str,
    /// Each file's path in `extension`, and its text.
    pub sources: &'static [(&'static str, &'static str)],
}

/// A copy of hookrig that an agent loads, however it was installed.
pub struct Installation {
    pub folder: PathBuf,
    pub version: String,
    pub manifest: Value,
}

/// A copy that the agent's own package manager installed.
pub struct Package {
    pub installation: Installation,
    /// What messages call it, such as "a pi package".
    pub kind: &'static str,
    /// The command that removes it.
    pub removal: String,
}

const CLOSE_THE_AGENT: &str = if cfg!(windows) {
    ". Windows keeps a running program in place, so close the agent first"
} else {
    ""
};

impl Extension {
    /// Installs it with `binary` in an agent's own folder, in place of any earlier copy.
    pub fn install(&self, agent_folder: &Path, binary: &Path) -> anyhow::Result<PathBuf> {
        let target = folder(agent_folder);
        let exists = is_ours(&target)?;
        let put_in_place = || -> io::Result<()> {
            fs::create_dir_all(agent_folder.join("extensions"))?;
            // Built outside `extensions`, where an agent that starts meanwhile would load half of it.
            let staging = tempfile::Builder::new().prefix(".hookrig-").tempdir_in(agent_folder)?;
            let (new, old) = (staging.path().join("new"), staging.path().join("old"));
            self.write_package(&new, binary)?;
            if exists {
                fs::rename(&target, &old)?;
            }
            fs::rename(&new, &target).inspect_err(|_| drop(fs::rename(&old, &target)))
        };
        put_in_place().map_err(|error| cannot_change(&target, &error))?;
        Ok(target)
    }

    /// Writes the source into the `src` folder of `package`.
    pub fn write_sources(&self, package: &Path) -> io::Result<()> {
        for (name, text) in self.sources {
            let file = package.join("src").join(name);
            fs::create_dir_all(file.parent().unwrap_or(package))?;
            fs::write(file, text)?;
        }
        Ok(())
    }

    fn write_package(&self, folder: &Path, binary: &Path) -> io::Result<()> {
        self.write_sources(folder)?;
        let mut manifest = json!({"name": NAME, "version": VERSION, "type": "module"});
        manifest[self.manifest_key] = json!({"extensions": [self.entry_point]});
        fs::write(folder.join(MANIFEST), format!("{manifest:#}\n"))?;
        let copy = folder.join(binary_path());
        fs::create_dir_all(copy.parent().unwrap_or(folder))?;
        fs::copy(binary, copy).map(drop)
    }
}

/// Where `hookrig install` puts the extension.
pub fn folder(agent_folder: &Path) -> PathBuf {
    agent_folder.join("extensions").join(NAME)
}

/// Removes the extension. Gives whether it was there. Trust and other state stay.
pub fn uninstall(agent_folder: &Path) -> anyhow::Result<bool> {
    let target = folder(agent_folder);
    let exists = is_ours(&target)?;
    if exists {
        fs::remove_dir_all(&target).map_err(|error| cannot_change(&target, &error))?;
    }
    Ok(exists)
}

impl Installation {
    /// The copy of hookrig in `folder`, if there is one.
    pub fn read(folder: &Path) -> Option<Self> {
        let manifest = read_strict_json(&folder.join(MANIFEST));
        let version = manifest["version"].as_str().filter(|_| manifest["name"] == NAME)?.to_owned();
        Some(Self { folder: folder.to_owned(), version, manifest })
    }

    /// Where it keeps its engine. A package from git has none, and uses the one on the PATH.
    pub fn engine(&self) -> Option<PathBuf> {
        (!self.folder.join("Cargo.toml").exists()).then(|| self.folder.join(binary_path()))
    }

    /// Warns if its engine is missing, or if its version is not this program's.
    pub fn warning(&self, host: &str, remedy: &str) -> Option<Warning> {
        let version = &self.version;
        match self.engine() {
            Some(engine) if !is_executable(&engine) => {
                let engine = engine.display();
                let message =
                    format!("{engine} is missing or not executable, so tool calls are blocked");
                Some(Warning::error("engine-missing", message, remedy))
            }
            _ if version == VERSION => None,
            Some(_) => {
                let message = format!("{host} runs hookrig {version}, and this is {VERSION}");
                Some(Warning::general("other-version", message, remedy))
            }
            None => {
                let message = format!(
                    "{host} needs hookrig {version} on the PATH, and with this one, {VERSION}, tool calls are blocked"
                );
                let source = quote(&self.folder.join("crates/hookrig").to_string_lossy());
                let remedy = format!("Run `cargo install --locked --path {source}`");
                Some(Warning::error("other-version", message, &remedy))
            }
        }
    }
}

fn cannot_change(folder: &Path, error: &io::Error) -> anyhow::Error {
    anyhow!("cannot change {}: {error}{CLOSE_THE_AGENT}", folder.display())
}

fn is_ours(target: &Path) -> anyhow::Result<bool> {
    let is_known =
        |path: PathBuf| [MANIFEST, "src", "bin", ".DS_Store"].iter().any(|it| path.ends_with(it));
    let holds_only_ours = || readable_entries(target).all(is_known);
    match target.symlink_metadata() {
        Err(_) => Ok(false),
        // hookrig's source has such a manifest too, and must not be deleted.
        Ok(it) if it.is_dir() && Installation::read(target).is_some() && holds_only_ours() => {
            Ok(true)
        }
        Ok(_) => bail!(
            "{} exists and was not made by `hookrig install`; move it away first",
            target.display()
        ),
    }
}

/// Where, below the extension's folder, it looks for this platform's binary.
pub fn binary_path() -> PathBuf {
    binary_path_on(&platform())
}

pub fn binary_path_on(platform: &str) -> PathBuf {
    let name = if platform.starts_with("win32") { "hookrig.exe" } else { "hookrig" };
    ["bin", platform, name].iter().collect()
}

/// As JavaScript's `${process.platform}-${process.arch}` spells it.
pub fn platform() -> String {
    let system = match std::env::consts::OS {
        "macos" => "darwin",
        "windows" => "win32",
        other => other,
    };
    let processor = match std::env::consts::ARCH {
        "x86_64" => "x64",
        "aarch64" => "arm64",
        other => other,
    };
    format!("{system}-{processor}")
}

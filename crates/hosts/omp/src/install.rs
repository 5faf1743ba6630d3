//! The copies of hookrig in OMP: the one that `hookrig install` makes, and a package of OMP's own.

use std::path::{Path, PathBuf};

use hookrig_files::document::read_strict_json;
use hookrig_host::package::{self, Installation, NAME};

use crate::folders::Folders;

/// What OMP calls a copy from the first release, whose entry point is `src/index.ts`.
pub const OLD_NAME: &str = "src";

/// The copy that `hookrig install` made.
pub fn installed(folders: &Folders) -> Option<Installation> {
    Installation::read(&package::folder(&folders.agent))
}

/// The copy that `omp install` made.
pub fn packaged(folders: &Folders) -> Option<Installation> {
    Installation::read(&folders.plugins.join("node_modules").join(NAME))
}

/// The file by which OMP leaves that copy out, for the user or for a session in `start`.
pub fn package_switch(folders: &Folders, start: &Path) -> Option<PathBuf> {
    let lock = folders.plugins.join("omp-plugins.lock.json");
    if read_strict_json(&lock)["plugins"][NAME]["enabled"] == false {
        return Some(lock);
    }
    let overrides = start.join(&folders.project_folder).join("plugin-overrides.json");
    read_strict_json(&overrides)["disabled"].as_array()?.contains(&NAME.into()).then_some(overrides)
}

/// What OMP calls a copy, as in `disabledExtensions`.
pub fn name_of(installation: &Installation) -> &'static str {
    let entry = installation.manifest["omp"]["extensions"][0].as_str().unwrap_or_default();
    if entry.ends_with("/src/index.ts") { OLD_NAME } else { NAME }
}

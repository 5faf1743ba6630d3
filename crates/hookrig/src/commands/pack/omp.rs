//! What the pack and its installer need to know of OMP.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use hookrig_files::disk::paths_in;
use hookrig_pack::{Machine, OtherAgents, plugin};

pub const FOR_THE_PACK: OtherAgents = OtherAgents {
    project_folders: hookrig_omp::NAMES.folders,
    user_folders: &[".omp/agent"],
    // The model's intent.
    added_arguments: &["i"],
};

/// The folders in which OMP may keep its plugins and its profiles.
pub fn roots(machine: &Machine) -> Vec<PathBuf> {
    let Machine { places, environment, .. } = machine;
    let in_home = places.home.join(environment.get("PI_CONFIG_DIR").unwrap_or(".omp"));
    let in_data = environment.folder("XDG_DATA_HOME").map(|data| data.join("omp"));
    [in_home].into_iter().chain(in_data).collect()
}

/// The folders from which OMP's sessions now run the plugin, in any profile.
pub fn installations(machine: &Machine) -> Vec<PathBuf> {
    let with_profiles = |root: PathBuf| {
        paths_in(&root.join("profiles")).unwrap_or_default().into_iter().chain([root])
    };
    let folders = roots(machine).into_iter().flat_map(with_profiles);
    folders.flat_map(|folder| plugin::installations(&folder)).collect()
}

/// OMP removes the folder of the version that it replaces, though running sessions start every
/// hook from there. The folder is made to lead to the new version, which reads their state.
pub fn restore(removed: &Path, current: &Path) -> Result<()> {
    #[cfg(unix)]
    let restored = std::os::unix::fs::symlink(current, removed);
    #[cfg(not(unix))]
    let restored = plugin::export(removed, &current.join("bin/hookrig.exe"));
    restored.with_context(|| {
        format!("cannot restore {}; restart running OMP sessions", removed.display())
    })
}

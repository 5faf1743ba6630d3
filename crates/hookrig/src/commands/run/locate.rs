//! Finds a script, also when an upgrade has removed the version that a running session still names.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

use hookrig_engine::load::PLUGIN_HOOKS;

pub struct Script {
    pub path: PathBuf,
    /// The folder of its plugin.
    pub root: Option<PathBuf>,
    /// Whether it was found in another version than the one named.
    pub has_moved: bool,
}

impl Script {
    /// `root` is the plugin's folder according to the agent.
    pub fn locate(target: &Path, root: Option<&Path>) -> Option<Self> {
        let path = std::path::absolute(target).ok()?;
        let around = root.filter(|root| path.starts_with(root));
        if path.is_file() {
            let declaring = path.ancestors().find(|folder| folder.join(PLUGIN_HOOKS).is_file());
            let root = around.or(declaring).or(root).map(Path::to_owned);
            return Some(Self { path, root, has_moved: false });
        }
        let stale = around.or_else(|| path.ancestors().find(|folder| release(folder).is_some()))?;
        // Beside a plugin that is not in a cache lie other plugins, whose scripts must not run.
        let is_version = |folder: &Path| release(folder).is_some() || is_commit(folder);
        let inside = path.strip_prefix(stale).ok().filter(|_| is_version(stale))?;
        let siblings = stale.parent()?.read_dir().ok()?.flatten().map(|entry| entry.path());
        let versions =
            siblings.filter(|folder| is_version(folder) && folder.join(inside).is_file());
        let newest = versions.max_by_key(|folder| (release(folder), modified(folder)))?;
        Some(Self { path: newest.join(inside), root: Some(newest), has_moved: true })
    }
}

/// A folder's name as a version, in an order that puts `2.0.0-rc.1` before `2.0.0`.
fn release(folder: &Path) -> Option<(Vec<u64>, bool)> {
    let name = folder.file_name()?.to_str()?.trim_start_matches('v').split('+').next()?;
    let (numbers, is_final) =
        name.split_once('-').map_or((name, true), |(numbers, _)| (numbers, false));
    let numbers: Vec<u64> =
        numbers.split('.').map(|number| number.parse().ok()).collect::<Option<_>>()?;
    (numbers.len() > 1).then_some((numbers, is_final))
}

/// Claude Code caches a plugin that states no version under its commit.
fn is_commit(folder: &Path) -> bool {
    let name = folder.file_name().unwrap_or_default().as_encoded_bytes();
    name.len() >= 12 && name.iter().all(u8::is_ascii_hexdigit)
}

fn modified(folder: &Path) -> Option<SystemTime> {
    folder.metadata().and_then(|metadata| metadata.modified()).ok()
}

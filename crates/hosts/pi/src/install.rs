//! The copies of hookrig in pi: the one that `hookrig install pi` makes, and a package of pi's own.

use hookrig_files::disk::resolve;
use hookrig_host::package::{self, Extension, Installation, Package};
use hookrig_rules::shell::quote;
use serde_json::Value;

use crate::setup::Pi;

pub const EXTENSION: Extension = Extension {
    manifest_key: "pi",
    entry_point: "./src/pi/hookrig.ts",
    sources: &include!(concat!(env!("OUT_DIR"), "/sources.rs")),
};

/// The copy that `pi install` made or listed.
pub struct Listed {
    pub package: Package,
    /// Its entry in the settings loads none of its extensions.
    pub is_filtered_out: bool,
}

pub fn packaged(pi: &Pi) -> Option<Listed> {
    pi.listed("packages").iter().find_map(|entry| {
        let source = entry.as_str().or(entry["source"].as_str())?;
        let (folder, name) = match (source.strip_prefix("npm:"), git_path(source)) {
            (Some(spec), _) => {
                let name = spec.split('@').next().filter(|name| *name == package::NAME)?;
                (pi.agent.join("npm/node_modules").join(name), source.to_owned())
            }
            (_, Some(path)) => (pi.agent.join("git").join(path), source.to_owned()),
            _ => {
                let folder = resolve(source, &pi.agent, &pi.places.home);
                (folder.clone(), folder.to_string_lossy().into_owned())
            }
        };
        let installation = Installation::read(&folder)?;
        let removal = format!("pi remove {}", quote(&name));
        let is_filtered_out = entry["extensions"].as_array().is_some_and(|filters| {
            filters.is_empty() || filters.iter().filter_map(Value::as_str).any(excludes_hookrig)
        });
        let package = Package { installation, kind: "a pi package", removal };
        Some(Listed { package, is_filtered_out })
    })
}

/// Whether a filter of pi's settings plainly leaves hookrig's entry point out.
pub fn excludes_hookrig(filter: &str) -> bool {
    let Some(pattern) = filter.strip_prefix(['-', '!']) else { return false };
    let mut parts = pattern.split(['/', '\\']).filter(|part| !matches!(*part, "*" | "**" | "*.ts"));
    let is_everything = filter.starts_with('!') && parts.clone().all(|it| it == "extensions");
    is_everything || parts.next_back().is_some_and(|last| matches!(last, "hookrig" | "hookrig.ts"))
}

/// `host/owner/name`, for a source that pi clones.
fn git_path(source: &str) -> Option<String> {
    let address = source.split_once("://").map(|(_, rest)| rest).or(source.strip_prefix("git:"))?;
    let address = address.strip_prefix("git@").unwrap_or(address);
    Some(address.split(['@', '#']).next()?.trim_end_matches(".git").replace(':', "/"))
}

//! `bundle.json`: the hooks of a converted extension, and how its engine loads them.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::path::{Path, PathBuf};

use anyhow::anyhow;
use hookrig_engine::configuration::Configuration;
use hookrig_engine::hook::{Cause, Plugin};
use hookrig_engine::load::Loader;
use hookrig_files::disk::{canonical, read_decoded};
use hookrig_files::document::{Document, Node, parse_json};
use hookrig_files::environment::Places;
use hookrig_files::finding::Finding;
use hookrig_files::text::{file_name, sha256};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::package::binary_path;

pub const FILE: &str = "bundle.json";
/// The converter's report, which lies beside it.
pub const REPORT_FILE: &str = "conversion-report.json";
/// The folder that is the hooks' `CLAUDE_PLUGIN_ROOT`.
pub const RESOURCES: &str = "resources";
pub const VERSION: u64 = 1;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Activation {
    Enabled,
    ProjectTrusted,
}

/// The file's contents.
#[derive(Debug, Serialize, Deserialize)]
pub struct Contents {
    pub version: u64,
    /// Names the package, the slash command and the data folder.
    pub name: String,
    /// The `source` of reminders.
    pub source_name: String,
    pub activation: Activation,
    pub approximate: bool,
    /// The values of `${user_config.*}`.
    pub options: BTreeMap<String, String>,
    /// Keys of Claude Code's settings, such as `disableAllHooks`.
    #[serde(flatten)]
    pub settings: Map<String, Value>,
    /// As under `hooks` in a settings file.
    pub events: Map<String, Value>,
}

/// A converted extension's folder. It is read once, so its guards outlast an edit or a deletion.
#[derive(Debug)]
pub struct Bundle {
    pub folder: PathBuf,
    pub contents: Contents,
    document: Document,
    events: Node,
}

impl Bundle {
    pub fn open(folder: &Path) -> anyhow::Result<Self> {
        let folder = canonical(folder);
        let path = folder.join(FILE);
        let bad = |why: &dyn Display| {
            anyhow!(
                "cannot use {}: {why}. Restore the file, or convert the source again",
                path.display()
            )
        };
        let text = read_decoded(&path).map_err(|error| bad(&error))?;
        let mut findings = Vec::new();
        let Some(document) = parse_json(&path, &text, &mut findings) else {
            return Err(bad(&findings.first().map_or("it is empty", |found| &found.message)));
        };
        let value = document.root.to_value();
        if value["version"] != VERSION {
            return Err(bad(&format!("its version is {}, and not {VERSION}", value["version"])));
        }
        let contents = serde_json::from_value(value).map_err(|error| bad(&error))?;
        let events = document.root.get("events").ok_or_else(|| bad(&"it has no events"))?.clone();
        Ok(Self { folder, contents, document, events })
    }

    /// The converted extension that `binary` is the engine of, if any.
    pub fn around(binary: &Path) -> anyhow::Result<Option<Self>> {
        let below = binary_path();
        let folder = binary.ancestors().nth(below.components().count());
        let folder = folder.filter(|folder| binary.ends_with(&below) && folder.join(FILE).exists());
        folder.map(Self::open).transpose()
    }

    /// Names its folders of transcripts and environment files. Two engines must not write the same ones.
    pub fn state_name(&self) -> String {
        let place = sha256(self.folder.as_os_str().as_encoded_bytes());
        format!("{}-{place:.16}", file_name(&self.contents.name))
    }

    /// Its own hooks alone, under the machine's managed policy.
    pub fn load(&self, mut loader: Loader, places: &Places) -> Configuration {
        let id = format!("{}@converted", self.contents.name);
        let plugin = Plugin {
            data: places.claude.join("plugins/data").join(file_name(&id)),
            id,
            name: self.contents.source_name.clone(),
            root: self.folder.join(RESOURCES),
            options: self.contents.options.clone(),
        };
        let needs_trust = self.contents.activation == Activation::ProjectTrusted;
        loader.add_fixed(&self.document, &self.events, plugin, needs_trust);
        loader.add_policy();
        // For ConfigChange. The loader already watches the project's settings.
        loader.files.watch(&places.claude.join("settings.json"));
        let mut configuration = loader.finish_fixed();
        // Whoever handed this extension out could not know of the policy, so it is said aloud.
        for hook in &configuration.hooks {
            if let Some(obstacle) = hook.obstacle.as_ref().filter(|o| o.cause == Cause::Policy) {
                let message = format!("this hook does not run: {}", obstacle.reason);
                let finding =
                    Finding::error("policy", hook.location.clone(), message, &obstacle.remedy);
                configuration.findings.push(finding);
            }
        }
        configuration
    }
}

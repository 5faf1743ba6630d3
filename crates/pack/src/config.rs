//! The configuration file: the user's, with a project's copy laid over it.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use serde::Deserialize;
use serde_json::{Map, Value, from_value};

use crate::keywords::{Action, Vocabulary};
use crate::{Machine, Project, file};

/// The Stop handler's `timeout` in `hooks.json` allows for this.
pub(crate) const MAX_UNTIL_SECONDS: u64 = 3600;

#[derive(Default)]
pub struct Config {
    /// `Some(false)` comes only from a project, and overrules the variable too.
    pub(crate) auto_approve: Option<bool>,
    pub vocabulary: Vocabulary,
    until_seconds: Option<u64>,
    pub(crate) subagent_models: BTreeMap<String, String>,
    pub(crate) forbidden_models: Vec<String>,
    pub(crate) max_read_lines: Option<u64>,
    pub(crate) max_read_bytes: Option<u64>,
    pub(crate) deliverables: BTreeMap<String, Vec<Deliverable>>,
    pub(crate) simplify: bool,
    /// What was left out, each with its file and cause.
    pub(crate) problems: Vec<String>,
}

/// A file that a type of subagent must leave behind.
#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub(crate) struct Deliverable {
    pub(crate) file: PathBuf,
    pub(crate) min_bytes: Option<usize>,
    #[serde(default)]
    pub(crate) sections: Vec<String>,
    #[serde(default)]
    pub(crate) patterns: Vec<String>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Scope {
    User,
    Project,
}

impl Config {
    /// The user's file, then the project's.
    pub(crate) fn paths(project: &Project) -> [PathBuf; 2] {
        let Machine { places, environment, .. } = &project.machine;
        // A project's settings can set variables, and must not pass a file of theirs off as the user's.
        let is_outside = |folder: &PathBuf| {
            project.relative(folder).is_none() || places.home.starts_with(&project.root)
        };
        let folder = environment.folder("XDG_CONFIG_HOME").filter(is_outside);
        let folder = folder.unwrap_or_else(|| places.home.join(".config"));
        [folder.join("hookrig/pack.json"), project.root.join(".hookrig/pack.json")]
    }

    /// A bad key or entry costs only itself, so that a slip in one does not lift a limit in another.
    pub fn load(project: &Project) -> Self {
        let (mut config, mut settings) = (Self::default(), Vec::new());
        let paths = Self::paths(project);
        for (path, scope) in paths.iter().zip([Scope::User, Scope::Project]) {
            let object = file::read_object(path).unwrap_or_else(|error| {
                config.problems.push(format!("{} is ignored: {error:#}", path.display()));
                Map::new()
            });
            settings
                .extend(object.into_iter().map(|(key, value)| (path.display(), scope, key, value)));
        }
        // These may name a keyword that either file adds.
        settings.sort_by_key(|(_, _, key, _)| key == "disabledKeywords");
        for (path, scope, key, value) in settings {
            for (label, entry) in entries(&key, value) {
                if let Err(error) = config.set(&key, entry, scope) {
                    config.problems.push(format!("{path}: {label} is ignored: {error:#}"));
                }
            }
        }
        config
    }

    pub(crate) fn until_timeout(&self) -> Duration {
        Duration::from_secs(self.until_seconds.unwrap_or(600))
    }

    fn set(&mut self, key: &str, value: Value, scope: Scope) -> Result<()> {
        // A project may tighten the user's limits, but not loosen them.
        let lower = |old: Option<u64>, new: u64| Some(old.map_or(new, |old| old.min(new)));
        match key {
            "version" => ensure!(value == 1, "this hookrig knows version 1 alone"),
            "autoApprove" => match (from_value(value)?, scope) {
                (true, Scope::Project) => {
                    bail!("a project cannot turn approval on; set it in your own file")
                }
                (true, Scope::User) => self.auto_approve = Some(true),
                (false, Scope::Project) => self.auto_approve = Some(false),
                (false, Scope::User) => {}
            },
            "keywords" => {
                for (word, meaning) in from_value::<Map<String, Value>>(value)? {
                    self.add_keyword(&word, &meaning, scope)?;
                }
            }
            "disabledKeywords" => {
                for name in from_value::<Vec<String>>(value)? {
                    self.disable_keyword(&name)?;
                }
            }
            "untilTimeoutSeconds" => {
                let seconds = from_value(value)?;
                ensure!(
                    (1..=MAX_UNTIL_SECONDS).contains(&seconds),
                    "it must be from 1 to {MAX_UNTIL_SECONDS}"
                );
                self.until_seconds = Some(seconds);
            }
            "subagentModels" => self.subagent_models.extend(from_value::<BTreeMap<_, _>>(value)?),
            "forbiddenModels" => self.forbidden_models.extend(from_value::<Vec<_>>(value)?),
            "maxReadLines" => self.max_read_lines = lower(self.max_read_lines, from_value(value)?),
            "maxReadBytes" => self.max_read_bytes = lower(self.max_read_bytes, from_value(value)?),
            "deliverables" => {
                let deliverables: BTreeMap<String, Vec<Deliverable>> = from_value(value)?;
                for pattern in deliverables.values().flatten().flat_map(|file| &file.patterns) {
                    regex_lite::Regex::new(pattern)
                        .with_context(|| format!("the pattern {pattern:?}"))?;
                }
                self.deliverables.extend(deliverables);
            }
            "simplify" => self.simplify = from_value(value)?,
            _ => bail!(
                "the keys are autoApprove, keywords, disabledKeywords, untilTimeoutSeconds, subagentModels, \
                 forbiddenModels, maxReadLines, maxReadBytes, deliverables and simplify"
            ),
        }
        Ok(())
    }

    fn add_keyword(&mut self, word: &str, meaning: &Value, scope: Scope) -> Result<()> {
        let word = word.trim().to_ascii_lowercase();
        ensure!(!word.is_empty(), "a keyword cannot be empty");
        let action = match (meaning.as_str(), meaning["context"].as_str()) {
            (Some(name), _) => Vocabulary::built_in(name)
                .with_context(|| format!("{name:?} is no workflow or hint"))?,
            (None, Some(paragraph)) => {
                Action::Hint { name: word.clone().into(), paragraph: paragraph.to_owned().into() }
            }
            (None, None) => bail!("it needs a workflow's name, or an object with \"context\""),
        };
        if scope == Scope::Project {
            // No list tells a coined word from an everyday one in every language, and a name for
            // ralph would also make a command of the code after "until".
            ensure!(
                !action.controls_modes(),
                "a project cannot add a word that starts or ends a mode; add it in your own file"
            );
            ensure!(
                !self.vocabulary.meanings(&word).iter().any(Action::controls_modes),
                "that word already starts or ends a mode"
            );
        }
        self.vocabulary.added.insert(word, action);
        Ok(())
    }

    fn disable_keyword(&mut self, name: &str) -> Result<()> {
        let name = name.trim().to_ascii_lowercase();
        let meanings = self.vocabulary.meanings(&name);
        ensure!(!meanings.is_empty(), "no keyword has that name or spelling");
        ensure!(!meanings.contains(&Action::Cancel), "cancel cannot be disabled");
        self.vocabulary.disabled.push(name);
        Ok(())
    }
}

/// A list or a map as several of one entry each, and any other value whole, each with its label.
fn entries(key: &str, value: Value) -> Vec<(String, Value)> {
    match (key, value) {
        ("keywords" | "subagentModels" | "deliverables", Value::Object(map)) => {
            let alone = |(name, value): (String, Value)| {
                (format!("{name:?} in {key:?}"), Map::from_iter([(name, value)]).into())
            };
            map.into_iter().map(alone).collect()
        }
        ("disabledKeywords" | "forbiddenModels", Value::Array(list)) => {
            list.into_iter().map(|item| (format!("{item} in {key:?}"), vec![item].into())).collect()
        }
        (_, value) => vec![(format!("{key:?}"), value)],
    }
}

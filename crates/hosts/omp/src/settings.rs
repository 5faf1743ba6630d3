//! OMP's own settings, from the files that it merges at its start.

use std::path::{Path, PathBuf};

use hookrig_files::disk::read_text;
use hookrig_files::document::parse_json;
use hookrig_host::tools::input::{items, one_or_many};
use serde::de::DeserializeOwned;
use serde_json::Value;
use serde_saphyr::{DuplicateKeyPolicy, NonFiniteFloatPolicy};

use crate::setup::Omp;

/// The user has the first of these that exists.
pub const USER_FILES: [&str; 3] = ["config.yml", "config.yaml", "settings.json"];
/// The files of the start folder that OMP merges, whichever tool they belong to. A later one wins.
const PROJECT_FILES: [&str; 9] = [
    ".omp/settings.json",
    ".omp/config.yml",
    ".claude/settings.json",
    ".gemini/settings.json",
    "opencode.json",
    "opencode.jsonc",
    ".opencode/opencode.json",
    ".opencode/opencode.jsonc",
    ".cursor/settings.json",
];

/// OMP's settings files, from the weakest to the strongest.
pub struct Settings<'a> {
    omp: &'a Omp,
    files: Vec<PathBuf>,
}

impl<'a> Settings<'a> {
    /// Those of an OMP that no dotenv file has moved.
    pub fn of(omp: &'a Omp) -> Self {
        Self::new(omp, &omp.folders.agent, omp.environment.get("PI_CONFIG_FILES"))
    }

    /// `overlays` is the value of `PI_CONFIG_FILES`.
    pub fn new(omp: &'a Omp, agent: &Path, overlays: Option<&str>) -> Self {
        let user = USER_FILES.map(|name| agent.join(name)).into_iter().find(|file| file.exists());
        let project = PROJECT_FILES.map(|name| omp.start.join(name));
        let overlays = omp.overlays(overlays);
        Self { omp, files: user.into_iter().chain(project).chain(overlays).collect() }
    }

    /// The value of a setting such as `eval.py`.
    pub fn get(&self, name: &str) -> Option<Value> {
        self.files.iter().rev().find_map(|file| {
            let mut settings = parse(file, &read_text(file).ok()?)?;
            name.split('.')
                .try_fold(&mut settings, |value, key| value.get_mut(key))
                .map(Value::take)
        })
    }

    /// The file and line of `item`, if the list `key` holds it. Lists replace each other whole.
    pub fn find(&self, key: &str, item: &str) -> Option<(PathBuf, usize)> {
        let (file, text, list) = self.files.iter().rev().find_map(|file| {
            let text = read_text(file).ok().filter(|text| text.contains(key))?;
            let list = parse(file, &text)?.get_mut(key)?.take();
            Some((file, text, list))
        })?;
        names_here(&list, self.omp).iter().find(|name| *name == item)?;
        let is_in_name = |c: char| c.is_alphanumeric() || "-_.".contains(c);
        let has = |line: &str, word: &str| {
            let ends_there = |(at, _)| !line[at + word.len()..].starts_with(is_in_name);
            !line.trim_start().starts_with(['#', '/']) && line.match_indices(word).any(ends_there)
        };
        let mut from_key = text.lines().zip(1..).skip_while(|(line, _)| !has(line, key));
        let line = from_key.find(|(line, _)| has(line, item)).map_or(1, |(_, number)| number);
        Some((file.clone(), line))
    }
}

/// Gives nothing for a file that OMP cannot parse, since OMP then takes nothing from it.
fn parse(file: &Path, text: &str) -> Option<Value> {
    if file.file_stem()? == "opencode" {
        return Some(parse_json(file, text, &mut Vec::new())?.root.to_value());
    }
    if file.extension().is_some_and(|extension| extension == "json") {
        return serde_json::from_str(text.trim_start_matches('\u{feff}')).ok();
    }
    parse_yaml(text).ok()
}

pub fn parse_yaml<T: DeserializeOwned>(text: &str) -> Result<T, serde_saphyr::Error> {
    let as_omp_parses = serde_saphyr::options! {
        duplicate_keys: DuplicateKeyPolicy::LastWins,
        non_finite_float_policy: NonFiniteFloatPolicy::AsString,
    };
    serde_saphyr::from_str_with_options(text, as_omp_parses)
}

/// The names in a list that hold in the start folder. An entry may be limited to certain folders.
pub fn names_here(list: &Value, omp: &Omp) -> Vec<String> {
    let strings = |entry: &Value, keys: &[&str]| -> Vec<String> {
        let values = keys.iter().flat_map(|key| one_or_many(&entry[key]));
        values.filter_map(Value::as_str).map(str::to_owned).collect()
    };
    let holds_here = |folder: &String| omp.start.starts_with(omp.resolve(folder.as_ref()));
    let entries = items(list).iter().flat_map(|entry| match entry.as_str() {
        Some(name) => vec![name.to_owned()],
        None if strings(entry, &["path", "paths", "pathPrefix", "pathPrefixes"])
            .iter()
            .any(holds_here) =>
        {
            strings(entry, &["values", "items", "providers"])
        }
        None => Vec::new(),
    });
    entries.collect()
}

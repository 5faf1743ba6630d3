//! The case format. Unknown keys are refused, so a misspelt one cannot pass for a test.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::Host;

#[derive(Deserialize)]
#[serde(default, deny_unknown_fields)]
#[allow(clippy::struct_excessive_bools, reason = "each is a key of a case's file")]
pub(crate) struct Case {
    about: String,
    hosts: Vec<String>,
    pub files: Map<String, Value>,
    pub setup: Vec<String>,
    pub env: BTreeMap<String, String>,
    pub args: BTreeMap<String, Vec<String>>,
    pub allowed_tools: String,
    seconds: u64,
    pub plugins: Vec<PathBuf>,
    pub installed: bool,
    pub trusted: bool,
    pub hide_bin: bool,
    pub lsp: bool,
    pub turns: Vec<Turn>,
    pub model: Vec<Value>,
    pub side: Map<String, Value>,
    pub http: Map<String, Value>,
    pub expect: Vec<Check>,
}

impl Default for Case {
    fn default() -> Self {
        Self {
            about: String::new(),
            hosts: Vec::new(),
            files: Map::new(),
            setup: Vec::new(),
            env: BTreeMap::new(),
            args: BTreeMap::new(),
            allowed_tools: "Bash,Read,Write,Edit,Grep,Glob,Agent,Skill".to_owned(),
            seconds: 90,
            plugins: Vec::new(),
            installed: true,
            trusted: true,
            hide_bin: false,
            lsp: false,
            turns: vec![Turn::Plain("go".to_owned())],
            model: Vec::new(),
            side: Map::new(),
            http: Map::new(),
            expect: Vec::new(),
        }
    }
}

impl Case {
    /// The limit on each program and each wait.
    pub(crate) fn limit(&self) -> Duration {
        Duration::from_secs(self.seconds)
    }
}

#[derive(Deserialize)]
#[serde(untagged, deny_unknown_fields)]
pub(crate) enum Turn {
    Plain(String),
    Prompt {
        prompt: String,
        #[serde(default, rename = "continue")]
        resume: bool,
    },
    Shell {
        shell: String,
    },
}

/// One entry of a case's `expect`.
#[derive(Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Check {
    pub host: Option<HostName>,

    pub exists: Option<String>,
    pub absent: Option<String>,
    pub shell: Option<String>,
    pub requests: Option<usize>,

    pub file: Option<String>,
    pub request: Option<isize>,
    pub of: Option<String>,

    pub contains: Option<String>,
    pub lacks: Option<String>,
    pub once: Option<String>,
    pub matches: Option<String>,
    pub has: Option<Value>,
    pub records: Option<Value>,
}

#[derive(Deserialize, Serialize, PartialEq)]
#[serde(rename_all = "lowercase")]
pub(crate) enum HostName {
    Omp,
    Pi,
    Claude,
}

/// What `<<root>>` and `<<url>>` stand for on one stage.
pub(crate) struct Placeholders {
    pub root: String,
    pub url: String,
}

impl Placeholders {
    pub(crate) fn fill(&self, text: &str) -> String {
        text.replace("<<root>>", &self.root).replace("<<url>>", &self.url)
    }

    pub(crate) fn fill_json(&self, value: &Value) -> Value {
        match value {
            Value::String(text) => self.fill(text).into(),
            Value::Array(items) => items.iter().map(|item| self.fill_json(item)).collect(),
            Value::Object(fields) => {
                fields.iter().map(|(key, value)| (self.fill(key), self.fill_json(value))).collect()
            }
            other => other.clone(),
        }
    }
}

/// Reads a case file.
pub fn load_case(path: &Path) -> Result<Value> {
    let read = || -> Result<Value> {
        let text = fs::read_to_string(path)?;
        serde_json::from_str::<Case>(&text)?;
        Ok(serde_json::from_str(&text)?)
    };
    read().with_context(|| format!("cannot load the case {}", path.display()))
}

/// Whether a case is meant for this host.
pub fn runs_on(case: &Value, host: Host) -> bool {
    case["hosts"].as_array().is_none_or(|hosts| hosts.iter().any(|name| name == host.program()))
}

/// The case files in and below a folder, in order; or the file itself.
pub fn case_files(path: &Path) -> Result<Vec<PathBuf>> {
    if !path.is_dir() {
        return Ok(vec![path.to_owned()]);
    }
    let mut files = Vec::new();
    for entry in fs::read_dir(path)? {
        let path = entry?.path();
        if path.is_dir() || path.extension().is_some_and(|extension| extension == "json") {
            files.extend(case_files(&path)?);
        }
    }
    files.sort();
    Ok(files)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn all_case_files() -> Vec<PathBuf> {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/cases");
        let files = case_files(&folder).unwrap();
        assert!(!files.is_empty());
        files
    }

    fn commands_in(value: &Value) -> Vec<&str> {
        match value {
            Value::Array(items) => items.iter().flat_map(commands_in).collect(),
            Value::Object(fields) => {
                fields.values().flat_map(commands_in).chain(value["command"].as_str()).collect()
            }
            _ => Vec::new(),
        }
    }

    /// The reason for a block quotes the command, so such a check would hold with no stderr at all.
    #[test]
    fn no_case_looks_for_text_that_a_blocking_command_spells_out() {
        let mut spelt_out = Vec::new();
        for path in all_case_files() {
            let case = load_case(&path).unwrap();
            let mut blocking = commands_in(&case["files"]);
            blocking.retain(|command| command.contains("exit 2"));
            let checks = case["expect"].as_array().unwrap().iter();
            let wanted = checks
                .filter(|check| check["file"].is_null())
                .flat_map(|check| [&check["contains"], &check["once"]])
                .filter_map(Value::as_str);
            for text in wanted.filter(|text| blocking.iter().any(|line| line.contains(text))) {
                spelt_out.push(format!("{text} in {}", path.display()));
            }
        }
        assert!(spelt_out.is_empty(), "{spelt_out:#?}");
    }

    #[test]
    fn every_case_file_says_what_it_is_about_and_checks_something() {
        for path in all_case_files() {
            let value = load_case(&path).unwrap();
            let case = Case::deserialize(&value).unwrap();
            assert!(!case.about.is_empty() && !case.expect.is_empty(), "{}", path.display());
            assert!(
                [Host::Omp, Host::Pi, Host::Claude].into_iter().any(|host| runs_on(&value, host)),
                "{}",
                path.display()
            );
        }
    }

    #[test]
    fn misspelt_keys_are_refused() {
        for case in [
            json!({"expects": []}),
            json!({"turns": [{"prompt": "go", "contniue": true}]}),
            json!({"expect": [{"file": "log/in", "contain": "x"}]}),
        ] {
            assert!(Case::deserialize(&case).is_err(), "{case}");
        }
    }
}

//! The format of a test file, and what its expectations mean.

use std::path::{Path, PathBuf};

use anyhow::{Context, anyhow, bail, ensure};
use hookrig_engine::journal::DecisionKind;
use hookrig_engine::permissions::INVALID_RULE;
use hookrig_files::disk::read_decoded;
use hookrig_files::finding::Severity;
use hookrig_host::simulation::{Outcome, Report, Status};
use hookrig_protocol::Event;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use crate::commands::fire::Given;

const VERSION: u64 = 1;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TestFile {
    #[serde(rename = "version")]
    _version: u64,
    /// Relative to the file, like `settings`.
    pub plugin: Option<PathBuf>,
    pub settings: Option<PathBuf>,
    pub tests: Vec<Test>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Test {
    pub name: String,
    pub event: Event,
    #[serde(default)]
    pub given: Given,
    /// Laid over the payload.
    #[serde(default)]
    pub input: Map<String, Value>,
    pub expect: Expectation,
}

#[derive(Default, Deserialize, PartialEq)]
#[serde(default, deny_unknown_fields)]
pub struct Expectation {
    decision: Option<DecisionKind>,
    reason: Option<Text>,
    context: Option<Text>,
    message: Option<Text>,
    halt: Option<Text>,
    updated_input: Option<Map<String, Value>>,
    ran: Option<usize>,
    /// Unless a test says otherwise, no hook may fail.
    failed: Option<usize>,
}

#[derive(Deserialize, PartialEq)]
#[serde(untagged, expecting = "some text that it contains, or true or false")]
enum Text {
    Present(bool),
    Containing(String),
}

impl TestFile {
    pub fn read(path: &Path) -> anyhow::Result<Self> {
        #[derive(Deserialize)]
        struct Head {
            #[serde(default)]
            version: Value,
        }
        let text = read_decoded(path).context("cannot read it")?;
        match parse::<Head>(&text)?.version.as_u64() {
            Some(VERSION) => {}
            Some(other) => {
                bail!("it has version {other}, which this hookrig does not know; upgrade hookrig")
            }
            None => bail!("it has no version number; start it with `version: {VERSION}`"),
        }
        let file: Self = parse(&text)?;
        ensure!(!file.tests.is_empty(), "it has no tests");
        if let Some(test) = file.tests.iter().find(|test| test.expect == Expectation::default()) {
            bail!("the test {:?} expects nothing; give it at least a decision", test.name);
        }
        Ok(file)
    }
}

fn parse<T: DeserializeOwned>(text: &str) -> anyhow::Result<T> {
    serde_saphyr::from_str(text).map_err(|error| anyhow!("{}", error.without_snippet()))
}

impl Expectation {
    /// Each way in which the report is not as expected.
    pub fn misses(&self, report: &Report, outcome: &Outcome) -> Vec<String> {
        let mut misses = Vec::new();
        if let Some(wanted) = self.decision.filter(|wanted| *wanted != outcome.decision) {
            let (wanted, found) = (wanted.name(), outcome.decision.name());
            misses.push(format!("expected the decision {wanted}, and got {found}"));
        }
        for (name, wanted, found) in [
            ("reason", &self.reason, outcome.reason.as_slice()),
            ("context", &self.context, &outcome.context),
            ("message", &self.message, &outcome.messages),
            ("halt", &self.halt, outcome.halt.as_slice()),
        ] {
            misses.extend(wanted.as_ref().and_then(|wanted| wanted.miss(name, found)));
        }
        for (field, wanted) in self.updated_input.iter().flatten() {
            let found = outcome.updated_input.as_ref().and_then(|input| input.get(field));
            if found != Some(wanted) {
                let found = found.map_or_else(|| "none".to_owned(), Value::to_string);
                misses.push(format!("expected the updated {field} {wanted}, and got {found}"));
            }
        }
        let troubles = report.hooks.iter().filter_map(|hook| match hook.status {
            Status::Ran { trouble, .. } => Some(trouble),
            _ => None,
        });
        for (verb, wanted, found) in [
            ("run", self.ran, troubles.clone().count()),
            ("fail", self.failed.or(Some(0)), troubles.flatten().count()),
        ] {
            let wrong = wanted.filter(|wanted| *wanted != found);
            misses.extend(wrong.map(|wanted| {
                format!("expected {wanted} of the hooks to {verb}, and {found} did")
            }));
        }
        // `sh` exits with 2 when its script is missing, which would pass for a block.
        let errors = report.findings.iter().filter(|it| it.severity == Severity::Error);
        let errors = errors.filter(|it| it.rule != INVALID_RULE);
        misses.extend(errors.map(|error| format!("a hook cannot work: {}", error.message)));
        // Otherwise a test that expects no decision would pass with no hook at all.
        let has_rules = report.event == Event::PreToolUse && report.rules_loaded > 0;
        if report.hooks.is_empty() && !has_rules && self.ran != Some(0) {
            misses.push(format!("no hook is loaded for {}", report.event));
        }
        misses
    }
}

impl Text {
    fn miss(&self, name: &str, found: &[String]) -> Option<String> {
        match self {
            Self::Present(true) if found.is_empty() => {
                Some(format!("expected some {name}, and got none"))
            }
            Self::Present(false) if !found.is_empty() => {
                Some(format!("expected no {name}, and got some"))
            }
            Self::Containing(part) if !found.iter().any(|text| text.contains(part)) => {
                Some(format!("expected the {name} to contain {part:?}"))
            }
            _ => None,
        }
    }
}

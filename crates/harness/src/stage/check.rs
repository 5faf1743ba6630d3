//! Runs the checks of a case's `expect`. Each failure says what was there instead.

use std::fs;

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use super::Stage;
use crate::Host;
use crate::case::{Check, HostName};
use crate::model::{MAIN, text_of};
use crate::pattern::{fits, matches};

impl Check {
    /// Why the check does not hold, if it does not.
    pub(super) fn fault(&self, stage: &Stage) -> Option<String> {
        // Where Claude Code and OMP differ, pi is held to what hookrig does in OMP.
        let applies = |name: &HostName| match name {
            HostName::Omp => stage.host() != Host::Claude,
            HostName::Pi => stage.host() == Host::Pi,
            HostName::Claude => stage.host() == Host::Claude,
        };
        if !self.host.as_ref().is_none_or(applies) {
            return None;
        }
        let error = self.verify(stage).err()?;
        let mut written = serde_json::to_value(self).expect("a check is plain data");
        written.as_object_mut()?.retain(|_, value| !value.is_null());
        Some(format!("{written}: {error:#}"))
    }

    fn verify(&self, stage: &Stage) -> Result<()> {
        let requests = || stage.model().requests(self.of.as_deref().unwrap_or(MAIN));
        if let Some(path) = &self.exists {
            ensure!(stage.path(path).exists(), "it does not exist");
        } else if let Some(path) = &self.absent {
            ensure!(!stage.path(path).exists(), "it exists");
        } else if let Some(line) = &self.shell {
            stage.try_shell(line)?;
        } else if let Some(wanted) = self.requests {
            let count = requests()?.len();
            ensure!(count == wanted, "there were {count}");
        } else if let Some(number) = self.request {
            let request = numbered(requests()?, number)?;
            // Tool descriptions mention so much that they would satisfy or spoil tests of the text.
            let mut said = request.clone();
            said.as_object_mut().and_then(|fields| fields.shift_remove("tools"));
            self.test(&text_of(&said), || Ok(vec![request]))?;
        } else if let Some(path) = &self.file {
            let bytes = fs::read(stage.path(path))?;
            let text = String::from_utf8_lossy(&bytes);
            self.test(&text, || json_records(&text))?;
        } else {
            self.test(&stage.output(), || Ok(Vec::new()))?;
        }
        Ok(())
    }

    fn test(&self, text: &str, records: impl FnOnce() -> Result<Vec<Value>>) -> Result<()> {
        let mut results = Vec::new();
        results.extend(self.contains.iter().map(|wanted| text.contains(wanted)));
        results.extend(self.lacks.iter().map(|unwanted| !text.contains(unwanted)));
        results.extend(self.once.iter().map(|wanted| text.matches(wanted).count() == 1));
        if let Some(pattern) = &self.matches {
            results.push(matches(pattern, text)?);
        }
        if self.has.is_some() || self.records.is_some() {
            let records = records()?;
            if let Some(wanted) = &self.has {
                let fitting = records.iter().map(|record| fits(wanted, record));
                results.push(fitting.collect::<Result<Vec<_>>>()?.contains(&true));
            }
            if let Some(wanted) = &self.records {
                results.push(fits(wanted, &records.into())?);
            }
        }
        ensure!(!results.is_empty(), "the check tests nothing");
        ensure!(!results.contains(&false), "found {}", tail(text));
        Ok(())
    }
}

/// The request with this number: from 1, or from the end when negative.
fn numbered(mut requests: Vec<Value>, number: isize) -> Result<Value> {
    let count = requests.len();
    let index = match number {
        ..0 => count.checked_add_signed(number),
        _ => number.unsigned_abs().checked_sub(1).filter(|index| *index < count),
    };
    Ok(requests.swap_remove(index.with_context(|| format!("there were {count} requests"))?))
}

/// JSON values that follow one another, with or without newlines between.
pub(super) fn json_records(text: &str) -> Result<Vec<Value>> {
    let records = serde_json::Deserializer::from_str(text).into_iter();
    records.collect::<Result<_, _>>().with_context(|| format!("not JSON: {}", tail(text)))
}

/// The end of a text, short and on one line.
pub(crate) fn tail(text: &str) -> String {
    const BYTES: usize = 800;
    let start = text.ceil_char_boundary(text.len().saturating_sub(BYTES));
    let cut = if start > 0 { "…" } else { "" };
    format!("`{cut}{}`", text[start..].trim_end().replace('\n', "\\n"))
}

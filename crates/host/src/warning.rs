//! Something that the user should know about their set-up, with its remedy.

use std::fmt;
use std::path::PathBuf;

use hookrig_files::finding::{Finding, Severity};
use serde::Serialize;

#[derive(Debug, Serialize)]
pub struct Warning {
    pub rule: &'static str,
    pub severity: Severity,
    pub file: Option<PathBuf>,
    pub line: Option<usize>,
    pub message: String,
    pub remedy: String,
}

impl From<Finding> for Warning {
    fn from(Finding { rule, severity, location, message, remedy }: Finding) -> Self {
        Self {
            rule,
            severity,
            file: Some(location.file),
            line: Some(location.line),
            message,
            remedy,
        }
    }
}

/// As a session shows it.
impl fmt::Display for Warning {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}. {}.", self.message, self.remedy)
    }
}

impl Warning {
    /// One that belongs to no line of a file.
    pub fn general(
        rule: &'static str,
        message: impl Into<String>,
        remedy: impl Into<String>,
    ) -> Self {
        let (message, remedy) = (message.into(), remedy.into());
        Self { rule, severity: Severity::Warning, file: None, line: None, message, remedy }
    }

    /// One that means that hooks do not run.
    pub fn error(rule: &'static str, message: String, remedy: &str) -> Self {
        Self { severity: Severity::Error, ..Self::general(rule, message, remedy) }
    }
}

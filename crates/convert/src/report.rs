//! `conversion-report.json`, and the output of `--json`.
//!
//! Fields and values may be added; any other change needs a new `version`. Paths are relative to
//! the source root, so that a report is the same wherever it was made.

use std::path::Path;

use hookrig_files::finding::Location;
use serde::Serialize;

use super::Activation;

pub use hookrig_host::bundle::REPORT_FILE as FILE;
pub const VERSION: u64 = 1;
pub const LEVEL: &str = "command-hook-adaptation";

#[derive(Debug, Serialize)]
pub struct Report {
    pub version: u64,
    pub hookrig: &'static str,
    pub level: &'static str,
    pub status: Status,
    /// The package's name, and the slash command's.
    pub name: String,
    pub source: Source,
    pub activation: Activation,
    pub approximate: bool,
    pub platforms: Vec<String>,
    pub declarations: Vec<Declaration>,
    pub fields: Vec<Field>,
    pub bindings: Vec<Binding>,
    pub resources: Vec<Resource>,
    pub problems: Vec<Problem>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Status {
    Supported,
    /// Supported, less what `--skip-unsupported` left out.
    Partial,
    Unsupported,
    Invalid,
}

#[derive(Debug, Serialize)]
pub struct Source {
    pub kind: SourceKind,
    /// The `source` of reminders.
    pub name: String,
    /// The plugin's own name.
    pub plugin: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum SourceKind {
    Plugin,
    Settings,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Place {
    pub file: String,
    pub line: Option<usize>,
}

#[derive(Debug, Serialize)]
pub struct Declaration {
    #[serde(flatten)]
    pub place: Place,
    pub event: String,
    pub matcher: String,
    #[serde(rename = "type")]
    pub kind: String,
    pub summary: String,
    /// `skill NAME` or `agent NAME`, for frontmatter hooks.
    pub scope: Option<String>,
    #[serde(rename = "fate")]
    pub disposition: Disposition,
    pub reason: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Disposition {
    Converted,
    Approximated,
    /// Converted, and switched off as in the source.
    Disabled,
    Unsupported,
    /// Unsupported, and left out on request.
    Skipped,
    Invalid,
    Copied,
    /// Never copied, for what it is.
    Excluded,
    /// Not selected.
    Omitted,
    Ignored,
    NotReused,
}

/// A key of the source that has no effect in the extension. Its value is never shown.
#[derive(Debug, Serialize)]
pub struct Field {
    #[serde(flatten)]
    pub place: Place,
    pub name: String,
    #[serde(rename = "fate")]
    pub disposition: Disposition,
    pub reason: &'static str,
}

/// Native code for pi or OMP.
#[derive(Debug, Serialize)]
pub struct Binding {
    #[serde(flatten)]
    pub place: Place,
    pub host: &'static str,
    #[serde(rename = "fate")]
    pub disposition: Disposition,
}

#[derive(Debug, Serialize)]
pub struct Resource {
    pub path: String,
    pub kind: ResourceKind,
    #[serde(rename = "fate")]
    pub disposition: Disposition,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<&'static str>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum ResourceKind {
    File,
    Folder,
    Symlink,
    /// A pipe, a socket or a device.
    Special,
}

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Problem {
    pub severity: Severity,
    #[serde(flatten)]
    pub place: Place,
    pub rule: &'static str,
    pub message: String,
    pub remedy: String,
}

/// The worst comes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Severity {
    Invalid,
    /// Unsupported, and not to be skipped: the hook would be converted and then fail.
    Blocking,
    Unsupported,
    Warning,
}

impl Report {
    /// Works out the status from the problems.
    pub(super) fn conclude(&mut self, skip_unsupported: bool) {
        self.problems.sort();
        self.problems.dedup();
        self.declarations.sort_by(|first, second| first.place.cmp(&second.place));
        self.status = match self.problems.first().map(|problem| problem.severity) {
            None | Some(Severity::Warning) => Status::Supported,
            Some(Severity::Unsupported) if skip_unsupported => Status::Partial,
            Some(Severity::Unsupported | Severity::Blocking) => Status::Unsupported,
            Some(Severity::Invalid) => Status::Invalid,
        };
        if self.status == Status::Partial {
            let declared = self.declarations.iter_mut().map(|it| &mut it.disposition);
            let all = declared.chain(self.resources.iter_mut().map(|it| &mut it.disposition));
            for disposition in all.filter(|it| **it == Disposition::Unsupported) {
                *disposition = Disposition::Skipped;
            }
        }
    }

    pub(super) fn add_problem(
        &mut self,
        severity: Severity,
        rule: &'static str,
        place: &Place,
        message: &str,
        remedy: &str,
    ) {
        let (place, message, remedy) = (place.clone(), message.to_owned(), remedy.to_owned());
        self.problems.push(Problem { severity, place, rule, message, remedy });
    }

    pub(super) fn warn(&mut self, rule: &'static str, place: &Place, message: &str, remedy: &str) {
        self.add_problem(Severity::Warning, rule, place, message, remedy);
    }

    /// Whether there is an extension to write.
    pub fn converts(&self) -> bool {
        matches!(self.status, Status::Supported | Status::Partial)
    }
}

impl Place {
    pub(super) fn of(location: &Location, root: &Path) -> Self {
        Self { line: Some(location.line), ..Self::of_file(&location.file, root) }
    }

    /// A file outside the root goes by its name alone.
    pub(super) fn of_file(file: &Path, root: &Path) -> Self {
        let name = Path::new(file.file_name().unwrap_or_default());
        Self::whole(file.strip_prefix(root).unwrap_or(name))
    }

    pub(super) fn whole(relative: &Path) -> Self {
        Self { file: portable_path(relative), line: None }
    }
}

/// A relative path, the same on every platform.
pub(super) fn portable_path(relative: &Path) -> String {
    relative.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}

//! Which agent a case runs on, and how hookrig gets into it.

use std::path::PathBuf;

use crate::Host;
use crate::case::Case;

/// The part of a test that is not in its case.
#[derive(Clone, Debug)]
pub struct Rig {
    pub(crate) host: Host,
    pub(crate) bin: Option<PathBuf>,
    pub(crate) args: Vec<String>,
    pub(crate) keep: bool,
    install: Option<Vec<String>>,
}

impl Rig {
    /// The agent alone.
    pub fn new(host: Host) -> Self {
        Self { host, bin: None, args: Vec::new(), keep: false, install: None }
    }

    /// Puts this `hookrig` on the PATH. On OMP and pi a stage then starts with `hookrig install` and
    /// `hookrig trust --yes`.
    #[must_use]
    pub fn bin(mut self, path: impl Into<PathBuf>) -> Self {
        self.bin = Some(path.into());
        self
    }

    /// Shell lines that replace both of those calls, on any host. They may use `<<root>>`.
    #[must_use]
    pub fn install(mut self, lines: &[&str]) -> Self {
        self.install = Some(lines.iter().map(ToString::to_string).collect());
        self
    }

    /// More arguments for the agent. They may use `<<root>>`.
    #[must_use]
    pub fn args(mut self, args: &[&str]) -> Self {
        self.args.extend(args.iter().map(ToString::to_string));
        self
    }

    /// Whether each stage's folder stays behind, with `requests.json` and `output.txt` in it.
    #[must_use]
    pub fn keep(mut self, keep: bool) -> Self {
        self.keep = keep;
        self
    }

    pub(crate) fn install_lines(&self, case: &Case) -> Vec<String> {
        if let Some(lines) = &self.install {
            return lines.clone();
        }
        let bridged = self.bin.is_some() && self.host != Host::Claude;
        let install = if self.host == Host::Pi { "hookrig install pi" } else { "hookrig install" };
        [(case.installed, install), (case.trusted, "hookrig trust --yes")]
            .into_iter()
            .filter(|(wanted, _)| bridged && *wanted)
            .map(|(_, line)| line.to_owned())
            .collect()
    }
}

//! The process environment, read once, and the folders that follow from it.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::path::PathBuf;

use crate::disk::is_executable;

/// The variables that hookrig was started with. Tests build their own.
#[derive(Clone, Debug, Default)]
pub struct Environment(BTreeMap<OsString, OsString>);

impl Environment {
    pub fn of_this_process() -> Self {
        std::env::vars_os().collect()
    }

    /// A variable's value. An empty one counts as unset.
    pub fn get(&self, name: &str) -> Option<&str> {
        self.get_even_if_empty(name).filter(|value| !value.is_empty())
    }

    pub fn get_even_if_empty(&self, name: &str) -> Option<&str> {
        self.value(name)?.to_str()
    }

    fn value(&self, name: &str) -> Option<&OsStr> {
        self.0.get(&key(name.into())).map(OsString::as_os_str)
    }

    /// The same with more variables, which win.
    #[must_use]
    pub fn with(&self, more: &BTreeMap<String, String>) -> Self {
        let more = more.iter().map(|(name, value)| (name.into(), value.into()));
        self.0.clone().into_iter().chain(more).collect()
    }

    /// The folders of the PATH.
    pub fn search_path(&self) -> impl Iterator<Item = PathBuf> {
        let folders = self.value("PATH").into_iter().flat_map(std::env::split_paths);
        folders.filter(|folder| !folder.as_os_str().is_empty())
    }

    /// A program on the PATH. On Windows, one that npm installed is a `.cmd` file.
    pub fn program(&self, name: &str) -> Option<PathBuf> {
        let endings: &[&str] = if cfg!(windows) { &[".exe", ".cmd"] } else { &[""] };
        let in_folder =
            |folder: PathBuf| endings.iter().map(move |end| folder.join(format!("{name}{end}")));
        self.search_path().flat_map(in_folder).find(|file| is_executable(file))
    }

    pub fn is_on(&self, name: &str) -> bool {
        matches!(self.get(name), Some("1" | "true"))
    }

    /// A variable that holds a folder. Relative ones are ignored, as they would let whichever
    /// project is open supply its own.
    pub fn folder(&self, name: &str) -> Option<PathBuf> {
        let path = PathBuf::from(self.value(name)?);
        path.is_absolute().then_some(path)
    }
}

impl<K: Into<OsString>, V: Into<OsString>> FromIterator<(K, V)> for Environment {
    fn from_iter<I: IntoIterator<Item = (K, V)>>(pairs: I) -> Self {
        Self(pairs.into_iter().map(|(name, value)| (key(name.into()), value.into())).collect())
    }
}

/// Windows ignores the case of a variable's name, and calls the PATH `Path`.
fn key(name: OsString) -> OsString {
    if cfg!(windows) { name.to_ascii_uppercase() } else { name }
}

/// Where Claude Code's files and hookrig's own are.
#[derive(Clone, Debug)]
pub struct Places {
    pub home: PathBuf,
    /// `~/.claude`, or `CLAUDE_CONFIG_DIR`.
    pub claude: PathBuf,
    /// `CLAUDE_CONFIG_DIR` as it was given, which counts only if it is absolute.
    pub claude_variable: Option<PathBuf>,
    /// Trust, disabled hooks and sessions. Private to the user.
    pub state: PathBuf,
    /// The system's managed policy.
    pub policy: PathBuf,
    /// This engine's environment files and the like, by session, inside `state`.
    pub sessions: PathBuf,
    /// This engine's transcripts, by project, inside `state`.
    pub projects: PathBuf,
    /// How the user runs this program, as a word of the shell.
    pub program: String,
    pub host: HostNames,
}

/// The names that the agent which runs the hooks has beside Claude Code's. The default has none.
#[derive(Clone, Copy, Debug, Default)]
pub struct HostNames {
    /// What messages call the agent.
    pub agent: Option<&'static str>,
    /// Its own folders in a project, which may hold skills, commands and agents.
    pub folders: &'static [&'static str],
    /// Its tools whose names would pass for misspellings of Claude Code's.
    pub tools: &'static [&'static str],
}

#[derive(Debug, thiserror::Error)]
#[error("cannot tell where your home folder is: set HOME to an absolute path")]
pub struct NoHome;

impl Places {
    pub fn new(environment: &Environment) -> Result<Self, NoHome> {
        let home_variable = if cfg!(windows) { "USERPROFILE" } else { "HOME" };
        let state_variable = if cfg!(windows) { "LOCALAPPDATA" } else { "XDG_STATE_HOME" };
        let home = environment.folder(home_variable).ok_or(NoHome)?;
        let claude = environment.folder("CLAUDE_CONFIG_DIR");
        let state = environment.folder(state_variable).unwrap_or_else(|| home.join(".local/state"));
        let policy = if cfg!(windows) {
            r"C:\Program Files\ClaudeCode"
        } else if cfg!(target_os = "macos") {
            "/Library/Application Support/ClaudeCode"
        } else {
            "/etc/claude-code"
        };
        Ok(Self {
            claude: claude.unwrap_or_else(|| home.join(".claude")),
            claude_variable: environment.get("CLAUDE_CONFIG_DIR").map(PathBuf::from),
            state: state.join("hookrig"),
            sessions: state.join("hookrig/sessions"),
            projects: state.join("hookrig/projects"),
            program: "hookrig".to_owned(),
            host: HostNames::default(),
            policy: PathBuf::from(policy),
            home,
        })
    }

    /// The names of a project's hidden folders that hold Claude Code's kind of hooks.
    pub fn project_folders(&self) -> impl Iterator<Item = &'static str> {
        [".claude", ".agents"].into_iter().chain(self.host.folders.iter().copied())
    }
}

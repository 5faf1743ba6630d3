//! What the pack is told about the machine that it runs on.

use std::path::PathBuf;

/// Gives a variable's value; an empty one counts as unset.
pub type Variables = Box<dyn Fn(&str) -> Option<String> + Send + Sync>;

/// The user's folders and variables.
pub struct Machine {
    pub home: PathBuf,
    /// Claude Code's configuration folder.
    pub claude: PathBuf,
    /// The folder of the system's managed policy.
    pub policy: PathBuf,
    /// The pack's own state folder.
    pub state: PathBuf,
    pub variables: Variables,
}

impl Machine {
    pub(crate) fn variable(&self, name: &str) -> Option<String> {
        (self.variables)(name)
    }

    pub(crate) fn is_on(&self, name: &str) -> bool {
        self.variable(name)
            .is_some_and(|value| value.trim() == "1" || value.trim().eq_ignore_ascii_case("true"))
    }

    /// A relative folder is ignored, as it would let whichever project is open supply its own.
    pub(crate) fn folder(&self, name: &str) -> Option<PathBuf> {
        self.variable(name).map(PathBuf::from).filter(|path| path.is_absolute())
    }
}

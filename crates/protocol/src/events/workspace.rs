//! Changes to the files and folders around a session.

use std::path::PathBuf;

inputs! {
    /// An instructions file such as `CLAUDE.md` was loaded.
    InstructionsLoaded {
        /// The file.
        file_path: PathBuf,
        /// Its scope, such as `User` or `Project`.
        memory_type: String,
        /// Why it was loaded.
        load_reason: String,
        /// The paths that it is limited to.
        globs: Option<Vec<String>>,
        /// The file whose use caused the load.
        trigger_file_path: Option<PathBuf>,
        /// The file that includes it.
        parent_file_path: Option<PathBuf>,
    }
    /// A settings file changed during the session.
    ConfigChange {
        /// Which settings, such as `project_settings`.
        source: String,
        /// The file.
        file_path: Option<PathBuf>,
    }
    /// The working directory changed.
    CwdChanged {
        /// The folder that was left.
        old_cwd: PathBuf,
        /// The folder that was entered.
        new_cwd: PathBuf,
    }
    /// A watched file changed.
    FileChanged {
        /// The file.
        file_path: PathBuf,
        /// `change`, `add` or `unlink`.
        #[serde(rename = "event")]
        change: String,
    }
    /// A directory joined the workspace.
    DirectoryAdded {
        /// The directory.
        directory: PathBuf,
        /// How it was added.
        source: String,
    }
    /// A worktree is wanted.
    WorktreeCreate {
        /// Its name.
        name: String,
    }
    /// A worktree is being removed.
    WorktreeRemove {
        /// Its folder.
        worktree_path: PathBuf,
    }
}

//! What a workspace must still know after the engine has been restarted.

use std::collections::BTreeMap;
use std::path::PathBuf;

use hookrig_engine::lock;
use hookrig_files::disk::{Contents, Files, is_missing};
use serde::{Deserialize, Serialize};

use super::watcher::{guards_edits, source_of};
use super::workspace::Workspace;
use crate::wire::ToExtension;

/// The extension keeps this, and gives it to the next engine.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct WorkspaceState {
    /// The text in force of each file whose edits a ConfigChange hook may refuse.
    files: BTreeMap<PathBuf, Option<String>>,
    pub watch_paths: Vec<PathBuf>,
    #[serde(default)]
    pub has_session_guards: bool,
}

impl WorkspaceState {
    /// The earlier text of the files that now differ from it. A hook has refused those edits, or
    /// they were made while no engine ran.
    pub fn edited_files(&self) -> BTreeMap<PathBuf, Contents> {
        let files =
            self.files.iter().map(|(path, text)| (path.clone(), text.as_deref().map(Into::into)));
        files
            .filter(|(path, text)| Files::default().read(path).ok().as_ref() != Some(text))
            .collect()
    }
}

impl Workspace {
    pub fn remember(&self) {
        let snapshot = self.snapshot();
        let configuration = &snapshot.configuration;
        let mut files = BTreeMap::new();
        if guards_edits(configuration) {
            let missing = configuration.files.paths().filter(|path| is_missing(path));
            files.extend(missing.map(|path| (path.to_owned(), None)));
            files.extend(
                configuration.loaded.iter().map(|file| (file.path.clone(), file.text.clone())),
            );
            files.extend(snapshot.discovery.pinned.clone());
            files.retain(|path, _| {
                source_of(path, configuration).is_some_and(|it| it != "policy_settings")
            });
        }
        let state = WorkspaceState {
            files: files
                .into_iter()
                .map(|(path, text)| (path, text.as_deref().map(Into::into)))
                .collect(),
            has_session_guards: snapshot.discovery.has_session_guards,
            watch_paths: lock(&self.watch_paths).clone(),
        };
        self.connection.send_buffered(&ToExtension::Remember {
            workspace: snapshot.discovery.start.clone(),
            state: serde_json::to_value(state).unwrap_or_default(),
        });
    }
}

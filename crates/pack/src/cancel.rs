//! Ends modes at the user's word.

use anyhow::Result;

use crate::Project;
use crate::state::session::SessionState;

/// Ends the modes of one session, or of all the project's, and returns a line for each.
pub fn from_terminal(project: &Project, session_id: Option<&str>) -> Result<Vec<String>> {
    let all = || project.store.sessions().into_iter().map(|(id, _)| id).collect();
    let mut ended = Vec::new();
    for id in session_id.map_or_else(all, |id| vec![id.to_owned()]) {
        let runs = project.store.update_session(&id, SessionState::cancel)?;
        ended.extend(runs.iter().map(|run| format!("{} [session {id}]", run.summary())));
    }
    Ok(ended)
}

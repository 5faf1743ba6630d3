//! Stops modes from a terminal, which may stand in another folder than the session does.

use anyhow::Result;

use crate::Project;
use crate::file::resolved;
use crate::state::mode::Run;
use crate::state::parked::{self, Cause, Parked};

/// Stops the modes of one session, or of all the project's, and returns what became of each.
///
/// A session keeps the project in which it started while it works in a submodule or a subfolder.
/// So a project with no mode passes the order on to the nearest one around it that has some.
pub fn from_terminal(project: &Project, session_id: Option<&str>) -> Result<Vec<String>> {
    let line = |id: &str, run: &Run| {
        // A plan has nothing to go on with, so it is not kept.
        let outcome = if run.mode.is_loop() { "Parked" } else { "Ended" };
        format!("{outcome} {} [session {id}]", run.summary())
    };
    if let Some(id) = session_id {
        return Ok(project.store.cancel_everywhere(id)?.iter().map(|run| line(id, run)).collect());
    }
    // A session in the home folder is no part of the work in every project below it.
    let home = resolved(&project.machine.places.home);
    let around = project.root.ancestors().skip(1).take_while(|folder| !home.starts_with(folder));
    let mut ended = Vec::new();
    for root in [project.root()].into_iter().chain(around) {
        let store = Project::at(&project.machine, root.to_owned()).store;
        for (id, _) in store.sessions() {
            // Worktrees share a store, and a loop in one beside this is not this one's to end.
            let is_here = |run: &Run| {
                run.checkout.as_ref().is_none_or(|checkout| {
                    checkout == root
                        || (checkout.starts_with(root) && !checkout.join(".git").exists())
                })
            };
            let runs = store.update_session(&id, |state| state.park(&Cause::Cancelled, is_here))?;
            ended.extend(runs.iter().map(|run| line(&id, run)));
        }
        if !ended.is_empty() {
            break;
        }
    }
    Ok(ended)
}

/// Removes the project's parked runs, or those of one session, and returns a line for each.
pub fn discard_parked(project: &Project, session_id: Option<&str>) -> Result<Vec<String>> {
    let mut chosen = project.store.parked()?;
    chosen.retain(|parked| session_id.is_none_or(|id| parked.session == id));
    project.store.update(&parked::FILE, |file| file.runs.retain(|run| !chosen.contains(run)))?;
    Ok(chosen.iter().map(Parked::summary).collect())
}

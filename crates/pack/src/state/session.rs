//! What the pack knows of one session: one file, removed when the session ends.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Result, ensure};
use hookrig_files::store::Lock;
use serde::{Deserialize, Serialize};

use super::mode::{Mode, Run};
use super::parked::{self, Cause, Parked};
use super::{DAY, JsonFile, MINUTE, Store, age, now};

pub(crate) const SESSION_ENDED: &str = "its session ended";

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct SessionState {
    /// The active modes, in order of priority.
    pub(crate) runs: Vec<Run>,
    /// Runs on their way to the file of parked runs. They wait here only if it cannot be written.
    pub(crate) to_park: Vec<(Run, Cause)>,
    /// How loops ended since the user was last told.
    pub(crate) endings: Vec<String>,
    /// What the latest prompt may have asked for, which the model can start.
    pub(crate) offer: Option<Offer>,
    /// The start of the session's first prompt, which names its wiki page.
    pub(crate) first_request: String,
    /// Whether a tool has been called since the last Stop.
    pub(crate) has_worked: bool,
    /// Stops in a row with no tool call before them.
    pub(crate) idle_stops: u32,
    /// The calls of the pack's state tools that name no session, and have yet to reach the server.
    pub(crate) state_calls: Vec<StateCall>,
    /// When the first prompt came.
    pub(crate) started: Option<u64>,
    /// The start of the user's latest prompt.
    pub(crate) request: String,
    pub(crate) todos: Vec<Todo>,
    /// The project's files that were changed, latest last.
    pub(crate) changed_files: Vec<String>,
    /// Those of them that changed since the user's latest prompt.
    pub(crate) changed_this_turn: Vec<String>,
    pub(crate) asked_to_simplify: bool,
    pub(crate) wiki_pages: Vec<String>,
    /// Fingerprints of the skills and rules that the model has been given.
    pub(crate) shown: BTreeSet<String>,
    /// By the fingerprint of the call.
    pub(crate) failures: BTreeMap<String, Failures>,
    /// The running subagents, by id.
    pub(crate) subagents: BTreeMap<String, Subagent>,
    /// What the parent is told at its next event.
    pub(crate) notices: Vec<String>,
    pub(crate) checkpoint: Option<Checkpoint>,
    /// The transcript's length at the last compaction. Token counts before it are out of date.
    pub(crate) compacted_length: u64,
    pub(crate) context_warnings: u32,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Offer {
    pub(crate) modes: Vec<Mode>,
    pub(crate) task: String,
    pub(crate) transcript_length: u64,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct StateCall {
    tool: String,
    announced: u64,
}

impl StateCall {
    /// A call that the user or another hook refused never arrives.
    fn is_awaited(&self) -> bool {
        age(self.announced) < 10 * MINUTE
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Todo {
    pub(crate) id: Option<String>,
    pub(crate) text: String,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Failures {
    pub(crate) count: u32,
    pub(crate) latest: u64,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Subagent {
    pub(crate) agent_type: String,
    pub(crate) started: u64,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Checkpoint {
    pub(crate) text: String,
    pub(crate) taken: u64,
}

impl SessionState {
    pub(crate) fn live_runs(&self) -> impl Iterator<Item = &Run> {
        self.runs.iter().filter(|run| !run.is_stale())
    }

    pub(crate) fn has_live_run(&self) -> bool {
        self.live_runs().next().is_some()
    }

    pub(crate) fn run_mut(&mut self, mode: Mode) -> Option<&mut Run> {
        self.runs.iter_mut().find(|run| run.mode == mode && !run.is_stale())
    }

    /// Starts a mode, and parks any earlier run of it.
    pub(crate) fn start(&mut self, run: Run) {
        self.park(&Cause::other("a new task took its place"), |old| old.mode == run.mode);
        self.runs.push(run);
        self.runs.sort_by_key(|run| run.mode);
        (self.has_worked, self.idle_stops) = (false, 0);
    }

    /// Ends the chosen runs without losing them, and returns them. A plan has nothing to go on with.
    pub(crate) fn park(&mut self, cause: &Cause, chosen: impl Fn(&Run) -> bool) -> Vec<Run> {
        let runs: Vec<Run> = self.runs.extract_if(.., |run| chosen(run)).collect();
        for run in runs.iter().filter(|run| run.mode.is_loop()) {
            // A withdrawn run is hidden and in time dropped, which must not happen to real work.
            let cause = match cause {
                Cause::Withdrawn if run.holds_work() => Cause::other("it was interrupted"),
                _ => cause.clone(),
            };
            self.to_park.push((run.clone(), cause));
        }
        runs
    }

    /// Parks the session's runs, forgets the rest, and returns what it held.
    pub(crate) fn close(&mut self) -> Self {
        self.park(&Cause::other(SESSION_ENDED), |_| true);
        let to_park = std::mem::take(&mut self.to_park);
        std::mem::replace(self, Self { to_park, ..Self::default() })
    }

    pub(crate) fn announce_call(&mut self, tool: &str) {
        self.state_calls.retain(StateCall::is_awaited);
        self.state_calls.push(StateCall { tool: tool.to_owned(), announced: now() });
    }

    /// Where in `state_calls` a call of this tool is awaited.
    pub(crate) fn awaited_call(&self, tool: &str) -> Option<usize> {
        self.state_calls.iter().position(|call| call.tool == tool && call.is_awaited())
    }

    /// Notes a tool call, which is what keeps a loop alive.
    pub(crate) fn record_work(&mut self) {
        for run in &mut self.runs {
            run.touched = now();
            self.has_worked = true;
        }
    }
}

impl Store {
    pub(crate) fn session(&self, id: &str) -> Result<SessionState> {
        self.read(&file(id)?)
    }

    pub(crate) fn update_session<R>(
        &self,
        id: &str,
        change: impl FnOnce(&mut SessionState) -> R,
    ) -> Result<R> {
        check_id(id)?;
        self.update_session_under(&self.lock()?, id, change)
    }

    /// Every change to a session comes through here, so that no run is dropped without being parked.
    pub(super) fn update_session_under<R>(
        &self,
        lock: &Lock,
        id: &str,
        change: impl FnOnce(&mut SessionState) -> R,
    ) -> Result<R> {
        self.update_under(lock, &file(id)?, |state| {
            for run in state.park(&Cause::other("no work for two hours"), Run::is_stale) {
                state.endings.extend(run.mode.is_loop().then(|| format!("{0} was parked after two hours without work. Type `{0} continue` to go on.", run.mode)));
            }
            let outcome = change(state);
            if !state.to_park.is_empty() {
                let saved = self.update_under(lock, &parked::FILE, |file| {
                    for (run, cause) in state.to_park.clone() {
                        file.add(Parked { run, cause, session: id.to_owned() });
                    }
                });
                match saved {
                    Ok(()) => state.to_park.clear(),
                    Err(error) => eprintln!("hookrig-pack: {error:#}"),
                }
            }
            outcome
        })
    }

    /// The other projects in which this session has a mode. It may have moved since it began one.
    pub(crate) fn others_with_modes_of(&self, id: &str) -> impl Iterator<Item = Self> {
        self.others()
            .filter(move |store| store.session(id).is_ok_and(|session| session.has_live_run()))
    }

    /// Ends a session's modes in every project, and returns those that were active.
    pub(crate) fn cancel_everywhere(&self, id: &str) -> Result<Vec<Run>> {
        // A failure in one place must not keep the other's loop alive.
        let here = self.park_all(id, &Cause::Cancelled);
        let elsewhere = self.park_elsewhere(id, &Cause::Cancelled);
        Ok([here?, elsewhere?].concat())
    }

    pub(crate) fn park_elsewhere(&self, id: &str, cause: &Cause) -> Result<Vec<Run>> {
        let parked = self.others_with_modes_of(id).map(|store| store.park_all(id, cause));
        Ok(parked.collect::<Result<Vec<_>>>()?.concat())
    }

    fn park_all(&self, id: &str, cause: &Cause) -> Result<Vec<Run>> {
        self.update_session(id, |state| state.park(cause, |_| true))
    }

    /// The ids of the sessions that have a file. Of a very long id, this is the shortened form.
    pub(crate) fn session_names(&self) -> Vec<String> {
        self.names_in("sessions", ".json")
    }

    /// Every session that can be read, with its id.
    pub(crate) fn sessions(&self) -> Vec<(String, SessionState)> {
        let read = |id: String| self.session(&id).ok().map(|session| (id, session));
        self.session_names().into_iter().filter_map(read).collect()
    }

    /// Removes the files of sessions that never ended and have been silent for a day. One
    /// that cannot be read stays, and `pack status` names it.
    pub(crate) fn prune_sessions(&self) -> usize {
        let mut count = 0;
        for id in self.session_names() {
            let path = self.path(&JsonFile::<SessionState>::of_session(&id));
            let modified = path.metadata().and_then(|file| file.modified());
            let silence = modified.ok().and_then(|time| time.elapsed().ok()).unwrap_or_default();
            if silence.as_millis() > u128::from(DAY) {
                count += usize::from(self.update_session(&id, SessionState::close).is_ok());
            }
        }
        count
    }
}

/// An id becomes a file's name, so it must not be able to name another.
pub(crate) fn check_id(id: &str) -> Result<()> {
    let is_plain =
        id.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_' || byte == b'-');
    let is_id = is_plain && id.len() <= 256 && id.starts_with(char::is_alphanumeric);
    ensure!(is_id, "{id:?} is no session id");
    Ok(())
}

fn file(id: &str) -> Result<JsonFile<SessionState>> {
    check_id(id)?;
    // The longest ids would not fit in a file's name.
    if id.len() > 200 {
        return Ok(JsonFile::of_session(&format!("{}-{}", &id[..100], crate::fingerprint::of(id))));
    }
    Ok(JsonFile::of_session(id))
}

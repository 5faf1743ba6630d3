//! Runs that ended unfinished. They do nothing until a session takes them up.

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::mode::{Mode, Run};
use super::{Durability, JsonFile, Store};
use crate::text;

pub(crate) const FILE: JsonFile<ParkedRuns> = JsonFile::new("parked.json", Durability::Synced);
/// The user stopped these on purpose, so only the latest are kept. All others are kept for good.
const MAX_STOPPED_BY_USER: usize = 20;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct ParkedRuns {
    /// Latest last.
    pub(crate) runs: Vec<Parked>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Parked {
    pub(crate) run: Run,
    pub(crate) cause: Cause,
    pub(crate) session: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Cause {
    Cancelled,
    /// The user interrupted the turn that its prompt began.
    Withdrawn,
    /// Anything else, in words for the user.
    Other(String),
}

impl Cause {
    pub(crate) fn other(words: &str) -> Self {
        Self::Other(words.to_owned())
    }
}

impl Parked {
    pub(crate) fn was_stopped_by_user(&self) -> bool {
        !matches!(self.cause, Cause::Other(_))
    }

    fn why(&self) -> String {
        match &self.cause {
            Cause::Cancelled => "cancelled".to_owned(),
            Cause::Withdrawn => "its prompt was interrupted".to_owned(),
            Cause::Other(words) => text::line(words, 200),
        }
    }

    /// One line for people.
    pub(crate) fn summary(&self) -> String {
        format!("{} [{}; session {}]", self.run.summary(), self.why(), self.session)
    }

    /// Tells the model that the run exists, and that it is no order.
    pub(crate) fn heading(&self, session_id: &str) -> String {
        let until = self
            .run
            .until
            .as_ref()
            .map(|until| format!(" It runs until `{}` passes.", until.shown()));
        format!(
            "{} is parked ({}).{} Leave it unless the user asks to go on with it; then {}.",
            self.run.mode,
            self.why(),
            until.unwrap_or_default(),
            super::mode::call("state_resume", self.run.mode, session_id, "")
        )
    }
}

impl ParkedRuns {
    pub(super) fn add(&mut self, parked: Parked) {
        self.runs.retain(|old| !old.run.is_same_run(&parked.run));
        self.runs.push(parked);
        let stopped = self.runs.iter().filter(|old| old.was_stopped_by_user()).count();
        if stopped > MAX_STOPPED_BY_USER
            && let Some(oldest) = self.runs.iter().position(Parked::was_stopped_by_user)
        {
            self.runs.remove(oldest);
        }
    }
}

impl Store {
    /// Every parked run, latest last, with those of sessions that were killed or left for hours.
    pub(crate) fn parked(&self) -> Result<Vec<Parked>> {
        for (id, session) in self.sessions() {
            if session.runs.iter().any(Run::is_stale) || !session.to_park.is_empty() {
                self.update_session(&id, |_| ())?;
            }
        }
        Ok(self.read(&FILE)?.runs)
    }

    /// Moves a parked run into a session, with the other modes of its prompt, and returns them.
    ///
    /// The session's own latest run comes before any other's. `prepare` fits each to the session.
    pub(crate) fn resume(
        &self,
        id: &str,
        mode: Option<Mode>,
        words: &str,
        prepare: impl Fn(&mut Run),
    ) -> Result<Vec<Run>> {
        self.parked()?;
        let lock = self.lock()?;
        let parked = self.update_under(&lock, &FILE, |file| file.runs.clone())?;
        let fitting = parked.iter().filter(|parked| {
            mode.is_none_or(|mode| parked.run.mode == mode)
                && text::line(&parked.run.task, usize::MAX).contains(words)
                && (parked.session == id || parked.cause != Cause::Withdrawn || !words.is_empty())
        });
        let Some(chosen) = fitting.max_by_key(|parked| parked.session == id) else {
            return Ok(Vec::new());
        };
        let together = parked.iter().filter(|other| {
            other.run.started == chosen.run.started && other.session == chosen.session
        });
        let mut runs: Vec<Run> = together.map(|parked| parked.run.clone()).collect();
        for run in &mut runs {
            run.restart();
            prepare(run);
        }
        // A kill between these two writes leaves the run in both places, and never in neither.
        self.update_session_under(&lock, id, |state| {
            for run in &runs {
                state.start(run.clone());
            }
        })?;
        self.update_under(&lock, &FILE, |file| {
            file.runs.retain(|old| !runs.iter().any(|run| run.is_same_run(&old.run)));
        })?;
        Ok(runs)
    }
}

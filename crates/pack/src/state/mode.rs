//! The workflows that keywords start, and one run of a workflow.

use std::fmt;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::{HOUR, age, now};
use crate::{file, text, worktree};

/// In order of priority: the first active one speaks at Stop.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Mode {
    #[default]
    Ralph,
    Ultragoal,
    Autopilot,
    Ultrawork,
    Ralplan,
}

impl Mode {
    pub(crate) const ALL: [Self; 5] =
        [Self::Ralph, Self::Ultragoal, Self::Autopilot, Self::Ultrawork, Self::Ralplan];

    pub(crate) const fn name(self) -> &'static str {
        match self {
            Self::Ralph => "ralph",
            Self::Ultragoal => "ultragoal",
            Self::Autopilot => "autopilot",
            Self::Ultrawork => "ultrawork",
            Self::Ralplan => "ralplan",
        }
    }

    /// How many times it may refuse a Stop. A plan is for the user to read, so it never does.
    pub(crate) const fn cap(self) -> u32 {
        match self {
            Self::Ralph => 100,
            Self::Ultragoal | Self::Ultrawork => 50,
            Self::Autopilot => 20,
            Self::Ralplan => 0,
        }
    }

    pub(crate) const fn is_loop(self) -> bool {
        self.cap() > 0
    }
}

impl fmt::Display for Mode {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.name())
    }
}

/// One task in one mode. It is active while a session holds it, and otherwise parked or gone.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Run {
    pub(crate) mode: Mode,
    pub(crate) task: String,
    /// The command whose success ends the run. Only the user's prompt sets it.
    pub(crate) until: Option<Until>,
    /// When its prompt came. The modes of one prompt share this, and serve one task.
    pub(crate) started: u64,
    pub(crate) continuations: u32,
    pub(crate) phase: Option<String>,
    /// The model's latest account of where the work stands.
    pub(crate) progress: Option<String>,
    pub(crate) goals: Vec<Goal>,
    /// How often the ultragoal gate has refused a call.
    pub(crate) refusals: u32,
    /// When the session last worked on it.
    pub(crate) touched: u64,
    /// The top folder of the worktree in which it was started or taken up.
    pub(crate) checkout: Option<PathBuf>,
    /// The top folder of the worktree in which its `until` command last ran.
    pub(crate) worked_in: Option<PathBuf>,
    /// The transcript's length at its prompt, until that turn reaches a Stop. While this is set,
    /// the user may have taken the prompt back.
    pub(crate) unconfirmed_since: Option<u64>,
    /// The model has asked the user something, and the loop waits for the next prompt.
    #[serde(default)]
    pub(crate) is_paused: bool,
    /// Rounds in a row in which the `until` command was not found.
    #[serde(default)]
    pub(crate) not_found_rounds: u32,
    /// It was parked before, so it may hold work from earlier turns.
    #[serde(default)]
    pub(crate) was_resumed: bool,
    /// How the `until` command last failed, in one line.
    pub(crate) last_failure: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Until {
    pub(crate) command: String,
    /// Where the user was when they typed it. The model's `cd` must not change what it tests.
    pub(crate) folder: PathBuf,
}

impl Until {
    /// The command as messages quote it.
    pub(crate) fn shown(&self) -> String {
        text::line(&self.command, 300)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Goal {
    pub(crate) text: String,
    pub(crate) done: bool,
}

impl Run {
    pub(crate) fn start(mode: Mode, request: &str, until: Option<Until>, started: u64) -> Self {
        let task = request.trim().to_owned();
        Self { mode, task, until, started, touched: started, ..Self::default() }
    }

    pub(crate) fn is_same_run(&self, other: &Self) -> bool {
        (self.mode, self.started, &self.task) == (other.mode, other.started, &other.task)
    }

    /// Gives a run that is taken up again its full number of rounds.
    pub(crate) fn restart(&mut self) {
        (self.continuations, self.not_found_rounds, self.touched) = (0, 0, now());
        (self.is_paused, self.unconfirmed_since, self.was_resumed) = (false, None, true);
    }

    /// Whether more than its prompt would be lost with it.
    pub(crate) fn holds_work(&self) -> bool {
        self.was_resumed || !self.goals.is_empty() || self.progress.is_some()
    }

    /// Moves it to another worktree, where `until` runs in the same subfolder as before.
    pub(crate) fn move_to(&mut self, checkout: &Path) {
        if let Some(until) = &mut self.until {
            let folder = file::resolved(&until.folder);
            let old = self.checkout.clone().unwrap_or_else(|| worktree::top(&folder));
            // A run from an earlier release may have been typed in a submodule.
            let is_inside = self.checkout.is_none()
                && old.starts_with(checkout)
                && worktree::main_checkout(&old) == old;
            if old != checkout
                && !is_inside
                && let Ok(subfolder) = folder.strip_prefix(&old)
            {
                until.folder = checkout.join(subfolder);
            }
        }
        self.checkout = Some(checkout.to_owned());
    }

    pub(crate) fn open_goals(&self) -> usize {
        self.goals.iter().filter(|goal| !goal.done).count()
    }

    /// Whether it was abandoned, so that it must not seize a later turn.
    pub(crate) fn is_stale(&self) -> bool {
        age(self.touched) > 2 * HOUR
    }

    /// Whether the model's own records say that the work is over.
    pub(crate) fn is_finished(&self) -> bool {
        // "done" or "failed" may be said of one step.
        let is_last_phase = |phase: &String| phase.eq_ignore_ascii_case("complete");
        let goals_are_done = !self.goals.is_empty() && self.goals.iter().all(|goal| goal.done);
        self.until.is_none()
            && (self.phase.as_ref().is_some_and(is_last_phase)
                || (self.mode == Mode::Ultragoal && goals_are_done))
    }

    /// One line for people.
    pub(crate) fn summary(&self) -> String {
        let command = self.until.as_ref().map(|until| text::line(&until.command, 100));
        let until = command.map(|command| format!(", until `{command}`"));
        let (mode, count, task) = (self.mode, self.continuations, text::line(&self.task, 80));
        format!("{mode} ({count}/{}{}): {task}", mode.cap(), until.unwrap_or_default())
    }

    /// The task and where it stands, for the model, with the start of the open goals.
    pub(crate) fn status(&self) -> String {
        const MAX_SHOWN: usize = 10;
        let open = self.goals.iter().zip(1..).filter(|(goal, _)| !goal.done);
        let more = open.clone().count().saturating_sub(MAX_SHOWN);
        let lines = open
            .take(MAX_SHOWN)
            .map(|(goal, number)| format!("{number}. {}", text::line(&goal.text, 150)))
            .chain((more > 0).then(|| format!("and {more} more, which state_read lists")));
        self.status_with(&self.shortened_task(), 500, text::list("Open goals:", lines))
    }

    /// Every goal is given whole, so that the model can send the list back with a change.
    pub(crate) fn full_status(&self) -> String {
        let lines = self.goals.iter().zip(1..).map(|(goal, number)| {
            format!("{number}. {}{}", if goal.done { "[done] " } else { "" }, goal.text)
        });
        self.status_with(&self.task, usize::MAX, text::list("Goals:", lines))
    }

    /// An agent cuts a hook's long output, so a long task is shown by its two ends.
    fn shortened_task(&self) -> String {
        const HALF: usize = 1500;
        if self.task.chars().nth(2 * HALF).is_none() {
            return self.task.clone();
        }
        let (start, end) = (text::clip(&self.task, HALF), text::tail(&self.task, HALF));
        format!(
            "{start}\n[The middle is left out here. Call state_read for the whole task.]\n{end}"
        )
    }

    fn status_with(&self, task: &str, limit: usize, goals: String) -> String {
        let labelled = |label, value: &Option<String>| {
            value.as_ref().map(|value| format!("{label}: {}", text::line(value, limit)))
        };
        let elsewhere = self.worked_in.as_ref().filter(|folder| {
            self.was_resumed && Some(*folder) != self.checkout.as_ref() && folder.is_dir()
        });
        let parts = [
            elsewhere.map(|folder| {
                format!("Its work is in the worktree {}. Go there first.", folder.display())
            }),
            Some(format!("Task:\n{}", text::quoted(task))),
            labelled("Phase", &self.phase),
            labelled("Progress", &self.progress),
            Some(goals),
        ];
        text::join(parts.into_iter().flatten(), "\n")
    }

    /// How the run ends, in words that hold in both agents.
    pub(crate) fn how_to_end(&self, session_id: &str) -> String {
        match (&self.until, self.mode) {
            (Some(until), _) => format!(
                "The loop ends when `{}` passes; the pack runs it each time you stop.",
                until.shown()
            ),
            (None, Mode::Ralplan) => {
                "Save the plan in the wiki, present it and stop; change no files.".to_owned()
            }
            (None, Mode::Ultragoal) if self.goals.is_empty() => {
                format!("Before changing files, record the goals: {}.", goals_call(session_id))
            }
            (None, Mode::Ultragoal) => format!(
                "As you finish each goal, {}. The loop ends with the last one.",
                call("state_write", Mode::Ultragoal, session_id, r#","done":[NUMBER]"#)
            ),
            (None, mode) => format!(
                "When the work is done and verified, {}. To ask the user something, call state_pause first.",
                call("state_clear", mode, session_id, "")
            ),
        }
    }
}

/// The one call that lifts the ultragoal gate.
pub(crate) fn goals_call(session_id: &str) -> String {
    call("state_write", Mode::Ultragoal, session_id, r#","goals":["…"]"#)
}

/// Agents spell MCP tools' names differently, and OMP offers them as `xd://` devices, so this
/// names the tool by the ending that they share.
pub(crate) fn call(tool: &str, mode: Mode, session_id: &str, fields: &str) -> String {
    format!(
        r#"call hookrig-pack's MCP tool {tool} with {{"mode":"{mode}","session_id":"{session_id}"{fields}}}"#
    )
}

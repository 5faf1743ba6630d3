//! The tools for the active modes. They record progress and end a mode, and can start none.

use anyhow::{Context, Result, bail, ensure};

use super::{Arguments, Kind, Parameter, Tool, or_else};
use crate::state::mode::{Goal, Mode, Run};
use crate::state::session::SessionState;
use crate::state::{MINUTE, age, now};
use crate::{Project, text};

const MODE: Parameter = ("mode?", Kind::Mode);
const SESSION: Parameter = ("session_id?", Kind::Text);
const NO_MODE: &str = "No mode is active.";
const MAX_GOALS: usize = 100;

pub(super) const TOOLS: &[Tool] = &[
    Tool {
        name: "state_read",
        description: "Read this session's active modes: task, phase, progress, open goals.",
        parameters: &[MODE, SESSION],
        run: read,
    },
    Tool {
        name: "state_write",
        description: "Record an active mode's progress. goals replaces the goal list; done marks goals by number, from 1.",
        parameters: &[
            MODE,
            SESSION,
            ("phase?", Kind::Text),
            ("progress?", Kind::Text),
            ("goals?", Kind::Texts),
            ("done?", Kind::Numbers),
        ],
        run: write,
    },
    Tool {
        name: "state_clear",
        description: "End a mode, or all of this session's, so that the turn can stop.",
        parameters: &[MODE, SESSION],
        run: clear,
    },
    Tool {
        name: "state_get_status",
        description: "One line for each of this session's active modes.",
        parameters: &[MODE, SESSION],
        run: status,
    },
    Tool {
        name: "state_list_active",
        description: "List the active modes of every session in this project.",
        parameters: &[],
        run: |project, _| Ok(or_else(crate::status::active_modes(project).join("\n"), NO_MODE)),
    },
];

/// The session that the call is about.
///
/// Without an id it is the one whose PreToolUse hook has just seen such a call, so a session with
/// no loop cannot end its neighbour's by leaving the id out.
fn session_id(project: &Project, arguments: &Arguments) -> Result<Option<String>> {
    if let Some(id) = arguments.optional("session_id")? {
        return Ok(Some(id));
    }
    let sessions = project.store.sessions();
    let callers = sessions
        .iter()
        .filter(|(_, session)| session.state_call.is_some_and(|time| age(time) < 10 * MINUTE));
    if let Some((id, _)) = callers.max_by_key(|(_, session)| session.state_call) {
        return Ok(Some(id.clone()));
    }
    let mut active =
        sessions.into_iter().filter(|(_, session)| session.live_runs().next().is_some());
    let only = active.next().map(|(id, _)| id);
    ensure!(active.next().is_none(), "several sessions have active modes; pass your session_id");
    Ok(only)
}

fn describe(project: &Project, arguments: &Arguments, show: fn(&Run) -> String) -> Result<String> {
    let mode: Option<Mode> = arguments.optional("mode")?;
    let session = session_id(project, arguments)?
        .map(|id| project.store.session(&id))
        .transpose()?
        .unwrap_or_default();
    let runs = session.live_runs().filter(|run| mode.is_none_or(|mode| run.mode == mode));
    Ok(or_else(text::join(runs.map(show), "\n"), NO_MODE))
}

fn read(project: &Project, arguments: &Arguments) -> Result<String> {
    describe(project, arguments, |run| format!("{}\n{}", run.summary(), run.standing()))
}

fn status(project: &Project, arguments: &Arguments) -> Result<String> {
    describe(project, arguments, Run::summary)
}

fn write(project: &Project, arguments: &Arguments) -> Result<String> {
    let mode: Option<Mode> = arguments.optional("mode")?;
    let not_active = "that mode is not active, and only the user's prompt starts one";
    let id = session_id(project, arguments)?.context(not_active)?;
    project.store.update_session(&id, |session| {
        let mode = mode.or_else(|| session.live_runs().next().map(|run| run.mode));
        let run = mode.and_then(|mode| session.run_mut(mode)).context(not_active)?;
        *run = with_progress(run.clone(), arguments)?;
        let (mode, standing) = (run.mode, run.standing());
        if run.is_finished() {
            end(session, Some(mode))
        } else {
            Ok(format!("Recorded.\n{standing}"))
        }
    })?
}

fn with_progress(mut run: Run, arguments: &Arguments) -> Result<Run> {
    if let Some(goals) = arguments.optional::<Vec<String>>("goals")? {
        ensure!((1..=MAX_GOALS).contains(&goals.len()), "give from 1 to {MAX_GOALS} goals");
        let was_done = |text: &str| run.goals.iter().any(|goal| goal.done && goal.text == text);
        run.goals = goals
            .iter()
            .map(|goal| text::clip(goal, 500))
            .map(|text| Goal { done: was_done(&text), text })
            .collect();
    }
    for number in arguments.optional::<Vec<usize>>("done")?.unwrap_or_default() {
        let goal = number.checked_sub(1).and_then(|index| run.goals.get_mut(index));
        goal.with_context(|| format!("there is no goal {number}"))?.done = true;
    }
    let text = |name, limit| {
        anyhow::Ok(arguments.optional::<String>(name)?.map(|text| text::clip(&text, limit)))
    };
    run.phase = text("phase", 60)?.or(run.phase);
    run.progress = text("progress", 500)?.or(run.progress);
    run.touched = now();
    Ok(run)
}

fn clear(project: &Project, arguments: &Arguments) -> Result<String> {
    let mode = arguments.optional("mode")?;
    let Some(id) = session_id(project, arguments)? else { return Ok(NO_MODE.to_owned()) };
    project.store.update_session(&id, |session| end(session, mode))?
}

/// Completion is one call, so it also ends the modes that work under `mode`.
fn end(session: &mut SessionState, mode: Option<Mode>) -> Result<String> {
    if mode.is_some_and(|mode| session.run_mut(mode).is_none()) {
        return Ok(or_else(
            text::list(
                "That mode is not active. These are:",
                session.live_runs().map(Run::summary),
            ),
            NO_MODE,
        ));
    }
    let ends = |run: &Run| mode.is_none_or(|mode| run.mode >= mode);
    if let Some(until) =
        session.live_runs().filter(|run| ends(run)).find_map(|run| run.until.as_ref())
    {
        bail!(
            "the user set this loop to run until `{}` passes, so only that or their cancelomc ends it. \
             Stop, and the command is run. If it cannot be made to pass, say why and use no more tools.",
            text::line(&until.command, 300)
        );
    }
    let ended: Vec<_> =
        session.runs.extract_if(.., |run| ends(run)).map(|run| run.mode.name()).collect();
    Ok(if ended.is_empty() {
        NO_MODE.to_owned()
    } else {
        format!("Ended {}.", ended.join(" and "))
    })
}

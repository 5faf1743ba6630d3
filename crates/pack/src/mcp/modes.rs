//! The tools for modes. A run's task and `until` command always come from a prompt of the user's.

use anyhow::{Context, Result, bail, ensure};

use super::{Arguments, Kind, Parameter, Tool, or_else};
use crate::state::mode::{Goal, Mode, Run};
use crate::state::parked::{Cause, Parked};
use crate::state::session::SessionState;
use crate::state::{Store, now};
use crate::{Project, plugin, text};

const MODE: Parameter = ("mode?", Kind::Mode);
const SESSION: Parameter = ("session_id?", Kind::Text);
const REASON: Parameter = ("reason?", Kind::Text);
const NO_MODE: &str = "No mode is active.";
const MAX_GOALS: usize = 100;
const MAX_GOAL_CHARS: usize = 500;

pub(super) const TOOLS: &[Tool] = &[
    Tool {
        name: "state_read",
        description: "Read this session's active modes: task, phase, progress, goals.",
        parameters: &[MODE, SESSION],
        run: read,
    },
    Tool {
        name: "state_write",
        description: "Record an active mode's progress. goals replaces the goal list; done marks goals by number, from 1. The phase \"complete\" ends the mode.",
        parameters: &[
            MODE,
            SESSION,
            ("phase?", Kind::Text),
            ("progress?", Kind::Text),
            ("goals?", Kind::Texts),
            ("done?", Kind::Numbers),
            REASON,
        ],
        run: write,
    },
    Tool {
        name: "state_clear",
        description: "End a mode, or all of this session's, so that the turn can stop. If it is unfinished, give a reason: it is then parked.",
        parameters: &[MODE, SESSION, REASON],
        run: clear,
    },
    Tool {
        name: "state_pause",
        description: "Let the turn stop for a question. The loop goes on when the user answers.",
        parameters: &[SESSION],
        run: pause,
    },
    Tool {
        name: "state_resume",
        description: "Take up a parked run, if the user asks. task picks one by words in its task.",
        parameters: &[MODE, SESSION, ("task?", Kind::Text)],
        run: resume,
    },
    Tool {
        name: "state_start",
        description: "Start the mode that a KEYWORD MENTIONED line offers.",
        parameters: &[MODE, SESSION],
        run: start,
    },
    Tool {
        name: "state_get_status",
        description: "One line for each of this session's active modes.",
        parameters: &[MODE, SESSION],
        run: |project, arguments| describe(project, arguments, Run::summary),
    },
    Tool {
        name: "state_list_active",
        description: "List the active modes of every session in this project.",
        parameters: &[],
        run: |project, _| Ok(or_else(crate::status::active_modes(project).join("\n"), NO_MODE)),
    },
];

/// The session that the call is about, with the store that holds its modes.
fn caller(project: &Project, arguments: &Arguments) -> Result<Option<(Store, String)>> {
    let id = match arguments.optional("session_id")? {
        Some(id) => Some(id),
        None => announcer(&project.store, arguments.tool)?,
    };
    let Some(id) = id else { return Ok(None) };
    let is_here = project.store.session(&id)?.has_live_run();
    let elsewhere = if is_here { None } else { project.store.others_with_modes_of(&id).next() };
    Ok(Some((elsewhere.unwrap_or_else(|| project.store.clone()), id)))
}

/// The one session whose PreToolUse hook has announced a call of this tool. Any guess beyond that
/// could end a neighbour's loop.
fn announcer(store: &Store, tool: &str) -> Result<Option<String>> {
    let sessions = store.sessions();
    let mut callers = sessions.iter().filter(|(_, session)| session.awaited_call(tool).is_some());
    if let (Some((id, _)), None) = (callers.next(), callers.next()) {
        store.update_session(id, |session| {
            session.awaited_call(tool).map(|index| session.state_calls.remove(index))
        })?;
        return Ok(Some(id.clone()));
    }
    ensure!(
        sessions.iter().all(|(_, session)| !session.has_live_run()),
        "cannot tell which session calls; pass the session_id that you were given with your mode. \
         If you were given none, this session has no mode."
    );
    Ok(None)
}

fn describe(project: &Project, arguments: &Arguments, show: fn(&Run) -> String) -> Result<String> {
    let Some((store, id)) = caller(project, arguments)? else { return Ok(NO_MODE.to_owned()) };
    let (session, mode) = (store.session(&id)?, arguments.optional::<Mode>("mode")?);
    let runs = session.live_runs().filter(|run| mode.is_none_or(|mode| run.mode == mode));
    let active = text::join(runs.map(show), "\n");
    if !active.is_empty() {
        return Ok(active);
    }
    let mut parked = store.parked()?;
    parked.retain(|parked| {
        !parked.was_stopped_by_user() && mode.is_none_or(|mode| parked.run.mode == mode)
    });
    if let Some(own) = parked.iter().rfind(|parked| parked.session == id) {
        return Ok(format!("{}\n{}", own.heading(&id), show(&own.run)));
    }
    let others = parked.iter().rev().take(10).map(Parked::summary);
    Ok(text::join([NO_MODE.to_owned(), text::list("Parked by other sessions:", others)], "\n"))
}

fn known_caller(project: &Project, arguments: &Arguments) -> Result<(Store, String)> {
    caller(project, arguments)?.context("cannot tell which session calls; pass its session_id")
}

/// What a model that has just started or taken up a run needs to know.
fn briefing(run: &Run, id: &str) -> String {
    let mode = run.mode;
    format!(
        "{mode} is active. Follow the {mode} skill ({}:{mode}, or skill://{mode}). {}\n{}",
        plugin::NAME,
        run.how_to_end(id),
        run.full_status()
    )
}

fn start(project: &Project, arguments: &Arguments) -> Result<String> {
    let (store, id) = known_caller(project, arguments)?;
    let wanted: Option<Mode> = arguments.optional("mode")?;
    store.update_session(&id, |session| {
        let refusal =
            "the user's latest prompt does not name that mode; they can start it with `NAME: TASK`";
        let offer = session.offer.as_mut().context(refusal)?;
        let index = offer.modes.iter().position(|mode| wanted.is_none_or(|wanted| wanted == *mode));
        let mut run =
            Run::start(offer.modes.remove(index.context(refusal)?), &offer.task, None, now());
        // Modes that one prompt starts end together.
        if let Some(other) = session.runs.iter().find(|other| other.task == run.task) {
            run.started = other.started;
        }
        run.move_to(&project.root);
        run.unconfirmed_since = Some(offer.transcript_length);
        let briefing = briefing(&run, &id);
        session.start(run);
        session.has_worked = true;
        Ok(briefing)
    })?
}

fn resume(project: &Project, arguments: &Arguments) -> Result<String> {
    let (store, id) = known_caller(project, arguments)?;
    let words = text::line(&arguments.optional::<String>("task")?.unwrap_or_default(), usize::MAX);
    let runs =
        store.resume(&id, arguments.optional("mode")?, words.trim_end_matches('…'), |run| {
            run.move_to(&project.root)
        })?;
    ensure!(!runs.is_empty(), "no such run is parked in this project");
    Ok(text::join(runs.iter().map(|run| briefing(run, &id)), "\n\n"))
}

fn pause(project: &Project, arguments: &Arguments) -> Result<String> {
    let Some((store, id)) = caller(project, arguments)? else { return Ok(NO_MODE.to_owned()) };
    store.update_session(&id, |session| {
        for run in &mut session.runs {
            run.is_paused = true;
        }
        let paused = "Paused. Ask your question and stop. The loop goes on when the user answers.";
        (if session.runs.is_empty() { NO_MODE } else { paused }).to_owned()
    })
}

fn stated_reason(arguments: &Arguments) -> Result<Option<String>> {
    let reason = arguments.optional::<String>("reason")?;
    Ok(reason.map(|reason| text::line(&reason, 500)).filter(|reason| !reason.is_empty()))
}

fn read(project: &Project, arguments: &Arguments) -> Result<String> {
    describe(project, arguments, |run| format!("{}\n{}", run.summary(), run.full_status()))
}

fn write(project: &Project, arguments: &Arguments) -> Result<String> {
    let not_active = "that mode is not active, and only the user's prompt starts one";
    let (store, id) = caller(project, arguments)?.context(not_active)?;
    let mode: Option<Mode> = arguments.optional("mode")?;
    store.update_session(&id, |session| {
        let mode = mode.or_else(|| session.live_runs().next().map(|run| run.mode));
        let run = mode.and_then(|mode| session.run_mut(mode)).context(not_active)?;
        let updated = with_progress(run.clone(), arguments)?;
        let earlier_phase = std::mem::replace(run, updated).phase;
        let (mode, status) = (run.mode, run.status());
        if run.is_finished() {
            // If it is parked, or may not end, it must not count as complete at the next call.
            run.phase = earlier_phase;
            end(session, Some(mode), stated_reason(arguments)?)
        } else {
            Ok(format!("Recorded.\n{status}"))
        }
    })?
}

fn with_progress(mut run: Run, arguments: &Arguments) -> Result<Run> {
    if let Some(goals) = arguments.optional::<Vec<String>>("goals")? {
        ensure!((1..=MAX_GOALS).contains(&goals.len()), "give from 1 to {MAX_GOALS} goals");
        ensure!(
            goals.iter().all(|goal| goal.chars().count() <= MAX_GOAL_CHARS),
            "a goal holds {MAX_GOAL_CHARS} characters at most; shorten it"
        );
        let was_done = |text: &str| run.goals.iter().any(|goal| goal.done && goal.text == text);
        run.goals = goals
            .iter()
            .map(|goal| text::line(goal, MAX_GOAL_CHARS))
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
    run.progress = text("progress", 4000)?.or(run.progress);
    run.touched = now();
    Ok(run)
}

fn clear(project: &Project, arguments: &Arguments) -> Result<String> {
    let Some((store, id)) = caller(project, arguments)? else { return Ok(NO_MODE.to_owned()) };
    let mode = arguments.optional("mode")?;
    let reason = stated_reason(arguments)?;
    store.update_session(&id, |session| end(session, mode, reason))?
}

/// Completion is one call, so it also ends the modes that the same prompt started under `mode`.
fn end(session: &mut SessionState, mode: Option<Mode>, reason: Option<String>) -> Result<String> {
    let started = mode.and_then(|mode| session.run_mut(mode)).map(|run| run.started);
    if mode.is_some() && started.is_none() {
        let active = session.live_runs().map(Run::summary);
        return Ok(or_else(text::list("That mode is not active. These are:", active), NO_MODE));
    }
    let ends = |run: &Run| mode.is_none_or(|mode| run.mode >= mode && Some(run.started) == started);
    let ending: Vec<&Run> = session.live_runs().filter(|run| ends(run)).collect();
    if let Some(until) = ending.iter().find_map(|run| run.until.as_ref()) {
        bail!(
            "the user set this loop to run until `{}` passes, so only that or their cancelomc ends it. \
             Stop, and the command is run. If only the user can make it pass, call state_pause and ask.",
            until.shown()
        );
    }
    let open_goals: usize = ending.iter().map(|run| run.open_goals()).sum();
    ensure!(
        open_goals == 0 || reason.is_some(),
        "the run has open goals ({open_goals}). Mark those that are done with state_write, call state_pause to ask the \
         user something, or call again with a \"reason\" for leaving them."
    );
    // With every goal done, a reason is only a closing remark.
    let has_goals = ending.iter().any(|run| !run.goals.is_empty());
    let reason = reason.filter(|_| open_goals > 0 || !has_goals);
    let ended = match &reason {
        Some(reason) => session.park(&Cause::other(reason), ends),
        None => session.runs.extract_if(.., |run| ends(run)).collect(),
    };
    let Some(first) = ended.first().map(|run| run.mode) else { return Ok(NO_MODE.to_owned()) };
    let names = text::join(ended.iter().map(|run| run.mode.name()), " and ");
    if first.is_loop() {
        session.endings.push(match &reason {
            Some(reason) => format!("{names} ended unfinished ({reason}). It is parked; type `{first} continue` to go on."),
            None => format!("{first} is done."),
        });
    }
    let parked = if reason.is_some() { " It is parked, and can be taken up again." } else { "" };
    Ok(format!("Ended {names}.{parked}"))
}

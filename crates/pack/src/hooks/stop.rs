//! Stop: keeps an active mode working, for a bounded time, and otherwise lets the turn end.

use anyhow::Result;
use hookrig_protocol::Answer;
use hookrig_protocol::events::Stop;

use super::{HookContext, UntilResult, notification, telling_user};
use crate::feature::Feature;
use crate::state::mode::{Run, Until};
use crate::state::parked::Cause;
use crate::state::session::SessionState;
use crate::state::{MINUTE, age, now};
use crate::{text, transcript};

const WARNING_PERCENT: u64 = 75;
const MAX_WARNINGS: u32 = 2;
/// A context this full has not been compacted in time, and another request would not fit.
const FULL_PERCENT: u64 = 95;
/// This also keeps the loop well inside the agent's limit of eight idle blocks.
const MAX_IDLE_STOPS: u32 = 2;
/// The model gets this many rounds to install or write a command that is not found.
const MAX_NOT_FOUND_ROUNDS: u32 = 2;
const MAX_OUTPUT_CHARS: usize = 4000;
const MAX_FILES_TO_SIMPLIFY: usize = 10;

/// What the modes make of a Stop.
#[derive(Default)]
struct Decision {
    /// Why the agent must go on, if it must.
    reason: String,
    /// What the user is told.
    message: String,
    /// A loop has ended or needs the user, who may be away from the terminal.
    notifies: bool,
}

/// Something that may wake the agent after it has stopped.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Pending {
    /// A subagent or a wake-up, which will.
    Report,
    /// A command in the background. It may be a server, which never ends.
    Command,
}

pub(super) fn stop(ctx: &HookContext<'_>, input: &Stop) -> Result<Answer<Stop>> {
    let state = ctx.state()?;
    if !state.state_calls.is_empty() {
        // They were refused, and would get a neighbour's calls refused too.
        ctx.update(|state| state.state_calls.clear())?;
    }
    let percent = transcript::context_percent(ctx.session, state.compacted_length).unwrap_or(0);
    let Decision { mut reason, message, notifies } =
        ctx.run(Feature::PersistentMode, || keep_working(ctx, input, &state, percent));
    let endings = ctx.run(Feature::PersistentMode, || {
        let may_have_ended = !state.endings.is_empty() || state.runs.iter().any(Run::is_stale);
        if may_have_ended {
            ctx.update(|state| std::mem::take(&mut state.endings))
        } else {
            Ok(Vec::new())
        }
    });
    let notifies = notifies || !endings.is_empty();
    let message = text::join(endings.into_iter().chain([message]), " ");
    if reason.is_empty()
        && !state.runs.iter().any(|run| run.is_paused)
        && percent < FULL_PERCENT
        && pending(input, &state).is_none()
    {
        reason = ctx.run(Feature::CodeSimplifier, || ask_to_simplify(ctx, &state));
    }
    let warning = ctx.run(Feature::ContextGuardStop, || warn_of_context(ctx, percent));
    let reason = text::join([reason, ctx.take_notices()], "\n\n");
    let mut answer = if reason.is_empty() { Answer::none() } else { Answer::block(reason) };
    if notifies {
        answer = answer.with_terminal_sequence(notification(&ctx.project.machine, &message));
    }
    Ok(telling_user(answer, &text::join([message, warning], " ")))
}

fn keep_working(
    ctx: &HookContext<'_>,
    input: &Stop,
    state: &SessionState,
    percent: u64,
) -> Result<Decision> {
    if state.runs.is_empty() {
        return Ok(Decision::default());
    }
    if state.runs.iter().any(|run| run.unconfirmed_since.is_some()) {
        ctx.update(|state| state.runs.iter_mut().for_each(|run| run.unconfirmed_since = None))?;
    }
    if let Some(run) = state.live_runs().find(|run| run.is_paused) {
        let message =
            format!("{} is paused for your answer, and goes on with your next prompt.", run.mode);
        return Ok(Decision { message, notifies: true, ..Decision::default() });
    }
    // Only the model knows whether it needs a command's result. It says so by stopping again.
    let pending = pending(input, state);
    if pending == Some(Pending::Report) || (pending.is_some() && !state.has_worked) {
        let message = state.live_runs().find(|run| run.mode.is_loop()).map(|run| {
            format!("{} waits for background work. Send a prompt to go on without it.", run.mode)
        });
        return Ok(Decision { message: message.unwrap_or_default(), ..Decision::default() });
    }
    // The command may run for minutes, so it runs without the lock, and a cancel ends it.
    let until_here = |run: &Run| {
        run.until.as_ref()?;
        // The model may have moved to another worktree, and its work is there.
        let mut run = run.clone();
        run.move_to(&ctx.checkout());
        Some((run.started, run.until?))
    };
    let checked = state.live_runs().find_map(until_here).map(|(started, until)| {
        let timeout = ctx.config().until_timeout();
        ctx.process.deadline.extend(timeout);
        let is_wanted = || {
            let state = ctx.state().ok();
            state.is_none_or(|state| state.runs.iter().any(|run| run.started == started))
        };
        (started, (ctx.process.run_command)(&until.command, &until.folder, timeout, &is_wanted))
    });
    let mut decision = ctx.update(|state| {
        state.runs.retain(|run| run.mode.is_loop());
        if state.runs.is_empty() {
            return Decision::default();
        }
        // A session that takes the run up later is told where its work is.
        for run in state.runs.iter_mut().filter(|run| run.until.is_some()) {
            run.worked_in = Some(ctx.checkout());
        }
        state.idle_stops =
            if std::mem::take(&mut state.has_worked) { 0 } else { state.idle_stops + 1 };
        let result = checked.filter(|(started, _)| state.runs[0].started == *started);
        continue_or_end(state, result.map(|(_, result)| result), percent, &ctx.session.id)
    })?;
    if pending.is_some() && !decision.reason.is_empty() {
        decision.reason.push_str(
            "\nA command is running in the background. If you must wait for it to end, stop again \
             without using a tool.",
        );
    }
    Ok(decision)
}

/// The modes of one prompt serve one task, so they count their rounds and end together. Those of
/// another prompt wait their turn.
fn continue_or_end(
    state: &mut SessionState,
    result: Option<UntilResult>,
    percent: u64,
    session_id: &str,
) -> Decision {
    let Some(run) = state.runs.first_mut() else {
        state.idle_stops = 0;
        return Decision::default();
    };
    let (mode, cap, started) = (run.mode, run.mode.cap(), run.started);
    let command = run.until.as_ref().map(Until::shown).unwrap_or_default();
    let mut failure = String::new();
    if let Some(UntilResult::Failed { ending, output, is_not_found }) = &result {
        run.not_found_rounds = if *is_not_found { run.not_found_rounds + 1 } else { 0 };
        let last_line = text::line(output.trim_end().lines().last().unwrap_or_default(), 200);
        failure = text::join([format!("`{command}` {ending}"), last_line], ": ");
        run.last_failure = Some(failure.clone());
    }
    let cause = if run.not_found_rounds > MAX_NOT_FOUND_ROUNDS {
        Some("its command was still not found after two rounds".to_owned())
    } else if run.continuations >= cap {
        Some(format!("it reached its cap of {cap} rounds"))
    } else {
        (state.idle_stops >= MAX_IDLE_STOPS)
            .then(|| "the model stopped twice without using a tool".to_owned())
    };
    let ending = if matches!(result, Some(UntilResult::Passed)) {
        let is_unfinished =
            |run: &Run| run.started == started && run.mode != mode && run.open_goals() > 0;
        let parked = state.park(&Cause::other("`until` passed with goals open"), is_unfinished);
        state.runs.retain(|run| run.started != started);
        let parked =
            parked.iter().map(|run| format!(" {} has open goals, and is parked.", run.mode));
        Some(format!("{mode} is done: `{command}` passes.{}", parked.collect::<String>()))
    } else {
        cause.map(|cause| {
            state.park(&Cause::other(&cause), |run| run.started == started);
            let parked =
                format!("{mode} ended: {cause}. It is parked; type `{mode} continue` to go on.");
            text::join([parked, failure.clone()], " ")
        })
    };
    if let Some(message) = ending {
        let next = continue_or_end(state, None, percent, session_id);
        let message = text::join([message, next.message], " ");
        return Decision { message, notifies: true, ..next };
    }
    if percent >= FULL_PERCENT {
        let message = format!(
            "{mode} is paused, as the context is full. Run /compact, then send a prompt to go on."
        );
        return Decision { message, notifies: true, ..Decision::default() };
    }
    for run in &mut state.runs {
        run.continuations += u32::from(run.started == started);
        run.touched = now();
    }
    let reason = reason(&state.runs[0], result, &command, session_id);
    // Each mode's own cap holds, also while another speaks for it.
    let is_spent = |run: &Run| {
        run.mode != mode && run.started == started && run.continuations >= run.mode.cap()
    };
    state.park(&Cause::other("it reached its cap"), |run| is_spent(run) && run.open_goals() > 0);
    state.runs.retain(|run| !is_spent(run));
    let round = format!("{mode} round {}/{cap}.", state.runs[0].continuations);
    Decision { reason, message: text::join([round, failure], " "), notifies: false }
}

fn reason(run: &Run, result: Option<UntilResult>, command: &str, session_id: &str) -> String {
    let failure = match result {
        Some(UntilResult::Failed { ending, output, .. }) if output.trim().is_empty() => {
            format!("`{command}` {ending}, with no output.")
        }
        Some(UntilResult::Failed { ending, output, .. }) => {
            let output = text::quoted(&text::tail(&output, MAX_OUTPUT_CHARS));
            format!("`{command}` {ending}:\n{output}")
        }
        _ => String::new(),
    };
    let (name, round, cap) = (run.mode.name().to_uppercase(), run.continuations, run.mode.cap());
    let heading =
        format!("[{name} LOOP {round}/{cap}] The task is not finished. Take the next step.");
    let ending = format!("{} The user can type cancelomc.", run.how_to_end(session_id));
    text::join([heading, run.status(), failure, ending], "\n")
}

fn pending(input: &Stop, state: &SessionState) -> Option<Pending> {
    let mut running =
        input.background_tasks.iter().flatten().filter(|task| {
            !matches!(task["status"].as_str(), Some("completed" | "failed" | "killed"))
        });
    let has_subagents = if input.background_tasks.is_some() {
        running.clone().any(|task| !matches!(task["type"].as_str(), Some("shell" | "monitor")))
    } else {
        // The agent's own list is better: a subagent that was interrupted never reports its stop.
        state.subagents.values().any(|subagent| age(subagent.started) < 30 * MINUTE)
    };
    let mut wake_ups = input.session_crons.iter().flatten();
    if has_subagents || wake_ups.any(|wake_up| wake_up["recurring"] != true) {
        Some(Pending::Report)
    } else {
        running.next().map(|_| Pending::Command)
    }
}

fn warn_of_context(ctx: &HookContext<'_>, percent: u64) -> Result<String> {
    let warns = percent >= WARNING_PERCENT
        && ctx.update(|state| {
            let warns = state.context_warnings < MAX_WARNINGS;
            state.context_warnings += u32::from(warns);
            warns
        })?;
    let warning = warns.then(|| format!("The context is {percent}% full; /compact makes room."));
    Ok(warning.unwrap_or_default())
}

fn ask_to_simplify(ctx: &HookContext<'_>, state: &SessionState) -> Result<String> {
    const SOURCE: &str = "\
        rs ts tsx js jsx mjs cjs py go java kt rb php c h cc cpp hpp cs swift scala ex zig sh \
        lua vue svelte";
    let is_source = |file: &&String| {
        file.rsplit_once('.').is_some_and(|(_, extension)| text::is_in(SOURCE, extension))
    };
    let files = state.changed_this_turn.iter().rev().filter(is_source).take(MAX_FILES_TO_SIMPLIFY);
    let request = text::list(
        "Before you finish, reread your changes to these files. Remove needless code, repetition and comments that \
         say nothing, without changing behaviour:",
        files.map(|file| text::line(file, 200)),
    );
    let asks = !request.is_empty()
        && ctx.config().simplify
        && !ctx.update(|state| std::mem::replace(&mut state.asked_to_simplify, true))?;
    Ok(if asks { request } else { String::new() })
}

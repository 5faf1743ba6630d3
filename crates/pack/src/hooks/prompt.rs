//! UserPromptSubmit: keywords start and cancel modes, and triggers point at skills.

use anyhow::Result;
use hookrig_protocol::Answer;
use hookrig_protocol::events::UserPromptSubmit;

use super::{HookContext, or_report, skills, telling_user};
use crate::feature::Feature;
use crate::keywords::{self, Action, Found};
use crate::state::mode::{self, Mode, Run, Until};
use crate::state::parked::Cause;
use crate::state::session::{Offer, SessionState};
use crate::state::{memory, notepad, now};
use crate::{text, transcript};

const MAX_ECHO_CHARS: usize = 1200;
const MAX_DIRECTIVE_CHARS: usize = 4000;
const STRAY_UNTIL: &str = "No until command was taken, so none will run. Only ralph takes one, in \
                           this form: ralph until `COMMAND`: TASK";

/// What is said in answer to a prompt.
#[derive(Default)]
struct Reply {
    to_model: Vec<String>,
    to_user: Vec<String>,
}

pub(super) fn submitted(
    ctx: &HookContext<'_>,
    input: &UserPromptSubmit,
) -> Result<Answer<UserPromptSubmit>> {
    if ctx.is_in_subagent() {
        return Ok(Answer::none());
    }
    // Claude Code also submits prompts of its own: reports, and wake-ups that the model scheduled.
    let is_typed = matches!(input.source.as_deref(), None | Some("user" | "sdk"))
        && !keywords::is_relayed(&input.prompt);
    let reads_keywords = is_typed && ctx.is_on(Feature::KeywordDetector);
    let found = reads_keywords.then(|| keywords::find(&input.prompt, &ctx.config().vocabulary));
    let found = found.unwrap_or_default();
    let mut reply = Reply::default();
    if found.actions.contains(&Action::Cancel) {
        cancel(ctx, &mut reply)?;
    }
    let readers = [
        Feature::PreCompact,
        Feature::CodeSimplifier,
        Feature::WikiSessionEnd,
        Feature::PersistentMode,
    ];
    if readers.into_iter().any(|feature| ctx.is_on(feature)) {
        or_report(ctx.update(|state| {
            park_withdrawn(ctx, state, &found, &mut reply);
            if is_typed {
                begin_turn(state, &input.prompt);
                reply.to_user.append(&mut state.endings);
            }
        }));
    }
    if reads_keywords && !found.actions.contains(&Action::Cancel) {
        act_on_keywords(ctx, &input.prompt, &found, &mut reply)?;
        or_report(remember(ctx, &input.prompt, &mut reply));
    }
    let mut answer = Answer::context(reply.to_model.join("\n\n"));
    if is_typed {
        answer = answer
            .with_context(ctx.run(Feature::SkillInjector, || skills::matching(ctx, &input.prompt)));
    }
    Ok(telling_user(answer.with_context(ctx.take_notices()), &text::join(reply.to_user, " ")))
}

/// No hook runs when the user presses Escape. It shows as a new prompt that comes before the last
/// one's turn has reached a Stop, with no tool call in between or with a mark in the transcript.
fn park_withdrawn(
    ctx: &HookContext<'_>,
    state: &mut SessionState,
    found: &Found,
    reply: &mut Reply,
) {
    let has_worked = state.has_worked;
    let is_withdrawn = |run: &Run| {
        run.unconfirmed_since
            .is_some_and(|from| !has_worked || transcript::was_interrupted(ctx.session, from))
    };
    for run in state.park(&Cause::Withdrawn, is_withdrawn) {
        let mode = run.mode;
        if mode.is_loop() && !found.actions.contains(&Action::Start(mode)) {
            reply.to_user.push(format!(
                "{mode} is parked, as its prompt was interrupted. Type `{mode} continue` to go on."
            ));
            reply.to_model.push(format!(
                "The user's {mode} prompt was interrupted, so its loop is off. Only if this prompt asks to go on with that task, {}.",
                mode::call("state_resume", mode, &ctx.session.id, "")
            ));
        }
    }
}

fn begin_turn(state: &mut SessionState, prompt: &str) {
    state.started.get_or_insert_with(now);
    state.request = text::clip(prompt, 500);
    if state.first_request.is_empty() {
        state.first_request = text::line(prompt, 60);
    }
    state.changed_this_turn.clear();
    state.asked_to_simplify = false;
    state.offer = None;
    // This prompt answers the question for which a loop was paused.
    for run in state.runs.iter_mut().filter(|run| run.is_paused) {
        (run.is_paused, run.touched) = (false, now());
    }
}

fn act_on_keywords(
    ctx: &HookContext<'_>,
    prompt: &str,
    found: &Found,
    reply: &mut Reply,
) -> Result<()> {
    let (mut new_runs, mut loops, mut offers, started) =
        (Vec::new(), Vec::new(), found.offers.clone(), now());
    let mut paragraphs = Vec::new();
    for action in &found.actions {
        let body = match action {
            Action::Start(mode) if found.resumes && mode.is_loop() => {
                let Some(run) = resume(ctx, *mode)? else {
                    reply.to_user.push(nothing_to_resume(ctx, *mode));
                    offers.push(action.clone());
                    continue;
                };
                let task = text::line(&run.task, 80);
                loops.push(format!("{} The task is \"{task}\".", announcement(&run)));
                let (instructions, status) = (instructions(ctx, &run), run.status());
                format!("{instructions}\nThe user asks you to go on with this run.\n{status}")
            }
            Action::Start(mode) => {
                let until = found.until.clone().filter(|_| *mode == Mode::Ralph);
                let until = until.map(|command| Until { command, folder: ctx.session.cwd.clone() });
                let mut run = Run::start(*mode, prompt, until, started);
                run.checkout = Some(ctx.checkout());
                run.unconfirmed_since = Some(transcript::length(ctx.session));
                loops.extend(mode.is_loop().then(|| announcement(&run)));
                let body = instructions(ctx, &run);
                new_runs.push(run);
                body
            }
            Action::Skill(name) => ctx.skill_pointer(name),
            Action::Hint { paragraph, .. } => text::sanitized(paragraph),
            Action::Cancel => continue,
        };
        let name = text::line(&action.name().to_uppercase(), 60);
        paragraphs.push(format!("[MAGIC KEYWORD: {name}]\n{body}"));
    }
    if !loops.is_empty() {
        reply.to_user.extend([loops.join(" "), "Type cancelomc to stop.".to_owned()]);
    }
    if !new_runs.is_empty() {
        reply.to_user.extend(found.has_stray_until.then(|| STRAY_UNTIL.to_owned()));
        paragraphs.push(format!("Request:\n{}", text::quoted(&text::clip(prompt, MAX_ECHO_CHARS))));
        ctx.update(|state| new_runs.into_iter().for_each(|run| state.start(run)))?;
    } else if found.mentions_cancel {
        reply.to_user.push(still_on(&ctx.state()?));
    }
    paragraphs.extend(offer(ctx, prompt, &offers)?);
    reply.to_model.splice(..0, paragraphs);
    Ok(())
}

fn instructions(ctx: &HookContext<'_>, run: &Run) -> String {
    format!("{}\n{}", ctx.skill_pointer(run.mode.name()), run.how_to_end(&ctx.session.id))
}

fn announcement(run: &Run) -> String {
    match &run.until {
        Some(until) => format!("{} is on until `{}` passes.", run.mode, until.command),
        None => format!("{} is on.", run.mode),
    }
}

/// The session's active run of this mode, or else a parked one, which becomes active.
fn resume(ctx: &HookContext<'_>, mode: Mode) -> Result<Option<Run>> {
    if let Some(run) = ctx.state()?.run_mut(mode) {
        return Ok(Some(run.clone()));
    }
    let checkout = ctx.checkout();
    let runs = ctx.project.store.resume(&ctx.session.id, Some(mode), "", |run| {
        run.move_to(&checkout);
        run.unconfirmed_since = Some(transcript::length(ctx.session));
    })?;
    Ok(runs.into_iter().find(|run| run.mode == mode))
}

/// A session that was killed looks like one that is at work, so its run is never taken unasked.
fn nothing_to_resume(ctx: &HookContext<'_>, mode: Mode) -> String {
    let mut sessions = ctx.project.store.sessions().into_iter();
    match sessions.find(|(_, session)| session.live_runs().any(|run| run.mode == mode)) {
        Some((id, _)) => format!(
            "{mode} is still active in another session. To take it over, run `hookrig pack cancel --session {id}`, then type `{mode} continue` again."
        ),
        None => format!("no {mode} run is parked in this project. Start one with `{mode}: TASK`."),
    }
}

/// One line for each keyword that may be a command. The prompt is kept as the task, so that the
/// model can start the mode without being able to choose its task or an `until` command.
fn offer(ctx: &HookContext<'_>, prompt: &str, actions: &[Action]) -> Result<Vec<String>> {
    let (id, mut modes) = (&ctx.session.id, Vec::new());
    let lines = actions.iter().map(|action| {
        let advice = if let Action::Start(mode) = action {
            modes.push(*mode);
            format!("Nothing has started. If the user asks for this mode, {} (state_resume, to go on with an earlier run)", mode::call("state_start", *mode, id, ""))
        } else {
            format!(r#"Nothing has stopped. If the user asks to stop a loop, call hookrig-pack's MCP tool state_clear with {{"session_id":"{id}","reason":"the user asked"}}"#)
        };
        format!("[KEYWORD MENTIONED: {}] {advice}; otherwise ignore this line.", action.name().to_uppercase())
    });
    let lines = lines.collect();
    if !modes.is_empty() {
        let (task, transcript_length) = (prompt.to_owned(), transcript::length(ctx.session));
        ctx.update(|state| state.offer = Some(Offer { modes, task, transcript_length }))?;
    }
    Ok(lines)
}

fn remember(ctx: &HookContext<'_>, prompt: &str, reply: &mut Reply) -> Result<()> {
    let Some(directive) = keywords::directive(prompt) else { return Ok(()) };
    if directive.chars().count() > MAX_DIRECTIVE_CHARS {
        reply.to_user.push(format!(
            "that was not saved: a directive holds {MAX_DIRECTIVE_CHARS} characters at most."
        ));
        return Ok(());
    }
    ctx.project
        .store
        .update(&memory::FILE, |memory| notepad::add(&mut memory.directives, directive))?;
    let shown = text::line(directive, 120);
    reply.to_user.push(format!("saved for every session in this project: {shown}"));
    reply.to_model.push("The pack has saved what the user asked you to remember, as a directive. If it was meant for this task alone, remove it with project_memory_forget.".to_owned());
    Ok(())
}

/// No grammar knows every way to ask, so a user who may have meant to cancel hears that it failed.
fn still_on(state: &SessionState) -> String {
    let loops = state.live_runs().filter(|run| run.mode.is_loop());
    match text::join(loops.map(|run| run.mode.name()), " and ").as_str() {
        "" => String::new(),
        names => format!("that did not cancel {names}. To stop, send cancelomc alone."),
    }
}

fn cancel(ctx: &HookContext<'_>, reply: &mut Reply) -> Result<()> {
    let runs = ctx.project.store.cancel_everywhere(&ctx.session.id)?;
    let names: Vec<_> = runs.iter().map(|run| run.mode.name()).collect();
    let outcome = if names.is_empty() {
        "no mode was active.".to_owned()
    } else {
        format!("cancelled {}.", names.join(" and "))
    };
    let context = format!(
        "[MAGIC KEYWORD: CANCEL]\nThe user asked to stop, and the pack has acted: {outcome} No tool call is \
         needed. Do not go on with that work; say where it stands, and answer the rest of the prompt."
    );
    reply.to_model.push(context);
    reply.to_user.push(outcome);
    Ok(())
}

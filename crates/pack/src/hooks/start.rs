//! Setup and SessionStart: prepare, tidy, and restore what the model should know.

use std::time::Duration;

use anyhow::Result;
use hookrig_protocol::events::{SessionStart, Setup, SetupTrigger, StartSource};
use hookrig_protocol::{Answer, Payload};

use super::{HookContext, or_report, setup_timeout, telling_user, timeout};
use crate::feature::Feature;
use crate::state::notepad::{self, Notepad};
use crate::state::{DAY, age, memory, usage};
use crate::{text, transcript};

const BUDGET_CHARS: usize = 6000;
const MAX_SUMMARY_CHARS: usize = 650;
const MAX_SHOWN_NOTE_CHARS: usize = 300;
const MAX_INDEX_LINES: usize = 30;
const HEADING: &str = "Background from hookrig-pack. The user's newest request comes first.";

pub(super) fn setup(ctx: &HookContext<'_>, input: &Setup) -> Result<Answer<Setup>> {
    run_setup(ctx, input.trigger)
}

pub(super) fn session_start(
    ctx: &HookContext<'_>,
    input: &SessionStart,
) -> Result<Answer<SessionStart>> {
    match input.source {
        StartSource::Init => return run_setup(ctx, SetupTrigger::Init),
        StartSource::Maintenance => return run_setup(ctx, SetupTrigger::Maintenance),
        // A subagent that compacts must not take over its parent's task.
        _ if ctx.is_in_subagent() => return Ok(Answer::none()),
        _ => {}
    }
    let store = &ctx.project.store;
    let is_compact = input.source == StartSource::Compact;
    if !is_compact {
        ctx.project.migrate_worktrees();
    }
    let [modes, checkpoint] = ctx.run(Feature::SessionStart, || restore(ctx, is_compact));
    let [parked, parked_message] =
        ctx.run(Feature::SessionStart, || parked_runs(ctx, input.source));
    let modes = text::join([modes, parked], "\n\n");
    // A long task gets room of its own. The total stays below the 10,000 characters that agents pass on.
    let budget = BUDGET_CHARS + modes.chars().count().saturating_sub(1500).min(3800);
    let [priority, permanent, working] = ctx.run(Feature::SessionStart, || {
        Ok(store.read(&notepad::FILE)?.sections(MAX_SHOWN_NOTE_CHARS))
    });
    let [directives, summary, notes] = ctx.run(Feature::ProjectMemorySession, || {
        let memory = store.read(&memory::FILE)?;
        let summary = memory.summary(&ctx.project.root, &or_report(store.read(&usage::FILE)), 3);
        let summary = text::clip(&summary, MAX_SUMMARY_CHARS);
        Ok([memory.directives(MAX_SHOWN_NOTE_CHARS), summary, memory.notes(MAX_SHOWN_NOTE_CHARS)])
    });
    let index = ctx.run(Feature::WikiSessionStart, || Ok(wiki_index(ctx)));
    let notices = ctx.take_notices();
    let sections = [
        notices, modes, checkpoint, priority, directives, summary, permanent, working, notes, index,
    ];
    let context = within_budget(budget, &sections);
    let problems = ctx.run(Feature::SessionStart, || {
        Ok(if is_compact { String::new() } else { ctx.config().problems.join("\n") })
    });
    Ok(telling_user(Answer::context(context), &text::join([parked_message, problems], "\n")))
}

/// Runs the task, and tells the user what came of it.
fn run_setup<E: Payload>(ctx: &HookContext<'_>, task: SetupTrigger) -> Result<Answer<E>> {
    ctx.process.deadline.extend(Duration::from_secs(setup_timeout(task) - timeout(E::EVENT)));
    let store = &ctx.project.store;
    let report = match task {
        SetupTrigger::Init if ctx.is_on(Feature::SetupInit) => {
            let unusable = store.lock().err().map(|error| format!("{error:#}"));
            text::join(unusable.iter().chain(&ctx.config().problems), "\n")
        }
        SetupTrigger::Maintenance if ctx.is_on(Feature::SetupMaintenance) => {
            match (store.prune_sessions(), store.update(&notepad::FILE, Notepad::prune)?) {
                (0, 0) => String::new(),
                (sessions, notes) => {
                    format!("pruned old state (sessions: {sessions}, working notes: {notes}).")
                }
            }
        }
        _ => String::new(),
    };
    Ok(telling_user(Answer::none(), &report))
}

/// The active modes, and after a compaction the checkpoint, which is given once.
fn restore(ctx: &HookContext<'_>, is_compact: bool) -> Result<[String; 2]> {
    let checkpoint = if is_compact {
        let length = transcript::length(ctx.session);
        ctx.update(|state| {
            state.compacted_length = length;
            // The summary does not hold the rules and skills that the model was given.
            state.shown.clear();
            state.checkpoint.take().filter(|checkpoint| age(checkpoint.taken) < DAY)
        })?
    } else {
        None
    };
    let state = ctx.state()?;
    let modes = state.live_runs().map(|run| {
        let (pointer, ending) =
            (ctx.skill_pointer(run.mode.name()), run.how_to_end(&ctx.session.id));
        format!("{} is active. {pointer} {ending}\n{}", run.mode, run.status())
    });
    Ok([text::join(modes, "\n\n"), checkpoint.map(|it| it.text).unwrap_or_default()])
}

/// What the model and the user are told of the runs that a resumed session left unfinished.
fn parked_runs(ctx: &HookContext<'_>, source: StartSource) -> Result<[String; 2]> {
    if !matches!(source, StartSource::Resume | StartSource::Fork) {
        return Ok(Default::default());
    }
    let mut runs = ctx.project.store.parked()?;
    // A fork has a new id, and is not told its parent's, so it is shown the project's latest run.
    runs.retain(|parked| {
        !parked.was_stopped_by_user()
            && (parked.session == ctx.session.id || source == StartSource::Fork)
    });
    let Some(latest) = runs.last() else { return Ok(Default::default()) };
    let mode = latest.run.mode;
    let others = if runs.len() > 1 { " `hookrig pack status` lists the others." } else { "" };
    Ok([
        format!("{}\n{}", latest.heading(&ctx.session.id), latest.run.status()),
        format!(
            "{mode} is parked: {}\nType `{mode} continue` to go on.{others}",
            text::line(&latest.run.task, 80)
        ),
    ])
}

/// The pages that sessions filed are only counted, so that they cannot crowd out the others.
fn wiki_index(ctx: &HookContext<'_>) -> String {
    let store = &ctx.project.store;
    let (sessions, names): (Vec<_>, Vec<_>) =
        store.page_names().into_iter().partition(|name| store.is_session_page(name));
    let heading =
        format!("The project's wiki (pages: {}; tools wiki_query and wiki_read):", names.len());
    let pages = names.iter().filter_map(|name| store.page(name).ok());
    let count = (!sessions.is_empty()).then(|| {
        format!("and records of past sessions ({}), which wiki_query searches", sessions.len())
    });
    text::list(&heading, pages.take(MAX_INDEX_LINES).map(|page| page.index_line()).chain(count))
}

/// Fits the sections, which come in order of importance, into the one budget. Each leaves a
/// little room for those after it, so that a long list cannot push the wiki out altogether.
fn within_budget<const N: usize>(budget: usize, sections: &[String; N]) -> String {
    const RESERVED_CHARS: usize = 400;
    let lengths = sections.each_ref().map(|section| section.chars().count());
    let mut left = budget - HEADING.len() - 2 * N;
    let fitted = sections.iter().enumerate().map(|(index, section)| {
        let reserved: usize =
            lengths[index + 1..].iter().map(|&length| length.min(RESERVED_CHARS)).sum();
        let section = text::clip(section, left - reserved);
        left -= section.chars().count();
        section
    });
    let body = text::join(fitted, "\n\n");
    if body.is_empty() { body } else { format!("{HEADING}\n\n{body}") }
}

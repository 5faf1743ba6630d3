//! The doctor's report, for people: a verdict, the problems, a line for each hook, and the project.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use hookrig_engine::configuration::{Authority, TrustState};
use hookrig_engine::script_name::brief;
use hookrig_files::finding::Severity;
use hookrig_files::text::{counted, one_line};
use hookrig_host::discovery::Discovery;
use hookrig_host::doctor::{HookEntry, Obstructed, Report};
use hookrig_host::warning::Warning;

use super::layout::{USUAL_WIDTH, cell, clipped, terminal_width, widest, wrapped};
use super::page::Page;
use super::style::{DIM, ERROR, GOOD, HEADING, WARNING};

/// The columns before a hook's event: the indent, its id and a gap.
const ID_COLUMNS: usize = 14;

#[derive(Clone, Copy, Default)]
pub struct Layout {
    pub width: Option<usize>,
    /// Shows each hook's whole matcher and command, and its line.
    pub is_verbose: bool,
}

pub fn text(report: &Report, home: &Path, Layout { width, is_verbose }: Layout) -> String {
    let last_first = report.files.iter().enumerate().rev();
    let positions = last_first.map(|(position, file)| (&*file.path, position)).collect();
    let list = HookList { positions, is_verbose };
    let mut page = Page::new(&report.project_root, home, width);
    verdict(&mut page, report);
    problems(&mut page, report);
    obstructed(&mut page, report, &list);
    let hooks: Vec<_> = report.hooks.values().flatten().collect();
    page.heading("Hooks", hooks.len());
    list.write(&mut page, hooks, 2);
    duplicates(&mut page, report);
    super::rules::section(&mut page, &report.rules, is_verbose);
    unused(&mut page, report);
    project(&mut page, report);
    page.text
}

/// Prints warnings on stderr, for the commands whose result is something else.
pub fn remark(warnings: &[Warning], discovery: &Discovery) {
    let page = Page::new(&discovery.start, &discovery.places.home, terminal_width());
    for warning in warnings {
        let [problem, remedy] = described(&page, warning);
        for line in [problem, format!("    {remedy}")] {
            anstream::eprintln!("{}", wrapped(&line, 4, page.width));
        }
    }
}

fn described(page: &Page<'_>, warning: &Warning) -> [String; 2] {
    let label = super::severity(warning.severity);
    let place = warning.file.as_ref().zip(warning.line);
    let place = place.map(|(file, line)| page.place(file, line) + ": ");
    let (message, remedy) = (one_line(&warning.message), one_line(&warning.remedy));
    [format!("{label}: {}{message}", place.unwrap_or_default()), format!("Remedy: {remedy}")]
}

fn verdict(page: &mut Page<'_>, report: &Report) {
    let count = |severity| report.warnings.iter().filter(|it| it.severity == severity).count();
    let (errors, warnings) = (count(Severity::Error), count(Severity::Warning));
    let (active, stopped) = (report.hooks.values().flatten().count(), report.will_not_run.len());
    let waiting = report.pending_settings.len();
    let problems = [
        (stopped, format!("{stopped} will not run")),
        (waiting, format!("{} not approved", counted(waiting, "setting"))),
        (errors, counted(errors, "error")),
        (warnings, counted(warnings, "warning")),
    ];
    let problems: Vec<_> = problems.into_iter().filter(|it| it.0 > 0).map(|it| it.1).collect();
    let active =
        format!("{}{} active", counted(active, "hook"), super::rules::and_count(&report.rules));
    let (style, verdict) = if !report.is_loaded {
        (ERROR, format!("no hook runs, as {} cannot load hookrig here", report.host))
    } else if problems.is_empty() {
        (GOOD, format!("{active}, no problems"))
    } else {
        (if errors > 0 { ERROR } else { WARNING }, format!("{active}, {}", problems.join(", ")))
    };
    let host = report.host_version.as_ref().map(|it| format!(" in {} {it}", report.host));
    let title = format!("hookrig {}{}", report.version, host.unwrap_or_default());
    page.line(format!("{HEADING}{title}:{HEADING:#} {style}{verdict}{style:#}"));
}

fn problems(page: &mut Page<'_>, report: &Report) {
    let mut warnings: Vec<_> = report.warnings.iter().collect();
    warnings.sort_by_key(|warning| std::cmp::Reverse(warning.severity));
    if !warnings.is_empty() {
        page.heading("Problems", warnings.len());
    }
    for warning in warnings {
        let [problem, remedy] = described(page, warning);
        page.sentence(2, &problem);
        page.sentence(4, &remedy);
    }
}

fn obstructed(page: &mut Page<'_>, report: &Report, list: &HookList<'_>) {
    let mut obstructed: Vec<_> = report.will_not_run.iter().collect();
    if !obstructed.is_empty() {
        page.heading("Will not run", obstructed.len());
    }
    let why = |one: &Obstructed| (one.reason.clone(), one.remedy.clone());
    obstructed.sort_by_key(|one| why(one));
    for alike in obstructed.chunk_by(|first, second| why(first) == why(second)) {
        let (reason, remedy) = why(alike[0]);
        let count = counted(alike.len(), "hook");
        page.sentence(2, &format!("{WARNING}{count}{WARNING:#}: {}", one_line(&reason)));
        list.write(page, alike.iter().map(|one| &one.hook).collect(), 4);
        page.sentence(4, &format!("Remedy: {}", one_line(&remedy)));
    }
}

fn duplicates(page: &mut Page<'_>, report: &Report) {
    let duplicates = &report.duplicates;
    if !duplicates.is_empty() {
        page.heading("Suppressed duplicates", duplicates.len());
    }
    for duplicate in duplicates {
        let [hook, kept] =
            [&duplicate.hook, &duplicate.kept].map(|it| page.place(&it.file, it.line));
        let what = clipped(&one_line(&brief(&duplicate.hook.summary)), USUAL_WIDTH / 2);
        page.sentence(2, &format!("{hook}: {what} runs once, as declared at {kept}"));
    }
}

fn project(page: &mut Page<'_>, report: &Report) {
    let mode = match report.mode {
        Authority::Claude => "the project's hooks come from .claude settings",
        Authority::Agents => "the project's hooks come from .agents/hooks.json",
    };
    let trust = match report.trust {
        TrustState::NotNeeded => "not needed: the project declares nothing".to_owned(),
        TrustState::Untrusted => format!("untrusted: run {}", report.trust_command),
        TrustState::Changed => {
            format!("changed since you trusted it: run {}", report.trust_command)
        }
        TrustState::Trusted => "trusted".to_owned(),
        TrustState::Always => "trusted, with its future changes".to_owned(),
        TrustState::RefusedByHost => format!("untrusted by {}", report.host),
    };
    let mut facts = vec![
        ("Project root", report.project_root.to_string_lossy().into_owned()),
        ("Mode", mode.to_owned()),
        ("Trust", trust),
    ];
    facts.extend(report.pending_settings.iter().map(|it| ("Not approved", it.clone())));
    facts.extend(report.approximations.iter().map(|it| ("Approximation", (*it).to_owned())));
    let stopped = report.will_not_run.iter().map(|it| &it.hook);
    let listed = report.hooks.values().flatten().chain(stopped);
    let listed: HashSet<_> = listed.map(|hook| &hook.file).collect();
    let others = report.files.iter().filter(|it| !listed.contains(&it.path));
    facts.extend(others.map(|file| ("Also read", page.path(&file.path))));
    page.line("");
    for (name, value) in facts {
        let line = format!("{name:15}{}", one_line(&value));
        page.line(wrapped(&line, 15, page.width));
    }
}

fn unused(page: &mut Page<'_>, report: &Report) {
    if !report.unused.is_empty() {
        page.heading("Not used from your Claude Code set-up", report.unused.len());
    }
    for part in &report.unused {
        let (name, remedy) = (one_line(&part.name), one_line(&part.remedy));
        page.sentence(2, &format!("{name} {DIM}({}){DIM:#}: {remedy}", page.path(&part.file)));
    }
}

/// How hooks are listed: a line for each, below a line for its file.
struct HookList<'a> {
    /// Where each file first stands in the report's list of them.
    positions: HashMap<&'a Path, usize>,
    is_verbose: bool,
}

impl HookList<'_> {
    fn write(&self, page: &mut Page<'_>, mut hooks: Vec<&HookEntry>, indent: usize) {
        let room = page.width.unwrap_or(USUAL_WIDTH) + 2 - ID_COLUMNS - indent;
        let when_width = widest(hooks.iter().map(|hook| trigger(hook))).min(room * 2 / 5);
        hooks
            .sort_by_cached_key(|hook| (self.positions.get(&*hook.file), &hook.file, &hook.plugin));
        for of_file in hooks.chunk_by(|a, b| (&a.file, &a.plugin) == (&b.file, &b.plugin)) {
            let HookEntry { plugin, scope, file, .. } = of_file[0];
            let owners: String = plugin.iter().chain(scope).flat_map(|it| [it, ": "]).collect();
            page.sentence(indent, &format!("{}{}", one_line(&owners), page.path(file)));
            for hook in of_file {
                let fired = hook.last_fired_ms.map(|it| format!("fired {}", super::log::ago(it)));
                let mut notes = Vec::from_iter(fired);
                let (when, what) = if self.is_verbose {
                    notes.insert(0, format!("line {}", hook.line));
                    (trigger(hook), one_line(&hook.summary).into_owned())
                } else {
                    let taken = when_width + 2 + notes.first().map_or(0, |note| note.len() + 2);
                    let what = one_line(&brief(&hook.summary)).into_owned();
                    (cell(&trigger(hook), when_width), clipped(&what, room.saturating_sub(taken)))
                };
                let mut row = format!("{:indent$}  {DIM}{}{DIM:#}  {when}  {what}", "", hook.id);
                row.extend(notes.iter().map(|note| format!("  {DIM}{note}{DIM:#}")));
                page.line(row);
            }
        }
    }
}

/// A hook's event, with its rule or else its matcher.
fn trigger(hook: &HookEntry) -> String {
    let condition = hook.rule.as_ref().unwrap_or(&hook.matcher);
    one_line(format!("{} {condition}", hook.event).trim_end()).into_owned()
}

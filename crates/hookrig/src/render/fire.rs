//! The report of a fired event, for people.

use std::path::Path;

use hookrig_engine::journal::DecisionKind;
use hookrig_files::text::{counted, one_line, printable, shortened};
use hookrig_host::simulation::{HookReport, Outcome, Report, Status};

use super::page::Page;
use super::style::{DIM, ERROR, GOOD, HEADING, WARNING};

/// How much of a command, and of what it printed, is shown. `--json` has all of it.
const SUMMARY_SHOWN: usize = 120;
const OUTPUT_SHOWN: usize = 2000;

pub fn text(report: &Report, cwd: &Path, home: &Path) -> String {
    let mut page = Page::new(cwd, home, None);
    let input = &report.input;
    let gists =
        [&input["tool_input"]["command"], &input["tool_input"]["file_path"], &input["prompt"]];
    let gist = gists.into_iter().find_map(|gist| gist.as_str());
    let about: Vec<_> = report.subject.as_deref().into_iter().chain(gist).collect();
    let about = one_line(&shortened(&about.join(": "), SUMMARY_SHOWN)).into_owned();
    page.line(format!("{HEADING}{}{HEADING:#} {about}", report.event).trim_end());

    for finding in &report.findings {
        let place = finding.file.as_ref().zip(finding.line);
        let place = place.map(|(file, line)| page.place(file, line)).unwrap_or_default();
        let (message, remedy) = (one_line(&finding.message), one_line(&finding.remedy));
        let label = super::severity(finding.severity);
        page.line(format!("\n{label}: {place}: {message}\n  Remedy: {remedy}"));
    }
    if report.hooks.is_empty() && report.rules.is_empty() {
        let mut sentences = vec![format!("\nNo hook is loaded for {}.", report.event)];
        let others: Vec<_> = report.other_events.iter().map(|event| event.name()).collect();
        if !others.is_empty() {
            sentences.push(format!("There are hooks for {}.", others.join(", ")));
        }
        page.line(sentences.join(" ") + " `hookrig lint` finds files that no agent reads.");
    }
    report.hooks.iter().for_each(|one| hook(&mut page, one));
    for rule in &report.rules {
        page.line(format!("\n{GOOD}{:9}{GOOD:#} {}", "rule", super::rules::described(&page, rule)));
    }
    if let Some(merged) = &report.outcome {
        outcome(&mut page, merged);
    } else {
        let count = report.hooks.iter().filter(|it| matches!(it.status, Status::WouldRun)).count();
        page.line(format!("\n{} would run.", counted(count, "hook")));
    }
    page.text
}

fn hook(page: &mut Page<'_>, HookReport { hook, status }: &HookReport) {
    let (style, label) = match status {
        Status::Ran { trouble: Some(_), .. } => (ERROR, "failed"),
        Status::Ran { .. } => (GOOD, "ran"),
        Status::WouldRun => (GOOD, "would run"),
        Status::NotMatched { .. } => (DIM, "no match"),
        Status::Skipped { .. } => (WARNING, "skipped"),
    };
    let summary = one_line(&shortened(&hook.summary, SUMMARY_SHOWN)).into_owned();
    let place = page.place(&hook.file, hook.line);
    page.line(format!("\n{style}{label:9}{style:#} {summary}  {DIM}({place}){DIM:#}"));
    match status {
        Status::WouldRun => {}
        Status::NotMatched { why } => field(page, "why", why),
        Status::Skipped { why, remedy } => {
            field(page, "why", why);
            field(page, "remedy", remedy.as_deref().unwrap_or_default());
        }
        Status::Ran {
            elapsed_ms,
            exit_code,
            ending,
            background,
            stdout,
            stderr,
            decision,
            ignored,
            ..
        } => {
            let mut facts = Vec::from_iter(exit_code.map(|code| format!("exit code {code}")));
            facts.extend(ending.clone());
            facts.push(super::log::duration(*elapsed_ms));
            facts.extend(background.then(|| "in the background".to_owned()));
            if *decision != DecisionKind::None {
                facts.push(format!("decides {}", decision.name()));
            }
            field(page, "result", &facts.join(", "));
            field(page, "stdout", &shortened(stdout, OUTPUT_SHOWN));
            field(page, "stderr", &shortened(stderr, OUTPUT_SHOWN));
            list_ignored(page, ignored);
        }
    }
}

fn outcome(page: &mut Page<'_>, outcome: &Outcome) {
    let decision = outcome.decision.name();
    page.line(format!("\n{HEADING}Decision: {decision}{HEADING:#} ({})", outcome.effect));
    list_ignored(page, &outcome.ignored);
    let input = outcome.updated_input.as_ref().map(|input| serde_json::json!(input).to_string());
    quoted(page, "The tool's input becomes", input.as_slice());
    quoted(page, "The user reads", &outcome.user_reads);
    if outcome.model_reads.is_empty() {
        page.line("The model reads nothing from hooks.");
    }
    quoted(page, "The model reads", &outcome.model_reads);
}

fn list_ignored(page: &mut Page<'_>, remarks: &[String]) {
    for remark in remarks {
        page.line(format!("  {WARNING}ignored{WARNING:#} {}", one_line(remark)));
    }
}

/// Later lines are indented, so that a hook's text cannot pose as part of the report.
fn field(page: &mut Page<'_>, mut name: &str, text: &str) {
    for line in text.trim_end().lines() {
        page.line(format!("  {DIM}{name:7}{DIM:#} {}", printable(line)));
        name = "";
    }
}

fn quoted(page: &mut Page<'_>, title: &str, texts: &[String]) {
    if !texts.is_empty() {
        page.line(format!("{title}:"));
    }
    for line in texts.iter().flat_map(|text| text.lines()) {
        page.line(format!("  {DIM}|{DIM:#} {}", printable(line)));
    }
}

//! A conversion's report, for people.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::{self, Write};
use std::path::Path;

use hookrig_convert::Activation;
use hookrig_convert::report::{
    Disposition, Place, Problem, Report, ResourceKind, Severity, Status,
};
use hookrig_files::text::{counted, one_line};

use super::style::{DIM, ERROR, GOOD, HEADING, WARNING};

/// How many places or paths a line names. `--json` has all of them.
const NAMED: usize = 4;

/// `written` is the extension's folder, if one was made.
pub fn text(report: &Report, written: Option<&Path>) -> String {
    let mut text = String::new();
    // Writing to a string cannot fail.
    let _ = overview(&mut text, report)
        .and_then(|()| problems(&mut text, report))
        .and_then(|()| outcome(&mut text, report, written));
    text
}

fn overview(text: &mut String, report: &Report) -> fmt::Result {
    writeln!(text, "{HEADING}{}{HEADING:#} {DIM}({}){DIM:#}", report.name, report.level)?;
    let files = report.resources.iter().filter(|found| {
        found.kind != ResourceKind::Folder
            || !matches!(found.disposition, Disposition::Copied | Disposition::Omitted)
    });
    let with = |disposition| {
        let chosen = files.clone().filter(|found| found.disposition == disposition);
        some_of(chosen.map(|found| found.path.clone()))
    };
    let activation = match report.activation {
        Activation::Enabled => "enabled: wherever OMP loads it",
        Activation::ProjectTrusted => "project-trusted: only in projects that the user trusts",
    };
    let fields: BTreeSet<_> = report.fields.iter().map(|field| field.name.clone()).collect();
    let bindings =
        report.bindings.iter().map(|one| format!("{} at {}", one.host, place(&one.place)));
    let rows = [
        ("Hooks", tally(report.declarations.iter().map(|declaration| declaration.disposition))),
        ("Resources", tally(files.clone().map(|found| found.disposition))),
        ("Excluded", with(Disposition::Excluded)),
        ("Omitted", with(Disposition::Omitted)),
        ("Unused keys", some_of(fields.into_iter())),
        ("Not reused", some_of(bindings)),
        ("Activation", activation.to_owned()),
        ("Platforms", report.platforms.join(", ")),
    ];
    let mut filled = rows.iter().filter(|(_, value)| !value.is_empty());
    filled.try_for_each(|(name, value)| writeln!(text, "  {name:13}{value}"))
}

fn problems(text: &mut String, report: &Report) -> fmt::Result {
    let mut alike: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for Problem { severity, place, message, remedy, .. } in &report.problems {
        alike.entry((*severity, message, remedy)).or_default().push(place);
    }
    if !alike.is_empty() {
        writeln!(text)?;
    }
    for ((severity, message, remedy), places) in alike {
        let (style, label) = match severity {
            Severity::Invalid => (ERROR, "invalid"),
            Severity::Blocking => (ERROR, "blocking"),
            Severity::Unsupported if report.converts() => (WARNING, "skipped"),
            Severity::Unsupported => (ERROR, "unsupported"),
            Severity::Warning => (WARNING, "warning"),
        };
        let places = some_of(places.into_iter().map(place));
        writeln!(text, "  {style}{label:13}{style:#}{places}: {}", one_line(message))?;
        writeln!(text, "  {:13}Remedy: {}", "", one_line(remedy))?;
    }
    Ok(())
}

fn outcome(text: &mut String, report: &Report, written: Option<&Path>) -> fmt::Result {
    if let Some(folder) = written {
        let quoted = |path: &Path| {
            one_line(&hookrig_rules::shell::quote(&path.to_string_lossy())).into_owned()
        };
        writeln!(text, "\n{GOOD}Converted.{GOOD:#} Switch the original hooks off, then:")?;
        writeln!(text, "  omp -e {}", quoted(&folder.join("index.ts")))?;
        return writeln!(text, "  omp install {}", quoted(folder));
    }
    let blocking = report.problems.iter().filter(|one| one.severity == Severity::Blocking).count();
    let next = match report.status {
        Status::Supported | Status::Partial => {
            "It converts with --out DIR and no --dry-run".to_owned()
        }
        Status::Invalid => "Mend what is invalid first".to_owned(),
        Status::Unsupported if blocking == 0 => "--skip-unsupported converts the rest".to_owned(),
        Status::Unsupported => {
            format!("--skip-unsupported cannot pass {}", counted(blocking, "blocking problem"))
        }
    };
    writeln!(text, "\nNothing was written. {next}.")
}

fn tally(dispositions: impl Iterator<Item = Disposition>) -> String {
    let mut counts: BTreeMap<Disposition, usize> = BTreeMap::new();
    dispositions.for_each(|disposition| *counts.entry(disposition).or_default() += 1);
    let parts =
        counts.iter().map(|(disposition, count)| format!("{count} {disposition:?}").to_lowercase());
    if counts.is_empty() { "none".to_owned() } else { parts.collect::<Vec<_>>().join(", ") }
}

fn some_of(mut all: impl Iterator<Item = String>) -> String {
    let named = one_line(&all.by_ref().take(NAMED).collect::<Vec<_>>().join(", ")).into_owned();
    match all.count() {
        0 => named,
        more => format!("{named} and {more} more"),
    }
}

fn place(Place { file, line }: &Place) -> String {
    line.map_or_else(|| file.clone(), |line| format!("{file}:{line}"))
}

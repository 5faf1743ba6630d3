//! Findings, with their source lines for people and as JSON for scripts.

use std::fmt::Write;
use std::ops::Range;
use std::path::Path;

use annotate_snippets::{AnnotationKind, Level, Origin, Renderer, Snippet};
use hookrig_files::disk::Files;
use hookrig_files::finding::{Finding, Severity};
use hookrig_files::text::{one_line, printable, shortened};
use serde_json::json;

/// How many characters are shown before what is underlined, of that, and after it.
/// The renderer cuts lines to its width; this keeps a minified file from slowing it.
const SHOWN: [usize; 3] = [1000, 80, 200];
/// A message quotes the file, which may hold a very long value.
const MESSAGE_SHOWN: usize = 400;
/// For one file.
const FINDINGS_SHOWN: usize = 200;

pub fn text(findings: &[Finding], cwd: &Path) -> String {
    let mut text = String::new();
    for of_file in findings.chunk_by(|first, second| first.location.file == second.location.file) {
        let file = &of_file[0].location.file;
        let source = Files::default().read(file).ok().flatten().unwrap_or_default();
        let path = one_line(&relative(file, cwd)).into_owned();
        let (shown, rest) = of_file.split_at(of_file.len().min(FINDINGS_SHOWN));
        for finding in shown {
            let _ = writeln!(text, "{}\n", one(finding, &path, &source));
        }
        if !rest.is_empty() {
            let _ = writeln!(text, "{path} has {} more; --json lists them.\n", rest.len());
        }
    }
    text
}

pub fn json(findings: &[Finding], cwd: &Path) -> serde_json::Result<String> {
    let describe = |Finding { rule, severity, location, message, remedy }: &Finding| {
        let (file, line) = (relative(&location.file, cwd), location.line);
        json!({"rule": rule, "severity": severity, "file": file, "line": line, "message": message, "remedy": remedy})
    };
    super::json(&json!({"findings": findings.iter().map(describe).collect::<Vec<_>>()}))
}

fn relative(file: &Path, cwd: &Path) -> String {
    file.strip_prefix(cwd).unwrap_or(file).to_string_lossy().into_owned()
}

fn one(finding: &Finding, path: &str, source: &str) -> String {
    let level = match finding.severity {
        Severity::Error => Level::ERROR,
        Severity::Warning => Level::WARNING,
    };
    let shown = |text| one_line(&shortened(text, MESSAGE_SHOWN)).into_owned();
    let title = level.primary_title(shown(&finding.message)).id(finding.rule);
    let line = finding.location.line;
    let group = match excerpt(source, &finding.location.span) {
        Some((text, span)) => {
            let snippet = Snippet::source(text).path(path).line_start(line);
            title.element(snippet.annotation(AnnotationKind::Primary.span(span)))
        }
        None => title.element(Origin::path(path).line(line)),
    };
    Renderer::styled()
        .term_width(120)
        .render(&[group.element(Level::HELP.message(shown(&finding.remedy)))])
}

/// The first line of `span`, cut to size and safe for a terminal, and where the span is in that.
fn excerpt(source: &str, span: &Range<usize>) -> Option<(String, Range<usize>)> {
    let before = source.get(..span.start)?.rsplit('\n').next()?;
    let rest = source.get(span.start..)?.lines().next()?;
    let length = if span.is_empty() { rest.len() } else { span.len().min(rest.len()) };
    let (marked, after) = rest.split_at_checked(length)?;
    let before = match before.char_indices().nth_back(SHOWN[0]) {
        Some((start, _)) => format!("…{}", &before[start..]),
        None => before.to_owned(),
    };
    let parts = [before.into(), shortened(marked, SHOWN[1]), shortened(after, SHOWN[2])];
    let [before, marked, after] = parts.map(|part| printable(&part).into_owned());
    let span = before.len()..before.len() + marked.len();
    Some((before + &marked + &after, span))
}

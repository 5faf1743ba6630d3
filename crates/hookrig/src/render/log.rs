//! The log's entries for people, and the units that they are shown in.

use std::fmt::Write;

use hookrig_engine::journal::{DecisionKind, Entry, FailureKind, Warning, now_ms};
use hookrig_engine::script_name::brief;
use hookrig_files::text::{one_line, shortened};
use jiff::Timestamp;
use jiff::tz::TimeZone;

use super::layout::{USUAL_WIDTH, cell, clipped, wrapped};
use super::style::{DIM, ERROR, GOOD, HEADING, WARNING};

pub const EMPTY: &str = "The log is empty, or has no such run. It holds what fired in your agents; \
                         `hookrig doctor` says which hooks load, and `hookrig fire` why one does not match.";
const SUMMARY_SHOWN: usize = 60;
const EVENT_WIDTH: usize = 20;
/// Where the event's column starts, and the hook's.
const INDENT: usize = 29;
const HOOK_COLUMN: usize = INDENT + EVENT_WIDTH + 19;

/// The last `limit` runs, and the warnings that go with them.
pub fn latest<'a>(
    entries: &'a [Entry],
    warnings: &'a [Warning],
    limit: usize,
) -> (&'a [Entry], &'a [Warning]) {
    let (earlier, entries) = entries.split_at(entries.len().saturating_sub(limit));
    let since = earlier.last().map_or(0, |entry| entry.time_ms);
    let old = warnings.iter().take_while(|warning| warning.time_ms < since).count();
    (entries, &warnings[old.max(warnings.len().saturating_sub(limit))..])
}

pub fn header() -> String {
    let (time, id, event, result, took) = ("TIME", "ID", "EVENT", "RESULT", "TOOK");
    format!(
        "{HEADING}{time:14} {id:9} IN  {event:EVENT_WIDTH$} {result:9} {took:>6}  HOOK{HEADING:#}\n"
    )
}

/// A line for each run and each warning. Columns have fixed widths, so that followed lines stay
/// aligned. With a `width`, long names are cut to fit.
pub fn rows(entries: &[Entry], warnings: &[Warning], width: Option<usize>) -> String {
    let zone = TimeZone::system();
    let clock = |time_ms: u64| {
        let time = i64::try_from(time_ms).ok().and_then(|it| Timestamp::from_millisecond(it).ok());
        zone.to_datetime(time.unwrap_or_default()).strftime("%m-%d %H:%M:%S").to_string()
    };
    let warning_line = |warning: &Warning| {
        let (time, said) = (clock(warning.time_ms), one_line(&warning.text));
        let host = one_line(&warning.host);
        let line = format!("{DIM}{time}{DIM:#} {WARNING}warning{WARNING:#}   {host:3} {said}");
        wrapped(&line, INDENT, width) + "\n"
    };
    let mut warnings = warnings.iter().peekable();
    let mut text = String::new();
    for entry in entries {
        while let Some(warning) = warnings.next_if(|warning| warning.time_ms <= entry.time_ms) {
            text += &warning_line(warning);
        }
        let time = clock(entry.time_ms);
        let subject =
            entry.subject.as_deref().map(|subject| shortened(subject, 30)).unwrap_or_default();
        let event = one_line(&format!("{} {subject}", entry.event)).into_owned();
        let (style, result) = result(entry);
        let plugin = entry.plugin.as_ref().map(|name| format!(" [{name}]")).unwrap_or_default();
        let what = format!("{}{plugin}", shortened(&brief(&entry.summary), SUMMARY_SHOWN));
        let mut what = one_line(entry.rule.as_ref().unwrap_or(&what)).into_owned();
        if entry.background {
            what += " (async)";
        }
        if entry.context_bytes > 0 {
            let _ = write!(what, " +{}", bytes(entry.context_bytes));
        }
        let (event, what) = match width {
            Some(width) => {
                (cell(&event, EVENT_WIDTH), clipped(&what, width.max(USUAL_WIDTH) - HOOK_COLUMN))
            }
            None => (format!("{event:EVENT_WIDTH$}"), what),
        };
        let _ = writeln!(
            text,
            "{DIM}{time}{DIM:#} {}{} {:3} {event} {style}{result:9}{style:#} {:>6}  {what}",
            one_line(&entry.id),
            if entry.recorded { '*' } else { ' ' },
            one_line(&entry.host),
            duration(entry.elapsed_ms),
        );
        for remark in &entry.ignored {
            let line = format!("{:INDENT$}{WARNING}ignored{WARNING:#} {}", "", one_line(remark));
            let _ = writeln!(text, "{}", wrapped(&line, INDENT, width));
        }
    }
    text.extend(warnings.map(warning_line));
    text
}

fn result(entry: &Entry) -> (anstyle::Style, String) {
    match (entry.decision, entry.trouble, entry.exit_code) {
        (DecisionKind::None, Some(FailureKind::TimedOut), _) => (ERROR, "timed out".to_owned()),
        (DecisionKind::None, Some(FailureKind::Cancelled), _) => (DIM, "cancelled".to_owned()),
        (DecisionKind::None, Some(FailureKind::Failed), Some(code @ 1..)) => {
            (ERROR, format!("exit {code}"))
        }
        (DecisionKind::None, Some(FailureKind::Failed), _) => (ERROR, "failed".to_owned()),
        (DecisionKind::None, None, _) if entry.halt => (WARNING, "halt".to_owned()),
        (DecisionKind::None, None, _) => (DIM, "none".to_owned()),
        (DecisionKind::Allow, ..) => (GOOD, "allow".to_owned()),
        (decision, ..) => (WARNING, decision.name().to_owned()),
    }
}

/// The hook's id, plugin and command. Of a long command the end stays too, as it names the script.
pub fn hook(entry: &Entry) -> String {
    if let Some(rule) = &entry.rule {
        return one_line(&format!("{} {rule}", entry.hook)).into_owned();
    }
    let characters: Vec<_> = entry.summary.chars().collect();
    let summary = if characters.len() > SUMMARY_SHOWN {
        let (start, end) =
            (&characters[..15], &characters[characters.len() + 16 - SUMMARY_SHOWN..]);
        start.iter().chain(&['…']).chain(end).collect()
    } else {
        entry.summary.clone()
    };
    let plugin = entry.plugin.as_ref().map(|plugin| format!("[{plugin}] ")).unwrap_or_default();
    one_line(&format!("{} {plugin}{summary}", entry.hook)).into_owned()
}

pub fn duration(milliseconds: f64) -> String {
    match milliseconds {
        ..10.0 => format!("{milliseconds:.1} ms"),
        ..1000.0 => format!("{milliseconds:.0} ms"),
        _ => format!("{:.1} s", milliseconds / 1000.0),
    }
}

pub fn bytes(count: usize) -> String {
    match count {
        ..1000 => format!("{count} B"),
        1000..1_000_000 => format!("{}.{} kB", count / 1000, count % 1000 / 100),
        _ => format!("{}.{} MB", count / 1_000_000, count % 1_000_000 / 100_000),
    }
}

/// How long ago a time of the log was.
pub fn ago(time_ms: u64) -> String {
    match now_ms().saturating_sub(time_ms) / 1000 {
        seconds @ ..120 => format!("{seconds} s ago"),
        seconds @ ..7200 => format!("{} min ago", seconds / 60),
        seconds @ ..172_800 => format!("{} h ago", seconds / 3600),
        seconds => format!("{} days ago", seconds / 86_400),
    }
}

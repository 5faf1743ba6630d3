//! Output for people and for scripts.

pub mod convert;
pub mod doctor;
pub mod fire;
pub mod layout;
pub mod lint;
pub mod log;
pub mod page;
mod rules;
pub mod stats;
pub mod style;
pub mod summary;

use std::io::{self, Write};

use hookrig_files::finding::Severity;
use hookrig_files::text::{one_line, printable, printable_json};

use self::style::{ERROR, WARNING};

/// Prints a result. Colour stays only on a terminal, and a reader that has left is no error.
pub fn print(text: &str) -> io::Result<()> {
    match anstream::stdout().write_all(text.as_bytes()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        other => other,
    }
}

/// Prints one line of a result, whatever characters the names in it hold.
pub fn print_line(text: &str) -> io::Result<()> {
    print(&format!("{}\n", one_line(text)))
}

/// Prints what is not the result, on stderr.
pub fn remark(text: &str) {
    let _ = writeln!(io::stderr(), "{}", printable(text));
}

pub fn error(error: &anyhow::Error) {
    anstream::eprintln!("{ERROR}error:{ERROR:#} {}", printable(&format!("{error:#}")));
}

pub fn severity(severity: Severity) -> String {
    match severity {
        Severity::Error => format!("{ERROR}error{ERROR:#}"),
        Severity::Warning => format!("{WARNING}warning{WARNING:#}"),
    }
}

pub fn without_colour(text: &str) -> String {
    anstream::adapter::strip_str(text).to_string()
}

/// Fails for a path that is not Unicode.
pub fn json(value: &impl serde::Serialize) -> serde_json::Result<String> {
    Ok(printable_json(&serde_json::to_string_pretty(value)?) + "\n")
}

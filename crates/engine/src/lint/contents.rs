//! The faults inside a script that can be told without understanding it.

use std::fs;
use std::io::Read;
use std::ops::Range;
use std::path::Path;

use super::Checker;
use super::variables::{instead_of, unset_names};

/// Of a longer file, only the first line is judged.
const MAX_BYTES: usize = 64 * 1024;
/// How other languages read a variable.
const LOOKUPS: [&str; 7] = [
    "process.env.",
    "environ[\"",
    "environ['",
    "environ.get(\"",
    "environ.get('",
    "getenv(\"",
    "getenv('",
];
/// Words by which a script may read stdin, or get variables from another file.
const OTHER_SOURCES: [&str; 12] = [
    "cat",
    "jq",
    "read",
    "stdin",
    "STDIN",
    "input",
    "readFileSync",
    "source",
    "eval",
    "require",
    "dotenv",
    "load_dotenv",
];

/// The start of a regular file. Opening a pipe would wait for ever.
pub(super) fn read(path: &Path) -> Option<String> {
    let mut start = Vec::new();
    let file = fs::File::open(Some(path).filter(|path| path.is_file())?).ok()?;
    file.take(MAX_BYTES as u64).read_to_end(&mut start).ok()?;
    Some(String::from_utf8_lossy(&start).into_owned())
}

impl Checker<'_> {
    /// For either fault the shell says only that the script is not found.
    pub(super) fn shebang(&mut self, text: &str, shown: &str, is_sure: bool, span: &Range<usize>) {
        let first_line = text.split('\n').next().unwrap_or_default();
        let Some(line) = first_line.strip_prefix("#!").filter(|_| cfg!(unix)) else { return };
        let program = Path::new(line.split_whitespace().next().unwrap_or_default());
        let report = |is_sure| if is_sure { Self::error } else { Self::warn };
        if line.ends_with('\r') {
            let message =
                format!("{shown} has Windows line endings, so its #! line names no program");
            let remedy = "Save it with LF line endings".to_owned();
            report(is_sure)(self, "script-has-crlf", span, message, remedy);
        } else if program.is_absolute() && !program.exists() {
            let message = format!(
                "the #! line of {shown} names {}, which does not exist on this machine",
                program.display()
            );
            let name = program.file_name().unwrap_or_default().display();
            let remedy = format!("Mend that line; `#!/usr/bin/env {name}` looks on the PATH");
            let is_sure = is_sure && self.site.is_for_this_machine;
            report(is_sure)(self, "missing-interpreter", span, message, remedy);
        }
    }

    /// A script that may have the event from elsewhere is passed over: its variable is a fallback.
    pub(super) fn script_variables(&mut self, text: &str, shown: &str, span: &Range<usize>) {
        let lines = text.lines().map(str::trim_start);
        let lines: Vec<_> =
            lines.filter(|it| !it.starts_with('#') && !it.starts_with("//")).collect();
        let code = LOOKUPS.iter().fold(lines.join("\n"), |code, lookup| code.replace(lookup, "$"));
        let mut words = code.split(|it: char| !it.is_ascii_alphanumeric() && it != '_');
        if text.len() >= MAX_BYTES
            || text.contains('\0')
            || words.any(|word| OTHER_SOURCES.contains(&word))
            || code.split_whitespace().any(|word| word == ".")
        {
            return;
        }
        // In lower case, a name is the script's own.
        let is_foreign = |name: &&str| !name.contains(char::is_lowercase);
        for name in unset_names(&code).filter(is_foreign) {
            if let Some(remedy) = instead_of(name).filter(|_| !self.site.env.contains_key(name)) {
                let message = format!("{shown} reads ${name}, which no agent sets for a hook");
                self.warn("invented-variable", span, message, remedy);
            }
        }
    }
}

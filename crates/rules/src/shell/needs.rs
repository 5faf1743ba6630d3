//! What allow rules must cover before a command line may run unasked.

use std::path::{Path, PathBuf};

use crate::path::ResolvedPath;
use crate::shell::files::{Access, absolute, operands, redirected};
use crate::shell::word::as_written;
use crate::shell::wrapper::{self, Inner};
use crate::shell::{Command, Word, parse, quote};

const OPERATORS: [&str; 10] = ["&&", "||", ";", "|", "|&", "if", "then", "elif", "else", "fi"];
/// Wrappers that change only how long or how fast their command runs.
const PLAIN_WRAPPERS: [&str; 5] = ["timeout", "time", "nice", "nohup", "stdbuf"];
/// Variables that cannot make a program run another.
const PLAIN_VARIABLES: &[&str] = &[
    "CGO_ENABLED",
    "CI",
    "FORCE_COLOR",
    "GOARCH",
    "GOOS",
    "LANG",
    "LC_ALL",
    "NODE_ENV",
    "NO_COLOR",
    "PYTHONDONTWRITEBYTECODE",
    "PYTHONUNBUFFERED",
    "RUST_BACKTRACE",
    "RUST_LOG",
    "TERM",
    "TZ",
];
/// Like Claude Code, we ask no rule for these beside an allowed command, within the project.
const HARMLESS: [&str; 10] =
    ["cat", "cd", "echo", "grep", "head", "ls", "pwd", "tail", "true", "wc"];

pub(crate) enum Need {
    /// A Bash rule that fits one of the spellings.
    Command { spellings: Vec<String>, is_harmless: bool },
    /// A Read or Edit rule, for a redirection.
    File(Access, PathBuf),
}

/// `None` means that no rule with a pattern can allow the line, since what it does is not certain.
pub(crate) fn needs(line: &str, cwd: &Path, project: &Path, home: &Path) -> Option<Vec<Need>> {
    let line = parse(line);
    if line.is_unsure || !line.operators.iter().all(|it| OPERATORS.contains(&it.as_str())) {
        return None;
    }
    let project = ResolvedPath::new(project);
    let is_inside = |path: &Path| ResolvedPath::new(path).is_below(&project);
    // A `cd` may fail or be skipped, so each folder so far stays possible.
    let mut folders = vec![cwd.to_owned()];
    let mut needs = Vec::new();
    for command in &line.commands {
        let values: Vec<_> = command.words.iter().map(value).collect::<Option<_>>()?;
        let texts: Vec<_> = values.iter().map(String::as_str).collect();
        let (&program, arguments) = texts.split_first()?;
        let paths = match (program, arguments) {
            ("cd", [folder]) if !folder.starts_with('-') && folders.len() < 16 => {
                vec![(*folder).to_owned()]
            }
            ("cd" | "pushd" | "popd", _) => return None,
            _ => operands(program, arguments).into_iter().map(|(_, path)| path).collect(),
        };
        let from_each = |path| folders.iter().map(move |it| absolute(path, it, home));
        let paths: Vec<_> = paths.iter().map(String::as_str).flat_map(from_each).collect();
        let is_harmless = HARMLESS.contains(&program)
            && command.assignments.is_empty()
            && command.words.iter().all(|word| word.fixed().is_some())
            // A flag may name a file too, as in `--file=/x`.
            && !arguments.iter().any(|it| it.starts_with('-') && it.contains('/'))
            && paths.iter().all(|path| is_inside(path));
        if program == "cd" {
            folders.extend(paths);
        }
        needs.push(Need::Command { spellings: spellings(command)?, is_harmless });
    }
    for (access, target) in line.redirections.iter().filter_map(redirected) {
        let target = value(target).filter(|_| !target.has_glob())?;
        let paths = folders.iter().map(|folder| absolute(&target, folder, home));
        let needed = paths.filter(|path| access == Access::Write || !is_inside(path));
        needs.extend(needed.map(|path| Need::File(access, path)));
    }
    Some(needs)
}

/// A word's value, if it has no expansion but that of the home folder.
fn value(word: &Word) -> Option<String> {
    word.literal_with_tilde().filter(|_| !word.has_braces())
}

/// The command as it is written and as the shell reads it, with and without plain wrappers.
fn spellings(command: &Command) -> Option<Vec<String>> {
    let spell = |words: &[Word]| {
        let values: Vec<_> =
            words.iter().map(|it| Some(quote(&value(it)?))).collect::<Option<_>>()?;
        Some([values.join(" "), as_written(words)])
    };
    let mut all = Vec::from(spell(&[&command.assignments[..], &command.words].concat())?);
    let sets_a_plain_variable = |word: &Word| {
        word.source.split(['+', '=']).next().is_some_and(|name| PLAIN_VARIABLES.contains(&name))
    };
    if !command.assignments.iter().all(sets_a_plain_variable) {
        return Some(all);
    }
    let mut words = command.words.as_slice();
    for _ in 0..=PLAIN_WRAPPERS.len() {
        all.extend(spell(words)?);
        let Inner::Command(inner) = wrapper::inner(words) else { break };
        let name = words[0].source.as_str();
        // `time` can set variables, and write its report to a file.
        if !PLAIN_WRAPPERS.contains(&name) || (name == "time" && words.len() > inner.len() + 1) {
            break;
        }
        words = inner;
    }
    all.dedup();
    Some(all)
}

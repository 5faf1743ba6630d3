//! `eval`: the interpreter with the cell's code, and each shell line as that command itself.

use std::ops::Range;
use std::path::PathBuf;

use hookrig_host::tools::input::{millis, seconds};
use hookrig_rules::shell::quote;
use serde_json::{Value, json};

use super::{CallContext, Input, View, bash, changed_fields, eval_helpers, object, text};

/// Python ends a line at each of these.
const LINE_ENDS: [char; 10] =
    ['\n', '\r', '\x0b', '\x0c', '\x1c', '\x1d', '\x1e', '\u{85}', '\u{2028}', '\u{2029}'];

/// One of the commands that a cell amounts to.
struct Step {
    command: String,
    source: Source,
    /// Where the cell's `%cd` lines have led. OMP resets the folder for each cell.
    folder: Option<PathBuf>,
}

/// Where a command's text stands in the cell.
enum Source {
    /// It is the interpreter, with the whole cell.
    Cell,
    /// After `!`.
    Line(Range<usize>),
    /// From here to the end, below `%%bash`.
    Script(usize),
    /// A magic such as `%pip`, which only resembles the command.
    Magic,
}

/// The Bash views, and then those of the helpers that the code calls.
pub fn views(input: &Input, context: CallContext<'_>) -> Vec<View> {
    let view = |step: Step| {
        let moved =
            bash::view(&object(json!({"command": step.command, "cwd": step.folder})), context);
        let claude = json!({"command": moved.input["command"], "cwd": step.folder, "timeout": millis(input)});
        View { cwd: moved.cwd, ..View::new("Bash", input, claude) }
    };
    let helpers = eval_helpers::views(text(input, "code"), context);
    steps(input).into_iter().map(view).chain(helpers).collect()
}

pub fn rewrite(own: &Input, views: &[View], inputs: &[Input]) -> Result<Input, String> {
    let (mut input, steps) = (own.clone(), steps(own));
    let mut code = text(own, "code").to_owned();
    let mut has_new_code = false;
    // Backwards, so that the ranges of the earlier lines stay true.
    for (index, (view, updated)) in views.iter().zip(inputs).enumerate().rev() {
        for field in changed_fields(view, updated) {
            let value = &updated[field];
            let step = steps.get(index).ok_or(bash::USE_BASH)?;
            if let ("timeout", Some(timeout)) = (field, seconds(value)) {
                input.insert("timeout".to_owned(), timeout);
                continue;
            }
            let command = value.as_str().filter(|_| field == "command").ok_or(bash::USE_BASH)?;
            match &step.source {
                Source::Cell if !has_new_code => {
                    code = code_in(command, interpreter(own)).ok_or(bash::USE_BASH)?;
                }
                Source::Line(range) if !command.contains(LINE_ENDS) && !command.ends_with('\\') => {
                    code.replace_range(range.clone(), command);
                }
                Source::Script(start) => code.replace_range(*start.., command),
                _ => return Err(bash::USE_BASH.to_owned()),
            }
            has_new_code = true;
        }
    }
    input.insert("code".to_owned(), Value::String(code));
    Ok(input)
}

fn interpreter(input: &Input) -> [&'static str; 2] {
    if text(input, "language").starts_with('j') { ["bun", "-e"] } else { ["python3", "-c"] }
}

/// The code of a command that runs this interpreter and does nothing else.
fn code_in(command: &str, [program, flag]: [&str; 2]) -> Option<String> {
    let line = hookrig_rules::shell::parse(command);
    let [only] = line.commands.as_slice() else { return None };
    let words: Vec<_> =
        only.words.iter().map(hookrig_rules::shell::Word::fixed).collect::<Option<_>>()?;
    let is_plain = !line.is_unsure
        && line.operators.is_empty()
        && line.redirections.is_empty()
        && only.assignments.is_empty();
    match words.as_slice() {
        [first, second, code] if is_plain && first == program && second == flag => {
            Some(code.clone())
        }
        _ => None,
    }
}

/// The interpreter, unless the cell is shell lines alone, and then each shell line.
fn steps(input: &Input) -> Vec<Step> {
    let (code, [program, flag]) = (text(input, "code"), interpreter(input));
    let (mut steps, has_code) = if flag == "-c" { shell_lines(code) } else { (Vec::new(), true) };
    if has_code || steps.is_empty() {
        let command = format!("{program} {flag} {}", quote(code));
        steps.insert(0, Step { command, source: Source::Cell, folder: None });
    }
    steps
}

/// The lines of a Python cell that go to a shell, and whether it has any other code. Like OMP,
/// this reads line by line and takes no notice of strings.
fn shell_lines(code: &str) -> (Vec<Step>, bool) {
    let (mut steps, mut has_code, mut start) = (Vec::new(), false, 0);
    let mut folder: Option<PathBuf> = None;
    while start < code.len() {
        let (mut end, mut next) = line_at(code, start);
        let is_escape = code[start..end].trim_start().starts_with(['!', '%']);
        while is_escape && code[start..end].ends_with('\\') && next < code.len() {
            (end, next) = line_at(code, next);
        }
        let line = code[start..end].trim_start();
        let cell_magic = line.strip_prefix("%%").and_then(|rest| rest.split_whitespace().next());
        if cell_magic == Some("bash") {
            steps.push(Step {
                command: code[next..].to_owned(),
                source: Source::Script(next),
                folder,
            });
            break;
        }
        // The lines below this are a file's text.
        if cell_magic == Some("writefile") {
            return (steps, true);
        }
        if let Some(to) = line.strip_prefix("%cd ") {
            folder = Some(folder.unwrap_or_default().join(to.trim().trim_matches(['"', '\''])));
        }
        let escape = if is_escape { line } else { assigned_value(line) };
        let one_line =
            |text: &str| text.replace("\\\r\n", "").replace("\\\n", "").trim().to_owned();
        let step = if let Some(command) = escape.strip_prefix('!') {
            Some(Step {
                command: one_line(command),
                source: Source::Line(end - command.len()..end),
                folder: folder.clone(),
            })
        } else {
            let magic = escape.strip_prefix('%').and_then(|rest| rest.trim().split_once(' '));
            magic.and_then(|(name, arguments)| {
                let program =
                    [("pip", "pip"), ("run", "python3")].into_iter().find(|it| it.0 == name)?.1;
                Some(Step {
                    command: format!("{program} {}", one_line(arguments)),
                    source: Source::Magic,
                    folder: folder.clone(),
                })
            })
        };
        let is_inert = line.is_empty() || line.starts_with('#');
        let is_all_shell = is_escape && step.is_some();
        has_code |= !is_inert && !is_all_shell;
        steps.extend(step);
        start = next;
    }
    (steps, has_code)
}

/// Where the line that begins at `start` ends, and where the next begins.
fn line_at(code: &str, start: usize) -> (usize, usize) {
    match code[start..].match_indices(LINE_ENDS).next() {
        Some((at, _)) if code[start + at..].starts_with("\r\n") => (start + at, start + at + 2),
        Some((at, mark)) => (start + at, start + at + mark.len()),
        None => (code.len(), code.len()),
    }
}

/// What follows the `=` of a line such as `files = !ls`.
fn assigned_value(line: &str) -> &str {
    let is_target =
        |text: &str| text.chars().all(|c| c.is_alphanumeric() || "_.[], \t".contains(c));
    line.split_once('=').filter(|(target, _)| is_target(target)).map_or("", |it| it.1.trim_start())
}

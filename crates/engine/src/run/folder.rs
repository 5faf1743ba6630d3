//! Starts a hook in the folder that a Bash call will run in, with its own files still found.
//!
//! A guard that asks `git branch` must ask in the command's folder. But the model chose that
//! folder, so `./hooks/x.sh` must go on meaning the session's. Relative paths are therefore made
//! absolute, and a command for which that cannot be done safely starts in the session's folder.

use std::path::{Path, PathBuf};

use hookrig_rules::shell::{Part, Word, program_name, quote};

use crate::handler::{Command, Shell};
use crate::script_name::{INTERPRETERS, has_script_ending};
use crate::select::FiredEvent;
use hookrig_files::disk::{canonical, is_executable, read_text};

/// Commands that change the folder, or find the code that they run by looking in it.
const FOLDER_BOUND: [&str; 18] = [
    "cd", "pushd", "npm", "npx", "pnpm", "pnpx", "yarn", "bunx", "make", "just", "task", "cargo",
    "poetry", "pipenv", "pdm", "bundle", "mise", "rake",
];

/// The folder of the call that `fired` is about, if it is another one inside the project.
pub fn of_call(fired: &FiredEvent, session: &Path, project: &Path) -> Option<PathBuf> {
    fired.payload["tool_input"].get("cwd")?;
    let folder = Path::new(fired.payload["cwd"].as_str().filter(|it| Path::new(it) != session)?);
    let is_inside = |root: &Path| canonical(folder).starts_with(canonical(root));
    (folder.is_dir() && (is_inside(session) || is_inside(project))).then(|| folder.to_owned())
}

/// The command as it must be spelt to run in `folder`, or `None` if it must stay in `session`.
pub fn relocated(declared: &Command, session: &Path, folder: &Path) -> Option<Command> {
    let folders = Folders { session, folder };
    if let Some(args) = &declared.args {
        let words: Vec<_> = std::iter::once(&declared.text).chain(args).cloned().collect();
        let is_session_path = folders.session_paths(&words)?;
        let mut words = words.into_iter().zip(is_session_path).map(|(word, is_relative)| {
            if is_relative { session.join(word).to_string_lossy().into_owned() } else { word }
        });
        return Some(Command {
            text: words.next()?,
            args: Some(words.collect()),
            ..declared.clone()
        });
    }
    let line = hookrig_rules::shell::parse(&declared.text);
    if line.is_unsure || declared.shell == Shell::PowerShell {
        let may_move = !folders.mentions_a_script(&declared.text)
            && !tokens(&declared.text).any(|token| FOLDER_BOUND.contains(&token));
        return may_move.then(|| declared.clone());
    }
    let mut relative: Vec<&Word> = Vec::new();
    for command in &line.commands {
        let words: Vec<_> = command.words.iter().map(outline).collect();
        let is_session_path = folders.session_paths(&words)?;
        relative.extend(command.words.iter().zip(is_session_path).filter(|it| it.1).map(|it| it.0));
    }
    let files =
        line.redirections.iter().filter(|it| matches!(&*it.operator, ">" | ">>" | "<" | "&>"));
    relative
        .extend(files.filter_map(|it| it.target.as_ref()).filter(|it| is_relative(&outline(it))));
    relative.sort_by_key(|word| std::cmp::Reverse(word.span.start));

    let (mut text, mut rest) = (declared.text.clone(), declared.text.clone());
    for word in relative {
        (rest.get(word.span.clone())? == word.source).then_some(())?;
        rest.replace_range(word.span.clone(), " ");
        text.insert_str(word.span.start, &format!("{}/", quote(&session.to_string_lossy())));
    }
    // A script may also be named where no word shows it, as in `X=./a.sh; $X`.
    (!folders.mentions_a_script(&rest)).then(|| Command { text, ..declared.clone() })
}

/// Whether a script that the command names by any path reads the session's files by relative ones,
/// as in `grep -f .claude/denied.txt`. Started in `folder`, such a guard would find nothing.
pub fn script_needs_the_session(
    declared: &Command,
    project: &Path,
    session: &Path,
    folder: &Path,
) -> bool {
    let words =
        declared.args.iter().flatten().fold(declared.text.clone(), |all, word| all + " " + word);
    let line = words.replace(['"', '\'', '{', '}'], "");
    let is_only_there = |token: &str| {
        is_relative(token)
            && token.contains(['/', '.'])
            && session.join(token).is_file()
            && !folder.join(token).exists()
    };
    let file_of = |word: &str| {
        word.strip_prefix("$CLAUDE_PROJECT_DIR/")
            .map_or_else(|| session.join(word), |rest| project.join(rest))
    };
    let mut scripts = tokens(&line)
        .filter(|word| word.contains(['/', '.']))
        .filter_map(|word| read_text(&file_of(word)).ok());
    scripts.any(|script| {
        let mut code = script.lines().filter(|line| !line.trim_start().starts_with(['#', '/']));
        code.any(|line| tokens(line).any(is_only_there))
    })
}

struct Folders<'a> {
    session: &'a Path,
    folder: &'a Path,
}

impl Folders<'_> {
    /// Which words of one command are paths from the session's folder. `None` if it has to run there.
    fn session_paths(&self, words: &[String]) -> Option<Vec<bool>> {
        let is_interpreter = |word: &String| {
            let name = program_name(word);
            INTERPRETERS.contains(&name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.'))
                || name == "hookrig"
        };
        let Some(program) = words.first() else { return Some(Vec::new()) };
        let is_sourced = program == ".";
        let interpreter = words.iter().position(is_interpreter).or(is_sourced.then_some(0));
        let is_after_it = |index: usize| interpreter.is_some_and(|at| index > at);
        // These ask about the command's folder, which is the purpose of starting there.
        let inspects_the_folder = matches!(program.as_str(), "git" | "test" | "[" | "[[");
        let is_session_path: Vec<_> = words
            .iter()
            .enumerate()
            .map(|(index, word)| {
                let is_script = (index == 0 && word.contains('/'))
                    || (word.starts_with("./") && word.len() > 2)
                    || (is_after_it(index) && has_script_ending(word) && !word.contains(' '));
                let is_data = index > 0
                    && !inspects_the_folder
                    && (word.contains('/') || is_after_it(index) || program.contains('/'))
                    && self.session.join(word).is_file();
                is_relative(word) && (is_script || is_data)
            })
            .collect();

        let has_script =
            words.iter().zip(&is_session_path).enumerate().any(|(index, (word, is_path))| {
                is_after_it(index) && (*is_path || word.starts_with(['/', '$']))
            });
        let looks_up_its_code = |(index, word): (usize, &String)| {
            let is_a_module = is_after_it(index) && !has_script && matches!(&**word, "-m" | "run");
            let is_computed = word.starts_with(FROM_THE_FOLDER)
                && word.contains('/')
                && (index == 0 || is_after_it(index));
            let is_hidden = !is_session_path[index] && self.mentions_a_script(word);
            let is_bound = FOLDER_BOUND.contains(&word.as_str())
                && (index == 0 || matches!(&**program, "exec" | "env" | "timeout"));
            is_a_module || is_computed || is_hidden || is_bound
        };
        (!words.iter().enumerate().any(looks_up_its_code)).then_some(is_session_path)
    }

    /// Whether some text holds the relative path of a script or a hook's file, in either folder.
    fn mentions_a_script(&self, text: &str) -> bool {
        tokens(text).filter(|token| is_relative(token)).any(|token| {
            [self.session.join(token), self.folder.join(token)].iter().any(|file| {
                let is_named_like_one = has_script_ending(token) || token.starts_with(".claude/");
                file.is_file()
                    && (is_named_like_one || (token.contains('/') && is_executable(file)))
            })
        })
    }
}

/// Stands in an outline for an expansion whose value may depend on the folder.
const FROM_THE_FOLDER: &str = "$PWD";

/// A word's text, with a `$` and a name in the place of each expansion.
fn outline(word: &Word) -> String {
    let piece = |part: &Part| match part {
        Part::Text { text, .. } => text.clone(),
        Part::Variable { name, .. } => format!("${name}"),
        Part::Computed { .. } => FROM_THE_FOLDER.to_owned(),
    };
    word.parts.iter().map(piece).collect()
}

fn tokens(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| c.is_whitespace() || "\"'`;|&()<>=".contains(c))
}

fn is_relative(word: &str) -> bool {
    !word.is_empty() && !word.starts_with(['$', '-', '~', '/']) && !word.contains(':')
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;
    use crate::handler::Timing;

    /// The command as it runs in `sub`, with `@` for the session's folder.
    fn in_a_subfolder(text: &str, args: Option<&[&str]>) -> Option<String> {
        let session = tempfile::tempdir().unwrap();
        for file in [".claude/rules.jq", ".claude/x.py", "hooks/x.sh", "guard", "sub/only-here.sh"]
        {
            let path = session.path().join(file);
            std::fs::create_dir_all(path.parent().unwrap()).unwrap();
            std::fs::write(path, "").unwrap();
        }
        let args = args.map(|args| args.iter().map(|it| (*it).to_owned()).collect());
        let declared =
            Command { text: text.into(), args, shell: Shell::Sh, timing: Timing::Awaited };
        let moved = relocated(&declared, session.path(), &session.path().join("sub"))?;
        let words: Vec<_> =
            [moved.text].into_iter().chain(moved.args.into_iter().flatten()).collect();
        Some(words.join(" ").replace(session.path().to_str().unwrap(), "@"))
    }

    #[test]
    fn relative_scripts_and_files_stay_the_sessions() {
        for (text, wanted) in [
            ("./hooks/x.sh", "@/./hooks/x.sh"),
            ("hooks/x.sh .claude/rules.jq", "@/hooks/x.sh @/.claude/rules.jq"),
            ("python3.12 -u '.claude/x.py'", "python3.12 -u @/'.claude/x.py'"),
            ("sh only-here.sh", "sh @/only-here.sh"),
            ("sh guard", "sh @/guard"),
            (". hooks/x.sh", ". @/hooks/x.sh"),
            ("timeout 5 ./guard", "timeout 5 @/./guard"),
            ("uv run .claude/x.py", "uv run @/.claude/x.py"),
            ("jq -f .claude/rules.jq >>log/a 2>&1", "jq -f @/.claude/rules.jq >>@/log/a 2>&1"),
            ("echo \"$(./guard)\"", "echo \"$(@/./guard)\""),
        ] {
            assert_eq!(in_a_subfolder(text, None).as_deref(), Some(wanted), "{text}");
        }
        let exec_form = in_a_subfolder("python3", Some(&[".claude/x.py", "--strict"]));
        assert_eq!(exec_form.as_deref(), Some("python3 @/.claude/x.py --strict"));
    }

    #[test]
    fn a_script_that_reads_the_sessions_files_by_relative_paths_does_not_move() {
        let root = tempfile::tempdir().unwrap();
        let (session, sub) = (root.path(), root.path().join("sub"));
        std::fs::create_dir(&sub).unwrap();
        std::fs::write(session.join("denied.txt"), "").unwrap();
        for (script, wanted) in [
            ("grep -qf denied.txt", true),
            ("open('./denied.txt')", true),
            ("# reads denied.txt\ngit branch", false),
            ("grep -qf \"$CLAUDE_PROJECT_DIR/denied.txt\"", false),
        ] {
            std::fs::write(session.join("g.sh"), script).unwrap();
            for text in ["./g.sh", "sh \"${CLAUDE_PROJECT_DIR}\"/g.sh"] {
                let declared = Command {
                    text: text.into(),
                    args: None,
                    shell: Shell::Sh,
                    timing: Timing::Awaited,
                };
                assert_eq!(
                    script_needs_the_session(&declared, session, session, &sub),
                    wanted,
                    "{script}"
                );
            }
        }
    }

    #[test]
    fn a_command_with_no_relative_script_moves_unchanged() {
        for text in [
            "\"$CLAUDE_PROJECT_DIR\"/hooks/x.sh",
            "python3 ~/.claude/x.py",
            "jq -r .tool_input.command | grep -q 'git commit' && git branch --show-current",
            "case $(git branch --show-current) in main) exit 2;; esac",
        ] {
            assert_eq!(in_a_subfolder(text, None).as_deref(), Some(text));
        }
    }

    #[test]
    fn a_command_that_finds_its_code_through_the_folder_does_not_move() {
        for text in [
            "cd hooks && sh x.sh",
            "npx guard",
            "python3 -m hooks.guard",
            "bun run check",
            "$PWD/hooks/x.sh",
            "sh \"$(git rev-parse --show-toplevel)/hooks/x.sh\"",
            "sh -c 'sh only-here.sh; true'",
            "X=hooks/x.sh; sh $X",
            "guard --rules=.claude/rules.jq",
        ] {
            assert_eq!(in_a_subfolder(text, None), None, "{text}");
        }
    }
}

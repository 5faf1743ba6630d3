//! Whether a command's script can be found and run.

use std::ops::Range;
use std::path::{Component, Path, PathBuf};

use hookrig_rules::shell::{self, Line, Part, Word, program_name};

use super::{Checker, PLUGIN_ROOT, PROJECT_DIR, Root, contents};
use crate::handler::{Command, Shell};
use crate::run::substitute;
use crate::script_name::{INTERPRETERS, has_script_ending};
use hookrig_files::disk::is_executable;
use hookrig_files::document::Node;

/// Words that may stand between an interpreter and its script. After any other flag, it is unknown.
const PASSED_OVER: [&str; 6] = ["run", "-u", "--script", "--quiet", "--no-warnings", "--"];

/// A file that a command runs.
struct Script<'a> {
    /// As written.
    text: &'a str,
    /// With its variables filled in, if all are known.
    path: Option<String>,
    /// It is the program, and not an interpreter's operand.
    is_program: bool,
    /// The command goes on when it fails, so its absence may be foreseen.
    is_optional: bool,
    /// The command sets variables for it.
    has_assignments: bool,
}

impl Checker<'_> {
    pub(super) fn scripts(&mut self, command: &Command, node: &Node) {
        let span = node.span_of("command");
        match &command.args {
            Some(args) => self.exec_form(&command.text, args, node),
            None if command.shell == Shell::PowerShell => {}
            None => {
                let line = shell::parse(&command.text);
                self.quoting(&line, span);
                self.bash_syntax(&line, span);
                for command in certain_commands(&line) {
                    self.shell_form(command, &line, span);
                }
            }
        }
    }

    fn shell_form(&mut self, command: &shell::Command, line: &Line, span: &Range<usize>) {
        let words = &command.words;
        let outline = |word: &Word| word.expand(|_| Some("/".to_owned())).unwrap_or_default();
        let Some(index) = script_index(&words.iter().map(outline).collect::<Vec<_>>()) else {
            return;
        };
        let word = &words[index];
        let is_plain_text = |part: &Part| match part {
            Part::Text { text, .. } => text.contains("$CLAUDE_") || text.contains("${CLAUDE_"),
            _ => false,
        };
        if word.parts.iter().any(is_plain_text) {
            let message = format!("the shell does not fill in the variable in {}", word.source);
            return self.error("unexpanded-variable", span, message, "Put it in double quotes");
        }
        let is_quoted_tilde =
            matches!(word.parts.first(), Some(Part::Text { text, .. }) if text.starts_with("~/"));
        if is_quoted_tilde {
            let message = format!("in quotes, the ~ of {} is not the home folder", word.source);
            return self.error("unexpanded-variable", span, message, "Write \"$HOME/…\"");
        }
        let is_certain = !word.has_glob() && !word.has_braces() && !word.source.contains(":-");
        let script = Script {
            text: &word.source,
            path: word.expand(|name| self.folder(name)).filter(|_| is_certain),
            is_program: index == 0,
            is_optional: line.operators.iter().any(|operator| operator == "||"),
            has_assignments: !command.assignments.is_empty(),
        };
        self.script(&script, span);
    }

    fn exec_form(&mut self, program: &str, args: &[String], node: &Node) {
        let first_word = program.split(' ').next().unwrap_or_default();
        if first_word != program && !first_word.contains(['/', '\\', '$']) {
            let message =
                format!("with \"args\" no shell runs, so all of {program:?} is the program's name");
            let remedy = format!("Keep {first_word:?} here, and move the rest to \"args\"");
            return self.error("missing-script", node.span_of("command"), message, remedy);
        }
        let words: Vec<_> =
            std::iter::once(program.to_owned()).chain(args.iter().cloned()).collect();
        let Some(index) = script_index(&words) else { return };
        let text = &words[index];
        let span = match index.checked_sub(1) {
            Some(arg) => &node.items_of("args").get(arg).unwrap_or(node).span,
            None => node.span_of("command"),
        };
        if ["~/", "$CLAUDE_", "$HOME", "${HOME}", "\"${"]
            .iter()
            .any(|start| text.starts_with(start))
        {
            let message = format!("with \"args\" no shell runs, so {text:?} stays as it is");
            let remedy = format!(
                "Start with ${{{PLUGIN_ROOT}}} or ${{{PROJECT_DIR}}}, in braces and without quotes"
            );
            return self.error("unexpanded-variable", span, message, remedy);
        }
        let path = Some(substitute(text, |name| self.folder(name))).filter(|it| !it.contains('$'));
        self.script(
            &Script {
                text,
                path,
                is_program: index == 0,
                is_optional: false,
                has_assignments: false,
            },
            span,
        );
    }

    fn folder(&self, variable: &str) -> Option<String> {
        let folder = match (variable, self.site.root) {
            (PLUGIN_ROOT, Root::At(root)) => root,
            (PROJECT_DIR, _) => self.site.project?,
            ("HOME", _) => self.site.home,
            _ => return None,
        };
        folder.to_str().map(str::to_owned)
    }

    fn script(&mut self, script: &Script<'_>, span: &Range<usize>) {
        let uses_root = script.text.contains(PLUGIN_ROOT) && !script.text.contains(":-");
        if uses_root
            && matches!(self.site.root, Root::None)
            && !self.site.env.contains_key(PLUGIN_ROOT)
        {
            let message = format!("{PLUGIN_ROOT} is set only for the hooks of plugins and skills");
            return self.error(
                "plugin-root-outside-plugin",
                span,
                message,
                format!("Use \"${PROJECT_DIR}\", or a full path"),
            );
        }
        let Some(path) = script.path.as_deref().map(Path::new) else { return };
        let path =
            if path.is_absolute() { Some(path.to_owned()) } else { self.relative(path, span) };
        let Some(path) = path.filter(|path| self.may_look_at(path)) else { return };
        // Windows adds a program's ending itself.
        let with_ending = path.with_added_extension(std::env::consts::EXE_EXTENSION);
        let path = if script.is_program && with_ending.is_file() { with_ending } else { path };
        let shown = self.shown(&path);
        let is_installed = !script.text.contains("CLAUDE_")
            && script.path.as_ref().is_some_and(|it| Path::new(it).is_absolute());
        let is_sure = !script.is_optional && (self.site.is_for_this_machine || !is_installed);
        let report = if is_sure { Self::error } else { Self::warn };
        // Node and Bun add the ending themselves.
        let has_ending = |ending| !script.is_program && path.with_added_extension(ending).exists();
        if !path.exists() && !has_ending("js") && !has_ending("ts") {
            let message = format!(
                "{shown} does not exist{}",
                if is_installed { " on this machine" } else { "" }
            );
            report(self, "missing-script", span, message, "Add the file, or mend the path".into());
        } else if script.is_program && !is_executable(&path) {
            let file = if self.site.stays_in_root {
                shown.as_str().into()
            } else {
                path.to_string_lossy()
            };
            let remedy = format!("Run `chmod +x {}`", shell::quote(&file));
            report(
                self,
                "script-not-executable",
                span,
                format!("{shown} is not executable"),
                remedy,
            );
        } else if let Some(text) = contents::read(&path) {
            if script.is_program {
                self.shebang(&text, &shown, is_sure, span);
            }
            if !script.has_assignments {
                self.script_variables(&text, &shown, span);
            }
        }
    }

    fn may_look_at(&self, path: &Path) -> bool {
        let is_inside = |root: &Path| {
            path.starts_with(root)
                && path.components().all(|part| part != Component::ParentDir)
                && !path.ancestors().any(Path::is_symlink)
        };
        !self.site.stays_in_root || matches!(self.site.root, Root::At(root) if is_inside(root))
    }

    /// Gives the file that a relative path is meant to be, where that is known.
    fn relative(&mut self, path: &Path, span: &Range<usize>) -> Option<PathBuf> {
        let bare = path.strip_prefix(".").unwrap_or(path);
        let from = |variable, path: &Path| format!("Write \"${{{variable}}}/{}\"", path.display());
        let message = |owner| {
            format!("{} is looked for in the agent's current folder, {owner}", path.display())
        };
        let project = self.site.project;
        match (self.site.root, project) {
            (Root::At(root), _) if !project.is_some_and(|project| project.join(bare).exists()) => {
                // In a plugin, a skill's hooks get the plugin's root and not the skill's folder.
                let file = self.document.path();
                let own = file.parent().and_then(|folder| folder.strip_prefix(root).ok());
                let is_meant = |beside: &PathBuf| {
                    let is_unplaced = file.ends_with("SKILL.md") && !root.join(bare).exists();
                    is_unplaced || root.join(beside).exists()
                };
                let beside = own.map(|folder| folder.join(bare)).filter(is_meant);
                let meant = beside.as_deref().unwrap_or(bare);
                // Otherwise it may be a script that each project is to have.
                let report = if root.join(meant).exists() { Self::error } else { Self::warn };
                report(
                    self,
                    "relative-path",
                    span,
                    message("and not beside this file"),
                    from(PLUGIN_ROOT, meant),
                );
                None
            }
            (Root::At(_) | Root::None, Some(project)) => {
                self.warn(
                    "relative-path",
                    span,
                    message("which in Claude Code follows every cd"),
                    from(PROJECT_DIR, bare),
                );
                Some(project.join(bare))
            }
            _ => None,
        }
    }

    fn shown(&self, path: &Path) -> String {
        let root = if let Root::At(root) = self.site.root { Some(root) } else { None };
        let inside =
            root.into_iter().chain(self.site.project).find_map(|it| path.strip_prefix(it).ok());
        match (inside, path.strip_prefix(self.site.home)) {
            (None, Ok(rest)) => format!("~/{}", rest.display()),
            _ => inside.unwrap_or(path).display().to_string(),
        }
    }
}

/// The commands that run whatever happens, in the folder and with the variables that the hook got.
fn certain_commands(line: &Line) -> impl Iterator<Item = &shell::Command> {
    let is_sequence = line.operators.iter().all(|operator| matches!(operator.as_str(), "|" | ";"));
    let count = match (line.is_unsure, is_sequence) {
        (true, _) => 0,
        (false, true) => usize::MAX,
        (false, false) => 1,
    };
    let mut leads_to_a_script = true;
    line.commands.iter().filter(|command| !command.in_substitution).take(count).take_while(
        move |command| {
            // Any command but these may change the folder, set a variable or make the script.
            let name = command.words.first().map(|word| word.source.as_str());
            let is_inert = name.is_some_and(|name| matches!(name, "cat" | "jq"));
            std::mem::replace(&mut leads_to_a_script, is_inert)
        },
    )
}

/// Which of a command's words is the path of the file that it runs.
fn script_index(words: &[String]) -> Option<usize> {
    let is_interpreter =
        |word: &str| word == "hookrig" || INTERPRETERS.contains(&program_name(word));
    let first = words.first()?;
    if !is_interpreter(first) {
        // With a colon it is a path on Windows, or an address.
        return (first.contains('/') && !first.contains(':')).then_some(0);
    }
    let index = words
        .iter()
        .position(|word| !is_interpreter(word) && !PASSED_OVER.contains(&word.as_str()))?;
    let word = &words[index];
    let is_path =
        has_script_ending(word) || word.starts_with(['/', '$', '~']) && word.contains('/');
    (is_path && !word.starts_with('-') && !word.contains(':') && word != "/").then_some(index)
}

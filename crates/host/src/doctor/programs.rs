//! Finds the hooks that start a program which is not on the PATH.
//!
//! The shell exits with 127 for such a hook, which blocks nothing, so a guard would fail open.

use std::path::Path;

use hookrig_engine::configuration::Configuration;
use hookrig_engine::handler::{Action, Command, Shell};
use hookrig_engine::hook::Hook;
use hookrig_engine::run::shells::{GIT_BASH_VARIABLE, Interpreter};
use hookrig_files::disk::read_text;
use hookrig_files::environment::Environment;
use hookrig_files::finding::Finding;
use hookrig_rules::shell;

/// The words that `sh` or `bash` carry out themselves.
const BUILTINS: &str = ": [ [[ alias bg break builtin cd continue declare echo exit false fg \
    getopts jobs kill let local mapfile popd printf pushd pwd read readarray return set shift \
    shopt test time times trap true typeset ulimit umask unalias unset wait";
/// After one of these, the command may have changed the PATH or checked for its program.
const END_OF_CERTAINTY: [&str; 9] =
    [".", "source", "eval", "export", "readonly", "command", "which", "type", "hash"];

/// `environment` is the agent's. Without a PATH in it nothing can be told.
pub fn missing(configuration: &Configuration, environment: &Environment) -> Vec<Finding> {
    let environment = environment.with(&configuration.settings.env);
    // On Windows, the shell of a hook has folders and file endings of its own.
    if cfg!(windows) {
        return missing_shells(configuration, &environment);
    }
    if environment.get("PATH").is_none() {
        return Vec::new();
    }
    let is_found = |program: &String| environment.program(program).is_some();
    let finding = |hook: &Hook| {
        let Action::Command(command) = &hook.handler.action else { return None };
        let programs = programs(command, hook, &configuration.places.home);
        let program = programs.into_iter().find(|program| !is_found(program))?;
        Some(Finding::error(
            "missing-program",
            hook.location.clone(),
            format!("this {} hook needs {program}, which is not on the PATH", hook.event),
            format!("Install {program}, or write its full path"),
        ))
    };
    configuration.runnable().filter_map(|hook| finding(hook)).collect()
}

/// The hooks that on Windows get no shell, or another than their author expected.
fn missing_shells(configuration: &Configuration, environment: &Environment) -> Vec<Finding> {
    const RULE: &str = "missing-shell";
    let wrongly_named = environment.get(GIT_BASH_VARIABLE).filter(|it| !Path::new(it).is_file());
    let get_bash = match wrongly_named {
        Some(path) => format!("Mend {GIT_BASH_VARIABLE}: there is no file {path}"),
        None => format!("Install Git for Windows, or set {GIT_BASH_VARIABLE} to its bash.exe"),
    };
    let found = [Shell::Sh, Shell::Bash, Shell::PowerShell]
        .map(|shell| (shell, Interpreter::on_windows(shell, environment)));
    let finding = |hook: &Hook| {
        let Action::Command(Command { args: None, shell, .. }) = hook.handler.action else {
            return None;
        };
        let (at, event) = (hook.location.clone(), hook.event);
        let remedy = if shell == Shell::PowerShell { "Install PowerShell" } else { &get_bash };
        match &found.iter().find(|(kind, _)| *kind == shell)?.1 {
            Err(error) => Some(Finding::error(
                RULE,
                at,
                format!("this {event} hook cannot run: {error}"),
                remedy,
            )),
            Ok(found) if found.is_powershell && shell == Shell::Sh => Some(Finding::warning(
                RULE,
                at,
                format!(
                    "without Git Bash this {event} hook runs in PowerShell, where a command for sh fails"
                ),
                format!("{remedy}. If it is meant for PowerShell, add \"shell\": \"powershell\""),
            )),
            Ok(_) => None,
        }
    };
    configuration.runnable().filter_map(|hook| finding(hook)).collect()
}

/// The programs that a command looks for on the PATH.
fn programs(command: &Command, hook: &Hook, home: &Path) -> Vec<String> {
    let folder = |variable: &str| {
        let folder = match variable {
            "CLAUDE_PLUGIN_ROOT" => hook.source.root()?,
            "CLAUDE_PROJECT_DIR" => &hook.source.project_dir,
            "HOME" => home,
            _ => return None,
        };
        folder.to_str().map(str::to_owned)
    };
    let words = match &command.args {
        // Lint reports a program with a space in it as a mistake of its own.
        Some(_) if command.text.contains(' ') => Vec::new(),
        Some(_) => vec![hookrig_engine::run::substitute(&command.text, folder)],
        None if command.shell == Shell::PowerShell => vec!["pwsh".to_owned()],
        None => first_words(&command.text, folder),
    };
    let program = |word: String| {
        if word.contains('/') {
            interpreter_of(&hook.source.project_dir.join(word))
        } else {
            Some(word)
        }
    };
    words.into_iter().filter_map(program).collect()
}

fn first_words(text: &str, folder: impl Fn(&str) -> Option<String>) -> Vec<String> {
    let line = shell::parse(text);
    let defines_a_function = text.contains("()") || text.contains("function ");
    if line.is_unsure || defines_a_function || text.contains("PATH=") {
        return Vec::new();
    }
    let words = line.commands.iter().filter_map(|command| match &command.words[..] {
        [first, program, ..] if first.source == "exec" => program.expand(&folder),
        words => words.first()?.expand(&folder),
    });
    words
        .take_while(|word| !END_OF_CERTAINTY.contains(&word.as_str()))
        .filter(|word| word != "exec" && BUILTINS.split(' ').all(|builtin| builtin != word))
        .collect()
}

/// The program of a script that starts with `#!/usr/bin/env PROGRAM`.
fn interpreter_of(script: &Path) -> Option<String> {
    let text = read_text(script).ok()?;
    let mut words = text.lines().next()?.strip_prefix("#!")?.split_whitespace();
    words.next().filter(|program| program.ends_with("/env"))?;
    let program = words.find(|word| !word.starts_with('-') && !word.contains('='))?;
    (!program.contains('/')).then(|| program.to_owned())
}

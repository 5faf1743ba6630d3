//! Decides whether a shell command provably only reads the project. When in doubt, it does not.
//!
//! Everything here is an allow-list: plain syntax, known programs, known flags, and operands that
//! stay inside the project and clear of its secrets.

mod files;
mod flags;
mod git;
pub mod index;
mod patches;
mod programs;
mod repository;
mod settings;

use std::path::Path;

use anyhow::Result;
use hookrig_protocol::{Tool, ToolCall};
use hookrig_rules::shell::{Command, Redirection, Word};

use crate::Project;
use crate::config::Config;
use crate::file::resolved;
use crate::text::is_in;
use files::Files;
use settings::Settings;

pub(crate) const VARIABLE: &str = "HOOKRIG_AUTO_APPROVE";

/// An error means that some settings cannot be read, and they might hold a rule.
pub fn approves(project: &Project, config: &Config, cwd: &Path, call: &ToolCall) -> Result<bool> {
    let Tool::Bash { command: line, .. } = call.tool() else { return Ok(false) };
    if !is_on(project, config) {
        return Ok(false);
    }
    let cwd = resolved(cwd);
    let settings = Settings::load(project, &cwd)?;
    // Any other argument, such as a `cwd` or an `env`, changes what the command means.
    let mut arguments = call.input.as_object().into_iter().flatten();
    let is_plain_call = arguments.all(|(name, value)| {
        is_in("command description timeout run_in_background", name)
            || value.is_null()
            || value == false
    });
    let environment = &project.machine.environment;
    let files = Files { environment, root: &project.root, cwd, settings: &settings };
    Ok(is_plain_call
        && obstacle(project, config, &settings).is_none()
        && !settings.restricts_command(line)
        && only_reads(line, &files))
}

/// Whether anything can be approved in this project, in words for the user.
pub(crate) fn status(project: &Project, config: &Config) -> String {
    if !is_on(project, config) {
        return "off".to_owned();
    }
    match Settings::load(project, &project.root) {
        Ok(settings) => obstacle(project, config, &settings)
            .map_or_else(|| "on".to_owned(), |obstacle| format!("off ({obstacle})")),
        Err(error) => format!("off ({error:#})"),
    }
}

/// Why nothing is approved, though approval has been turned on.
fn obstacle(project: &Project, config: &Config, settings: &Settings) -> Option<&'static str> {
    if config.auto_approve != Some(true) && settings.project_sets_variable {
        Some("the project's settings set the variable; set autoApprove in your own file")
    } else if resolved(&project.machine.places.home).starts_with(&project.root) {
        // Too much in it is private.
        Some("a home folder is no project")
    } else {
        None
    }
}

fn is_on(project: &Project, config: &Config) -> bool {
    config.auto_approve.unwrap_or_else(|| project.machine.is_on(VARIABLE))
}

fn only_reads(source: &str, files: &Files<'_>) -> bool {
    let line = hookrig_rules::shell::parse(source);
    !line.is_unsure
        && !line.commands.is_empty()
        // Comments are off in an interactive zsh, where `#` is a word like any other.
        && !source.split_whitespace().any(|word| word.starts_with('#'))
        && !source.contains(|c: char| c.is_control() && c != '\t' && c != '\n')
        && line.operators.iter().all(|operator| is_in("&& || ; |", operator))
        && line.redirections.iter().all(discards_output)
        && line.commands.iter().all(|command| command_only_reads(command, files).is_some())
}

/// `2>&1` and `>/dev/null`.
fn discards_output(redirection: &Redirection) -> bool {
    let target = redirection.target.as_ref().and_then(Word::fixed);
    matches!(
        (redirection.operator.as_str(), target.as_deref()),
        (">", Some("/dev/null")) | (">&", Some("1" | "2"))
    )
}

fn command_only_reads(command: &Command, files: &Files<'_>) -> Option<()> {
    let (name, words) = command.words.split_first()?;
    let name = name.fixed()?;
    require(command.assignments.is_empty() && !command.in_substitution && !files.shadows(&name))?;
    let mut arguments = Vec::new();
    for word in words {
        // In zsh, `=ls` is the path of a program.
        let text =
            word.literal().filter(|_| !word.has_braces() && !word.source.starts_with('='))?;
        if word.has_glob() {
            // The expansion here is a superset of the shell's, so no word's role may hang on its position.
            require(
                is_in("ls cat wc head tail grep rg du stat file", &name) && word.source == text,
            )?;
            arguments.push(flags::Argument::Glob(files.expand(&text)?));
        } else {
            arguments.push(flags::Argument::Text(text));
        }
    }
    if name == "git" {
        git::only_reads(&arguments, files)
    } else {
        programs::only_reads(&name, &arguments, files)
    }
}

/// Lets a condition end a proof with `?`.
fn require(condition: bool) -> Option<()> {
    condition.then_some(())
}

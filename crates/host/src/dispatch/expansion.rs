//! Turns a command or a skill into the text that the model reads, running its shell lines first.

use std::process::Command;
use std::sync::Arc;
use std::time::Duration;

use hookrig_engine::answer::Decision;
use hookrig_engine::handler::Shell;
use hookrig_engine::hook::Level;
use hookrig_engine::process::{Ending, Output};
use hookrig_engine::prompt_file::{Piece, PromptFile, may_hold_shell_line, pieces};
use hookrig_engine::run::{self, shells::Interpreter};
use hookrig_files::private::create_private_folder;
use hookrig_files::text::shortened;
use hookrig_protocol::{ToolCall, events};
use hookrig_rules::shell::exit_1_is_an_answer;
use serde_json::json;

use super::Dispatch;
use crate::expansion::{Arguments, Placeholders, find};
use crate::payload::fields;
use crate::shell_setup::ShellSetup;
use crate::wire::{Expansion, Invocation, UserNotice};

/// The limits that Claude Code's Bash tool has by default.
const TIME_LIMIT: Duration = Duration::from_mins(2);
const OUTPUT_LIMIT: usize = 30_000;
/// How much of a line a message quotes.
const LINE_SHOWN: usize = 200;

/// A piece of the body with its placeholders and arguments filled in.
enum Filled {
    Text(String),
    Shell(String),
}

impl Dispatch<'_> {
    pub(super) fn expand(&mut self, invocation: &Invocation) -> Expansion {
        let Some(file) = find(self.context.configuration, invocation) else {
            return Expansion::Unknown;
        };
        match self.expand_file(file, invocation) {
            Ok(mut text) => {
                let is_changed = text != file.body();
                if let Some(folder) = file.skill_folder() {
                    text = format!("Base directory for this skill: {}\n\n{text}", folder.display());
                }
                Expansion::Text { text, is_changed }
            }
            Err(cause) => {
                let reason = format!("/{} was not run: {cause}", file.qualified_name());
                // The cause may quote the arguments or a line's output, which stay out of the log.
                self.effects.notices.push(UserNotice::from_hook(&reason));
                Expansion::Block { reason }
            }
        }
    }

    fn expand_file(
        &mut self,
        file: &PromptFile,
        invocation: &Invocation,
    ) -> Result<String, String> {
        let placeholders = Placeholders { file, session_id: &self.context.session.id };
        let filled = self.fill(&placeholders, invocation.command.args.trim());
        // Every line is cleared before the first runs, so that a refusal leaves nothing half done.
        for piece in &filled {
            let Filled::Shell(line) = piece else { continue };
            if let Some(obstacle) = &file.obstacle {
                return Err(format!(
                    "it has shell lines, and {}. {}.",
                    obstacle.reason, obstacle.remedy
                ));
            }
            self.permit_shell_line(line, &placeholders)
                .map_err(|why| format!("its shell line `{}` {why}", shortened(line, LINE_SHOWN)))?;
        }
        if let Some(plugin) =
            file.source.plugin.as_ref().filter(|_| file.text.contains("PLUGIN_DATA"))
        {
            // Whatever needs the folder reports its absence.
            let _ = create_private_folder(&plugin.data);
        }
        let (mut text, mut numbers) = (String::new(), 0_usize..);
        for piece in filled {
            let part = match piece {
                Filled::Text(text) => text,
                Filled::Shell(line) => {
                    let id = format!(
                        "{}:preamble-{}",
                        invocation.id,
                        numbers.next().unwrap_or_default()
                    );
                    match self.objection_of_hooks(&line, id, file, invocation.by_model) {
                        Some(reason) => format!("[not run: blocked by hook: {reason}]"),
                        None => self.run_shell_line(&line)?,
                    }
                }
            };
            text += &part;
        }
        Ok(text)
    }

    fn fill(&mut self, placeholders: &Placeholders<'_>, typed: &str) -> Vec<Filled> {
        let body = placeholders.file.body();
        let arguments = Arguments::new(typed, placeholders.file.header_list("arguments"));
        let (mut all, mut has_place) = (Vec::new(), false);
        for piece in pieces(&body) {
            let (Piece::Text(written) | Piece::Shell(written)) = piece;
            let (filled, is_used) = arguments.fill(written, |rest| placeholders.fill(rest));
            has_place |= is_used;
            all.push(match piece {
                Piece::Text(_) => Filled::Text(filled),
                Piece::Shell(_) if self.context.configuration.settings.skill_shell_is_off => {
                    Filled::Text("[not run: disableSkillShellExecution is set]".to_owned())
                }
                // The shell would take the backticks for a substitution, and run what they hold.
                Piece::Shell(_) if is_used && may_hold_shell_line(typed) => {
                    self.warn(
                        "a shell line was skipped, as the arguments for it hold a shell line.",
                    );
                    Filled::Text("[not run: the arguments hold a shell line]".to_owned())
                }
                Piece::Shell(_) if placeholders.would_run_an_option(written) => {
                    self.warn(
                        "a shell line was skipped, as a plugin option in it holds shell syntax.",
                    );
                    Filled::Text("[not run: a plugin option holds shell syntax]".to_owned())
                }
                Piece::Shell(_) => Filled::Shell(filled),
            });
        }
        if !has_place && !typed.is_empty() {
            all.push(Filled::Text(format!("\n\nARGUMENTS: {typed}")));
        }
        all
    }

    /// Fires PreSkillShellCommand. As in Claude Code, its hooks can only leave a line out.
    fn objection_of_hooks(
        &mut self,
        line: &str,
        id: String,
        file: &PromptFile,
        by_model: bool,
    ) -> Option<String> {
        let source = match file.source.level {
            _ if file.source.plugin.is_some() => "plugin",
            Level::User => "userSettings",
            _ => "projectSettings",
        };
        let merged = self.fire(fields!(events::PreSkillShellCommand {
            call: fields!(ToolCall { name: "Bash", input: json!({"command": line}), id: id }),
            command_name: file.qualified_name(),
            command_source: source.to_owned(),
            invoked_by: if by_model { "claude" } else { "user" }.to_owned(),
        }));
        let is_rewritten =
            merged.updated_input.is_some_and(|it| it.get("command") != Some(&json!(line)));
        match merged.decision {
            Some(Decision::Block(reason) | Decision::Ask(reason)) => Some(reason),
            _ if is_rewritten => Some("a hook cannot change such a line".to_owned()),
            _ => merged.halt,
        }
    }

    fn run_shell_line(&self, line: &str) -> Result<String, String> {
        let context = &self.context;
        let failed =
            |how: String| format!("its shell line `{}` {how}", shortened(line, LINE_SHOWN));
        // Escape may have ended the hooks before they answered, so the line must not start.
        if context.cancel.is_cancelled() {
            return Err(failed("was interrupted.".to_owned()));
        }
        let ShellSetup { variables, path_prefix } = ShellSetup::of(context.configuration);
        let env_files = run::shell_prefix(&self.session_dir());
        let shell = Interpreter::find(Shell::Bash, &context.discovery.environment, &variables)
            .map_err(|error| failed(format!("could not start: {error}.")))?;
        let mut bash = Command::new(shell.program);
        bash.args(shell.flags).arg(format!("exec 2>&1; {path_prefix}{env_files}{line}"));
        bash.current_dir(&context.session.cwd).envs(variables).env("CLAUDECODE", "1");
        bash.env("CLAUDE_CODE_SESSION_ID", &context.session.id);
        let started = context.processes.start(&mut bash).and_then(|mut running| {
            running.feed(&Arc::default())?;
            Ok(running.wait(TIME_LIMIT, &context.cancel, |_| false))
        });
        let Output { ending, stdout, stderr } =
            started.unwrap_or_else(|error| Ending::not_started(&error).into());
        let output = shortened((stdout + &stderr).trim(), OUTPUT_LIMIT).into_owned();
        match ending {
            Ending::Exited(code) if code == 0 || (code == 1 && exit_1_is_an_answer(line)) => {
                Ok(if output.is_empty() { "(no output)".to_owned() } else { output })
            }
            Ending::Exited(code) => Err(failed(format!("exited with {code}.\n{output}"))),
            Ending::TimedOut(limit) => {
                Err(failed(format!("took more than {} s.", limit.as_secs())))
            }
            Ending::Failed(how) | Ending::OutOfResources(how) => Err(failed(format!("{how}."))),
            Ending::Cancelled | Ending::Backgrounded => Err(failed("was interrupted.".to_owned())),
        }
    }
}

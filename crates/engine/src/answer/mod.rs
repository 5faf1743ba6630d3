//! What one hook's exit code and output mean for its event. No I/O.

mod json;
mod unread;
mod verdict;

use std::path::PathBuf;

use hookrig_protocol::{Event, Exit2, PlainText};
use serde_json::{Map, Value};

use crate::handler::{Action, Timing};
use crate::hook::Hook;
use crate::process::{Ending, Output};
use hookrig_files::text::shortened;

pub use json::is_async_marker;

/// How much of a failed hook's stderr the user is shown.
const STDERR_SHOWN: usize = 2000;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Decision {
    Allow,
    Ask(String),
    /// End a headless run without the call.
    Defer,
    /// `defer` in a session with a user, where it does nothing and so gives way to any other answer.
    DeferIgnored,
    /// Deny the call, drop the prompt, or send the agent back to work.
    Block(String),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Notice {
    pub tone: Tone,
    pub text: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tone {
    /// A hook's `systemMessage`.
    Message,
    Failure,
}

/// What one hook asks for. What its event cannot do is left out, and explained in `ignored`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Answer {
    pub decision: Option<Decision>,
    pub updated_input: Option<Map<String, Value>>,
    /// The entries of a PermissionRequest hook's `updatedPermissions`.
    pub updated_permissions: Vec<Value>,
    pub updated_output: Option<Value>,
    /// Counts for MCP tools alone.
    pub updated_mcp_output: Option<Value>,
    /// For the model.
    pub context: Vec<String>,
    /// For the model too: why the hook objects to what has already happened.
    pub objection: Option<String>,
    /// For the compaction summary.
    pub instructions: Option<String>,
    /// `continue: false`, with its `stopReason`.
    pub halt: Option<String>,
    /// For the user.
    pub notices: Vec<Notice>,
    pub watch_paths: Option<Vec<PathBuf>>,
    pub session_title: Option<String>,
    pub initial_user_message: Option<String>,
    pub terminal_sequence: Option<String>,
    /// The model may try a refused call again.
    pub retry: bool,
    /// Output that had no effect, each with the reason, for the hook's author.
    pub ignored: Vec<String>,
}

impl Answer {
    /// Reads the output of a hook that was waited for.
    pub fn read(hook: &Hook, output: &Output) -> Self {
        let mut answer = Self::default();
        let failure = match (&output.ending, &hook.handler.action) {
            (Ending::Exited(_), Action::Prompt(judge) | Action::Agent(judge)) => {
                verdict::read(&mut answer, hook, judge, &output.stdout).err()
            }
            (Ending::Exited(_), Action::Http(_)) if !is_json_or_nothing(&output.stdout) => {
                Some("answered with something other than a JSON object".to_owned())
            }
            (Ending::Exited(code), _) => answer.read_exit(hook, *code, output).err(),
            (Ending::TimedOut(limit), _) => {
                Some(format!("timed out after {} s", limit.as_secs_f64()))
            }
            (Ending::Failed(why), _) => Some(why.clone()),
            (Ending::OutOfResources(why), _) => Some(format!(
                "{why}. The system is short of file descriptors, processes or memory: \
                 end some programs, or raise the limit with ulimit"
            )),
            (Ending::Cancelled | Ending::Backgrounded, _) => None,
        };
        if let Some(failure) = failure {
            let text = format!("{} hook {} {failure}", hook.event, hook.label());
            // A shortage is our failure, and a call must not pass a guard that never saw it.
            let guard_was_kept_out = matches!(output.ending, Ending::OutOfResources(_))
                && matches!(hook.event, Event::PreToolUse | Event::PermissionRequest)
                && hook.handler.timing() == Timing::Awaited;
            if hook.handler.fails_closed || guard_was_kept_out {
                answer.fail_closed(hook.event, text.clone());
            }
            answer.notify(Tone::Failure, text);
        }
        answer
    }

    /// Reads the output of a hook that ran in the background. It decides nothing, and what it has
    /// to say goes to the model.
    pub fn read_late(hook: &Hook, output: &Output) -> Self {
        let read = Self::read(hook, output);
        let decides =
            read.decision.is_some() || read.halt.is_some() || read.updated_input.is_some();
        let Self { mut context, mut notices, terminal_sequence, watch_paths, mut ignored, .. } =
            read;
        context.extend(read.objection);
        if decides {
            ignored.push(
                "an async hook decides nothing, as the agent does not wait for it".to_owned(),
            );
        }
        let messages = notices.iter().filter(|notice| notice.tone == Tone::Message);
        context.extend(messages.map(|notice| notice.text.clone()));
        if output.ending == Ending::Exited(2) && hook.event.facts().exit_2 != Exit2::TellsModel {
            let said =
                [&output.stderr, &output.stdout].into_iter().find(|text| !text.trim().is_empty());
            context.push(complaint(hook, said.map_or("", |text| text)));
            notices.retain(|notice| notice.tone == Tone::Message);
        }
        Self { context, notices, watch_paths, terminal_sequence, ignored, ..Self::default() }
    }

    /// Whether the user is told of something that went wrong.
    pub(crate) fn has_failure(&self) -> bool {
        self.notices.iter().any(|notice| notice.tone == Tone::Failure)
    }

    /// The error says what went wrong, as the rest of a sentence that starts with "the hook".
    fn read_exit(&mut self, hook: &Hook, code: i32, output: &Output) -> Result<(), String> {
        let stdout = output.stdout.trim_start_matches('\u{feff}').trim();
        let is_text = takes_plain_text(hook.event)
            && !hook.handler.fails_closed
            && json::is_plain_text(stdout);
        let parsed = (stdout.starts_with('{') && !is_text).then(|| {
            json::read(hook.event, hook.handler.fails_closed, stdout).map(|it| *self = it)
        });
        if code == 2 {
            if parsed.is_none() && !stdout.is_empty() && output.stderr.trim().is_empty() {
                self.ignored.push(
                    "with exit code 2 the reason is read from stderr, and stdout goes nowhere"
                        .to_owned(),
                );
            }
            self.ignored.extend(parsed.and_then(Result::err));
            self.read_exit_2(hook, &output.stderr);
            return Ok(());
        }
        let could_block = hook.event.facts().exit_2 == Exit2::Blocks && !hook.handler.fails_closed;
        if code == 1 && could_block && self.decision.is_none() {
            self.ignored.push("exit code 1 blocks nothing: to block, exit with 2".to_owned());
        }
        let decides_nothing =
            matches!(parsed, Some(Ok(()))) && self.decision.is_none() && self.halt.is_none();
        // An answer that names another event has had its notice already.
        if decides_nothing
            && could_block
            && !self.has_failure()
            && unread::has_a_misplaced_refusal(stdout)
        {
            let (event, why) = (hook.event, self.ignored.join("; "));
            let text = format!("{event} hook {}: its refusal has no effect: {why}", hook.label());
            self.notify(Tone::Failure, text);
        }
        if code == 0 && stdout.is_empty() && unread::is_a_refusal_alone(&output.stderr) {
            self.report_unread(hook, "it went to stderr: print it on stdout");
        }
        match parsed {
            // JSON counts at any exit code, but a hook that failed has still failed.
            Some(Ok(()))
                if code == 0 || (self.decision.is_some() && !hook.handler.fails_closed) =>
            {
                Ok(())
            }
            Some(Ok(())) if matches!(self.decision, Some(Decision::Block(_))) => Ok(()),
            Some(Err(why)) if code == 0 => Err(why),
            None if code == 0 => {
                self.read_plain_text(hook, stdout);
                Ok(())
            }
            _ => Err(match shortened(output.stderr.trim(), STDERR_SHOWN).as_ref() {
                "" => format!("exited with code {code}"),
                stderr => format!("exited with code {code}: {stderr}"),
            }),
        }
    }

    fn read_exit_2(&mut self, hook: &Hook, stderr: &str) {
        let text = complaint(hook, stderr);
        match hook.event.facts().exit_2 {
            Exit2::TellsUser => self.notify(Tone::Failure, text),
            Exit2::Blocks if matches!(&self.decision, Some(Decision::Block(why)) if !why.is_empty()) =>
                {}
            Exit2::Blocks | Exit2::TellsModel => self.refuse(hook.event, text),
            _ => self.ignored.push(format!("exit code 2 does nothing on {}", hook.event)),
        }
    }

    fn read_plain_text(&mut self, hook: &Hook, text: &str) {
        if text.is_empty() {
            return;
        }
        let event = hook.event;
        let beside = json::side_of_other_text(text)
            .map(|side| format!("other text comes {side} it: send that to stderr"));
        match (unread::diagnose(text, takes_plain_text(event)), beside) {
            (Some(why), _) => self.report_unread(hook, why),
            (None, Some(why)) if json::names_a_decision(text) => self.report_unread(hook, &why),
            (None, Some(why)) => self.ignored.push(format!("the JSON is not read, as {why}")),
            (None, None) if text.starts_with('{') && json::names_a_decision(text) => {
                self.report_unread(hook, "it is not a whole object");
            }
            (None, None) => {}
        }
        match event.facts().plain_text {
            PlainText::Context => self.context.push(text.to_owned()),
            PlainText::Instructions => self.instructions = Some(text.to_owned()),
            _ => self.ignored.push(format!("plain stdout goes nowhere on {event}")),
        }
    }

    /// Tells the user of a decision that has no effect, since its author relies on it.
    fn report_unread(&mut self, hook: &Hook, why: &str) {
        let remark = format!("the JSON is not read, as {why}");
        self.notify(Tone::Failure, format!("{} hook {}: {remark}", hook.event, hook.label()));
        self.ignored.push(remark);
    }

    /// Does what `decision: "block"` does on this event.
    fn refuse(&mut self, event: Event, reason: String) {
        match event.facts().exit_2 {
            Exit2::Blocks => self.decision = Some(Decision::Block(reason)),
            Exit2::TellsModel => self.objection = Some(reason),
            _ => self.ignored.push(format!("{event} cannot be blocked")),
        }
    }

    /// Does what `onFailure: "block"` does on this event.
    fn fail_closed(&mut self, event: Event, reason: String) {
        match event {
            Event::PermissionRequest => self.decision = Some(Decision::Block(reason)),
            // A block would send the agent back to a hook that fails again.
            Event::Stop | Event::SubagentStop => {}
            _ => self.refuse(event, reason),
        }
    }

    fn notify(&mut self, tone: Tone, text: String) {
        self.notices.push(Notice { tone, text });
    }
}

/// Whether the model gets to read what a hook of this event prints.
fn takes_plain_text(event: Event) -> bool {
    matches!(event.facts().plain_text, PlainText::Context | PlainText::Instructions)
}

fn is_json_or_nothing(body: &str) -> bool {
    body.trim_start_matches('\u{feff}').trim().chars().next().is_none_or(|first| first == '{')
}

/// What a hook that exited with 2 said, and who said it.
fn complaint(hook: &Hook, said: &str) -> String {
    let said = Some(said.trim()).filter(|said| !said.is_empty()).unwrap_or("no reason given");
    format!("{} hook {}: {said}", hook.event, hook.label())
}

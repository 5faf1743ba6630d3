//! Claude Code's streaming mode: several turns in one process and one session.

use std::marker::PhantomData;
use std::process::ExitStatus;

use serde_json::{Value, json};

use super::json_lines::JsonLines;
use crate::Stage;
use crate::stage::or_panic;

/// A running `claude -p` that takes its prompts as JSON lines.
pub struct Chat<'stage> {
    lines: JsonLines,
    stage: PhantomData<&'stage Stage>,
}

impl Stage {
    /// Starts Claude Code for several turns.
    #[track_caller]
    pub fn chat(&self) -> Chat<'_> {
        let flags =
            ["-p", "--verbose", "--input-format=stream-json", "--output-format=stream-json"];
        Chat {
            lines: or_panic(JsonLines::start(self, self.agent().args(flags))),
            stage: PhantomData,
        }
    }
}

impl Chat<'_> {
    /// Sends a prompt or a slash command, and returns the `result` message that ends its turn.
    #[track_caller]
    pub fn turn(&mut self, prompt: &str) -> Value {
        self.prompt(prompt);
        self.wait_for(&json!({"type": "result"}))
    }

    /// Sends a prompt, without waiting.
    #[track_caller]
    pub fn prompt(&mut self, prompt: &str) {
        let message = json!({"type": "user", "message": {"role": "user", "content": prompt}});
        or_panic(self.lines.send(&message));
    }

    /// Sends a prompt during a turn, and waits until Claude Code has queued it.
    #[track_caller]
    pub fn queue(&mut self, prompt: &str) {
        self.prompt(prompt);
        // It reads its input in order, and answers this at once.
        let question = json!({"type": "control_request", "request_id": prompt, "request": {"subtype": "mcp_status"}});
        or_panic(self.lines.send(&question));
        self.wait_for(&json!({"type": "control_response", "response": {"request_id": prompt}}));
    }

    /// Waits for the earliest message that fits and that no earlier wait returned.
    #[track_caller]
    pub fn wait_for(&mut self, wanted: &Value) -> Value {
        or_panic(self.lines.claim(wanted))
    }

    /// Ends Claude Code's input and waits for it to exit.
    #[track_caller]
    pub fn close(&mut self) -> ExitStatus {
        or_panic(self.lines.close())
    }
}

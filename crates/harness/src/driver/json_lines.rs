//! A child that is sent JSON lines and answers in them.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::process::{Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow};
use serde_json::Value;
use tempfile::NamedTempFile;

use crate::Stage;
use crate::pattern::fits;
use crate::process::Group;
use crate::stage::check::tail;

pub(super) struct JsonLines {
    child: Group,
    stderr: NamedTempFile,
    incoming: Receiver<Value>,
    messages: Vec<Value>,
    /// The indexes of the messages that no wait has returned yet.
    unclaimed: Vec<usize>,
    limit: Duration,
}

impl JsonLines {
    pub(super) fn start(stage: &Stage, command: &mut Command) -> Result<Self> {
        let stderr = NamedTempFile::new()?;
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(stderr.reopen()?);
        let mut child = Group::spawn(command)?;
        let stdout = child.0.stdout.take().expect("stdout is piped");
        let (sender, incoming) = mpsc::channel();
        thread::spawn(move || {
            // A line that is not JSON is kept as a string, so that a test can see the stray output.
            BufReader::new(stdout).lines().map_while(Result::ok).try_for_each(|line| {
                sender.send(serde_json::from_str(&line).unwrap_or(Value::String(line)))
            })
        });
        let (messages, unclaimed) = (Vec::new(), Vec::new());
        Ok(Self { child, stderr, incoming, messages, unclaimed, limit: stage.limit() })
    }

    pub(super) fn send(&mut self, message: &Value) -> Result<()> {
        let stdin = self.child.0.stdin.as_mut().context("the agent's input is closed")?;
        let sent = stdin.write_all(format!("{message}\n").as_bytes());
        sent.with_context(|| format!("cannot send {message}\n{}", self.account()))
    }

    /// The earliest message that fits and that no earlier wait returned.
    pub(super) fn claim(&mut self, wanted: &Value) -> Result<Value> {
        let deadline = Instant::now() + self.limit;
        let mut position = 0;
        loop {
            if position == self.unclaimed.len() {
                let left = deadline.saturating_duration_since(Instant::now());
                let message = self.incoming.recv_timeout(left).map_err(|why| {
                    anyhow!("no message fits {wanted}: {why}\n{}", self.account())
                })?;
                self.store(message);
            }
            if fits(wanted, &self.messages[self.unclaimed[position]])? {
                return Ok(self.messages[self.unclaimed.remove(position)].clone());
            }
            position += 1;
        }
    }

    /// Every message so far that fits, claimed or not.
    pub(super) fn seen(&mut self, wanted: &Value) -> Result<Vec<Value>> {
        while let Ok(message) = self.incoming.try_recv() {
            self.store(message);
        }
        let mut fitting = Vec::new();
        for message in &self.messages {
            if fits(wanted, message)? {
                fitting.push(message.clone());
            }
        }
        Ok(fitting)
    }

    pub(super) fn close(&mut self) -> Result<ExitStatus> {
        self.child.0.stdin = None;
        let status = self.child.wait(self.limit);
        status.with_context(|| format!("the agent did not end\n{}", self.account()))
    }

    pub(super) fn pid(&self) -> u32 {
        self.child.0.id()
    }

    pub(super) fn stderr(&self) -> String {
        String::from_utf8_lossy(&fs::read(&self.stderr).unwrap_or_default()).into_owned()
    }

    fn store(&mut self, message: Value) {
        self.unclaimed.push(self.messages.len());
        self.messages.push(message);
    }

    fn account(&self) -> String {
        let recent = &self.messages[self.messages.len().saturating_sub(15)..];
        let lines: Vec<_> =
            recent.iter().map(|message| format!("  {:.240}", message.to_string())).collect();
        format!("the last messages:\n{}\nstderr: {}", lines.join("\n"), tail(&self.stderr()))
    }
}

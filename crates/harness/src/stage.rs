//! One case's world: its scratch folders, its model and network, and what has happened there.

pub(crate) mod check;
mod launch;
mod layout;
mod set_up;

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use serde_json::Value;
use tempfile::TempDir;

use self::check::{json_records, tail};
use crate::case::{Case, Check, Placeholders, Turn};
use crate::model::Model;
use crate::network::Network;
use crate::process::{Finished, Living, finish, kill_all_with, living_with, wait_until};
use crate::{Host, Rig};

/// A scratch root with `home/`, `project/` and `log/`, served by a scripted model.
///
/// Paths given to its methods are relative to that root, and programs start in `project/`. Those
/// that still run when it is dropped are killed.
pub struct Stage {
    rig: Rig,
    case: Case,
    placeholders: Placeholders,
    root: PathBuf,
    program: PathBuf,
    tool_folders: Vec<PathBuf>,
    output: Mutex<String>,
    network: Network,
    model: Model,
    // Last, since the model needs its socket to shut down.
    folder: TempDir,
}

impl Stage {
    /// Runs the case's turns and checks, and returns what went wrong.
    #[must_use]
    pub fn play(&self) -> Vec<String> {
        let played = self.case.turns.iter().try_for_each(|turn| match turn {
            Turn::Plain(prompt) | Turn::Prompt { prompt, resume: false } => {
                self.try_print(&["-p", prompt]).map(drop)
            }
            Turn::Prompt { prompt, resume: true } => {
                self.try_print(&["--continue", "-p", prompt]).map(drop)
            }
            Turn::Shell { shell } => self.try_shell(shell).map(|ran| self.note(&ran.output())),
        });
        let mut faults = match played {
            Ok(()) => self.faults(&self.case.expect),
            Err(error) => return vec![format!("{error:#}")],
        };
        if !faults.is_empty() {
            faults.push(format!("the output was {}", tail(&self.output())));
        }
        faults
    }

    /// Runs the agent once in print mode, in a new session.
    #[track_caller]
    pub fn print(&self, prompt: &str) -> Finished {
        or_panic(self.try_print(&["-p", prompt]))
    }

    /// Runs a line of bash, which must succeed.
    #[track_caller]
    pub fn shell(&self, line: &str) -> Finished {
        or_panic(self.try_shell(line))
    }

    /// Panics unless each of these checks, a JSON array as in a case's `expect`, holds now.
    #[track_caller]
    pub fn expect(&self, checks: &Value) {
        self.expect_within(Duration::ZERO, checks);
    }

    /// Waits until all of these checks hold, and panics if the case's `seconds` pass first.
    #[track_caller]
    pub fn wait_for(&self, checks: &Value) {
        self.expect_within(self.limit(), checks);
    }

    /// The stage's living processes whose command line has this text in it.
    pub fn running(&self, text: &str) -> Vec<Living> {
        let mut all = living_with(&self.path("home")).expect("this test needs /proc");
        all.retain(|process| process.command.contains(text));
        all
    }

    /// Waits until there is such a process.
    #[track_caller]
    pub fn wait_for_running(&self, text: &str) {
        assert!(wait_until(self.limit(), || !self.running(text).is_empty()), "no {text:?} runs");
    }

    /// Waits until there is no such process. With an empty text, that is no process at all.
    #[track_caller]
    pub fn wait_for_none_running(&self, text: &str) {
        let are_gone = wait_until(self.limit(), || self.running(text).is_empty());
        assert!(are_gone, "left running: {:#?}", self.running(text));
    }

    /// Kills the processes with this text, and waits until their parent has learnt of it. A process
    /// stops counting as running a little earlier, when the parent may still send it work.
    pub fn kill_and_await_reaping(&self, text: &str) {
        for process in self.running(text) {
            process.kill();
            let is_reaped = || !Path::new(&format!("/proc/{}", process.pid)).exists();
            assert!(wait_until(self.limit(), is_reaped), "not reaped: {process:?}");
        }
    }

    /// Lets the model send the answers marked `"hold": name`, now and from now on.
    pub fn release(&self, name: &str) {
        self.model.release(name);
    }

    /// The requests so far: of `main`, a side script, an http path, or `other` for the unclaimed.
    #[track_caller]
    pub fn requests(&self, of: &str) -> Vec<Value> {
        or_panic(self.model.requests(of))
    }

    /// All that the setup and the print runs have printed.
    pub fn output(&self) -> String {
        self.output.lock().expect("no thread panics with the output's lock").clone()
    }

    /// The scratch root.
    pub fn root(&self) -> &Path {
        &self.root
    }

    /// The absolute form of a path.
    pub fn path(&self, path: &str) -> PathBuf {
        self.root.join(path)
    }

    /// A file's text.
    #[track_caller]
    pub fn read(&self, path: &str) -> String {
        or_panic(fs::read_to_string(self.path(path)).with_context(|| format!("cannot read {path}")))
    }

    /// The JSON values in a file, such as the payloads that a hook appended to it.
    #[track_caller]
    pub fn records(&self, path: &str) -> Vec<Value> {
        or_panic(json_records(&self.read(path)))
    }

    /// Writes a file as a case's `files` would.
    #[track_caller]
    pub fn write(&self, path: &str, content: &Value) {
        or_panic(layout::write(&self.path(path), &self.placeholders.fill_json(content)));
    }

    /// The agent that runs here.
    pub fn host(&self) -> Host {
        self.rig.host
    }

    pub(crate) fn model(&self) -> &Model {
        &self.model
    }

    pub(crate) fn limit(&self) -> Duration {
        self.case.limit()
    }

    pub(crate) fn try_shell(&self, line: &str) -> Result<Finished> {
        let line = self.placeholders.fill(line);
        let ran = finish(self.command("bash").args(["-c", &line]), self.limit());
        let ran = ran.with_context(|| format!("`{line}`"))?;
        ensure!(
            ran.status.success(),
            "`{line}` ended with {}: {}",
            ran.status,
            tail(&ran.output())
        );
        Ok(ran)
    }

    fn try_print(&self, args: &[&str]) -> Result<Finished> {
        let ran = finish(self.agent().args(args), self.limit()).context("the agent")?;
        self.note(&ran.output());
        // An exit code may be what the case is about, but a signal is a crash.
        ensure!(
            ran.status.code().is_some(),
            "the agent died of {}: {}",
            ran.status,
            tail(&ran.output())
        );
        Ok(ran)
    }

    fn note(&self, printed: &str) {
        self.output.lock().expect("no thread panics with the output's lock").push_str(printed);
    }

    fn faults(&self, checks: &[Check]) -> Vec<String> {
        let mut faults: Vec<_> = checks.iter().filter_map(|check| check.fault(self)).collect();
        faults.extend(fs::read_to_string(self.path(layout::GAVE_UP)));
        faults
    }

    #[track_caller]
    fn expect_within(&self, limit: Duration, checks: &Value) {
        let checks = Vec::<Check>::deserialize(self.placeholders.fill_json(checks));
        let checks = or_panic(checks.context("bad checks"));
        let mut faults = Vec::new();
        let held = wait_until(limit, || {
            faults = self.faults(&checks);
            faults.is_empty()
        });
        assert!(held, "on {}:\n{}", self.host().name(), faults.join("\n"));
    }
}

impl Drop for Stage {
    fn drop(&mut self) {
        kill_all_with(&self.path("home"));
        if self.rig.keep || thread::panicking() {
            self.folder.disable_cleanup(true);
            let _ = layout::write(&self.path("requests.json"), &self.model.all_requests());
            let _ = fs::write(self.path("output.txt"), self.output());
        }
        if thread::panicking() {
            eprintln!("kept {}", self.root.display());
        }
    }
}

#[track_caller]
pub(crate) fn or_panic<T>(result: Result<T>) -> T {
    match result {
        Ok(value) => value,
        Err(error) => panic!("{error:#}"),
    }
}

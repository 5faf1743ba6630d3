//! The host half's commands, through the binary and with no agent.

mod doctor;
mod install;
mod limits;
mod plugins;
mod saved;
mod trust;

use std::fs;
use std::path::PathBuf;
use std::process::{Command, Output};

use serde_json::{Value, json};

const USER: &str = "home/.claude/settings.json";
const PROJECT: &str = "project/.claude/settings.json";

/// A scratch home and repository.
struct Scratch {
    _folder: tempfile::TempDir,
    root: PathBuf,
}

impl Scratch {
    fn new(files: &Value) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let scratch = Self { root: folder.path().canonicalize().unwrap(), _folder: folder };
        for name in ["home", "project/.git"] {
            fs::create_dir_all(scratch.path(name)).unwrap();
        }
        for (name, content) in files.as_object().unwrap() {
            scratch.write(name, content);
        }
        scratch
    }

    fn path(&self, name: &str) -> PathBuf {
        self.root.join(name)
    }

    fn write(&self, name: &str, content: &Value) {
        let text = content.as_str().map_or_else(|| format!("{content:#}"), str::to_owned);
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), text.replace("<<root>>", self.root.to_str().unwrap())).unwrap();
    }

    fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_hookrig"));
        command.env_clear().env("HOME", self.path("home")).current_dir(self.path("project"));
        command.args(line.split_whitespace());
        command
    }

    #[track_caller]
    fn run(&self, line: &str) -> String {
        stdout(&mut self.command(line))
    }

    /// Runs a command that must fail with 1, and gives its stderr.
    #[track_caller]
    fn fail(&self, line: &str) -> String {
        let Output { status, stderr, .. } = self.command(line).output().unwrap();
        assert_eq!(status.code(), Some(1), "hookrig {line}");
        String::from_utf8(stderr).unwrap()
    }

    fn doctor(&self) -> Value {
        self.doctor_in("project")
    }

    fn doctor_in(&self, folder: &str) -> Value {
        serde_json::from_str(&stdout(self.command("doctor --json").current_dir(self.path(folder))))
            .unwrap()
    }
}

#[track_caller]
fn stdout(command: &mut Command) -> String {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

/// Settings with these commands on Stop.
fn on_stop(commands: &[&str]) -> Value {
    let handlers: Vec<_> =
        commands.iter().map(|command| json!({"type": "command", "command": command})).collect();
    json!({"hooks": {"Stop": [{"hooks": handlers}]}})
}

/// One field of each item of a list.
fn column<'a>(list: &'a Value, field: &str) -> Vec<&'a str> {
    list.as_array().into_iter().flatten().map(|item| item[field].as_str().unwrap()).collect()
}

/// The commands that run on Stop, by the doctor's report.
fn running(report: &Value) -> Vec<&str> {
    column(&report["hooks"]["Stop"], "summary")
}

//! Starts the real agent, and asks the extension in it for its report.

use std::fs::{self, File};
use std::io;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::thread;
use std::time::{Duration, Instant};

use serde_json::Value;

use crate::discovery::Discovery;
use crate::host::MISSING_ABILITY;

/// An extension that keeps a command which nobody has registered from reaching a model.
const HELPER: &str = include_str!("../../../../extension/live-doctor.ts");
/// The model that the helper registers.
const MODEL: &str = "hookrig-doctor/offline";
/// The file that the helper writes if no extension has hookrig's command.
const NOT_LOADED: &str = "not-loaded";
const POLL_INTERVAL: Duration = Duration::from_millis(20);
const LINES_QUOTED: usize = 12;

/// The extension's report, in both forms.
pub struct Answer {
    pub json: Value,
    pub text: String,
}

#[derive(Debug, thiserror::Error)]
pub enum LiveError {
    #[error("`{0}` is not on the PATH")]
    NoProgram(String),
    #[error("cannot run the agent: {0}")]
    Io(#[from] io::Error),
    #[error("{host} did not load hookrig, so it runs no hook in this folder{said}")]
    NotLoaded { host: &'static str, said: String },
    #[error(
        "hookrig did not answer within {seconds} s. Another extension or an MCP server may be holding up {host}'s start; --timeout allows more{said}"
    )]
    TimedOut { host: &'static str, seconds: u64, said: String },
    #[error("hookrig did not answer, as {host} failed ({status}){said}")]
    Failed { host: &'static str, status: ExitStatus, said: String },
    #[error(
        "hookrig did not answer. Its engine may not start, or another bridge for hooks may have taken /{command}{said}"
    )]
    NoAnswer { command: String, said: String },
}

impl Answer {
    /// What this version of the agent lacks that the user's guards need.
    pub fn lacking(&self) -> Vec<&str> {
        let warnings = self.json["warnings"].as_array().into_iter().flatten();
        warnings
            .filter(|it| it["rule"] == MISSING_ABILITY && it["severity"] == "error")
            .filter_map(|it| it["message"].as_str())
            .collect()
    }
}

pub fn ask(discovery: &Discovery, limit: Duration) -> Result<Answer, LiveError> {
    let (host, command) = (discovery.host.name(), discovery.slash_command());
    let scratch = tempfile::Builder::new().prefix("hookrig-doctor-").tempdir()?;
    let file = |name: &str| scratch.path().join(name);
    let (program, helper) = (host.to_lowercase(), file("hookrig-doctor.ts"));
    fs::write(&helper, HELPER)?;
    let mut agent = Command::new(discovery.environment.program(&program).unwrap_or(program.into()));
    agent.args(discovery.host.offline_flags(scratch.path())?).arg("--extension").arg(helper);
    // In print mode, a slash command alone starts no session and so fires no hook.
    agent.args(["--model", MODEL, "--no-session", "-p"]);
    agent.current_dir(&discovery.start).env("HOOKRIG_DOCTOR_COMMAND", command);
    agent.args([format!("/{command} doctor --json"), format!("/{command} doctor")]);
    if discovery.approximate {
        agent.env("HOOKRIG_APPROXIMATE", "1");
    }
    // Files, because an MCP server that inherited a pipe could keep it open after the agent has gone.
    agent
        .stdin(Stdio::null())
        .stdout(File::create(file("out"))?)
        .stderr(File::create(file("err"))?);
    let mut child = agent.spawn().map_err(|error| match error.kind() {
        io::ErrorKind::NotFound => LiveError::NoProgram(agent.get_program().display().to_string()),
        _ => error.into(),
    })?;
    let status = wait(&mut child, limit)?;

    let read = |name| fs::read(file(name)).map(|it| String::from_utf8_lossy(&it).into_owned());
    if let Some(answer) = find_answer(&read("out")?) {
        return Ok(answer);
    }
    let said = quotation(host, &read("err")?);
    Err(match status {
        _ if file(NOT_LOADED).exists() => LiveError::NotLoaded { host, said },
        None => LiveError::TimedOut { host, seconds: limit.as_secs(), said },
        Some(status) if !status.success() => LiveError::Failed { host, status, said },
        Some(_) => LiveError::NoAnswer { command: command.to_owned(), said },
    })
}

/// Gives nothing if the time ran out. The child is then killed.
fn wait(child: &mut Child, limit: Duration) -> io::Result<Option<ExitStatus>> {
    let started = Instant::now();
    while started.elapsed() < limit {
        if let Some(status) = child.try_wait()? {
            return Ok(Some(status));
        }
        thread::sleep(POLL_INTERVAL);
    }
    child.kill()?;
    child.wait().map(|_| None)
}

/// The JSON report and the text after it. Other extensions may have printed before them.
fn find_answer(output: &str) -> Option<Answer> {
    output.match_indices("{\n").find_map(|(start, _)| {
        let mut values = serde_json::Deserializer::from_str(&output[start..]).into_iter::<Value>();
        let json = values.next()?.ok().filter(|json| json["will_not_run"].is_array())?;
        let rest = &output[start + values.byte_offset()..];
        Some(Answer { json, text: rest[rest.find("hookrig ")?..].to_owned() })
    })
}

/// The end of the agent's stderr, to follow an error message.
fn quotation(host: &str, stderr: &str) -> String {
    let mut lines: Vec<_> = stderr.lines().filter(|line| !line.trim().is_empty()).collect();
    // Print mode writes this as it begins, whatever follows.
    lines.retain(|line| *line != "Working...");
    lines.dedup();
    match &lines[lines.len().saturating_sub(LINES_QUOTED)..] {
        [] => String::new(),
        last => format!(". {host} said:\n  {}", last.join("\n  ")),
    }
}

//! The log of what fired in live sessions, and the recorded events that can be replayed.
//!
//! Payloads can hold secrets, and so can a hook's output, which often quotes them. An [`Entry`]
//! holds neither. A [`Recording`] holds a payload, and is made only on request.

mod ring;
mod writer;

use std::collections::BTreeSet;
use std::hash::{BuildHasher, RandomState};
use std::io;
use std::path::{Path, PathBuf};
use std::time::{SystemTime, UNIX_EPOCH};

use hookrig_protocol::Event;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::answer::Decision;
use crate::configuration::Configuration;
use crate::permissions::{Behavior, DeclaredRule};
use crate::process::Ending;
use crate::run::Run;
use hookrig_files::disk::canonical;
use hookrig_files::text::shortened;

pub use ring::{Batch, Cursor, Ring};
pub use writer::{Firing, Journal, RECORD_VARIABLE};

/// The most characters of a command, a subject or a remark that an entry keeps.
const TEXT_KEPT: usize = 200;
const REMARKS_KEPT: usize = 3;

/// The log of this state folder.
pub fn entries(state: &Path) -> Ring<Entry> {
    Ring::new(&state.join("log"), "runs", 2 << 20)
}

/// The recorded events of this state folder.
pub fn recordings(state: &Path) -> Ring<Recording> {
    Ring::new(&state.join("log"), "payloads", 16 << 20)
}

/// The warnings that users were given. They have files of their own, since earlier releases and
/// readers of `hookrig log --json` take every line of the other log for a hook's run.
pub fn warnings(state: &Path) -> Ring<Warning> {
    Ring::new(&state.join("log"), "warnings", 256 << 10)
}

/// Deletes the log and every recorded event.
pub fn clear(state: &Path) -> io::Result<()> {
    recordings(state).clear().and(entries(state).clear()).and(warnings(state).clear())
}

/// One hook's run, or one rule's decision. It is also a line of `hookrig log --json`, so fields may only be added.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Entry {
    /// Shared by the hooks of one firing, and by its recording.
    pub id: String,
    /// When the event fired, in milliseconds since 1970.
    pub time_ms: u64,
    pub session: String,
    pub project: String,
    pub event: Event,
    /// What matchers were tried on, such as the tool's name.
    pub subject: Option<String>,
    /// As `hookrig doctor` shows it.
    pub hook: String,
    pub summary: String,
    pub plugin: Option<String>,
    pub decision: DecisionKind,
    /// `continue: false`.
    pub halt: bool,
    pub exit_code: Option<i32>,
    pub trouble: Option<FailureKind>,
    pub elapsed_ms: f64,
    /// Nothing waited for it.
    pub background: bool,
    pub context_bytes: usize,
    /// Why some of its output had no effect.
    pub ignored: Vec<String>,
    /// Whether the event was recorded.
    pub recorded: bool,
    /// The agent that it fired in.
    #[serde(default = "first_host")]
    pub host: String,
    /// Set when a permission rule decided, and no hook: the rule, its list and its file.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rule: Option<String>,
}

/// One of hookrig's own warnings. It is also a line of `hookrig log --warnings --json`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Warning {
    pub id: String,
    /// When it was given, in milliseconds since 1970.
    pub time_ms: u64,
    pub session: String,
    pub project: String,
    pub text: String,
    /// The agent that gave it.
    #[serde(default = "first_host")]
    pub host: String,
}

/// The lines that name no agent are from a release that knew only this one.
fn first_host() -> String {
    "OMP".to_owned()
}

impl Warning {
    pub fn is_of(&self, configuration: &Configuration) -> bool {
        canonical(&configuration.project_dir) == canonical(Path::new(&self.project))
    }
}

/// A decision without its reason.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum DecisionKind {
    None,
    Allow,
    Ask,
    Defer,
    #[serde(alias = "deny")]
    Block,
}

/// What went wrong with a run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum FailureKind {
    Failed,
    TimedOut,
    Cancelled,
}

/// All that it takes to fire an event again.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Recording {
    pub id: String,
    /// The folder that the agent was started in.
    pub start: PathBuf,
    pub event: Event,
    pub payload: Value,
    pub aliases: Vec<String>,
    /// The host's name for the tool.
    pub tool: Option<String>,
    /// The files of the skills that were loaded.
    pub skills: Vec<PathBuf>,
    pub agent: Option<String>,
    /// The agent that it fired in.
    #[serde(default = "first_host")]
    pub host: String,
    /// The agent's flags that bear on which hooks load, in a form that only its host reads.
    #[serde(default)]
    pub flags: Value,
}

impl Entry {
    /// Whether it fired in this project, or for the project around it whose hooks still hold here.
    pub fn is_of(&self, configuration: &Configuration) -> bool {
        let of_hooks = configuration.hooks.iter().map(|hook| &hook.source.project_dir);
        let folders: BTreeSet<_> = of_hooks.chain([&configuration.project_dir]).collect();
        // An agent that was started through a link may know the folder by another path.
        let project = canonical(Path::new(&self.project));
        folders.into_iter().any(|folder| canonical(folder) == project)
    }

    fn new(firing: &Firing, run: &Run, background: bool) -> Self {
        let Run { hook, elapsed, output, answer } = run;
        let kept = |text: &str| shortened(text, TEXT_KEPT).into_owned();
        Self {
            id: firing.id.clone(),
            time_ms: firing.time_ms,
            session: kept(&firing.session),
            project: hook.source.project_dir.to_string_lossy().into_owned(),
            event: hook.event,
            subject: firing.subject.as_deref().map(kept),
            hook: hook.id().to_owned(),
            summary: kept(&hook.handler.action.summary()),
            plugin: hook.source.plugin.as_ref().map(|plugin| kept(&plugin.name)),
            decision: DecisionKind::of(answer.decision.as_ref()),
            halt: answer.halt.is_some(),
            exit_code: if let Ending::Exited(code) = output.ending { Some(code) } else { None },
            trouble: FailureKind::of(run),
            elapsed_ms: (elapsed.as_secs_f64() * 1e5).round() / 100.0,
            background,
            context_bytes: answer.context.iter().chain(&answer.objection).map(String::len).sum(),
            ignored: answer.ignored.iter().take(REMARKS_KEPT).map(|text| kept(text)).collect(),
            recorded: firing.recorded,
            host: firing.host.to_owned(),
            rule: None,
        }
    }

    fn of_rule(firing: &Firing, project: &Path, behavior: Behavior, rule: &DeclaredRule) -> Self {
        let kept = |text: &str| shortened(text, TEXT_KEPT).into_owned();
        Self {
            id: firing.id.clone(),
            time_ms: firing.time_ms,
            session: kept(&firing.session),
            project: project.to_string_lossy().into_owned(),
            event: Event::PreToolUse,
            subject: firing.subject.as_deref().map(kept),
            hook: rule.id(),
            summary: kept(rule.text()),
            plugin: None,
            decision: behavior.into(),
            halt: false,
            exit_code: None,
            trouble: None,
            elapsed_ms: 0.0,
            background: false,
            context_bytes: 0,
            ignored: Vec::new(),
            recorded: firing.recorded,
            host: firing.host.to_owned(),
            rule: Some(shortened(&rule.label(), 5 * TEXT_KEPT).into_owned()),
        }
    }
}

impl From<Behavior> for DecisionKind {
    fn from(behavior: Behavior) -> Self {
        match behavior {
            Behavior::Allow => Self::Allow,
            Behavior::Ask => Self::Ask,
            Behavior::Deny => Self::Block,
        }
    }
}

impl DecisionKind {
    pub fn of(decision: Option<&Decision>) -> Self {
        match decision {
            None => Self::None,
            Some(Decision::Allow) => Self::Allow,
            Some(Decision::Ask(_)) => Self::Ask,
            Some(Decision::Defer | Decision::DeferIgnored) => Self::Defer,
            Some(Decision::Block(_)) => Self::Block,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::None => "none",
            Self::Allow => "allow",
            Self::Ask => "ask",
            Self::Defer => "defer",
            Self::Block => "block",
        }
    }
}

impl FailureKind {
    pub fn of(run: &Run) -> Option<Self> {
        match run.output.ending {
            Ending::TimedOut(_) => Some(Self::TimedOut),
            Ending::Cancelled => Some(Self::Cancelled),
            _ => run.answer.has_failure().then_some(Self::Failed),
        }
    }
}

/// Milliseconds since 1970.
pub fn now_ms() -> u64 {
    let since = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default();
    since.as_millis().try_into().unwrap_or(u64::MAX)
}

/// Eight hexadecimal digits, drawn at random.
pub fn random_id() -> String {
    format!("{:08x}", RandomState::new().hash_one(()) >> 32)
}

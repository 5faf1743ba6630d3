//! The JSON lines between the extension and `hookrig serve`.
//!
//! Both ends are of one version, so the wire is no public interface. A request carries all that
//! the engine needs to know of its session, so an engine that was restarted has lost nothing.

mod effects;
mod event;
mod reply;
mod view;

use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use serde_json::Value;
use ts_rs::TS;

pub use self::effects::*;
pub use self::event::*;
pub use self::reply::*;
pub use self::view::*;
pub use crate::shell_setup::ShellSetup;

pub const VERSION: &str = env!("CARGO_PKG_VERSION");

#[derive(Debug, Deserialize, TS)]
#[serde(rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum ToEngine {
    /// Opens the workspace of a folder, or says what has changed about it.
    Configure {
        workspace: PathBuf,
        host: HostFacts,
        /// The last state that an engine asked to have remembered for this folder.
        #[serde(default)]
        #[ts(type = "unknown")]
        remembered: Value,
    },
    Request(Box<Request>),
    /// What a session's history has gained. It follows its request, so that hooks start meanwhile.
    Transcript {
        update: Option<TranscriptUpdate>,
        /// It ends what a request announced with `transcriptFollows`.
        completes: bool,
    },
    /// Nobody waits for this request any more.
    Cancel {
        id: u32,
    },
    /// The answer to a [`HostRequest`].
    Answer {
        id: u32,
        #[ts(type = "unknown")]
        value: Value,
        error: Option<String>,
    },
    /// A session is over: end its background hooks.
    Close {
        session: u32,
    },
    /// The user has been given these warnings, which belong in the log.
    Warned {
        workspace: PathBuf,
        session: String,
        texts: Vec<String>,
    },
    /// The engine has been silent for a while. The thread that reads this answers it at once, so
    /// that thread must never wait for a hook or for the user.
    Ping,
    /// The agent is leaving in good order. Input that ends without this means that it died.
    Shutdown,
}

#[derive(Debug, Serialize, TS)]
#[serde(tag = "type", rename_all = "camelCase")]
#[expect(clippy::large_enum_variant, reason = "each message is handled once, and none is kept")]
pub enum ToExtension {
    /// Always the first line.
    Hello {
        version: String,
    },
    /// The answer to a `ping`.
    Pong,
    /// Replaces what was said of the workspace before, quiet tools included.
    Interest(Interest),
    /// While a workspace rests, its interest may be out of date, so every event is worth a message.
    Resting {
        workspace: PathBuf,
        #[serde(rename = "isResting")]
        is_resting: bool,
    },
    /// Keep this for the workspace's next `configure`, so that a restart loses nothing.
    Remember {
        workspace: PathBuf,
        #[ts(type = "unknown")]
        state: Value,
    },
    /// The workspace cannot be opened at all.
    Unusable {
        workspace: PathBuf,
        message: String,
    },
    Reply {
        id: u32,
        /// Its type is the one that [`Replies`] gives for the request's event.
        #[ts(type = "unknown")]
        reply: Reply,
        effects: Effects,
    },
    /// Send this as the `state` of the session's later requests.
    State {
        session: u32,
        #[ts(type = "unknown")]
        state: Value,
    },
    /// The engine could not serve this request.
    Failure {
        id: u32,
        message: String,
    },
    /// Effects outside any request. Without a session, they are warnings for everyone.
    Late {
        session: Option<u32>,
        effects: Effects,
    },
    HostRequest {
        id: u32,
        /// The extension's request that it serves, which tells whose session it is about.
        request: Option<u32>,
        body: HostRequest,
    },
    /// All that is wrong in a folder now, or without one, in every folder. It replaces the last
    /// such list. Each session hears a warning once for as long as it stays on the list.
    Warnings {
        workspace: Option<PathBuf>,
        texts: Vec<String>,
    },
    /// Stop working on a host request.
    Abandon {
        id: u32,
    },
    /// A hook's process group, for the extension to kill should the engine die.
    Started {
        pid: u32,
    },
    Ended {
        pid: u32,
    },
    /// Says which hooks are running, until the next such message or the request's reply.
    Status {
        request: u32,
        status: Option<Status>,
    },
}

/// What only code inside the agent can know.
#[derive(Clone, Debug, Default, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct HostFacts {
    pub version: String,
    pub pid: u32,
    /// There is a user who can be asked.
    pub interactive: bool,
    /// `--approximate` was given.
    pub approximate: bool,
    /// The agent itself says that the project is not trusted.
    pub distrusts_project: bool,
    /// Whatever else this host's own code wants to know.
    #[ts(type = "unknown")]
    pub details: Value,
}

#[derive(Debug, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Request {
    pub id: u32,
    pub session: Session,
    /// The latest `state` that an engine sent for the session.
    #[serde(default)]
    #[ts(type = "unknown")]
    pub state: Value,
    /// No hook gets its input before the `transcript` that `completes` this.
    #[serde(default)]
    pub transcript_follows: bool,
    pub event: HostEvent,
}

#[derive(Clone, Debug, Default, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Session {
    /// The extension's number for it. A new one after each switch.
    pub key: u32,
    pub workspace: PathBuf,
    pub cwd: PathBuf,
    /// Where the top-level session began, if not in `cwd`. Its transcript stays with that project.
    #[ts(optional)]
    pub start_dir: Option<PathBuf>,
    /// The top-level session's id and file, also in a subagent.
    pub id: String,
    pub file: Option<PathBuf>,
    pub agent: Option<Subagent>,
    pub prompt_id: Option<String>,
    pub model: Option<String>,
    pub context_window: Option<u32>,
    /// The host's name for how hard the model thinks.
    #[ts(optional)]
    pub effort: Option<String>,
    #[ts(optional)]
    pub title: Option<String>,
    /// The host's own name for its way to approve calls.
    pub approval_mode: Option<String>,
    /// The skills and commands loaded so far.
    pub skills: Vec<Skill>,
    /// How many tool calls it has made, also of tools that no hook concerns.
    pub tool_calls: u32,
}

impl Session {
    /// The host's name for the type of the subagent, in a subagent.
    pub fn agent_type(&self) -> Option<&str> {
        self.agent.as_ref()?.kind.as_deref()
    }
}

#[derive(Clone, Debug, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Subagent {
    pub id: String,
    /// The host's name for its definition.
    pub kind: Option<String>,
    /// A hook of the type `agent` started it.
    pub is_for_a_hook: bool,
}

#[derive(Clone, Debug, Deserialize, TS)]
pub struct Skill {
    pub name: String,
    /// A host may not say where a command's file is.
    pub file: Option<PathBuf>,
}

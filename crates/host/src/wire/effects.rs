//! What the engine asks of the extension.

use std::path::PathBuf;

use hookrig_engine::run::HostCall;
use hookrig_protocol::Event;
use serde::Serialize;
use serde_json::Value;
use ts_rs::TS;

use super::{HostEvent, Sections};

/// Which events are worth a message.
#[derive(Clone, Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Interest {
    pub workspace: PathBuf,
    /// Counts reloads, so that an `unhooked` from before one is not believed.
    pub generation: u32,
    #[ts(type = "HookEvent[]")]
    pub events: Vec<Event>,
    /// Whether there is a hook that could read the transcript. Permission rules do not.
    pub wants_transcript: bool,
    /// Whatever else this host's extension wants to know.
    #[ts(type = "unknown")]
    #[serde(skip_serializing_if = "Value::is_null")]
    pub details: Value,
    pub shell: super::ShellSetup,
}

/// What any event may bring about, beside its own reply.
#[derive(Clone, Debug, Default, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Effects {
    /// Reminders for the model's next request.
    pub context: Vec<String>,
    /// Start a turn for the context, if none is under way.
    pub wake: bool,
    /// End the turn before the next request.
    pub ends_turn: bool,
    pub notices: Vec<UserNotice>,
    /// Shell code to run before each Bash call. Empty removes it.
    pub shell_prefix: Option<String>,
    pub session_title: Option<String>,
    pub terminal_sequence: String,
    /// A prompt that was blocked, for the user to edit and send again.
    pub returned_prompt: Option<String>,
}

#[derive(Clone, Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct UserNotice {
    pub is_warning: bool,
    /// The text holds a hook's output, which may be secret and so stays out of the log.
    pub quotes_hook: bool,
    /// It repeats what a hook has told the model.
    #[serde(skip)]
    pub is_objection: bool,
    /// Safe for a terminal.
    pub text: String,
}

impl UserNotice {
    pub fn warning(text: &str) -> Self {
        let text = hookrig_files::text::printable(text).into_owned();
        Self { is_warning: true, quotes_hook: false, is_objection: false, text }
    }

    pub fn message(text: &str) -> Self {
        Self { is_warning: false, ..Self::warning(text) }
    }

    pub fn from_hook(text: &str) -> Self {
        Self { quotes_hook: true, ..Self::warning(text) }
    }
}

/// Work that only code inside the agent can do.
#[derive(Clone, Debug, Serialize, TS)]
#[serde(tag = "type", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum HostRequest {
    /// Ends when a dialog could be shown. In an editor, that is from the first prompt on.
    AwaitUser,
    /// Gives whether the user said yes.
    Confirm { title: String, message: String, sections: Sections },
    /// A request that only this host's code knows, such as a preview of an edit.
    Own {
        #[ts(type = "unknown")]
        request: Value,
    },
    /// Sends the event as a request of the workspace's session. Gives whether it was blocked.
    Relay { workspace: PathBuf, event: Box<HostEvent> },
    /// The work of a `prompt`, `agent` or `mcp_tool` handler.
    #[serde(untagged)]
    Handler(HostCall),
}

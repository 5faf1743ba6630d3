//! What happened in the host, in the host's own terms.

use std::path::PathBuf;

use hookrig_protocol::events::{EndReason, SetupTrigger, StartSource};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use ts_rs::TS;

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
#[serde(tag = "type", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum HostEvent {
    SessionStart {
        #[ts(type = "string")]
        source: StartSource,
        /// Setup's trigger, if a flag asked for it.
        #[ts(type = "string | null")]
        setup: Option<SetupTrigger>,
        /// The hook context that a resumed conversation holds already.
        existing_context: Vec<String>,
        #[ts(optional)]
        usage: Option<ContextUsage>,
    },
    SessionEnd {
        #[ts(type = "string")]
        reason: EndReason,
    },
    InstructionsLoaded {
        files: Vec<PathBuf>,
        reason: String,
    },
    Prompt {
        text: String,
        command: Option<Command>,
    },
    /// The session's `skills` have grown.
    SkillLoaded,
    /// A command or a skill is about to reach the model. This follows its `prompt` or its call.
    Expand(Invocation),
    ToolCall {
        call: Call,
        /// The tools of the step's earlier calls that have not ended, if this one can wait for them.
        #[serde(default)]
        ahead: Vec<String>,
        /// The model called it through another tool, so the host reports it again when it starts.
        #[serde(default)]
        is_wrapped: bool,
        /// For that second report, what the reply to the first asked to have saved.
        #[serde(default)]
        #[ts(type = "unknown")]
        saved: Value,
    },
    ToolResult {
        call: Call,
        result: ToolResult,
        /// Saved before the call and sent back with its result, so PostToolUse can show the old text.
        #[ts(type = "unknown")]
        saved: Value,
    },
    ToolBatch {
        calls: Vec<BatchCall>,
    },
    /// The agent is about to ask the user.
    PermissionRequest {
        call: Call,
        /// What the reply to the call asked to have saved. It may hold a hook's approval.
        #[serde(default)]
        #[ts(type = "unknown")]
        saved: Value,
    },
    PermissionDenied {
        call: Call,
        reason: String,
    },
    /// The user has been asked about a call. Cancel this request when they answer.
    ApprovalWaiting {
        call: Call,
    },
    /// The turn has ended. Cancel this request when the next begins.
    Idle,
    Stop(Stopping),
    StopFailure {
        status: Option<u16>,
        message: String,
    },
    Interrupt,
    SubagentStart,
    SubagentStop(Stopping),
    PreCompact {
        automatic: bool,
        instructions: Option<String>,
    },
    PostCompact {
        automatic: bool,
        summary: String,
        /// The instructions of PreCompact hooks, if no model was given them for the summary.
        #[ts(optional)]
        unused_instructions: Option<Vec<String>>,
    },
    ModelSwitch {
        from: String,
        to: String,
        #[ts(optional)]
        usage: Option<ContextUsage>,
    },
    CwdChange {
        from: PathBuf,
        to: PathBuf,
    },
    FileChange {
        path: PathBuf,
        change: String,
    },
    ConfigChange {
        path: PathBuf,
        source: String,
    },
    /// The user typed `/claude-compat` and these words.
    SlashCommand {
        words: String,
    },
    /// The user typed `/hooks` and these words, or chose their action in the menu.
    HooksCommand {
        words: String,
    },
}

impl HostEvent {
    /// The call that it is about.
    pub fn call(&self) -> Option<&Call> {
        match self {
            Self::ToolCall { call, .. }
            | Self::ToolResult { call, .. }
            | Self::PermissionRequest { call, .. }
            | Self::PermissionDenied { call, .. } => Some(call),
            _ => None,
        }
    }
}

/// A tool call. One that was made through another tool is given as the inner tool's.
#[derive(Clone, Debug, Default, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Call {
    pub id: String,
    pub name: String,
    #[ts(type = "Record<string, unknown>")]
    pub input: Map<String, Value>,
    /// What the model said the call is for, if the host keeps that outside the input.
    #[ts(optional)]
    pub intent: Option<String>,
    #[ts(optional)]
    pub mcp: Option<McpName>,
    /// For a call that changes the list of tasks.
    #[ts(optional)]
    pub todos: Option<TodoChange>,
}

/// An MCP tool's true name. The host's own name for it may lose case and punctuation.
#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct McpName {
    pub server: String,
    /// Whose configuration names the server: `user`, `project` or `plugin`.
    pub source: String,
    pub tool: String,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct TodoChange {
    pub before: Vec<Todo>,
    pub after: Vec<Todo>,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct Todo {
    pub content: String,
    pub status: String,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct ToolResult {
    #[ts(type = "unknown[]")]
    pub content: Vec<Value>,
    #[serde(default)]
    #[ts(type = "unknown")]
    pub details: Value,
    pub is_error: bool,
    pub interrupted: bool,
    pub duration_ms: u32,
    /// The file with all that a command printed, if `content` is only a part or a summary.
    #[ts(optional)]
    pub full_output: Option<PathBuf>,
}

impl ToolResult {
    /// The text blocks, as the model reads them.
    pub fn text(&self) -> String {
        let texts: Vec<_> =
            self.content.iter().filter_map(|block| block["text"].as_str()).collect();
        texts.join("\n")
    }
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct BatchCall {
    pub call: Call,
    pub text: String,
}

/// One use of a command or a skill.
#[derive(Clone, Debug, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Invocation {
    /// The id of the model's call, or a new one.
    pub id: String,
    pub command: Command,
    /// Its file, if the agent says.
    pub file: Option<PathBuf>,
    /// Otherwise its text below the header, which tells apart the files of one name.
    pub body: Option<String>,
    pub by_model: bool,
}

/// The conversation as of the model's last answer.
#[derive(Clone, Copy, Debug, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct ContextUsage {
    pub seconds_since_answer: u32,
    pub tokens: u32,
    /// US dollars for a million tokens written to the present model's cache, if it has a price.
    pub cache_write_price: Option<f64>,
}

impl ContextUsage {
    /// Rounded as Claude Code rounds it.
    pub fn cache_write_usd(self) -> Option<serde_json::Number> {
        let dollars = self.cache_write_price? * f64::from(self.tokens) / 1e6;
        serde_json::Number::from_f64((dollars * 1e4).round() / 1e4)
    }
}

/// A typed `/command` that the agent will expand.
#[derive(Clone, Debug, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Command {
    pub name: String,
    pub args: String,
    /// `user`, `project`, `plugin`, `mcp` or `builtin`.
    pub origin: String,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Stopping {
    pub last_message: String,
    #[ts(type = "unknown[]")]
    pub background_tasks: Vec<Value>,
}

#[derive(Debug, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct TranscriptUpdate {
    pub session_id: String,
    pub agent_id: Option<String>,
    pub cwd: PathBuf,
    /// As in the `Session`.
    #[ts(optional)]
    pub start_dir: Option<PathBuf>,
    /// These entries begin the conversation, and replace what the file holds.
    pub from_start: bool,
    pub entries: Vec<Entry>,
}

#[derive(Debug, Deserialize, TS)]
pub struct Entry {
    pub id: String,
    pub timestamp: String,
    pub body: EntryBody,
}

#[derive(Debug, Deserialize, TS)]
#[serde(rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum EntryBody {
    Prompt {
        text: String,
    },
    /// The user typed `/name args`. The prompt that follows is its expansion.
    Command {
        name: String,
        args: String,
    },
    /// Text that the model reads and the user did not type.
    Meta {
        text: String,
    },
    Assistant {
        text: String,
        calls: Vec<Call>,
        model: String,
        stop_reason: String,
        usage: Usage,
    },
    ToolResult {
        call_id: String,
        tool: String,
        text: String,
        is_error: bool,
    },
    Compaction {
        summary: String,
    },
}

#[derive(Debug, Default, Deserialize, TS)]
#[serde(rename_all = "camelCase", default)]
pub struct Usage {
    pub input: u32,
    pub output: u32,
    pub cache_read: u32,
    pub cache_write: u32,
}

//! The events of Claude Code 2.1.358, and the one table of what is true of each.

use std::fmt;
use std::str::FromStr;
use std::time::Duration;

use serde::{Deserialize, Serialize};

/// What the contract says of one event.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Facts {
    /// The input field that a group's matcher is tried on. `None` means that matchers are ignored.
    pub matcher_field: Option<&'static str>,
    /// What exit code 2 does.
    pub exit_2: Exit2,
    /// Where stdout goes when it is not JSON.
    pub plain_text: PlainText,
    /// Whether `hookSpecificOutput.additionalContext` reaches the model.
    pub takes_context: bool,
    /// Whether `prompt` and `agent` handlers run.
    pub judges: Judges,
    /// The timeout of a command, http or MCP handler that states none.
    pub default_timeout: Duration,
}

/// What exit code 2 means for an event.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Exit2 {
    /// It refuses what was about to happen. For Stop, that means the agent works on.
    Blocks,
    /// The thing has happened, and the model reads stderr.
    TellsModel,
    /// The user reads stderr, and nothing else changes.
    TellsUser,
    /// Nothing.
    Ignored,
}

/// Where a hook's stdout goes when it is not JSON.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum PlainText {
    /// To the model, as context.
    Context,
    /// Into the instructions for the compaction summary.
    Instructions,
    /// Nowhere.
    Ignored,
}

/// Which of the handlers that ask a model run on an event.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Judges {
    /// Both `prompt` and `agent` handlers.
    Both,
    /// `prompt` handlers alone.
    PromptOnly,
    /// Neither.
    Neither,
}

macro_rules! events {
    ($($(#[$doc:meta])* $name:ident:
        $matcher:expr, $exit_2:ident, $text:ident, $context:literal, $judges:ident, $millis:literal;)*) => {
        /// A moment at which an agent runs hooks.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        #[non_exhaustive]
        pub enum Event {
            $($(#[$doc])* $name,)*
        }

        impl Event {
            /// Every event, roughly in the order of a session.
            pub const ALL: &'static [Event] = &[$(Event::$name),*];

            /// The name as settings files and `hook_event_name` spell it.
            pub const fn name(self) -> &'static str {
                match self {
                    $(Event::$name => stringify!($name),)*
                }
            }

            /// What the contract says of this event.
            pub const fn facts(self) -> Facts {
                match self {
                    $(Event::$name => Facts {
                        matcher_field: $matcher,
                        exit_2: Exit2::$exit_2,
                        plain_text: PlainText::$text,
                        takes_context: $context,
                        judges: Judges::$judges,
                        default_timeout: Duration::from_millis($millis),
                    },)*
                }
            }
        }
    };
}

// Columns: matcher field, exit 2, plain stdout, takes context, judges, default timeout in ms.
events! {
    /// The agent was started with `--init` or `--maintenance`.
    Setup: Some("trigger"), Ignored, Ignored, false, Neither, 600_000;
    /// A session begins, is resumed, cleared or forked, or has been compacted.
    SessionStart: Some("source"), TellsUser, Context, true, Neither, 600_000;
    /// An instructions file such as `CLAUDE.md` was loaded.
    InstructionsLoaded: Some("load_reason"), Ignored, Ignored, false, Neither, 600_000;
    /// The user sent a prompt, which the model has not seen yet.
    UserPromptSubmit: None, Blocks, Context, true, Both, 30_000;
    /// A typed command is about to become a prompt.
    UserPromptExpansion: Some("command_name"), Blocks, Context, true, Both, 600_000;
    /// A skill's inline shell command is about to run.
    PreSkillShellCommand: Some("tool_name"), Blocks, Ignored, false, Neither, 600_000;
    /// A tool is about to run.
    PreToolUse: Some("tool_name"), Blocks, Ignored, true, Both, 600_000;
    /// The user is about to be asked whether a tool may run.
    PermissionRequest: Some("tool_name"), Ignored, Ignored, false, PromptOnly, 600_000;
    /// A tool was refused permission.
    PermissionDenied: Some("tool_name"), Ignored, Ignored, false, Both, 600_000;
    /// A tool succeeded.
    PostToolUse: Some("tool_name"), TellsModel, Ignored, true, Both, 600_000;
    /// A tool failed.
    PostToolUseFailure: Some("tool_name"), TellsModel, Ignored, true, Both, 600_000;
    /// All the calls of one model step have ended.
    PostToolBatch: None, Blocks, Ignored, true, Both, 600_000;
    /// A subagent is about to begin.
    SubagentStart: Some("agent_type"), TellsUser, Ignored, true, Neither, 600_000;
    /// A subagent wants to finish.
    SubagentStop: Some("agent_type"), Blocks, Ignored, true, Both, 600_000;
    /// A task is being added to the list.
    TaskCreated: None, Blocks, Ignored, false, Both, 600_000;
    /// A task is being marked as done.
    TaskCompleted: None, Blocks, Ignored, false, Both, 600_000;
    /// A teammate is about to go idle.
    TeammateIdle: None, Blocks, Ignored, false, Both, 600_000;
    /// The agent wants to end its turn.
    Stop: None, Blocks, Ignored, true, Both, 600_000;
    /// The turn ended in an API error.
    StopFailure: Some("error"), Ignored, Ignored, false, Neither, 600_000;
    /// The user interrupted the turn.
    Interrupt: None, Ignored, Ignored, false, Neither, 600_000;
    /// The conversation is about to be compacted.
    PreCompact: Some("trigger"), Blocks, Instructions, false, Neither, 600_000;
    /// The conversation was compacted.
    PostCompact: Some("trigger"), TellsUser, Ignored, false, Neither, 600_000;
    /// The model is about to change.
    PreModelSwitch: Some("to_model"), Blocks, Ignored, false, Neither, 30_000;
    /// The model changed.
    PostModelSwitch: Some("to_model"), TellsUser, Context, true, Neither, 600_000;
    /// The agent wants the user's attention.
    Notification: Some("notification_type"), Ignored, Ignored, false, Neither, 600_000;
    /// Part of an answer is about to be shown.
    MessageDisplay: None, Ignored, Ignored, false, Neither, 10_000;
    /// A settings file changed during the session.
    ConfigChange: Some("source"), Blocks, Ignored, false, Neither, 600_000;
    /// The working directory changed.
    CwdChanged: None, TellsUser, Ignored, false, Neither, 600_000;
    /// A watched file changed. The matcher names the files to watch.
    FileChanged: Some("file_path"), TellsUser, Ignored, false, Neither, 600_000;
    /// A directory joined the workspace.
    DirectoryAdded: Some("source"), Ignored, Ignored, false, Neither, 600_000;
    /// A worktree is wanted.
    WorktreeCreate: None, Blocks, Ignored, false, Neither, 600_000;
    /// A worktree is being removed.
    WorktreeRemove: None, Blocks, Ignored, false, Neither, 600_000;
    /// An MCP server asks the user for input.
    Elicitation: Some("mcp_server_name"), Blocks, Ignored, false, Neither, 600_000;
    /// The user answered an MCP server.
    ElicitationResult: Some("mcp_server_name"), Blocks, Ignored, false, Neither, 600_000;
    /// The session ends.
    SessionEnd: Some("reason"), TellsUser, Ignored, false, Neither, 1_500;
}

impl Event {
    /// Whether the event concerns one tool call, so that `if` rules apply to it.
    pub fn is_about_one_call(self) -> bool {
        self.facts().matcher_field == Some("tool_name")
    }
}

impl fmt::Display for Event {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.name())
    }
}

/// A name that is no event's. Names are case-sensitive.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct UnknownEvent(String);

impl fmt::Display for UnknownEvent {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{:?} is not a hook event", self.0)
    }
}

impl std::error::Error for UnknownEvent {}

impl FromStr for Event {
    type Err = UnknownEvent;

    fn from_str(name: &str) -> Result<Self, UnknownEvent> {
        let known = Event::ALL.iter().find(|event| event.name() == name);
        known.copied().ok_or_else(|| UnknownEvent(name.to_owned()))
    }
}

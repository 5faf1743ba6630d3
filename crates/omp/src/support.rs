//! When each of Claude Code's events fires in OMP, if it can.

use hookrig_engine::environment::Environment;
use hookrig_engine::hook::{Cause, Hook, Obstacle};
use hookrig_protocol::Event;

use crate::wire::Ability;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Support {
    /// With the moment at which it does.
    Fires(&'static str),
    /// Only when approximations are on.
    Approximated(&'static str),
    Never,
}

/// What approximations change.
pub const APPROXIMATIONS: [&str; 2] = [
    "Notification fires at once, and not after 6 or 60 seconds",
    "PermissionDenied fires when you refuse a call",
];

pub fn support(event: Event) -> Support {
    Support::Fires(match event {
        Event::Setup => "OMP starts with `--init` or `--maintenance`",
        Event::SessionStart => {
            "Start, resume, `/new` and `/clear` (source `clear`), fork, and after compaction"
        }
        Event::InstructionsLoaded => "For each of OMP's context files, when a session starts",
        Event::UserPromptSubmit => "A prompt is submitted, queued or steered",
        Event::UserPromptExpansion => "A typed command or `/skill:` is about to be expanded",
        Event::PreToolUse => "Before a tool runs",
        Event::PermissionRequest => "OMP is about to ask for approval",
        Event::PermissionDenied => return Support::Approximated("You refuse a call"),
        Event::PostToolUse => "A tool succeeded",
        Event::PostToolUseFailure => "A tool failed",
        Event::PostToolBatch => "Before the request that follows a step's tool calls",
        Event::SubagentStart => "Before a subagent's first request",
        Event::SubagentStop => {
            "A subagent yields; if it never does, when it ends, too late to block"
        }
        Event::TaskCreated => "`todo` adds a task",
        Event::TaskCompleted => "`todo` completes a task",
        Event::Stop => "The agent wants to end its turn",
        Event::StopFailure => "The turn ends in an API error",
        Event::Interrupt => "You interrupt a turn",
        Event::PreCompact => "Before compaction",
        Event::PostCompact => "After compaction",
        Event::PostModelSwitch => "At the first prompt or tool call after the model changed",
        Event::Notification => {
            "An approval has waited 6 s (`permission_prompt`), or the prompt 60 s (`idle_prompt`)"
        }
        Event::ConfigChange => "A settings file changed",
        Event::CwdChanged => {
            "At the first prompt or tool call after the session moved; a `cd` in Bash does not move it"
        }
        Event::FileChanged => "A watched file changed",
        Event::SessionEnd => "Exit, `/new`, `/clear`, resume and fork",
        _ => return Support::Never,
    })
}

/// Whether a variable switches approximations on.
pub fn environment_approximates(environment: &Environment) -> bool {
    environment.is_on("HOOKRIG_APPROXIMATE") || environment.is_on("OMP_HOOKS_PLUS_APPROXIMATE")
}

/// What keeps OMP from firing a hook.
pub fn obstacle(hook: &Hook, approximate: bool) -> Option<Obstacle> {
    match support(hook.event) {
        Support::Never => Some(Obstacle::new(
            Cause::Unsupported,
            format!("OMP has no moment for {}", hook.event),
            "Move its work to an event that fires, if it matters in OMP",
        )),
        Support::Approximated(_) if !approximate => Some(Obstacle::new(
            Cause::Unsupported,
            format!("OMP has only a near match for {}", hook.event),
            "Start OMP with --approximate, or set HOOKRIG_APPROXIMATE=1",
        )),
        _ => None,
    }
}

impl Ability {
    /// What is different without it.
    pub fn consequence(self) -> &'static str {
        match self {
            Self::AgentIdentity => {
                "subagents are known only by their session files: those in memory count as sessions of their own, and agent_type may be absent"
            }
            Self::LiveSession => {
                "prompts are screened after expansion, UserPromptExpansion does not fire, and Escape may not end a hook"
            }
            Self::Approvals => {
                "hooks cannot answer approval prompts, so OMP asks you, and PermissionRequest does not fire"
            }
            Self::TurnGate => "continue: false ends a turn by interrupting it",
            Self::ShellPrefix => "CLAUDE_ENV_FILE does not reach Bash calls",
            Self::InstructionFiles => "InstructionsLoaded does not fire",
        }
    }
}

//! What each event's answer can do. These traits decide which methods an
//! [`Answer`](crate::Answer) has; each one's list of implementors says where it is legal.

use crate::input::sealed::Sealed;
use crate::{Event, Payload, events};

/// The model reads `additionalContext`.
#[diagnostic::on_unimplemented(message = "the model reads no context from a `{Self}` hook")]
pub trait TakesContext: Payload {}

/// The event accepts `decision: "block"`.
#[diagnostic::on_unimplemented(
    message = "a `{Self}` hook cannot block",
    note = "a tool call is refused with `Answer::deny` or `Answer::refuse`"
)]
pub trait Blockable: Payload {}

/// The event accepts a `permissionDecision`.
#[diagnostic::on_unimplemented(message = "a `{Self}` hook gives no permission decision")]
pub trait DecidesPermission: Payload {}

/// The event accepts a `sessionTitle`.
#[diagnostic::on_unimplemented(message = "a `{Self}` hook cannot set the session's title")]
pub trait SetsTitle: Payload {}

/// The event accepts `watchPaths`.
#[diagnostic::on_unimplemented(message = "a `{Self}` hook cannot watch paths")]
pub trait WatchesPaths: Payload {}

/// The hook can answer an MCP server in the user's place.
#[diagnostic::on_unimplemented(message = "a `{Self}` hook answers no MCP server")]
pub trait AnswersServer: Payload {}

/// One event's row of the table below, for the schemas.
#[cfg(feature = "schema")]
pub(crate) struct Description {
    pub(crate) input: fn(schemars::SchemaGenerator) -> schemars::Schema,
    pub(crate) capabilities: &'static [&'static str],
    pub(crate) own_fields: &'static [&'static str],
}

macro_rules! capabilities {
    ($($name:ident: $($capability:ident)* $(+ $field:literal)*;)*) => {
        $(
            impl Sealed for events::$name {}
            impl Payload for events::$name {
                const EVENT: Event = Event::$name;
            }
            $(impl $capability for events::$name {})*
        )*

        #[cfg(feature = "schema")]
        pub(crate) fn describe(event: Event) -> Description {
            match event {
                $(Event::$name => Description {
                    input: |generator| generator.into_root_schema_for::<crate::Input<events::$name>>(),
                    capabilities: &[$(stringify!($capability)),*],
                    own_fields: &[$($field),*],
                },)*
            }
        }
    };
}

// After `+` come the fields of `hookSpecificOutput` that belong to that event alone.
capabilities! {
    Setup: ;
    SessionStart: TakesContext SetsTitle WatchesPaths + "initialUserMessage" + "reloadSkills";
    InstructionsLoaded: ;
    UserPromptSubmit: TakesContext Blockable SetsTitle + "suppressOriginalPrompt";
    UserPromptExpansion: TakesContext Blockable;
    PreSkillShellCommand: DecidesPermission;
    PreToolUse: TakesContext DecidesPermission + "updatedInput";
    PermissionRequest: + "decision";
    PermissionDenied: + "retry";
    PostToolUse: TakesContext Blockable + "updatedToolOutput" + "updatedMCPToolOutput" + "classifierContext";
    PostToolUseFailure: TakesContext;
    PostToolBatch: TakesContext Blockable;
    SubagentStart: TakesContext;
    SubagentStop: TakesContext Blockable;
    TaskCreated: Blockable;
    TaskCompleted: ;
    TeammateIdle: ;
    Stop: TakesContext Blockable;
    StopFailure: ;
    Interrupt: ;
    PreCompact: Blockable;
    PostCompact: ;
    PreModelSwitch: Blockable DecidesPermission;
    PostModelSwitch: TakesContext;
    Notification: ;
    MessageDisplay: + "displayContent";
    ConfigChange: Blockable;
    CwdChanged: WatchesPaths;
    FileChanged: WatchesPaths;
    DirectoryAdded: ;
    WorktreeCreate: + "worktreePath";
    WorktreeRemove: ;
    Elicitation: AnswersServer;
    ElicitationResult: AnswersServer;
    SessionEnd: ;
}

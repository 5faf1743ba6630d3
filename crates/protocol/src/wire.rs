//! Every field that some event's answer can have, as JSON. The comments go into the schemas.

use serde::Serialize;
use serde_json::Value;

/// Declares an object whose absent fields are left out, since a `null` voids the whole answer.
macro_rules! object {
    ($name:ident { $($(#[$attribute:meta])* $field:ident: $type:ty,)* }) => {
        #[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
        #[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
        #[serde(rename_all = "camelCase")]
        pub(crate) struct $name {
            $(
                $(#[$attribute])*
                #[serde(skip_serializing_if = "Option::is_none")]
                pub(crate) $field: Option<$type>,
            )*
        }
    };
}

object!(Reply {
    /// False stops the agent, whatever else the answer says.
    r#continue: bool,
    /// Why the agent was stopped.
    stop_reason: String,
    /// True keeps this output out of the transcript view.
    suppress_output: bool,
    /// A notice for the user. The model does not read it.
    system_message: String,
    /// An escape sequence for the terminal, such as a bell.
    terminal_sequence: String,
    /// Refuses what was about to happen. For Stop, the agent works on.
    decision: Block,
    /// The reason for the block.
    reason: String,
    /// The fields that only some events accept.
    hook_specific_output: Specific,
});

object!(Specific {
    /// The event being answered.
    hook_event_name: &'static str,
    /// Text for the model.
    additional_context: String,
    /// Whether the action may go ahead. Across hooks, deny beats ask, and ask beats allow.
    permission_decision: Permission,
    /// The reason. The model reads that of a denial.
    permission_decision_reason: String,
    /// Replaces the whole of the tool's input.
    updated_input: Value,
    /// The answer to the permission dialog.
    decision: Verdict,
    /// True tells the model that it may try the call again.
    retry: bool,
    /// Replaces the tool's result. For a built-in tool it needs the shape of `tool_response`.
    updated_tool_output: Value,
    /// Replaces the result of an MCP tool.
    #[serde(rename = "updatedMCPToolOutput")]
    updated_mcp_tool_output: Value,
    /// Text for the classifier that judges permissions in auto mode.
    classifier_context: String,
    /// A first prompt for the session.
    initial_user_message: String,
    /// The session's title.
    session_title: String,
    /// The files whose changes fire FileChanged.
    watch_paths: Vec<String>,
    /// True makes the agent look for skills again.
    reload_skills: bool,
    /// True leaves the prompt out of the notice of its block.
    suppress_original_prompt: bool,
    /// The text to show instead.
    display_content: String,
    /// The folder of the new worktree.
    worktree_path: String,
    /// The reply to the MCP server.
    action: Action,
    /// The form's values.
    content: Value,
});

object!(Verdict {
    /// Whether the call runs.
    behavior: Behavior,
    /// Replaces the whole of an allowed call's input.
    updated_input: Value,
    /// Permission rules to add.
    updated_permissions: Vec<Value>,
    /// What the model reads of a denial.
    message: String,
    /// True makes a denial end the turn.
    interrupt: bool,
});

macro_rules! words {
    ($($name:ident: $($variant:ident)*;)*) => {$(
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
        #[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
        #[serde(rename_all = "lowercase")]
        pub(crate) enum $name {
            $($variant,)*
        }
    )*};
}

words! {
    Block: Block;
    Permission: Allow Deny Ask Defer;
    Behavior: Allow Deny;
    Action: Accept Decline Cancel;
}

//! Tool calls, their permissions, and the questions of MCP servers.

use serde_json::Value;

use crate::ToolCall;

inputs! {
    /// A skill's inline shell command is about to run.
    PreSkillShellCommand {
        /// The command, as a call of the shell tool.
        #[serde(flatten)]
        call: ToolCall,
        /// The skill.
        command_name: String,
        /// Where the skill comes from.
        command_source: Option<String>,
        /// Who invoked it.
        invoked_by: Option<String>,
    }
    /// A tool is about to run.
    PreToolUse {
        /// The call.
        #[serde(flatten)]
        call: ToolCall,
    }
    /// The user is about to be asked whether a tool may run.
    PermissionRequest {
        /// The call.
        #[serde(flatten)]
        call: ToolCall,
        /// The rules that the dialog would offer to save.
        permission_suggestions: Option<Vec<Value>>,
    }
    /// A tool was refused permission.
    PermissionDenied {
        /// The call.
        #[serde(flatten)]
        call: ToolCall,
        /// Why.
        reason: String,
    }
    /// A tool succeeded.
    PostToolUse {
        /// The call.
        #[serde(flatten)]
        call: ToolCall,
        /// Its result, in a shape of the tool's own.
        tool_response: Value,
        /// How long it ran.
        duration_ms: Option<u64>,
    }
    /// A tool failed.
    PostToolUseFailure {
        /// The call.
        #[serde(flatten)]
        call: ToolCall,
        /// The error that the model reads.
        error: String,
        /// Whether the user interrupted it.
        is_interrupt: bool,
        /// How long it ran.
        duration_ms: Option<u64>,
    }
    /// All the calls of one model step have ended.
    PostToolBatch {
        /// The calls, failed and denied ones included.
        tool_calls: Vec<FinishedCall>,
    }
    /// One call of a batch.
    FinishedCall {
        /// The call, with the model's own input.
        #[serde(flatten)]
        call: ToolCall,
        /// What the model reads.
        tool_response: Value,
    }
    /// An MCP server asks the user for input.
    Elicitation {
        /// The server.
        mcp_server_name: String,
        /// Its question.
        message: String,
        /// `form` or `url`.
        mode: Option<String>,
        /// The page to open, in `url` mode.
        url: Option<String>,
        /// The request's id.
        elicitation_id: Option<String>,
        /// The JSON Schema of the form.
        requested_schema: Option<Value>,
    }
    /// The user answered an MCP server.
    ElicitationResult {
        /// The server.
        mcp_server_name: String,
        /// `accept`, `decline` or `cancel`.
        action: String,
        /// The form's values.
        content: Option<Value>,
        /// `form` or `url`.
        mode: Option<String>,
        /// The request's id.
        elicitation_id: Option<String>,
    }
}

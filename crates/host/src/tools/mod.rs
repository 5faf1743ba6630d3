//! How a host's tool calls become Claude Code's, and how hooks' changes are carried back.
//!
//! One call may be several of Claude Code's: an edit of three files has three *parts*. Each part is
//! shown to hooks as a [`View`].

pub mod change;
pub mod full_output;
mod gap;
pub mod input;
pub mod notebook;
pub mod response;
mod search_result;
pub mod split;
mod view;

use std::path::Path;

use hookrig_engine::configuration::Configuration;
use hookrig_protocol::Event;
use serde_json::Value;

pub use self::gap::Gap;
use self::input::Input;
pub use self::view::{CallContext, Form, Response, Rewrite, View, part_id};
use crate::warning::Warning;
use crate::wire::{Call, McpName, ToolResult};

/// What a host knows of its tools.
pub trait Tools {
    /// The names that matchers may find this call by.
    fn names_of(&self, call: &Call) -> Vec<String>;

    /// The names that matchers may find any call of this call's tool by, at `event`.
    fn names_of_tool(&self, call: &Call, event: Event) -> Vec<String>;

    /// The host's tool that usually stands behind a name of Claude Code's.
    fn own_name<'a>(&self, claude_name: &'a str) -> &'a str;

    /// Whether Claude Code runs this tool's counterpart beside other calls, as it does reads.
    fn runs_in_parallel(&self, tool: &str) -> bool;

    /// Whether a field of the call's input has no bearing on what the call does.
    fn is_incidental(&self, _call: &Call, _field: &str) -> bool {
        false
    }

    /// Whether the answer to this call may quote a file that it changes.
    fn may_quote_a_file(&self, _call: &Call) -> bool {
        false
    }

    /// The same for any call of a tool.
    fn tool_may_quote_a_file(&self, _tool: &str) -> bool {
        false
    }

    /// What a command printed, without the lines that the host adds to it.
    fn command_output<'a>(&self, text: &'a str) -> &'a str;

    /// What any call of a tool can do that guards are not shown.
    fn gaps_of_tool(&self, tool: &str) -> Vec<Gap>;

    /// The warning about a gap, unless no guard is concerned or the user has applied a remedy.
    fn gap_warning(&self, tool: &str, gap: Gap, configuration: &Configuration) -> Option<Warning>;

    /// Translates a call that has not run yet. Fails if what it would do cannot be told.
    fn translate_call<'a>(
        &self,
        call: &'a Call,
        context: CallContext<'_>,
    ) -> Result<Translated<'a>, String>;

    /// Translates a call that has run, with what [`Translation::save`] gave before it.
    fn translate_result<'a>(
        &self,
        call: &'a Call,
        saved: Value,
        result: &ToolResult,
        context: CallContext<'_>,
    ) -> Translated<'a>;

    /// Translates a call by its input alone, and asks nothing of the running agent.
    fn translate_input<'a>(&self, call: &'a Call, context: CallContext<'_>) -> Translated<'a>;

    /// The views by which a call is recorded in history. There is at least one.
    fn in_history(&self, call: &Call, context: CallContext<'_>) -> Vec<View> {
        let views = self.translate_input(call, context).into_views();
        if views.is_empty() { vec![View::new(&call.name, &call.input, Value::Null)] } else { views }
    }
}

/// The name of a call that is not translated: the host's own, or Claude Code's for an MCP tool.
pub fn plain_name(call: &Call) -> String {
    let Some(McpName { server, tool, .. }) = &call.mcp else { return call.name.clone() };
    let spell = |name: &str| name.replace(|c: char| !c.is_ascii_alphanumeric() && c != '-', "_");
    // A plugin's server is given as `plugin:server`.
    let owner = if server.contains(':') { "plugin_" } else { "" };
    format!("mcp__{owner}{}__{}", spell(server), spell(tool))
}

pub type Translated<'a> = Box<dyn Translation + 'a>;

/// One call of a host's, and the calls of Claude Code's that it stands for.
pub trait Translation {
    /// One for each part of the call.
    fn views(&self) -> &[View];

    /// The same without a copy, as an input may hold a whole file.
    fn into_views(self: Box<Self>) -> Vec<View>;

    /// The ways to show the part at `index`, the best first. A hook gets the first that it matches.
    fn forms(&self, index: usize) -> Vec<Form<'_>>;

    /// Whether the view is the host's own call, and so stands for all parts.
    fn is_untranslated(&self, view: &View) -> bool;

    /// Whether hooks that have allowed these parts have allowed all that the call will do.
    fn is_covered_by(&self, allowed: &[bool]) -> bool;

    /// What this very call may do that guards are not shown.
    fn gaps(&self) -> Vec<Gap>;

    /// Takes the `updatedInput` of a hook that was shown the part at `index` as `shown`.
    fn take_updated_input(
        &self,
        index: usize,
        shown: &View,
        updated: Input,
    ) -> Result<Rewrite, String>;

    /// The host's input for these inputs of Claude Code's, one for each part. Fails with the reason
    /// why the call cannot go ahead.
    fn rewrite(&self, inputs: &[Input], context: CallContext<'_>) -> Result<Input, String>;

    /// A warning about a change in these inputs that the host cannot honour.
    fn ignored_change(&self, _inputs: &[Input]) -> Option<&'static str> {
        None
    }

    /// What must be kept from before the call to describe its result.
    fn save(&self) -> Value;

    /// Whether Claude Code would have refused the call before any hook, as it does an edit that
    /// fits no text.
    fn was_invalid(&self, result: &ToolResult) -> bool;

    /// The file that the part at `index` writes.
    fn written_file(&self, index: usize) -> Option<&Path>;

    /// Whether each part has an output of its own. Otherwise every part is shown the whole result.
    fn has_separate_outputs(&self) -> bool {
        false
    }

    /// The result of the part at `index`, for the hooks that are shown it as `view`.
    fn response(&self, index: usize, view: &View, result: &ToolResult) -> Response;

    /// What the model reads for a `tool_response`, if that has the shape of `view`'s.
    fn render(&self, view: &View, response: &Value, result: &ToolResult) -> Option<Vec<Value>>;

    /// The text of a search's result without the files that are hidden, if it has any. A relative
    /// path is given to `is_hidden` as it is seen from the session's folder.
    fn without_files(
        &self,
        result: &ToolResult,
        is_hidden: &mut dyn FnMut(&Path) -> bool,
    ) -> Option<String> {
        search_result::without_files(&result.text(), self.views(), is_hidden)
    }

    /// The answer without the file's lines that the model did not write itself, if it has any.
    fn without_quoted_lines(&self, _result: &ToolResult) -> Option<Vec<Value>> {
        None
    }
}

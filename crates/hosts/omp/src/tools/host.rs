//! Answers the dispatch's questions about OMP's tools.

use hookrig_engine::configuration::Configuration;
use hookrig_host::tools::{CallContext, Gap, Tools, Translated};
use hookrig_host::warning::Warning;
use hookrig_host::wire::{Call, ToolResult};
use hookrig_protocol::Event;
use serde_json::Value;

use super::table::{self, Kind};
use super::{OmpCall, bash, gaps};
use crate::setup::Omp;

impl Tools for Omp {
    fn names_of(&self, call: &Call) -> Vec<String> {
        table::names_of(call)
    }

    fn names_of_tool(&self, call: &Call, event: Event) -> Vec<String> {
        table::names_of_tool(call, event)
    }

    fn own_name<'a>(&self, claude_name: &'a str) -> &'a str {
        table::omp_name(claude_name)
    }

    fn runs_in_parallel(&self, tool: &str) -> bool {
        matches!(tool, "read" | "grep" | "glob" | "find" | "ast_grep" | "web_search" | "task")
    }

    /// `i` is the model's note of its intent, and OMP adds the paths to the event of a scripted edit.
    fn is_incidental(&self, call: &Call, field: &str) -> bool {
        let is_script =
            call.name == "edit" && call.input.get("input").is_some_and(Value::is_string);
        field == "i" || (is_script && matches!(field, "path" | "paths"))
    }

    fn may_quote_a_file(&self, call: &Call) -> bool {
        matches!(table::row_of(call).kind, Kind::Edit | Kind::Resolution)
    }

    fn tool_may_quote_a_file(&self, tool: &str) -> bool {
        table::rows_of(tool).any(|row| matches!(row.kind, Kind::Edit | Kind::Resolution))
    }

    fn command_output<'a>(&self, text: &'a str) -> &'a str {
        bash::output_of(text)
    }

    fn gaps_of_tool(&self, tool: &str) -> Vec<Gap> {
        gaps::of_tool(tool)
    }

    fn gap_warning(&self, tool: &str, gap: Gap, configuration: &Configuration) -> Option<Warning> {
        gaps::unguarded(tool, gap, self, configuration)
    }

    fn translate_call<'a>(
        &self,
        call: &'a Call,
        context: CallContext<'_>,
    ) -> Result<Translated<'a>, String> {
        Ok(Box::new(OmpCall::translate_call(call, context)?))
    }

    fn translate_result<'a>(
        &self,
        call: &'a Call,
        saved: Value,
        result: &ToolResult,
        context: CallContext<'_>,
    ) -> Translated<'a> {
        let before_call = serde_json::from_value(saved).unwrap_or_default();
        Box::new(OmpCall::translate_result(call, before_call, result, context))
    }

    fn translate_input<'a>(&self, call: &'a Call, context: CallContext<'_>) -> Translated<'a> {
        Box::new(OmpCall::translate_input(call, context))
    }
}

//! Offers OMP's table and translation through the traits that the dispatch knows.

use std::path::Path;

use hookrig_engine::configuration::Configuration;
use hookrig_host::tools::change::FileChange;
use hookrig_host::tools::input::{Input, text};
use hookrig_host::tools::{CallContext, Form, Gap, Response, Rewrite, Tools, Translated, View};
use hookrig_host::warning::Warning;
use hookrig_host::wire::{Call, ToolResult};
use serde_json::{Value, json};

use super::table::{self, Kind};
use super::{BeforeCall, Translation, bash, gaps};
use crate::setup::Omp;

impl Tools for Omp {
    fn names_of(&self, call: &Call) -> Vec<String> {
        table::names_of(call)
    }

    fn names_of_tool(&self, call: &Call) -> Vec<String> {
        table::names_of_tool(call)
    }

    fn own_name<'a>(&self, claude_name: &'a str) -> &'a str {
        table::omp_name(claude_name)
    }

    fn overlaps(&self, tool: &str) -> bool {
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

    fn before<'a>(
        &self,
        call: &'a Call,
        context: CallContext<'_>,
    ) -> Result<Translated<'a>, String> {
        Ok(Box::new(Translation::before(call, context)?))
    }

    fn after<'a>(
        &self,
        call: &'a Call,
        saved: Value,
        result: &ToolResult,
        context: CallContext<'_>,
    ) -> Translated<'a> {
        let memo = serde_json::from_value(saved).unwrap_or_default();
        Box::new(Translation::after(call, memo, result, context))
    }

    fn unaided<'a>(&self, call: &'a Call, context: CallContext<'_>) -> Translated<'a> {
        Box::new(Translation::unaided(call, context))
    }
}

impl hookrig_host::tools::Translation for Translation<'_> {
    fn views(&self) -> &[View] {
        &self.views
    }

    fn into_views(self: Box<Self>) -> Vec<View> {
        self.views
    }

    fn forms(&self, index: usize) -> Vec<Form<'_>> {
        self.forms(index)
    }

    fn is_own(&self, view: &View) -> bool {
        self.is_own(view)
    }

    fn is_covered_by(&self, allowed: &[bool]) -> bool {
        self.is_covered_by(allowed)
    }

    fn gaps(&self) -> Vec<Gap> {
        self.gaps()
    }

    fn adopt(&self, index: usize, shown: &View, updated: Input) -> Result<Rewrite, String> {
        self.adopt(index, shown, updated)
    }

    fn rewrite(&self, inputs: &[Input], context: CallContext<'_>) -> Result<Input, String> {
        self.rewrite(inputs, context)
    }

    fn ignored_change(&self, inputs: &[Input]) -> Option<&'static str> {
        let mut parts = self.views.iter().zip(inputs);
        let has_a_model =
            parts.any(|(view, input)| view.name == "Agent" && input.contains_key("model"));
        (has_a_model && self.row.kind != Kind::Agent)
            .then_some("a hook chose a subagent's model, which it can do only for OMP's task tool.")
    }

    fn save(&self) -> Value {
        if self.row.kind != Kind::Write {
            return json!(BeforeCall {
                changes: self.files.clone(),
                facts: self.memo.facts.clone()
            });
        }
        // OMP does not say what a write replaced, so it is read beforehand.
        let changes = vec![FileChange::of_file(text(&self.views[0].input, "file_path").into())];
        json!(BeforeCall { changes, facts: Value::Null })
    }

    fn was_invalid(&self, result: &ToolResult) -> bool {
        let had_no_preview = self.memo.changes.iter().all(|change| change.guessed);
        self.row.kind == Kind::Edit && result.is_error && had_no_preview
    }

    fn written_file(&self, index: usize) -> Option<&Path> {
        Some(&self.memo.changes.get(index)?.path)
    }

    fn has_separate_outputs(&self) -> bool {
        matches!(self.row.kind, Kind::Read | Kind::Agent) && self.views.len() > 1
    }

    fn response(&self, index: usize, view: &View, result: &ToolResult) -> Response {
        self.response(index, view, result)
    }

    fn render(&self, view: &View, response: &Value, result: &ToolResult) -> Option<Vec<Value>> {
        self.render(view, response, result)
    }

    fn without_files(
        &self,
        result: &ToolResult,
        is_hidden: &mut dyn FnMut(&Path) -> bool,
    ) -> Option<String> {
        self.without_files(result, is_hidden)
    }

    fn without_quoted_lines(&self, result: &ToolResult) -> Option<Vec<Value>> {
        self.without_quoted_lines(result)
    }
}

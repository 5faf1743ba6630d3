//! Answers the dispatch's questions about one call of OMP's.

use std::path::Path;

use hookrig_host::tools::change::FileChange;
use hookrig_host::tools::{Form, Rewrite, Translation};
use hookrig_host::wire::ToolResult;
use serde_json::{Value, json};

use super::table::{self, Kind, omp_name};
use super::{
    BeforeCall, CallContext, Gap, Input, OmpCall, Response, View, agent, ask, bash, changed_fields,
    edit, eval, eval_helpers, masking, plain_name, read, required, search, search_result, text,
    todo, write,
};

impl Translation for OmpCall<'_> {
    fn views(&self) -> &[View] {
        &self.views
    }

    fn into_views(self: Box<Self>) -> Vec<View> {
        self.views
    }

    fn forms(&self, index: usize) -> Vec<Form<'_>> {
        self.forms(index)
    }

    fn is_untranslated(&self, view: &View) -> bool {
        view.name == plain_name(self.call)
    }

    fn is_covered_by(&self, allowed: &[bool]) -> bool {
        let is_exact = !self.row.is_approximate && !self.runs_a_server_command();
        let is_allowed = |index: usize| allowed[index] || self.is_helper(index);
        is_exact && !allowed.is_empty() && (0..allowed.len()).all(is_allowed)
    }

    fn gaps(&self) -> Vec<Gap> {
        let is_previewed = self.row.kind == Kind::Refactoring && !self.runs_a_server_command();
        let computes_an_agent = self.row.kind == Kind::Eval
            && eval_helpers::computes_an_agent(text(&self.call.input, "code"));
        let standing = self.row.gap.filter(|_| !is_previewed);
        let is_file_helper = |view: &View| matches!(view.name.as_str(), "Read" | "Write");
        let has_file_helpers = self.row.kind == Kind::Eval && self.views.iter().any(is_file_helper);
        standing
            .into_iter()
            .chain(has_file_helpers.then_some(table::FILE_HELPERS))
            .chain(computes_an_agent.then_some(table::COMPUTED_AGENT))
            .collect()
    }

    fn take_updated_input(
        &self,
        index: usize,
        shown: &View,
        updated: Input,
    ) -> Result<Rewrite, String> {
        self.take_updated_input(index, shown, updated)
    }

    fn rewrite(&self, inputs: &[Input], context: CallContext<'_>) -> Result<Input, String> {
        let (own, views) = (&self.call.input, self.views.as_slice());
        let ([view, ..], [first, ..]) = (views, inputs) else { return Ok(own.clone()) };
        let is_unchanged =
            || views.iter().zip(inputs).all(|(it, new)| changed_fields(it, new).is_empty());
        match self.row.kind {
            _ if self.is_untranslated(view) => Ok(first.clone()),
            Kind::Bash => bash::rewrite(own, first, context),
            Kind::Program => bash::rewrite_program(own, first, context),
            Kind::Typing => bash::rewrite_typing(own, first),
            Kind::Eval => eval::rewrite(own, views, inputs),
            Kind::Read => read::rewrite(own, views, inputs),
            Kind::Write => write::rewrite(own, view, first),
            Kind::Edit => edit::rewrite(own, self, inputs, context),
            Kind::Grep => search::rewrite_grep(own, views, inputs, context),
            Kind::Glob => search::rewrite_glob(inputs),
            Kind::WebSearch => required(first, "query").map(|_| first.clone()),
            Kind::Todo => todo::rewrite(own, view, first),
            Kind::Ask => ask::rewrite(first),
            Kind::Agent => {
                agent::choose_models(&self.call.id, views, inputs, context)?;
                agent::rewrite(own, views, inputs)
            }
            Kind::Output | Kind::Plain | Kind::Unseen => Ok(first.clone()),
            _ if is_unchanged() => Ok(own.clone()),
            Kind::Command => Err(bash::USE_BASH.to_owned()),
            Kind::StagedEdit | Kind::Resolution | Kind::Refactoring => {
                Err("this call cannot be changed; make the edit with the edit tool".to_owned())
            }
            Kind::CodeSearch | Kind::RewritePreview | Kind::Worker | Kind::Media => {
                let tool = omp_name(&view.name);
                Err(format!("this tool cannot take the change. Use the {tool} tool instead."))
            }
        }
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
                facts: self.before_call.facts.clone()
            });
        }
        // OMP does not say what a write replaced, so it is read beforehand.
        let changes = vec![FileChange::of_file(text(&self.views[0].input, "file_path").into())];
        json!(BeforeCall { changes, facts: Value::Null })
    }

    fn was_invalid(&self, result: &ToolResult) -> bool {
        let had_no_preview = self.before_call.changes.iter().all(|change| change.guessed);
        self.row.kind == Kind::Edit && result.is_error && had_no_preview
    }

    fn written_file(&self, index: usize) -> Option<&Path> {
        Some(&self.before_call.changes.get(index)?.path)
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
        search_result::without_files(self.row.kind, result, is_hidden)
    }

    fn without_quoted_lines(&self, result: &ToolResult) -> Option<Vec<Value>> {
        masking::without_quoted_lines(&self.call.input, &self.before_call.changes, result)
    }
}

//! Translates OMP's tool calls into Claude Code's, and hooks' changes back.
//!
//! One OMP call may be several of Claude's: an edit of three files is three [`View`]s.

mod agent;
mod ask;
mod bash;
mod command;
mod edit;
mod edit_syntax;
mod eval;
mod eval_helpers;
mod forms;
pub mod gaps;
mod host;
mod masking;
mod media;
mod paths;
mod plugin_names;
mod read;
mod results;
mod search;
mod search_result;
pub mod table;
mod targets;
#[cfg(test)]
mod tests;
mod todo;
mod translation;
mod write;

use std::cell::OnceCell;

use hookrig_host::tools::change::{self, FileChange};
use hookrig_host::tools::input::{
    Input, is_true, items, list, object, required, text, text_blocks, with_own,
};
use hookrig_host::tools::{CallContext, Gap, Response, View, notebook, plain_name, response};
use hookrig_host::wire::{Call, ToolResult};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

pub use self::agent::{agent_aliases, qualified_agent_type};
pub use self::plugin_names::skill as qualified_skill;
use self::table::{Kind, Row, row_of};

/// What is found out before a call, and kept to describe its result.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct BeforeCall {
    /// For Write and Edit, one for each view.
    changes: Vec<FileChange>,
    /// What `command::look_up` or `search::previewed_files` found.
    facts: Value,
}

/// One OMP call, and the calls of Claude's that it stands for.
#[derive(Clone, Debug)]
pub struct OmpCall<'a> {
    call: &'a Call,
    row: &'static Row,
    /// One for each part of the call. [`OmpCall::forms`] gives the other ways to show it.
    pub views: Vec<View>,
    /// The call under OMP's own name, once a form has shown it.
    own_view: OnceCell<View>,
    before_call: BeforeCall,
    /// The change of each whole file, of which `before_call` holds the parts.
    files: Vec<FileChange>,
}

impl<'a> OmpCall<'a> {
    /// Translates a call that has not run yet. Fails if what it would do cannot be told.
    pub fn translate_call(call: &'a Call, context: CallContext<'_>) -> Result<Self, String> {
        let mut before_call = BeforeCall::default();
        match row_of(call).kind {
            Kind::Edit => before_call.changes = edit::preview(&call.input, context)?.1,
            Kind::StagedEdit => before_call.changes = edit::preview_staged(context)?,
            Kind::Resolution => {
                before_call.changes = edit::preview_resolution(&call.input, context)?
            }
            Kind::Refactoring => {
                before_call.changes = edit::preview_refactoring(&call.input, context)?;
            }
            Kind::Command => before_call.facts = command::look_up(call, context)?,
            Kind::RewritePreview => {
                before_call.facts = search::previewed_files(&call.input, context)?
            }
            _ => {}
        }
        // OMP searches for a missing file again, and may succeed where this search has failed.
        let failure = OnceCell::new();
        let ask_host =
            |request| (context.ask_host)(request).inspect_err(|why| drop(failure.set(why.clone())));
        let translation =
            Self::new(call, before_call, CallContext { ask_host: &ask_host, ..context });
        match failure.get() {
            Some(why) => {
                Err(format!("the search for its file failed ({why}). Give the full path."))
            }
            None => Ok(translation),
        }
    }

    /// Translates a call that has run, with what was found out before it.
    pub fn translate_result(
        call: &'a Call,
        mut before_call: BeforeCall,
        result: &ToolResult,
        context: CallContext<'_>,
    ) -> Self {
        edit::correct(&mut before_call.changes, result);
        let mut translation = Self::new(call, before_call, context);
        if translation.row.kind == Kind::Output {
            let words = [&call.name, table::operation_of(&call.input), text(&call.input, "name")];
            let command = json!({"command": words.join(" ").trim_end()});
            translation.views = vec![View::new("Bash", &call.input, command)];
        } else if let (true, [read]) = (translation.row.shows_output, &mut translation.views[..]) {
            let command = json!({"command": format!("read {}", text(&call.input, "path"))});
            read.second_form = Some(View::new("Bash", &call.input, command).into());
        }
        translation
    }

    /// Translates a call by its input alone, and asks nothing of the host.
    pub fn translate_input(call: &'a Call, context: CallContext<'_>) -> Self {
        let ask_host = &|_| Err(String::new());
        Self::new(call, BeforeCall::default(), CallContext { ask_host, ..context })
    }

    fn new(call: &'a Call, mut before_call: BeforeCall, context: CallContext<'_>) -> Self {
        let (row, input) = (row_of(call), &call.input);
        let files = std::mem::take(&mut before_call.changes);
        before_call.changes = edit::parts(input, &files);
        let mut views = match row.kind {
            Kind::Bash => vec![bash::view(input, context)],
            Kind::Program => vec![bash::program_view(input, context)],
            Kind::Typing => vec![bash::typing_view(input)],
            Kind::Eval => eval::views(input, context),
            Kind::Command => command::views(call, &before_call.facts, context),
            Kind::Read => read::views(input, context),
            Kind::Write => vec![write::view(input, context)],
            Kind::Edit | Kind::StagedEdit | Kind::Resolution | Kind::Refactoring => {
                edit::views(input, &before_call.changes, context)
            }
            Kind::Grep => search::grep_views(input, context),
            Kind::CodeSearch => search::code_search_views(input, context),
            Kind::RewritePreview => {
                search::rewrite_preview_views(input, &before_call.facts, context)
            }
            Kind::Glob => search::glob_views(input, context),
            Kind::WebSearch => vec![View::new("WebSearch", input, json!({}))],
            Kind::Todo => vec![todo::view(call)],
            Kind::Ask => vec![ask::view(input)],
            Kind::Agent => agent::views(input, context),
            Kind::Worker => agent::worker_views(input, context),
            Kind::Media => media::views(input, context),
            Kind::Output | Kind::Plain | Kind::Unseen => Vec::new(),
        };
        if views.is_empty() && !table::is_renamed(&call.name) {
            views.push(View::new(&plain_name(call), input, json!({})));
        }
        bash::describe(&mut views, call);
        Self { call, row, views, own_view: OnceCell::new(), before_call, files }
    }

    /// Whether a language server will run a command, whose edits no preview shows.
    fn runs_a_server_command(&self) -> bool {
        self.row.kind == Kind::Refactoring
            && self.before_call.changes.iter().any(|change| change.guessed)
    }
}

/// The fields of `view` that a hook has changed, other than the model's note of its intent.
fn changed_fields<'a>(view: &View, updated: &'a Input) -> Vec<&'a str> {
    view.changed_fields(updated).into_iter().filter(|field| *field != "i").collect()
}

//! One call of pi's, and the calls of Claude Code's that it stands for.

use std::path::{Path, PathBuf};

use hookrig_host::tools::input::{Input, text, text_blocks};
use hookrig_host::tools::{
    CallContext, Form, Gap, Response, Rewrite, Translation, View, change, notebook, plain_name,
    response,
};
use hookrig_host::wire::{Call, ToolResult};
use serde_json::{Value, json};

use super::edit::{self, Plan};
use super::table::{self, Kind, Row};
use super::{results, simple};

pub struct PiCall<'a> {
    call: &'a Call,
    row: &'static Row,
    views: Vec<View>,
    /// For an edit, and for a write that has run. Otherwise it is empty.
    plan: Plan,
}

impl<'a> PiCall<'a> {
    pub fn new(call: &'a Call, plan: Plan, context: CallContext<'_>) -> Self {
        let (row, input) = (table::row_of(&call.name), &call.input);
        let untranslated = || View::new(&plain_name(call), input, json!({}));
        let views = match row.kind {
            Kind::Edit => plan.views(input),
            _ => vec![simple::view(row, input, context).unwrap_or_else(untranslated)],
        };
        Self { call, row, views, plan }
    }
}

impl Translation for PiCall<'_> {
    fn views(&self) -> &[View] {
        &self.views
    }

    fn into_views(self: Box<Self>) -> Vec<View> {
        self.views
    }

    fn forms(&self, index: usize) -> Vec<Form<'_>> {
        let view = &self.views[index];
        let mut forms = vec![Form::showing(view)];
        forms.extend(view.second_form.as_deref().map(Form::showing));
        if notebook::is_notebook(&self.plan.path) && self.row.kind == Kind::Edit {
            forms.insert(0, Form::of(notebook::views(view, &self.plan.change(index))));
        }
        if self.row.keeps_its_name() && !self.is_untranslated(view) {
            // A hook that names pi's tool gets pi's call.
            let own = View::new(&self.call.name, &self.call.input, json!({}));
            forms.push(Form { alias: Some(view.name.clone()), ..Form::of(vec![own]) });
        }
        forms
    }

    fn is_untranslated(&self, view: &View) -> bool {
        self.row.shown_as.is_empty() || view.name == self.call.name
    }

    fn is_covered_by(&self, allowed: &[bool]) -> bool {
        allowed.iter().all(|is_allowed| *is_allowed)
    }

    fn gaps(&self) -> Vec<Gap> {
        table::gaps_of(&self.call.name)
    }

    fn take_updated_input(
        &self,
        index: usize,
        shown: &View,
        updated: Input,
    ) -> Result<Rewrite, String> {
        match shown.name.as_str() {
            _ if self.is_untranslated(shown) => Ok(Rewrite::Whole(updated)),
            "Skill" | "NotebookEdit" if shown.changed_fields(&updated).is_empty() => {
                Ok(Rewrite::Part(self.views[index].input.clone()))
            }
            name @ ("Skill" | "NotebookEdit") => Err(format!(
                "pi's {} tool cannot take the changed {name}. Make the call again to this effect: {}",
                self.call.name,
                Value::from(updated)
            )),
            _ => Ok(Rewrite::Part(updated)),
        }
    }

    fn rewrite(&self, inputs: &[Input], context: CallContext<'_>) -> Result<Input, String> {
        match (self.row.kind, inputs) {
            (Kind::Edit, _) => edit::rewrite(inputs, context),
            (kind, [input]) => simple::rewrite(kind, input),
            _ => Ok(self.call.input.clone()),
        }
    }

    fn save(&self) -> Value {
        if self.row.kind != Kind::Write {
            return json!(self.plan);
        }
        // pi does not say what a write replaced.
        let path = PathBuf::from(text(&self.views[0].input, "file_path"));
        json!(Plan { before: change::on_disk(&path), path, ..Plan::default() })
    }

    fn was_invalid(&self, result: &ToolResult) -> bool {
        self.row.kind == Kind::Edit && result.is_error && !self.plan.fits
    }

    fn written_file(&self, _index: usize) -> Option<&Path> {
        matches!(self.row.kind, Kind::Edit | Kind::Write).then_some(&self.plan.path)
    }

    fn response(&self, index: usize, view: &View, result: &ToolResult) -> Response {
        Response::Success(match view.name.as_str() {
            "Bash" | "PowerShell" if !self.is_untranslated(view) => {
                return results::command(view, result);
            }
            _ if result.is_error => return Response::Failure(result.text()),
            _ if self.is_untranslated(view) => result.content.clone().into(),
            "Read" => results::read(view, result),
            "Skill" => response::skill(view),
            "Write" => response::write(view, Some(&self.plan.change(index))),
            "Edit" => response::edit(view, Some(&self.plan.change(index))),
            "NotebookEdit" => notebook::response(view, Some(&self.plan.change(index))),
            "Grep" => results::grep(result),
            "Glob" => results::glob(view, result),
            _ => result.content.clone().into(),
        })
    }

    fn render(&self, view: &View, new: &Value, result: &ToolResult) -> Option<Vec<Value>> {
        match view.name.as_str() {
            _ if self.is_untranslated(view) || self.row.kind == Kind::Plain => {
                response::blocks(new)
            }
            "PowerShell" => response::render("Bash", new),
            "Read" => {
                let (content, shown) = (new["file"]["content"].as_str()?, result.text());
                Some(text_blocks(&(content.to_owned() + results::note_of_read(&shown))))
            }
            name => response::render(name, new),
        }
    }
}

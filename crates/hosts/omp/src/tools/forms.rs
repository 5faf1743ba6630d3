//! The forms in which one part of a call is shown to hooks. A hook gets the first that it matches.
//!
//! A file that a patch creates is a Write, and also an Edit. A guard for either must run, and a
//! guard for both must run once.

use serde_json::{Value, json};

use hookrig_host::tools::{Form, Rewrite, Translation};

use super::table::{Kind, is_renamed};
use super::{
    Input, OmpCall, View, agent, changed_fields, eval_helpers, notebook, object, plain_name,
    required, text, todo,
};

impl OmpCall<'_> {
    /// The forms of the part at `index`, the best first.
    pub fn forms(&self, index: usize) -> Vec<Form<'_>> {
        let view = &self.views[index];
        let beside = |name: &str, claude: Value| vec![View::new(name, &view.input, claude)];
        let mut forms = vec![Form::showing(view)];
        match view.name.as_str() {
            "Edit" => self.add_edit_forms(index, &mut forms),
            "TodoWrite" => forms.push(Form::of(todo::task_views(self.call))),
            // Rules that were written with OMP's name for an agent or a skill keep firing.
            "Agent" => {
                let bare = agent::bare_type(text(&view.input, "subagent_type"));
                forms.push(Form::of(beside("Agent", json!({"subagent_type": bare}))));
            }
            "Skill" => {
                let bare = agent::without_plugin(text(&view.input, "skill"));
                forms.push(Form::of(beside("Skill", json!({"skill": bare}))));
            }
            _ => {}
        }
        forms.dedup_by(|later, earlier| later.views == earlier.views);
        forms.extend(view.second_form.as_deref().map(Form::showing));
        for form in &mut forms {
            // A hook for every tool has seen this call inside the cell's command.
            form.must_be_named = self.is_helper(index);
        }
        if index == 0 && self.row.kind == Kind::Eval {
            let commands = eval_helpers::commands(text(&self.call.input, "code")).into_iter();
            let views = commands.flat_map(|command| beside("Bash", json!({"command": command})));
            forms.push(Form { is_partial: true, ..Form::of(views.collect()) });
        }
        if index == 0 && !is_renamed(&self.call.name) && view.name != plain_name(self.call) {
            // Claude's fields stay beside OMP's, for a hook that names the tools of both.
            let own = Form::showing(self.own_view.get_or_init(|| View {
                cwd: view.cwd.clone(),
                ..View::new(&self.call.name, &view.input, self.call.input.clone().into())
            }));
            if !matches!(self.row.kind, Kind::Program | Kind::Typing) {
                forms.insert(0, Form { must_be_named: true, ..own.clone() });
            }
            forms.push(Form { alias: Some(view.name.clone()), ..own });
        }
        forms.retain(|form| !form.views.is_empty());
        forms
    }

    fn add_edit_forms(&self, index: usize, forms: &mut Vec<Form<'_>>) {
        let (view, Some(change)) = (&self.views[index], self.before_call.changes.get(index)) else {
            return;
        };
        let is_new = change.before.is_none() && change.after.is_some();
        let is_moved_here = index > 0 && self.before_call.changes[index - 1].after.is_none();
        let cells = Form::of(notebook::views(view, change));
        if is_new {
            let write = View::new("Write", &view.input, json!({"content": change.after}));
            // A move is an edit of both ends, and an edit with no preview may create nothing.
            let place = usize::from(is_moved_here || change.guessed);
            forms.insert(place, Form::of(vec![write]));
        }
        if change.before.is_some() && change.after.is_some() && !cells.views.is_empty() {
            forms.insert(0, cells);
        } else {
            forms.push(cells);
        }
    }

    /// Whether the part at `index` is a helper that an `eval` cell calls.
    pub(super) fn is_helper(&self, index: usize) -> bool {
        self.row.kind == Kind::Eval && self.views[index].name != "Bash"
    }

    /// Takes the `updatedInput` of a hook that was shown the part at `index` as `shown`.
    pub fn take_updated_input(
        &self,
        index: usize,
        shown: &View,
        mut updated: Input,
    ) -> Result<Rewrite, String> {
        let view = &self.views[index];
        if shown.name == view.name {
            return Ok(Rewrite::Part(updated));
        }
        if self.is_untranslated(shown) {
            let is_claudes = |field: &str| {
                view.input.contains_key(field) && !self.call.input.contains_key(field)
            };
            let changed = changed_fields(shown, &updated);
            if changed.iter().any(|field| is_claudes(field)) {
                let mut input = view.input.clone();
                input.extend(changed.iter().map(|it| ((*it).to_owned(), updated[*it].clone())));
                return Ok(Rewrite::Part(input));
            }
            updated.retain(|field, _| !is_claudes(field));
            return Ok(Rewrite::Whole(updated));
        }
        match shown.name.as_str() {
            "Write" => Ok(Rewrite::Part(object(json!({
                "file_path": required(&updated, "file_path")?,
                "old_string": "",
                "new_string": required(&updated, "content")?,
                "replace_all": false,
            })))),
            _ if changed_fields(shown, &updated).is_empty() => {
                Ok(Rewrite::Part(view.input.clone()))
            }
            name => Err(format!(
                "OMP's {} tool cannot take the changed {name}. Make the call again to this effect: {}",
                self.call.name,
                Value::from(updated)
            )),
        }
    }
}

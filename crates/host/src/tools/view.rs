//! A host's call in the forms in which Claude Code would have shown it to hooks.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use hookrig_engine::configuration::Configuration;
use serde::Serialize;
use serde_json::{Value, json};

use super::input::{Input, object};

/// A call as Claude Code would have made it.
#[derive(Clone, Debug, PartialEq)]
pub struct View {
    pub name: String,
    pub input: Input,
    /// Where it runs, if not in the session's folder.
    pub cwd: Option<PathBuf>,
    /// The same action as another tool, for the hooks that do not match this one.
    pub second_form: Option<Box<View>>,
}

impl View {
    /// Claude's fields, with the host's own beside them.
    pub fn new(name: &str, own: &Input, claude: Value) -> Self {
        let mut input = object(claude);
        input.retain(|_, value| !value.is_null());
        for (key, value) in own {
            input.entry(key).or_insert_with(|| value.clone());
        }
        Self { name: name.to_owned(), input, cwd: None, second_form: None }
    }

    /// The fields that a hook has given another value. One that it left out is not changed, and
    /// a `description` has no bearing on what the call does.
    pub fn changed_fields<'a>(&self, updated: &'a Input) -> Vec<&'a str> {
        let changed = updated.iter().filter(|(field, value)| self.input.get(*field) != Some(value));
        changed.map(|(field, _)| field.as_str()).filter(|it| *it != "description").collect()
    }
}

/// The `tool_use_id` of the part at `index`. The first part has the call's own. A file's first
/// change has the same id here as in the transcript, which has only one entry for each file.
pub fn part_id(call_id: &str, views: &[View], index: usize) -> String {
    let is_one_file = |first: &View, second: &View| {
        let path = first.input.get("file_path");
        path.is_some() && first.name == second.name && path == second.input.get("file_path")
    };
    let files: Vec<_> = views[..=index].chunk_by(is_one_file).collect();
    match (files.len(), files.last().map_or(1, |changes| changes.len())) {
        (1, 1) => call_id.to_owned(),
        (file, 1) => format!("{call_id}_{file}"),
        (file, change) => format!("{call_id}_{file}_{change}"),
    }
}

/// What a translation may use beside the call itself.
#[derive(Clone, Copy)]
pub struct CallContext<'a> {
    pub cwd: &'a Path,
    pub home: &'a Path,
    /// Gives the project's folder, and the plugins that agents and skills may belong to.
    pub configuration: Option<&'a Configuration>,
    pub ask_host: &'a dyn Fn(Value) -> Result<Value, String>,
}

/// One way to show a part of a call.
#[derive(Clone, Debug)]
pub struct Form<'a> {
    /// Usually one. A change of three cells is one Edit, or a `NotebookEdit` for each.
    pub views: Cow<'a, [View]>,
    /// It is only for hooks that name its tool, and not for those that match everything.
    pub must_be_named: bool,
    /// It shows only some of what the part does, so an allow of it counts for nothing.
    pub is_partial: bool,
    /// A further name that matchers and rules are tried on.
    pub alias: Option<String>,
}

/// What a hook's `updatedInput` amounts to.
#[derive(Clone, Debug, PartialEq)]
pub enum Rewrite {
    /// A new input for the part's own view.
    Part(Input),
    /// A new input for the host's own call, from a hook that was given that call.
    Whole(Input),
}

impl<'a> Form<'a> {
    pub fn of(views: Vec<View>) -> Self {
        Self { views: views.into(), must_be_named: false, is_partial: false, alias: None }
    }

    /// Borrows the view, whose input may hold a whole file.
    pub fn showing(view: &'a View) -> Self {
        Self { views: std::slice::from_ref(view).into(), ..Self::of(Vec::new()) }
    }
}

/// How a call ended, in Claude Code's terms.
#[derive(Clone, Debug, PartialEq)]
pub enum Response {
    Success(Value),
    Failure(String),
}

impl<'a> CallContext<'a> {
    /// For a translation that must do without the configuration and the running agent.
    pub fn bare(cwd: &'a Path, home: &'a Path) -> Self {
        Self { cwd, home, configuration: None, ask_host: &|_| Err(String::new()) }
    }

    /// Asks the running agent, with a request of the host's own type.
    pub fn ask(&self, request: impl Serialize) -> Result<Value, String> {
        (self.ask_host)(json!(request))
    }
}

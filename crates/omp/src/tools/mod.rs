//! Translates OMP's tool calls into Claude Code's, and hooks' changes back.
//!
//! One OMP call may be several of Claude's: an edit of three files is three [`View`]s.

mod agent;
mod ask;
mod bash;
mod change;
mod edit;
mod edit_syntax;
mod kind;
mod paths;
mod read;
mod sample;
mod search;
mod targets;
mod todo;
mod write;

use std::cell::OnceCell;
use std::path::{Path, PathBuf};

use serde_json::{Map, Value, json};

use self::kind::{Kind, kind_of, plain_name};
use crate::wire::{Call, Errand, ToolResult};
use crate::wording;

pub use agent::{agent_aliases, claude_agent_type};
pub use bash::output_of as bash_output;
pub use change::FileChange;
pub use edit::{Preview, PreviewedFile};

pub use kind::{CLAUDE_NAMES, names_of, names_of_tool};
pub use sample::{omp_name, replaced_output, sample_response};

pub type Input = Map<String, Value>;

/// A call as Claude Code would have made it.
#[derive(Clone, Debug, PartialEq)]
pub struct View {
    pub name: String,
    pub input: Input,
    /// Where it runs, if not in the session's folder.
    pub cwd: Option<PathBuf>,
}

impl View {
    /// Claude's fields, with OMP's own beside them.
    fn new(name: &str, own: &Input, claude: Value) -> Self {
        let mut input = object(claude);
        input.retain(|_, value| !value.is_null());
        for (key, value) in own {
            input.entry(key).or_insert_with(|| value.clone());
        }
        Self { name: name.to_owned(), input, cwd: None }
    }
}

/// How a call ended, in Claude Code's terms.
#[derive(Clone, Debug, PartialEq)]
pub enum Response {
    Success(Value),
    Failure(String),
}

/// What a translation may ask of its surroundings.
#[derive(Clone, Copy)]
pub struct Surroundings<'a> {
    pub cwd: &'a Path,
    pub home: &'a Path,
    pub ask_host: &'a dyn Fn(Errand) -> Result<Value, String>,
}

/// One OMP call, and the calls of Claude's that it stands for.
#[derive(Clone, Debug)]
pub struct Translation<'a> {
    call: &'a Call,
    kind: Kind,
    pub views: Vec<View>,
    /// For Write and Edit, one for each view.
    pub changes: Vec<FileChange>,
}

impl<'a> Translation<'a> {
    /// Translates a call that has not run yet. Fails if what it would do cannot be told.
    pub fn before(call: &'a Call, surroundings: Surroundings<'_>) -> Result<Self, String> {
        let changes = match kind_of(call) {
            Kind::Edit => edit::preview(&call.input, surroundings)?.1,
            Kind::StagedEdit => edit::preview_staged(surroundings)?,
            Kind::Resolution => edit::preview_resolution(&call.input, surroundings)?,
            _ => Vec::new(),
        };
        // OMP searches for a missing file again, and may succeed where this search has failed.
        let failure = OnceCell::new();
        let ask_host = |errand| {
            (surroundings.ask_host)(errand).inspect_err(|why| drop(failure.set(why.clone())))
        };
        let translation =
            Self::with_changes(call, changes, Surroundings { ask_host: &ask_host, ..surroundings });
        match failure.get() {
            Some(why) => {
                Err(format!("the search for its file failed ({why}). Give the full path."))
            }
            None => Ok(translation),
        }
    }

    /// Translates a call that has run, with the memo made before it.
    pub fn after(
        call: &'a Call,
        mut memo: Vec<FileChange>,
        result: &ToolResult,
        surroundings: Surroundings<'_>,
    ) -> Self {
        edit::correct(&mut memo, result);
        Self::with_changes(call, memo, surroundings)
    }

    /// The view by which a call is recorded in history. It asks nothing of the host.
    pub fn in_brief(call: &Call, cwd: &Path, home: &Path) -> View {
        let surroundings = Surroundings { cwd, home, ask_host: &|_| Err(String::new()) };
        let first =
            Translation::with_changes(call, Vec::new(), surroundings).views.into_iter().next();
        first.unwrap_or_else(|| View::new(&call.name, &call.input, json!({})))
    }

    fn with_changes(
        call: &'a Call,
        changes: Vec<FileChange>,
        surroundings: Surroundings<'_>,
    ) -> Self {
        let (kind, input) = (kind_of(call), &call.input);
        let views = match kind {
            Kind::Bash => vec![bash::view(input, surroundings)],
            Kind::Program => vec![bash::program_view(input, surroundings)],
            Kind::Typing => vec![bash::typing_view(input)],
            Kind::Read => read::views(input, surroundings),
            Kind::Write => vec![write::view(input, surroundings)],
            Kind::Edit | Kind::StagedEdit | Kind::Resolution => {
                edit::views(input, &changes, surroundings)
            }
            Kind::Grep => search::grep_views(input, surroundings),
            Kind::Glob => vec![search::glob_view(input)],
            Kind::WebSearch => vec![View::new("WebSearch", input, json!({}))],
            Kind::Todo => vec![todo::view(call)],
            Kind::Ask => vec![ask::view(input)],
            Kind::Agent => agent::views(input),
            Kind::Plain => vec![View::new(&plain_name(call), input, json!({}))],
            Kind::Unseen => Vec::new(),
        };
        Self { call, kind, views, changes }
    }

    /// OMP's name, where it is a tool that Claude Code lacks and a matcher may well name.
    pub fn alias(&self) -> Option<&str> {
        let is_borrowed =
            matches!(self.kind, Kind::Program | Kind::Typing) && self.call.name != "write";
        is_borrowed.then_some(&self.call.name)
    }

    /// What must be kept from before the call to describe its result.
    pub fn into_memo(self) -> Vec<FileChange> {
        match self.kind {
            Kind::Write => self.views.iter().map(write::note_original).collect(),
            _ => self.changes,
        }
    }

    /// OMP's input for these inputs of Claude's, one for each view. Fails with the reason why the
    /// call cannot go ahead.
    pub fn rewrite(
        &self,
        inputs: &[Input],
        surroundings: Surroundings<'_>,
    ) -> Result<Input, String> {
        let own = &self.call.input;
        let [first, ..] = inputs else { return Ok(own.clone()) };
        match self.kind {
            Kind::Bash => bash::rewrite(own, first),
            Kind::Program => bash::rewrite_program(own, first),
            Kind::Typing => bash::rewrite_typing(own, first),
            Kind::Read => read::rewrite(own, &self.views, inputs),
            Kind::Write => write::rewrite(own, &self.views[0], first),
            Kind::Edit => edit::rewrite(own, self, inputs, surroundings),
            Kind::Grep
                if self.views.iter().zip(inputs).skip(1).any(|(it, new)| it.input != *new) =>
            {
                Err("the address in a search cannot be changed; read it instead".to_owned())
            }
            Kind::Grep => search::rewrite_grep(first),
            Kind::Glob => search::rewrite_glob(first),
            Kind::WebSearch => required(first, "query").map(|_| first.clone()),
            Kind::Todo => todo::rewrite(own, &self.views[0], first),
            Kind::Ask => ask::rewrite(first),
            Kind::Agent => agent::rewrite(own, &self.views, inputs),
            Kind::Plain | Kind::Unseen => Ok(first.clone()),
            Kind::StagedEdit | Kind::Resolution => {
                Err("this call cannot be changed; make the edit with the edit tool".to_owned())
            }
        }
    }

    /// Whether this was an edit that fits no text, which Claude Code refuses before any hook.
    pub fn was_invalid(&self, result: &ToolResult) -> bool {
        self.kind == Kind::Edit && result.is_error && self.changes.iter().all(|it| it.guessed)
    }

    /// The file that the view at `index` has written, and its text now.
    pub fn written_file(&self, index: usize) -> Option<(&Path, Option<String>)> {
        let path = &self.changes.get(index)?.path;
        Some((path, change::on_disk(path)))
    }

    /// The result of the view at `index`.
    pub fn response(&self, index: usize, result: &ToolResult) -> Response {
        let view = &self.views[index];
        if matches!(self.kind, Kind::Bash | Kind::Program | Kind::Typing) {
            return bash::response(view, result);
        }
        if result.is_error {
            let text = result.text();
            let servers_own = text.strip_prefix("Error: ").filter(|_| self.call.mcp.is_some());
            return Response::Failure(servers_own.unwrap_or(&text).to_owned());
        }
        Response::Success(match self.kind {
            Kind::Read | Kind::Grep if view.name == "WebFetch" => {
                read::fetch_response(view, result)
            }
            Kind::Read if view.name == "Skill" => {
                json!({"success": true, "commandName": view.input["skill"]})
            }
            Kind::Read => read::response(view, result, self.views.len() == 1),
            Kind::Write => write::response(view, self.changes.get(index)),
            Kind::Edit | Kind::StagedEdit | Kind::Resolution => {
                edit::response(view, self.changes.get(index))
            }
            Kind::Grep => search::grep_response(result),
            Kind::Glob => search::glob_response(result),
            Kind::WebSearch => search::web_response(view, result),
            Kind::Todo => todo::response(self.call),
            Kind::Ask => ask::response(view, result),
            Kind::Agent => return agent::response(view, index, result),
            _ => result.content.clone().into(),
        })
    }

    /// The text that the model reads for a `tool_response`, if that has the shape of the view at
    /// `index`.
    pub fn render(
        &self,
        index: usize,
        response: &Value,
        result: &ToolResult,
    ) -> Option<Vec<Value>> {
        let text = match self.kind {
            Kind::Bash | Kind::Program | Kind::Typing => bash::render(response),
            Kind::Read | Kind::Grep if self.views[index].name == "WebFetch" => {
                response["result"].as_str().map(str::to_owned)
            }
            Kind::Read => read::render(response, result),
            Kind::Grep | Kind::Glob | Kind::WebSearch => search::render(response),
            Kind::Agent => {
                return blocks(&response["content"]).filter(|_| response["status"].is_string());
            }
            Kind::Plain => return blocks(response),
            // What the model reads of these only says that the work is done.
            _ => None,
        };
        Some(text_blocks(&text?))
    }

    /// What the model reads of the view at `index`, when a hook has replaced another's output.
    pub fn render_beside_a_replacement(&self, index: usize, result: &ToolResult) -> Vec<Value> {
        let blocks = match self.response(index, result) {
            Response::Success(response) => self.render(index, &response, result),
            Response::Failure(text) => Some(text_blocks(&text)),
        };
        // OMP's whole result would bring back what the hook took out.
        let own = blocks.filter(|blocks| *blocks != text_blocks(&result.text()));
        own.unwrap_or_else(|| text_blocks(wording::LEFT_OUT))
    }
}

/// A string, content blocks or an MCP result, as content blocks.
fn blocks(value: &Value) -> Option<Vec<Value>> {
    let is_block = |block: &Value| match block["type"].as_str() {
        Some("text") => block["text"].is_string(),
        Some("image") => block["data"].is_string() && block["mimeType"].is_string(),
        _ => false,
    };
    match value {
        Value::Null => None,
        Value::String(text) => Some(text_blocks(text)),
        Value::Array(items) if items.iter().all(is_block) => Some(items.clone()),
        other => blocks(&other["content"]).or_else(|| blocks(&other.to_string().into())),
    }
}

fn text_blocks(text: &str) -> Vec<Value> {
    vec![json!({"type": "text", "text": text})]
}

fn object(value: Value) -> Input {
    match value {
        Value::Object(members) => members,
        _ => Input::new(),
    }
}

fn text<'a>(input: &'a Input, name: &str) -> &'a str {
    input.get(name).and_then(Value::as_str).unwrap_or_default()
}

fn required<'a>(input: &'a Input, name: &str) -> Result<&'a str, String> {
    input.get(name).and_then(Value::as_str).ok_or_else(|| format!("it lacks {name:?}"))
}

/// `new` without its nulls, with those of OMP's own fields that a hook handed back.
fn with_own(new: Value, updated: &Input, own_fields: &[&str]) -> Input {
    let mut input = object(new);
    input.retain(|_, value| !value.is_null());
    for field in own_fields {
        if let Some(value) = updated.get(*field) {
            input.entry(*field).or_insert_with(|| value.clone());
        }
    }
    input
}

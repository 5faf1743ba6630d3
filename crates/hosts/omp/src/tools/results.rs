//! A call's result as Claude Code's `tool_response`, and a hook's changed response as OMP's result.

use hookrig_host::tools::Translation;
use hookrig_host::tools::response::{self, blocks};
use hookrig_host::wire::ToolResult;
use serde_json::Value;

use super::table::Kind;
use super::{OmpCall, Response, View, agent, ask, bash, items, notebook, read, text_blocks, todo};

impl OmpCall<'_> {
    /// The result of the part at `index`, for the hooks that are shown it as `view`.
    pub fn response(&self, index: usize, view: &View, result: &ToolResult) -> Response {
        let (is_untranslated, change) =
            (self.is_untranslated(view), self.before_call.changes.get(index));
        if view.name == "Bash" && !is_untranslated {
            return bash::response(view, result);
        }
        if result.is_error {
            let text = result.text();
            let servers_own = text.strip_prefix("Error: ").filter(|_| self.call.mcp.is_some());
            return Response::Failure(servers_own.unwrap_or(&text).to_owned());
        }
        let files = items(&result.details["files"]);
        Response::Success(match view.name.as_str() {
            _ if is_untranslated => result.content.clone().into(),
            "WebFetch" => read::fetch_response(view, result),
            "Skill" => response::skill(view),
            "Read" if self.row.kind == Kind::Read => {
                read::response(view, result, self.views.len() == 1)
            }
            "Read" => response::read(view, &result.text()),
            "Write" => response::write(view, change),
            "Edit" => response::edit(view, change),
            "NotebookEdit" => notebook::response(view, change),
            "Grep" => response::grep(files, &result.text()),
            "Glob" => {
                response::glob(files, result.details["truncated"] == true, result.duration_ms)
            }
            "WebSearch" => response::web_search(view, &result.text(), result.duration_ms),
            "TodoWrite" => todo::response(self.call),
            "TaskCreate" | "TaskUpdate" => todo::task_response(self.call, view),
            "AskUserQuestion" => ask::response(view, result),
            _ => return agent::response(view, index, result),
        })
    }

    /// What the model reads for a `tool_response`, if that has the shape of `view`'s.
    pub fn render(&self, view: &View, response: &Value, result: &ToolResult) -> Option<Vec<Value>> {
        let mut content = match (view.name.as_str(), self.row.kind) {
            _ if self.is_untranslated(view) => return blocks(response),
            ("Read", Kind::Read) => text_blocks(&read::render(response, result)?),
            ("Agent", Kind::Agent) => return response::render("Agent", response),
            ("Agent", _) => return None,
            (name, _) => response::render(name, response)?,
        };
        if self.row.kind != Kind::Read {
            // A hook was not shown the images, such as a cell's plots, so it cannot mean to drop them.
            content.extend(result.content.iter().filter(|it| it["type"] == "image").cloned());
        }
        Some(content)
    }
}

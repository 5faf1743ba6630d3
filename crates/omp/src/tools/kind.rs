//! Which of Claude Code's tools an OMP call is, and the names that it answers to.

use super::{edit, paths, targets, text};
use crate::wire::Call;

/// Every name of Claude Code's that some OMP call is given.
pub const CLAUDE_NAMES: [&str; 13] = [
    "Bash",
    "Read",
    "WebFetch",
    "Skill",
    "Write",
    "Edit",
    "Grep",
    "Glob",
    "WebSearch",
    "TodoWrite",
    "AskUserQuestion",
    "Agent",
    "Task",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Bash,
    Program,
    Typing,
    /// Of files, addresses or skills.
    Read,
    Write,
    Edit,
    StagedEdit,
    /// It settles merge conflicts that a read has numbered.
    Resolution,
    Grep,
    Glob,
    WebSearch,
    Todo,
    Ask,
    Agent,
    /// Hooks get its input as it is.
    Plain,
    /// Part of OMP's own workings.
    Unseen,
}

/// The names that a call answers to.
pub fn names_of(call: &Call) -> Vec<String> {
    let path = text(&call.input, "path");
    let names_an_address = !targets::urls_in(path, |_| false).is_empty();
    let names: &[&str] = match kind_of(call) {
        Kind::Program | Kind::Typing if call.name != "write" => &["Bash", &call.name],
        Kind::Bash | Kind::Program | Kind::Typing => &["Bash"],
        Kind::Read if targets::url_of(path).is_some() => &["WebFetch"],
        Kind::Read if targets::skill_of(path).is_some() => &["Skill"],
        Kind::Read if names_an_address || path.contains("://") => &["Read", "WebFetch", "Skill"],
        Kind::Read => &["Read"],
        Kind::Grep if names_an_address => &["Grep", "WebFetch"],
        Kind::Write => &["Write"],
        Kind::Edit | Kind::StagedEdit | Kind::Resolution => &["Edit"],
        Kind::Grep => &["Grep"],
        Kind::Glob => &["Glob"],
        Kind::WebSearch => &["WebSearch"],
        Kind::Todo => &["TodoWrite"],
        Kind::Ask => &["AskUserQuestion"],
        Kind::Agent => &["Agent", "Task"],
        Kind::Plain => return vec![plain_name(call)],
        Kind::Unseen => &[],
    };
    names.iter().map(|name| (*name).to_owned()).collect()
}

/// The names that any call of this call's tool could answer to.
pub fn names_of_tool(call: &Call) -> Vec<String> {
    let names: &[&str] = match call.name.as_str() {
        "read" => &["Read", "WebFetch", "Skill"],
        "write" => &["Write", "Edit", "Bash"],
        "hub" | "debug" => &["Bash", &call.name],
        "grep" => &["Grep", "WebFetch"],
        "todo" => &["TodoWrite"],
        _ => return names_of(call),
    };
    names.iter().map(|name| (*name).to_owned()).collect()
}

pub fn kind_of(call: &Call) -> Kind {
    let field = |name: &str| text(&call.input, name);
    match call.name.as_str() {
        "bash" => Kind::Bash,
        "hub" if field("op") == "start" => Kind::Program,
        "hub"
            if field("op") == "send" && !field("name").is_empty() && !field("text").is_empty() =>
        {
            Kind::Typing
        }
        "debug" if field("action") == "launch" => Kind::Program,
        "read" => Kind::Read,
        "write" if edit::conflict_of(&call.input).is_some() => Kind::Resolution,
        "write" => match paths::split_scheme(paths::without_header(field("path")).trim()) {
            Some((scheme, "resolve")) if scheme == "xd" => Kind::StagedEdit,
            // Another device: if it runs a tool, that call follows.
            Some((scheme, _)) if scheme == "xd" => Kind::Unseen,
            Some((scheme, id)) if scheme == "proc" && !id.trim_end_matches('/').contains('/') => {
                Kind::Typing
            }
            _ => Kind::Write,
        },
        "edit" | "apply_patch" => Kind::Edit,
        "grep" => Kind::Grep,
        "glob" => Kind::Glob,
        "web_search" => Kind::WebSearch,
        "todo" if field("op") == "view" => Kind::Unseen,
        "todo" => Kind::Todo,
        "ask" => Kind::Ask,
        "task" => Kind::Agent,
        // A subagent's end, which SubagentStop judges.
        "yield" => Kind::Unseen,
        _ => Kind::Plain,
    }
}

pub fn plain_name(call: &Call) -> String {
    let Some(mcp) = &call.mcp else { return call.name.clone() };
    let spell = |name: &str| name.replace(|c: char| !c.is_ascii_alphanumeric() && c != '-', "_");
    // OMP calls a plugin's server `plugin:server`.
    let owner = if mcp.server.contains(':') { "plugin_" } else { "" };
    format!("mcp__{owner}{}__{}", spell(&mcp.server), spell(&mcp.tool))
}

//! Every tool of pi's, and what hooks see of it. A live test holds it against pi's own list.

use hookrig_host::doctor::coverage::ToolNames;
use hookrig_host::tools::{Gap, plain_name};
use hookrig_host::wire::Call;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Shell,
    Read,
    Write,
    Edit,
    Grep,
    Find,
    List,
    /// Hooks get its input as it is.
    Plain,
}

#[derive(Debug)]
pub struct Row {
    pub tool: &'static str,
    pub kind: Kind,
    /// The tools of Claude Code's that its calls are shown as. A harmless tool has none.
    pub shown_as: &'static [&'static str],
    pub note: &'static str,
}

const fn row(
    tool: &'static str,
    kind: Kind,
    shown_as: &'static [&'static str],
    note: &'static str,
) -> Row {
    Row { tool, kind, shown_as, note }
}

pub const TABLE: [Row; 13] = [
    row("bash", Kind::Shell, &["Bash"], "stdout and stderr come as one stream"),
    row("powershell", Kind::Shell, &["PowerShell", "Bash"], "Bash hooks judge it too"),
    row("read", Kind::Read, &["Read", "Skill"], "Reading a skill's `SKILL.md` is how pi loads it"),
    row("write", Kind::Write, &["Write"], ""),
    row(
        "edit",
        Kind::Edit,
        &["Edit", "NotebookEdit"],
        "Hooks fire for each replacement, and one deny blocks them all",
    ),
    row("grep", Kind::Grep, &["Grep"], ""),
    row("find", Kind::Find, &["Glob"], ""),
    row("ls", Kind::List, &["Glob"], "With the pattern `*`"),
    row("read_mcp_resource", Kind::Plain, &["ReadMcpResourceTool"], ""),
    row("list_mcp_resources", Kind::Plain, &["ListMcpResourcesTool"], ""),
    row("list_mcp_resource_templates", Kind::Plain, &[], ""),
    row("tool_search", Kind::Plain, &[], ""),
    row("codemode", Kind::Plain, &[], "Each call that its script makes is judged by itself"),
];

/// An MCP server's tool or another extension's.
const OTHER: Row = row("", Kind::Plain, &[], "");

const UNKNOWN_TOOL: Gap = Gap {
    what: "is not known to hookrig, so it may run commands or read and change files",
    guards: &["Bash", "Read", "Write", "Edit"],
};

/// The tools that Claude Code runs beside each other. The extension has a generated copy.
pub const READING_TOOLS: [&str; 4] = ["read", "grep", "find", "ls"];

pub fn row_of(tool: &str) -> &'static Row {
    TABLE.iter().find(|row| row.tool == tool).unwrap_or(&OTHER)
}

/// What guards are not shown of a tool. pi's own tools hide nothing.
pub fn gaps_of(tool: &str) -> Vec<Gap> {
    let is_known = !row_of(tool).tool.is_empty() || tool.starts_with("mcp__");
    if is_known { Vec::new() } else { vec![UNKNOWN_TOOL] }
}

impl Row {
    /// Whether hooks can also name it by pi's name. The everyday tools have only Claude Code's.
    pub fn keeps_its_name(&self) -> bool {
        matches!(self.kind, Kind::List | Kind::Plain) || self.tool == "powershell"
    }
}

pub fn names_of(call: &Call) -> Vec<String> {
    let row = row_of(&call.name);
    let shown = row.shown_as.iter().map(|name| (*name).to_owned());
    shown.chain(row.keeps_its_name().then(|| plain_name(call))).collect()
}

pub fn names() -> ToolNames {
    ToolNames {
        host: crate::support::NAME,
        shown: TABLE.iter().flat_map(|row| row.shown_as).copied().collect(),
        claude_name: |tool| {
            Some(row_of(tool)).filter(|it| !it.keeps_its_name())?.shown_as.first().copied()
        },
        own_names: |shown| {
            let rows =
                TABLE.iter().filter(|it| it.keeps_its_name() && it.shown_as.contains(&shown));
            rows.map(|row| row.tool).collect()
        },
    }
}

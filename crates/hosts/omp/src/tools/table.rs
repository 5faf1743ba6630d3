//! Every tool and operation of OMP's, and what guards see of it.
//!
//! A call's translation, the names that it answers to, the warnings about what is not judged and
//! the manual's table all come from [`TABLE`]. A live test compares it with the real OMP.

use std::collections::HashMap;
use std::sync::LazyLock;

use hookrig_protocol::Event;
use serde_json::Value;

use super::{Gap, Input, edit, is_true, paths, plain_name, targets, text};
use hookrig_host::wire::Call;

/// Which translation a call gets.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Bash,
    /// It starts a program with a list of arguments.
    Program,
    /// It types into a running process.
    Typing,
    Eval,
    /// It does the work of a command line, which `command::views` spells.
    Command,
    /// It reads a running program's output. Guards judged the program when it started.
    Output,
    /// Of files, addresses or skills.
    Read,
    Write,
    Edit,
    StagedEdit,
    /// It settles merge conflicts that a read has numbered.
    Resolution,
    /// A language server decides which files change.
    Refactoring,
    Grep,
    /// A search by syntax or by meaning.
    CodeSearch,
    /// `ast_edit`, which shows the lines that it would change.
    RewritePreview,
    Glob,
    WebSearch,
    Todo,
    Ask,
    Agent,
    /// A subagent of OMP's vibe mode.
    Worker,
    /// It makes speech or an image, from or into files.
    Media,
    /// Hooks get its name and input as they are.
    Plain,
    /// Part of OMP's own workings, which no hook hears of.
    Unseen,
}

/// A condition on a call's input, and its words in the manual.
pub type Condition = (&'static str, fn(&Input) -> bool);

/// Which calls a row matches, and how hooks see them. Lists of names are separated by spaces.
#[derive(Debug)]
pub struct Row {
    tools: &'static str,
    /// Values of `op` or `action`. With none, the row is for every call.
    operations: &'static str,
    pub condition: Option<Condition>,
    pub kind: Kind,
    /// Every tool of Claude Code's that such a call may be shown as, the usual one first.
    names: &'static str,
    pub note: &'static str,
    pub gap: Option<Gap>,
    /// Guards see only an approximation, so their allow does not stand for the user's approval.
    pub is_approximate: bool,
    /// It reads what a program printed, so Bash hooks get its result, though not its call.
    pub shows_output: bool,
}

/// The tools that are Claude Code's under another name. No hook knows them by OMP's.
const RENAMED: &str = "bash read write edit apply_patch grep glob web_search todo ask task yield";

const FILE_GUARDS: &[&str] = &["Read", "Edit", "Write"];
const ALL_GUARDS: &[&str] = &["Bash", "Read", "Edit", "Write", "WebFetch"];
const EDITS: &str = "Edit Write NotebookEdit";

pub const SERVER_COMMAND: Gap = Gap {
    what: "can have a language server run a command that edits any file",
    guards: &["Edit", "Write"],
};
pub const FILE_HELPERS: Gap = Gap {
    what: "reads and writes files with helpers, which a guard for every tool sees only as part of a Bash command",
    guards: &["Read", "Write"],
};
pub const COMPUTED_AGENT: Gap = Gap {
    what: "can start a subagent of a type that its code computes",
    guards: &["Agent", "Task"],
};

/// The first row that fits a call is the call's.
#[rustfmt::skip]
pub static TABLE: &[Row] = &[
    judged("bash", Kind::Bash, "Bash", "`env` is spelt as an `export` before the command"),
    judged("read", Kind::Read, "WebFetch", "`prompt` is empty").when("of a URL", reads_a_url),
    judged("read", Kind::Read, "Skill", "Starts the skill's frontmatter hooks").when("of `skill://NAME`", reads_a_skill),
    judged("read", Kind::Read, "Read Bash", "Bash only after the call, as for `hub` logs").when("of `proc://`", reads_a_process).showing_output(),
    judged("read", Kind::Read, "Read WebFetch Skill", "Once for each part").when("of a list with URLs", may_list_urls),
    judged("read", Kind::Read, "Read", "A selector becomes `offset` and `limit`; a list fires once for each part"),
    judged("edit apply_patch", Kind::Edit, EDITS, "Once a file, in all five modes; a move is a deletion and a creation"),
    judged("write", Kind::Resolution, "Edit NotebookEdit", "Once a file, with the content as `new_string`").when("to `conflict://`", resolves_a_conflict),
    judged("write", Kind::StagedEdit, "Edit NotebookEdit", "What `ast_edit` has staged, once a file").when("to `xd://resolve`", applies_what_is_staged),
    unseen("write", "If the device is a tool, the call is judged as that tool's").when("to another `xd://` device", writes_to_a_device),
    judged("write", Kind::Typing, "Bash", "The text that is typed into the process").when("to `proc://`", types_into_a_process),
    judged("write", Kind::Write, "Write", "An internal URL stands in `file_path` as written"),
    judged("grep", Kind::Grep, "Grep WebFetch", "Each address is also fetched").when("of a URL", names_a_url),
    judged("grep", Kind::Grep, "Grep", "Once for each path of a list; `output_mode` is always `content`"),
    judged("glob", Kind::Glob, "Glob", "Once for each pattern of a list"),
    judged("web_search", Kind::WebSearch, "WebSearch", "`results` holds OMP's text"),
    unseen("todo", "It only shows the list").on("view"),
    judged("todo", Kind::Todo, "TodoWrite TaskCreate TaskUpdate", "The whole list as it will be, or each task that changes").on("init start done rm drop block unblock append"),
    judged("ask", Kind::Ask, "AskUserQuestion", ""),
    judged("task", Kind::Agent, "Agent Task", "Once for each task of a batch"),
    judged("vibe_spawn", Kind::Worker, "Agent Task", ""),
    judged("eval", Kind::Eval, "Bash Read Write Agent Task", "See [eval](#eval)").with_gap(Gap {
        what: "runs code that can open files and fetch pages by itself",
        guards: &["Read", "Edit", "Write", "WebFetch"],
    }),
    judged("hub", Kind::Program, "Bash", "The program and its arguments, quoted").on("start"),
    judged("hub", Kind::Command, "Bash", "The program as it was started").on("restart"),
    judged("hub", Kind::Typing, "Bash", "The text that is typed into the process").on("send").when("to a process", sends_text),
    judged("hub", Kind::Output, "Bash", "Only after the call, so that masking hooks cover a program's output").on("logs wait").when("of a process", names_a_process),
    harmless("hub", "Messages between agents, and programs that were judged at their start").on("send wait inbox list jobs cancel ps logs stop describe"),
    judged("debug", Kind::Program, "Bash", "The program and its arguments, quoted").on("launch"),
    judged("debug", Kind::Command, "Bash", "The expression; `shell CMD` and `!CMD` are `CMD`").on("evaluate").approximately(),
    judged("debug", Kind::Command, "Bash", "The condition").on(BREAKPOINTS).when("with a condition", has_a_condition).approximately(),
    judged("debug", Kind::Command, "Bash", "The adapter, the action and its arguments").on("attach write_memory custom_request").approximately(),
    judged("debug", Kind::Output, "Bash", "As for `hub` logs").on("output"),
    harmless("debug", "").on(BREAKPOINTS),
    harmless("debug", "They steer and inspect a program that was judged at its start").on(
        "remove_breakpoint remove_instruction_breakpoint remove_data_breakpoint data_breakpoint_info \
         continue step_over step_in step_out pause stack_trace threads scopes variables disassemble \
         read_memory modules loaded_sources terminate sessions",
    ),
    judged("github", Kind::Command, "Bash", "`git push`, `gh pr create` or `gh pr checkout`, with their arguments").on("pr_push pr_create pr_checkout"),
    harmless("github", "They only read from GitHub").on("repo_view file_read search_issues search_prs search_code search_commits search_repos run_watch"),
    judged("run_experiment", Kind::Command, "Bash", "`bash autoresearch.sh`"),
    judged("init_experiment log_experiment", Kind::Command, "Bash", "The `git commit`, or the `git reset --hard`, that it may do").approximately(),
    judged("ida", Kind::Command, "Bash", "`python3 -c CODE`").on("exec").approximately(),
    harmless("ida", "").on("list"),
    unjudged("ida", "opens binaries and writes their databases", FILE_GUARDS).on("open save close rename comment set_type make_function"),
    judged("lsp", Kind::Refactoring, EDITS, "Once for each file that the language server would change; a move is an edit of both ends").on("rename rename_file").when("unless `apply` is false", is_no_preview),
    judged("lsp", Kind::Refactoring, EDITS, "As a rename; an action that runs a command is an edit of its own file").on("code_actions").when("with `apply`", applies_an_action).with_gap(SERVER_COMMAND),
    unjudged("lsp", SERVER_COMMAND.what, SERVER_COMMAND.guards).on("request").when("for `workspace/executeCommand`", executes_a_command),
    harmless("lsp", "Questions and previews, as with Claude Code's LSP tool. Their answers may quote source lines").on("rename rename_file code_actions request diagnostics definition references hover symbols type_definition implementation status reload capabilities"),
    judged("ast_grep", Kind::CodeSearch, "Grep Read WebFetch", "A Grep of each path; a file is also a Read, and an address a WebFetch"),
    judged("find", Kind::CodeSearch, "Grep Read WebFetch", "As `ast_grep`, with the query as the pattern"),
    judged("ast_edit", Kind::RewritePreview, "Read Grep", "Its preview: a Read of each file that it shows, and a Grep of each folder. The edit is judged at `xd://resolve`").approximately(),
    judged("tts", Kind::Media, "Write", "The audio file, with the spoken text as `content`").approximately(),
    judged("generate_image", Kind::Media, "Read", "Each input image").approximately(),
    unjudged("manage_skill", WRITES_SKILLS, &["Edit", "Write"]).on("create update delete"),
    unjudged("learn", WRITES_SKILLS, &["Edit", "Write"]).when("with a skill", learns_a_skill),
    unjudged("security_scan", "reads the project and writes reports through agents of its own", &["Read", "Write", "Agent", "Task"]).on("preflight start cloud_start cloud_pull"),
    harmless("security_scan", "").on("status cancel validate cloud_scans cloud_status"),
    harmless("memory_edit", "OMP's own memory").on("update forget invalidate"),
    harmless("goal", "OMP's own goal").on("create get complete resume drop"),
    harmless("retain recall reflect learn context_notes update_notes security_publish", "OMP's own memory and notes"),
    harmless("checkpoint rewind new_context think wait advise", "They act on the conversation alone"),
    harmless("vibe_send vibe_wait vibe_kill vibe_list", "A worker's own calls are judged"),
    unseen("yield", "SubagentStop judges it"),
];

const BREAKPOINTS: &str = "set_breakpoint set_instruction_breakpoint set_data_breakpoint";
const WRITES_SKILLS: &str = "writes and deletes the files of OMP's managed skills";

static MCP: Row = harmless("", "");
/// A tool of another extension, or one that is newer than the table.
pub static UNKNOWN: Row = unjudged("", "may do anything, as hookrig does not know it", ALL_GUARDS);

const fn judged(tools: &'static str, kind: Kind, names: &'static str, note: &'static str) -> Row {
    Row {
        tools,
        operations: "",
        condition: None,
        kind,
        names,
        note,
        gap: None,
        is_approximate: false,
        shows_output: false,
    }
}

const fn harmless(tools: &'static str, note: &'static str) -> Row {
    judged(tools, Kind::Plain, "", note)
}

const fn unseen(tools: &'static str, note: &'static str) -> Row {
    judged(tools, Kind::Unseen, "", note)
}

const fn unjudged(tools: &'static str, what: &'static str, guards: &'static [&'static str]) -> Row {
    harmless(tools, "").with_gap(Gap { what, guards })
}

impl Row {
    const fn on(self, operations: &'static str) -> Self {
        Self { operations, ..self }
    }

    const fn when(self, words: &'static str, holds: fn(&Input) -> bool) -> Self {
        Self { condition: Some((words, holds)), ..self }
    }

    const fn with_gap(self, gap: Gap) -> Self {
        Self { gap: Some(gap), ..self }
    }

    const fn approximately(self) -> Self {
        Self { is_approximate: true, ..self }
    }

    const fn showing_output(self) -> Self {
        Self { shows_output: true, ..self }
    }

    pub fn tools(&self) -> impl Iterator<Item = &'static str> + use<> {
        self.tools.split_whitespace()
    }

    pub fn operations(&self) -> impl Iterator<Item = &'static str> + use<> {
        self.operations.split_whitespace()
    }

    pub fn names(&self) -> impl Iterator<Item = &'static str> + use<> {
        self.names.split_whitespace()
    }
}

/// The rows of one tool. A tool that the table lacks has none.
pub fn rows_of(tool: &str) -> impl Iterator<Item = &'static Row> {
    static BY_TOOL: LazyLock<HashMap<&str, Vec<&Row>>> = LazyLock::new(|| {
        let mut by_tool = HashMap::<_, Vec<_>>::new();
        for row in TABLE {
            row.tools().for_each(|tool| by_tool.entry(tool).or_default().push(row));
        }
        by_tool
    });
    BY_TOOL.get(tool).into_iter().flatten().copied()
}

pub fn row_of(call: &Call) -> &'static Row {
    if call.mcp.is_some() || call.name.starts_with("mcp__") {
        return &MCP;
    }
    let operation = operation_of(&call.input);
    let fits = |row: &&Row| {
        (row.operations.is_empty() || row.operations().any(|name| name == operation))
            && row.condition.is_none_or(|(_, holds)| holds(&call.input))
    };
    // Without an operation OMP refuses the call, except that `todo` infers one.
    let without_operation = || rows_of(&call.name).last().filter(|_| operation.is_empty());
    rows_of(&call.name).find(fits).or_else(without_operation).unwrap_or(&UNKNOWN)
}

pub fn operation_of(input: &Input) -> &str {
    input.get("op").or(input.get("action")).and_then(Value::as_str).unwrap_or_default()
}

/// Whether hooks know this tool only by a name of Claude Code's.
pub fn is_renamed(tool: &str) -> bool {
    RENAMED.split(' ').any(|name| name == tool)
}

/// The names that a call may answer to, the usual one first.
pub fn names_of(call: &Call) -> Vec<String> {
    names_in(call, [row_of(call)])
}

/// The names that any call of this call's tool may answer to at `event`.
pub fn names_of_tool(call: &Call, event: Event) -> Vec<String> {
    // Otherwise every read would cost a message wherever Bash has a guard.
    let rows = rows_of(&call.name).filter(|row| event != Event::PreToolUse || !row.shows_output);
    names_in(call, rows)
}

fn names_in(call: &Call, rows: impl IntoIterator<Item = &'static Row>) -> Vec<String> {
    let own = (!is_renamed(&call.name)).then(|| plain_name(call));
    rows.into_iter().flat_map(Row::names).map(str::to_owned).chain(own).collect()
}

/// Every name of Claude Code's that some call is given, with repeats.
pub fn claude_names() -> impl Iterator<Item = &'static str> {
    TABLE.iter().flat_map(Row::names)
}

/// The name that hooks know a renamed tool by.
pub fn claude_name(tool: &str) -> Option<&'static str> {
    rows_of(tool).last().filter(|_| is_renamed(tool))?.names().next()
}

/// The OMP tool that usually stands behind a name of Claude Code's.
pub fn omp_name(claude: &str) -> &str {
    let mut tools = TABLE.iter().flat_map(Row::tools);
    let by_other_form = || TABLE.iter().find(|row| row.names().any(|name| name == claude));
    let found = tools.find(|tool| claude_name(tool) == Some(claude));
    found.or_else(|| by_other_form()?.tools().next()).unwrap_or(claude)
}

fn reads_a_url(input: &Input) -> bool {
    targets::url_of(text(input, "path")).is_some()
}

fn reads_a_skill(input: &Input) -> bool {
    targets::skill_of(text(input, "path")).is_some()
}

/// From OMP 18.3, this takes the place of `hub` logs.
fn reads_a_process(input: &Input) -> bool {
    let address = paths::split_scheme(text(input, "path").trim());
    address.is_some_and(|(scheme, rest)| scheme == "proc" && !rest.contains("://"))
        && !names_a_url(input)
}

fn names_a_url(input: &Input) -> bool {
    !targets::urls_in(text(input, "path"), |_| false).is_empty()
}

fn may_list_urls(input: &Input) -> bool {
    names_a_url(input) || text(input, "path").contains("://")
}

fn resolves_a_conflict(input: &Input) -> bool {
    edit::conflict_of(input).is_some()
}

/// What follows `scheme://` in the path of a write.
fn written_to<'a>(input: &'a Input, scheme: &str) -> Option<&'a str> {
    let (found, rest) = paths::split_scheme(paths::without_header(text(input, "path")).trim())?;
    (found == scheme).then_some(rest)
}

fn applies_what_is_staged(input: &Input) -> bool {
    written_to(input, "xd") == Some("resolve")
}

fn writes_to_a_device(input: &Input) -> bool {
    written_to(input, "xd").is_some()
}

fn types_into_a_process(input: &Input) -> bool {
    written_to(input, "proc").is_some_and(|id| !id.trim_end_matches('/').contains('/'))
}

fn names_a_process(input: &Input) -> bool {
    !text(input, "name").is_empty()
}

fn sends_text(input: &Input) -> bool {
    !text(input, "name").is_empty() && !text(input, "text").is_empty()
}

fn has_a_condition(input: &Input) -> bool {
    !text(input, "condition").is_empty()
}

fn is_no_preview(input: &Input) -> bool {
    input.get("apply") != Some(&Value::Bool(false))
}

fn applies_an_action(input: &Input) -> bool {
    is_true(input, "apply")
}

fn executes_a_command(input: &Input) -> bool {
    text(input, "query").trim() == "workspace/executeCommand"
}

fn learns_a_skill(input: &Input) -> bool {
    input.get("skill").is_some_and(Value::is_object)
}

//! Keeps the repository's generated text the same as the code that it describes.

use std::fs;
use std::path::Path;

use hookrig_engine::handler::{COMMON_FIELDS, TYPES};
use hookrig_protocol::{Event, Exit2, Judges, PlainText};

use crate::support::{Support, support};

/// OMP's tools and what hooks see them as.
const TOOLS: [(&str, &str, &str); 15] = [
    (
        "`bash`",
        "Bash",
        "`env` is also spelt as an `export` before the command; `cwd` is also the event's `cwd`",
    ),
    ("`hub` start, `debug` launch", "Bash", "The program and its arguments, quoted"),
    ("`hub` send, `write` to `proc://`", "Bash", "The text that is typed into the process"),
    (
        "`read` of a file",
        "Read",
        "A selector becomes `offset` and `limit`; a list fires once for each part",
    ),
    ("`read` or `grep` of a URL", "WebFetch", "`prompt` is empty; `grep` is a Grep too"),
    ("`read` of `skill://NAME`", "Skill", "Starts the skill's frontmatter hooks"),
    ("`write`", "Write", "An internal URL stands in `file_path` as written"),
    ("`edit`, in all five modes", "Edit", "Once a file; a move is a deletion and a creation"),
    ("`write` to `xd://resolve`", "Edit", "What `ast_edit` has staged, once a file"),
    ("`write` to `conflict://`", "Edit", "Once a file, with the content as `new_string`"),
    ("`grep`, `glob`", "Grep, Glob", "Grep's `output_mode` is always `content`"),
    ("`web_search`", "WebSearch", "`results` holds OMP's text"),
    ("`todo`, `ask`", "TodoWrite, AskUserQuestion", "`todos` is the whole list as it will be"),
    ("`task`", "Agent (and Task)", "Once for each task of a batch"),
    ("An MCP tool, also through `xd://`", "`mcp__SERVER__TOOL`", "With the server's own spelling"),
];

/// Fails unless a file is what `generate` makes of it. With `UPDATE_GENERATED`, makes it so.
pub fn assert_current(path: &str, generate: impl FnOnce(&str) -> String) {
    let file = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(path);
    let found = fs::read_to_string(&file).unwrap_or_default();
    let wanted = generate(&found);
    if std::env::var_os("UPDATE_GENERATED").is_some() {
        return fs::write(&file, wanted).unwrap();
    }
    assert!(
        found == wanted,
        "{path} is out of date; run: UPDATE_GENERATED=1 cargo test -p hookrig-omp"
    );
}

fn table<const N: usize>(head: [&str; N], rows: impl IntoIterator<Item = [String; N]>) -> String {
    let opening = [head.map(str::to_owned), [(); N].map(|()| "---".to_owned())];
    let lines: Vec<_> =
        opening.into_iter().chain(rows).map(|row| format!("| {} |\n", row.join(" | "))).collect();
    lines.concat()
}

fn events() -> String {
    let row = |event: &Event| {
        let moment = match support(*event) {
            Support::Fires(moment) => moment.to_owned(),
            Support::Approximated(moment) => format!("With approximations only. {moment}"),
            Support::Never => return None,
        };
        let facts = event.facts();
        let exit_2 = match facts.exit_2 {
            Exit2::Blocks => "blocks",
            Exit2::TellsModel => "tells the model",
            Exit2::TellsUser => "tells you",
            _ => "nothing",
        };
        let context = match (facts.plain_text, facts.takes_context) {
            (PlainText::Context, _) => "JSON or plain text",
            (PlainText::Instructions, _) => "plain text, for the summary",
            (_, true) => "JSON",
            (_, false) => "none",
        };
        let matcher =
            facts.matcher_field.map_or("ignored".to_owned(), |field| format!("`{field}`"));
        let timeout = format!("{} s", facts.default_timeout.as_secs_f64());
        Some([event.to_string(), moment, matcher, exit_2.to_owned(), context.to_owned(), timeout])
    };
    let head = ["Event", "Fires in OMP when", "Matcher", "Exit 2", "Context", "Timeout"];
    let never = names(|event| support(event) == Support::Never);
    format!(
        "{}\nOMP has no moment for {never}. Such hooks load and never fire, and the doctor lists each with its file.\n",
        table(head, Event::ALL.iter().filter_map(row))
    )
}

fn handlers() -> String {
    let code = |fields: &[&str]| format!("`{}`", fields.join("`, `"));
    let fires = |event| support(event) != Support::Never;
    let row = |(name, fields): (&str, &[&str])| {
        let events = match name {
            "http" => "All but SessionStart and Setup".to_owned(),
            "prompt" => names(|event| fires(event) && event.facts().judges != Judges::Neither),
            "agent" => names(|event| fires(event) && event.facts().judges == Judges::Both),
            _ => "All".to_owned(),
        };
        [format!("`{name}`"), code(fields), events]
    };
    format!(
        "Every type takes {}.\n\n{}",
        code(&COMMON_FIELDS),
        table(["Type", "Own fields", "Events"], TYPES.map(row))
    )
}

fn names(wanted: impl Fn(Event) -> bool) -> String {
    let names: Vec<_> =
        Event::ALL.iter().filter(|event| wanted(**event)).map(|event| event.name()).collect();
    names.join(", ")
}

#[test]
fn the_manual_has_the_current_tables() {
    let tools = table(
        ["OMP's call", "Hooks see", "Notes"],
        TOOLS.map(|row| <[&str; 3]>::from(row).map(str::to_owned)),
    );
    assert_current("docs/compatibility.md", |page| {
        let sections = [("events", events()), ("handlers", handlers()), ("tools", tools)];
        sections.iter().fold(page.to_owned(), |page, (name, text)| {
            let (start, end) = (format!("<!-- generated: {name} -->\n"), "<!-- end -->");
            let (before, rest) = page.split_once(&start).unwrap();
            format!("{before}{start}{text}{end}{}", rest.split_once(end).unwrap().1)
        })
    });
}

//! The question about a call that a hook wants confirmed.

use hookrig_engine::answer::Decision;
use hookrig_engine::run::Run;
use hookrig_files::text::{one_line, printable, shortened};
use serde_json::Value;

use super::{name_of, plain, source_of};
use crate::tools::input::Input;
use crate::wire::{Row, Sections, Subagent};

/// How much of a call goes to a client that cannot page.
const INPUT_SHOWN: usize = 2000;
/// How much of each part of a call can be paged through.
const INPUT_PAGED: usize = 100_000;
const MAIN_FIELDS: [&str; 3] = ["command", "file_path", "url"];
/// The fields that say what a file will hold, with their labels.
const CONTENT_FIELDS: [(&str, &str); 4] =
    [("content", "with"), ("old_string", "from"), ("new_string", "to"), ("new_source", "to")];

/// The question as one text, and in parts. `runs` are those of the hooks that judged the call.
pub fn about_call<'a>(
    reason: &'a str,
    runs: impl Iterator<Item = &'a Run>,
    agent: Option<&Subagent>,
    inputs: &[Input],
) -> (String, Sections) {
    let mut origin = Vec::from_iter(agent.map(|agent| Row::new("Subagent", &name_agent(agent))));
    let mut reasons = vec![reason];
    let mut hooks = Vec::new();
    for Run { hook, answer, .. } in runs {
        let Some(Decision::Ask(its_reason)) = &answer.decision else { continue };
        let name = format!("{} ({})", name_of(hook), source_of(hook));
        if !hooks.contains(&name) {
            hooks.push(name);
        }
        if !its_reason.is_empty() && !reasons.contains(&its_reason.as_str()) {
            reasons.push(its_reason);
        }
    }
    if !hooks.is_empty() {
        origin.push(Row::new(if hooks.len() == 1 { "Hook" } else { "Hooks" }, &hooks.join(", ")));
    }
    let reason = printable(&shortened(&reasons.join("\n"), INPUT_PAGED)).into_owned();
    let calls = inputs.iter().map(summary).collect::<Vec<_>>().join("\n");
    let calls = printable(&shortened(&calls, INPUT_SHOWN)).into_owned();
    let mut parts = vec![plain(&origin), reason.clone(), calls];
    parts.retain(|part| !part.is_empty());

    // All files come before any contents, so that a long one hides no other file.
    let summaries = inputs.iter().map(|input| Row::new("", &paged(summary(input).trim_start())));
    let details =
        summaries.chain(inputs.iter().flat_map(|it| contents(it, inputs.len() > 1))).collect();
    (parts.join("\n\n"), Sections { origin, reason, details })
}

/// A subagent's name, with its type.
pub fn name_agent(agent: &Subagent) -> String {
    let kind = agent.kind.as_ref().map(|kind| format!(" ({kind})")).unwrap_or_default();
    one_line(&format!("{}{kind}", agent.id)).into_owned()
}

fn summary(input: &Input) -> String {
    let main = MAIN_FIELDS.iter().find_map(|field| input.get(*field)?.as_str());
    main.map_or_else(|| Value::from(input.clone()).to_string(), str::to_owned)
}

fn contents(input: &Input, names_file: bool) -> Vec<Row> {
    let Some(file) = input.get("file_path").and_then(Value::as_str) else { return Vec::new() };
    let row = |(field, label): (&str, &str)| {
        Some(Row::new(label, &paged(input.get(field)?.as_str()?.trim_end())))
    };
    let mut rows: Vec<_> = CONTENT_FIELDS.into_iter().filter_map(row).collect();
    if names_file && !rows.is_empty() {
        rows.insert(0, Row::new("in", file));
    }
    rows
}

fn paged(text: &str) -> String {
    match text.chars().count().saturating_sub(INPUT_PAGED) {
        0 => text.to_owned(),
        more => format!("{}\n[{more} more characters are not shown]", shortened(text, INPUT_PAGED)),
    }
}

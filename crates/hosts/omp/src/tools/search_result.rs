//! Takes the files that Read rules deny out of the results of OMP's searches.

use std::collections::BTreeSet;
use std::path::Path;

use hookrig_host::wire::ToolResult;
use serde_json::Value;

use super::items;
use super::table::Kind;

const WITHHELD: &str =
    "This result cannot be shown without a file that you may not read. Search fewer files.";

/// The text of the result without the hidden files, if it has any.
pub fn without_files(
    kind: Kind,
    result: &ToolResult,
    is_hidden: &mut dyn FnMut(&Path) -> bool,
) -> Option<String> {
    let list = |name: &str| items(&result.details[name]).iter();
    let files = list("files").chain(list("hits").map(|hit| &hit["rel"])).filter_map(Value::as_str);
    // `a.zip:inner` is a part of `a.zip`.
    let (hidden, shown): (BTreeSet<_>, BTreeSet<_>) = files.partition(|file| {
        is_hidden(Path::new(file))
            || file.split_once(':').is_some_and(|(archive, _)| is_hidden(Path::new(archive)))
    });
    if hidden.is_empty() {
        return None;
    }
    let text = result.text();
    Some(match kind {
        _ if shown.is_empty() => String::new(),
        Kind::Glob => Vec::from_iter(shown).join("\n"),
        _ if result.details["hits"].is_array() => without_hits(&text, &hidden),
        // With its middle cut out, a result no longer says which file each line is from.
        _ if !result.details["meta"]["truncation"].is_null() => WITHHELD.to_owned(),
        _ => without_sections(&text, &hidden).unwrap_or_else(|| WITHHELD.to_owned()),
    })
}

/// Each line of `find`'s starts with its file.
fn without_hits(text: &str, hidden: &BTreeSet<&str>) -> String {
    let is_of = |line: &str, file: &str| {
        line.trim_start().strip_prefix(file).is_some_and(|rest| rest.starts_with([':', ' ']))
    };
    let kept: Vec<_> =
        text.lines().filter(|line| !hidden.iter().any(|file| is_of(line, file))).collect();
    kept.join("\n")
}

/// `grep` and `ast_grep` print a tree of headings, such as `# src/` and `## a.ts#1F2E`, with a
/// file's lines below its own. `None` means that the heading of some hidden file was not found.
fn without_sections(text: &str, hidden: &BTreeSet<&str>) -> Option<String> {
    let (mut kept, mut folders) = (Vec::new(), Vec::<&str>::new());
    let mut found = BTreeSet::<&str>::new();
    let mut is_in_hidden = false;
    for line in text.lines() {
        let depth = line.len() - line.trim_start_matches('#').len();
        if let Some(name) = line[depth..].strip_prefix(' ').filter(|_| depth > 0) {
            folders.truncate(depth - 1);
            let path = folders.concat() + name;
            let untagged = path.rsplit_once('#').map_or(&*path, |(path, _)| path);
            // The tree drops the slash that an absolute path starts with.
            let is_it = |file: &&&str| {
                [&*path, untagged]
                    .iter()
                    .any(|it| it.trim_start_matches('/') == file.trim_start_matches('/'))
            };
            let file = hidden.iter().find(is_it);
            is_in_hidden = file.is_some();
            found.extend(file);
            folders.extend(name.ends_with('/').then_some(name));
        }
        // No line of a file is empty, as each has its number. Notes follow an empty line.
        is_in_hidden &= !line.is_empty();
        if !is_in_hidden {
            kept.push(line);
        }
    }
    (found == *hidden).then(|| kept.join("\n"))
}

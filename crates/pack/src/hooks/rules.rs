//! Gives the model a project's rules for a file, the first time that it touches such a file.

use std::path::Path;

use anyhow::Result;
use ignore::overrides::OverrideBuilder;

use super::HookContext;
use crate::{file, fingerprint, text};
use hookrig_files::document::FlatDocument;

const CLAUDE_FOLDER: &str = ".claude/rules";
const FOLDERS: [&str; 3] = [CLAUDE_FOLDER, ".cursor/rules", ".github/instructions"];
/// This one has no header, and applies everywhere.
const COPILOT_FILE: &str = ".github/copilot-instructions.md";
const MAX_RULE_CHARS: usize = 4000;
/// Past 10,000 characters the agent gives the model a preview instead. The rest waits its turn.
const MAX_TOTAL_CHARS: usize = 9000;

/// `file` is relative to the project's root.
pub(super) fn for_file(ctx: &HookContext<'_>, file: &str) -> Result<String> {
    let root = &ctx.project.root;
    // Claude Code loads its own rules.
    let folders =
        FOLDERS.iter().filter(|folder| **folder != CLAUDE_FOLDER || !ctx.is_claude_code());
    let sources = folders.flat_map(|folder| file::markdown_in(&root.join(folder)));
    let applying = sources.chain([root.join(COPILOT_FILE)]).filter_map(|source| {
        // A link must not turn a file from elsewhere, such as a key, into a rule.
        let name = ctx.project.relative(&source)?;
        let content = file::read(&source).ok()?;
        let rule = FlatDocument::parse(&content);
        if rule.body.is_empty() || !(name == COPILOT_FILE || applies(&rule, root, file)) {
            return None;
        }
        let body = text::clip(rule.body, MAX_RULE_CHARS);
        let shown = format!("Project rule from {name}, which applies to {file}:\n{body}");
        Some((fingerprint::of(rule.body), text::sanitized(&shown)))
    });
    let mut length = 0;
    let fits = |rule: &String| {
        length += rule.chars().count();
        length <= MAX_TOTAL_CHARS
    };
    Ok(ctx.not_yet_shown(applying.collect(), fits)?.join("\n\n"))
}

fn applies(rule: &FlatDocument<'_>, root: &Path, file: &str) -> bool {
    if rule.text("alwaysApply").is_some_and(|value| value.eq_ignore_ascii_case("true")) {
        return true;
    }
    let globs = ["globs", "paths", "applyTo"].map(|key| rule.list(key)).concat();
    let wanted = globs.iter().map(String::as_str).filter(|glob| !glob.starts_with('!'));
    let excepted = globs.iter().filter_map(|glob| glob.strip_prefix('!'));
    covers(wanted, root, file) && !covers(excepted, root, file)
}

/// Whether one of the globs matches the file, or a folder that it is in.
fn covers<'a>(globs: impl Iterator<Item = &'a str>, root: &Path, file: &str) -> bool {
    let mut builder = OverrideBuilder::new(root);
    for glob in globs {
        // A malformed glob matches nothing, and the rule's others still count.
        let _ = builder.add(glob.trim_start_matches("./"));
    }
    let Ok(globs) = builder.build() else { return false };
    let mut places = Path::new(file).ancestors().filter(|place| !place.as_os_str().is_empty());
    places.any(|place| globs.matched(place, place != Path::new(file)).is_whitelist())
}

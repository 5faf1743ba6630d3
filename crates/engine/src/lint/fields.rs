//! Fields that no agent reads, and values that do not mean what they seem to.

use super::Checker;
use crate::handler::Handler;
use hookrig_files::document::{Member, Node};
use hookrig_files::finding::nearest;

/// Names for notes to readers, which nobody expects an agent to act on.
const NOTES: [&str; 7] = ["description", "comment", "comments", "note", "id", "name", "_"];
/// Read by Claude Code for `asyncRewake`, and by Codex.
const READ_ELSEWHERE: [&str; 3] = ["rewakeMessage", "rewakeSummary", "commandWindows"];
const HANDLER_OPTIONS: [&str; 6] = ["if", "timeout", "async", "once", "statusMessage", "onFailure"];

impl Checker<'_> {
    pub(super) fn top_level_fields(&mut self) {
        let root = &self.document.root;
        for member in root.members().unwrap_or_default() {
            let is_misspelt = member.key != "hooks" && nearest(&member.key, ["hooks"]).is_some();
            if is_misspelt && crate::declaration::first_event(&member.value).is_some() {
                let message = format!("{:?} is not read, so its hooks are not loaded", member.key);
                self.error("missing-wrapper", &member.key_span, message, "Write \"hooks\"");
            }
        }
        if let Some(node) = root.get("disableAllHooks").filter(|it| it.as_bool() == Some(true)) {
            let message = "this switches off every hook, in every file and plugin";
            self.warn("hooks-disabled", &node.span, message, "Remove it to have hooks run");
        }
    }

    pub(super) fn group_fields(&mut self, group: &Node) {
        for member in unknown(group, &["matcher", "hooks"]) {
            let key = member.key.as_str();
            let remedy = if HANDLER_OPTIONS.contains(&key) {
                "Move it into each handler of the \"hooks\" list"
            } else if nearest(key, ["matcher", "match"]).is_some() {
                "Write \"matcher\", with one string"
            } else {
                instead_of(key)
            };
            let message = format!("{key:?} is not a field of a group, so it has no effect");
            self.warn("unknown-field", &member.key_span, message, remedy);
        }
    }

    pub(super) fn handler_fields(&mut self, handler: &Handler, node: &Node) {
        let known: Vec<_> = handler.action.fields().collect();
        for member in unknown(node, &known) {
            let key = member.key.as_str();
            let remedy = match nearest(key, known.iter().copied()) {
                Some(near) => format!("Write {near:?}"),
                None if key == "matcher" => "Move it up, beside the \"hooks\" list".to_owned(),
                None => instead_of(key).to_owned(),
            };
            let kind = handler.action.kind();
            let message = format!("{key:?} is not a field of {kind} handlers, so it has no effect");
            self.warn("unknown-field", &member.key_span, message, remedy);
        }
        // Nobody means 5000 seconds, where 1800 and 3600 are half an hour and an hour.
        let seconds = node.get("timeout").and_then(|it| it.scalar()?.as_u64());
        if let Some(seconds) = seconds.filter(|it| it % 1000 == 0 || (*it > 2000 && it % 500 == 0))
        {
            let message =
                format!("timeouts are in seconds, so this one is {} minutes", seconds / 60);
            let remedy = format!("If you meant milliseconds, write {}", seconds.div_ceil(1000));
            self.warn("timeout-in-milliseconds", node.span_of("timeout"), message, remedy);
        }
        if handler.once && !self.site.has_once {
            let message = "\"once\" works only in frontmatter, so this hook runs every time";
            let remedy = "Remove it, and have the script note the session_id that it has served";
            self.warn("once-ignored", node.span_of("once"), message, remedy);
        }
    }
}

fn unknown<'a>(object: &'a Node, known: &'a [&str]) -> impl Iterator<Item = &'a Member> {
    object.members().unwrap_or_default().iter().filter(|member| {
        let key = member.key.as_str();
        let is_note = NOTES.contains(&key) || key.starts_with(['_', '$', '/', '#']);
        !is_note && !known.contains(&key) && !READ_ELSEWHERE.contains(&key)
    })
}

/// What to do in place of a field that people invent.
fn instead_of(key: &str) -> &'static str {
    match key.to_lowercase().replace(['_', '-'], "").as_str() {
        "enabled" | "disabled" => "Remove it; to switch a hook off, remove the hook",
        "priority" | "order" | "parallel" => "Remove it; an event's hooks all run at once",
        "filepattern" | "pattern" | "paths" | "files" | "condition" | "when" | "filter" => {
            "Give the handler a rule, such as \"if\": \"Edit(*.ts)\""
        }
        "continueonerror" | "failonerror" | "blocking" => {
            "Remove it; a failing hook blocks nothing, unless it has \"onFailure\": \"block\""
        }
        "background" | "runinbackground" => "Write \"async\": true in the handler",
        "timeoutms" => "Write \"timeout\" in the handler, in seconds",
        "env" | "cwd" => "Set it in the command itself",
        _ => "Remove it",
    }
}

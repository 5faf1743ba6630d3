//! What makes Claude Code 2.1.358 ignore a whole file, where hookrig loses one entry or none.
//!
//! Each case was observed; the `live::workbench` tests ask Claude Code again.

use serde_json::Value;

use super::Checker;
use crate::configuration::FileKind;
use crate::load::AGENTS_HOOKS;
use hookrig_files::document::Node;
use hookrig_files::finding::{Finding, Severity};

/// On these events Claude Code will not go on without a guard that it cannot read.
const GUARD_EVENTS: [&str; 2] = ["PreToolUse", "PermissionRequest"];

/// To the loader these are warnings, since hookrig copes. To an author they are errors.
pub(super) fn raise_severities(findings: &mut [Finding]) {
    for finding in findings {
        let is_for_claude = !finding.location.file.ends_with(AGENTS_HOOKS);
        if is_for_claude
            && matches!(
                finding.rule,
                "not-strict-json"
                    | "plugin-path-without-dot"
                    | "odd-frontmatter"
                    | "marketplace-entry"
            )
        {
            finding.severity = Severity::Error;
        }
    }
}

impl Checker<'_> {
    pub(super) fn dropped_by_claude(&mut self, kind: FileKind) {
        let (root, path) = (&self.document.root, self.document.path());
        if path.ends_with(AGENTS_HOOKS) {
            return;
        }
        let remedy = "Mend it, and the file's other hooks run again";
        if let Some((event, span)) = self.broken_guard() {
            let message =
                format!("one invalid {event} entry makes Claude Code ignore this whole file");
            self.error("drops-file", &span, message, remedy);
        }
        if kind != FileKind::Settings || root.get("hooks").is_none() {
            return;
        }
        let permissions = root.get("permissions");
        let settings = [
            ("model", root.get("model"), "a string"),
            ("env", root.get("env"), "an object"),
            ("disableAllHooks", root.get("disableAllHooks"), "a boolean"),
            ("permissions", permissions, "an object"),
            ("allow", permissions.and_then(|it| it.get("allow")), "a list"),
        ];
        for (name, node, wanted) in settings {
            if let Some(node) = node.filter(|node| node.describe() != wanted) {
                let found = node.describe();
                let message =
                    format!("{name:?} is {found}, which makes Claude Code ignore this whole file");
                self.error("drops-file", &node.span, message, format!("Make it {wanted}"));
            }
        }
    }

    /// The first entry of a guard event that was found invalid, and that Claude Code refuses too.
    fn broken_guard(&self) -> Option<(&'static str, std::ops::Range<usize>)> {
        let root = &self.document.root;
        let hooks = root.get("hooks")?;
        if let Some(stray) = root.members()?.iter().find(|member| member.key == GUARD_EVENTS[0]) {
            return Some((GUARD_EVENTS[0], stray.key_span.clone()));
        }
        GUARD_EVENTS.into_iter().find_map(|event| {
            let groups = hooks.get(event).filter(|node| node.scalar() != Some(&Value::Null))?;
            let items = || groups.items().unwrap_or_default().iter();
            let handlers = items().flat_map(|group| group.items_of("hooks"));
            let tolerated: Vec<_> = handlers.filter(|handler| is_tolerated(handler)).collect();
            let is_refused = |finding: &&Finding| {
                let at = finding.location.span.start;
                let is_of_a_wrong_type = match finding.rule {
                    "invalid-group" | "invalid-handler" => true,
                    "invalid-matcher" => items()
                        .filter_map(|group| group.get("matcher"))
                        .any(|matcher| matcher.span.start == at && matcher.as_str().is_none()),
                    _ => false,
                };
                is_of_a_wrong_type
                    && finding.location.file == self.document.path()
                    && groups.span.contains(&at)
                    && !tolerated.iter().any(|handler| handler.span.contains(&at))
            };
            Some((event, self.findings.iter().find(is_refused)?.location.span.clone()))
        })
    }
}

/// Claude Code loads a blank text and an address of any scheme, and fails on them later.
fn is_tolerated(handler: &Node) -> bool {
    let is_blank = |field| handler.text_of(field).is_some_and(|text| text.trim().is_empty());
    ["command", "prompt", "server", "tool"].into_iter().any(is_blank)
        || handler.text_of("url").is_some_and(|url| url.contains(':') && !url.starts_with("http"))
}

//! Applies permission rules: those of settings, and those that hooks have added for the session.

use std::path::Path;
use std::sync::Arc;

use hookrig_engine::configuration::Configuration;
use hookrig_engine::lock;
use hookrig_engine::merge::Merged;
use hookrig_engine::permissions::{Behavior, DeclaredRule, Rules, Ruling, judge_line, reason};
use hookrig_engine::select::FiredEvent;
use hookrig_protocol::{Event, events};
use hookrig_rules::{Anchors, ToolUse};

use super::Dispatch;
use super::forms::tool_call;
use crate::payload::fields;
use crate::tools::{Form, Translation, View};
use crate::wire::{Call, Session, ToolResult};

const SEARCHES: [&str; 2] = ["Grep", "Glob"];

impl<'a> Dispatch<'a> {
    /// What the rules say of a Bash line that no tool call runs, such as a command's `!` line.
    ///
    /// `more` are further rules for this line alone, from `Permissions::compile`. `None` means that
    /// no rule decides, and [`reason`] puts a ruling into words.
    pub(super) fn judge_shell_line(&self, line: &str, more: Vec<DeclaredRule>) -> Option<Ruling> {
        judge_line(&self.rules_with(more), line, &self.context.session.cwd, self.anchors())
    }

    fn rules(&self) -> &Rules {
        self.rules.get_or_init(|| self.rules_with(Vec::new()))
    }

    fn rules_with(&self, more: Vec<DeclaredRule>) -> Arc<Rules> {
        let permissions = &self.context.configuration.permissions;
        let added = lock(self.context.state).rules.compiled(permissions);
        permissions.with(added.into_iter().chain(more)).into_owned()
    }

    pub(super) fn anchors(&self) -> Anchors<'a> {
        anchors(self.context.configuration, self.context.session)
    }

    /// Whether a deny or ask rule has a say in a tool of one of these names.
    pub(super) fn has_guard_rules(&self, names: &[impl AsRef<str>]) -> bool {
        let mut rules = names.iter().flat_map(|name| self.rules().concerning(name.as_ref()));
        rules.any(|rule| rule.behavior().is_guard())
    }

    pub(super) fn has_rules(&self, names: &[String]) -> bool {
        names.iter().any(|name| self.rules().concerning(name).next().is_some())
    }

    /// Whether a rule could take a file out of the results of a tool of one of these names.
    pub(super) fn filters_results(&self, names: &[String]) -> bool {
        names.iter().any(|name| SEARCHES.contains(&name.as_str())) && self.rules().hides_files()
    }

    /// Fails with the reason if a deny rule applies to any form of any part of the call. Otherwise
    /// gives the reason to ask the user, if a rule wants that.
    pub(super) fn check_guard_rules(
        &self,
        call: &Call,
        translation: &dyn Translation,
    ) -> Result<Option<String>, String> {
        let forms: Vec<_> =
            (0..translation.views().len()).flat_map(|index| translation.forms(index)).collect();
        let rulings = forms
            .iter()
            .flat_map(|form| form.views.iter())
            .filter_map(|view| Some((self.rules().guard(self.tool_use(view))?, view)));
        let Some((ruling, view)) = rulings.max_by_key(|(ruling, _)| ruling.behavior) else {
            return Ok(None);
        };
        self.log_ruling(call, view, &ruling);
        if ruling.behavior == Behavior::Deny {
            Err(reason(&ruling))
        } else {
            Ok(Some(reason(&ruling)))
        }
    }

    /// Whether allow rules cover all that the call will do, and no other rule applies.
    pub(super) fn rules_allow(&self, call: &Call, translation: &dyn Translation) -> bool {
        let (mut allowed, mut is_allowed_whole) = (Vec::new(), false);
        let mut whole = Ruling { behavior: Behavior::Allow, rules: Vec::new() };
        for index in 0..translation.views().len() {
            let allow = |form: Form<'_>| {
                let rulings = form.views.iter().map(|view| self.rules().allow(self.tool_use(view)));
                let rulings: Vec<_> =
                    rulings.collect::<Option<_>>().filter(|_| !form.is_partial)?;
                Some((form.views.iter().all(|view| translation.is_untranslated(view)), rulings))
            };
            let found = translation.forms(index).into_iter().find_map(allow);
            allowed.push(found.is_some());
            let (is_untranslated, rulings) = found.unwrap_or_default();
            is_allowed_whole |= is_untranslated;
            whole.rules.extend(rulings.into_iter().flat_map(|ruling| ruling.rules));
        }
        whole.rules.dedup_by(|later, earlier| Arc::ptr_eq(later, earlier));
        let is_allowed =
            !whole.rules.is_empty() && (is_allowed_whole || translation.is_covered_by(&allowed));
        if is_allowed {
            self.log_ruling(call, &translation.views()[0], &whole);
        }
        is_allowed
    }

    /// Takes the files that Read rules deny out of a search's result. Tells whether there were any.
    pub(super) fn filter_result(
        &self,
        call: &Call,
        translation: &dyn Translation,
        result: &mut ToolResult,
    ) -> bool {
        let search = translation.views().iter().find(|view| SEARCHES.contains(&view.name.as_str()));
        let Some(search) = search.filter(|_| self.rules().hides_files()) else { return false };
        let mut ruling = Ruling { behavior: Behavior::Deny, rules: Vec::new() };
        let mut is_hidden = |path: &Path| {
            let found = self.rules().hiding(&self.context.session.cwd.join(path), self.anchors());
            let is_new = |rule: &&Arc<_>| !ruling.rules.iter().any(|it| Arc::ptr_eq(it, rule));
            ruling.rules.extend(found.filter(is_new).cloned());
            found.is_some()
        };
        let Some(text) = translation.without_files(result, &mut is_hidden) else { return false };
        if let Some(files) = result.details.get_mut("files").and_then(|it| it.as_array_mut()) {
            files.retain(|file| !file.as_str().is_some_and(|file| is_hidden(Path::new(file))));
        }
        let text = format!("{}\n\n[Some files are left out. {}]", text.trim_end(), reason(&ruling));
        result.content = crate::tools::input::text_blocks(text.trim_start());
        self.log_ruling(call, search, &ruling);
        true
    }

    /// Whether a rule denies a read of the file, or would ask about it.
    pub(super) fn guards_a_read_of(&self, file: &Path) -> bool {
        let read =
            View::new("Read", &serde_json::Map::new(), serde_json::json!({"file_path": file}));
        self.rules().guard(self.tool_use(&read)).is_some()
    }

    /// What the rules say of an event of the workbench's, after its hooks have had their say.
    pub(super) fn judge_fired(&self, fired: &FiredEvent, merged: &Merged) -> Option<Ruling> {
        let context = &self.context;
        let input = merged.updated_input.as_ref();
        judge_event(self.rules(), context.configuration, context.session, fired, input)
            .filter(|_| merged.block_reason().is_none())
    }

    /// Keeps the `updatedPermissions` of PermissionRequest hooks for the rest of the session.
    pub(super) fn update_rules(&mut self, updates: &[serde_json::Value]) {
        let permissions = &self.context.configuration.permissions;
        for update in updates {
            let problems = lock(self.context.state).rules.apply(update, permissions);
            for problem in problems {
                self.warn(&format!("of a hook's updatedPermissions, {problem}."));
            }
            self.rules.take();
        }
    }

    fn tool_use<'v>(&'v self, view: &'v View) -> ToolUse<'v> {
        let cwd = view.cwd.as_deref().unwrap_or(&self.context.session.cwd);
        ToolUse { tool: &view.name, input: &view.input, cwd, anchors: self.anchors() }
    }

    fn log_ruling(&self, call: &Call, view: &View, ruling: &Ruling) {
        let call = tool_call(call, view, call.id.clone());
        let fired = self.event(fields!(events::PreToolUse { call: call }));
        if let Some(firing) = self.begin_log(&fired, &self.active_scopes()) {
            firing.log_ruling(&self.context.configuration.project_dir, ruling);
        }
    }
}

/// What `rules` say of a PreToolUse event, whose input a hook may have `updated`.
pub fn judge_event(
    rules: &Rules,
    configuration: &Configuration,
    session: &Session,
    fired: &FiredEvent,
    updated: Option<&crate::tools::input::Input>,
) -> Option<Ruling> {
    let payload = Some(&fired.payload).filter(|_| fired.event == Event::PreToolUse)?;
    rules.judge(ToolUse {
        tool: payload["tool_name"].as_str()?,
        input: updated.or(payload["tool_input"].as_object())?,
        cwd: payload["cwd"].as_str().map_or(&session.cwd, Path::new),
        anchors: anchors(configuration, session),
    })
}

fn anchors<'a>(configuration: &'a Configuration, session: &'a Session) -> Anchors<'a> {
    let subagent = session.agent.as_ref().map(|_| session.cwd.as_path());
    Anchors { project: &configuration.project_dir, home: &configuration.places.home, subagent }
}

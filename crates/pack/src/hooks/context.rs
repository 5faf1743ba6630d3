//! Everything around one event: its project, its session's state, and which features are on.

use std::cell::OnceCell;
use std::path::PathBuf;

use anyhow::Result;

use super::{Process, or_report};
use crate::config::Config;
use crate::feature::Feature;
use crate::plugin::NAME;
use crate::state::session::SessionState;
use crate::{Project, fingerprint, text};

pub(super) struct HookContext<'a> {
    pub(super) process: &'a Process,
    pub(super) project: Project,
    pub(super) session: &'a hookrig_protocol::Session,
    config: OnceCell<Config>,
}

impl<'a> HookContext<'a> {
    pub(super) fn new(process: &'a Process, session: &'a hookrig_protocol::Session) -> Self {
        let project = Project::find(&process.machine, &session.cwd);
        Self { process, project, session, config: OnceCell::new() }
    }

    pub(super) fn is_on(&self, feature: Feature) -> bool {
        self.process.switches.allow(feature)
    }

    /// Runs one feature, if it is on. Its failure costs the event's other features nothing.
    pub(super) fn run<T: Default>(&self, feature: Feature, work: impl FnOnce() -> Result<T>) -> T {
        if self.is_on(feature) { or_report(work()) } else { T::default() }
    }

    pub(super) fn config(&self) -> &Config {
        self.config.get_or_init(|| Config::load(&self.project))
    }

    pub(super) fn is_in_subagent(&self) -> bool {
        self.session.agent_id.is_some()
    }

    /// In any other agent hookrig's engine writes the transcript, inside hookrig's state folder.
    pub(super) fn is_claude_code(&self) -> bool {
        !self.session.transcript_path.starts_with(&self.project.machine.places.state)
    }

    /// The top folder of the worktree in which the session now works.
    pub(super) fn checkout(&self) -> PathBuf {
        self.project.checkout_of(&self.session.cwd)
    }

    /// Tells the model how to load one of the pack's skills. Some agents have a Skill tool, others
    /// read `skill://` addresses, and all can read the file.
    pub(super) fn skill_pointer(&self, name: &str) -> String {
        let root = self.project.machine.environment.folder("CLAUDE_PLUGIN_ROOT");
        let file = root.map(|root| root.join("skills").join(name).join("SKILL.md"));
        let file = file.map(|file| format!(" Its file is {}.", file.display())).unwrap_or_default();
        format!(
            "Follow the {name} skill. Load it with the Skill tool ({NAME}:{name}) or, without that tool, read skill://{name}.{file}"
        )
    }

    pub(super) fn state(&self) -> Result<SessionState> {
        self.project.store.session(&self.session.id)
    }

    pub(super) fn update<R>(&self, change: impl FnOnce(&mut SessionState) -> R) -> Result<R> {
        self.project.store.update_session(&self.session.id, change)
    }

    /// Notes a tool call for the loop. Only the loop's own switch stops this, or skipping another
    /// feature would make a busy loop look idle.
    pub(super) fn record_work(&self) {
        self.run(Feature::PersistentMode, || {
            let has_runs = !self.state()?.runs.is_empty();
            if has_runs { self.update(SessionState::record_work) } else { Ok(()) }
        });
    }

    /// What is waiting to be told to the parent, if this is one of its events.
    pub(super) fn take_notices(&self) -> String {
        self.run(Feature::VerifyDeliverables, || {
            if self.is_in_subagent() || self.state()?.notices.is_empty() {
                return Ok(String::new());
            }
            Ok(text::join(self.update(|state| std::mem::take(&mut state.notices))?, "\n"))
        })
    }

    /// Keeps the `items` whose fingerprints this agent has not been shown, as far as `fits` says.
    pub(super) fn not_yet_shown<T>(
        &self,
        items: Vec<(String, T)>,
        mut fits: impl FnMut(&T) -> bool,
    ) -> Result<Vec<T>> {
        if items.is_empty() {
            return Ok(Vec::new());
        }
        // A subagent has a context of its own.
        let agent = self.session.agent_id.as_deref().unwrap_or_default();
        self.update(|state| {
            let mut is_new = |(identity, item): &(String, T)| {
                let key = fingerprint::of(format!("{agent}\n{identity}"));
                !state.shown.contains(&key) && fits(item) && state.shown.insert(key)
            };
            items.into_iter().filter(&mut is_new).map(|(_, item)| item).collect()
        })
    }
}

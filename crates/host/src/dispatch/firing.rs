//! Runs the hooks of one event, and applies what Claude Code does with their answers.

use std::sync::{Arc, Mutex};

use hookrig_engine::answer::{Decision, Notice, Tone};
use hookrig_engine::configuration::Configuration;
use hookrig_engine::handler::Timing;
use hookrig_engine::hook::{Hook, Scope};
use hookrig_engine::journal::Firing;
use hookrig_engine::lock;
use hookrig_engine::merge::{Context, Merged, merge};
use hookrig_engine::process::Ending;
use hookrig_engine::run::{self, Delegate, Run, Runner};
use hookrig_engine::select::{ActiveScopes, FiredEvent, select};
use hookrig_files::disk::canonical;
use hookrig_files::text::{defuse, one_line};
use hookrig_protocol::Event;
use serde_json::Value;

use super::{Dispatch, Responder, SessionState};
use crate::interface::{objection, progress};
use crate::payload::{EventFields, fired_event};
use crate::wire::{self, Effects, HostRequest, Session, UserNotice};
use crate::wording::{self, reminders};

const BLOCK_CAP_VARIABLE: &str = "CLAUDE_CODE_STOP_HOOK_BLOCK_CAP";
const DEFAULT_BLOCK_CAP: u32 = 8;

impl Dispatch<'_> {
    pub(super) fn event(&self, fields: impl Into<EventFields>) -> FiredEvent {
        let context = &self.context;
        fired_event(context.discovery, context.configuration, context.session, fields.into())
    }

    pub(super) fn fire(&mut self, fields: impl Into<EventFields>) -> Merged {
        self.fire_event(&self.event(fields))
    }

    /// Gives the merged answers, with the final decision and its final wording.
    pub(super) fn fire_event(&mut self, fired: &FiredEvent) -> Merged {
        let earlier = self.firings.len();
        let (event, mut merged) = (fired.event, self.run_hooks(fired));
        let block = merged.block_reason().map(str::to_owned);
        let mut halt = merged.halt.clone().filter(|_| can_end_turn(event));
        let is_prompt = matches!(event, Event::UserPromptSubmit | Event::UserPromptExpansion);
        match (event, &block) {
            (Event::Stop | Event::SubagentStop, _) => {
                merged.decision = self.reason_to_continue(event, &merged).map(Decision::Block);
                lock(self.context.state).note_stop(self.context.session, merged.decision.is_some());
                if merged.decision.is_some() {
                    self.show_objections(earlier);
                }
                return merged;
            }
            (Event::PostToolUse | Event::PostToolUseFailure, _) => self.show_objections(earlier),
            (Event::SessionStart, _) => merged.context.retain(|context| !self.is_known(context)),
            (Event::PostToolBatch, Some(_)) => halt.clone_from(&block),
            (Event::PermissionDenied, _) if merged.retry => {
                merged.context.push(Context::from_host(wording::RETRY.to_owned()));
            }
            (Event::TaskCreated | Event::TaskCompleted, Some(reason)) => {
                let subject = fired.payload["task_subject"].as_str().unwrap_or_default();
                merged.decision = Some(Decision::Block(wording::task_refused(subject, reason)));
            }
            (_, Some(reason)) if user_reads_block(event) => {
                self.tell_user(&wording::refused(fired, reason));
                if is_prompt {
                    self.effects.context.clear();
                    self.effects.returned_prompt =
                        fired.payload["prompt"].as_str().map(str::to_owned);
                    return merged;
                }
            }
            _ => {}
        }
        self.add_context(event, &merged.context);
        if let Some(reason) = halt {
            if is_prompt {
                // Unlike a blocked prompt, this one stays in the history.
                let prompt = fired.payload["prompt"].as_str().unwrap_or_default();
                self.add_context(event, &[Context::from_host(wording::unanswered(prompt))]);
                merged.decision = Some(Decision::Block(reason.clone()));
            }
            self.end_turn(event, &reason);
            // No turn has begun that could be ended.
            self.effects.ends_turn &= !is_prompt;
        }
        if run::has_env_file(event) {
            self.effects.shell_prefix = Some(run::shell_prefix(&self.session_dir()));
        }
        merged
    }

    /// Honours `continue: false`. The user reads the reason now, and the model on its next turn.
    pub(super) fn end_turn(&mut self, event: Event, reason: &str) {
        let text = wording::halt(event, reason);
        self.effects.ends_turn = true;
        self.tell_user(&text);
        self.add_context(event, &[Context::from_host(text)]);
    }

    pub(super) fn add_context(&mut self, event: Event, context: &[Context]) {
        let reminders = self.render(event, context);
        self.effects.context.extend(reminders);
    }

    pub(super) fn active_scopes(&self) -> ActiveScopes {
        active_scopes(self.context.configuration, self.context.session, &lock(self.context.state))
    }

    fn tell_user(&mut self, hooks_words: &str) {
        self.effects.notices.push(UserNotice::from_hook(hooks_words));
    }

    /// Shows why the hooks of the firings from `first` on objected. Without a user this is skipped,
    /// so that stderr holds only errors.
    fn show_objections(&mut self, first: usize) {
        if self.is_interactive {
            let runs = self.firings[first..].iter().flat_map(|(_, runs)| runs);
            let agent = self.context.session.agent.as_ref();
            self.effects.notices.extend(runs.filter_map(|run| objection::of(run, agent)));
        }
    }

    fn render(&self, event: Event, context: &[Context]) -> Vec<String> {
        if context.is_empty() {
            return Vec::new();
        }
        reminders(event, self.tool.as_deref(), &self.session_dir()).render(context)
    }

    fn is_known(&self, context: &Context) -> bool {
        // As it stands in a reminder: after a blank line, and before another or the closing tag.
        let body = format!("\n\n{}\n", defuse(&context.text));
        self.known_context.iter().any(|reminder| reminder.contains(&body))
    }

    /// The text with which Stop hooks send the agent back to work, if they do and may.
    fn reason_to_continue(&mut self, event: Event, merged: &Merged) -> Option<String> {
        if let Some(reason) = &merged.halt {
            if !reason.is_empty() {
                self.tell_user(reason);
            }
            return None;
        }
        let reason = wording::continuation(merged, self.render(event, &merged.context))?;
        let configured = self.context.configuration.settings.env.get(BLOCK_CAP_VARIABLE);
        let cap = configured.map(String::as_str).or(self
            .context
            .discovery
            .environment
            .get(BLOCK_CAP_VARIABLE));
        let cap = cap.and_then(|cap| cap.parse().ok()).unwrap_or(DEFAULT_BLOCK_CAP);
        if cap == 0 || lock(self.context.state).blocks_in_a_row(self.context.session) < cap {
            return Some(reason);
        }
        self.warn(&format!(
            "a {event} hook is overruled after {cap} blocks with no tool call between them. \
             It should check stop_hook_active; {BLOCK_CAP_VARIABLE} changes the limit."
        ));
        None
    }

    /// Runs the hooks, and takes the effects that are the same for every event.
    fn run_hooks(&mut self, fired: &FiredEvent) -> Merged {
        let (context, scopes) = (&self.context, self.active_scopes());
        let mut hooks = select(context.configuration, fired, &scopes);
        if context.session.agent.as_ref().is_some_and(|agent| agent.is_for_a_hook) {
            // The subagent of an `agent` handler is guarded too, but must not start another.
            hooks.retain(|hook| !matches!(hook.handler.action.kind(), "prompt" | "agent"));
        }
        if hooks.is_empty() || context.cancel.is_cancelled() {
            return Merged::default();
        }
        let mut awaited = hooks.clone();
        awaited.retain(|hook| hook.handler.timing() == Timing::Awaited);
        context.responder.show_status(progress::status(&awaited));
        let (responder, awaited) = (&context.responder, Mutex::new(awaited));
        let on_end = |ended: &Arc<Hook>| {
            let mut running = lock(&awaited);
            running.retain(|hook| !Arc::ptr_eq(hook, ended));
            responder.show_status(progress::status(&running));
        };
        let firing = self.begin_log(fired, &scopes);
        let runner = self.runner(fired.event, firing.clone());
        let runs = runner.run(fired, &hooks, || responder.await_transcript(), on_end);

        // `once` does nothing in settings.
        let is_spent = |Run { hook, output, .. }: &&Run| {
            let has_run = matches!(output.ending, Ending::Exited(0) | Ending::Backgrounded);
            has_run && hook.handler.once && hook.source.scope != Scope::Always
        };
        let spent = runs.iter().filter(is_spent).map(|run| run.hook.fingerprint.clone());
        lock(context.state).spent.extend(spent);
        let merged = merge(&fired.payload, &runs);
        if let Some(paths) = &merged.watch_paths {
            self.watch_paths =
                Some(paths.iter().map(|path| context.session.cwd.join(path)).collect());
        }
        take_common_effects(&merged, &mut self.effects);
        self.firings.push((firing, runs));
        merged
    }

    fn runner(&self, event: Event, firing: Option<Firing>) -> Runner {
        let context = &self.context;
        let outlives = run::outlives_the_session(event);
        let (responder, tool, dir) =
            (Arc::clone(&context.responder), self.tool.clone(), self.session_dir());
        let is_interactive = self.is_interactive;
        Runner {
            configuration: Arc::clone(context.configuration),
            environment: Arc::clone(&context.discovery.environment),
            processes: Arc::clone(context.processes),
            cwd: context.session.cwd.clone(),
            session_dir: dir.clone(),
            agent_pid: context.discovery.facts.pid,
            interactive: is_interactive,
            cancel: context.cancel.clone(),
            cancel_background: if outlives { &context.agent_end } else { &context.session_end }
                .clone(),
            delegate: delegate(Arc::clone(&responder)),
            on_late: Arc::new(move |run| {
                if let Some(firing) = &firing {
                    firing.log_late(&run);
                }
                let mut effects = Effects { wake: run.wakes_the_model(), ..Effects::default() };
                let merged = merge(&Value::Null, std::slice::from_ref(&run));
                take_common_effects(&merged, &mut effects);
                effects.notices.extend(objection::of_late(&run).filter(|_| is_interactive));
                effects.context = reminders(event, tool.as_deref(), &dir).render(&merged.context);
                effects.shell_prefix = run::has_env_file(event).then(|| run::shell_prefix(&dir));
                responder.deliver_late(run, effects);
            }),
        }
    }
}

impl wire::Decision {
    pub(super) fn of(merged: &Merged) -> Self {
        merged
            .block_reason()
            .map_or(Self::Proceed, |reason| Self::Block { reason: reason.to_owned() })
    }
}

/// Whether `continue: false` ends a turn that would have gone on.
pub fn can_end_turn(event: Event) -> bool {
    use Event as E;
    matches!(
        event,
        E::UserPromptSubmit
            | E::UserPromptExpansion
            | E::PreToolUse
            | E::PermissionRequest
            | E::PostToolUse
            | E::PostToolBatch
            | E::TaskCreated
            | E::TaskCompleted
            | E::TeammateIdle
    )
}

/// Whether the reason for a block is meant for the user. Otherwise it is the model's.
pub fn user_reads_block(event: Event) -> bool {
    use Event as E;
    matches!(
        event,
        E::UserPromptSubmit
            | E::UserPromptExpansion
            | E::PostToolBatch
            | E::PreCompact
            | E::ConfigChange
            | E::PreModelSwitch
    )
}

/// The skills, commands and subagent whose own hooks run in this session now.
pub fn active_scopes(
    configuration: &Configuration,
    session: &Session,
    state: &SessionState,
) -> ActiveScopes {
    let files = session.skills.iter().filter_map(|skill| skill.file.as_deref().map(canonical));
    let mut scopes = ActiveScopes {
        skills: files.collect(),
        agent: session.agent_type().map(str::to_owned),
        spent: state.spent.clone(),
    };
    // A command is known only by its name, which is its file's, perhaps after its plugin's.
    for command in session.skills.iter().filter(|skill| skill.file.is_none()) {
        let (prefix, bare) = command.name.rsplit_once(':').unwrap_or(("", &command.name));
        scopes.skills.extend(configuration.hooks.iter().filter_map(|hook| {
            let Scope::Skill { file, .. } = &hook.source.scope else { return None };
            let plugin = hook.source.plugin.as_ref();
            let is_its_plugin =
                plugin.is_none_or(|it| prefix.is_empty() || prefix.starts_with(&it.name));
            (is_its_plugin && hook.source.path.file_stem()? == bare).then(|| file.clone())
        }));
    }
    scopes
}

fn take_common_effects(merged: &Merged, effects: &mut Effects) {
    let notice = |Notice { tone, text }: &Notice| UserNotice {
        is_warning: *tone == Tone::Failure,
        ..UserNotice::from_hook(text)
    };
    effects.notices.extend(merged.notices.iter().map(notice));
    effects.terminal_sequence.push_str(&merged.terminal_sequence);
    if let Some(title) = &merged.session_title {
        effects.session_title = Some(one_line(title).into_owned());
    }
}

fn delegate(responder: Arc<dyn Responder>) -> Delegate {
    Arc::new(move |call, timeout, cancel| {
        let done = responder.request(HostRequest::Handler(call), timeout, cancel)?;
        Ok(done.map(|text| text.as_str().unwrap_or_default().to_owned()))
    })
}

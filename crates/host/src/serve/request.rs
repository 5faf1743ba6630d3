//! Answers one request of the extension's, by way of [`dispatch`].

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use hookrig_engine::cancel::{Cancel, Interrupted};
use hookrig_engine::lock;
use hookrig_engine::run::Run;
use serde_json::{Value, json};

use super::connection::Connection;
use super::workspace::Workspace;
use super::{Server, hooks_command, watcher};
use crate::dispatch::{
    Dispatched, Incoming, Responder, SessionContext, SessionRules, SessionState, dispatch,
};
use crate::transcript::Transcripts;
use crate::wire::{Effects, HostEvent, HostRequest, Reply, Request, Session, Status, ToExtension};

/// A session's state. Its requests may run at the same time, so they share one.
pub struct SharedState {
    /// The top-level session's id, which its subagents share.
    id: String,
    current: Mutex<SessionState>,
    /// The extension's copy.
    sent: Mutex<SessionState>,
}

/// A request with all that must be set up for it before the next line is read.
pub struct Accepted {
    request: Request,
    state: Arc<SharedState>,
    cancel: Cancel,
    session_end: Cancel,
}

impl Server {
    pub(super) fn register(&self, mut request: Request) -> Accepted {
        if request.transcript_follows {
            self.transcripts.set_behind(true);
        }
        let (key, cancel) = (request.session.key, Cancel::default());
        lock(&self.requests).insert(request.id, cancel.clone());
        let mut states = lock(&self.states);
        let state = states.get(&key).cloned().unwrap_or_else(|| {
            let sent: SessionState =
                serde_json::from_value(request.state.take()).unwrap_or_default();
            let (id, mut current) = (request.session.id.clone(), sent.clone());
            // A session and its subagents have the same rules.
            for relative in states.values().filter(|other| other.id == id) {
                current.rules.include(&lock(&relative.current).rules);
            }
            Arc::new(SharedState { id, sent: Mutex::new(sent), current: Mutex::new(current) })
        });
        states.insert(key, Arc::clone(&state));
        drop(states);
        let owner = Some(key).filter(|_| request.session.agent.is_none());
        let session_end = lock(&self.sessions).entry(owner).or_default().clone();
        Accepted { request, state, cancel, session_end }
    }

    pub(super) fn answer(&self, accepted: Accepted) {
        let id = accepted.request.id;
        let workspace = lock(&self.workspaces).get(&accepted.request.session.workspace).cloned();
        let fail =
            |why: &str| self.connection.send(&ToExtension::Failure { id, message: why.to_owned() });
        let reply = |workspace| catch_unwind(AssertUnwindSafe(|| self.reply(workspace, accepted)));
        match workspace.as_deref().map(reply) {
            Some(Ok(())) => {}
            Some(Err(_)) => fail("its engine hit a bug; please report it"),
            None => fail("the workspace was never opened"),
        }
        lock(&self.requests).remove(&id);
    }

    fn reply(
        &self,
        workspace: &Workspace,
        Accepted { request, state, cancel, session_end }: Accepted,
    ) {
        let Request { id, session, event, .. } = request;
        // Catching up waits for ConfigChange hooks, so their own requests skip it to avoid a deadlock.
        let is_for_a_hook = session.agent.as_ref().is_some_and(|agent| agent.is_for_a_hook);
        if !is_for_a_hook && !matches!(event, HostEvent::ConfigChange { .. }) {
            watcher::catch_up(workspace);
        }
        load_new_skills(workspace, &session);
        let may_ask_for_trust = matches!(
            event,
            HostEvent::SessionStart { .. }
                | HostEvent::Prompt { .. }
                | HostEvent::SkillLoaded
                | HostEvent::Expand(_)
                | HostEvent::ToolCall { .. }
        );
        if let HostEvent::HooksCommand { words } = &event {
            self.journal.flush();
            let reply = Reply::Menu(hooks_command::answer(workspace, words, id, &cancel));
            return self.connection.send(&ToExtension::Reply {
                id,
                reply,
                effects: Effects::default(),
            });
        }
        if let Some(decided) = may_ask_for_trust.then(|| workspace.review(id, &cancel)).flatten() {
            // The answer is confirmed now, and not after the hooks that it lets run.
            let effects = Effects { notices: vec![decided], ..Effects::default() };
            self.connection.send(&ToExtension::Late { session: Some(session.key), effects });
        }
        let snapshot = workspace.snapshot();
        let (discovery, configuration) = (&snapshot.discovery, &snapshot.configuration);
        if let HostEvent::SlashCommand { words } = &event {
            self.journal.flush();
            let reply = Reply::Report((self.slash_command)(words, discovery, configuration));
            return self.connection.send(&ToExtension::Reply {
                id,
                reply,
                effects: Effects::default(),
            });
        }
        let extension = Extension {
            connection: Arc::clone(&self.connection),
            transcripts: Arc::clone(&self.transcripts),
            request: id,
            session: session.key,
        };
        let context = SessionContext {
            discovery,
            configuration,
            generation: snapshot.generation,
            session: &session,
            state: &state.current,
            responder: Arc::new(extension),
            processes: &self.processes,
            journal: Some(&self.journal),
            cancel,
            session_end,
            agent_end: self.abandon.clone(),
        };
        let rules_before = lock(&state.current).rules.clone();
        let Dispatched { reply, effects, firings, watch_paths, .. } =
            dispatch(context, Incoming::FromHost(event));

        if let Some(paths) = watch_paths {
            *lock(&workspace.watch_paths) = paths;
            workspace.remember();
        }
        let rules = lock(&state.current).rules.clone();
        if rules != rules_before {
            self.share_rules(workspace, &state.id, &rules);
        }
        state.send_if_changed(session.key, &self.connection);
        self.connection.send(&ToExtension::Reply { id, reply, effects });
        // The log waits until the reply has gone.
        for (firing, runs) in firings {
            firing.inspect(|firing| firing.log(&runs));
        }
    }

    /// Gives the rules that a hook has changed to the whole session, and has the extension report
    /// every call if they need that.
    fn share_rules(&self, workspace: &Workspace, id: &str, rules: &SessionRules) {
        for (key, state) in lock(&self.states).iter().filter(|(_, state)| state.id == id) {
            lock(&state.current).rules.clone_from(rules);
            state.send_if_changed(*key, &self.connection);
        }
        if rules.has_guards() && !workspace.snapshot().discovery.has_session_guards {
            workspace.reload(|discovery| discovery.has_session_guards = true);
            workspace.remember();
        }
    }
}

/// A skill from a folder that was not searched may have hooks too.
fn load_new_skills(workspace: &Workspace, session: &Session) {
    let files = &workspace.snapshot().configuration.files;
    let skills = session.skills.iter().filter_map(|skill| skill.file.clone());
    let unread: Vec<_> = skills.filter(|file| !files.was_looked_at(file)).collect();
    if !unread.is_empty() {
        workspace.reload(|discovery| discovery.extra_skills.extend(unread));
    }
}

impl SharedState {
    fn send_if_changed(&self, session: u32, connection: &Connection) {
        // Both stay locked while it is sent, so that the copies arrive in their order.
        let (current, mut sent) = (lock(&self.current), lock(&self.sent));
        if *current != *sent {
            sent.clone_from(&current);
            connection.send_buffered(&ToExtension::State { session, state: json!(*current) });
        }
    }
}

/// The extension, as the responder to one of its own requests.
struct Extension {
    connection: Arc<Connection>,
    transcripts: Arc<Transcripts>,
    request: u32,
    session: u32,
}

impl Responder for Extension {
    fn request(
        &self,
        request: HostRequest,
        timeout: Duration,
        cancel: &Cancel,
    ) -> Result<Result<Value, String>, Interrupted> {
        self.connection.ask(Some(self.request), request, timeout, cancel)
    }

    fn deliver_late(&self, _run: Run, effects: Effects) {
        self.connection.send(&ToExtension::Late { session: Some(self.session), effects });
    }

    fn show_status(&self, status: Option<Status>) {
        let is_urgent = status.as_ref().is_some_and(|status| status.delay_ms == 0);
        // Most hooks end before their status is due, so it gets no write of its own. The watcher
        // flushes the connection twice a second.
        self.connection.send_buffered(&ToExtension::Status { request: self.request, status });
        if is_urgent {
            self.connection.flush();
        }
    }

    fn await_transcript(&self) {
        self.transcripts.wait_until_current();
    }
}

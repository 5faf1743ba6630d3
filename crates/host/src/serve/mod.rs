//! `hookrig serve`: the engine as a child of the agent, one for each of its processes.
//!
//! Requests run concurrently, each on a thread of its own.

mod connection;
mod heartbeat;
mod hooks_command;
mod readers;
mod request;
mod rest;
mod watcher;
mod workspace;
mod workspace_state;

use std::collections::HashMap;
use std::io::{BufRead, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::thread;

use hookrig_engine::cancel::Cancel;
use hookrig_engine::configuration::Configuration;
use hookrig_engine::journal::Journal;
use hookrig_engine::lock;
use hookrig_engine::process::{Change, Processes};
use hookrig_files::environment::Environment;

use self::connection::Connection;
use self::heartbeat::Heartbeat;
use self::readers::Step;
use self::request::SharedState;
use self::workspace::Workspace;
use self::workspace_state::WorkspaceState;
use crate::bundle::Bundle;
use crate::discovery::Discovery;
use crate::transcript::{self, Transcripts};
use crate::wire::{HostFacts, ToEngine, ToExtension, VERSION};

/// Answers the words after `/claude-compat` with a report for people.
pub type SlashCommand = fn(words: &str, &Discovery, &Configuration) -> String;

/// Sets up the host for a folder of the running agent.
pub type Discover = fn(&Environment, &Path, HostFacts) -> anyhow::Result<Discovery>;

struct Server {
    discover: Discover,
    connection: Arc<Connection>,
    heartbeat: Heartbeat,
    environment: Environment,
    processes: Arc<Processes>,
    transcripts: Arc<Transcripts>,
    journal: Journal,
    slash_command: SlashCommand,
    converted: Option<Arc<Bundle>>,
    workspaces: Mutex<HashMap<PathBuf, Arc<Workspace>>>,
    requests: Mutex<HashMap<u32, Cancel>>,
    /// Ends the background hooks of a top-level session. Subagents share the entry `None`.
    sessions: Mutex<HashMap<Option<u32>, Cancel>>,
    states: Mutex<HashMap<u32, Arc<SharedState>>>,
    /// Ends even the hooks that outlive their session.
    abandon: Cancel,
}

/// Serves until the input ends, and then until the last hook has.
pub fn serve(
    input: impl BufRead + Send,
    output: impl Write + Send + 'static,
    environment: Environment,
    discover: Discover,
    slash_command: SlashCommand,
    converted: Option<Arc<Bundle>>,
) {
    let connection = Arc::new(Connection::new(output));
    connection.send(&ToExtension::Hello { version: VERSION.to_owned() });
    let observer = Arc::clone(&connection);
    let server = Server {
        discover,
        heartbeat: Heartbeat::start(Arc::clone(&connection), heartbeat::INTERVAL, heartbeat::LIMIT),
        connection,
        journal: Journal::start(&environment),
        environment,
        processes: Processes::new(move |change| match change {
            Change::Started(pid) => observer.send(&ToExtension::Started { pid }),
            Change::Exited(pid) => observer.send_buffered(&ToExtension::Ended { pid }),
            Change::Killed(pid) => observer.send(&ToExtension::Ended { pid }),
        }),
        transcripts: Arc::default(),
        slash_command,
        converted,
        workspaces: Mutex::default(),
        requests: Mutex::default(),
        sessions: Mutex::default(),
        states: Mutex::default(),
        abandon: Cancel::default(),
    };
    readers::read_requests(&server, input);
    // A request that was still running may have begun more.
    lock(&server.sessions).values().for_each(Cancel::cancel);
    server.processes.wait_for_all();
    server.journal.flush();
}

impl Server {
    /// Takes one line, or the end of the input. Lines come one at a time and in order.
    fn accept(&self, line: Option<Vec<u8>>) -> Step {
        let Some(line) = line else {
            // The agent has died.
            self.abandon.cancel();
            lock(&self.requests).values().for_each(Cancel::cancel);
            return self.close();
        };
        let message = serde_json::from_slice(&line).inspect_err(|error| {
            // It may have been the transcript that hooks wait for.
            self.transcripts.set_behind(false);
            self.connection.refuse(&line, error);
        });
        // A line may hold a whole file.
        drop(line);
        let Ok(message) = message else { return Step::ReadOn };
        match message {
            ToEngine::Configure { workspace, host, remembered } => self.configure(
                workspace,
                host,
                serde_json::from_value(remembered).unwrap_or_default(),
            ),
            ToEngine::Request(request) => {
                return Step::Answer(Box::new(self.register(*request)));
            }
            ToEngine::Transcript { update, completes } => {
                let workspace = lock(&self.workspaces).values().next().cloned();
                if let (Some(workspace), Some(update)) = (workspace, update) {
                    workspace.write_transcript(&self.transcripts, &update);
                }
                if completes {
                    self.transcripts.set_behind(false);
                }
            }
            ToEngine::Cancel { id } => {
                lock(&self.requests).get(&id).into_iter().for_each(Cancel::cancel)
            }
            ToEngine::Answer { id, value, error } => {
                self.connection.take_answer(id, error.map_or(Ok(value), Err))
            }
            ToEngine::Close { session } => {
                lock(&self.states).remove(&session);
                lock(&self.sessions).remove(&Some(session)).iter().for_each(Cancel::cancel);
            }
            ToEngine::Warned { workspace, session, texts } => {
                let known = lock(&self.workspaces).get(&workspace).map(|it| it.snapshot());
                let project = known.as_ref().map_or(&workspace, |it| &it.configuration.project_dir);
                let host = known.as_ref().map_or("", |it| it.discovery.host.name());
                self.journal.log_warnings(host, project, &session, &texts);
            }
            ToEngine::Ping => self.connection.send(&ToExtension::Pong),
            ToEngine::Shutdown => return self.close(),
        }
        Step::ReadOn
    }

    fn close(&self) -> Step {
        self.connection.close();
        self.transcripts.set_behind(false);
        lock(&self.sessions).values().for_each(Cancel::cancel);
        Step::End
    }

    fn configure(&self, folder: PathBuf, facts: HostFacts, remembered: WorkspaceState) {
        let mut discovery = match (self.discover)(&self.environment, &folder, facts) {
            Ok(discovery) => discovery.only(self.converted.clone()),
            Err(error) => {
                return self.connection.send(&ToExtension::Unusable {
                    workspace: folder,
                    message: error.to_string(),
                });
            }
        };
        let mut workspaces = lock(&self.workspaces);
        if let Some(workspace) = workspaces.get(&folder) {
            return workspace
                .reload(|known| (known.host, known.facts) = (discovery.host, discovery.facts));
        }
        discovery.pinned = remembered.edited_files();
        discovery.has_session_guards = remembered.has_session_guards;
        let places = discovery.places.clone();
        thread::spawn(move || transcript::prune(&places));
        let workspace = Arc::new(Workspace::open(discovery, Arc::clone(&self.connection)));
        *lock(&workspace.watch_paths) = remembered.watch_paths;
        workspace.remember();
        watcher::watch(Arc::clone(&workspace));
        workspaces.insert(folder, workspace);
    }
}

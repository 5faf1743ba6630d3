//! Writes the log on a thread of its own, so that it neither slows nor fails a hook.

use std::path::Path;
use std::sync::mpsc::{self, Receiver, Sender, SyncSender};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use super::{Entry, Recording, Warning, entries, now_ms, random_id, recordings, warnings};
use crate::permissions::Ruling;
use crate::process::Ending;
use crate::run::Run;
use crate::select::{ActiveScopes, FiredEvent};
use hookrig_files::environment::{Environment, Places};
use hookrig_files::text::shortened;

/// With this on, events are recorded whole.
pub const RECORD_VARIABLE: &str = "HOOKRIG_RECORD";
/// When the disk falls this far behind, entries are dropped.
const BACKLOG_LIMIT: usize = 1024;
/// Entries wait this long, so that writing them does not compete with the call that they are about.
const GATHER: Duration = Duration::from_millis(200);
/// The most characters of a warning that the log keeps.
const WARNING_KEPT: usize = 2000;
const FLUSH_TIMEOUT: Duration = Duration::from_secs(1);

pub struct Journal {
    jobs: SyncSender<Job>,
    writer: Option<JoinHandle<()>>,
    records: bool,
}

/// What the entries of one firing of an event share.
#[derive(Clone)]
pub struct Firing {
    pub(super) id: String,
    pub(super) time_ms: u64,
    pub(super) session: String,
    pub(super) subject: Option<String>,
    pub(super) recorded: bool,
    pub(super) host: &'static str,
    jobs: SyncSender<Job>,
}

enum Job {
    Log(Box<Entry>),
    Record(Box<Recording>),
    Warn(Warning),
    Flush(Sender<()>),
}

impl Journal {
    /// Where there is no state folder or no thread to be had, it takes entries and drops them.
    pub fn start(environment: &Environment) -> Self {
        let (jobs, queue) = mpsc::sync_channel(BACKLOG_LIMIT);
        let start = |places: Places| {
            thread::Builder::new().spawn(move || write(&places.state, &queue)).ok()
        };
        let writer = Places::new(environment).ok().and_then(start);
        Self { jobs, writer, records: environment.is_on(RECORD_VARIABLE) }
    }

    /// Notes that an event fires in the session started in `start`. `tool` is the host's name.
    pub fn begin(
        &self,
        host: &'static str,
        start: &Path,
        fired: &FiredEvent,
        live: &ActiveScopes,
        tool: Option<&str>,
        flags: impl FnOnce() -> serde_json::Value,
    ) -> Firing {
        let id = random_id();
        let recording = || Recording {
            id: id.clone(),
            start: start.to_owned(),
            event: fired.event,
            payload: fired.payload.clone(),
            aliases: fired.aliases.clone(),
            tool: tool.map(str::to_owned),
            skills: live.skills.iter().cloned().collect(),
            agent: live.agent.clone(),
            host: host.to_owned(),
            flags: flags(),
        };
        let recorded = self.records && self.jobs.try_send(Job::Record(recording().into())).is_ok();
        Firing {
            id,
            time_ms: now_ms(),
            session: fired.payload["session_id"].as_str().unwrap_or_default().to_owned(),
            subject: fired.subjects().first().map(|subject| (*subject).to_owned()),
            recorded,
            host,
            jobs: self.jobs.clone(),
        }
    }

    pub fn log_warnings(&self, host: &str, project: &Path, session: &str, texts: &[String]) {
        for text in texts {
            let _ = self.jobs.try_send(Job::Warn(Warning {
                id: random_id(),
                time_ms: now_ms(),
                session: session.to_owned(),
                project: project.to_string_lossy().into_owned(),
                text: shortened(text, WARNING_KEPT).into_owned(),
                host: host.to_owned(),
            }));
        }
    }

    /// Waits a moment for what is queued. Call it before exiting, or reading the log.
    pub fn flush(&self) {
        let (sender, done) = mpsc::channel();
        if let (Ok(()), Some(writer)) = (self.jobs.try_send(Job::Flush(sender)), &self.writer) {
            writer.thread().unpark();
            let _ = done.recv_timeout(FLUSH_TIMEOUT);
        }
    }
}

impl Firing {
    /// Logs the runs that were waited for. The others get their entry when they end.
    pub fn log(&self, runs: &[Run]) {
        for run in runs.iter().filter(|run| run.output.ending != Ending::Backgrounded) {
            let _ = self.jobs.try_send(Job::Log(Entry::new(self, run, false).into()));
        }
    }

    pub fn log_ruling(&self, project: &Path, ruling: &Ruling) {
        for rule in &ruling.rules {
            let entry = Entry::of_rule(self, project, ruling.behavior, rule);
            let _ = self.jobs.try_send(Job::Log(entry.into()));
        }
    }

    pub fn log_late(&self, run: &Run) {
        let _ = self.jobs.try_send(Job::Log(Entry::new(self, run, true).into()));
    }
}

fn write(state: &Path, queue: &Receiver<Job>) {
    let (entries, recordings) = (entries(state), recordings(state));
    let gathered = |first| {
        // The wait for the queue may have used up the flush's call to `unpark`.
        if !matches!(first, Job::Flush(_)) {
            thread::park_timeout(GATHER);
        }
        std::iter::once(first).chain(queue.try_iter())
    };
    for job in queue.iter().flat_map(gathered) {
        // A log that cannot be written is no reason to trouble a session.
        match job {
            Job::Log(entry) => drop(entries.append(&entry)),
            Job::Record(recording) => drop(recordings.append(&recording)),
            Job::Warn(warning) => drop(warnings(state).append(&warning)),
            Job::Flush(done) => drop(done.send(())),
        }
    }
}

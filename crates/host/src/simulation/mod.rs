//! Fires one event outside any session, with no model, and tells all that came of it.
//!
//! It goes through the same [`dispatch`] as a live event. [`Report`] is `hookrig fire --json`, so
//! its fields may be added to and never changed.

mod hook_report;
mod outcome;
mod sample;

use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, mpsc};
use std::time::{Duration, Instant};

use hookrig_engine::cancel::{Cancel, Interrupted};
use hookrig_engine::configuration::Configuration;
use hookrig_engine::handler::Action;
use hookrig_engine::hook::{Hook, Scope};
use hookrig_engine::journal::{Recording, random_id};
use hookrig_engine::lint;
use hookrig_engine::process::{Ending, Processes};
use hookrig_engine::run::Run;
use hookrig_engine::select::{Eligibility, FiredEvent, consider};
use hookrig_files::finding::Severity;
use hookrig_protocol::Event;
use serde::Serialize;
use serde_json::Value;

use crate::discovery::Discovery;
use crate::dispatch::{
    Incoming, Responder, SessionContext, SessionState, active_scopes, dispatch, judge_event,
};
use crate::doctor::RuleEntry;
use crate::transcript::Transcripts;
use crate::warning::Warning;
use crate::wire::{
    Effects, Entry, EntryBody, HostRequest, Session, Skill, Subagent, TranscriptUpdate, Usage,
};

pub use hook_report::{HookReport, Status};
pub use outcome::Outcome;
pub use sample::{SampleCall, SampleEvent};

/// How long async hooks are waited for, once the others have ended.
pub const BACKGROUND_WAIT: Duration = Duration::from_secs(30);

#[derive(Debug, Serialize)]
pub struct Report {
    pub event: Event,
    /// What matchers were tried on.
    pub subject: Option<String>,
    /// What each hook read on stdin.
    pub input: Value,
    /// Every hook of the event, in the order of their declarations.
    pub hooks: Vec<HookReport>,
    /// The permission rules that decide the call.
    pub rules: Vec<RuleEntry>,
    /// How many rules hold.
    pub rules_loaded: usize,
    /// Absent in a dry run.
    pub outcome: Option<Outcome>,
    /// What kept hooks from loading, or keeps this event's from working.
    pub findings: Vec<Warning>,
    /// The other events that have hooks.
    pub other_events: Vec<Event>,
}

/// One event, ready to fire.
pub struct Simulation {
    discovery: Discovery,
    configuration: Arc<Configuration>,
    session: Session,
    fired: FiredEvent,
    /// The host's name for the tool.
    tool: Option<String>,
    /// Holds the session's transcript and other files.
    _scratch: tempfile::TempDir,
}

impl Simulation {
    /// An event in a new session in `cwd`, with a transcript of its own.
    pub fn of_sample(
        discovery: &Discovery,
        configuration: Arc<Configuration>,
        sample: &SampleEvent,
        cwd: &Path,
    ) -> io::Result<Self> {
        let (discovery, scratch) = in_scratch(discovery)?;
        let skills = configuration.hooks.iter().filter_map(|hook| match &hook.source.scope {
            Scope::Skill { name, file } if sample.skills.contains(name) => Some(file.clone()),
            _ => None,
        });
        let mut session = session(cwd.to_owned(), skills, sample.agent_type());
        let fired = sample
            .fired_event(&discovery, &configuration, &mut session)
            .map_err(io::Error::other)?;
        write_transcript(&discovery, &session, &fired.payload)?;
        let tool = fired.payload["tool_name"]
            .as_str()
            .map(|name| discovery.host.own_name(name).to_owned());
        Ok(Self { discovery, configuration, session, fired, tool, _scratch: scratch })
    }

    /// An event of a live session, as it was.
    pub fn of_recording(
        discovery: &Discovery,
        configuration: Arc<Configuration>,
        recording: Recording,
    ) -> io::Result<Self> {
        let (discovery, scratch) = in_scratch(discovery)?;
        let Recording { start, event, payload, aliases, tool, skills, agent, .. } = recording;
        let session = session(payload["cwd"].as_str().map_or(start, PathBuf::from), skills, agent);
        let fired = FiredEvent { aliases, ..FiredEvent::new(event, payload) };
        Ok(Self { discovery, configuration, session, fired, tool, _scratch: scratch })
    }

    /// Says which hooks would run.
    pub fn dry_run(&self) -> Report {
        let (configuration, hooks) = (&self.configuration, self.candidates().into_iter());
        let rules = configuration.permissions.rules();
        self.report(
            RuleEntry::of_ruling(
                judge_event(rules, configuration, &self.session, &self.fired, None).as_ref(),
            ),
            hooks.map(|(hook, why)| HookReport::not_run(&hook, &why, &self.fired)).collect(),
            None,
        )
    }

    /// Runs the hooks, and returns when none is left.
    pub fn run(&self, cancel: &Cancel) -> Report {
        let candidates = self.candidates();
        let hooks = candidates.iter().map(|(hook, _)| Arc::clone(hook));
        let fired = FiredEvent {
            excluded: hooks.filter(|it| needs_an_agent(it)).collect(),
            ..self.fired.clone()
        };
        let (sender, endings) = mpsc::channel();
        let (processes, background) = (Processes::new(|_| {}), Cancel::default());
        let also_background = background.clone();
        let _listening = cancel.on_cancel(move || also_background.cancel());
        let context = SessionContext {
            discovery: &self.discovery,
            configuration: &self.configuration,
            generation: 0,
            session: &self.session,
            state: &Mutex::default(),
            responder: Arc::new(NoAgent(sender)),
            processes: &processes,
            journal: None,
            cancel: cancel.clone(),
            session_end: background.clone(),
            agent_end: background.clone(),
        };
        let mut dispatched = dispatch(context, Incoming::Simulated(fired, self.tool.clone()));
        let runs: Vec<_> = dispatched.firings.drain(..).flat_map(|(_, runs)| runs).collect();

        let awaited = runs.iter().filter(|run| run.output.ending == Ending::Backgrounded).count();
        let began = Instant::now();
        let next = || endings.recv_timeout(BACKGROUND_WAIT.saturating_sub(began.elapsed())).ok();
        let mut late: Vec<_> = std::iter::from_fn(next).take(awaited).collect();
        background.cancel();
        processes.wait_for_all();
        late.extend(endings.try_iter());
        let (late, late_effects): (Vec<_>, Vec<_>) = late.into_iter().unzip();

        let report = |(hook, why): &(Arc<Hook>, Eligibility)| {
            let find = |runs: &'_ [Run]| runs.iter().position(|run| Arc::ptr_eq(&run.hook, hook));
            match (find(&late), find(&runs)) {
                (Some(index), _) => HookReport::of_run(&late[index], true),
                (None, Some(index)) => HookReport::of_run(&runs[index], false),
                (None, None) if matches!(why, Eligibility::Runs) => {
                    HookReport::needing_an_agent(hook)
                }
                (None, None) => HookReport::not_run(hook, why, &self.fired),
            }
        };
        let rules = RuleEntry::of_ruling(dispatched.ruling.as_ref());
        let mut outcome = Outcome::new(&self.fired, &runs, dispatched);
        outcome.add_late(&late, late_effects);
        self.report(rules, candidates.iter().map(report).collect(), Some(outcome))
    }

    /// Every hook of the event, and whether it runs.
    fn candidates(&self) -> Vec<(Arc<Hook>, Eligibility)> {
        let scopes = active_scopes(&self.configuration, &self.session, &SessionState::default());
        consider(&self.configuration, &self.fired, &scopes)
    }

    fn report(
        &self,
        rules: Vec<RuleEntry>,
        hooks: Vec<HookReport>,
        outcome: Option<Outcome>,
    ) -> Report {
        let (configuration, event) = (&self.configuration, self.fired.event);
        let of_event = configuration.hooks.iter().filter(|hook| hook.event == event);
        let errors = configuration.findings.iter().filter(|it| it.severity == Severity::Error);
        let findings =
            errors.cloned().chain(lint::faults(configuration, of_event.map(|hook| &**hook)));
        let has_hooks = |other: &Event| configuration.hooks.iter().any(|hook| hook.event == *other);
        Report {
            event,
            subject: self.fired.subjects().first().map(|subject| (*subject).to_owned()),
            input: self.fired.payload.clone(),
            hooks,
            rules,
            rules_loaded: configuration.permissions.rules().all().len(),
            outcome,
            findings: findings.map(Warning::from).collect(),
            other_events: Event::ALL
                .iter()
                .copied()
                .filter(|it| *it != event)
                .filter(has_hooks)
                .collect(),
        }
    }
}

/// Refuses whatever needs a running agent, and collects the hooks that end in the background.
struct NoAgent(mpsc::Sender<(Run, Effects)>);

impl Responder for NoAgent {
    fn request(
        &self,
        _: HostRequest,
        _: Duration,
        _: &Cancel,
    ) -> Result<Result<Value, String>, Interrupted> {
        Err(Interrupted::Cancelled)
    }

    fn deliver_late(&self, run: Run, effects: Effects) {
        let _ = self.0.send((run, effects));
    }
}

/// The same host with a user in front of it, whose sessions keep their files in a new folder.
fn in_scratch(discovery: &Discovery) -> io::Result<(Discovery, tempfile::TempDir)> {
    let scratch = tempfile::Builder::new().prefix("hookrig-").tempdir()?;
    let mut discovery = discovery.clone();
    discovery.places.sessions = scratch.path().join("sessions");
    discovery.places.projects = scratch.path().join("projects");
    (discovery.facts.pid, discovery.facts.interactive) = (std::process::id(), true);
    Ok((discovery, scratch))
}

fn session(
    cwd: PathBuf,
    skills: impl IntoIterator<Item = PathBuf>,
    agent_type: Option<String>,
) -> Session {
    Session {
        id: format!("{}-0000-4000-8000-0000{}", random_id(), random_id()),
        cwd,
        skills: skills
            .into_iter()
            .map(|file| Skill { name: String::new(), file: Some(file) })
            .collect(),
        agent: agent_type.map(|kind| Subagent {
            id: "a1b2c3d4".to_owned(),
            kind: Some(kind),
            is_for_a_hook: false,
        }),
        ..Session::default()
    }
}

fn needs_an_agent(hook: &Hook) -> bool {
    !matches!(hook.handler.action, Action::Command(_) | Action::Http(_))
}

/// One exchange, since many Stop hooks read the last answer from the transcript.
fn write_transcript(discovery: &Discovery, session: &Session, payload: &Value) -> io::Result<()> {
    let text =
        |field: &str, otherwise: &str| payload[field].as_str().unwrap_or(otherwise).to_owned();
    let mut bodies = vec![EntryBody::Prompt { text: text("prompt", sample::PROMPT) }];
    if payload["last_assistant_message"].is_string() {
        bodies.push(EntryBody::Assistant {
            text: text("last_assistant_message", ""),
            calls: Vec::new(),
            model: text("model", ""),
            stop_reason: "stop".to_owned(),
            usage: Usage::default(),
        });
    }
    let entry =
        |body| Entry { id: random_id(), timestamp: "2026-01-01T00:00:00.000Z".to_owned(), body };
    let entries = bodies.into_iter().map(entry).collect();
    let update = TranscriptUpdate {
        session_id: session.id.clone(),
        agent_id: None,
        cwd: session.cwd.clone(),
        start_dir: None,
        from_start: true,
        entries,
    };
    Transcripts::default().write(&*discovery.host, &discovery.places, &update)
}

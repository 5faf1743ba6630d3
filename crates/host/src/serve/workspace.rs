//! The configuration of one start folder, kept current, and what the user is told about it.

use std::collections::{BTreeSet, HashSet};
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use hookrig_engine::cancel::Cancel;
use hookrig_engine::configuration::{Configuration, TrustState};
use hookrig_engine::hook::Cause;
use hookrig_engine::lock;
use hookrig_engine::trust::{Claim, Subject, Trust};
use hookrig_files::finding::Severity;
use hookrig_files::store::Stored;
use hookrig_files::text::one_line;
use hookrig_protocol::Event;

use super::connection::Connection;
use super::rest::Rest;
use crate::discovery::Discovery;
use crate::dispatch::NO_LIMIT;
use crate::interface::{approved, review};
use crate::transcript::Transcripts;
use crate::wire::{HostRequest, Interest, ShellSetup, ToExtension, TranscriptUpdate, UserNotice};

/// More findings than this at once are left to the doctor.
const FINDINGS_SHOWN: usize = 8;

pub struct Workspace {
    pub connection: Arc<Connection>,
    current: Mutex<Arc<Snapshot>>,
    /// The claims that the user has been asked about, or could not be.
    asked: Mutex<HashSet<Subject>>,
    /// Locked while the trust dialog is open.
    dialog: Mutex<()>,
    /// Why the transcript could not be written the last time.
    transcript_fault: Mutex<Option<String>>,
    /// The `watchPaths` that hooks have asked for.
    pub watch_paths: Mutex<Vec<PathBuf>>,
    pub rest: Rest,
}

/// One load. A request keeps its own to the end.
pub struct Snapshot {
    pub discovery: Discovery,
    pub configuration: Arc<Configuration>,
    pub generation: u32,
}

impl Workspace {
    pub fn open(discovery: Discovery, connection: Arc<Connection>) -> Self {
        let workspace = Self {
            connection,
            current: Mutex::new(Snapshot::load(discovery, 0)),
            asked: Mutex::default(),
            dialog: Mutex::default(),
            transcript_fault: Mutex::default(),
            watch_paths: Mutex::default(),
            rest: Rest::default(),
        };
        workspace.announce(&workspace.snapshot());
        workspace
    }

    pub fn snapshot(&self) -> Arc<Snapshot> {
        Arc::clone(&lock(&self.current))
    }

    pub fn reload(&self, change: impl FnOnce(&mut Discovery)) {
        let mut current = lock(&self.current);
        let mut discovery = current.discovery.clone();
        change(&mut discovery);
        *current = Snapshot::load(discovery, current.generation + 1);
        self.announce(&current);
    }

    pub fn write_transcript(&self, transcripts: &Transcripts, update: &TranscriptUpdate) {
        let discovery = &self.snapshot().discovery;
        let written = transcripts.write(&*discovery.host, &discovery.places, update);
        let fault = written.err().map(|error| {
            format!("hooks will find no current transcript, as it cannot be written: {error}")
        });
        let mut known = lock(&self.transcript_fault);
        if *known != fault {
            // The sessions of all folders write to one state folder.
            self.connection.set_warnings(None, fault.as_slice());
            *known = fault;
        }
    }

    /// Puts what the project asks for to the user, unless they have been asked already. Gives the
    /// notice of what they decided.
    pub fn review(&self, request: u32, cancel: &Cancel) -> Option<UserNotice> {
        self.review_if(|snapshot| self.will_ask(snapshot), request, cancel)
    }

    /// Like [`Workspace::review`], for a user who has asked to be asked.
    pub fn review_again(&self, request: u32, cancel: &Cancel) -> Option<UserNotice> {
        let is_pending =
            |it: &Snapshot| it.can_ask() && it.configuration.pending().next().is_some();
        self.review_if(is_pending, request, cancel)
    }

    fn review_if(
        &self,
        is_due: impl Fn(&Snapshot) -> bool,
        request: u32,
        cancel: &Cancel,
    ) -> Option<UserNotice> {
        let ask = |body| self.connection.ask(Some(request), body, NO_LIMIT, cancel);
        // Waiting comes before the lock, so that an idle editor session holds up no other.
        if !is_due(&self.snapshot()) || ask(HostRequest::AwaitUser).is_err() {
            return None;
        }
        let _open = lock(&self.dialog);
        let snapshot = Some(self.snapshot()).filter(|snapshot| is_due(snapshot))?;
        let configuration = &snapshot.configuration;
        let pending: Vec<Claim> = configuration.pending().cloned().collect();
        let answer = ask(review::dialog(&snapshot.discovery, configuration)).ok()?;
        let approve = |trust: &mut Trust| {
            trust.approve(&configuration.project_dir, &pending);
        };
        let is_yes = answer == Ok(true.into());
        let saved = is_yes.then(|| Trust::update(&configuration.places.state, approve));
        // The reload warns of whatever is still not approved. A reload from another thread must not
        // see the claims as asked before it can see them as approved.
        self.reload(|_| lock(&self.asked).extend(pending.iter().map(|it| it.subject.clone())));
        Some(match saved {
            Some(Err(error)) => {
                UserNotice::warning(&format!("your approval could not be saved: {error}"))
            }
            _ => UserNotice::message(&review::decided(configuration, &pending, is_yes)),
        })
    }

    fn will_ask(&self, snapshot: &Snapshot) -> bool {
        let asked = lock(&self.asked);
        snapshot.can_ask()
            && snapshot.configuration.pending().any(|claim| !asked.contains(&claim.subject))
    }

    fn announce(&self, snapshot: &Snapshot) {
        let configuration = &snapshot.configuration;
        let mut events: BTreeSet<_> = configuration.runnable().map(|hook| hook.event).collect();
        // Deny and ask rules judge each call, and allow rules answer the agent's question about one.
        let (has_guards, has_allows) = configuration.permissions.has_guards_and_allows();
        let has_guards = has_guards || snapshot.discovery.has_session_guards;
        events.extend(has_guards.then_some(Event::PreToolUse));
        events.extend(has_allows.then_some(Event::PermissionRequest));
        let will_ask = self.will_ask(snapshot);
        if will_ask {
            // The moments at which the dialog opens.
            events.extend([Event::UserPromptSubmit, Event::PreToolUse]);
        }
        self.connection.send(&ToExtension::Interest(Interest {
            workspace: snapshot.discovery.start.clone(),
            generation: snapshot.generation,
            events: events.into_iter().collect(),
            wants_transcript: will_ask || configuration.runnable().next().is_some(),
            details: snapshot.discovery.host.details(configuration),
            shell: ShellSetup::of(configuration),
        }));

        let errors =
            configuration.findings.iter().filter(|finding| finding.severity == Severity::Error);
        let mut warnings: Vec<_> =
            errors.map(|finding| one_line(&finding.to_string()).into_owned()).collect();
        if warnings.len() > FINDINGS_SHOWN {
            let more = warnings.split_off(FINDINGS_SHOWN).len();
            warnings.push(format!("{more} more; /claude-compat doctor lists them."));
        }
        warnings.extend(configuration.hooks.iter().filter_map(|hook| {
            let obstacle =
                hook.obstacle.as_ref().filter(|obstacle| obstacle.cause == Cause::NotOptedIn)?;
            let plugin = one_line(&hook.source.plugin.as_ref()?.id);
            Some(format!(
                "the hooks of {plugin} do not run: {}. {}.",
                obstacle.reason, obstacle.remedy
            ))
        }));
        let of_host = snapshot.discovery.host.session_warnings(configuration);
        warnings.extend(of_host.iter().map(ToString::to_string));
        if !will_ask && configuration.pending().next().is_some() {
            warnings.insert(0, configuration.pending_notice());
        }
        self.connection.set_warnings(Some(&snapshot.discovery.start), &warnings);
        approved::record(&snapshot.discovery, configuration);
    }
}

impl Snapshot {
    fn load(discovery: Discovery, generation: u32) -> Arc<Self> {
        Arc::new(Self { configuration: Arc::new(discovery.load()), discovery, generation })
    }

    fn can_ask(&self) -> bool {
        self.discovery.facts.interactive && self.configuration.trust != TrustState::RefusedByHost
    }
}

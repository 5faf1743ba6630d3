//! The one function that decides what comes of an event: [`dispatch`].
//!
//! A live session, `fire`, `test` and `replay` all call it, each with its own [`Responder`]. The
//! last three start from an event in Claude Code's form, and so enter at `firing`.
//!
//! `lifecycle`, `tool_call` and `tool_result` turn a host's event into Claude Code's. `firing` runs
//! the hooks of one such event, and applies what Claude Code does with their answers.

mod expansion;
mod firing;
mod forms;
mod isolation;
mod lifecycle;
mod masking;
mod rules;
mod saved_call;
mod session_rules;
mod shell_line;
mod state;
mod tool_call;
mod tool_result;

use std::cell::OnceCell;
use std::io;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use hookrig_engine::cancel::{Cancel, Interrupted};
use hookrig_engine::configuration::Configuration;
use hookrig_engine::journal::{self, Journal};
use hookrig_engine::permissions::{Rules, Ruling};
use hookrig_engine::process::Processes;
use hookrig_engine::run::Run;
use hookrig_engine::select::{ActiveScopes, FiredEvent};
use hookrig_files::private::{create_private_folder, private_file};
use serde_json::Value;

pub use self::firing::{active_scopes, can_end_turn, user_reads_block};
pub use self::rules::judge_event;
pub use self::session_rules::SessionRules;
pub use self::state::SessionState;
use crate::discovery::Discovery;
use crate::host::Host;
use crate::wire::{Decision, Effects, HostEvent, HostRequest, Reply, Session, Status, UserNotice};

/// The limit for a request that waits on the user, or on hooks with timeouts of their own.
pub const NO_LIMIT: Duration = Duration::from_hours(365 * 24);

/// Whoever does the work that needs the running agent or its user.
pub trait Responder: Send + Sync {
    /// Gives the answer to a request, or why there is none.
    fn request(
        &self,
        request: HostRequest,
        timeout: Duration,
        cancel: &Cancel,
    ) -> Result<Result<Value, String>, Interrupted>;

    /// Takes the run and the effects of a hook that has ended in the background.
    fn deliver_late(&self, run: Run, effects: Effects);

    /// Shows which hooks are running, or that none is.
    fn show_status(&self, _status: Option<Status>) {}

    /// Returns when the transcript is current.
    fn await_transcript(&self) {}
}

/// The session in which something happened, and the means to run its hooks.
pub struct SessionContext<'a> {
    pub discovery: &'a Discovery,
    pub configuration: &'a Arc<Configuration>,
    /// Counts the reloads of the configuration.
    pub generation: u32,
    pub session: &'a Session,
    pub state: &'a Mutex<SessionState>,
    pub responder: Arc<dyn Responder>,
    pub processes: &'a Arc<Processes>,
    pub journal: Option<&'a Journal>,
    /// Ends the hooks that are waited for.
    pub cancel: Cancel,
    /// Ends the session's background hooks.
    pub session_end: Cancel,
    /// Ends the background hooks that outlive their session.
    pub agent_end: Cancel,
}

#[expect(clippy::large_enum_variant, reason = "one is made for each event, and none is kept")]
pub enum Incoming {
    /// An extension reports it.
    FromHost(HostEvent),
    /// The workbench already has it in Claude Code's form, with the host's name for its tool.
    Simulated(FiredEvent, Option<String>),
}

pub struct Dispatched {
    pub reply: Reply,
    pub effects: Effects,
    /// The runs of each event that fired, with the log's note of that event.
    pub firings: Vec<(Option<journal::Firing>, Vec<Run>)>,
    /// What permission rules say of an event of the workbench's.
    pub ruling: Option<Ruling>,
    /// The files that hooks now want watched.
    pub watch_paths: Option<Vec<PathBuf>>,
}

pub fn dispatch(context: SessionContext<'_>, incoming: Incoming) -> Dispatched {
    let mut dispatch = Dispatch {
        host: &*context.discovery.host,
        is_interactive: context.discovery.facts.interactive,
        context,
        tool: None,
        rules: OnceCell::new(),
        known_context: Vec::new(),
        effects: Effects::default(),
        firings: Vec::new(),
        watch_paths: None,
    };
    let mut ruling = None;
    let reply = match incoming {
        Incoming::FromHost(event) => dispatch.handle(event),
        Incoming::Simulated(fired, tool) => {
            dispatch.tool = tool;
            let merged = dispatch.fire_event(&fired);
            ruling = dispatch.judge_fired(&fired, &merged);
            Reply::Decision(Decision::of(&merged))
        }
    };
    let Dispatch { effects, firings, watch_paths, .. } = dispatch;
    Dispatched { reply, effects, firings, ruling, watch_paths }
}

/// One dispatch under way, with what it has gathered so far.
struct Dispatch<'a> {
    context: SessionContext<'a>,
    host: &'a dyn Host,
    /// There is a user who can be asked.
    is_interactive: bool,
    /// The host's name for the tool, in an event about one.
    tool: Option<String>,
    /// The permission rules of settings and of the session, once they are needed.
    rules: OnceCell<Arc<Rules>>,
    /// The reminders that a resumed conversation holds already.
    known_context: Vec<String>,
    effects: Effects,
    firings: Vec<(Option<journal::Firing>, Vec<Run>)>,
    watch_paths: Option<Vec<PathBuf>>,
}

impl Dispatch<'_> {
    fn warn(&mut self, text: &str) {
        self.effects.notices.push(UserNotice::warning(text));
    }

    /// Opens the log's record of an event, unless this dispatch keeps no log.
    fn begin_log(&self, fired: &FiredEvent, scopes: &ActiveScopes) -> Option<journal::Firing> {
        let (start, tool) = (&self.context.discovery.start, self.tool.as_deref());
        let flags = || self.host.session_flags();
        Some(self.context.journal?.begin(self.host.name(), start, fired, scopes, tool, flags))
    }

    /// A flag is an empty file, for a fact that subagents and a resumed session must know too.
    fn has_flag(&self, name: &str) -> bool {
        self.session_dir().join(format!("{name}.flag")).exists()
    }

    fn set_flag(&self, name: &str) -> io::Result<()> {
        let folder = self.session_dir();
        create_private_folder(&folder)?;
        private_file().write(true).open(folder.join(format!("{name}.flag"))).map(drop)
    }

    fn session_dir(&self) -> PathBuf {
        crate::transcript::session_dir(&self.context.discovery.places, &self.context.session.id)
    }
}

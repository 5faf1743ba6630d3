//! Runs an event's hooks, all at once.

mod command;
mod folder;
mod host_call;
mod http;
mod network;
pub mod shells;
mod variables;

use std::path::PathBuf;
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::{Duration, Instant};

use hookrig_protocol::Event;

use crate::answer::{Answer, Decision, is_async_marker};
use crate::cancel::{Cancel, Interrupted};
use crate::configuration::Configuration;
use crate::handler::{Action, Timing};
use crate::hook::Hook;
use crate::lock;
use crate::process::{Ending, Output, Processes, Running};
use crate::select::FiredEvent;
use hookrig_files::environment::Environment;

pub use host_call::{Delegate, HostCall, HostCallResult};
pub use variables::{fill_placeholders, has_env_file, shell_prefix, substitute, substitute_in};

/// SessionEnd holds up the exit, so its hooks get at most this long, whatever their `timeout`.
const SESSION_END_CEILING: Duration = Duration::from_mins(1);
/// How long an async hook that outlives its session may run, unless it asks for more.
const LINGER_LIMIT: Duration = Duration::from_mins(10);
const UNLIMITED: Duration = Duration::from_hours(8760);

/// One hook's run.
#[derive(Clone, Debug)]
pub struct Run {
    pub hook: Arc<Hook>,
    pub elapsed: Duration,
    pub output: Output,
    pub answer: Answer,
}

impl Run {
    /// Whether this background run should start a turn.
    pub fn wakes_the_model(&self) -> bool {
        self.hook.handler.timing() == Timing::AsyncRewake && self.output.ending == Ending::Exited(2)
    }
}

/// Everything that is needed to run the hooks of one event.
pub struct Runner {
    pub configuration: Arc<Configuration>,
    pub environment: Arc<Environment>,
    pub processes: Arc<Processes>,
    pub cwd: PathBuf,
    /// Holds the session's `CLAUDE_ENV_FILE`s.
    pub session_dir: PathBuf,
    /// The agent's process, for `CLAUDE_PID`.
    pub agent_pid: u32,
    /// Without a user nothing would wait for a wake-up, so `asyncRewake` hooks are awaited.
    pub interactive: bool,
    /// Ends the hooks that are waited for.
    pub cancel: Cancel,
    /// Ends those that went to the background.
    pub cancel_background: Cancel,
    pub delegate: Delegate,
    /// Gets the runs that end in the background.
    pub on_late: Arc<dyn Fn(Run) + Send + Sync>,
}

impl Runner {
    /// Runs `hooks` and gives their runs in finishing order.
    ///
    /// `prepare` is called once the processes are starting and before any hook has its input, so
    /// that work which hooks rely on, such as the transcript, overlaps their start. `on_end` is
    /// called as each hook stops being waited for.
    pub fn run(
        &self,
        fired: &FiredEvent,
        hooks: &[Arc<Hook>],
        prepare: impl FnOnce(),
        on_end: impl Fn(&Arc<Hook>) + Sync,
    ) -> Vec<Run> {
        let began = Instant::now();
        let started: Vec<_> = hooks.iter().map(|hook| self.start(hook, fired)).collect();
        prepare();
        // An `Arc<str>` would be a second copy of what may be a whole file.
        let input = Arc::new(format!("{}\n", fired.payload));
        let finish = |(hook, process): (&Arc<Hook>, Option<Result<Running, Ending>>)| {
            let output = match process {
                Some(Ok(running)) => self.finish_process(hook, running, &input, began),
                Some(Err(ending)) => ending.into(),
                None => self.call(hook, fired, &input),
            };
            on_end(hook);
            let mut answer = Answer::read(hook, &output);
            if self.interactive && answer.decision == Some(Decision::Defer) {
                answer.decision = Some(Decision::DeferIgnored);
            }
            Run { hook: Arc::clone(hook), elapsed: began.elapsed(), answer, output }
        };
        let mut runs = map_in_parallel(hooks.iter().zip(started).collect(), finish);
        runs.sort_by_key(|run| run.elapsed);
        runs
    }

    fn start(&self, hook: &Hook, fired: &FiredEvent) -> Option<Result<Running, Ending>> {
        let Action::Command(declared) = &hook.handler.action else { return None };
        let started = command::start(self, hook, declared, fired);
        Some(started.map_err(|error| Ending::not_started(&error)))
    }

    fn finish_process(
        &self,
        hook: &Arc<Hook>,
        mut running: Running,
        input: &Arc<String>,
        began: Instant,
    ) -> Output {
        if let Err(error) = running.feed(input) {
            return Ending::not_started(&error).into();
        }
        let timing = hook.handler.timing();
        if timing == Timing::Awaited || (timing == Timing::AsyncRewake && !self.interactive) {
            let output = running.wait(timeout(hook), &self.cancel, is_async_marker);
            if output.ending != Ending::Backgrounded {
                return output;
            }
        }
        let (hook, cancel, on_late) =
            (Arc::clone(hook), self.cancel_background.clone(), Arc::clone(&self.on_late));
        let waiting = thread::Builder::new().spawn(move || {
            let output = running.wait(background_timeout(&hook), &cancel, |_| false);
            let answer = Answer::read_late(&hook, &output);
            on_late(Run { hook, elapsed: began.elapsed(), output, answer });
        });
        match waiting {
            Ok(_) => Ending::Backgrounded.into(),
            Err(error) => Ending::Failed(format!("could not go to the background: {error}")).into(),
        }
    }

    /// Runs an HTTP, MCP, prompt or agent handler.
    fn call(&self, hook: &Hook, fired: &FiredEvent, input: &Arc<String>) -> Output {
        let timeout = timeout(hook);
        let result = match &hook.handler.action {
            Action::Http(declared) => http::post(self, hook, declared, input, timeout),
            action => match HostCall::for_action(action, fired) {
                Some(call) => (self.delegate)(call, timeout, &self.cancel)
                    .map(|done| done.map_err(|why| failed(&why))),
                None => Err(Interrupted::Cancelled),
            },
        };
        match result {
            Ok(Ok(stdout)) => Output { stdout, ..Ending::Exited(0).into() },
            Ok(Err(ending)) => ending.into(),
            Err(Interrupted::TimedOut) => Ending::TimedOut(timeout).into(),
            Err(Interrupted::Cancelled) => Ending::Cancelled.into(),
        }
    }
}

fn failed(why: &dyn std::fmt::Display) -> Ending {
    Ending::Failed(format!("failed: {why}"))
}

/// Gives each job a thread, this one included. When no more threads can be started,
/// those that exist take the remaining jobs in turn, so every job is still done.
fn map_in_parallel<Job: Send, Done: Send>(
    jobs: Vec<Job>,
    work: impl Fn(Job) -> Done + Sync,
) -> Vec<Done> {
    let count = jobs.len();
    let queue = Mutex::new(jobs.into_iter());
    let take_jobs = || std::iter::from_fn(|| lock(&queue).next()).map(&work).collect::<Vec<_>>();
    thread::scope(|scope| {
        let spawn = |_| thread::Builder::new().spawn_scoped(scope, take_jobs).ok();
        let others: Vec<_> = (1..count).map_while(spawn).collect();
        let mut done = take_jobs();
        for other in others {
            done.extend(other.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        }
        done
    })
}

/// How long an awaited hook may take.
pub fn timeout(hook: &Hook) -> Duration {
    let default = match hook.handler.action {
        Action::Prompt(_) => Duration::from_secs(30),
        Action::Agent(_) => Duration::from_mins(1),
        _ => hook.event.facts().default_timeout,
    };
    let wanted = hook.handler.timeout.unwrap_or(default);
    match (hook.event, &hook.source.plugin) {
        (Event::SessionEnd, Some(_)) => wanted.min(default),
        (Event::SessionEnd, None) => wanted.min(SESSION_END_CEILING),
        _ => wanted,
    }
}

/// Whether an event's async hooks finish even when the agent has gone.
pub fn outlives_the_session(event: Event) -> bool {
    matches!(event, Event::Stop | Event::StopFailure | Event::SessionEnd)
}

fn background_timeout(hook: &Hook) -> Duration {
    if hook.handler.timing() == Timing::AsyncRewake {
        hook.handler.timeout.unwrap_or(LINGER_LIMIT)
    } else if outlives_the_session(hook.event) {
        hook.handler.timeout.unwrap_or_default().max(LINGER_LIMIT)
    } else {
        UNLIMITED
    }
}

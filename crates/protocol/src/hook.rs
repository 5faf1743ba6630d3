//! Runs a hook as a process that fails open.

use std::error::Error;
use std::io::{self, Read, Write};
use std::panic::{self, AssertUnwindSafe};
use std::sync::mpsc;
use std::time::{Duration, Instant};
use std::{process, thread};

use serde::Deserialize;

use crate::answer::{NOTHING, Printed};
use crate::{Answer, Event, Input, Payload, mend_surrogates};

/// What a handler returns. `?` works on any error, and an error lets the agent go on.
pub type Outcome<E> = Result<Answer<E>, Box<dyn Error + Send + Sync>>;

type Handler<'a> = Box<dyn Fn(&str) -> Result<Printed, Box<dyn Error + Send + Sync>> + 'a>;

/// Serves one event with `handler`, and exits. It is short for `Hook::new().on(handler).run()`.
pub fn run<E: Payload>(handler: impl Fn(Input<E>) -> Outcome<E>) -> ! {
    Hook::new().on(handler).run()
}

/// A program's handlers, one for each event that it serves.
///
/// ```
/// use hookrig_protocol::{Answer, Hook, Input, events::{SessionStart, Stop}};
///
/// let hook = Hook::new()
///     .on(|_: Input<SessionStart>| Ok(Answer::context("Use tabs.")))
///     .on(|stop: Input<Stop>| {
///         Ok(if stop.stop_hook_active { Answer::none() } else { Answer::block("Run the tests.") })
///     });
/// let answer = hook.answer(r#"{"hook_event_name": "Stop", "stop_hook_active": false}"#).unwrap();
/// assert_eq!(answer, r#"{"decision":"block","reason":"Run the tests."}"#);
/// ```
#[derive(Default)]
#[must_use]
pub struct Hook<'a> {
    handlers: Vec<(Event, Handler<'a>)>,
}

impl<'a> Hook<'a> {
    /// A hook with no handlers yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Serves the event that `handler` takes, in place of any earlier handler of it.
    pub fn on<E: Payload>(mut self, handler: impl Fn(Input<E>) -> Outcome<E> + 'a) -> Self {
        let handler = move |json: &str| {
            // Reading the halves apart spares the copy of a tool's output that `flatten` makes.
            let (session, event) = (serde_json::from_str(json)?, serde_json::from_str(json)?);
            Ok(handler(Input { session, event })?.printed())
        };
        self.handlers.push((E::EVENT, Box::new(handler)));
        self
    }

    /// The text that the hook would print for `input`, or why it would fail open. For tests.
    pub fn answer(&self, input: &str) -> Result<String, Box<dyn Error + Send + Sync>> {
        let (Printed::Stdout(text) | Printed::Refusal(text)) = self.dispatch(input)?;
        Ok(text)
    }

    /// Reads the event from stdin, prints the answer and exits.
    ///
    /// Bad input, an event with no handler, an error or a panic gives [`Answer::none`] and exit
    /// code 0, with the cause on stderr. The agent sees no failure in that, so `onFailure` does not
    /// apply: a guard that must fail closed calls [`Hook::answer`], and exits with 2 on an error.
    pub fn run(self) -> ! {
        let outcome = panic::catch_unwind(AssertUnwindSafe(|| {
            let mut bytes = Vec::new();
            io::stdin().read_to_end(&mut bytes)?;
            self.dispatch(&String::from_utf8_lossy(&bytes))
        }));
        match outcome {
            Ok(Ok(printed)) => finish(&printed),
            Ok(Err(error)) => fail_open(&error.to_string()),
            Err(_) => fail_open("it panicked"),
        }
    }

    fn dispatch(&self, input: &str) -> Result<Printed, Box<dyn Error + Send + Sync>> {
        #[derive(Deserialize)]
        struct Head {
            hook_event_name: String,
        }
        let input = &*mend_surrogates(input.trim_start_matches('\u{feff}'));
        let event: Event = serde_json::from_str::<Head>(input)?.hook_event_name.parse()?;
        let handler = self.handlers.iter().rfind(|(served, _)| *served == event);
        handler.ok_or_else(|| format!("it has no handler for {event}"))?.1(input)
    }
}

/// A time at which the process gives up: it prints [`Answer::none`] and exits with 0.
///
/// Set it below the handler's `timeout`, and the agent never has to kill the hook and report
/// that. Dropping it calls it off.
#[derive(Debug)]
#[must_use = "dropping a deadline calls it off"]
pub struct Deadline(mpsc::Sender<Duration>);

impl Deadline {
    /// A deadline that is `limit` from now.
    pub fn after(limit: Duration) -> Self {
        let (sender, extensions) = mpsc::channel();
        let start = Instant::now();
        thread::spawn(move || {
            let mut limit = limit;
            loop {
                match extensions.recv_timeout(limit.saturating_sub(start.elapsed())) {
                    Ok(more) => limit = limit.saturating_add(more),
                    Err(mpsc::RecvTimeoutError::Timeout) => fail_open("it ran out of time"),
                    Err(mpsc::RecvTimeoutError::Disconnected) => return,
                }
            }
        });
        Self(sender)
    }

    /// Moves the deadline `more` later.
    pub fn extend(&self, more: Duration) {
        // The receiver is gone only while the process exits.
        let _ = self.0.send(more);
    }
}

fn fail_open(cause: &str) -> ! {
    let _ = writeln!(io::stderr(), "the hook let the event pass: {cause}");
    finish(&Printed::Stdout(NOTHING.to_owned()))
}

/// Holds stdout until the exit, so that a deadline cannot add a second answer.
fn finish(printed: &Printed) -> ! {
    let mut stdout = io::stdout().lock();
    // If the agent has stopped listening, nobody is left to tell.
    let (_, code) = match printed {
        Printed::Stdout(text) => (writeln!(stdout, "{text}"), 0),
        Printed::Refusal(reason) => (writeln!(io::stderr(), "{reason}"), 2),
    };
    process::exit(code)
}

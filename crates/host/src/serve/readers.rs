//! Threads take turns to read the wire.
//!
//! The one that reads a request answers it, while a waiting one reads on. So no request waits for
//! a thread to start or to wake.

use std::io::BufRead;
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread::{self, Scope};

use hookrig_engine::lock;

use super::Server;
use super::request::Accepted;

/// More threads than this with nothing to answer leave.
const IDLE_THREADS: usize = 2;

pub enum Step {
    ReadOn,
    Answer(Box<Accepted>),
    End,
}

struct Readers<'a, Input> {
    server: &'a Server,
    /// `None` after the end.
    input: Mutex<Option<Input>>,
    idle: AtomicUsize,
}

/// Returns when the input has ended and every request is answered.
pub(super) fn read_requests(server: &Server, input: impl BufRead + Send) {
    let readers = Readers { server, input: Mutex::new(Some(input)), idle: AtomicUsize::new(1) };
    thread::scope(|scope| readers.work(scope));
}

impl<Input: BufRead + Send> Readers<'_, Input> {
    fn work<'scope>(&'scope self, scope: &'scope Scope<'scope, '_>) {
        while let Some(request) = self.next_request() {
            if self.idle.fetch_sub(1, Ordering::SeqCst) == 1 {
                self.idle.fetch_add(1, Ordering::SeqCst);
                // If none can be started, the wire waits until this request is answered.
                if thread::Builder::new().spawn_scoped(scope, || self.work(scope)).is_err() {
                    self.idle.fetch_sub(1, Ordering::SeqCst);
                }
            }
            self.server.answer(*request);
            let stay = |idle| (idle < IDLE_THREADS).then_some(idle + 1);
            if self.idle.fetch_update(Ordering::SeqCst, Ordering::SeqCst, stay).is_err() {
                return;
            }
        }
    }

    fn next_request(&self) -> Option<Box<Accepted>> {
        let mut input = lock(&self.input);
        loop {
            let line = input.as_mut()?.split(b'\n').next().and_then(Result::ok);
            match self.server.heartbeat.during(|| self.server.accept(line)) {
                Step::ReadOn => {}
                Step::Answer(request) => return Some(request),
                Step::End => *input = None,
            }
        }
    }
}

//! Keeps the extension from taking a busy engine for one that hangs.
//!
//! The thread that reads the wire also loads the configuration and writes the transcript, which can
//! be slow on a network drive. It cannot read a ping meanwhile, so another thread answers unasked.

use std::sync::{Arc, Mutex};
use std::thread;
use std::time::{Duration, Instant};

use hookrig_engine::lock;

use super::connection::Connection;
use crate::wire::ToExtension;

/// Well within the silence after which the extension gives an engine up.
pub const INTERVAL: Duration = Duration::from_secs(5);
/// Work that takes longer than this does hang.
pub const LIMIT: Duration = Duration::from_mins(5);

pub struct Heartbeat {
    busy_since: Arc<Mutex<Option<Instant>>>,
}

impl Heartbeat {
    /// Its thread ends once the connection is closed.
    pub fn start(connection: Arc<Connection>, interval: Duration, limit: Duration) -> Self {
        let busy_since = Arc::new(Mutex::new(None::<Instant>));
        let watched = Arc::clone(&busy_since);
        thread::spawn(move || {
            while !connection.is_closed() {
                thread::sleep(interval);
                let busy_for = lock(&watched).map(|since| since.elapsed());
                if busy_for.is_some_and(|time| (interval..limit).contains(&time)) {
                    connection.send(&ToExtension::Pong);
                }
            }
        });
        Self { busy_since }
    }

    pub fn during<T>(&self, work: impl FnOnce() -> T) -> T {
        *lock(&self.busy_since) = Some(Instant::now());
        let result = work();
        *lock(&self.busy_since) = None;
        result
    }
}

#[cfg(test)]
mod tests {
    use std::io::{BufRead, BufReader, pipe};

    use super::*;

    const TICK: Duration = Duration::from_millis(1);

    #[test]
    fn slow_work_sends_pongs_until_the_limit_and_an_idle_engine_sends_none() {
        for (is_busy, limit, sends) in
            [(true, LIMIT, true), (true, TICK, false), (false, LIMIT, false)]
        {
            let (reader, writer) = pipe().unwrap();
            let mut lines = BufReader::new(reader).lines().map(Result::unwrap);
            let connection = Arc::new(Connection::new(writer));
            let heartbeat = Heartbeat::start(Arc::clone(&connection), TICK, limit);
            let mut first_line = || {
                if !sends {
                    thread::sleep(TICK * 30);
                    connection.send(&ToExtension::Abandon { id: 0 });
                }
                lines.next().unwrap()
            };
            let line = if is_busy { heartbeat.during(first_line) } else { first_line() };
            assert_eq!(line.contains("pong"), sends, "{line}");
            connection.close();
        }
    }
}

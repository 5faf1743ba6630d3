//! Watches a child's output and exit with a thread for each, as Windows cannot poll pipes.

use std::io::{self, Read};
use std::process::Child;
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;
use std::time::Duration;

use super::{Activity, CHUNK, OUTPUT_LIMIT};

pub struct Watch(Receiver<Activity>);

impl Watch {
    pub fn new(mut child: Child) -> io::Result<Self> {
        let (sender, receiver) = mpsc::channel();
        forward(child.stdout.take(), 0, sender.clone())?;
        forward(child.stderr.take(), 1, sender.clone())?;
        thread::Builder::new().spawn(move || drop(sender.send(Activity::Exited(child.wait()))))?;
        Ok(Self(receiver))
    }

    pub fn next(&mut self, timeout: Duration) -> Option<Activity> {
        self.0.recv_timeout(timeout).ok()
    }
}

/// Reads on even when nobody listens, for the sake of a worker that a hook left behind.
fn forward(
    stream: Option<impl Read + Send + 'static>,
    index: usize,
    sender: Sender<Activity>,
) -> io::Result<()> {
    let Some(mut stream) = stream.map(|stream| stream.take(OUTPUT_LIMIT as u64 + 1)) else {
        return Ok(());
    };
    thread::Builder::new().spawn(move || {
        let mut buffer = vec![0; CHUNK];
        loop {
            match stream.read(&mut buffer) {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Ok(0) | Err(_) => return drop(sender.send(Activity::Closed)),
                Ok(length) => drop(sender.send(Activity::Wrote(index, buffer[..length].to_vec()))),
            }
        }
    })?;
    Ok(())
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn output_and_exit_are_seen() {
        let mut watch = Watch::new(crate::process::tests::writes_and_exits()).unwrap();
        crate::process::tests::assert_activity(|timeout| watch.next(timeout));
    }
}

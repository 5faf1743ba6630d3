//! Watches a child's output and exit from the caller's own thread.
//!
//! A thread for each stream and one for the exit would add a fifth to the cost of a short hook.

use std::fs::File;
use std::io::{self, Read};
use std::os::fd::OwnedFd;
use std::process::Child;
use std::thread;
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, Timespec, poll};

use super::{Activity, CHUNK, OUTPUT_LIMIT};

/// How often to look for the exit, where no descriptor signals it.
const LOOK_EVERY: Duration = Duration::from_millis(2);

pub struct Watch {
    /// `None` once it has exited.
    child: Option<Child>,
    exit_signal: Option<OwnedFd>,
    /// Each is `None` once it is closed.
    streams: [Option<File>; 2],
}

impl Watch {
    pub fn new(mut child: Child) -> Self {
        let streams =
            [child.stdout.take().map(OwnedFd::from), child.stderr.take().map(OwnedFd::from)];
        Self {
            exit_signal: exit_signal(&child),
            child: Some(child),
            streams: streams.map(|fd| fd.map(File::from)),
        }
    }

    /// The next thing to happen. It may give up before `timeout`.
    pub fn next(&mut self, timeout: Duration) -> Option<Activity> {
        let must_ask_for_exit = self.child.is_some() && self.exit_signal.is_none();
        let timeout =
            Timespec::try_from(if must_ask_for_exit { timeout.min(LOOK_EVERY) } else { timeout })
                .ok()?;
        let open: Vec<_> =
            (0..2).filter_map(|index| Some((index, self.streams[index].as_ref()?))).collect();
        let mut descriptors: Vec<_> =
            open.iter().map(|(_, stream)| PollFd::new(stream, PollFlags::IN)).collect();
        descriptors
            .extend(self.exit_signal.iter().map(|signal| PollFd::new(signal, PollFlags::IN)));
        poll(&mut descriptors, Some(&timeout)).ok()?;
        let ready =
            open.iter().zip(&descriptors).find(|(_, descriptor)| !descriptor.revents().is_empty());
        let ready = ready.map(|((index, _), _)| *index);

        // The exit comes first, since a child of the hook may never stop writing.
        if let Some(status) = self.child.as_mut().and_then(|child| child.try_wait().transpose()) {
            (self.child, self.exit_signal) = (None, None);
            return Some(Activity::Exited(status));
        }
        let index = ready?;
        let mut bytes = vec![0; CHUNK];
        match self.streams[index].as_mut()?.read(&mut bytes) {
            Err(error) if error.kind() == io::ErrorKind::Interrupted => None,
            Ok(0) | Err(_) => {
                self.streams[index] = None;
                Some(Activity::Closed)
            }
            Ok(length) => {
                bytes.truncate(length);
                Some(Activity::Wrote(index, bytes))
            }
        }
    }
}

impl Drop for Watch {
    fn drop(&mut self) {
        // A worker that a hook left behind must not be killed by a broken pipe, unless it floods.
        for stream in self.streams.iter_mut().filter_map(Option::take) {
            let drain = move || io::copy(&mut stream.take(OUTPUT_LIMIT as u64), &mut io::sink());
            // Tidying up is left undone when no thread can be had; a panic would lose the answer.
            let _ = thread::Builder::new().spawn(drain);
        }
        if let Some(mut child) = self.child.take() {
            let _ = thread::Builder::new().spawn(move || child.wait());
        }
    }
}

#[cfg(target_os = "linux")]
fn exit_signal(child: &Child) -> Option<OwnedFd> {
    use rustix::process::{Pid, PidfdFlags, pidfd_open};
    pidfd_open(Pid::from_child(child), PidfdFlags::empty()).ok()
}

#[cfg(not(target_os = "linux"))]
fn exit_signal(_: &Child) -> Option<OwnedFd> {
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_exit_is_seen_without_a_descriptor_for_it() {
        let mut watch = Watch::new(crate::process::tests::writes_and_exits());
        watch.exit_signal = None;
        crate::process::tests::assert_activity(|timeout| watch.next(timeout));
    }
}

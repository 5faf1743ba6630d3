//! Runs one program on behalf of a process that does nothing else meanwhile.

use std::io;
use std::process::Command;
use std::sync::mpsc::{self, Sender};
use std::thread;
use std::time::Duration;

use super::tree::{end_tree_within, spawn_in_own_group};
use super::{Ending, ending};

/// Short, because the caller is itself a hook whose time is nearly up.
const GRACE: Duration = Duration::from_millis(250);

/// Runs `command` with the streams that it was given, and waits for it.
///
/// Its whole tree is ended at the timeout, or when this process is told to end. From then on this
/// process outlives such signals, so the caller should exit soon.
pub fn run_in_foreground(command: &mut Command, timeout: Duration) -> io::Result<Ending> {
    let (sender, endings) = mpsc::channel();
    forward_signals(sender.clone())?;
    let mut child = spawn_in_own_group(command)?;
    let pid = child.id();
    thread::spawn(move || sender.send(ending(child.wait())));
    let ending = endings.recv_timeout(timeout).unwrap_or(Ending::TimedOut(timeout));
    if matches!(ending, Ending::TimedOut(_) | Ending::Cancelled) {
        end_tree_within(pid, GRACE);
    }
    Ok(ending)
}

/// The child has a group of its own, so a signal to ours would miss it.
#[cfg(unix)]
fn forward_signals(sender: Sender<Ending>) -> io::Result<()> {
    use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};
    let mut signals = signal_hook::iterator::Signals::new([SIGHUP, SIGINT, SIGTERM])?;
    thread::spawn(move || signals.forever().next().map(|_| sender.send(Ending::Cancelled)));
    Ok(())
}

#[cfg(windows)]
fn forward_signals(_: Sender<Ending>) -> io::Result<()> {
    Ok(())
}

//! Starts hook processes, gathers their output, and ends them. No other module does.

mod foreground;
#[cfg(unix)]
mod polled;
#[cfg(any(windows, test))]
mod threaded;
mod tree;

use std::collections::HashSet;
use std::io::{self, Write};
use std::process::{Command, ExitStatus, Stdio};
use std::sync::{Arc, Condvar, Mutex};
use std::thread;
use std::time::{Duration, Instant};

#[cfg(unix)]
use self::polled::Watch;
#[cfg(windows)]
use self::threaded::Watch;
use crate::cancel::Cancel;
use crate::lock;

pub use foreground::{run_in_foreground, when_told_to_end};
use hookrig_files::shortage::{self, is_shortage};
use tree::Tree;

/// The most that a hook may write to one stream.
pub const OUTPUT_LIMIT: usize = 16 * 1024 * 1024;
/// How long output is awaited after the hook has exited, when a child of its holds the stream.
const WAIT_AFTER_EXIT: Duration = Duration::from_millis(500);
/// Every platform's pipes hold this much, so writing it cannot block.
const PIPE_MINIMUM: usize = 4096;
const CHUNK: usize = 16 * 1024;
/// How many waiting results are still read after the deadline. If this process was held up,
/// as by a suspend, the hook may have answered in time.
const LATE_READS: usize = 16;
/// How long a hook may tidy up after SIGTERM, as in Claude Code.
const GRACE: Duration = Duration::from_millis(1500);
/// The engine has no console, so without this flag Windows would open a window for each hook.
#[cfg(windows)]
const CREATE_NO_WINDOW: u32 = 0x0800_0000;
/// How soon a cancelled hook is ended.
const CANCEL_DELAY: Duration = Duration::from_millis(50);

/// How a hook's run ended.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Ending {
    Exited(i32),
    TimedOut(Duration),
    Cancelled,
    /// It could not start, was killed, or broke a limit. The text follows "the hook".
    Failed(String),
    /// It could not start for lack of descriptors, processes or memory, which is no fault of its
    /// own. The text follows "the hook".
    OutOfResources(String),
    /// It works on, and any answer comes later.
    Backgrounded,
}

impl Ending {
    pub fn not_started(error: &io::Error) -> Self {
        let text = format!("could not start: {error}");
        if is_shortage(error) { Self::OutOfResources(text) } else { Self::Failed(text) }
    }
}

/// The result of running a handler. The reply of an HTTP, MCP or model call is in `stdout` too.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Output {
    pub ending: Ending,
    pub stdout: String,
    pub stderr: String,
}

impl From<Ending> for Output {
    fn from(ending: Ending) -> Self {
        Self { ending, stdout: String::new(), stderr: String::new() }
    }
}

#[derive(Clone, Copy, Debug)]
pub enum Change {
    Started(u32),
    Exited(u32),
    Killed(u32),
}

/// Knows the process groups of the hooks that are running.
pub struct Processes {
    groups: Mutex<HashSet<u32>>,
    emptied: Condvar,
    observer: Box<dyn Fn(Change) + Send + Sync>,
}

impl Processes {
    pub fn new(observer: impl Fn(Change) + Send + Sync + 'static) -> Arc<Self> {
        Arc::new(Self {
            groups: Mutex::default(),
            emptied: Condvar::new(),
            observer: Box::new(observer),
        })
    }

    /// Returns when no hook runs and no kill is under way. Call it before exiting.
    pub fn wait_for_all(&self) {
        drop(self.emptied.wait_while(lock(&self.groups), |groups| !groups.is_empty()));
    }

    /// Starts a process, which gets its input with [`Running::feed`].
    pub fn start(self: &Arc<Self>, command: &mut Command) -> io::Result<Running> {
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        #[cfg(windows)]
        std::os::windows::process::CommandExt::creation_flags(command, CREATE_NO_WINDOW);
        let (mut child, tree) = Tree::spawn(command).map_err(shortage::mark)?;
        let (pid, stdin) = (child.id(), child.stdin.take());
        #[cfg(unix)]
        let watch = Watch::new(child);
        #[cfg(windows)]
        let watch = Watch::new(child).map_err(shortage::mark)?;
        lock(&self.groups).insert(pid);
        (self.observer)(Change::Started(pid));
        Ok(Running {
            pid,
            tree,
            processes: Arc::clone(self),
            stdin,
            watch,
            streams: Default::default(),
            open_streams: 2,
            exit: None,
        })
    }

    fn forget(&self, pid: u32, how: fn(u32) -> Change) {
        (self.observer)(how(pid));
        lock(&self.groups).remove(&pid);
        self.emptied.notify_all();
    }
}

/// What a [`Watch`] saw the process do. Stream 0 is stdout, and 1 is stderr.
enum Activity {
    Wrote(usize, Vec<u8>),
    Closed,
    Exited(io::Result<ExitStatus>),
}

/// A hook's process. Dropping it before it has exited ends its whole tree.
pub struct Running {
    pid: u32,
    tree: Tree,
    processes: Arc<Processes>,
    stdin: Option<std::process::ChildStdin>,
    watch: Watch,
    streams: [Vec<u8>; 2],
    open_streams: usize,
    exit: Option<(Ending, Instant)>,
}

impl Running {
    /// Writes the input and closes stdin, without waiting for the hook to read it.
    pub fn feed(&mut self, input: &Arc<String>) -> io::Result<()> {
        let Some(mut stdin) = self.stdin.take() else { return Ok(()) };
        // A hook need not read its input, so a failed write is no fault.
        if input.len() <= PIPE_MINIMUM {
            let _ = stdin.write_all(input.as_bytes());
        } else {
            let input = Arc::clone(input);
            thread::Builder::new().spawn(move || stdin.write_all(input.as_bytes()))?;
        }
        Ok(())
    }

    /// Waits for the end. If `detaches` accepts the first line of stdout, that line is dropped and
    /// this returns [`Ending::Backgrounded`] at once; waiting again gives the rest.
    pub fn wait(
        &mut self,
        timeout: Duration,
        cancel: &Cancel,
        detaches: fn(&str) -> bool,
    ) -> Output {
        let deadline = Instant::now() + timeout;
        let mut late_reads = 0..LATE_READS;
        loop {
            if cancel.is_cancelled() {
                return Ending::Cancelled.into();
            }
            let until = self.exit.as_ref().map_or(deadline, |(_, at)| *at + WAIT_AFTER_EXIT);
            let left = until.saturating_duration_since(Instant::now());
            let is_over = left.is_zero() && late_reads.next().is_none();
            if is_over || (self.exit.is_some() && self.open_streams == 0) {
                return self.output(timeout);
            }
            match self.watch.next(left.min(CANCEL_DELAY)) {
                Some(Activity::Wrote(stream, bytes)) => {
                    let is_first = stream == 0 && self.streams[0].is_empty();
                    self.streams[stream].extend(bytes);
                    if self.streams[stream].len() > OUTPUT_LIMIT {
                        let limit = OUTPUT_LIMIT >> 20;
                        return Ending::Failed(format!("wrote more than the limit of {limit} MiB"))
                            .into();
                    }
                    if is_first && self.drop_first_line_if(detaches) {
                        return Ending::Backgrounded.into();
                    }
                }
                Some(Activity::Closed) => self.open_streams -= 1,
                Some(Activity::Exited(status)) => {
                    self.exit = Some((ending(status), Instant::now()))
                }
                None => {}
            }
        }
    }

    fn output(&mut self, timeout: Duration) -> Output {
        let Some((ending, _)) = self.exit.clone() else { return Ending::TimedOut(timeout).into() };
        let text = |bytes: Vec<u8>| String::from_utf8_lossy(&bytes).into_owned();
        let [stdout, stderr] = std::mem::take(&mut self.streams).map(text);
        let complaint = match ending {
            Ending::Exited(code) if stdout.is_empty() => shortage::reported_by_shell(code, &stderr),
            _ => None,
        };
        let short = |line| Ending::OutOfResources(format!("could not start: {line:.500}"));
        Output { ending: complaint.map_or(ending, short), stdout, stderr }
    }

    fn drop_first_line_if(&mut self, accepts: fn(&str) -> bool) -> bool {
        let stdout = &mut self.streams[0];
        let end = stdout.iter().position(|byte| *byte == b'\n').map_or(stdout.len(), |at| at + 1);
        let accepted = str::from_utf8(&stdout[..end]).is_ok_and(accepts);
        if accepted {
            stdout.drain(..end);
        }
        accepted
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let (pid, processes) = (self.pid, Arc::clone(&self.processes));
        if self.exit.is_some() {
            // What a finished hook left running, such as a worker, is meant to stay.
            self.tree.leave_running();
            processes.forget(pid, Change::Exited);
        } else {
            let tree = self.tree.clone();
            let end = move || {
                tree.end(GRACE);
                processes.forget(pid, Change::Killed);
            };
            // The grace before the kill delays the decision only if no thread can be had.
            if thread::Builder::new().spawn(end.clone()).is_err() {
                end();
            }
        }
    }
}

fn ending(status: io::Result<ExitStatus>) -> Ending {
    match status {
        Ok(status) => status
            .code()
            .map_or_else(|| Ending::Failed(format!("was ended by {status}")), Ending::Exited),
        Err(error) => Ending::Failed(format!("was lost: {error}")),
    }
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    pub fn writes_and_exits() -> std::process::Child {
        let mut shell = Command::new("/bin/sh");
        shell
            .args(["-c", "printf out; printf err >&2; exit 3"])
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        shell.spawn().unwrap()
    }

    pub fn assert_activity(mut next: impl FnMut(Duration) -> Option<Activity>) {
        let all = std::iter::repeat_with(|| next(Duration::from_secs(1))).take(10_000).flatten();
        let describe = |activity| match activity {
            Activity::Wrote(index, bytes) => {
                format!("{index} {}", String::from_utf8(bytes).unwrap())
            }
            Activity::Closed => "closed".to_owned(),
            Activity::Exited(status) => format!("{:?}", ending(status)),
        };
        let mut seen: Vec<_> = all.take(5).map(describe).collect();
        seen.sort();
        assert_eq!(seen, ["0 out", "1 err", "Exited(3)", "closed", "closed"]);
    }
}

//! A process and all that it started, as one thing.

#[cfg(unix)]
pub use unix::Tree;
#[cfg(windows)]
pub use windows::Tree;

#[cfg(windows)]
mod windows {
    use std::io;
    use std::os::windows::io::AsRawHandle;
    use std::process::{Child, Command};
    use std::sync::Arc;
    use std::time::Duration;

    use win32job::{ExtendedLimitInfo, Job};

    /// A job object, which also holds the processes whose parent has gone. Windows ends them all
    /// when the last copy of this is dropped, and so when hookrig itself is killed.
    #[derive(Clone)]
    pub struct Tree(Arc<Job>);

    impl Tree {
        pub fn spawn(command: &mut Command) -> io::Result<(Child, Self)> {
            let job =
                Job::create_with_limit_info(ExtendedLimitInfo::new().limit_kill_on_job_close())?;
            let child = command.spawn()?;
            // This fails for a process that has exited already.
            let _ = job.assign_process(child.as_raw_handle() as isize);
            Ok((child, Self(Arc::new(job))))
        }

        /// Windows has no signal with which to ask first.
        pub fn end(self, _grace: Duration) {
            drop(self);
        }

        pub fn leave_running(&self) {
            let _ = self.0.set_extended_limit_info(&ExtendedLimitInfo::new());
        }
    }
}

#[cfg(unix)]
mod unix {
    use std::collections::BTreeSet;
    use std::io;
    use std::os::unix::process::CommandExt;
    use std::process::{Child, Command};
    use std::sync::Mutex;
    use std::time::{Duration, Instant};

    use rustix::process::{Pid, Signal, kill_process, kill_process_group};

    const LOOK_EVERY: Duration = Duration::from_millis(50);

    struct Entry {
        pid: i32,
        parent: i32,
        group: i32,
    }

    /// A process group, whose id is its leader's.
    #[derive(Clone)]
    pub struct Tree(u32);

    impl Tree {
        pub fn spawn(command: &mut Command) -> io::Result<(Child, Self)> {
            // `pre_exec` with `setsid` would do too, but costs the fast `posix_spawn`.
            let child = spawn_alone(command.process_group(0))?;
            let tree = Self(child.id());
            Ok((child, tree))
        }

        /// Ends the processes, even those that left the group: SIGTERM first, and SIGKILL for what
        /// outlasts the grace.
        pub fn end(self, grace: Duration) {
            let Some(group) = i32::try_from(self.0).ok().and_then(Pid::from_raw) else { return };
            let signal_all = |members: &BTreeSet<i32>, signal| {
                let _ = kill_process_group(group, signal);
                for pid in members.iter().copied().filter_map(Pid::from_raw) {
                    let _ = kill_process(pid, signal);
                }
            };
            // Listed before the signal: once a parent is dead, nothing leads to its children.
            let mut members = survivors(group, &BTreeSet::new());
            signal_all(&members, Signal::TERM);
            let deadline = Instant::now() + grace;
            while !members.is_empty() && Instant::now() < deadline {
                std::thread::sleep(LOOK_EVERY);
                members = survivors(group, &members);
            }
            signal_all(&members, Signal::KILL);
        }

        #[expect(clippy::unused_self, reason = "only on Windows would dropping it end them")]
        pub fn leave_running(&self) {}
    }

    /// On macOS a new pipe is marked close-on-exec in a second step. A process that started in
    /// between would hold another hook's input open, and that hook would never see its end.
    fn spawn_alone(command: &mut Command) -> io::Result<Child> {
        static STARTING: Mutex<()> = Mutex::new(());
        let _alone = cfg!(target_vendor = "apple").then(|| crate::lock(&STARTING));
        command.spawn()
    }

    /// The living among the group, `known`, and the descendants of both.
    fn survivors(group: Pid, known: &BTreeSet<i32>) -> BTreeSet<i32> {
        let table = living_processes();
        let mut members = BTreeSet::new();
        loop {
            let count = members.len();
            for entry in &table {
                let in_group = entry.group == group.as_raw_pid();
                if in_group || known.contains(&entry.pid) || members.contains(&entry.parent) {
                    members.insert(entry.pid);
                }
            }
            if members.len() == count {
                return members;
            }
        }
    }

    /// Reads `STATE PARENT GROUP`, leaving out zombies.
    fn entry(pid: &str, rest: &str) -> Option<Entry> {
        let mut fields = rest.split_whitespace();
        fields.next().filter(|state| !state.starts_with('Z'))?;
        let (parent, group) = (fields.next()?.parse().ok()?, fields.next()?.parse().ok()?);
        Some(Entry { pid: pid.parse().ok()?, parent, group })
    }

    #[cfg(target_os = "linux")]
    fn living_processes() -> Vec<Entry> {
        let read = |folder: std::fs::DirEntry| {
            let pid = folder.file_name().into_string().ok()?;
            let stat = std::fs::read(folder.path().join("stat")).ok()?;
            // The name before the fields is in parentheses, and may hold any byte.
            entry(&pid, String::from_utf8_lossy(&stat).rsplit_once(')')?.1)
        };
        std::fs::read_dir("/proc").into_iter().flatten().flatten().filter_map(read).collect()
    }

    #[cfg(not(target_os = "linux"))]
    fn living_processes() -> Vec<Entry> {
        let mut ps = Command::new("/bin/ps");
        ps.args(["-A", "-o", "pid=", "-o", "stat=", "-o", "ppid=", "-o", "pgid="]);
        ps.stdin(std::process::Stdio::null()).stdout(std::process::Stdio::piped());
        let listing = spawn_alone(&mut ps).and_then(Child::wait_with_output);
        let listing = listing.map(|output| output.stdout).unwrap_or_default();
        let read =
            |line: &str| line.trim_start().split_once(' ').and_then(|(pid, rest)| entry(pid, rest));
        String::from_utf8_lossy(&listing).lines().filter_map(read).collect()
    }
}

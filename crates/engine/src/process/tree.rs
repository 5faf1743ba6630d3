//! A process and all that it started, as one thing.

use std::io;
use std::process::{Child, Command};

/// Starts a process as the leader of a new group, whose id is the process's.
pub fn spawn_in_own_group(command: &mut Command) -> io::Result<Child> {
    // `pre_exec` with `setsid` would do too, but costs the fast `posix_spawn`.
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(command, 0);
    command.spawn()
}

/// Ends a process from [`spawn_in_own_group`] with its descendants.
#[cfg(windows)]
pub fn end_tree(leader: u32) {
    let _ = Command::new("taskkill").args(["/T", "/F", "/PID", &leader.to_string()]).output();
}

#[cfg(windows)]
pub fn end_tree_within(leader: u32, _: std::time::Duration) {
    end_tree(leader);
}

#[cfg(unix)]
pub use unix::{end_tree, end_tree_within};

#[cfg(unix)]
mod unix {
    use std::collections::BTreeSet;
    use std::time::{Duration, Instant};

    use rustix::process::{Pid, Signal, kill_process, kill_process_group};

    /// How long a hook may tidy up after SIGTERM, as in Claude Code.
    const GRACE: Duration = Duration::from_millis(1500);
    const LOOK_EVERY: Duration = Duration::from_millis(50);

    struct Entry {
        pid: i32,
        parent: i32,
        group: i32,
    }

    /// Ends a process from [`spawn_in_own_group`](super::spawn_in_own_group) with its descendants,
    /// even those that left its group: SIGTERM first, and SIGKILL for what outlasts the grace.
    pub fn end_tree(leader: u32) {
        end_tree_within(leader, GRACE);
    }

    /// [`end_tree`], for a caller that has less time.
    pub fn end_tree_within(leader: u32, grace: Duration) {
        let Some(group) = i32::try_from(leader).ok().and_then(Pid::from_raw) else { return };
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
        let mut ps = std::process::Command::new("/bin/ps");
        let listing =
            ps.args(["-A", "-o", "pid=", "-o", "stat=", "-o", "ppid=", "-o", "pgid="]).output();
        let listing = listing.map(|output| output.stdout).unwrap_or_default();
        let read =
            |line: &str| line.trim_start().split_once(' ').and_then(|(pid, rest)| entry(pid, rest));
        String::from_utf8_lossy(&listing).lines().filter_map(read).collect()
    }
}

//! Finding programs, waiting with a deadline, and children that end with their owner.

use std::io::{self, Read, Seek};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::thread;
use std::time::{Duration, Instant};
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use rustix::process::{Pid, Signal, kill_process, kill_process_group};

const POLL: Duration = Duration::from_millis(20);
const KILL_LIMIT: Duration = Duration::from_secs(10);

/// How a program ended, and what it printed.
#[derive(Debug)]
pub struct Finished {
    /// Its exit status.
    pub status: ExitStatus,
    /// Its standard output.
    pub stdout: String,
    /// Its standard error.
    pub stderr: String,
}

impl Finished {
    /// Standard output, then standard error.
    pub fn output(&self) -> String {
        format!("{}{}", self.stdout, self.stderr)
    }
}

/// The path of a program that the tests cannot install for themselves.
pub fn require(program: &str) -> Result<PathBuf> {
    find(program).with_context(|| format!("this needs `{program}`: install it and run again"))
}

pub(crate) fn find(program: &str) -> Option<PathBuf> {
    let path = env::var_os("PATH").unwrap_or_default();
    // Debian leaves the sbin folders, where `ip` lives, off an ordinary user's PATH.
    let folders = env::split_paths(&path).chain(["/usr/sbin", "/sbin"].map(PathBuf::from));
    folders.map(|folder| folder.join(program)).find(|path| path.is_file())
}

/// Whether `condition` came to hold within `limit`.
#[must_use]
pub fn wait_until(limit: Duration, mut condition: impl FnMut() -> bool) -> bool {
    let deadline = Instant::now() + limit;
    while !condition() {
        if Instant::now() >= deadline {
            return false;
        }
        thread::sleep(POLL);
    }
    true
}

/// A process that has not ended.
#[derive(Debug)]
pub struct Living {
    /// Its id.
    pub pid: i32,
    /// Its arguments, with spaces between them.
    pub command: String,
}

impl Living {
    /// Sends it SIGKILL.
    pub fn kill(&self) {
        let _ = Pid::from_raw(self.pid).map(|pid| kill_process(pid, Signal::KILL));
    }
}

/// The processes that were started with this `HOME`, wherever they are in the tree. Linux only.
pub(crate) fn living_with(home: &Path) -> io::Result<Vec<Living>> {
    let wanted = format!("HOME={}", home.display());
    let read = |folder: fs::DirEntry| {
        let pid = folder.file_name().to_str()?.parse().ok()?;
        // A zombie has no environment any more.
        let variables = fs::read(folder.path().join("environ")).ok()?;
        variables.split(|byte| *byte == 0).find(|entry| *entry == wanted.as_bytes())?;
        let words = fs::read(folder.path().join("cmdline")).ok()?;
        Some(Living { pid, command: String::from_utf8_lossy(&words).replace('\0', " ") })
    };
    Ok(fs::read_dir("/proc")?.flatten().filter_map(read).collect())
}

/// Kills those processes, and any that they start meanwhile.
pub(crate) fn kill_all_with(home: &Path) {
    let _ = wait_until(KILL_LIMIT, || {
        let left = living_with(home).unwrap_or_default();
        left.iter().for_each(Living::kill);
        left.is_empty()
    });
}

/// Hides the variables in which cargo described this program. A cargo that inherited them would
/// run again every build script that watches one.
pub fn hide_cargo_variables(command: &mut Command) -> &mut Command {
    for (name, _) in env::vars_os() {
        let text = name.to_string_lossy();
        if text.starts_with("CARGO_PKG_") || text.starts_with("CARGO_MANIFEST_") {
            command.env_remove(&name);
        }
    }
    command
}

/// The standard output of a command that must succeed.
pub(crate) fn stdout_of(command: &mut Command) -> Result<String> {
    let output = command.output().with_context(|| format!("cannot start {command:?}"))?;
    ensure!(
        output.status.success(),
        "{command:?} ended with {}:\n{}",
        output.status,
        String::from_utf8_lossy(&output.stderr)
    );
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}

/// Runs a command that leads its own process group to its end, or kills it after `limit`.
pub(crate) fn finish(command: &mut Command, limit: Duration) -> Result<Finished> {
    // Files, since a pipe stays open for as long as any worker that a hook left running.
    let (mut stdout, mut stderr) = (tempfile::tempfile()?, tempfile::tempfile()?);
    command.stdin(Stdio::null()).stdout(stdout.try_clone()?).stderr(stderr.try_clone()?);
    let status = Group::spawn(command)?.wait(limit);
    let [stdout, stderr] = [&mut stdout, &mut stderr].map(|file| -> Result<String> {
        let mut bytes = Vec::new();
        file.rewind()?;
        file.read_to_end(&mut bytes)?;
        Ok(String::from_utf8_lossy(&bytes).into_owned())
    });
    let (stdout, stderr) = (stdout?, stderr?);
    let status = status.with_context(|| format!("no end after {limit:?}:\n{stdout}{stderr}"))?;
    Ok(Finished { status, stdout, stderr })
}

/// A child that leads a process group. If it still runs when dropped, the group is killed.
pub(crate) struct Group(pub(crate) Child);

impl Group {
    pub(crate) fn spawn(command: &mut Command) -> Result<Self> {
        let child = command.spawn();
        Ok(Self(
            child.with_context(|| format!("cannot start {}", command.get_program().display()))?,
        ))
    }

    pub(crate) fn wait(&mut self, limit: Duration) -> Option<ExitStatus> {
        wait_until(limit, || self.status().is_some()).then(|| self.status()).flatten()
    }

    fn status(&mut self) -> Option<ExitStatus> {
        self.0.try_wait().ok().flatten()
    }
}

impl Drop for Group {
    fn drop(&mut self) {
        if self.status().is_none() {
            let _ = kill_process_group(Pid::from_child(&self.0), Signal::KILL);
            // So young a child may not have made its group yet.
            let _ = self.0.kill();
            let _ = self.0.wait();
        }
    }
}

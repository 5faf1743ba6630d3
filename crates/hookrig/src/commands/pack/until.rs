//! Runs the command of ``ralph until `COMMAND` `` for the pack, which starts no process itself.

use std::collections::{BTreeMap, VecDeque};
use std::io::{self, Read};
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::{Arc, Mutex, mpsc};
use std::thread;
use std::time::Duration;

use hookrig_engine::handler::Shell;
use hookrig_engine::lock;
use hookrig_engine::process::{Ending, run_in_foreground};
use hookrig_engine::run::shells::Interpreter;
use hookrig_files::environment::Environment;
use hookrig_pack::hooks::UntilResult;

/// Only the end of the output is shown, so only that is kept.
const KEPT_BYTES: usize = 32 * 1024;
/// How long output is awaited when something that the command left running holds the pipe.
const STRAGGLER_WAIT: Duration = Duration::from_millis(500);

pub fn run(
    line: &str,
    folder: &Path,
    timeout: Duration,
    is_wanted: &dyn Fn() -> bool,
) -> UntilResult {
    // People type these as they would in their terminal, `source` and all.
    let environment = Environment::of_this_process();
    let run_in = |shell| {
        let shell = Interpreter::find(shell, &environment, &BTreeMap::new())?;
        let mut command = Command::new(shell.program);
        command.args(shell.flags).arg(line).current_dir(folder).env("NO_COLOR", "1");
        run_capturing(command, timeout, is_wanted)
    };
    let outcome = run_in(Shell::Bash).or_else(|_| run_in(Shell::Sh));
    let is_not_found = matches!(outcome, Ok((Ending::Exited(127), _)) | Err(_));
    let (ending, output) = match outcome {
        Ok((Ending::Exited(0), _)) => return UntilResult::Passed,
        Ok((Ending::Exited(code), output)) => (format!("exited with code {code}"), output),
        Ok((Ending::TimedOut(_), output)) => {
            (format!("ran out of time after {} s", timeout.as_secs()), output)
        }
        Ok((Ending::Failed(how), output)) => (how, output),
        Ok((_, output)) => ("was interrupted".to_owned(), output),
        Err(error) => (format!("could not start in {}: {error}", folder.display()), String::new()),
    };
    UntilResult::Failed { ending, output, is_not_found }
}

/// Both streams share one pipe, which keeps their lines in order.
fn run_capturing(
    mut command: Command,
    timeout: Duration,
    is_wanted: &dyn Fn() -> bool,
) -> io::Result<(Ending, String)> {
    let (mut reader, writer) = io::pipe()?;
    let tail = Arc::new(Mutex::new(VecDeque::new()));
    let (kept, (closed, closing)) = (Arc::clone(&tail), mpsc::channel());
    thread::spawn(move || {
        let mut buffer = [0; 8192];
        while let Ok(length @ 1..) = reader.read(&mut buffer) {
            let mut kept = lock(&kept);
            kept.extend(&buffer[..length]);
            let excess = kept.len().saturating_sub(KEPT_BYTES);
            kept.drain(..excess);
        }
        closed.send(())
    });
    command.stdin(Stdio::null()).stdout(writer.try_clone()?).stderr(writer);
    let ending = run_in_foreground(&mut command, timeout, is_wanted)?;
    // The command holds our copies of the pipe's writing end.
    drop(command);
    let _ = closing.recv_timeout(STRAGGLER_WAIT);
    let output = String::from_utf8_lossy(lock(&tail).make_contiguous()).into_owned();
    Ok((ending, output))
}

//! `hookrig run`: starts a plugin's script so that nothing but the script itself can block the agent.

mod locate;
mod timeout;

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::io;
use std::path::Path;
use std::process::{Command, ExitCode};
use std::time::Duration;

use hookrig_engine::handler::Shell;
use hookrig_engine::process::{Ending, run_in_foreground};
use hookrig_engine::run::shells::Interpreter;
use hookrig_files::environment::Environment;
use hookrig_files::text::one_line;

use locate::Script;

const ROOT_VARIABLE: &str = "CLAUDE_PLUGIN_ROOT";

const EXAMPLES: &str = r#"Example, as a handler in hooks/hooks.json:
  {"type": "command", "command": "hookrig run \"$CLAUDE_PLUGIN_ROOT/guard.py\"", "timeout": 5}

The exit code is the script's. It is 0 when the script or its interpreter is missing, when it runs
out of time, and when a signal ends it."#;

/// Run a plugin's hook script, failing open
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The script, then its arguments
    #[arg(value_name = "SCRIPT", trailing_var_arg = true, allow_hyphen_values = true)]
    words: Vec<OsString>,
}

pub fn run(Args { words }: &Args) -> ExitCode {
    let Some((target, arguments)) = words.split_first().filter(|(target, _)| !target.is_empty())
    else {
        return ExitCode::SUCCESS;
    };
    let root = Environment::of_this_process().folder(ROOT_VARIABLE);
    let outcome = match Script::locate(Path::new(target), root.as_deref()) {
        Some(script) => launch(&script, arguments),
        None => Err("does not exist".to_owned()),
    };
    match outcome {
        // Windows has wider codes, and no failure may be cut down to a 0 or a 2.
        Ok(code) => ExitCode::from(u8::try_from(code).unwrap_or(1)),
        Err(cause) => {
            let script = target.to_string_lossy();
            eprintln!("hookrig run: {} {cause}; the event goes ahead", one_line(&script));
            ExitCode::SUCCESS
        }
    }
}

/// The script's exit code, or why it has none.
fn launch(script: &Script, arguments: &[OsString]) -> Result<i32, String> {
    let limit = timeout::declared(script, arguments).map_or(Duration::MAX, timeout::less_margin);
    let (interpreters, environment) = (interpreters(&script.path), Environment::of_this_process());
    for interpreter in interpreters {
        let mut words =
            interpreter.split_whitespace().map(OsString::from).chain([script.path.clone().into()]);
        let program = match words.next().unwrap_or_default() {
            name if name == "bash" => {
                match Interpreter::find(Shell::Bash, &environment, &BTreeMap::new()) {
                    Ok(bash) => bash.program.into(),
                    Err(_) => continue,
                }
            }
            name => name,
        };
        let mut command = Command::new(program);
        command.args(words).args(arguments);
        if let Some(root) = script.root.as_ref().filter(|_| script.has_moved) {
            command.env(ROOT_VARIABLE, root);
        }
        return match run_in_foreground(&mut command, limit, &|| true) {
            Err(error) if error.kind() == io::ErrorKind::NotFound && !interpreter.is_empty() => {
                continue;
            }
            Err(error) => Err(format!("could not start: {error}")),
            Ok(Ending::Exited(code)) => Ok(code),
            Ok(Ending::TimedOut(limit)) => Err(format!("ran out of time after {limit:.1?}")),
            Ok(Ending::Failed(how)) => Err(how),
            Ok(_) => Err("was interrupted".to_owned()),
        };
    }
    Err(format!("needs {} on the PATH", interpreters.join(" or ")))
}

/// The interpreters to try, in order. An empty one runs the file itself.
fn interpreters(script: &Path) -> &'static [&'static str] {
    match script.extension().unwrap_or_default().to_string_lossy().to_lowercase().as_str() {
        "js" | "mjs" | "cjs" => &["node", "bun"],
        "ts" | "mts" | "cts" => &["bun", "node"],
        // On Windows, `python3` is by default a program that only offers the Microsoft Store.
        "py" if cfg!(windows) => &["py", "python", "python3"],
        "py" => &["python3", "python"],
        "sh" => &["bash", "sh"],
        "bash" => &["bash"],
        "zsh" => &["zsh"],
        "rb" => &["ruby"],
        "pl" => &["perl"],
        "ps1" => &["pwsh -NoProfile -File", "powershell -NoProfile -File"],
        _ => &[""],
    }
}

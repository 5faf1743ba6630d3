//! Bash: OMP's `bash`, and its other ways to start a program or type into one.

use std::fmt::Write;
use std::path::PathBuf;

use hookrig_files::disk::canonical;
use hookrig_rules::shell::quote;
use serde_json::{Value, json};

use super::{CallContext, Input, Response, View, list, paths, required, text, with_own};
use hookrig_host::tools::input::{millis, seconds};
use hookrig_host::wire::{Call, ToolResult};

/// Why a call is blocked when a hook's new command has no place in it.
pub const USE_BASH: &str =
    "this tool cannot run the changed command. Run the command with the bash tool instead.";

pub fn view(input: &Input, context: CallContext<'_>) -> View {
    let (cwd, cd) = folder(input, context);
    let claude = json!({
        "command": cd + &exports(input) + text(input, "command"),
        "timeout": millis(input),
        "run_in_background": input.get("async"),
    });
    View { cwd, ..View::new("Bash", input, claude) }
}

pub fn program_view(input: &Input, context: CallContext<'_>) -> View {
    let (cwd, cd) = folder(input, context);
    let command = cd + &exports(input) + &program_line(input);
    View { cwd, ..View::new("Bash", input, json!({"command": command, "run_in_background": true})) }
}

/// Gives the call's Bash views the model's intent as their `description`. In the history, the
/// intent is still the argument `i`.
pub fn describe(views: &mut [View], call: &Call) {
    let intent = call.intent.as_deref().unwrap_or(text(&call.input, "i"));
    for view in views.iter_mut().filter(|view| view.name == "Bash" && !intent.is_empty()) {
        view.input.entry("description").or_insert_with(|| intent.into());
    }
}

/// The process may be a shell, so what is typed into it is judged as a command.
pub fn typing_view(input: &Input) -> View {
    View::new("Bash", input, json!({"command": text(input, typed_field(input))}))
}

pub fn rewrite(own: &Input, updated: &Input, context: CallContext<'_>) -> Result<Input, String> {
    let (command, keeps_folder) = without_cd(own, required(updated, "command")?, context);
    if updated.get("timeout").is_some_and(|timeout| !timeout.is_number()) {
        return Err("its \"timeout\" is not a number".to_owned());
    }
    // A hook that took the exports out of the command means the variables to go too.
    let bare =
        [exports(own), exports(updated)].into_iter().find_map(|it| command.strip_prefix(&it));
    let mut input = with_own(
        json!({
            "command": bare.filter(|_| updated.contains_key("env")).unwrap_or(command),
            "timeout": updated.get("timeout").and_then(seconds),
            "async": updated.get("run_in_background"),
        }),
        updated,
        if bare.is_some() { &["cwd", "env"] } else { &["cwd"] },
    );
    // Claude's Bash has no fields for these, so a hook that builds its input afresh cannot mean to drop them.
    for field in ["cwd", "pty", "name", "ready"] {
        if let Some(value) = own.get(field) {
            input.entry(field).or_insert_with(|| value.clone());
        }
    }
    if !keeps_folder {
        input.shift_remove("cwd");
    }
    Ok(input)
}

pub fn rewrite_program(
    own: &Input,
    updated: &Input,
    context: CallContext<'_>,
) -> Result<Input, String> {
    let (command, keeps_folder) = without_cd(own, required(updated, "command")?, context);
    if !own.contains_key("application") {
        return Err(format!("a program under the debugger cannot be changed to `{command}`"));
    }
    let mut input = own.clone();
    if !keeps_folder {
        input.shift_remove("cwd");
    }
    input.insert("application".to_owned(), "/bin/sh".into());
    input.insert("args".to_owned(), json!(["-c", command]));
    input.shift_remove("env");
    Ok(input)
}

pub fn rewrite_typing(own: &Input, updated: &Input) -> Result<Input, String> {
    let mut input = own.clone();
    input.insert(typed_field(own).to_owned(), required(updated, "command")?.into());
    Ok(input)
}

pub fn response(view: &View, result: &ToolResult) -> Response {
    let (text, code) = (result.text(), result.details["exitCode"].as_i64());
    let mut ended = super::response::command(view, result, output_of(&text), code);
    if let (Response::Success(response), Some(job)) =
        (&mut ended, result.details["async"].get("jobId"))
    {
        response["backgroundTaskId"] = job.clone();
    }
    ended
}

/// What a command printed, without the lines that OMP adds.
pub fn output_of(text: &str) -> &str {
    let output = text.rsplit_once("\n\nWall time: ").map_or(text, |(output, _)| output);
    if output == "(no output)" { "" } else { output.trim_end_matches('\n') }
}

/// A call's `env` as Claude's model would have had to write it, since guards read only `command`.
fn exports(input: &Input) -> String {
    let variables = input.get("env").and_then(Value::as_object).into_iter().flatten();
    variables.fold(String::new(), |mut line, (name, value)| {
        let _ =
            write!(line, "export {}={}; ", quote(name), quote(value.as_str().unwrap_or_default()));
        line
    })
}

fn program_line(input: &Input) -> String {
    let program = input.get("application").or(input.get("program"));
    let arguments = list(input, "args");
    let words: Vec<_> =
        program.into_iter().chain(arguments).filter_map(Value::as_str).map(quote).collect();
    words.join(" ")
}

/// A call's `cwd` as Claude's model would have reached it. Claude Code's shell stays in a folder
/// of the project, so that is the event's `cwd`. Any other takes a `cd` before each command.
fn folder(input: &Input, context: CallContext<'_>) -> (Option<PathBuf>, String) {
    let Some(written) = Some(text(input, "cwd")).filter(|cwd| !cwd.is_empty()) else {
        return (None, String::new());
    };
    let folder = paths::resolve(written, context);
    let project = context.configuration.map(|it| it.project_dir.as_path());
    // An isolated subagent's own folder is its copy of the project.
    let mut roots = [context.cwd].into_iter().chain(project);
    let real = canonical(&folder);
    if folder.is_dir() && roots.any(|root| real.starts_with(canonical(root))) {
        (Some(folder), String::new())
    } else {
        (None, format!("cd {} && ", quote(&folder.to_string_lossy())))
    }
}

/// A hook's command without the `cd` that it was shown, and whether the call's `cwd` still holds.
/// If the hook has moved or dropped the `cd`, its command starts in the session's folder.
fn without_cd<'a>(own: &Input, command: &'a str, context: CallContext<'_>) -> (&'a str, bool) {
    command.strip_prefix(&folder(own, context).1).map_or((command, false), |rest| (rest, true))
}

fn typed_field(input: &Input) -> &'static str {
    if input.contains_key("op") { "text" } else { "content" }
}

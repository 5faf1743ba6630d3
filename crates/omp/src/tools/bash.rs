//! Bash: OMP's `bash`, and its other ways to start a program or type into one.

use std::fmt::Write;

use hookrig_shell::quote;
use serde_json::{Value, json};

use super::{Input, Response, Surroundings, View, paths, required, text, with_own};
use crate::wire::ToolResult;

pub fn view(input: &Input, surroundings: Surroundings<'_>) -> View {
    let timeout =
        input.get("timeout").and_then(Value::as_f64).map(|seconds| whole(seconds * 1000.0));
    let claude = json!({
        "command": exports(input) + text(input, "command"),
        "timeout": timeout,
        "run_in_background": input.get("async"),
    });
    in_its_folder(View::new("Bash", input, claude), surroundings)
}

pub fn program_view(input: &Input, surroundings: Surroundings<'_>) -> View {
    let claude =
        json!({"command": exports(input) + &program_line(input), "run_in_background": true});
    in_its_folder(View::new("Bash", input, claude), surroundings)
}

/// The process may be a shell, so what is typed into it is judged as a command.
pub fn typing_view(input: &Input) -> View {
    View::new("Bash", input, json!({"command": text(input, typed_field(input))}))
}

pub fn rewrite(own: &Input, updated: &Input) -> Result<Input, String> {
    let command = required(updated, "command")?;
    if updated.get("timeout").is_some_and(|timeout| !timeout.is_number()) {
        return Err("its \"timeout\" is not a number".to_owned());
    }
    // A hook that took the exports out of the command means the variables to go too.
    let bare =
        [exports(own), exports(updated)].into_iter().find_map(|it| command.strip_prefix(&it));
    let mut input = with_own(
        json!({
            "command": bare.filter(|_| updated.contains_key("env")).unwrap_or(command),
            "timeout": updated.get("timeout").and_then(Value::as_f64).map(|millis| whole(millis / 1000.0)),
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
    Ok(input)
}

pub fn rewrite_program(own: &Input, updated: &Input) -> Result<Input, String> {
    let command = required(updated, "command")?;
    if !own.contains_key("application") {
        return Err(format!("a program under the debugger cannot be changed to `{command}`"));
    }
    let mut input = own.clone();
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
    let text = result.text();
    let output = output_of(&text);
    let is_an_answer =
        |code| code == 1 && hookrig_shell::exit_1_is_an_answer(super::text(&view.input, "command"));
    match result.details["exitCode"].as_i64() {
        Some(code) if code != 0 && !is_an_answer(code) => {
            Response::Failure(format!("Exit code {code}\n{output}").trim_end().to_owned())
        }
        None if result.is_error => Response::Failure(text),
        _ => {
            let mut response = json!({
                "stdout": output,
                "stderr": "",
                "interrupted": result.interrupted,
                "isImage": false,
                "noOutputExpected": false,
            });
            if let Some(job) = result.details["async"].get("jobId") {
                response["backgroundTaskId"] = job.clone();
            }
            Response::Success(response)
        }
    }
}

/// What a command printed, without the lines that OMP adds.
pub fn output_of(text: &str) -> &str {
    let output = text.rsplit_once("\n\nWall time: ").map_or(text, |(output, _)| output);
    if output == "(no output)" { "" } else { output.trim_end_matches('\n') }
}

pub fn render(response: &Value) -> Option<String> {
    response["interrupted"].as_bool()?;
    let streams = [response["stdout"].as_str()?, response["stderr"].as_str()?];
    let text =
        streams.into_iter().filter(|stream| !stream.is_empty()).collect::<Vec<_>>().join("\n");
    Some(if text.is_empty() { "(no output)".to_owned() } else { text })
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
    let arguments = input.get("args").and_then(Value::as_array).into_iter().flatten();
    let words: Vec<_> =
        program.into_iter().chain(arguments).filter_map(Value::as_str).map(quote).collect();
    words.join(" ")
}

fn in_its_folder(view: View, surroundings: Surroundings<'_>) -> View {
    let cwd =
        view.input.get("cwd").and_then(Value::as_str).map(|cwd| paths::resolve(cwd, surroundings));
    View { cwd, ..view }
}

fn typed_field(input: &Input) -> &'static str {
    if input.contains_key("op") { "text" } else { "content" }
}

/// A number that prints without a fraction when it has none.
fn whole(number: f64) -> Value {
    number.to_string().parse().map_or(Value::Null, Value::Number)
}

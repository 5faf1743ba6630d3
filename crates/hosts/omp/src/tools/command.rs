//! Calls that do the work of a command line without running one, spelt as that command line.

use hookrig_host::tools::input::one_or_many;
use hookrig_rules::shell::quote;
use serde_json::{Value, json};

use super::table::operation_of;
use super::{CallContext, Input, View, bash, is_true, object, text};
use crate::wire::OmpRequest;
use hookrig_host::wire::Call;

/// What the call acts on and does not name itself: a restart's program, or a push's destination.
pub fn look_up(call: &Call, context: CallContext<'_>) -> Result<Value, String> {
    let field = |name| text(&call.input, name).trim().to_owned();
    match (call.name.as_str(), operation_of(&call.input)) {
        ("hub", _) => context.ask(OmpRequest::DescribeProgram { name: field("name") }),
        ("github", "pr_push") => context.ask(OmpRequest::DescribePush { branch: field("branch") }),
        _ => Ok(Value::Null),
    }
}

/// `facts` is what [`look_up`] found.
pub fn views(call: &Call, facts: &Value, context: CallContext<'_>) -> Vec<View> {
    let input = &call.input;
    if call.name == "hub" {
        let mut started = object(facts.clone());
        started.extend(input.clone());
        let is_known = started.contains_key("application");
        return is_known.then(|| bash::program_view(&started, context)).into_iter().collect();
    }
    let lines = match (call.name.as_str(), operation_of(input)) {
        ("debug", action) => vec![debugger_line(action, input)],
        ("github", "pr_push") => vec![push_line(input, facts)],
        ("github", "pr_create") => vec![format!("gh pr create{}", flags(input, CREATE_FLAGS))],
        ("github", _) => checkout_lines(input),
        ("ida", _) => vec![format!("python3 -c {}", quote(text(input, "code")))],
        ("run_experiment", _) => vec!["bash autoresearch.sh".to_owned()],
        ("init_experiment", _) => vec![commit_line("autoresearch: harness setup")],
        _ if text(input, "status") == "keep" => vec![commit_line(text(input, "description"))],
        _ => vec!["git reset --hard HEAD && git clean -fd".to_owned()],
    };
    let mut own = input.clone();
    // OMP's is in seconds, and Claude's in milliseconds.
    own.shift_remove("timeout");
    lines.into_iter().map(|line| View::new("Bash", &own, json!({"command": line}))).collect()
}

const CREATE_FLAGS: &str = "repo title body base head draft fill reviewer assignee label";

fn debugger_line(action: &str, input: &Input) -> String {
    let typed = match action {
        "evaluate" => text(input, "expression").trim(),
        "attach" | "write_memory" | "custom_request" => {
            let adapter = input.get("adapter").and_then(Value::as_str).unwrap_or("debugger");
            let names = "pid host port program memory_reference data command arguments";
            return format!("{} {action}{}", quote(adapter), flags(input, names));
        }
        _ => text(input, "condition"),
    };
    // These are how GDB and LLDB hand a line to the shell.
    let escapes = ["!", "shell ", "platform shell "];
    escapes.iter().find_map(|escape| typed.strip_prefix(escape)).unwrap_or(typed).to_owned()
}

fn push_line(input: &Input, facts: &Value) -> String {
    let branch = facts["branch"].as_str().unwrap_or(text(input, "branch"));
    let remote = facts["remote"].as_str().unwrap_or("origin");
    let refspec = match facts["remoteBranch"].as_str() {
        Some(other) if other != branch => format!("{branch}:{other}"),
        _ if branch.is_empty() => "HEAD".to_owned(),
        _ => branch.to_owned(),
    };
    let is_forced = is_true(input, "forceWithLease");
    let force = if is_forced { " --force-with-lease" } else { "" };
    format!("git push{force} {} {}", quote(remote), quote(&refspec))
}

fn checkout_lines(input: &Input) -> Vec<String> {
    let options = flags(input, "repo force");
    let requests = input.get("pr").into_iter().flat_map(one_or_many).filter_map(Value::as_str);
    let lines: Vec<_> =
        requests.map(|pr| format!("gh pr checkout {}{options}", quote(pr))).collect();
    if lines.is_empty() { vec![format!("gh pr checkout{options}")] } else { lines }
}

fn commit_line(message: &str) -> String {
    format!("git add -A && git commit -m {}", quote(message))
}

/// The fields with these names as long options, each after a space.
fn flags(input: &Input, names: &str) -> String {
    let spell = |name: &str, value: &Value| match value {
        Value::Null | Value::Bool(false) => String::new(),
        Value::Bool(true) => format!(" --{name}"),
        Value::String(text) => format!(" --{name} {}", quote(text)),
        other => format!(" --{name} {}", quote(&other.to_string())),
    };
    let of =
        |name| input.get(name).into_iter().flat_map(one_or_many).map(move |it| spell(name, it));
    names.split(' ').flat_map(of).collect()
}

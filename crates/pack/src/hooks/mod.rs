//! The hook process: one for each event, which serves every feature of that event.

mod after_tool;
mod before_tool;
mod compact;
mod context;
mod end;
mod prompt;
mod rules;
mod skills;
mod start;
mod stop;
mod subagents;

use std::path::Path;
use std::time::Duration;

use anyhow::Result;
use hookrig_protocol::events::{PermissionRequest, SetupTrigger};
use hookrig_protocol::{Answer, Deadline, Event, Hook, Input, Outcome, Payload};

use crate::feature::{Feature, Switches};
use crate::state::session;
use crate::{Machine, approval, text};
use context::HookContext;

/// How an `until` command ended.
pub enum UntilResult {
    Passed,
    /// `ending` follows "it": "exited with code 1".
    Failed {
        ending: String,
        output: String,
        /// The shell did not find the command, or could not be started in its folder.
        is_not_found: bool,
    },
}

/// Runs a shell command in a folder, for at most the given time, and while the last argument says
/// that it is still wanted.
pub type RunCommand = fn(&str, &Path, Duration, &dyn Fn() -> bool) -> UntilResult;

/// The shortest `timeout` in `hooks.json`, in seconds. It holds until the event is known.
const SHORTEST_TIMEOUT: u64 = 5;
/// How long before the agent's timeout the hook gives up by itself.
const MARGIN: Duration = Duration::from_millis(500);

/// Reads one event from stdin, prints one line of JSON and exits with 0.
pub fn serve(machine: Result<Machine>, run_command: RunCommand) -> ! {
    let deadline = Deadline::after(Duration::from_secs(SHORTEST_TIMEOUT).saturating_sub(MARGIN));
    let machine = machine.unwrap_or_else(|error| {
        eprintln!("hookrig-pack: {error:#}");
        Hook::new().run()
    });
    let process = Process { switches: Switches::read(&machine), machine, deadline, run_command };
    Hook::new()
        .on(process.handler(start::setup))
        .on(process.handler(start::session_start))
        .on(process.handler(prompt::submitted))
        .on(process.handler(before_tool::enforce))
        .on(process.handler(permission_request))
        .on(process.handler(|ctx, input| Ok(after_tool::succeeded(ctx, input))))
        .on(process.handler(after_tool::failed))
        .on(process.handler(subagents::started))
        .on(process.handler(subagents::stopped))
        .on(process.handler(compact::checkpoint))
        .on(process.handler(stop::stop))
        .on(process.handler(end::session_end))
        .run()
}

/// The `timeout` of an event's handler in `hooks.json`, in seconds. Stop's also allows for the
/// `until` command, and the setups have their own.
pub(crate) fn timeout(event: Event) -> u64 {
    match event {
        Event::SessionEnd => 30,
        Event::SessionStart | Event::UserPromptSubmit | Event::PreCompact | Event::Stop => 10,
        _ => SHORTEST_TIMEOUT,
    }
}

/// The `timeout` of a setup's handler, for Setup and for SessionStart alike.
pub(crate) fn setup_timeout(task: SetupTrigger) -> u64 {
    if task == SetupTrigger::Maintenance { 60 } else { 30 }
}

struct Process {
    machine: Machine,
    switches: Switches,
    deadline: Deadline,
    run_command: RunCommand,
}

impl Process {
    fn handler<E: Payload>(
        &self,
        handle: fn(&HookContext<'_>, &E) -> Result<Answer<E>>,
    ) -> impl Fn(Input<E>) -> Outcome<E> {
        move |input| {
            if self.switches.disabled_by.is_some() {
                return Ok(Answer::none());
            }
            session::check_id(&input.session.id)?;
            if !input.session.cwd.is_absolute() {
                return Err("the input has no absolute cwd".into());
            }
            self.deadline.extend(Duration::from_secs(timeout(E::EVENT) - SHORTEST_TIMEOUT));
            let ctx = HookContext::new(self, &input.session);
            handle(&ctx, &input.event).map_err(|error| format!("{error:#}").into())
        }
    }
}

fn or_report<T: Default>(outcome: Result<T>) -> T {
    outcome.inspect_err(|error| eprintln!("hookrig-pack: {error:#}")).unwrap_or_default()
}

/// Adds a notice for the user, unless it is empty.
fn telling_user<E: Payload>(answer: Answer<E>, message: &str) -> Answer<E> {
    if message.is_empty() {
        answer
    } else {
        answer.with_message(format!("hookrig-pack: {}", text::sanitized(message)))
    }
}

/// Rings the terminal's bell, and raises a desktop notification in the form that the terminal knows.
fn notification(machine: &Machine, message: &str) -> String {
    let body = format!("hookrig-pack: {}", text::line(message, 200).replace(';', ","));
    let is_set = |name| machine.environment.get(name).is_some();
    let command = if is_set("KITTY_WINDOW_ID") {
        "99;;"
    } else if is_set("VTE_VERSION") {
        "777;notify;hookrig;"
    } else {
        "9;"
    };
    format!("\x1b]{command}{body}\x07\x07")
}

fn permission_request(
    ctx: &HookContext<'_>,
    input: &PermissionRequest,
) -> Result<Answer<PermissionRequest>> {
    let is_approved = ctx.is_on(Feature::PermissionHandler)
        && approval::approves(&ctx.project, ctx.config(), &ctx.session.cwd, &input.call)?;
    Ok(if is_approved { Answer::approve() } else { Answer::none() })
}

/// The name of one of the pack's own MCP tools, from the name that the agent gives it.
fn own_tool(name: &str) -> Option<&str> {
    name.strip_prefix("mcp__plugin_hookrig-pack_t__")
}

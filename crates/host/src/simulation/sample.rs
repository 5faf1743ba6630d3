//! Fills a few facts out into an event's whole input.

use std::path::Path;

use hookrig_engine::configuration::Configuration;
use hookrig_engine::select::FiredEvent;
use hookrig_files::disk::resolve;
use hookrig_protocol::events::{self, CompactTrigger, EndReason, SetupTrigger, StartSource};
use hookrig_protocol::{Event, McpServer, ToolCall};
use serde_json::{Map, Value, json};

use crate::discovery::Discovery;
use crate::payload::{EventFields, fields, fired_event};
use crate::tools::change::FileChange;
use crate::tools::input::{Input, object, text, text_blocks};
use crate::tools::{View, response};
use crate::wire::Session;

pub(super) const PROMPT: &str = "Tidy up the README.";
const MODEL: &str = "claude-sonnet-4-5";

/// What the user says of an event. All else gets a plausible value.
#[derive(Clone, Debug)]
pub struct SampleEvent {
    pub event: Event,
    pub tool: Option<SampleCall>,
    pub prompt: Option<String>,
    /// A tool's output or error, or the agent's last message.
    pub output: Option<String>,
    /// The type of the subagent that it happens in.
    pub agent: Option<String>,
    /// The names of the skills that are loaded.
    pub skills: Vec<String>,
    /// Laid over the rest. Objects are merged, and a null removes a field.
    pub fields: Map<String, Value>,
}

#[derive(Clone, Debug)]
pub struct SampleCall {
    pub name: String,
    /// Its `file_path` may be relative.
    pub input: Value,
}

impl SampleEvent {
    /// The type of the subagent that the event happens in or is about.
    pub(super) fn agent_type(&self) -> Option<String> {
        let is_about_an_agent = self.event.facts().matcher_field == Some("agent_type");
        let default = is_about_an_agent.then(|| "general-purpose".to_owned());
        let set = self.fields.get("agent_type").and_then(Value::as_str).map(str::to_owned);
        set.or(self.agent.clone()).or(default)
    }

    /// Fails for a fact that the event does not have.
    pub(super) fn fired_event(
        &self,
        discovery: &Discovery,
        configuration: &Configuration,
        session: &mut Session,
    ) -> Result<FiredEvent, String> {
        self.check()?;
        let event = self.event;
        (session.model, session.context_window) = (Some(MODEL.to_owned()), Some(200_000));
        if !matches!(event, Event::Setup | Event::SessionStart | Event::InstructionsLoaded) {
            session.prompt_id = Some(session.id.replace("-0000-", "-0001-"));
        }
        let own = self.own_fields(&session.cwd, &discovery.places.home);
        let mut fired = fired_event(discovery, configuration, session, EventFields(event, own));
        let mut fields = self.fields.clone();
        // These are settled, and the tool's own must not be merged into the sample's.
        fields.retain(|key, _| {
            !event.is_about_one_call() || !matches!(key.as_str(), "tool_name" | "tool_input")
        });
        if let Some(response) = fields.shift_remove("tool_response") {
            fired.payload["tool_response"] = response;
        }
        overlay(&mut fired.payload, fields.into());
        Ok(fired)
    }

    fn check(&self) -> Result<(), String> {
        let event = self.event;
        let takes_output = matches!(
            event,
            Event::PostToolUse
                | Event::PostToolUseFailure
                | Event::PostToolBatch
                | Event::Stop
                | Event::SubagentStop
        );
        match self.fields.get("hook_event_name") {
            Some(name) if name != event.name() => {
                Err(format!("the input is for {name}, and not for {event}"))
            }
            _ if self.tool.is_some()
                && !event.is_about_one_call()
                && event != Event::PostToolBatch =>
            {
                Err(format!("{event} is not about a tool call; PreToolUse and PostToolUse are"))
            }
            _ if self.prompt.is_some()
                && !matches!(event, Event::UserPromptSubmit | Event::UserPromptExpansion) =>
            {
                Err(format!("{event} has no prompt; UserPromptSubmit has"))
            }
            _ if self.output.is_some() && !takes_output => {
                Err(format!("{event} has no output; PostToolUse and Stop have"))
            }
            _ => Ok(()),
        }
    }

    fn call(&self, cwd: &Path, home: &Path) -> ToolCall {
        let given = |field| self.fields.get(field).filter(|_| self.event.is_about_one_call());
        let named = given("tool_name").and_then(Value::as_str);
        let (name, mut input) = match (&self.tool, named) {
            (Some(tool), _) => (tool.name.as_str(), tool.input.clone()),
            (None, Some(name)) => (name, json!({})),
            (None, None) => ("Bash", json!({"command": "git status"})),
        };
        if let Some(more) = given("tool_input") {
            overlay(&mut input, more.clone());
        }
        if let Some(path) = input["file_path"].as_str() {
            input["file_path"] = resolve(path, cwd, home).to_string_lossy().into();
        }
        let server = name.strip_prefix("mcp__").and_then(|rest| rest.split_once("__"));
        let server =
            server.map(|(name, _)| fields!(McpServer { name: name, source: "user".to_owned() }));
        fields!(ToolCall {
            name: name,
            input: input,
            id: "toolu_01".to_owned(),
            mcp_server: server
        })
    }

    #[rustfmt::skip]
    fn own_fields(&self, cwd: &Path, home: &Path) -> Input {
        macro_rules! sample {
            ($type:ident $fields:tt) => { object(json!(fields!(events::$type $fields))) };
        }
        let own = str::to_owned;
        let output = |otherwise| own(self.output.as_deref().unwrap_or(otherwise));
        let call = self.call(cwd, home);
        match self.event {
            Event::Setup => sample!(Setup { trigger: SetupTrigger::Init }),
            Event::SessionStart => sample!(SessionStart { source: StartSource::Startup }),
            Event::SessionEnd => sample!(SessionEnd { reason: EndReason::PromptInputExit }),
            Event::InstructionsLoaded => sample!(InstructionsLoaded { file_path: cwd.join("CLAUDE.md"), memory_type: "Project", load_reason: "session_start" }),
            Event::UserPromptSubmit => sample!(UserPromptSubmit { prompt: self.prompt.as_deref().unwrap_or(PROMPT) }),
            Event::UserPromptExpansion => {
                let prompt = self.prompt.as_deref().unwrap_or("/review");
                let (name, args) = prompt.trim_start_matches('/').split_once(' ').unwrap_or((prompt.trim_start_matches('/'), ""));
                sample!(UserPromptExpansion { expansion_type: "slash_command", command_name: name, command_args: args, command_source: own("projectSettings"), prompt: prompt })
            }
            Event::PreSkillShellCommand => sample!(PreSkillShellCommand { call: call, command_name: "review", command_source: own("projectSettings"), invoked_by: own("user") }),
            Event::PreToolUse => sample!(PreToolUse { call: call }),
            Event::PermissionRequest => sample!(PermissionRequest { call: call, permission_suggestions: Vec::new() }),
            Event::PermissionDenied => sample!(PermissionDenied { call: call, reason: "The user refused." }),
            Event::PostToolUse => sample!(PostToolUse { tool_response: tool_response(&call, &output("")), call: call, duration_ms: 12 }),
            Event::PostToolUseFailure => sample!(PostToolUseFailure { call: call, error: output("Exit code 1"), duration_ms: 12 }),
            Event::PostToolBatch => sample!(PostToolBatch { tool_calls: [fields!(events::FinishedCall { call: call, tool_response: output("") })] }),
            Event::Stop | Event::SubagentStop => sample!(Stop { last_assistant_message: output("Done."), background_tasks: Vec::new(), session_crons: Vec::new() }),
            Event::StopFailure => sample!(StopFailure { error: "rate_limit", error_details: own("429"), last_assistant_message: own("API Error: 429") }),
            Event::Interrupt => sample!(Interrupt { source: own("user"), reason: own("user_cancel") }),
            Event::TaskCreated | Event::TaskCompleted => sample!(Task { id: "1", subject: "Write tests", description: own("Write tests") }),
            Event::TeammateIdle => sample!(TeammateIdle { teammate_name: "tester", team_name: "team" }),
            Event::PreCompact => sample!(PreCompact { trigger: CompactTrigger::Manual }),
            Event::PostCompact => sample!(PostCompact { trigger: CompactTrigger::Manual, compact_summary: "The README was tidied up." }),
            Event::PreModelSwitch | Event::PostModelSwitch => sample!(ModelSwitch { from_model: own(MODEL), to_model: "claude-opus-4-5", requested_model: own("opus"), source: own("command") }),
            Event::Notification => sample!(Notification { notification_type: "idle_prompt", message: "Claude is waiting for your input" }),
            Event::MessageDisplay => sample!(MessageDisplay { turn_id: "1", message_id: "msg_01", is_final: true, delta: "Done." }),
            Event::ConfigChange => sample!(ConfigChange { source: "project_settings", file_path: cwd.join(".claude/settings.json") }),
            Event::CwdChanged => sample!(CwdChanged { old_cwd: home, new_cwd: cwd }),
            Event::FileChanged => sample!(FileChanged { file_path: cwd.join(".env"), change: "change" }),
            Event::DirectoryAdded => sample!(DirectoryAdded { directory: cwd, source: "slash_command" }),
            Event::WorktreeCreate => sample!(WorktreeCreate { name: "feature" }),
            Event::WorktreeRemove => sample!(WorktreeRemove { worktree_path: cwd.join(".claude/worktrees/feature") }),
            Event::Elicitation => sample!(Elicitation { mcp_server_name: "notes", message: "Which notebook?", mode: own("form") }),
            Event::ElicitationResult => sample!(ElicitationResult { mcp_server_name: "notes", action: "accept", content: json!({}), mode: own("form") }),
            _ => Input::new(),
        }
    }
}

/// The `tool_response` of a call that succeeded and printed `output`. It changes no file.
fn tool_response(call: &ToolCall, output: &str) -> Value {
    let view = View::new(&call.name, &object(call.input.clone()), Value::Null);
    let field = |name| text(&view.input, name);
    let mut change = FileChange::of_file(field("file_path").into());
    match call.name.as_str() {
        "Write" => response::write(&view, Some(&change)),
        "Edit" => {
            let before = change.before.get_or_insert_with(|| field("old_string").to_owned());
            let count = if call.input["replace_all"] == true { usize::MAX } else { 1 };
            change.after = Some(before.replacen(field("old_string"), field("new_string"), count));
            response::edit(&view, Some(&change))
        }
        "Read" => response::read(
            &view,
            change.before.as_deref().filter(|_| output.is_empty()).unwrap_or(output),
        ),
        "Bash" => response::bash(output, false),
        "Grep" => response::grep(&[], output),
        "Glob" => response::glob(&output.lines().map(Value::from).collect::<Vec<_>>(), false, 0),
        "WebFetch" => response::web_fetch(&view, output, None, 0),
        "WebSearch" => response::web_search(&view, output, 0),
        "Skill" => response::skill(&view),
        "TodoWrite" => json!({"oldTodos": [], "newTodos": call.input["todos"]}),
        "Agent" | "Task" => json!({
            "status": "completed", "prompt": field("prompt"), "agentId": "agent",
            "agentType": field("subagent_type"), "content": text_blocks(output),
        }),
        _ => text_blocks(output).into(),
    }
}

/// JSON Merge Patch.
fn overlay(base: &mut Value, patch: Value) {
    match (base, patch) {
        (Value::Object(base), Value::Object(patch)) => {
            for (key, value) in patch {
                if value.is_null() {
                    base.shift_remove(&key);
                } else {
                    overlay(base.entry(key).or_insert(Value::Null), value);
                }
            }
        }
        (base, patch) => *base = patch,
    }
}

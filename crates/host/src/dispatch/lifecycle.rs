//! What each of a host's moments means in Claude Code's events. Tool calls have modules of their own.

use std::path::{Path, PathBuf};
use std::time::Duration;

use hookrig_engine::cancel::Interrupted;
use hookrig_engine::lock;
use hookrig_engine::merge::Context;
use hookrig_protocol::events::{self, CompactTrigger, SetupTrigger, StartSource};

use super::Dispatch;
use crate::payload::fields;
use crate::wire::{
    Command, CompactionDecision, ContextUsage, Decision, HostEvent, Reply, Started, Stopping,
};

/// How long Claude Code leaves a question, and the prompt, unattended before it notifies.
const APPROVAL_DELAY: Duration = Duration::from_secs(6);
const IDLE_DELAY: Duration = Duration::from_mins(1);

impl Dispatch<'_> {
    #[expect(clippy::too_many_lines, reason = "one match, so that no event can be forgotten")]
    pub(super) fn handle(&mut self, event: HostEvent) -> Reply {
        self.tool = event.call().map(|call| call.name.clone());
        match event {
            HostEvent::SessionStart { source, setup, existing_context, usage } => {
                self.known_context = existing_context;
                return Reply::Started(self.session_start(source, setup, usage));
            }
            HostEvent::Prompt { text, command } => {
                return Reply::Decision(self.prompt(&text, command));
            }
            HostEvent::Expand(invocation) => return Reply::Expansion(self.expand(&invocation)),
            HostEvent::ToolCall { call, ahead, is_wrapped, saved } => {
                return Reply::Call(self.tool_call(&call, &ahead, is_wrapped, saved));
            }
            HostEvent::PermissionRequest { call, saved } => {
                return Reply::Permission(self.permission_request(&call, saved));
            }
            HostEvent::ToolResult { call, result, saved } => {
                return Reply::Output(self.tool_result(&call, &result, saved));
            }
            HostEvent::Stop(stopping) | HostEvent::SubagentStop(stopping) => {
                return Reply::Decision(self.stop(stopping));
            }
            HostEvent::PreCompact { automatic, instructions } => {
                let merged = self.fire(fields!(events::PreCompact {
                    trigger: trigger(automatic),
                    custom_instructions: instructions
                }));
                return Reply::Compaction(match Decision::of(&merged) {
                    Decision::Block { reason } => CompactionDecision::Block { reason },
                    Decision::Proceed => {
                        CompactionDecision::Proceed { instructions: merged.instructions }
                    }
                });
            }
            HostEvent::ConfigChange { path, source } => {
                let merged =
                    self.fire(fields!(events::ConfigChange { source: source, file_path: path }));
                return Reply::Decision(Decision::of(&merged));
            }
            HostEvent::SessionEnd { reason } => {
                drop(self.fire(fields!(events::SessionEnd { reason: reason })))
            }
            HostEvent::InstructionsLoaded { files, reason } => {
                self.instructions_loaded(files, &reason)
            }
            HostEvent::ToolBatch { calls } => self.tool_batch(calls),
            HostEvent::PermissionDenied { call, reason } => self.permission_denied(&call, &reason),
            HostEvent::ApprovalWaiting { call } => {
                let names = self.host.names_of(&call);
                let message = format!(
                    "Claude needs your permission to use {}",
                    names.first().unwrap_or(&call.name)
                );
                self.notify_after(APPROVAL_DELAY, "permission_prompt", &message);
            }
            HostEvent::Idle => {
                self.notify_after(IDLE_DELAY, "idle_prompt", "Claude is waiting for your input")
            }
            HostEvent::StopFailure { status, message } => {
                self.fire(fields!(events::StopFailure {
                    error: error_kind(status),
                    error_details: message.clone(),
                    last_assistant_message: message
                }));
            }
            HostEvent::Interrupt => {
                self.fire(fields!(events::Interrupt {
                    source: "user".to_owned(),
                    reason: "user_cancel".to_owned()
                }));
            }
            HostEvent::SubagentStart => drop(self.fire(events::SubagentStart::default())),
            HostEvent::PostCompact { automatic, summary, unused_instructions } => {
                let texts = unused_instructions.into_iter().flatten();
                let context: Vec<_> = texts.map(Context::from_host).collect();
                self.add_context(hookrig_protocol::Event::PreCompact, &context);
                self.session_start(StartSource::Compact, None, None);
                self.fire(fields!(events::PostCompact {
                    trigger: trigger(automatic),
                    compact_summary: summary
                }));
            }
            HostEvent::ModelSwitch { from, to, usage } => {
                let cost = usage.and_then(ContextUsage::cache_write_usd);
                let switch = fields!(events::ModelSwitch {
                    from_model: from,
                    to_model: &to,
                    requested_model: to,
                    source: "command".to_owned(),
                    context_tokens: usage.map(|usage| u64::from(usage.tokens)),
                    pricing: cost.is_some().then(|| "catalog".to_owned()),
                    estimated_cache_write_usd: cost,
                });
                self.fire(fields!(events::PostModelSwitch { switch: switch }));
            }
            HostEvent::CwdChange { from, to } => {
                drop(self.fire(fields!(events::CwdChanged { old_cwd: from, new_cwd: to })))
            }
            HostEvent::FileChange { path, change } => self.file_change(&path, change),
            // The server has dealt with these.
            HostEvent::SkillLoaded
            | HostEvent::SlashCommand { .. }
            | HostEvent::HooksCommand { .. } => {}
        }
        Reply::None
    }

    fn session_start(
        &mut self,
        source: StartSource,
        setup: Option<SetupTrigger>,
        usage: Option<ContextUsage>,
    ) -> Started {
        if let Some(trigger) = setup {
            self.fire(fields!(events::Setup { trigger: trigger }));
        }
        let usage = usage.filter(|_| matches!(source, StartSource::Resume | StartSource::Fork));
        let merged = self.fire(fields!(events::SessionStart {
            source: source,
            seconds_since_last_response: usage.map(|usage| u64::from(usage.seconds_since_answer)),
            context_tokens: usage.map(|usage| u64::from(usage.tokens)),
            estimated_cache_write_usd: usage.and_then(ContextUsage::cache_write_usd),
        }));
        Started { initial_message: merged.initial_user_message }
    }

    fn instructions_loaded(&mut self, files: Vec<PathBuf>, reason: &str) {
        let claude = &self.context.discovery.places.claude;
        for file in files {
            let is_the_users =
                file.starts_with(claude) || file.starts_with(self.host.user_folder());
            let kind = match file.to_string_lossy().ends_with(".local.md") {
                _ if is_the_users => "User",
                true => "Local",
                false => "Project",
            };
            self.fire(fields!(events::InstructionsLoaded {
                file_path: file,
                memory_type: kind,
                load_reason: reason
            }));
        }
    }

    fn prompt(&mut self, text: &str, command: Option<Command>) -> Decision {
        let decision = Decision::of(&self.fire(fields!(events::UserPromptSubmit { prompt: text })));
        let (Decision::Proceed, Some(Command { name, args, origin })) = (&decision, command) else {
            return decision;
        };
        let source = match origin.as_str() {
            "user" => "userSettings",
            "project" => "projectSettings",
            other => other,
        };
        let qualified = || self.host.qualified_command(&name, self.context.configuration);
        let qualified = (origin == "plugin").then(qualified);
        let mut fired = self.event(fields!(events::UserPromptExpansion {
            expansion_type: if origin == "mcp" { "mcp_prompt" } else { "slash_command" },
            command_name: qualified.flatten().unwrap_or_else(|| name.clone()),
            command_args: args,
            command_source: source.to_owned(),
            prompt: text,
        }));
        fired.aliases.push(name);
        Decision::of(&self.fire_event(&fired))
    }

    fn stop(&mut self, Stopping { last_message, background_tasks }: Stopping) -> Decision {
        let session = self.context.session;
        let is_active = lock(self.context.state).stop_hook_active(session);
        let mut fields = crate::payload::EventFields::from(fields!(events::Stop {
            stop_hook_active: is_active,
            last_assistant_message: last_message,
            background_tasks: background_tasks,
            session_crons: Vec::new(),
        }));
        if session.agent.is_some() {
            // It has Stop's fields, and the session adds the subagent's.
            fields.0 = hookrig_protocol::Event::SubagentStop;
        }
        Decision::of(&self.fire(fields))
    }

    fn file_change(&mut self, path: &Path, change: String) {
        let mut fired =
            self.event(fields!(events::FileChanged { file_path: path, change: change }));
        let relative = path.strip_prefix(&self.context.session.workspace).ok();
        fired.aliases.extend(relative.map(|relative| relative.to_string_lossy().into_owned()));
        self.fire_event(&fired);
    }

    /// Fires Notification, unless the extension cancels the request first because the user is back.
    fn notify_after(&mut self, delay: Duration, kind: &str, message: &str) {
        let (discovery, session_end) = (self.context.discovery, self.context.session_end.clone());
        // Once the hooks have started, the user's return is no reason to end them.
        let wait = std::mem::replace(&mut self.context.cancel, self.context.agent_end.clone());
        let end_wait = wait.clone();
        let _listening = session_end.on_cancel(move || end_wait.cancel());
        let stays_unattended = || wait.wait_for::<()>(delay, drop) == Err(Interrupted::TimedOut);
        if discovery.approximate || (self.is_interactive && stays_unattended()) {
            self.fire(fields!(events::Notification { notification_type: kind, message: message }));
        }
    }
}

fn trigger(automatic: bool) -> CompactTrigger {
    if automatic { CompactTrigger::Auto } else { CompactTrigger::Manual }
}

fn error_kind(status: Option<u16>) -> &'static str {
    match status {
        Some(401 | 403) => "authentication_failed",
        Some(402) => "billing_error",
        Some(404) => "model_not_found",
        Some(429) => "rate_limit",
        Some(529) => "overloaded",
        Some(400..500) => "invalid_request",
        Some(500..) => "server_error",
        _ => "unknown",
    }
}

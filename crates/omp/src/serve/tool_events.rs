//! The events around a tool call.

use std::time::Duration;

use hookrig_engine::answer::Decision;
use hookrig_engine::merge::{Context, Merged, stronger};
use hookrig_engine::select::{could_match, matching};
use hookrig_engine::text::{printable, shortened};
use hookrig_protocol::Event;
use serde_json::{Value, json};

use super::exchange::Exchange;
use crate::tools::{self, Input, Response, Surroundings, Translation, View};
use crate::wire::{BatchCall, Call, Errand, Question, ToolResult};
use crate::wording;

const PREVIEW_TIMEOUT: Duration = Duration::from_mins(1);
const AFTER_EVENTS: [Event; 2] = [Event::PostToolUse, Event::PostToolUseFailure];
const TASK_EVENTS: [Event; 2] = [Event::TaskCreated, Event::TaskCompleted];
/// How much of a call's input the ask dialog shows.
const INPUT_SHOWN: usize = 2000;

impl Exchange<'_> {
    pub fn tool_call(&mut self, call: &Call) {
        self.review();
        self.tool = Some(call.name.clone());
        let names = tools::names_of(call);
        let (guarded, followed) =
            (self.has_hooks(&[Event::PreToolUse], &names), self.has_hooks(&AFTER_EVENTS, &names));
        let tracks_tasks = call.name == "todo" && self.has_hooks(&TASK_EVENTS, &names);
        if !guarded && !followed && !tracks_tasks {
            let all_names = tools::names_of_tool(call);
            if !self.has_hooks(&[Event::PreToolUse, AFTER_EVENTS[0], AFTER_EVENTS[1]], &all_names) {
                self.effects.quiet_since = Some(self.snapshot.generation);
            }
            return;
        }
        self.with_surroundings(|exchange, surroundings| {
            let translation = match Translation::before(call, surroundings) {
                Ok(translation) => translation,
                Err(why) if guarded => {
                    return exchange.effects.block =
                        Some(format!("Hooks cannot judge this call: {why}"));
                }
                Err(why) => {
                    return exchange
                        .warn(&format!("hooks will not hear of this {} call: {why}", call.name));
                }
            };
            exchange.judge(Event::PreToolUse, call, &translation, surroundings);
            if exchange.effects.block.is_none() && tracks_tasks {
                exchange.judge_tasks(call);
            }
            if exchange.effects.block.is_none() && followed {
                let rewritten =
                    exchange.effects.input.clone().map(|input| Call { input, ..call.clone() });
                let anew = rewritten
                    .as_ref()
                    .and_then(|call| Translation::before(call, surroundings).ok());
                exchange.effects.memo = json!(anew.unwrap_or(translation).into_memo());
            }
        });
    }

    pub fn permission_request(&mut self, call: &Call) {
        self.tool = Some(call.name.clone());
        if self.has_hooks(&[Event::PermissionRequest], &tools::names_of(call)) {
            // A call that cannot be translated is left to the user.
            self.with_surroundings(|exchange, surroundings| {
                if let Ok(translation) = Translation::before(call, surroundings) {
                    exchange.judge(Event::PermissionRequest, call, &translation, surroundings);
                }
            });
        }
    }

    pub fn permission_denied(&mut self, call: &Call, reason: &str) {
        self.tool = Some(call.name.clone());
        let view =
            Translation::in_brief(call, &self.session.cwd, &self.snapshot.discovery.places.home);
        if self
            .fire_for_view(Event::PermissionDenied, call, &view, None, json!({"reason": reason}))
            .retry
        {
            let text = wording::RETRY.to_owned();
            self.add_context(Event::PermissionDenied, &[Context::from_host(text)]);
        }
    }

    pub fn tool_result(&mut self, call: &Call, result: &ToolResult, memo: Value) {
        self.tool = Some(call.name.clone());
        self.with_surroundings(|exchange, surroundings| {
            let translation = Translation::after(
                call,
                serde_json::from_value(memo).unwrap_or_default(),
                result,
                surroundings,
            );
            if translation.was_invalid(result) {
                return;
            }
            let mut outputs = Vec::new();
            for (index, view) in translation.views.iter().enumerate() {
                let (event, mut fields) = match translation.response(index, result) {
                    Response::Success(response) => {
                        (Event::PostToolUse, json!({"tool_response": response}))
                    }
                    Response::Failure(error) => (
                        Event::PostToolUseFailure,
                        json!({"error": error, "is_interrupt": result.interrupted}),
                    ),
                };
                fields["duration_ms"] = result.duration_ms.into();
                let written = translation.written_file(index);
                let merged = exchange.fire_for_view(event, call, view, translation.alias(), fields);
                if let Some((path, _)) =
                    written.filter(|it| translation.written_file(index).as_ref() != Some(it))
                {
                    exchange.add_context(event, &[Context::from_host(wording::rewritten(path))]);
                }
                exchange.halt_if_asked(event, &merged);
                let replaced = merged
                    .updated_outputs
                    .iter()
                    .find_map(|output| translation.render(index, output, result));
                outputs.push(replaced);
            }
            if outputs.iter().any(Option::is_some) {
                // OMP has one result for all views, so the untouched ones are spelt out again.
                let content = outputs.into_iter().enumerate().flat_map(|(index, replaced)| {
                    replaced
                        .unwrap_or_else(|| translation.render_beside_a_replacement(index, result))
                });
                exchange.effects.output = Some(content.collect());
            }
        });
    }

    pub fn tool_batch(&mut self, calls: &[BatchCall]) {
        let describe = |BatchCall { call, text }: &BatchCall| {
            let view = Translation::in_brief(
                call,
                &self.session.cwd,
                &self.snapshot.discovery.places.home,
            );
            json!({"tool_name": view.name, "tool_input": view.input, "tool_use_id": call.id, "tool_response": text})
        };
        let fields = json!({"tool_calls": calls.iter().map(describe).collect::<Vec<_>>()});
        let merged = self.fire(Event::PostToolBatch, fields);
        if let Some(reason) = merged.block_reason().or(merged.halt.as_deref()) {
            self.halt(Event::PostToolBatch, reason);
        }
    }

    /// Fires `event` for each view, and makes one decision for OMP's call.
    fn judge(
        &mut self,
        event: Event,
        call: &Call,
        translation: &Translation<'_>,
        surroundings: Surroundings<'_>,
    ) {
        let mut decision = None;
        let mut all_allowed = !translation.views.is_empty();
        let mut inputs: Vec<Input> = Vec::new();
        for view in &translation.views {
            let fields = if event == Event::PermissionRequest {
                json!({"permission_suggestions": []})
            } else {
                json!({})
            };
            let merged = self.fire_for_view(event, call, view, translation.alias(), fields);
            self.halt_if_asked(event, &merged);
            all_allowed &= merged.decision == Some(Decision::Allow);
            decision = stronger(event, decision, merged.decision);
            inputs.push(merged.updated_input.unwrap_or_else(|| view.input.clone()));
        }
        match decision {
            Some(Decision::Block(reason)) => return self.effects.block = Some(reason),
            // A guard that was ended has not said yes.
            _ if self.cancel.is_cancelled() => {
                return self.effects.block = Some("The call was interrupted.".to_owned());
            }
            Some(Decision::Defer) if !self.snapshot.discovery.host.interactive => {
                self.halt(event, "it deferred a tool call");
                return self.effects.block = Some("A hook deferred this call.".to_owned());
            }
            Some(Decision::Ask(reason)) => self.ask(&reason, &translation.views, &inputs),
            _ => self.effects.approve = all_allowed,
        }
        if translation.views.iter().zip(&inputs).any(|(view, input)| view.input != *input) {
            match translation.rewrite(&inputs, surroundings) {
                Ok(input) => self.effects.input = Some(input),
                Err(why) => {
                    self.effects.block =
                        Some(format!("A {event} hook changed this call's input, and {why}"))
                }
            }
            if translation
                .views
                .iter()
                .zip(&inputs)
                .any(|(view, input)| view.name == "Agent" && input.contains_key("model"))
            {
                self.warn("a hook chose a subagent's model, which OMP takes only from task.agentModelOverrides.");
            }
        }
    }

    fn ask(&mut self, reason: &str, views: &[View], inputs: &[Input]) {
        let reason = if reason.is_empty() { "A hook wants this call confirmed." } else { reason };
        if !self.snapshot.discovery.host.interactive {
            return self.effects.block =
                Some(format!("{reason}\n(There is no user here to confirm the call.)"));
        }
        let gist = |input: &Input| {
            let main = ["command", "file_path", "url"]
                .iter()
                .find_map(|field| input.get(*field)?.as_str());
            main.map_or_else(|| Value::from(input.clone()).to_string(), str::to_owned)
        };
        let calls = inputs.iter().map(gist).collect::<Vec<_>>().join("\n");
        self.effects.ask = Some(Question {
            title: printable(&format!("Allow this {} call?", views[0].name)).into_owned(),
            message: printable(&format!("{reason}\n\n{}", shortened(&calls, INPUT_SHOWN)))
                .into_owned(),
            refusal: format!("The user refused this call. A hook had asked them: {reason}"),
        });
    }

    fn judge_tasks(&mut self, call: &Call) {
        let Some(change) = &call.todos else { return };
        let mut reasons = Vec::new();
        for (index, todo) in change.after.iter().enumerate() {
            let before = change.before.iter().find(|before| before.content == todo.content);
            let event = match before {
                None => Event::TaskCreated,
                Some(before) if before.status != "completed" && todo.status == "completed" => {
                    Event::TaskCompleted
                }
                Some(_) => continue,
            };
            let fields = json!({"task_id": (index + 1).to_string(), "task_subject": todo.content, "task_description": todo.content});
            let merged = self.fire(event, fields);
            self.halt_if_asked(event, &merged);
            reasons.extend(
                merged.block_reason().map(|reason| format!("{:?}: {reason}", todo.content)),
            );
        }
        if !reasons.is_empty() {
            self.effects.block = Some(format!("The list is unchanged.\n{}", reasons.join("\n")));
        }
    }

    fn fire_for_view(
        &mut self,
        event: Event,
        call: &Call,
        view: &View,
        alias: Option<&str>,
        own: Value,
    ) -> Merged {
        let mut fields =
            json!({"tool_name": view.name, "tool_input": view.input, "tool_use_id": call.id});
        if let Some(mcp) = &call.mcp {
            fields["mcp_server"] = json!({"name": mcp.server, "source": mcp.source});
        }
        if let Some(cwd) = &view.cwd {
            fields["cwd"] = json!(cwd);
        }
        if let (Value::Object(fields), Value::Object(own)) = (&mut fields, own) {
            fields.extend(own);
        }
        let mut occasion = self.occasion(event, fields);
        occasion.aliases.extend(alias.map(str::to_owned));
        let merged = self.run(&occasion);
        self.add_context(event, &merged.context);
        merged
    }

    fn has_hooks(&self, events: &[Event], names: &[String]) -> bool {
        let names: Vec<_> = names.iter().map(String::as_str).collect();
        events.iter().any(|event| {
            let hooks = matching(&self.snapshot.configuration, *event, &names);
            hooks.iter().any(|hook| could_match(hook, &names))
        })
    }

    fn with_surroundings(&mut self, work: impl FnOnce(&mut Self, Surroundings<'_>)) {
        let (server, id, cancel, session) = (self.server, self.id, self.cancel, self.session);
        let ask_host = |errand: Errand| {
            let done = server.link.errand(Some(id), errand, PREVIEW_TIMEOUT, cancel);
            done.unwrap_or_else(|_| Err("OMP gave no preview in time".to_owned()))
        };
        let home = self.snapshot.discovery.places.home.clone();
        work(self, Surroundings { cwd: &session.cwd, home: &home, ask_host: &ask_host });
    }
}

//! The events before a tool call: PreToolUse, the task events, and those around its approval.

use std::cell::LazyCell;
use std::sync::Arc;
use std::time::Duration;

use hookrig_engine::answer::Decision;
use hookrig_engine::merge::stronger;
use hookrig_files::text::{printable, sha256};
use hookrig_protocol::{Event, ToolCall, events};
use serde_json::{Value, json};

use super::Dispatch;
use super::forms::HooksRun;
use super::saved_call::{Fingerprint, SavedCall};
use super::tool_result::AFTER_EVENTS;
use crate::interface::question;
use crate::payload::fields;
use crate::tools::input::Input;
use crate::tools::{CallContext, Gap, Rewrite, Translated, Translation, View};
use crate::wire::{Call, CallDecision, Clearance, HostRequest, PermissionDecision, Question};
use crate::wording;

const PREVIEW_TIMEOUT: Duration = Duration::from_mins(1);

/// What hooks have said of a call that none of them blocks.
struct Judgement {
    /// The host's new input, if they changed it.
    input: Option<Input>,
    approval: Approval,
}

enum Approval {
    /// The agent's own rules decide whether the user is asked.
    Undecided,
    Given,
    Ask(Question),
}

impl<'d> Dispatch<'d> {
    pub(super) fn tool_call(
        &mut self,
        call: &Call,
        ahead: &[String],
        is_wrapped: bool,
        saved: Value,
    ) -> CallDecision {
        let (host, saved) = (self.host, SavedCall::read(saved));
        if saved.has_judged(call, host) {
            return CallDecision::Proceed(clearance(None, &saved));
        }
        let names = host.names_of(call);
        let is_guarded =
            self.has_hooks(&[Event::PreToolUse], &names) || self.has_guard_rules(&names);
        // Like Claude Code, show a guard what the step's earlier calls have done.
        if is_guarded
            && ahead.iter().any(|earlier| {
                !host.runs_in_parallel(earlier) || !host.runs_in_parallel(&call.name)
            })
        {
            return CallDecision::Postpone;
        }
        let has_after_hooks = self.has_hooks(&AFTER_EVENTS, &names);
        let is_filtered = self.filters_results(&names);
        let wants_result =
            has_after_hooks || is_filtered || (host.may_quote_a_file(call) && self.may_mask());
        let tracks_tasks = call.todos.is_some()
            && self.has_hooks(&[Event::TaskCreated, Event::TaskCompleted], &names);
        if !is_guarded && !wants_result && !tracks_tasks {
            return self.pass_unjudged(call);
        }
        let judged = self.with_call_context(|dispatch, context| {
            let translation = match host.translate_call(call, context) {
                Ok(translation) => translation,
                Err(why) if is_guarded => {
                    return Err(format!("Hooks cannot judge this call: {why}"));
                }
                Err(_) if !has_after_hooks => host.translate_input(call, context),
                Err(why) => {
                    dispatch
                        .warn(&format!("hooks will not hear of this {} call: {why}", call.name));
                    return Ok(CallDecision::Proceed(Clearance::default()));
                }
            };
            let by_hooks = dispatch.judge(Event::PreToolUse, call, &*translation, context)?;
            dispatch.judge_at_original_paths(call, &*translation)?;
            let Judgement { input, approval } =
                dispatch.apply_guard_rules(call, &*translation, by_hooks, context)?;
            dispatch.judge_tasks(call)?;
            dispatch.warn_of_gaps(call, translation.gaps());

            let rewritten = input.clone().map(|input| Call { input, ..call.clone() });
            let save = || {
                let anew =
                    rewritten.as_ref().and_then(|call| host.translate_call(call, context).ok());
                anew.as_deref().unwrap_or(&*translation).save()
            };
            let approved = !matches!(approval, Approval::Undecided);
            let judged = (approved || is_wrapped)
                .then(|| Fingerprint::of(rewritten.as_ref().unwrap_or(call), host));
            let then = clearance(
                input,
                &SavedCall { before: wants_result.then(save), judged, approved, is_filtered },
            );
            Ok(match approval {
                Approval::Ask(question) => CallDecision::Ask { question, then },
                _ => CallDecision::Proceed(then),
            })
        });
        judged.unwrap_or_else(|reason| CallDecision::Block { reason })
    }

    /// Puts the call, as hooks have left it, to the deny and ask rules, which no hook's allow lifts.
    fn apply_guard_rules(
        &mut self,
        call: &Call,
        translation: &dyn Translation,
        by_hooks: Judgement,
        context: CallContext<'_>,
    ) -> Result<Judgement, String> {
        let rewritten = by_hooks.input.clone().map(|input| Call { input, ..call.clone() });
        let call = rewritten.as_ref().unwrap_or(call);
        if !self.has_guard_rules(&self.host.names_of(call)) {
            return Ok(by_hooks);
        }
        let anew =
            rewritten.as_ref().map(|call| self.translate_for_rules(call, context)).transpose()?;
        let translation = anew.as_deref().unwrap_or(translation);
        let Some(reason) = self.check_guard_rules(call, translation)? else { return Ok(by_hooks) };
        if let Approval::Ask(mut question) = by_hooks.approval {
            question.message = format!("{reason}\n{}", question.message);
            question.sections.reason = format!("{}\n{reason}", question.sections.reason);
            return Ok(Judgement { approval: Approval::Ask(question), ..by_hooks });
        }
        if let Some(answer) = self.ask_permission_hooks(call, translation, context)? {
            return Ok(Judgement { input: answer.input.or(by_hooks.input), ..answer });
        }
        let inputs: Vec<_> = translation.views().iter().map(|view| view.input.clone()).collect();
        let question = Question {
            refusal: format!("The user refused this call. {reason}"),
            ..self.question(&reason, translation.views(), &inputs)?
        };
        Ok(Judgement { approval: Approval::Ask(question), ..by_hooks })
    }

    /// Fires PermissionRequest, and gives its hooks' judgement if they allow the call. An input
    /// that they change must still pass the deny rules.
    fn ask_permission_hooks(
        &mut self,
        call: &Call,
        translation: &dyn Translation,
        context: CallContext<'_>,
    ) -> Result<Option<Judgement>, String> {
        let answer = self.judge(Event::PermissionRequest, call, translation, context)?;
        if let Some(input) = answer.input.clone() {
            let call = Call { input, ..call.clone() };
            if self.has_guard_rules(&self.host.names_of(&call)) {
                self.check_guard_rules(&call, &*self.translate_for_rules(&call, context)?)?;
            }
        }
        Ok(matches!(answer.approval, Approval::Given).then_some(answer))
    }

    fn translate_for_rules<'a>(
        &self,
        call: &'a Call,
        context: CallContext<'_>,
    ) -> Result<Translated<'a>, String> {
        self.host.translate_call(call, context).map_err(|why| {
            format!("Permission rules cannot judge this call as a hook changed it: {why}")
        })
    }

    /// Lets a call through that concerns no hook or rule, and says whether that holds for its whole tool.
    fn pass_unjudged(&mut self, call: &Call) -> CallDecision {
        let host = self.host;
        let gaps = host.gaps_of_tool(&call.name);
        let guards: Vec<_> = gaps.iter().flat_map(|gap| gap.guards).collect();
        let misses_guards = !guards.is_empty()
            && (self.has_hooks(&[Event::PreToolUse], &guards) || self.has_guard_rules(&guards));
        if misses_guards {
            self.warn_of_gaps(call, host.translate_input(call, self.bare_context()).gaps());
        }
        let names = host.names_of_tool(call, Event::PreToolUse);
        // The extension's list of unhooked tools is shared by sessions whose own rules differ.
        if misses_guards
            || self.context.discovery.has_session_guards
            || self.has_guard_rules(&names)
            || self.has_hooks(&[Event::PreToolUse], &names)
            || self.has_hooks(&AFTER_EVENTS, &host.names_of_tool(call, Event::PostToolUse))
            || (host.tool_may_quote_a_file(&call.name) && self.may_mask())
        {
            return CallDecision::Proceed(Clearance::default());
        }
        CallDecision::Unhooked { generation: self.context.generation }
    }

    pub(super) fn permission_request(&mut self, call: &Call, saved: Value) -> PermissionDecision {
        let (host, mut saved) = (self.host, SavedCall::read(saved));
        if saved.approves(call, host) {
            return PermissionDecision::Allow { input: None, saved: json!(saved) };
        }
        let names = host.names_of(call);
        if !self.has_hooks(&[Event::PermissionRequest], &names) && !self.has_rules(&names) {
            return PermissionDecision::Ask;
        }
        // A call that cannot be translated is left to the user.
        let judged = self.with_call_context(|dispatch, context| {
            let Ok(translation) = host.translate_call(call, context) else { return Ok(None) };
            // Another extension may have changed the input since the deny and ask rules saw it.
            let must_ask = dispatch.check_guard_rules(call, &*translation)?.is_some();
            if !must_ask && dispatch.rules_allow(call, &*translation) {
                return Ok(Some(Judgement { input: None, approval: Approval::Given }));
            }
            dispatch.ask_permission_hooks(call, &*translation, context)
        });
        match judged {
            Err(reason) => PermissionDecision::Block { reason },
            Ok(Some(Judgement { input, .. })) => {
                let allowed =
                    Call { input: input.as_ref().unwrap_or(&call.input).clone(), ..call.clone() };
                (saved.judged, saved.approved) = (Some(Fingerprint::of(&allowed, host)), true);
                PermissionDecision::Allow { input, saved: json!(saved) }
            }
            Ok(None) => PermissionDecision::Ask,
        }
    }

    pub(super) fn permission_denied(&mut self, call: &Call, reason: &str) {
        self.with_call_context(|dispatch, context| {
            let translation = dispatch.host.translate_input(call, context);
            let describe = |_: &View, call: ToolCall| {
                fields!(events::PermissionDenied { call: call, reason: reason }).into()
            };
            if translation.views().is_empty() {
                return;
            }
            let mut hooks_run = HooksRun::new(call, &*translation, 0);
            for form in translation.forms(0) {
                dispatch.fire_form(
                    &[Event::PermissionDenied],
                    call,
                    &form,
                    &mut hooks_run,
                    describe,
                );
            }
        });
    }

    /// Fires `event` for each part, and makes one decision for the host's call. Fails with the
    /// reason to block it.
    fn judge(
        &mut self,
        event: Event,
        call: &Call,
        translation: &dyn Translation,
        context: CallContext<'_>,
    ) -> Result<Judgement, String> {
        let mut decision = None;
        let (mut allowed, mut is_allowed_whole) = (vec![false; translation.views().len()], false);
        let mut new_inputs: Vec<Option<Input>> = vec![None; translation.views().len()];
        let (mut whole_input, mut rule_updates) = (Ok(None), Vec::new());
        let describe = |_: &View, call: ToolCall| match event {
            Event::PermissionRequest => fields!(events::PermissionRequest {
                call: call,
                permission_suggestions: Vec::new()
            })
            .into(),
            _ => fields!(events::PreToolUse { call: call }).into(),
        };
        for (index, input) in new_inputs.iter_mut().enumerate() {
            let mut hooks_run = HooksRun::new(call, translation, index);
            for form in translation.forms(index) {
                let answers = self.fire_form(&[event], call, &form, &mut hooks_run, describe);
                if !form.is_partial
                    && answers.iter().all(|merged| merged.decision == Some(Decision::Allow))
                {
                    allowed[index] = true;
                    is_allowed_whole |=
                        form.views.iter().all(|view| translation.is_untranslated(view));
                }
                for (view, merged) in form.views.iter().zip(answers) {
                    decision = stronger(event, decision, merged.decision);
                    rule_updates.extend(merged.updated_permissions);
                    let updated = merged.updated_input.filter(|updated| *updated != view.input);
                    match updated
                        .map(|updated| translation.take_updated_input(index, view, updated))
                    {
                        Some(Ok(Rewrite::Part(new))) => *input = Some(new),
                        Some(Ok(Rewrite::Whole(new))) => {
                            whole_input = whole_input.map(|_| Some(new))
                        }
                        Some(Err(why)) => whole_input = Err(why),
                        None => {}
                    }
                }
            }
        }
        let views = translation.views();
        let parts = || views.iter().zip(&new_inputs);
        let inputs = LazyCell::new(|| {
            parts()
                .map(|(view, new)| new.as_ref().unwrap_or(&view.input).clone())
                .collect::<Vec<_>>()
        });
        let approval = match decision {
            Some(Decision::Block(reason)) => return Err(reason),
            // Escape killed the hooks before they answered, so the call must not run.
            _ if self.context.cancel.is_cancelled() => {
                return Err("The call was interrupted.".to_owned());
            }
            Some(Decision::Defer) if !self.is_interactive => {
                self.end_turn(event, "it deferred a tool call");
                return Err("A hook deferred this call.".to_owned());
            }
            Some(Decision::Ask(reason)) => Approval::Ask(self.question(&reason, views, &inputs)?),
            _ if is_allowed_whole || translation.is_covered_by(&allowed) => Approval::Given,
            _ => Approval::Undecided,
        };
        self.update_rules(&rule_updates);
        let has_new_parts =
            parts().any(|(view, new)| new.as_ref().is_some_and(|it| view.input != *it));
        if has_new_parts && let Some(warning) = translation.ignored_change(&inputs) {
            self.warn(warning);
        }
        let input = whole_input.and_then(|whole| match (whole, has_new_parts) {
            (Some(_), true) => {
                Err("another changed it in a way that cannot be combined".to_owned())
            }
            (None, true) => translation.rewrite(&inputs, context).map(Some),
            (whole, false) => Ok(whole),
        });
        let input =
            input.map_err(|why| format!("A {event} hook changed this call's input, and {why}"))?;
        Ok(Judgement { input, approval })
    }

    /// Fails with the reason to block the call, if nobody can be asked.
    fn question(&self, reason: &str, views: &[View], inputs: &[Input]) -> Result<Question, String> {
        let reason = if reason.is_empty() { "A hook wants this call confirmed." } else { reason };
        if !self.is_interactive {
            return Err(format!("{reason}\n(There is no user here to confirm the call.)"));
        }
        let runs = self.firings.iter().flat_map(|(_, runs)| runs);
        let (message, sections) =
            question::about_call(reason, runs, self.context.session.agent.as_ref(), inputs);
        Ok(Question {
            title: printable(&format!("Allow this {} call?", views[0].name)).into_owned(),
            message,
            sections,
            refusal: format!("The user refused this call. A hook had asked them: {reason}"),
        })
    }

    /// Fires TaskCreated and TaskCompleted for what the call changes in the list of tasks.
    fn judge_tasks(&mut self, call: &Call) -> Result<(), String> {
        let Some(change) = &call.todos else { return Ok(()) };
        let mut reasons = Vec::new();
        for (index, todo) in change.after.iter().enumerate() {
            let task = fields!(events::Task {
                id: (index + 1).to_string(),
                subject: &todo.content,
                description: todo.content.clone()
            });
            let merged = match change.before.iter().find(|before| before.content == todo.content) {
                None => self.fire(fields!(events::TaskCreated { task: task })),
                Some(before) if before.status != "completed" && todo.status == "completed" => {
                    self.fire(fields!(events::TaskCompleted { task: task }))
                }
                Some(_) => continue,
            };
            reasons.extend(merged.block_reason().map(str::to_owned));
        }
        if reasons.is_empty() { Ok(()) } else { Err(wording::tasks_refused(&reasons)) }
    }

    /// Warns of what guards do not see of a call, once a session.
    fn warn_of_gaps(&mut self, call: &Call, gaps: Vec<Gap>) {
        for gap in gaps {
            let flag = sha256(format!("{} {}", call.name, gap.what));
            if self.has_flag(&flag) {
                continue;
            }
            if let Some(warning) =
                self.host.gap_warning(&call.name, gap, self.context.configuration)
            {
                // If the flag cannot be set, the warning merely comes again.
                let _ = self.set_flag(&flag);
                self.warn(&warning.to_string());
            }
        }
    }

    pub(super) fn with_call_context<T>(
        &mut self,
        work: impl FnOnce(&mut Self, CallContext<'_>) -> T,
    ) -> T {
        let (responder, cancel) =
            (Arc::clone(&self.context.responder), self.context.cancel.clone());
        let host = self.host.name();
        let ask_host = |request| {
            let answer = responder.request(HostRequest::Own { request }, PREVIEW_TIMEOUT, &cancel);
            answer.unwrap_or_else(|_| Err(format!("{host} gave no preview in time")))
        };
        let (configuration, bare) = (Some(&**self.context.configuration), self.bare_context());
        work(self, CallContext { configuration, ask_host: &ask_host, ..bare })
    }

    pub(super) fn bare_context(&self) -> CallContext<'d> {
        CallContext::bare(&self.context.session.cwd, &self.context.discovery.places.home)
    }
}

fn clearance(input: Option<Input>, saved: &SavedCall) -> Clearance {
    Clearance {
        input,
        saved: json!(saved),
        wants_result: saved.before.is_some(),
        filters_result: saved.is_filtered,
        approved: saved.approved,
    }
}

//! The events after tool calls: PostToolUse, PostToolUseFailure and PostToolBatch.

use std::collections::HashSet;

use hookrig_engine::merge::Context;
use hookrig_protocol::{Event, ToolCall, events};
use serde_json::Value;

use super::Dispatch;
use super::forms::{HooksRun, tool_call};
use super::masking::{MASKED, MASKED_TOOLS};
use super::saved_call::SavedCall;
use crate::payload::fields;
use crate::tools::change::on_disk;
use crate::tools::input::{strings_in, text_blocks};
use crate::tools::{Response, Translation, View, full_output, part_id};
use crate::wire::{BatchCall, Call, Output, ToolResult};
use crate::wording;

pub const AFTER_EVENTS: [Event; 2] = [Event::PostToolUse, Event::PostToolUseFailure];

impl Dispatch<'_> {
    pub(super) fn tool_result(&mut self, call: &Call, result: &ToolResult, saved: Value) -> Output {
        let (host, before) = (self.host, SavedCall::read(saved).before);
        let translation = self.with_call_context(|_, context| {
            host.translate_result(call, before.unwrap_or_default(), result, context)
        });
        let parts = if translation.was_invalid(result) { 0 } else { translation.views().len() };
        // Hooks are shown the result without the denied files, so that none can bring them back.
        let mut current = result.clone();
        let is_filtered = self.filter_result(call, &*translation, &mut current);
        let mut replacements = Vec::new();
        for index in 0..parts {
            let is_replaced = self.report_part(call, &*translation, index, &mut current);
            replacements.push(is_replaced.then(|| current.content.clone()));
            if translation.has_separate_outputs() {
                current.content.clone_from(&result.content);
            }
        }
        let is_replaced = is_filtered || replacements.iter().any(Option::is_some);
        if is_replaced && translation.has_separate_outputs() {
            // The host has one result for all parts, so the untouched ones are spelt out again.
            let untouched = |index| render_untouched(&*translation, index, result);
            let parts = replacements.into_iter().enumerate();
            current.content =
                parts.flat_map(|(index, new)| new.unwrap_or_else(|| untouched(index))).collect();
        }
        let may_unmask = host.may_quote_a_file(call)
            && (0..translation.views().len().max(1))
                .any(|index| self.hides_lines_of(translation.written_file(index)));
        let cleaned = may_unmask.then(|| translation.without_quoted_lines(&current)).flatten();
        Output { content: cleaned.or(is_replaced.then_some(current.content)) }
    }

    /// Fires PostToolUse or PostToolUseFailure for one part. Tells whether a hook has replaced the
    /// content of `result`. Later hooks are shown the replacement, so they cannot undo a mask.
    fn report_part(
        &mut self,
        call: &Call,
        translation: &dyn Translation,
        index: usize,
        result: &mut ToolResult,
    ) -> bool {
        let written = translation.written_file(index).map(|path| (path, on_disk(path)));
        let (mut hooks_run, mut is_replaced) = (HooksRun::new(call, translation, index), false);
        let duration = u64::from(result.duration_ms);
        for form in translation.forms(index) {
            let describe =
                |view: &View, call: ToolCall| match translation.response(index, view, result) {
                    Response::Success(response) => fields!(events::PostToolUse {
                        call: call,
                        tool_response: response,
                        duration_ms: duration
                    })
                    .into(),
                    Response::Failure(error) => fields!(events::PostToolUseFailure {
                        call: call,
                        error: error,
                        is_interrupt: result.interrupted,
                        duration_ms: duration
                    })
                    .into(),
                };
            let answers = self.fire_form(&AFTER_EVENTS, call, &form, &mut hooks_run, describe);
            for (view, merged) in form.views.iter().zip(answers) {
                let outputs = &merged.updated_outputs;
                if outputs.iter().any(|output| masks(translation, index, view, output, result))
                    && let Err(error) = self.set_flag(MASKED)
                {
                    self.warn(&format!(
                        "the answer to an edit may show lines that a hook masked: {error}"
                    ));
                }
                if let Some(mut content) =
                    outputs.iter().find_map(|it| translation.render(view, it, result))
                {
                    // The host's file still holds what the hook took out, so later hooks do without.
                    if result.full_output.take().is_some() {
                        full_output::shorten(&mut content);
                    }
                    (result.content, is_replaced) = (content, true);
                }
            }
        }
        if let Some((path, _)) = written.filter(|(path, text)| on_disk(path) != *text) {
            let event =
                if result.is_error { Event::PostToolUseFailure } else { Event::PostToolUse };
            self.add_context(event, &[Context::from_host(wording::rewritten(path))]);
        }
        is_replaced
    }

    pub(super) fn tool_batch(&mut self, calls: Vec<BatchCall>) {
        let (host, context) = (self.host, self.bare_context());
        let finished = |BatchCall { call, text }| {
            let views = host.in_history(&call, context);
            let part = |(index, view)| {
                let call = tool_call(&call, view, part_id(&call.id, &views, index));
                fields!(events::FinishedCall { call: call, tool_response: text.clone() })
            };
            views.iter().enumerate().map(part).collect::<Vec<_>>()
        };
        self.fire(fields!(events::PostToolBatch {
            tool_calls: calls.into_iter().flat_map(finished).collect::<Vec<_>>()
        }));
    }
}

/// Whether a hook's `output` lacks a line of the file or the output that it was shown.
fn masks(
    translation: &dyn Translation,
    index: usize,
    view: &View,
    output: &Value,
    result: &ToolResult,
) -> bool {
    let Response::Success(shown) = translation.response(index, view, result) else { return false };
    let lines_of = |response: &Value| match response["originalFile"].as_str() {
        Some(file) => Some(file.to_owned()),
        None if MASKED_TOOLS.contains(&view.name.as_str()) => {
            Some(strings_in(&translation.render(view, response, result)?.into()))
        }
        None => None,
    };
    lines_of(&shown).zip(lines_of(output)).is_some_and(|(before, after)| {
        let kept: HashSet<_> = after.lines().collect();
        before.lines().any(|line| !kept.contains(line))
    })
}

/// What the model reads of the part at `index`, when a hook has replaced another's output.
fn render_untouched(
    translation: &dyn Translation,
    index: usize,
    result: &ToolResult,
) -> Vec<Value> {
    let view = &translation.views()[index];
    let blocks = match translation.response(index, view, result) {
        Response::Success(response) => translation.render(view, &response, result),
        Response::Failure(text) => Some(text_blocks(&text)),
    };
    // The host's whole result would bring back what the hook took out.
    let own = blocks.filter(|blocks| *blocks != text_blocks(&result.text()));
    own.unwrap_or_else(|| text_blocks(wording::LEFT_OUT))
}

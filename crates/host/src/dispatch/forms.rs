//! Runs the hooks of one part of a tool call, each on the first form that it matches.

use std::sync::Arc;

use hookrig_engine::hook::Hook;
use hookrig_engine::merge::Merged;
use hookrig_engine::select::{could_match, matching, names_tool, tool_subjects};
use hookrig_protocol::{Event, McpServer, ToolCall};
use serde_json::json;

use super::Dispatch;
use crate::payload::{EventFields, fields};
use crate::tools::{Form, Translation, View, part_id};
use crate::wire::Call;

/// The hooks that have been run for one part of a call.
pub struct HooksRun {
    /// The part's `tool_use_id`.
    id: String,
    hooks: Vec<Arc<Hook>>,
}

impl HooksRun {
    pub fn new(call: &Call, translation: &dyn Translation, index: usize) -> Self {
        Self { id: part_id(&call.id, translation.views(), index), hooks: Vec::new() }
    }
}

impl Dispatch<'_> {
    /// Whether some hook of these events could fire for a tool of one of these names.
    pub(super) fn has_hooks(&self, events: &[Event], names: &[impl AsRef<str>]) -> bool {
        let names: Vec<_> = names.iter().map(AsRef::as_ref).collect();
        events.iter().any(|event| {
            let hooks = matching(self.context.configuration, *event, &names);
            hooks.iter().any(|hook| could_match(hook, &names))
        })
    }

    /// Fires each view of a form, and skips the hooks that ran for an earlier form. `describe` builds
    /// the event, which is one of `events`.
    pub(super) fn fire_form(
        &mut self,
        events: &[Event],
        call: &Call,
        form: &Form<'_>,
        hooks_run: &mut HooksRun,
        describe: impl Fn(&View, ToolCall) -> EventFields,
    ) -> Vec<Merged> {
        let (configuration, earlier) = (self.context.configuration, hooks_run.hooks.len());
        let fire = |(index, view): (usize, &View)| {
            let subjects = tool_subjects(&view.name, form.alias.as_deref());
            let is_left_out = |hook: &Arc<Hook>| {
                let is_named = || subjects.iter().any(|name| names_tool(hook, name));
                let has_run = |other: &Arc<Hook>| {
                    Arc::ptr_eq(other, hook) || other.duplicate_key() == hook.duplicate_key()
                };
                (form.must_be_named && !is_named())
                    || hooks_run.hooks[..earlier].iter().any(has_run)
            };
            let candidates =
                events.iter().flat_map(|event| matching(configuration, *event, &subjects).to_vec());
            let (excluded, others): (Vec<_>, Vec<_>) = candidates.partition(is_left_out);
            // Most forms are for no hook, and their payload would be made for nothing.
            if others.is_empty() {
                return Merged::default();
            }
            let id = if index == 0 {
                hooks_run.id.clone()
            } else {
                format!("{}-{}", hooks_run.id, index + 1)
            };
            let mut fired = self.event(describe(view, without_input(call, view, id)));
            fired.payload["tool_input"] = view.input.clone().into();
            if let Some(cwd) = &view.cwd {
                fired.payload["cwd"] = json!(cwd);
            }
            fired.aliases.extend(form.alias.clone());
            fired.excluded = excluded;
            let firings_so_far = self.firings.len();
            let merged = self.fire_event(&fired);
            let runs = self.firings[firings_so_far..].iter().flat_map(|(_, runs)| runs);
            hooks_run.hooks.extend(runs.map(|run| Arc::clone(&run.hook)));
            merged
        };
        form.views.iter().enumerate().map(fire).collect()
    }
}

pub fn tool_call(call: &Call, view: &View, id: String) -> ToolCall {
    let mut whole = without_input(call, view, id);
    whole.input = view.input.clone().into();
    whole
}

/// Turning an event's fields into JSON copies them, so an input of any size is put in afterwards.
fn without_input(call: &Call, view: &View, id: String) -> ToolCall {
    let server = |mcp: &crate::wire::McpName| {
        fields!(McpServer { name: &mcp.server, source: mcp.source.clone() })
    };
    fields!(ToolCall {
        name: &view.name,
        input: json!({}),
        id: id,
        mcp_server: call.mcp.as_ref().map(server),
    })
}

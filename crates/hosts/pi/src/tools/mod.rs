//! Translates pi's tool calls into Claude Code's, and hooks' changes back.

mod edit;
mod paths;
mod results;
mod simple;
pub mod table;
mod translation;

use hookrig_engine::configuration::Configuration;
use hookrig_host::tools::{CallContext, Gap, Tools, Translated};
use hookrig_host::warning::Warning;
use hookrig_host::wire::{Call, ToolResult};
use hookrig_protocol::Event;
use serde_json::Value;

use self::edit::Plan;
use self::table::{Kind, READING_TOOLS, TABLE, row_of};
use self::translation::PiCall;
use crate::setup::Pi;

impl Tools for Pi {
    fn names_of(&self, call: &Call) -> Vec<String> {
        table::names_of(call)
    }

    fn names_of_tool(&self, call: &Call, _: Event) -> Vec<String> {
        table::names_of(call)
    }

    fn own_name<'a>(&self, claude_name: &'a str) -> &'a str {
        let row = TABLE.iter().find(|row| row.shown_as.contains(&claude_name));
        row.map_or(claude_name, |row| row.tool)
    }

    fn runs_in_parallel(&self, tool: &str) -> bool {
        READING_TOOLS.contains(&tool)
    }

    fn command_output<'a>(&self, text: &'a str) -> &'a str {
        results::output_of(text)
    }

    fn gaps_of_tool(&self, tool: &str) -> Vec<Gap> {
        table::gaps_of(tool)
    }

    fn gap_warning(&self, tool: &str, gap: Gap, configuration: &Configuration) -> Option<Warning> {
        let remedy = format!(
            "Add a PreToolUse hook with the matcher \"{tool}\", or start pi with --exclude-tools {tool}"
        );
        Some(Warning::general("tool-unguarded", gap.message(tool, None, configuration)?, remedy))
    }

    fn translate_call<'a>(
        &self,
        call: &'a Call,
        context: CallContext<'_>,
    ) -> Result<Translated<'a>, String> {
        let is_edit = row_of(&call.name).kind == Kind::Edit;
        let plan = if is_edit { Plan::new(&call.input, context)? } else { Plan::default() };
        Ok(Box::new(PiCall::new(call, plan, context)))
    }

    fn translate_result<'a>(
        &self,
        call: &'a Call,
        saved: Value,
        _: &ToolResult,
        context: CallContext<'_>,
    ) -> Translated<'a> {
        match serde_json::from_value(saved) {
            Ok(plan) => Box::new(PiCall::new(call, plan, context)),
            Err(_) => self.translate_input(call, context),
        }
    }

    fn translate_input<'a>(&self, call: &'a Call, context: CallContext<'_>) -> Translated<'a> {
        let context = CallContext { ask_host: &|_| Err(String::new()), ..context };
        let is_edit = row_of(&call.name).kind == Kind::Edit;
        let plan = if is_edit { Plan::as_written(&call.input, context) } else { Plan::default() };
        Box::new(PiCall::new(call, plan, context))
    }
}

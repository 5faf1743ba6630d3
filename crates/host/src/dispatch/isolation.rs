//! Guards the project against an isolated subagent, which works in a copy that is merged back.

use std::path::Path;

use hookrig_protocol::{Event, ToolCall, events};
use serde_json::json;

use super::Dispatch;
use super::forms::HooksRun;
use crate::payload::fields;
use crate::tools::input::text;
use crate::tools::{Translation, View};
use crate::wire::Call;

impl Dispatch<'_> {
    /// Shows guards each change once more, at the path where it will land. A script that compares
    /// paths with `CLAUDE_PROJECT_DIR` would not know the copy's. Only a block counts.
    pub(super) fn judge_at_original_paths(
        &mut self,
        call: &Call,
        translation: &dyn Translation,
    ) -> Result<(), String> {
        let anchors = self.anchors();
        let describe = |_: &View, call: ToolCall| fields!(events::PreToolUse { call: call }).into();
        let context_so_far = self.effects.context.len();
        for (index, view) in translation.views().iter().enumerate() {
            let original = anchors.original_of(Path::new(text(&view.input, "file_path")));
            let Some(original) = original.filter(|_| view.name != "Read") else { continue };
            let mut hooks_run = HooksRun::new(call, translation, index);
            for mut form in translation.forms(index) {
                for view in form.views.to_mut() {
                    let paths = view.input.iter_mut().filter(|(name, _)| name.ends_with("_path"));
                    paths.for_each(|(_, path)| *path = json!(original));
                }
                let answers =
                    self.fire_form(&[Event::PreToolUse], call, &form, &mut hooks_run, describe);
                self.effects.context.truncate(context_so_far);
                if let Some(reason) = answers.iter().find_map(|merged| merged.block_reason()) {
                    return Err(reason.to_owned());
                }
            }
        }
        Ok(())
    }
}

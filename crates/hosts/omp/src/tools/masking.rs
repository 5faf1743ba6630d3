//! Keeps what a hook has masked out of the answer to a later edit.
//!
//! Claude Code answers an edit with one sentence. OMP shows the lines around it, and around a
//! mismatch, which would bring back a line that a hook had masked in a read.

use std::collections::HashSet;

use hookrig_host::tools::change::FileChange;
use hookrig_host::tools::input::{Input, strings_in, text_blocks};
use hookrig_host::wire::ToolResult;
use serde_json::Value;

const NOTE: &str = "[The file's other lines are left out, since a hook guards what you read.]";

/// The answer without the lines that the model did not write itself, if it has any.
pub fn without_quoted_lines(
    input: &Input,
    changes: &[FileChange],
    result: &ToolResult,
) -> Option<Vec<Value>> {
    let before = changes.iter().filter_map(|change| change.before.as_deref());
    let old_lines: HashSet<_> = before.flat_map(str::lines).map(str::trim).collect();
    let written = strings_in(&input.clone().into());
    let is_quoted = |line: &str| {
        let unmarked = line.trim_start_matches([' ', '\t', '*', '+', '-', '>']);
        let after_number = unmarked.trim_start_matches(|c: char| c.is_ascii_digit());
        let numbered = after_number.trim_start().strip_prefix([':', '|', '│']);
        let numbered = numbered.filter(|_| after_number.len() < unmarked.len());
        let spellings = [line, line.get(1..).unwrap_or(line), unmarked].map(str::trim);
        let quoted = numbered.or(spellings.into_iter().find(|it| old_lines.contains(it)));
        quoted.is_some_and(|text| !written.contains(text.trim()))
    };
    let answer = result.text();
    let mut kept: Vec<_> = answer.lines().filter(|line| !is_quoted(line)).collect();
    (kept.len() < answer.lines().count()).then(|| {
        kept.push(NOTE);
        text_blocks(&kept.join("\n"))
    })
}

//! A file's text before and after, and Claude Code's ways to describe the difference.

use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use similar::{ChangeTag, TextDiff};

/// Past this, a diff is coarser and still right.
pub(super) const DIFF_TIME: Duration = Duration::from_millis(200);

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct FileChange {
    pub path: PathBuf,
    /// `None` where the file does not exist.
    pub before: Option<String>,
    pub after: Option<String>,
    /// There was no preview, and `after` is only the text that the edit adds.
    pub guessed: bool,
}

impl FileChange {
    /// A file as it is now, before a call writes it.
    pub fn of_file(path: PathBuf) -> Self {
        Self { before: on_disk(&path), path, after: None, guessed: false }
    }
}

/// Text as Claude Code's tools hold it: no byte order mark, and line feeds alone.
pub fn plain(text: &str) -> String {
    text.trim_start_matches('\u{feff}').replace("\r\n", "\n")
}

/// A file's text. One that is no text, or too large to hand to a hook, exists and is empty.
pub fn on_disk(path: &Path) -> Option<String> {
    path.exists()
        .then(|| hookrig_files::disk::read_text(path).map(|text| plain(&text)).unwrap_or_default())
}

/// `old_string` and `new_string`: the changed lines, with enough around them that the old text
/// stands once in the file.
pub fn replacement<'a>(before: &'a str, after: &'a str) -> (&'a str, &'a str) {
    let (old, new): (Vec<_>, Vec<_>) =
        (before.split_inclusive('\n').collect(), after.split_inclusive('\n').collect());
    let head = old.iter().zip(&new).take_while(|(old, new)| old == new).count();
    let tail = old[head..]
        .iter()
        .rev()
        .zip(new[head..].iter().rev())
        .take_while(|(old, new)| old == new)
        .count();
    let length = |lines: &[&str]| lines.iter().map(|line| line.len()).sum::<usize>();
    let mut margin = 0;
    loop {
        let start = length(&old[..head.saturating_sub(margin)]);
        let after_end = length(&old[old.len() - tail.saturating_sub(margin)..]);
        let whole =
            (&before[start..before.len() - after_end], &after[start..after.len() - after_end]);
        let trimmed = whole.0.strip_suffix('\n').zip(whole.1.strip_suffix('\n'));
        let is_unique = |text: &str| !text.is_empty() && before.find(text) == before.rfind(text);
        if let Some(pair) = trimmed.into_iter().chain([whole]).find(|(old, _)| is_unique(old)) {
            return pair;
        }
        if margin >= head.max(tail) {
            return whole;
        }
        margin = (margin * 2).max(1);
    }
}

pub fn structured_patch(before: &str, after: &str) -> Vec<Value> {
    let diff = TextDiff::configure().timeout(DIFF_TIME).diff_lines(before, after);
    let hunk = |group: &Vec<similar::DiffOp>| {
        let (first, last) = (group.first()?, group.last()?);
        let lines = group.iter().flat_map(|op| diff.iter_changes(op)).map(|change| {
            let sign = match change.tag() {
                ChangeTag::Equal => ' ',
                ChangeTag::Delete => '-',
                ChangeTag::Insert => '+',
            };
            format!("{sign}{}", change.value().trim_end_matches('\n'))
        });
        Some(json!({
            "oldStart": first.old_range().start + 1,
            "oldLines": last.old_range().end - first.old_range().start,
            "newStart": first.new_range().start + 1,
            "newLines": last.new_range().end - first.new_range().start,
            "lines": lines.collect::<Vec<_>>(),
        }))
    };
    diff.grouped_ops(3).iter().filter_map(hunk).collect()
}

/// What Claude Code's Edit does.
pub fn replace(before: &str, old: &str, new: &str, all: bool) -> Result<String, String> {
    match before.matches(old).count() {
        _ if old.is_empty() && before.is_empty() => Ok(new.to_owned()),
        0 => Err("its old_string is not in the file".to_owned()),
        count if old.is_empty() || (count > 1 && !all) => {
            Err("its old_string is not unique".to_owned())
        }
        _ => Ok(before.replace(old, new)),
    }
}

//! Splits a file's change into one for each place that changes, and joins such parts again.
//!
//! Claude Code's Edit makes one replacement. If two distant changes were shown as one, its
//! `new_string` would hold all the old lines between them, and a guard would take those for new.

use std::cmp::Reverse;
use std::ops::Range;

use similar::TextDiff;

use super::change::{DIFF_TIME, FileChange};

/// Changes with no more unchanged lines than this between them are one.
const NEAR: usize = 2;
/// Each part starts the hooks again and holds two copies of the file. Past these limits, the
/// nearest changes are joined.
const MOST_PARTS: usize = 50;
const MOST_BYTES: usize = 32 << 20;

/// Some old lines, and the new lines that take their place.
pub type Span = (Range<usize>, Range<usize>);

/// Each part starts from the file as it is, so a hook finds every `old_string` on disk.
pub fn split(change: &FileChange) -> Vec<FileChange> {
    let (Some(before), Some(after), false) = (&change.before, &change.after, change.guessed) else {
        return vec![change.clone()];
    };
    let (old, new) = (lines(before), lines(after));
    let spans = spans(&old, &new);
    let gap = |index: &usize| spans[*index].0.start - spans[index - 1].0.end;
    let mut starts: Vec<_> = (1..spans.len()).filter(|index| gap(index) > NEAR).collect();
    starts.sort_by_key(|index| Reverse(gap(index)));
    starts.truncate((MOST_BYTES / (before.len() + after.len() + 1)).clamp(1, MOST_PARTS - 1));
    if starts.is_empty() {
        return vec![change.clone()];
    }
    starts.extend([0, spans.len()]);
    starts.sort_unstable();
    let part = |bounds: &[usize]| {
        let (first, last) = (&spans[bounds[0]], &spans[bounds[1] - 1]);
        let pieces = [&old[..first.0.start], &new[first.1.start..last.1.end], &old[last.0.end..]];
        let (path, before) = (change.path.clone(), change.before.clone());
        FileChange { path, before, after: Some(pieces.concat().concat()), guessed: false }
    };
    starts.windows(2).map(part).collect()
}

/// One change for each file. Fails if two parts change the same lines, as they may after a hook
/// has rewritten one.
pub fn join(parts: &[FileChange]) -> Result<Vec<FileChange>, String> {
    let mut joined: Vec<FileChange> = Vec::new();
    for part in parts {
        let Some(whole) = joined.iter_mut().find(|whole| whole.path == part.path) else {
            joined.push(part.clone());
            continue;
        };
        let both = match (&whole.before, &whole.after, &part.after) {
            (Some(before), Some(first), Some(second)) => merge(before, first, second),
            _ => None,
        };
        let overlap = || format!("two of its changes to {} overlap", part.path.display());
        whole.after = Some(both.ok_or_else(overlap)?);
    }
    Ok(joined)
}

fn merge(before: &str, first: &str, second: &str) -> Option<String> {
    let old = lines(before);
    let mut changes = Vec::new();
    for new in [lines(first), lines(second)] {
        changes
            .extend(spans(&old, &new).into_iter().map(|(gone, added)| (gone, new[added].concat())));
    }
    changes.sort_by_key(|(gone, _)| (gone.start, gone.end));
    let (mut text, mut passed) = (String::new(), 0);
    for (gone, added) in changes {
        text += &old.get(passed..gone.start)?.concat();
        text += &added;
        passed = gone.end;
    }
    Some(text + &old[passed..].concat())
}

fn lines(text: &str) -> Vec<&str> {
    text.split_inclusive('\n').collect()
}

/// The runs of lines that change.
pub fn spans(old: &[&str], new: &[&str]) -> Vec<Span> {
    let diff = TextDiff::configure().timeout(DIFF_TIME).diff_slices(old, new);
    // Positions are counted here, since those of an empty range depend on the algorithm.
    let (mut spans, mut at): (Vec<Span>, _) = (Vec::new(), (0, 0));
    for operation in diff.ops() {
        let end = (at.0 + operation.old_range().len(), at.1 + operation.new_range().len());
        match spans.last_mut() {
            _ if operation.tag() == similar::DiffTag::Equal => {}
            Some((gone, added)) if gone.end == at.0 => (gone.end, added.end) = end,
            _ => spans.push((at.0..end.0, at.1..end.1)),
        }
        at = end;
    }
    spans
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tools::change::replacement;

    fn change(before: &str, after: &str) -> FileChange {
        let text = |words: &str| Some(words.replace(' ', "\n"));
        FileChange { path: "/a".into(), before: text(before), after: text(after), guessed: false }
    }

    #[test]
    fn distant_changes_are_parts_of_their_own_and_join_again() {
        for (after, wanted) in [
            ("A b c d e f g h I", &["A", "I"][..]),
            ("A b C d e f g h i", &["A\nb\nC"]),
            ("A b c d f g h i j", &["A", "", "i\nj"]),
            ("a b c d e f g h i", &["i"]),
        ] {
            let whole = change("a b c d e f g h i", after);
            let parts = split(&whole);
            let new_string = |part: &FileChange| {
                replacement(part.before.as_ref().unwrap(), part.after.as_ref().unwrap())
                    .1
                    .to_owned()
            };
            assert_eq!(parts.len(), wanted.len(), "{after}");
            if whole.before != whole.after {
                assert_eq!(parts.iter().map(new_string).collect::<Vec<_>>(), wanted);
            }
            assert_eq!(join(&parts).unwrap(), [whole]);
        }
    }

    #[test]
    fn very_many_changes_are_fewer_parts_that_leave_none_out() {
        let text = |mark: &str| {
            (0..200).map(|n| format!("{mark}{n} a{n} b{n} c{n}")).collect::<Vec<_>>().join(" ")
        };
        let whole = change(&text("old"), &text("new"));
        let parts = split(&whole);
        assert!(parts.len() <= MOST_PARTS);
        assert_eq!(join(&parts).unwrap(), [whole]);
    }

    #[test]
    fn parts_that_change_one_line_cannot_be_joined() {
        assert!(join(&[change("a b c", "a B c"), change("a b c", "a X c")]).is_err());
    }
}

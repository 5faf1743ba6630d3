//! Fits other people's text into the model's context, a terminal and a budget.

use hookrig_files::text::{defuse, shortened};

/// The start of `text`, in at most `limit` characters.
pub(crate) fn clip(text: &str, limit: usize) -> String {
    let text = text.trim();
    let is_too_long = text.chars().nth(limit).is_some();
    // The ellipsis counts towards the limit.
    shortened(text, limit.saturating_sub(is_too_long.into())).into_owned()
}

/// The end of `text`, in about `limit` characters.
pub(crate) fn tail(text: &str, limit: usize) -> String {
    let text = text.trim();
    match text.char_indices().nth_back(limit) {
        Some((at, _)) => format!("…{}", &text[at..]),
        None => text.to_owned(),
    }
}

/// `text` without control characters, and with any reminder tag escaped.
pub(crate) fn sanitized(text: &str) -> String {
    defuse(&text.replace(|c: char| c.is_control() && c != '\n' && c != '\t', ""))
}

/// `text` as one sanitized line of at most `limit` characters.
pub(crate) fn line(text: &str, limit: usize) -> String {
    sanitized(&clip(&text.split_whitespace().collect::<Vec<_>>().join(" "), limit))
}

/// `text` as a block quote, so that none of its lines passes for one of the pack's.
pub(crate) fn quoted(text: &str) -> String {
    sanitized(text).lines().map(|line| format!("> {line}")).collect::<Vec<_>>().join("\n")
}

/// A heading with one item a line, or nothing when there are no items.
pub(crate) fn list(heading: &str, items: impl IntoIterator<Item = String>) -> String {
    let items: Vec<String> = items.into_iter().collect();
    if items.is_empty() { String::new() } else { format!("{heading}\n- {}", items.join("\n- ")) }
}

/// `label: text`, or nothing when the text is empty.
pub(crate) fn labelled(label: &str, text: &str) -> String {
    if text.is_empty() { String::new() } else { format!("{label}: {text}") }
}

/// The parts that are not empty, joined.
pub(crate) fn join(parts: impl IntoIterator<Item = impl Into<String>>, separator: &str) -> String {
    let parts: Vec<String> =
        parts.into_iter().map(Into::into).filter(|it| !it.is_empty()).collect();
    parts.join(separator)
}

/// Whether `part` is in `text` with a `separator` or an end of the text on either side.
pub(crate) fn holds_whole(text: &str, part: &str, separator: &str) -> bool {
    let framed = |text: &str| format!("{separator}{}{separator}", text.trim());
    framed(text).contains(&framed(part))
}

/// Whether `word` is one of the space-separated words of `list`.
pub(crate) fn is_in(list: &str, word: &str) -> bool {
    list.split_ascii_whitespace().any(|known| known == word)
}

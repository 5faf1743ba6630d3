//! Fits other people's text into the model's context, a terminal and a budget.

/// The start of `text`, in at most `limit` characters.
pub(crate) fn clip(text: &str, limit: usize) -> String {
    let text = text.trim();
    match text.chars().nth(limit) {
        Some(_) => text.chars().take(limit.saturating_sub(1)).chain(['…']).collect(),
        None => text.to_owned(),
    }
}

/// The end of `text`, in about `limit` characters.
pub(crate) fn tail(text: &str, limit: usize) -> String {
    let text = text.trim();
    match text.char_indices().nth_back(limit) {
        Some((at, _)) => format!("…{}", &text[at..]),
        None => text.to_owned(),
    }
}

/// `text` without the means to drive a terminal or to close the agent's wrapper around context.
pub(crate) fn inert(text: &str) -> String {
    let printable: String =
        text.chars().filter(|&c| !c.is_control() || c == '\n' || c == '\t').collect();
    printable.replace("</system-reminder", "<\\/system-reminder")
}

/// `text` as one inert line of at most `limit` characters.
pub(crate) fn line(text: &str, limit: usize) -> String {
    inert(&clip(&text.split_whitespace().collect::<Vec<_>>().join(" "), limit))
}

/// `text` as a block quote, so that none of its lines passes for one of the pack's.
pub(crate) fn quoted(text: &str) -> String {
    inert(text).lines().map(|line| format!("> {line}")).collect::<Vec<_>>().join("\n")
}

/// A heading with one item a line, or nothing when there are no items.
pub(crate) fn list(heading: &str, items: impl IntoIterator<Item = String>) -> String {
    let items: Vec<String> = items.into_iter().collect();
    if items.is_empty() { String::new() } else { format!("{heading}\n- {}", items.join("\n- ")) }
}

/// The parts that are not empty, joined.
pub(crate) fn join(parts: impl IntoIterator<Item = String>, separator: &str) -> String {
    parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(separator)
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

pub(crate) fn starts_with_any(text: &str, starts: &[&str]) -> bool {
    starts.iter().any(|start| text.starts_with(start))
}

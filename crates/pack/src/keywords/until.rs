//! The `until` clause of a prompt that starts a mode.

use super::prose::QUOTED;
use super::words;

/// The command in ``until `COMMAND`: …``, when that directly follows the name. Code elsewhere in
/// a prompt, as in "until `parse` is fast", is never run.
pub(super) fn command(after_name: &str) -> Option<String> {
    fn skip<'a>(text: &'a str, word: &str) -> Option<&'a str> {
        words::after(text.trim_start_matches([' ', ':', ',']), word)
    }
    let rest =
        skip(skip(after_name, "mode").unwrap_or(after_name), "until ")?.trim_start_matches(' ');
    let (ticks, rest) = rest.split_at(rest.len() - rest.trim_start_matches('`').len());
    let (command, rest) = rest.split_once(ticks).filter(|_| (1..=2).contains(&ticks.len()))?;
    let rest = rest.trim_start_matches(' ').to_ascii_lowercase();
    let is_closed = rest.is_empty()
        || rest.starts_with([':', '：', ',', '.', ';', '\n', '\r', '-', '—'])
        || ["passes", "succeeds", "is green", "exits 0"].iter().any(|verb| rest.starts_with(verb));
    let command = command.trim();
    (is_closed && !command.is_empty() && !command.contains(char::is_control))
        .then(|| command.to_owned())
}

/// Whether the prose after a name may be meant to give a command, in whatever form: "until"
/// follows the name, or stands before code or a quotation.
pub(super) fn is_attempted(after_name: &str) -> bool {
    let words = words::split(after_name);
    let is_until = |word: &str| matches!(word, "until" | "till" | "--until");
    let mut words =
        words.into_iter().filter(|word| !matches!(*word, "mode" | ":" | "," | "$" | "="));
    let Some(mut previous) = words.next() else { return false };
    is_until(previous)
        || words.any(|word| {
            is_until(std::mem::replace(&mut previous, word)) && word.starts_with(char::from(QUOTED))
        })
}

//! Making other people's text safe and short enough to show.

use std::borrow::Cow;
use std::fmt::Display;

use sha2::{Digest, Sha256};

/// The tag that wraps a hook's context for the model.
pub const REMINDER_TAG: &str = "system-reminder";

/// Spells out whatever could drive a terminal or reorder what it shows. Lines and tabs stay.
pub fn printable(text: &str) -> Cow<'_, str> {
    let needs_escape = |character| is_unsafe(character) && !matches!(character, '\n' | '\t');
    escape(text, needs_escape, char::escape_default)
}

/// Like [`printable`], and on one line, so that the text cannot pose as another entry of a list.
pub fn one_line(text: &str) -> Cow<'_, str> {
    escape(text, is_unsafe, char::escape_default)
}

/// The same JSON, with escapes for what JSON allows in a string and a terminal may obey.
pub fn printable_json(json: &str) -> String {
    let needs_escape = |character| character > '~' && is_unsafe(character);
    escape(json, needs_escape, |character| format!("\\u{:04x}", u32::from(character))).into_owned()
}

/// Escapes reminder tags, so that text cannot close its reminder or open another.
/// Other markup stays as it is.
pub fn defuse(text: &str) -> String {
    let mut parts = text.split('<');
    let mut defused = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        let name = part.trim_start_matches(|c: char| c == '/' || c.is_whitespace());
        let is_our_tag = name
            .get(..REMINDER_TAG.len())
            .is_some_and(|name| name.eq_ignore_ascii_case(REMINDER_TAG));
        defused.push_str(if is_our_tag { "&lt;" } else { "<" });
        defused.push_str(part);
    }
    defused
}

/// At most `limit` characters, then an ellipsis if more followed.
pub fn shortened(text: &str, limit: usize) -> Cow<'_, str> {
    match text.char_indices().nth(limit) {
        Some((end, _)) => format!("{}…", &text[..end]).into(),
        None => text.into(),
    }
}

/// `1 hook`, `2 hooks`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// A name that is safe as one component of a path.
pub fn file_name(name: &str) -> String {
    name.replace(|c: char| !c.is_ascii_alphanumeric() && c != '_' && c != '-', "-")
}

fn is_unsafe(character: char) -> bool {
    character.is_control() || matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

fn escape<T: Display>(
    text: &str,
    needs_escape: impl Fn(char) -> bool,
    spell: fn(char) -> T,
) -> Cow<'_, str> {
    if !text.contains(&needs_escape) {
        return text.into();
    }
    let mut escaped = String::with_capacity(text.len() + 8);
    for character in text.chars() {
        if needs_escape(character) {
            escaped.push_str(&spell(character).to_string());
        } else {
            escaped.push(character);
        }
    }
    escaped.into()
}

/// In hexadecimal. Unlike the standard library's hashes, it is the same in every release.
pub fn sha256(bytes: impl AsRef<[u8]>) -> String {
    let digest = Sha256::digest(bytes);
    let digits = digest.iter().flat_map(|byte| [byte >> 4, byte & 15]);
    digits.filter_map(|digit| char::from_digit(digit.into(), 16)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn control_and_direction_characters_are_spelt_out() {
        assert_eq!(printable("a\x1b[2J\r\u{202e}é\n"), "a\\u{1b}[2J\\r\\u{202e}é\n");
        assert_eq!(one_line("a\nb"), "a\\nb");
    }
}

//! Makes JSON that JavaScript wrote fit for `serde_json`.

use std::borrow::Cow;

/// Turns each escape of half a surrogate pair in JSON text into U+FFFD.
///
/// JavaScript writes one after cutting a string short, and `serde_json` refuses it. One such
/// character must not switch a guard off, or lose its denial. [`run`](crate::run) does this itself.
pub fn mend_surrogates(text: &str) -> Cow<'_, str> {
    let unit = |at: usize| u16::from_str_radix(text.get(at..at + 6)?.strip_prefix("\\u")?, 16).ok();
    let mut mended = Cow::Borrowed(text);
    let mut next = 0;
    for (at, _) in text.match_indices('\\') {
        if at < next {
            continue;
        }
        next = at + 2;
        match (unit(at), unit(at + 6)) {
            (Some(0xd800..=0xdbff), Some(0xdc00..=0xdfff)) => next = at + 12,
            (Some(0xd800..=0xdfff), _) => mended.to_mut().replace_range(at..at + 6, "\\ufffd"),
            _ => {}
        }
    }
    mended
}

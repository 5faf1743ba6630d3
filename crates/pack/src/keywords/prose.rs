//! Separates what the user says from what they quote or paste.

use std::ops::Range;

use super::clauses;
use crate::text::is_in;

/// Stands in for each byte of an inline quotation, which is still a word of its sentence.
pub(super) const QUOTED: u8 = b'\x1a';

/// `prompt` with quoted and pasted text blanked. Every byte keeps its position.
pub(super) fn of(prompt: &str) -> String {
    let mut bytes = prompt.as_bytes().to_vec();
    blank_blocks(prompt, &mut bytes);
    for spans in [code_spans, tagged_spans, quoted_spans] {
        for (span, filler) in spans(&String::from_utf8_lossy(&bytes)) {
            bytes[span].fill(filler);
        }
    }
    // Emphasis is no part of a word, and a carriage return is no part of a line.
    String::from_utf8_lossy(&bytes).replace(['*', '\r'], " ")
}

type Spans = Vec<(Range<usize>, u8)>;

/// What the lines so far make of the next one.
#[derive(Clone, Copy, PartialEq)]
enum Block<'a> {
    Prose,
    /// Inside a code fence that this marker closes. An unclosed one runs to the end.
    Fenced(&'a str),
    /// After a line such as "I saw this:", before what it introduces.
    Introduced,
    /// Pasted text, which runs to the end of its paragraph.
    Pasted,
    /// Text to be translated or proofread, which runs to the end.
    Subject,
}

fn blank_blocks(prompt: &str, bytes: &mut [u8]) {
    let (mut block, mut offset) = (Block::Prose, 0);
    for line in prompt.split_inclusive('\n') {
        let text = line.trim();
        let (is_prose, next) = match (block, fence(text)) {
            (Block::Fenced(marker), _) if text.ends_with(marker) => (false, Block::Prose),
            (Block::Fenced(_), _) => (false, block),
            (_, Some((0, marker))) => (false, Block::Fenced(marker)),
            (Block::Subject, _) => (false, block),
            (Block::Pasted, _) if text.is_empty() => (false, Block::Prose),
            _ if text.is_empty() => (false, block),
            _ if text.starts_with(['>', '|']) || is_list_item(text) => (false, Block::Prose),
            (Block::Introduced | Block::Pasted, _) => (false, Block::Pasted),
            _ if is_output(text) => (false, Block::Pasted),
            _ if line.starts_with("  ") || line.starts_with('\t') || is_code(text, offset == 0) => {
                (false, Block::Prose)
            }
            (_, Some((_, marker))) => (true, Block::Fenced(marker)),
            _ if clauses::hands_over_text(&text.to_ascii_lowercase()) => (true, Block::Subject),
            _ if text.ends_with([':', '：'])
                || clauses::introduces_text(&text.to_ascii_lowercase()) =>
            {
                (true, Block::Introduced)
            }
            _ => (true, Block::Prose),
        };
        let kept = match (is_prose, next) {
            (true, Block::Fenced(marker)) => line.find(marker).unwrap_or(0),
            (true, _) => line.len(),
            (false, _) => 0,
        };
        bytes[offset + kept..offset + line.len()].fill(b'\n');
        (block, offset) = (next, offset + line.len());
    }
}

/// Where a line opens a code fence that it does not close, and the fence's marker.
fn fence(line: &str) -> Option<(usize, &str)> {
    let at = line.find("```").or_else(|| line.find("~~~")).or_else(|| line.find("\"\"\""))?;
    let rest = line[at..].trim_start_matches(char::from(line.as_bytes()[at]));
    let marker = &line[at..line.len() - rest.len()];
    (!rest.contains(marker)).then_some((at, marker))
}

fn is_list_item(line: &str) -> bool {
    let unnumbered = line.trim_start_matches(|c: char| c.is_ascii_digit());
    let is_numbered = unnumbered.len() < line.len()
        && (unnumbered.starts_with(". ") || unnumbered.starts_with(") "));
    is_numbered || line.starts_with(['-', '+', '•', '・']) || line.starts_with("* ")
}

/// Whether a line opens a terminal session, a log, a trace, a diff or a hook's echoed words.
fn is_output(line: &str) -> bool {
    let first = line.split_whitespace().next().unwrap_or_default();
    let is_prompt = matches!(first, "$" | "%" | "❯" | "➜" | "PS" | "⏺" | "⎿")
        || (first.contains('@') && first.ends_with(['$', '#']));
    let is_stamped = first.starts_with(|c: char| c.is_ascii_digit())
        && first.matches([':', '-', '/']).count() >= 2;
    let is_bracketed =
        line.starts_with('[') && !line.starts_with("[Image") && !line.starts_with("[Pasted");
    let is_level = is_in(
        "TRACE DEBUG INFO WARN WARNING ERROR FATAL FAIL FAILED PASS Traceback",
        first.trim_end_matches(':'),
    );
    is_prompt
        || is_stamped
        || is_bracketed
        || is_level
        || line.starts_with("diff --git")
        || line.starts_with("@@ ")
}

fn is_code(line: &str, opens_prompt: bool) -> bool {
    let has_marks_of_code =
        line.ends_with('{') || line.ends_with(");") || line.contains(" | ") && !line.contains('`');
    line.starts_with(['#', '{', '}'])
        || line.starts_with("//")
        || line.starts_with("/*")
        || (has_marks_of_code && !(opens_prompt && opens_as_a_request(line)))
}

/// `ralph: remove the call to init();` only ends as code does.
fn opens_as_a_request(line: &str) -> bool {
    let line = line.to_ascii_lowercase();
    let Some((first, rest)) = line.split_once(' ') else { return false };
    let is_word = |word: &str| word.trim_end_matches([',', ':']).chars().all(char::is_alphabetic);
    let plain_words = rest.split_whitespace().take_while(|word| is_word(word)).count();
    if rest.starts_with("until `") {
        true
    } else if first.ends_with(':') || first.starts_with('/') {
        plain_words >= 3 || (plain_words >= 1 && clauses::starts_with_work(&clauses::words(rest)))
    } else {
        // A shell's pipeline also opens with plain words.
        is_word(first) && plain_words >= 3 && !line.contains(" | ")
    }
}

/// Text between equal runs of backticks. An unclosed run takes the rest of its line.
fn code_spans(text: &str) -> Spans {
    let (mut spans, mut from) = (Vec::new(), 0);
    while let Some(start) = text[from..].find('`').map(|at| from + at) {
        let inside = text[start..].trim_start_matches('`');
        let ticks = &text[start..text.len() - inside.len()];
        let length = inside.find(ticks).map(|at| at + ticks.len()).or_else(|| inside.find('\n'));
        from = start + ticks.len() + length.unwrap_or(inside.len());
        spans.push((start..from, QUOTED));
    }
    spans
}

/// HTML comments, and everything from an opening tag to the last tag that closes it.
fn tagged_spans(text: &str) -> Spans {
    const MAX_TAGS: usize = 200;
    let (mut spans, mut from, mut tags) = (Vec::new(), 0, 0);
    while let Some(start) = text[from..].find('<').map(|at| from + at) {
        let rest = &text[start + 1..];
        let name = &rest[..rest
            .find(|c: char| !c.is_ascii_alphanumeric() && !"-_:".contains(c))
            .unwrap_or(rest.len())];
        let length = if rest.starts_with("!--") {
            rest.find("-->").map_or(rest.len(), |at| at + "-->".len())
        } else if !name.starts_with(|c: char| c.is_ascii_alphabetic()) {
            from = start + 1;
            continue;
        } else if tags == MAX_TAGS {
            rest.len()
        } else {
            tags += 1;
            let closing = format!("</{name}>");
            let opens_line = start == 0 || text[..start].ends_with('\n');
            let unclosed = || if opens_line { rest.len() } else { name.len() };
            rest.rfind(&closing).map_or_else(unclosed, |at| at + closing.len())
        };
        from = start + 1 + length;
        let is_own_block = start == 0 || text[..start].ends_with('\n');
        spans.push((start..from, if is_own_block { b'\n' } else { QUOTED }));
    }
    spans
}

/// Text in quotation marks of any kind. An unclosed one takes the rest of its line.
fn quoted_spans(text: &str) -> Spans {
    let (mut spans, mut from) = (Vec::new(), 0);
    let is_in_word = |c: char| c.is_ascii_alphanumeric();
    for (start, mark) in text.char_indices() {
        let closer = match mark {
            _ if start < from => continue,
            // An apostrophe, or inches.
            '\'' | '"' | '‘' if text[..start].ends_with(is_in_word) => continue,
            '"' | '\'' | '＂' => mark,
            '“' => '”',
            '„' => '“',
            '‘' => '’',
            '«' => '»',
            '「' => '」',
            '『' => '』',
            '《' => '》',
            '〈' => '〉',
            '【' => '】',
            _ => continue,
        };
        let inside = &text[start + mark.len_utf8()..];
        let mut ends = inside.match_indices(closer).map(|(at, closer)| at + closer.len());
        let end = ends
            .find(|&end| !matches!(closer, '\'' | '’') || !inside[end..].starts_with(is_in_word));
        from =
            text.len() - inside.len() + end.or_else(|| inside.find('\n')).unwrap_or(inside.len());
        spans.push((start..from, QUOTED));
        if spans.len() > 2000 {
            spans.push((from..text.len(), QUOTED));
            break;
        }
    }
    spans
}

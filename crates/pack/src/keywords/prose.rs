//! Separates what the user says from what they quote or paste.

use std::ops::Range;

use crate::text::is_in;

/// Stands in for each byte of an inline quotation, which is still a word of its sentence.
pub(super) const QUOTED: u8 = b'\x1a';

pub(super) struct Prose {
    /// The prompt in lower case, with quoted and pasted text blanked. Every byte keeps its position.
    pub(super) text: String,
    /// The lines that may be either the user's words or a paste.
    doubtful: Vec<Range<usize>>,
}

impl Prose {
    pub(super) fn is_doubtful(&self, at: usize) -> bool {
        self.doubtful.iter().any(|line| line.contains(&at))
    }
}

pub(super) fn of(prompt: &str) -> Prose {
    let mut bytes = prompt.as_bytes().to_vec();
    let doubtful = blank_blocks(prompt, &mut bytes);
    for spans in [code_spans, tagged_spans, quoted_spans] {
        for (span, filler) in spans(&String::from_utf8_lossy(&bytes)) {
            bytes[span].fill(filler);
        }
    }
    // Emphasis is no part of a word, and a carriage return is no part of a line.
    let mut text = String::from_utf8_lossy(&bytes).replace(['*', '\r'], " ");
    // The spaces make up for the two bytes by which a plain apostrophe is shorter.
    for (curly, plain) in [("’t", "'t  "), ("’s", "'s  "), ("’d", "'d  ")] {
        text = text.replace(curly, plain);
    }
    Prose { text: text.to_ascii_lowercase(), doubtful }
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
    /// The paragraph that was introduced.
    Doubtful,
    /// A program's output, which runs to the end of its paragraph.
    Output,
}

/// Blanks the lines that were surely pasted, and returns those that may have been.
fn blank_blocks(prompt: &str, bytes: &mut [u8]) -> Vec<Range<usize>> {
    let (mut block, mut offset, mut doubtful) = (Block::Prose, 0, Vec::new());
    for line in prompt.split_inclusive('\n') {
        let (text, end) = (line.trim(), offset + line.len());
        let is_indented = line.starts_with("  ") || line.starts_with('\t');
        let is_code = text.starts_with(['>', '|', '#', '{', '}']) || text.starts_with("//");
        let (kept, next) = match (block, fence(text)) {
            (Block::Fenced(marker), _) if text.ends_with(marker) => (0, Block::Prose),
            (Block::Fenced(_), _) => (0, block),
            (_, Some(marker)) => (line.find(marker).unwrap_or(0), Block::Fenced(marker)),
            (Block::Introduced, _) if text.is_empty() => (0, block),
            _ if text.is_empty() => (0, Block::Prose),
            // A prompt of one line is seldom a paste: "[urgent] ralph: fix it".
            _ if text == prompt && text.starts_with('[') && is_output(text) => {
                (line.len(), Block::Doubtful)
            }
            _ if is_output(text) => (0, Block::Output),
            _ if is_code || is_indented => (0, Block::Prose),
            // People often type their request straight under a paste.
            (Block::Output, _) if end < prompt.len() => (0, block),
            (Block::Output | Block::Introduced | Block::Doubtful, _) => {
                (line.len(), Block::Doubtful)
            }
            _ if text.ends_with([':', '：']) || text.contains("the following") => {
                (line.len(), Block::Introduced)
            }
            _ => (line.len(), Block::Prose),
        };
        if next == Block::Doubtful || is_list_item(text) {
            doubtful.push(offset..end);
        }
        bytes[offset + kept..end].fill(b'\n');
        (block, offset) = (next, end);
    }
    doubtful
}

/// The marker of a code fence that the line opens and does not close.
fn fence(line: &str) -> Option<&str> {
    let at = line.find("```").or_else(|| line.find("~~~")).or_else(|| line.find("\"\"\""))?;
    let rest = line[at..].trim_start_matches(char::from(line.as_bytes()[at]));
    let marker = &line[at..line.len() - rest.len()];
    (!rest.contains(marker)).then_some(marker)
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
        let ends_name = |c: char| !c.is_ascii_alphanumeric() && !"-_:".contains(c);
        let name = rest.split(ends_name).next().unwrap_or_default();
        let opens_line = start == 0 || text[..start].ends_with('\n');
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
            let unclosed = || if opens_line { rest.len() } else { name.len() };
            rest.rfind(&closing).map_or_else(unclosed, |at| at + closing.len())
        };
        from = start + 1 + length;
        spans.push((start..from, if opens_line { b'\n' } else { QUOTED }));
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

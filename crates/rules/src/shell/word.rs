//! Shell words: what one stands for, and how to write one.

use std::borrow::Cow;
use std::ops::Range;

/// One word of a command.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Word {
    /// The word as it was written, quotes included.
    pub source: String,
    /// Where `source` stands in the line, in bytes.
    pub span: Range<usize>,
    /// The pieces that the shell joins to make its value.
    pub parts: Vec<Part>,
}

/// A piece of a [`Word`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Part {
    /// Text with its quotes and escapes removed. Unquoted, it may hold a glob or braces.
    Text { text: String, quoted: bool },
    /// `$NAME`, `${NAME}` or `${NAME:-fallback}`. A leading `~` is a quoted `HOME`.
    Variable { name: String, quoted: bool },
    /// A command substitution, arithmetic, or any other expansion.
    Computed { quoted: bool },
}

impl Word {
    /// The value, if it holds no expansion. A glob is returned as written: see [`Word::has_glob`].
    pub fn literal(&self) -> Option<String> {
        self.expand(|_| None)
    }

    /// The value, given the values of variables; `None` if it needs one that `variable` lacks.
    pub fn expand(&self, variable: impl Fn(&str) -> Option<String>) -> Option<String> {
        let values = self.parts.iter().map(|part| match part {
            Part::Text { text, .. } => Some(Cow::Borrowed(text.as_str())),
            Part::Variable { name, .. } => variable(name).map(Cow::Owned),
            Part::Computed { .. } => None,
        });
        values.collect()
    }

    /// The value with `~` for the home folder, as a rule spells it, if it has no other expansion.
    pub(super) fn literal_with_tilde(&self) -> Option<String> {
        self.expand(|name| (name == "HOME").then(|| "~".to_owned()))
    }

    /// Whether an expansion stands outside quotes, so that a space in its value splits the word.
    pub fn has_unquoted_expansion(&self) -> bool {
        self.parts.iter().any(|part| {
            matches!(part, Part::Variable { quoted: false, .. } | Part::Computed { quoted: false })
        })
    }

    /// Whether the shell may replace the word with the names of files.
    pub fn has_glob(&self) -> bool {
        let bare = self.unquoted_text();
        bare.contains(['*', '?'])
            || bare.split_once('[').is_some_and(|(_, rest)| rest.contains(']'))
    }

    /// Whether bash may make several words of it, as it does of `{a,b}` and `{1..3}`.
    pub fn has_braces(&self) -> bool {
        let bare = self.unquoted_text();
        let inside = bare.split_once('{').and_then(|(_, rest)| rest.rsplit_once('}'));
        inside.is_some_and(|(inside, _)| inside.contains(',') || inside.contains(".."))
    }

    /// The value, if it is the same whatever the variables and the files are.
    pub fn fixed(&self) -> Option<String> {
        self.literal().filter(|_| !self.has_glob() && !self.has_braces())
    }

    fn unquoted_text(&self) -> String {
        let texts = self.parts.iter().filter_map(|part| match part {
            Part::Text { text, quoted: false } => Some(text.as_str()),
            _ => None,
        });
        texts.collect()
    }

    pub(crate) fn push_text(&mut self, more: &str, quoted: bool) {
        match self.parts.last_mut() {
            Some(Part::Text { text, quoted: last }) if *last == quoted => text.push_str(more),
            _ => self.parts.push(Part::Text { text: more.to_owned(), quoted }),
        }
    }
}

/// The words as they were written, with one space between them.
pub(super) fn as_written(words: &[Word]) -> String {
    words.iter().map(|word| word.source.as_str()).collect::<Vec<_>>().join(" ")
}

/// The words of a text, whatever its quotes and operators mean.
pub(super) fn tokens(text: &str) -> Vec<String> {
    let plain = text.replace("\\\n", "").replace(['\\', '\'', '"'], "").replace(":-", " ");
    let words = plain.split(|c: char| c.is_whitespace() || ";&|()<>`{},=$".contains(c));
    words.filter(|word| !word.is_empty()).map(str::to_owned).collect()
}

/// The path of a program or script, without its folders.
pub fn program_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

/// Writes `word` so that a POSIX shell reads it back as one word. A plain word is unchanged.
pub fn quote(word: &str) -> String {
    let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b"_-./:,@%+".contains(&byte);
    // `A=1` is an assignment where it leads a command; `--a=1` never is.
    let may_assign = !word.starts_with('-');
    if !word.is_empty() && word.bytes().all(|byte| is_plain(byte) || (byte == b'=' && !may_assign))
    {
        word.to_owned()
    } else {
        format!("'{}'", word.replace('\'', r"'\''"))
    }
}

//! Whether a `Bash(…)` rule covers a command line, as Claude Code 2.1.358 decides it for `if`.

use crate::shell::word::{as_written, tokens};
use crate::shell::wrapper::{self, Inner};
use crate::shell::{Part, Word, parse};
use crate::wildcard::wildcard_matches;

/// More wrappers than this around one command count as unknown.
const MAX_WRAPPERS: usize = 16;

/// Whether the rule `Bash(PATTERN)` fires on `line`.
///
/// `*` stands for any text and `\*` for a star. A final ` *` or `:*` also matches the command with
/// no arguments. Each simple command is tried, without its assignments, quotes and redirections,
/// both with and without wrappers such as `sudo`. It also fires on a line that cannot be parsed
/// and, unless it names only a command, on one with an expansion that could hold anything.
pub fn rule_fires(pattern: &str, line: &str) -> bool {
    let pattern = Pattern::new(pattern);
    if pattern.matches_everything() {
        return true;
    }
    let line = parse(line);
    line.is_unsure
        || (line.has_open_expansion && !pattern.names_only_a_command())
        || line.commands.iter().any(|command| pattern.fires_on(&command.words))
}

/// The pattern of a Bash rule.
#[derive(Debug)]
pub(crate) struct Pattern {
    /// The text between the stars.
    pieces: Vec<String>,
    /// Whether a space and anything at all may follow.
    takes_arguments: bool,
    /// Whether it has syntax that is gone from a parsed command, such as `|` or `>`.
    pub spans_commands: bool,
}

impl Pattern {
    pub fn new(pattern: &str) -> Self {
        let pattern = pattern.split_ascii_whitespace().collect::<Vec<_>>().join(" ");
        let head = pattern.strip_suffix(":*").or_else(|| pattern.strip_suffix(" *"));
        let mut pieces = Vec::new();
        let mut piece = String::new();
        let mut chars = head.unwrap_or(&pattern).trim_end().chars().peekable();
        while let Some(c) = chars.next() {
            match c {
                '*' => pieces.push(std::mem::take(&mut piece)),
                '\\' => piece.push(chars.next_if(|&next| "*()\\".contains(next)).unwrap_or(c)),
                _ => piece.push(c),
            }
        }
        pieces.push(piece);
        Self {
            pieces,
            takes_arguments: head.is_some(),
            spans_commands: pattern.contains(['|', '&', ';', '>', '<', '{']),
        }
    }

    /// Whether the pattern has no star, and is this whole line.
    pub fn is_exactly(&self, line: &str) -> bool {
        !self.takes_arguments && self.pieces == [line.trim()]
    }

    /// Whether each word of the pattern fits one of `words`, in any order.
    pub fn has_its_words_among(&self, words: &[String]) -> bool {
        let fits_one = |own: &String| words.iter().any(|word| wildcard_matches(own, word));
        tokens(&self.pieces.join("* *")).iter().all(fits_one)
    }

    fn matches_everything(&self) -> bool {
        self.pieces.iter().all(String::is_empty)
    }

    /// Whether arguments have no bearing on a match: `git *` and `git*`, but not `git` or `*.sh`.
    fn names_only_a_command(&self) -> bool {
        match self.pieces.as_slice() {
            [name] => self.takes_arguments && !name.contains(' '),
            [prefix, rest] => rest.is_empty() && !prefix.contains(' '),
            _ => false,
        }
    }

    fn fires_on(&self, mut words: &[Word]) -> bool {
        for _ in 0..MAX_WRAPPERS {
            let Some(name) = words.first() else { return false };
            let name_is_known = name.fixed().is_some() || name.source.starts_with("~/");
            if !name_is_known
                || (!self.names_only_a_command() && words.iter().any(Word::has_braces))
            {
                return true;
            }
            let value = |word: &Word| word.literal_with_tilde().unwrap_or(word.source.clone());
            // A rule may itself be written with quotes: `git commit -m "wip*`.
            if self.matches(&words.iter().map(value).collect::<Vec<_>>().join(" "))
                || self.matches(&as_written(words))
                || (!self.names_only_a_command() && self.may_match_once_expanded(words))
            {
                return true;
            }
            match wrapper::inner(words) {
                Inner::Nothing => return false,
                Inner::Unknown => return true,
                Inner::Command(inner) => words = inner,
            }
        }
        true
    }

    /// Whether the text before a command's first expansion leaves a match possible.
    fn may_match_once_expanded(&self, words: &[Word]) -> bool {
        let mut known = String::new();
        for word in words {
            for part in &word.parts {
                match part {
                    Part::Text { text, .. } => known.push_str(text),
                    Part::Variable { name, .. } if name == "HOME" => known.push('~'),
                    _ => {
                        return self.pieces[0].starts_with(&known)
                            || known.starts_with(&self.pieces[0]);
                    }
                }
            }
            known.push(' ');
        }
        false
    }

    pub fn matches(&self, command: &str) -> bool {
        let [first, middle @ .., last] = self.pieces.as_slice() else {
            let rest = command.strip_prefix(&self.pieces[0]);
            return rest.is_some_and(|rest| {
                rest.is_empty() || (self.takes_arguments && rest.starts_with(' '))
            });
        };
        let after_first = command.strip_prefix(first.as_str());
        let rest = middle
            .iter()
            .fold(after_first, |rest, piece| Some(rest?.split_once(piece.as_str())?.1));
        rest.is_some_and(|rest| {
            rest.ends_with(last.as_str())
                || (self.takes_arguments && rest.contains(&format!("{last} ")))
        })
    }
}

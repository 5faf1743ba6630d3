//! One name in a prompt, with the sentence around it.

use std::ops::Range;

use super::prose::Prose;
use super::vocabulary::{Action, Kind, Name};
use super::words;
use crate::text::is_in;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Verdict {
    NoCommand,
    /// The user says not to use it, or to stop it.
    Refused,
    Unsure,
    Sure,
}

impl Verdict {
    pub(super) fn sure_if(is_sure: bool) -> Self {
        if is_sure { Self::Sure } else { Self::Unsure }
    }
}

/// The texts are in lower case, with what was quoted or pasted blanked.
pub(super) struct Mention<'a> {
    pub(super) name: &'a Name<'a>,
    /// It is a person's name, and was typed as one: `Ralph`.
    pub(super) is_capitalized: bool,
    /// Its line may have been pasted.
    pub(super) is_doubtful: bool,
    /// Its sentence ends with a question mark.
    pub(super) is_asked: bool,
    /// The sentences before this one.
    pub(super) earlier: &'a str,
    /// This sentence, up to the name.
    pub(super) before: &'a str,
    /// The rest of this sentence, without its closing mark.
    pub(super) after: &'a str,
    /// Everything after the name.
    pub(super) rest: &'a str,
}

impl<'a> Mention<'a> {
    pub(super) fn new(
        prompt: &str,
        prose: &'a Prose,
        span: Range<usize>,
        name: &'a Name<'a>,
    ) -> Self {
        let (head, rest) = (&prose.text[..span.start], &prose.text[span.end..]);
        let last_end = head
            .char_indices()
            .rfind(|&(at, _)| ends_sentence(&prose.text[at..]) && !head[..at].ends_with("e.g"));
        let (earlier, before) =
            head.split_at(last_end.map_or(0, |(at, mark)| at + mark.len_utf8()));
        let end = rest.char_indices().find(|&(at, _)| ends_sentence(&rest[at..]));
        let (after, ending) = rest.split_at(end.map_or(rest.len(), |(at, _)| at));
        let typed = &prompt.as_bytes()[span.clone()];
        Self {
            name,
            is_capitalized: name.kind == Kind::Person
                && matches!(typed, [b'A'..=b'Z', b'a'..=b'z', ..]),
            is_doubtful: prose.is_doubtful(span.start),
            is_asked: ending.starts_with(['?', '？']),
            earlier,
            before,
            after,
            rest,
        }
    }

    pub(super) fn next_word(&self) -> &str {
        words::split(self.after).first().copied().unwrap_or_default()
    }

    pub(super) fn is_slash_command(&self) -> bool {
        self.earlier.is_empty() && is_command_prefix(self.before)
    }

    /// Whether nothing but a filler such as "please" comes before it in its sentence.
    pub(super) fn leads_sentence(&self) -> bool {
        words::without_fillers(&words::split(self.before)).is_empty()
    }

    /// The text after the colon, if the name opens its sentence as a label: `ralph: fix it`.
    pub(super) fn labelled_task(&self) -> Option<&'a str> {
        let rest = self.rest.trim_start_matches(' ');
        let rest = rest.strip_prefix("mode").unwrap_or(rest);
        rest.strip_prefix([':', '：']).filter(|_| self.leads_sentence())
    }

    /// Whether its line comes straight after one with no full stop, as a paste after a request does.
    pub(super) fn follows_open_line(&self) -> bool {
        let line = self.previous_line().unwrap_or_default().trim();
        !line.is_empty() && !line.ends_with(['.', '!', '。'])
    }

    /// The line above, if its sentence opens a line.
    pub(super) fn previous_line(&self) -> Option<&str> {
        self.earlier.strip_suffix('\n')?.rsplit('\n').next()
    }

    /// `ralph continue`, `resume ultragoal`: the sentence says to go on, and gives no task.
    pub(super) fn resumes(&self) -> bool {
        let is_verb = |word: &&str| {
            is_in("continue resume", word)
                || ["계속", "재개", "이어서", "続け", "再開"]
                    .iter()
                    .any(|stem| word.contains(stem) && word.chars().count() < 11)
        };
        let is_padding = |word: &&str| {
            is_in(": - mode 모드 로 를 해줘 the run loop it with from where you we left off", word)
        };
        let before = if self.is_slash_command() { "" } else { self.before };
        let mut said = [words::split(before), words::split(self.after)].concat();
        said.retain(|word| !is_padding(word) && !words::is_filler(word));
        said.retain(|word| *word != ",");
        let goes_on = said == ["keep", "going"] || matches!(&said[..], [verb] if is_verb(verb));
        matches!(self.name.action, Action::Start(_)) && goes_on
    }

    /// "Use ralph... actually no": a later clause says nothing but no.
    pub(super) fn is_taken_back(&self) -> bool {
        const RETRACTION: &str =
            "no nope not don't never mind nevermind nvm scratch forget 아니 하지 마 취소";
        let retracts = |clause: &str| {
            let mut said = words::split(clause);
            said.retain(|word| !words::is_filler(word) && !is_in("that it do", word));
            !said.is_empty()
                && said.iter().all(|word| is_in(RETRACTION, word) || word.ends_with("やめて"))
        };
        // What follows a question answers it.
        let text = self.rest.split(['?', '？']).next().unwrap_or_default();
        let mut clauses = text
            .split(['.', ',', '!', '\n', '…', '。', '、'])
            .skip(1)
            .filter(|clause| !clause.trim().is_empty());
        // In a labelled task, a "no" that more follows corrects the task.
        if self.after.starts_with([':', '：']) {
            clauses.last().is_some_and(retracts)
        } else {
            clauses.any(retracts)
        }
    }
}

/// Whether the name is a word of its own, and no part of an identifier, a path or an address.
pub(super) fn stands_alone(prose: &str, span: &Range<usize>) -> bool {
    let (before, name, after) = (&prose[..span.start], &prose[span.clone()], &prose[span.end..]);
    let same_script = |c: char| match name.chars().next() {
        Some('ァ'..='ー') => matches!(c, 'ァ'..='ー'),
        Some('가'..='힣') => matches!(c, '가'..='힣'),
        _ => c.is_alphanumeric() && !words::is_east_asian(c),
    };
    let joins_left = before.ends_with(|c| same_script(c) || "_-./\\@#$=:~%&?".contains(c));
    let mut following = after.chars();
    let joins_right = match following.next() {
        Some('-') if after.starts_with("-mode") || after.starts_with("-loop") => false,
        Some('-' | '.' | '\'' | '’' | '@') => {
            following.next().is_some_and(|c| c.is_ascii_alphanumeric())
        }
        Some(':') => following.next().is_some_and(|c| c == ':' || c == '/' || c.is_ascii_digit()),
        Some(c) => "_/\\(=[".contains(c) || (name.is_ascii() && same_script(c)),
        None => false,
    };
    (!joins_left || is_command_prefix(before)) && !joins_right
}

/// Whether `before` is what makes a slash command of a name: `/` or `/plugin:`.
pub(super) fn is_command_prefix(before: &str) -> bool {
    matches!(before, "/" | "$" | "/hookrig-pack:" | "/skill:" | "/oh-my-claudecode:" | "/omc:")
}

/// Whether `text` begins with the mark that closes a sentence.
fn ends_sentence(text: &str) -> bool {
    let mut chars = text.chars();
    match chars.next() {
        Some('.' | '!' | '?' | ';') => {
            chars.next().is_none_or(|next| next.is_whitespace() || matches!(next, '?' | '!'))
        }
        Some(c) => "\n。！？".contains(c),
        None => false,
    }
}

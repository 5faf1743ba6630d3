//! Finds the keywords that a prompt uses as commands.
//!
//! A loop that nobody asked for is far worse than a missed one, so a name counts only in the few
//! shapes that a command has. [`prose`] first blanks what the user quoted or pasted; then each
//! mention is judged, by the grammar of its language, on the sentence around it.

mod cancel;
mod clauses;
mod context;
mod english;
mod japanese;
mod korean;
mod prose;
mod until;
mod vocabulary;
mod words;

use std::ops::Range;

use vocabulary::Name;
pub(crate) use vocabulary::{Action, Keyword};

use crate::config::Config;
use crate::state::mode::Mode;

/// Past this, a prompt is a paste. Its start and its end are still read.
const MAX_BYTES: usize = 64 * 1024;
const MAX_MENTIONS: usize = 200;

#[derive(Debug, Default, PartialEq, Eq)]
pub struct Found {
    /// In order of priority.
    pub(crate) actions: Vec<Action>,
    /// The command of ``ralph until `COMMAND` ``.
    pub until: Option<String>,
    /// A mode starts with an `until` from which no command was taken.
    pub(crate) has_stray_until: bool,
    /// A word for cancel is in the prompt, as a command or not.
    pub(crate) mentions_cancel: bool,
}

/// Whether the agent wrote this prompt, to pass on a report or a hook's words.
pub(crate) fn is_relayed(prompt: &str) -> bool {
    let start = prompt.trim_start_matches(|c: char| c.is_whitespace() || c == '\u{feff}');
    let openings = [
        "<task-notification",
        "<teammate-message",
        "<agent-message",
        "<cross-session",
        "<channel",
        "[SYSTEM NOTIFICATION",
        "Stop hook feedback",
    ];
    openings.iter().any(|opening| start.starts_with(opening))
}

pub fn find(prompt: &str, config: &Config) -> Found {
    let prompt = prompt.trim_start_matches('\u{feff}').trim();
    // "Cancel" is an everyday word, so it counts only as the pack's slash command.
    let command = prompt.split_whitespace().next().and_then(|word| word.strip_suffix("cancel"));
    if command.is_some_and(|prefix| prefix.ends_with(':') && is_command_prefix(prefix)) {
        return Found { actions: vec![Action::Cancel], ..Found::default() };
    }
    let names = vocabulary::names(config);
    let lowered = prompt.to_ascii_lowercase();
    if !names.iter().any(|name| lowered.contains(name.spelling)) {
        return Found::default();
    }
    let (typed, prompt) = (prompt, &with_plain_apostrophes(prompt));
    let prose = prose::of(prompt).to_ascii_lowercase();
    let groups = groups(&prose, &names);
    let mentions: Vec<_> = groups
        .iter()
        .map(|group| (group, Mention::new(prompt, &prose, group.span.clone(), group.names[0])))
        .collect();
    let refusals = mentions.iter().filter(|(_, mention)| mention.is_refused());
    let refused: Vec<&Action> = refusals.flat_map(|(group, _)| group.actions()).collect();

    let mentions_cancel = names.iter().filter(|name| name.action == Action::Cancel).any(|name| {
        let mut places = lowered.match_indices(name.spelling);
        places.any(|(at, text)| stands_alone(&lowered, &(at..at + text.len())))
    });
    let mut found = Found { mentions_cancel, ..Found::default() };
    let mut first_start = None;
    for (group, _) in mentions.iter().filter(|(_, mention)| mention.is_command()) {
        for action in group.actions().filter(|action| !refused.contains(action)) {
            // A report can forge the end of its own tag, so no command is taken from beside one.
            if *action == Action::Start(Mode::Ralph) && !lowered.contains("task-notification") {
                // The command runs exactly as it was typed.
                found.until = found.until.or_else(|| {
                    let (at, _) =
                        typed.char_indices().nth(prompt[..group.span.end].chars().count())?;
                    until::command(&typed[at..])
                });
            }
            if matches!(action, Action::Start(_)) {
                first_start.get_or_insert(group.span.end);
            }
            found.actions.push(action.clone());
        }
    }
    found.has_stray_until =
        found.until.is_none() && first_start.is_some_and(|end| until::is_attempted(&prose[end..]));
    found.actions.sort();
    found.actions.dedup();
    found
}

/// Spells "don’t" as "don't", so that the lists of words need one form. Quotation marks stay.
fn with_plain_apostrophes(prompt: &str) -> String {
    let is_letter = |c: char| c.is_ascii_alphanumeric();
    let mut plain = String::with_capacity(prompt.len());
    for (index, part) in prompt.split('’').enumerate() {
        if index > 0 {
            let is_in_word = plain.ends_with(is_letter) && part.starts_with(is_letter);
            plain.push(if is_in_word { '\'' } else { '’' });
        }
        plain.push_str(part);
    }
    plain
}

/// One name, or several that are used together: `ralph and ultrawork`.
struct Group<'a> {
    span: Range<usize>,
    names: Vec<&'a Name<'a>>,
}

impl Group<'_> {
    fn actions(&self) -> impl Iterator<Item = &Action> {
        self.names.iter().map(|name| &name.action)
    }
}

fn groups<'a>(prose: &str, names: &'a [Name<'a>]) -> Vec<Group<'a>> {
    let is_read = |at: usize| at < MAX_BYTES / 2 || prose.len() - at < MAX_BYTES / 2;
    let mut mentions: Vec<(Range<usize>, &Name<'_>)> = Vec::new();
    for name in names {
        let spans =
            prose.match_indices(name.spelling).map(|(at, text)| (at..at + text.len(), name));
        mentions.extend(
            spans
                .filter(|(span, _)| is_read(span.start) && stands_alone(prose, span))
                .take(MAX_MENTIONS),
        );
    }
    mentions.sort_by_key(|(span, _)| span.start);
    let (combining, single): (Vec<_>, Vec<_>) =
        mentions.into_iter().partition(|(_, name)| name.combines);
    let mut groups: Vec<Group<'_>> = Vec::new();
    for (span, name) in combining {
        let joins = |group: &&mut Group<'_>| {
            let between = prose.get(group.span.end..span.start).map(|text| text.trim_matches(' '));
            // A group is judged by its first name, and a hint needs less evidence than a mode:
            // "do a code review with Ralph".
            let rides_on_hint = !name.is_coined
                && name.action.controls_modes()
                && !group.names[0].action.controls_modes();
            matches!(between, Some("" | "+" | "&" | "and" | "with")) && !rides_on_hint
        };
        match groups.last_mut().filter(joins) {
            Some(group) => {
                group.span.end = span.end;
                group.names.push(name);
            }
            None => groups.push(Group { span, names: vec![name] }),
        }
    }
    groups.extend(single.into_iter().map(|(span, name)| Group { span, names: vec![name] }));
    groups
}

/// Whether the name is a word of its own, and no part of an identifier, a path or an address.
fn stands_alone(prose: &str, span: &Range<usize>) -> bool {
    let (before, name, after) = (&prose[..span.start], &prose[span.clone()], &prose[span.end..]);
    let same_script = |c: char| match name.chars().next() {
        Some(first) if japanese::is_katakana(first) => japanese::is_katakana(c),
        Some(first) if korean::is_hangul(first) => korean::is_hangul(c),
        _ => c.is_alphanumeric() && c < '\u{2e80}',
    };
    let joins_left = before.ends_with(|c| same_script(c) || "_-./\\@#$=:~%&?".contains(c));
    let mut following = after.chars();
    let joins_right = match following.next() {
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
fn is_command_prefix(before: &str) -> bool {
    matches!(before, "/" | "$" | "/hookrig-pack:" | "/skill:" | "/oh-my-claudecode:" | "/omc:")
}

/// A name and what surrounds it, in lower case and with quoted text blanked.
#[derive(Clone, Copy)]
struct Mention<'a> {
    name: &'a Name<'a>,
    /// The name as it was typed.
    typed: &'a str,
    /// The sentences before this one.
    earlier: &'a str,
    /// This sentence, up to the name.
    before: &'a str,
    /// The rest of this sentence, without its closing mark.
    after: &'a str,
    /// Everything after the name.
    rest: &'a str,
    has_question_mark: bool,
}

impl<'a> Mention<'a> {
    fn new(prompt: &'a str, prose: &'a str, span: Range<usize>, name: &'a Name<'a>) -> Self {
        let (head, rest) = (&prose[..span.start], &prose[span.end..]);
        let last_end = head.char_indices().rfind(|&(at, _)| {
            ends_sentence(&prose[at..])
                && !["e.g", "i.e"].iter().any(|short| prose[..at].ends_with(short))
        });
        let (earlier, before) =
            head.split_at(last_end.map_or(0, |(at, mark)| at + mark.len_utf8()));
        let end = rest
            .char_indices()
            .find(|&(at, _)| ends_sentence(&rest[at..]))
            .map_or(rest.len(), |(at, _)| at);
        let has_question_mark = rest[end..].starts_with(['?', '？']);
        Self {
            name,
            typed: &prompt[span],
            earlier,
            before,
            after: &rest[..end],
            rest,
            has_question_mark,
        }
    }

    fn is_command(&self) -> bool {
        let starts_mode = matches!(self.name.action, Action::Start(_));
        (self.is_shaped_as_command() || self.orders_before_colon())
            && !(starts_mode && (context::is_taken_back(self) || context::is_a_step(self)))
    }

    /// "ralph로 고쳐줘: 로그인 버그". The verb ends its clause, and the task follows the colon.
    fn orders_before_colon(&self) -> bool {
        let Some((order, _)) = self.after.split_once([':', '：']) else { return false };
        // A noun before a colon is a label, as in a log: "오토파일럿 실행: 실패".
        let ends_in_verb =
            order.trim_end().ends_with(|c| korean::ends_a_verb(c) || japanese::is_hiragana(c));
        ends_in_verb
            && !self.has_other_meaning()
            && Self { after: order, ..*self }.is_shaped_as_command()
    }

    fn is_shaped_as_command(&self) -> bool {
        if self.earlier.is_empty() && is_command_prefix(self.before) {
            let is_asked_about =
                self.has_question_mark && self.after.split_whitespace().count() < 2;
            return !is_asked_about
                && self.rest.chars().next().is_none_or(|c| c.is_whitespace() || c == ':')
                && !clauses::is_subject(self.after);
        }
        match self.after.trim_start().chars().next() {
            Some(c) if korean::is_hangul(c) => korean::is_command(self),
            Some(c) if japanese::is_japanese(c) => japanese::is_command(self),
            Some(',') if self.after.contains(korean::is_hangul) => korean::is_command(self),
            _ => english::is_command(self),
        }
    }

    /// Whether the user says not to use it, which wins over any other mention.
    fn is_refused(&self) -> bool {
        clauses::refuses(self.before)
            || korean::refuses(self.after)
            || japanese::refuses(self.after)
    }

    /// Whether nothing but quoted text or a filler such as "please" comes before it in the prompt.
    fn leads_prompt(&self) -> bool {
        !self.earlier.contains(char::is_alphanumeric) && self.leads_sentence()
    }

    fn leads_sentence(&self) -> bool {
        clauses::is_filler(self.before)
    }

    /// Whether an everyday word is likely to have its everyday meaning here.
    fn has_other_meaning(&self) -> bool {
        self.name.other_meanings.iter().flat_map(|list| list.split_ascii_whitespace()).any(|sign| {
            let holds = |text: &str| {
                if sign.is_ascii() {
                    clauses::words(text).contains(&sign)
                } else {
                    text.contains(sign)
                }
            };
            holds(self.before) || holds(self.after)
        })
    }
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

#[cfg(test)]
mod tests;

//! `name: task`, which starts a mode whatever the task says.
//!
//! Settings, programs' messages and chat logs have the same colon, and are told by their shape.

use super::english;
use super::mention::{Mention, Verdict};
use super::prose::QUOTED;
use super::words::{self, DETERMINERS};
use crate::text::is_in;

pub(super) fn judge(mention: &Mention<'_>, task: &str) -> Verdict {
    let (line, later) = task.split_once('\n').unwrap_or((task, ""));
    let said = words::split(line.trim_end().trim_end_matches('.'));
    let next = later.lines().next().filter(|_| !said.is_empty() && !line.trim_end().ends_with(':'));
    let is_among_labels = mention.previous_line().into_iter().chain(next).any(has_speaker);
    let is_only_a_question = mention.is_asked
        && !english::is_polite(&said)
        && !mention.rest[mention.after.len()..].contains(char::is_alphanumeric);
    let addresses_a_person = mention.is_capitalized
        && said
            .first()
            .is_some_and(|word| is_in("i i'll i'm i've i'd please can could thanks", word));
    // An indented block under the name is a setting's value, and has been blanked.
    let is_empty = said.is_empty() && later.trim().is_empty() && !later.is_empty();
    let is_shell_error = matches!(said[..], ["command", "not", "found"] | ["permission", "denied"]);
    if is_shell_error || (is_among_labels && mention.is_capitalized) {
        return Verdict::NoCommand;
    }
    let opens_a_setting = said.is_empty() && later.starts_with("\n\n\n");
    let is_in_doubt = is_among_labels
        || is_only_a_question
        || addresses_a_person
        || is_empty
        || opens_a_setting
        || is_value(&said)
        || mention.follows_open_line();
    Verdict::sure_if(!is_in_doubt)
}

/// Whether a line opens with one word and a colon, and the word is no heading of a request.
fn has_speaker(line: &str) -> bool {
    matches!(words::split(line)[..], [speaker, ":", _, ..] if !speaker.ends_with("error") && !is_in("note context goal scope constraints important also http https", speaker))
}

/// What reads as a setting's value, a type or a program's report more than as a task.
fn is_value(said: &[&str]) -> bool {
    let is_literal = |word: &str| is_in("true false on off null enabled disabled", word);
    let is_number = |word: &str| word.parse::<u32>().is_ok();
    match said {
        [level, ":", ..] | [level, _, ":", ..]
            if is_in("error fatal warning invalid usage line", level) =>
        {
            true
        }
        // "3 files changed, 10 insertions"
        [count, _, verb, ",", next, ..] if is_number(count) => {
            words::is_past(verb) && is_number(next)
        }
        [only] if !only.contains(char::is_alphabetic) => {
            !only.starts_with([char::from(QUOTED), '#'])
        }
        [value] | [value, "," | "is", ..] if is_literal(value) => true,
        [value, verb, object, ..] if is_literal(value) => {
            words::ends_in_s(verb) && is_in(DETERMINERS, object)
        }
        [_, "(", ")", ..] | [_, "(", _, ")", ..] | [_, "|", ..] => true,
        [verb, next, ..] if words::is_past(verb) => *next == "by" || is_number(next),
        [version, verb, ..] => version.matches('.').count() == 2 && words::is_past(verb),
        _ => false,
    }
}

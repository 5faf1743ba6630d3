//! The shapes of an English command: the name opens an order, follows a verb that starts it, or
//! trails an order.

use super::mention::Mention;
use super::particles;
use super::vocabulary::{Action, Kind};
use super::words::{
    self, CONJUNCTIONS, DETERMINERS, NAMING_NOUNS, PREPOSITIONS, STARTERS, is_auxiliary, is_in_any,
    is_work, without_fillers,
};
use crate::text::is_in;

/// "Don't use ralph", "without ralph", "stop ralph", "ralph stop".
pub(super) fn refuses(mention: &Mention<'_>) -> bool {
    let is_negation = |word: &str| {
        word.ends_with("n't") || is_in("no not never without dont instead rather avoid skip", word)
    };
    let is_stop = |word: &str| is_in("stop cancel kill abort disable off", word);
    let is_link = |word: &str| {
        is_in(STARTERS, word) || is_in("using in on to of than for with need want the", word)
    };
    let before = words::split(mention.before);
    let head = &before[..before.iter().rposition(|word| !is_link(word)).map_or(0, |at| at + 1)];
    let mut after = words::split(mention.after);
    after.retain(|word| !words::is_filler(word) && !is_in(": mode it that the loop", word));
    if mention.name.action == Action::Cancel {
        // "No no stopomc" and "stop, stopomc" insist.
        return head
            .last()
            .is_some_and(|word| is_negation(word) && (*word != "no" || head.len() < before.len()));
    }
    match head {
        [.., "kick", "off"] | [.., "why", "not"] => false,
        [.., negation, verb] if is_negation(negation) && is_stop(verb) => false,
        [.., last] if is_negation(last) || is_stop(last) => true,
        _ => {
            after == ["never", "mind"]
                || matches!(after[..], [only] if is_stop(only) || (is_negation(only) && mention.after.starts_with(':')))
        }
    }
}

/// Whether the name ends a sentence that is an order with no clause set off by a comma.
pub(super) fn may_trail_a_long_order(mention: &Mention<'_>) -> bool {
    let before = words::split(mention.before);
    mention.after.trim().is_empty()
        && before.len() > 4
        && !before.iter().any(|word| is_in(", without instead but", word))
        && matches!(without_fillers(&before), [verb, ..] if is_work(verb) || *verb == "turn")
}

/// "Can you…?" is a request in the form of a question.
pub(super) fn is_polite(sentence: &[&str]) -> bool {
    matches!(
        without_fillers(sentence),
        ["can" | "could" | "would" | "will", "you" | "u" | "we", ..]
            | ["how", "about", ..]
            | ["why", "not", ..]
    )
}

pub(super) fn is_question(mention: &Mention<'_>) -> bool {
    let before = words::split(mention.before);
    match without_fillers(&before) {
        _ if is_polite(&before) => false,
        [] => mention.is_asked && mention.after.trim().is_empty(),
        [first, ..] if mention.is_asked => {
            is_auxiliary(first) || is_in("what what's who how why where when which do", first)
        }
        [first, ..] => {
            is_in("what what's how why is does should", first)
                && !before.iter().any(|word| is_in(", so", word))
        }
    }
}

pub(super) fn is_command(mention: &Mention<'_>) -> bool {
    let (before, after) = (words::split(mention.before), words::split(mention.after));
    let before = without_fillers(&before);
    let has_mode = after.first().is_some_and(|word| is_in("mode loop", word));
    let after = &after[usize::from(has_mode)..];
    let is_last = without_fillers(after).is_empty();
    if mention.after.contains(" | ") {
        false
    } else if before.is_empty() && is_last {
        // The name is a sentence by itself. With a capital it may be a signature.
        let is_whole_prompt = mention.earlier.is_empty() && mention.before.is_empty();
        (is_whole_prompt || !mention.is_capitalized) && !mention.before.contains("thanks")
    } else if mention.follows_open_line() {
        false
    } else if before.is_empty() {
        opens_order(mention, after)
    } else {
        follows_starter(mention, before, after)
            || (is_last && trails_order(mention, before, has_mode))
    }
}

/// Whether the words go on as a statement does, with a verb of their own before any new clause.
fn has_predicate(words: &[&str]) -> bool {
    let mut clause = words
        .iter()
        .take_while(|word| !is_in(CONJUNCTIONS, word) && !is_in(", : and but - —", word));
    clause.any(|word| {
        is_auxiliary(word) || is_in("seems looks needs takes keeps fails hangs crashes", word)
    })
}

/// A verb of work with its object. In "build failed" and "update for Ann" the same word is a noun.
fn is_order(words: &[&str]) -> bool {
    match without_fillers(words) {
        ["don't", "stop", ..] => true,
        [verb, object, rest @ ..] if is_work(verb) => {
            let is_verb = words::is_past(object)
                && rest
                    .first()
                    .is_none_or(|next| is_in(PREPOSITIONS, next) || is_in("again last", next));
            !is_verb
                && !is_in("for of available", object)
                && !has_predicate(&[object])
                && !has_predicate(rest)
        }
        _ => false,
    }
}

/// "ralph fix the tests", "ultrawork the migrations".
fn opens_order(mention: &Mention<'_>, after: &[&str]) -> bool {
    let task =
        without_fillers(after.strip_prefix(&["-"]).or(after.strip_prefix(&["—"])).unwrap_or(after));
    let Some(first) = task.first() else { return false };
    let is_determiner = |at: usize| task.get(at).is_some_and(|word| is_in(DETERMINERS, word));
    let is_hint = !mention.name.action.controls_modes();
    let takes_object = is_determiner(0)
        || (*first == "on" && is_determiner(1))
        || *first == "it"
        || (is_hint && is_in("on me about for", first));
    // In "ralph fix broke the build", the word after the supposed verb is the real one.
    if is_work(first)
        && is_determiner(2)
        && !is_determiner(1)
        && !is_in(PREPOSITIONS, task[1])
        && !is_in("me us up out through : ,", task[1])
    {
        return false;
    }
    match mention.name.kind {
        _ if mention.name.spelling == "wiki" => is_in("this add query", first),
        _ if is_order(task) || *first == "until" => true,
        Kind::Coined => takes_object && !has_predicate(task),
        Kind::Person => {
            !mention.is_capitalized
                && matches!(task, ["this" | "it"] | ["this" | "it", "until", ..])
        }
        Kind::Thing => false,
    }
}

/// "Use ralph to fix it", "run ultragoal for the rewrite".
fn follows_starter(mention: &Mention<'_>, before: &[&str], after: &[&str]) -> bool {
    let is_hint = !mention.name.action.controls_modes();
    let lead = match before {
        [lead @ .., "a" | "an"] if is_hint || mention.name.kind != Kind::Thing => lead,
        _ => before,
    };
    let earlier = match lead {
        [earlier @ .., "turn" | "go", "on"]
        | [earlier @ .., "kick", "off"]
        | [earlier @ .., "switch", "to"] => earlier,
        [earlier @ .., "go", "with"] if !mention.is_capitalized => earlier,
        [earlier @ .., verb] if is_in(STARTERS, verb) || (is_hint && *verb == "do") => earlier,
        _ => return false,
    };
    let has_task = match after {
        [":" | "until", _, ..] => true,
        ["to" | "and" | ",", verb, ..] => is_work(verb),
        _ => false,
    };
    let has_object = match (after.first(), mention.name.kind) {
        (Some(word), _) if is_hint => is_in(PREPOSITIONS, word),
        (Some(word), Kind::Coined) => is_in("on for to across", word),
        (Some(word), Kind::Person) => is_in("on against", word) && !mention.is_capitalized,
        (Some(_), Kind::Thing) => false,
        // With more sentences after it, "Enable autopilot." may be a step in a bug report.
        (None, kind) => {
            kind != Kind::Thing
                || (mention.earlier.is_empty() && !mention.rest.contains(char::is_alphanumeric))
        }
    };
    match earlier {
        [] | ["go", "ahead", "and"] | ["i" | "i'd", "want" | "like", "you", "to"] => {
            has_task || has_object
        }
        [.., "," | "(" | "and"] => {
            is_order(earlier)
                && is_plain_order(earlier)
                && (has_task || without_fillers(after).is_empty())
                && mention.name.kind != Kind::Thing
        }
        _ => false,
    }
}

/// An order with no clause inside it, to which a name at its end could belong.
fn is_plain_order(words: &[&str]) -> bool {
    // Whatever the verb, a sentence that opens with it and then a determiner has no subject.
    let is_verb = |word: &str| {
        !(is_in_any(&[DETERMINERS, PREPOSITIONS, "i we you he she they it and but not"], word)
            || is_auxiliary(word)
            || words::is_past(word)
            || words::ends_in_s(word)
            || word.ends_with("ing")
            || word.contains('\''))
    };
    let opens_with_verb = matches!(words, [verb, "out" | "up", next, ..] | [verb, next, ..] if is_verb(verb) && is_in(DETERMINERS, next));
    (is_order(words) || (opens_with_verb && !has_predicate(words)))
        && !words.iter().any(|word| *word == ":" || (is_in(CONJUNCTIONS, word) && *word != "until"))
}

/// "add tests ulw", "Port it, in ralph mode".
fn trails_order(mention: &Mention<'_>, before: &[&str], has_mode: bool) -> bool {
    let kind = mention.name.kind;
    let [order @ .., last] = before else { return false };
    if order.last().is_some_and(|word| word.contains(words::is_east_asian))
        || last.contains(words::is_east_asian)
    {
        return mention.name.action.controls_modes()
            && !mention.is_capitalized
            && particles::ends_in_request(mention.before);
    }
    if mention.is_capitalized || !is_plain_order(before) {
        return false;
    }
    if (*last == "in" && has_mode)
        || is_in("with using", last)
        || (*last == "on" && kind == Kind::Thing)
    {
        // "Fix the crash in autopilot mode" and "replace it with ralph" use the name as a noun.
        let is_set_off = order.last().is_some_and(|word| is_in(", it this", word));
        return order.len() > 1
            && order[0] != "replace"
            && (is_set_off || kind != Kind::Thing)
            && (has_mode || is_order(order));
    }
    let awaits_a_noun = is_in_any(&[DETERMINERS, PREPOSITIONS, STARTERS, NAMING_NOUNS], last)
        || is_in("and or but called named new old same broken", last)
        || order.last() == Some(&"and")
        || last.ends_with("ing") && order.last().is_some_and(|word| !is_in(DETERMINERS, word));
    let gives_a_name = matches!(before, ["name" | "call", ..] | ["rename" | "make", "it"]);
    let closes_a_phrase = is_in(", - — it them everywhere please", last);
    mention.name.action.controls_modes()
        && !has_mode
        && !gives_a_name
        && match kind {
            Kind::Coined => !awaits_a_noun,
            Kind::Person => closes_a_phrase || (words::ends_in_s(last) && !awaits_a_noun),
            Kind::Thing => closes_a_phrase,
        }
}

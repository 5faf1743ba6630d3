//! English at the level of words and clauses: what is an order, a frame, a refusal.

use super::prose::QUOTED;
use super::words::{
    ACTIVATIONS, DETERMINERS, FILLERS, FINITE_VERBS, FRAMES, NEGATIONS, PREPOSITIONS,
    QUESTION_WORDS, SUBORDINATORS, WORK_VERBS,
};
use crate::text::is_in;

/// Whether a command may follow `lead`: it is nothing, or a clause that sets no frame around it.
pub(super) fn opens_a_clause(mut lead: &[&str]) -> bool {
    let mut is_joined = false;
    while let Some(rest) = FILLERS.iter().find_map(|filler| strip_suffix(lead, filler)) {
        is_joined |= lead[rest.len()..].iter().any(|word| is_in("and then", word));
        lead = rest;
    }
    let Some(last) = lead.last() else { return true };
    let clause =
        lead.rsplit(|word| *word == ",").find(|clause| !clause.is_empty()).unwrap_or_default();
    let is_reported =
        lead.iter().any(|word| is_in("say says said told tells wrote reads example e.g", word));
    if is_in(", - -- — – (", last) {
        let is_forbidden = matches!(lead, ["do", "not", ",", ..] | ["don't" | "never", ",", ..]);
        let opens_with_frame =
            is_forbidden || is_in(FRAMES, lead[0]) || is_in("in on for as with", lead[0]);
        // "Open the app, start autopilot, and watch it crash" is a list of steps.
        return !is_reported && !opens_with_frame && !is_in("open click press go select", lead[0]);
    }
    let is_order = is_in(WORK_VERBS, lead[0]) || is_in("read look stop", lead[0]);
    is_joined
        && is_order
        && !clause.iter().skip(1).any(|word| is_in(FRAMES, word) || is_in(NEGATIONS, word))
        && !is_in("make ensure verify check test", lead[0])
}

/// Whether the words are an order. "build is broken" is not, though "build" can be a verb.
pub(super) fn starts_with_work(words: &[&str]) -> bool {
    let [verb, object @ ..] = without_fillers(words) else { return false };
    let is_verb = is_in(WORK_VERBS, verb)
        || verb.strip_prefix("re-").is_some_and(|verb| is_in(WORK_VERBS, verb));
    let has_clear_object = match object {
        ["and", next, ..] => is_in(WORK_VERBS, next),
        ["for" | "of", ..] if is_in("update upgrade fix patch change build", verb) => return false,
        ["failed", noun, ..] => noun.ends_with('s'),
        _ => object.first().is_some_and(|word| is_in(DETERMINERS, word)),
    };
    // Before a bare noun, these are as likely to be nouns themselves: "autopilot release notes".
    let is_also_noun = is_in(
        "support release design code type process profile help loop cache setup test review plan work",
        verb,
    );
    is_verb
        && (has_clear_object
            || (!has_finite_verb(object)
                && (!is_also_noun
                    || object.first().is_some_and(|word| is_in("on until for", word)))))
}

/// Whether a word could be an imperative: it has no ending, and is none of the small words.
pub(super) fn is_bare_word(word: &str) -> bool {
    word.len() > 3
        && word.bytes().all(|byte| byte.is_ascii_lowercase())
        && !is_past(word)
        && !["s", "ing", "ly"].iter().any(|ending| word.ends_with(ending))
        && ![FINITE_VERBS, SUBORDINATORS, FRAMES, NEGATIONS, QUESTION_WORDS, PREPOSITIONS]
            .iter()
            .any(|list| is_in(list, word))
}

/// Whether a word ends as a verb's past does. Some only look so: "embed", "seed".
pub(super) fn is_past(word: &str) -> bool {
    word.ends_with("ed")
        && !word.ends_with("eed")
        && !word.ends_with("embed")
        && !is_in("red shed shred", word)
}

/// Whether the main clause has a verb of its own, which makes the name its subject.
pub(super) fn has_finite_verb(words: &[&str]) -> bool {
    let clause = words
        .iter()
        .take_while(|word| !is_in(SUBORDINATORS, word) && !is_in(", : - — ( then", word));
    clause.take(6).any(|word| is_in(FINITE_VERBS, word))
}

pub(super) fn is_subject(after: &str) -> bool {
    words(after).first().is_some_and(|word| is_in(FINITE_VERBS, word))
}

pub(super) fn is_filler(text: &str) -> bool {
    without_fillers(&words(text)).is_empty()
}

/// Whether the words just before a name say not to use it.
pub(super) fn refuses(before: &str) -> bool {
    let words = words(before);
    let passed_over = |word: &&&str| {
        ACTIVATIONS.contains(word)
            || is_in("using running to need for of than in on with the any ever want please", word)
    };
    words
        .iter()
        .rev()
        .find(|word| !passed_over(word))
        .is_some_and(|word| is_in(NEGATIONS, word) && !is_in("stop no", word))
}

/// Whether a line asks for something to be done to the text that follows it.
pub(super) fn hands_over_text(line: &str) -> bool {
    let words = words(line);
    let words = without_fillers(&words);
    let is_about_text = words.first().is_some_and(|verb| {
        is_in("translate proofread summarise summarize rephrase reword paraphrase spellcheck", verb)
    });
    is_about_text && words.iter().any(|word| is_in("this following below", word))
}

/// Whether a line announces what the next one is: "Review this commit message".
pub(super) fn introduces_text(line: &str) -> bool {
    let words = words(line);
    let pointed_at = words.iter().skip_while(|word| !is_in("this these following", word)).take(3);
    let nouns = "message messages log logs line lines output text snippet config yaml sentence comment title transcript";
    !line.ends_with('.') && pointed_at.into_iter().any(|word| is_in(nouns, word))
}

/// Words, with paths and identifiers kept whole, and each mark as a word of its own.
pub(super) fn words(text: &str) -> Vec<&str> {
    let is_inner = |c: char| c.is_alphanumeric() || c == char::from(QUOTED) || "'’-_/.".contains(c);
    let mut words = Vec::new();
    let mut rest = text.trim_start();
    while let Some(first) = rest.chars().next() {
        let length = if is_inner(first) {
            rest.find(|c| !is_inner(c)).unwrap_or(rest.len())
        } else {
            first.len_utf8()
        };
        words.push(rest[..length].trim_end_matches('.'));
        rest = rest[length..].trim_start();
    }
    words.retain(|word| !word.is_empty());
    words
}

pub(super) fn without_fillers<'a, 'b>(mut words: &'a [&'b str]) -> &'a [&'b str] {
    while let Some(rest) = strip_any(words, FILLERS) {
        words = rest.strip_prefix(&[","]).unwrap_or(rest);
    }
    words
}

pub(super) fn strip_any<'a, 'b>(words: &'a [&'b str], phrases: &[&str]) -> Option<&'a [&'b str]> {
    phrases.iter().find_map(|phrase| {
        let (start, rest) = words.split_at_checked(phrase.split(' ').count())?;
        start.iter().copied().eq(phrase.split(' ')).then_some(rest)
    })
}

pub(super) fn strip_suffix<'a, 'b>(words: &'a [&'b str], phrase: &str) -> Option<&'a [&'b str]> {
    let (rest, end) = words.split_at(words.len().checked_sub(phrase.split(' ').count())?);
    end.iter().copied().eq(phrase.split(' ')).then_some(rest)
}

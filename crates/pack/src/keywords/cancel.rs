//! A cancel word cancels unless the prompt is about it, because a missed one leaves a loop running.

use super::mention::Mention;
use super::words::{self, DETERMINERS, NAMING_NOUNS, PREPOSITIONS, is_auxiliary};
use crate::text::is_in;

/// Whether the word is a subject or an object in its sentence, or someone else's speech.
pub(super) fn is_the_topic(mention: &Mention<'_>) -> bool {
    let (before, after) = (words::split(mention.before), words::split(mention.after));
    let is_own_wish = before.iter().any(|word| is_in("i you we time", word))
        && !before.iter().any(|word| is_in("how never", word));
    let is_reported = before.iter().any(|word| is_in("say says said", word)) && !is_own_wish;
    let is_object = match words::without_fillers(&before) {
        [] => false,
        [.., "to" | "you" | "should" | "must"] => !is_own_wish,
        [.., last] if last.contains(words::is_east_asian) => {
            mention.before.contains("설명") || mention.before.contains("説明")
        }
        [.., last] => {
            words::is_in_any(&[DETERMINERS, PREPOSITIONS, NAMING_NOUNS], last)
                && !is_in("this that all", last)
                || is_auxiliary(last)
                || words::is_work(last) && !is_in("do work", last)
                || is_in("type typed called missing have explain describe mention test grep", last)
        }
    };
    let is_subject = match after[..] {
        [] | ["don't", ..] => false,
        [next, ..] if next.starts_with(words::is_east_asian) => is_noun_phrase(mention.after),
        ["and", _, verb, ..] if is_auxiliary(verb) => true,

        [next, ..] => {
            is_auxiliary(next)
                || words::is_past(next)
                || words::ends_in_s(next)
                || is_in(NAMING_NOUNS, next)
                || is_in("= to in as or", next)
        }
    };
    let is_listed = before.contains(&":") && before.last() == Some(&",")
        || before.last() == Some(&"and") && before.len() == 2 && !after.is_empty();
    is_reported || is_object || is_subject || is_listed || mention.is_asked && !is_own_wish
}

/// In Korean and Japanese, a particle or a noun after the word makes it a noun too.
fn is_noun_phrase(after: &str) -> bool {
    let has_particle = after.starts_with([
        '가', '는', '은', '를', '을', '의', '에', '랑', '와', '란', 'が', 'は', 'を', 'の', 'と',
        'に', 'っ',
    ]);
    let says_to_run = ["실행해", "実行して"].iter().any(|verb| after.contains(verb));
    let is_condition = after.split_whitespace().next().is_some_and(|word| word.ends_with('면'));
    let is_discussed =
        ["명령", "사용법", "설명", "기능", "문서", "コマンド", "説明", "機能", "使い方"]
            .iter()
            .any(|noun| after.contains(noun));
    (has_particle && !says_to_run) || is_condition || is_discussed
}

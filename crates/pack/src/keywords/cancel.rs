//! The shapes of an English cancel. A missed one leaves a loop running, so it needs less evidence
//! than a start.

use super::clauses::{has_finite_verb, opens_a_clause, strip_suffix};
use super::words::{DETERMINERS, FINITE_VERBS, FRAMES, PREPOSITIONS, TEXT_NOUNS};
use super::{Mention, japanese, korean};
use crate::text::is_in;

/// `before` and `after` are the words of the name's sentence.
pub(super) fn is_command(mention: &Mention<'_>, before: &[&str], after: &[&str]) -> bool {
    let lead = ["run", "use", "do", "execute"].iter().find_map(|verb| strip_suffix(before, verb));
    let interjects = |word: &&str| {
        is_in(
            "stop no nope ugh hmm argh omg dude man seriously again sorry enough abort halt wrong \
             that's thats this is it",
            word,
        )
    };
    // In Korean and Japanese the verb comes last, so a name that ends the sentence is no object.
    let ends_other_language = after.is_empty()
        && before
            .last()
            .is_some_and(|word| !word.is_ascii() && !word.ends_with(['은', '는', 'は']))
        && !korean::is_talk(mention.before)
        && !japanese::is_talk(mention.before);
    let is_conditional = matches!(before, ["if", .., ","]) && after.is_empty();
    let is_last =
        after.iter().all(|word| is_in(", please now already again here thanks right", word));
    let is_own_clause = ends_other_language
        || is_conditional
        || (is_last && (insists(lead.unwrap_or(before)) || follows_a_complaint(before)))
        || opens_a_clause(lead.unwrap_or(before))
        || before.iter().all(interjects) && before.last() != Some(&"is");
    let lists_names = before.contains(&":") && before.last() == Some(&",");
    let is_noun = after.first().is_some_and(|word| {
        is_in(TEXT_NOUNS, word) || is_in("or command handler docs support test tests in as =", word)
    });
    is_own_clause && !lists_names && !is_noun && !has_finite_verb(after)
}

/// "I said cancelomc", "you need to cancelomc": the speaker's own order, in the last clause.
fn insists(before: &[&str]) -> bool {
    let clause = before.rsplit(|word| is_in(", - — so but", word)).next().unwrap_or_default();
    let is_stress = |word: &&str| is_in("already just really now please :", word);
    let words: Vec<_> = clause.iter().copied().filter(|word| !is_stress(word)).collect();
    let [subject, between @ .., last] = words.as_slice() else { return false };
    let leading = "said told asked meant want need have had would am going like you";
    is_in("i i've i'd we you", subject)
        && between.iter().all(|word| is_in(leading, word))
        && is_in("said say meant mean repeat typed should must can better you to", last)
}

/// "It's not working so cancelomc", "this is taking forever cancelomc": a finished remark comes
/// first, and the name is no part of it.
fn follows_a_complaint(before: &[&str]) -> bool {
    let is_link = |word: &str| is_in("so just please now", word);
    let end = before.iter().rposition(|word| !is_link(word)).map_or(0, |at| at + 1);
    let (remark, links) = before.split_at(end);
    let Some(last) = remark.last() else { return false };
    let awaits_an_object = [DETERMINERS, FINITE_VERBS, FRAMES, PREPOSITIONS, TEXT_NOUNS]
        .iter()
        .any(|list| is_in(list, last))
        || is_in("i we you they", last)
        || is_in("of for in on at by as and or but not use run type it's that's", last);
    if links.contains(&"so") || links.contains(&"please") {
        return !remark.iter().any(|word| is_in("say says wrote reads example e.g", word));
    }
    let predicate = match remark {
        [subject, rest @ ..] if is_in("it's that's you're", subject) => rest,
        ["it" | "this" | "that" | "you", verb, rest @ ..]
            if is_in("is are isn't aren't keeps keep", verb) =>
        {
            rest
        }
        _ => return false,
    };
    // A participle may take the name as its object: "it's missing cancelomc".
    let may_be_transitive = (last.ends_with("ing") || last.ends_with("ed"))
        && !is_in("working looping going failing happening helping", last);
    !predicate.is_empty() && !awaits_an_object && !may_be_transitive
}

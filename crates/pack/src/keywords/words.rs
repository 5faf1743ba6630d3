//! Splits a sentence into words, and knows the small classes of word that give English its shape.
//!
//! A word that is missing from these lists turns a start into an offer. None of them is about a
//! subject, so a sentence is judged the same whatever product or person it names.

use crate::text::is_in;

pub(super) const DETERMINERS: &str =
    "the a an this that these those my our your its all every each";
pub(super) const PREPOSITIONS: &str = "about as at by for from in into like of on than to vs with";
/// Words that open a clause inside a sentence.
pub(super) const CONJUNCTIONS: &str =
    "that which who what whatever how why where when whether if so because until till";
/// Verbs that take a mode as their object to start it.
pub(super) const STARTERS: &str = "use run start launch activate enable engage invoke begin";
/// Nouns that a name can follow as their label: "the branch ultrawork".
pub(super) const NAMING_NOUNS: &str = "word term keyword name string user branch branches flag variable file folder directory command alias mode";

pub(super) fn split(text: &str) -> Vec<&str> {
    const MARKS: [char; 7] = [',', ':', '(', ')', '—', '、', '：'];
    let pieces = text.split_whitespace().flat_map(|word| word.split_inclusive(MARKS));
    let parts = pieces
        .flat_map(|piece| <[&str; 2]>::from(piece.split_at(piece.trim_end_matches(MARKS).len())));
    parts.filter(|part| !part.is_empty()).collect()
}

pub(super) fn is_filler(word: &str) -> bool {
    is_in(", ( ) please pls ok okay alright now just hey yes so actually wait let's thanks", word)
}

pub(super) fn without_fillers<'a, 'b>(words: &'a [&'b str]) -> &'a [&'b str] {
    &words[words.iter().take_while(|word| is_filler(word)).count()..]
}

pub(super) fn is_auxiliary(word: &str) -> bool {
    word.ends_with("n't")
        || is_in("is are was were has had does did can could will would should must", word)
}

/// Whether it looks like a regular past tense. "Embed" and "exceed" are not.
pub(super) fn is_past(word: &str) -> bool {
    word.len() > 5 && word.ends_with("ed") && !word.ends_with("eed")
}

/// Whether it looks like a plural, or a verb's third person.
pub(super) fn ends_in_s(word: &str) -> bool {
    word.ends_with('s')
        && !word.ends_with("ss")
        && !word.ends_with("'s")
        && !is_in("this as its us pls thanks", word)
}

/// Whether it is one of the common verbs with which an order to a programmer opens.
pub(super) fn is_work(word: &str) -> bool {
    const VERBS: &str = "\
        add build bump clean clear convert create debug delete do document find finish fix \
        generate get implement improve investigate keep make migrate move optimize port refactor \
        remove rename replace resolve rewrite ship split translate update upgrade work write";
    is_in(VERBS, word)
}

pub(super) fn is_east_asian(c: char) -> bool {
    c >= '\u{2e80}' && c.is_alphabetic()
}

/// Whether the word is in one of several lists.
pub(super) fn is_in_any(lists: &[&str], word: &str) -> bool {
    lists.iter().any(|list| is_in(list, word))
}

/// What follows `opening`, if the text begins with that in any case.
pub(super) fn after<'a>(text: &'a str, opening: &str) -> Option<&'a str> {
    let (start, rest) = text.split_at_checked(opening.len())?;
    start.eq_ignore_ascii_case(opening).then_some(rest)
}

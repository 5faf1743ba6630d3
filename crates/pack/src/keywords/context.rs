//! What the sentences around a command can make of it: one that was withdrawn, or a bug's recipe.

use super::Mention;
use super::clauses::{starts_with_work, without_fillers, words};
use crate::text::is_in;

/// Clauses that withdraw what came before them.
#[rustfmt::skip]
const RETRACTIONS: &[&str] = &[
    "no", "nope", "nah", "no wait", "no don't", "don't", "dont", "do not", "don't do that",
    "don't do it", "don't bother", "not", "not yet", "not now", "maybe not", "better not",
    "never mind", "nevermind", "nvm", "scratch that", "strike that", "cancel that", "ignore that",
    "forget it", "forget that", "on second thought", "on second thoughts", "i changed my mind",
    "kidding", "아니", "아니다", "아니야", "아냐", "취소", "하지 마", "하지마", "아니 하지 마",
    "아니 됐어", "いや", "やめて", "やっぱりやめて", "やっぱやめて", "やっぱりやめた",
    "やっぱやめた", "やっぱりいい", "やっぱりなし", "やっぱなし",
];
/// No retraction is longer, even with its fillers.
const MAX_RETRACTION_BYTES: usize = 60;

/// "Use ralph... actually no, don't": the next clause, or the prompt's last, withdraws it.
pub(super) fn is_taken_back(mention: &Mention<'_>) -> bool {
    // What follows a question answers it.
    let rest = mention.rest.split(['?', '？']).next().unwrap_or_default();
    let is_short = |clause: &str| clause.len() <= MAX_RETRACTION_BYTES;
    let retracts = |clause: &str| {
        let said = || without_fillers(&words(clause)).join(" ");
        is_short(clause) && RETRACTIONS.contains(&said().as_str())
    };
    let marks = |c: char| ".,;!…—–\n。、！".contains(c);
    let dashed = rest.replace(" - ", "—");
    let Some((_, later)) = dashed.split_once(marks) else { return false };
    let mut clauses = later
        .split(marks)
        .filter(|clause| !is_short(clause) || !without_fillers(&words(clause)).is_empty());
    let next = clauses.next();
    // After "name: task", a "no" that more follows corrects the task. A last "no" may be a value.
    let is_labelled = rest.trim_start().starts_with([':', '：']);
    let last = clauses.next_back().or(next).filter(|last| last.trim() != "no");
    next.is_some_and(|next| !is_labelled && retracts(next))
        || last.is_some_and(|last| rest.len() == mention.rest.len() && retracts(last))
}

/// "Open the app. Enable autopilot. It crashes": it has no task, and is one step of several.
pub(super) fn is_a_step(mention: &Mention<'_>) -> bool {
    let after = words(mention.after);
    let after = after.strip_prefix(&["mode"]).unwrap_or(&after);
    let has_task = match after {
        [":" | "：" | "until" | "till" | "to", ..] => true,
        ["," | "-" | "—", task @ ..] | task => starts_with_work(task),
    };
    if has_task || mention.leads_sentence() {
        return false;
    }
    let mut later = mention.rest[mention.after.len()..].split(['.', '!', '\n']).map(words);
    let next = later.find(|sentence| !sentence.is_empty());
    let paragraph = mention.earlier.rsplit("\n\n").next().unwrap_or_default();
    let is_announced = ["to reproduce", "repro:", "repro steps", "reproduction", "steps:"]
        .iter()
        .any(|heading| paragraph.contains(heading));
    let mut earlier = paragraph.rsplit(['.', ':', '\n']).map(words);
    let follows_a_gesture = earlier.find(|sentence| !sentence.is_empty()).is_some_and(|sentence| {
        without_fillers(&sentence).first().is_some_and(|verb| is_in("click press tap", verb))
    });
    let goes_on = next.is_some() || !after.is_empty();
    tells_outcome(after.strip_prefix(&[","]).unwrap_or(after))
        || (after.is_empty() && next.is_some_and(|next| tells_outcome(&next)))
        || (goes_on && (is_announced || follows_a_gesture))
}

/// "It crashes", "and the app freezes", "nothing happens".
fn tells_outcome(clause: &[&str]) -> bool {
    let symptoms = "crashes crashed hangs hung freezes froze dies died panics segfaults happens";
    match without_fillers(clause) {
        ["it" | "nothing" | "everything", verb, ..] | ["the", _, verb] => is_in(symptoms, verb),
        [verb, ..] => is_in("observe notice", verb),
        [] => false,
    }
}

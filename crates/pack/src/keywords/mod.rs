//! Finds the keywords in a prompt, and decides whether each one is a command.
//!
//! A loop that nobody asked for is far worse than a missed one, so only a few sentence shapes
//! start a mode. A name that is neither in such a shape nor plainly something else is offered to
//! the model, which reads prose better than any rule here could.

mod cancel;
mod english;
mod label;
mod mention;
mod particles;
mod prose;
mod until;
mod vocabulary;
mod words;

use std::ops::Range;

use mention::{Mention, Verdict};
pub(crate) use vocabulary::Action;
use vocabulary::Name;
pub use vocabulary::Vocabulary;
use words::after;

use crate::state::mode::Mode;

/// A prompt with more mentions is a paste. Only this many are judged from each end of it.
const MAX_MENTIONS: usize = 20;

#[derive(Debug, Default, PartialEq, Eq)]
pub struct Found {
    /// What the prompt surely orders, in order of priority.
    pub(crate) actions: Vec<Action>,
    /// What it may order. The model is asked to decide.
    pub(crate) offers: Vec<Action>,
    /// The prompt gives no task, and asks to go on with an earlier run of its modes.
    pub(crate) resumes: bool,
    /// The command of ``ralph until `COMMAND` ``.
    pub until: Option<String>,
    /// A mode starts with an `until` from which no command was taken.
    pub(crate) has_stray_until: bool,
    /// A word for cancel is in the prompt, as a command or not, or it says to stop a mode.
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

pub fn find(prompt: &str, vocabulary: &Vocabulary) -> Found {
    let prompt = prompt.trim_start_matches('\u{feff}').trim();
    // "Cancel" is an everyday word, so it counts only as the pack's slash command.
    let command = prompt.split_whitespace().next().and_then(|word| word.strip_suffix("cancel"));
    if command.is_some_and(|prefix| prefix.ends_with(':') && mention::is_command_prefix(prefix)) {
        return Found { actions: vec![Action::Cancel], ..Found::default() };
    }
    let lowered = prompt.to_ascii_lowercase();
    let mut names = vocabulary.enabled_names();
    names.retain(|name| lowered.contains(name.spelling));
    if names.is_empty() {
        return Found::default();
    }
    let prose = prose::of(prompt);
    let mentions_cancel = names.iter().any(|name| name.action == Action::Cancel);
    let (mut found, mut refused) = (Found { mentions_cancel, ..Found::default() }, Vec::new());
    for (span, group) in groups(&prose.text, &names) {
        let mention = Mention::new(prompt, &prose, span.clone(), group[0]);
        let actions = group.iter().map(|name| name.action.clone());
        match judge(&mention) {
            Verdict::NoCommand => {}
            Verdict::Refused => {
                found.mentions_cancel = true;
                refused.extend(actions);
            }
            Verdict::Unsure => found.offers.extend(actions.filter(Action::controls_modes)),
            Verdict::Sure => {
                // A report can forge the end of its own tag, so no command is taken beside one.
                if group.iter().any(|name| name.action == Action::Start(Mode::Ralph))
                    && !lowered.contains("task-notification")
                {
                    found.until = found.until.or_else(|| until::command(&prompt[span.end..]));
                }
                if matches!(group[0].action, Action::Start(_)) {
                    found.has_stray_until |= until::is_attempted(mention.rest);
                    found.resumes |= mention.resumes();
                }
                found.actions.extend(actions);
            }
        }
    }
    // A prompt that both orders and refuses a mode is for the model to read.
    let disputed = found.actions.extract_if(.., |action| refused.contains(action));
    found.offers.extend(disputed.filter(Action::controls_modes));
    if found.actions.iter().any(Action::controls_modes) {
        found.offers.clear();
    }
    found.until = found.until.filter(|_| found.actions.contains(&Action::Start(Mode::Ralph)));
    found.has_stray_until &= found.until.is_none();
    for list in [&mut found.actions, &mut found.offers] {
        list.sort();
        list.dedup();
    }
    found
}

/// What the user asks the pack to keep, in a prompt that opens with "Remember that" or "Remember:".
/// In the middle of a request, those words are a reminder for that request alone.
pub(crate) fn directive(prompt: &str) -> Option<&str> {
    let prompt = prompt.trim_start_matches('\u{feff}').trim();
    let leads = ["please ", "also ", "also, ", "and "];
    let prompt = leads.iter().find_map(|lead| after(prompt, lead)).unwrap_or(prompt);
    let text = after(prompt, "remember that ").or_else(|| after(prompt, "remember: "))?;
    let paragraph = text.split("\n\n").next()?.split("\r\n\r\n").next()?.trim();
    // "Remember that bug from last week?" asks, and orders nothing.
    let is_question = paragraph.split_whitespace().any(|word| word.ends_with(['?', '？']));
    (!paragraph.is_empty() && !is_question).then_some(paragraph)
}

fn judge(mention: &Mention<'_>) -> Verdict {
    let verdict = if mention.is_slash_command() {
        if words::is_auxiliary(mention.next_word()) && mention.next_word() != "don't"
            || mention.is_asked && mention.after.is_empty()
        {
            Verdict::NoCommand
        } else {
            Verdict::Sure
        }
    } else if english::refuses(mention) || particles::refuses(mention) {
        // In "drop what we don't need ulw", the negation belongs to the task.
        if english::may_trail_a_long_order(mention) { Verdict::Unsure } else { Verdict::Refused }
    } else if let Some(task) = mention.labelled_task() {
        label::judge(mention, task)
    } else if english::is_question(mention) || particles::is_question(mention) {
        Verdict::NoCommand
    } else if mention.name.action == Action::Cancel {
        Verdict::sure_if(!cancel::is_the_topic(mention))
    } else {
        let is_command =
            mention.resumes() || particles::is_command(mention) || english::is_command(mention);
        Verdict::sure_if(is_command && !mention.is_asked)
    };
    let is_in_doubt =
        mention.is_doubtful || (mention.name.action != Action::Cancel && mention.is_taken_back());
    if verdict == Verdict::Sure && is_in_doubt { Verdict::Unsure } else { verdict }
}

/// Where the names stand. A mode and the names joined to it (`ralph and ultrawork`) are one group.
fn groups<'a>(prose: &str, names: &'a [Name<'a>]) -> Vec<(Range<usize>, Vec<&'a Name<'a>>)> {
    let mut mentions = Vec::new();
    for name in names {
        let spans =
            prose.match_indices(name.spelling).map(|(at, text)| (at..at + text.len(), name));
        mentions.extend(spans.filter(|(span, _)| mention::stands_alone(prose, span)));
    }
    mentions.sort_by_key(|(span, _)| span.start);
    if mentions.len() > 2 * MAX_MENTIONS {
        mentions.drain(MAX_MENTIONS..mentions.len() - MAX_MENTIONS);
    }
    let mut groups: Vec<(Range<usize>, Vec<&Name<'_>>)> = Vec::new();
    for (span, name) in mentions {
        let joined = groups.last_mut().filter(|(last, group)| {
            let between = prose.get(last.end..span.start).map(|text| text.trim_matches(' '));
            matches!(between, Some("" | "+" | "&" | "and" | "with"))
                && matches!(group[0].action, Action::Start(_))
                && name.action != Action::Cancel
        });
        match joined {
            Some((last, group)) => {
                last.end = span.end;
                group.push(name);
            }
            None => groups.push((span, vec![name])),
        }
    }
    groups
}

#[cfg(test)]
mod tests;

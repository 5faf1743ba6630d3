//! The shapes of an English command: "ralph: …", "ralph fix …", "use ralph to …", "… in ralph mode".

use super::clauses::{
    has_finite_verb, is_bare_word, is_past, opens_a_clause, starts_with_work, strip_any,
    strip_suffix, without_fillers, words,
};
use super::prose::QUOTED;
use super::words::{
    ACTIVATIONS, AFTER_ACTIVATION, BUILDING_VERBS, DETERMINERS, FINITE_VERBS, NEGATIONS, NOT_TASKS,
    PREPOSITIONS, QUESTION_WORDS, SUBORDINATORS, TEXT_NOUNS, TOPIC_NOUNS, TOPIC_VERBS, WITH_VERBS,
    WORK_VERBS,
};
use super::{Action, Mention, cancel};
use crate::state::mode::Mode;
use crate::text::is_in;

pub(super) fn is_command(mention: &Mention<'_>) -> bool {
    let (before, after) = (words(mention.before), words(mention.after));
    let (says_mode, after) = match after.as_slice() {
        ["mode" | "loop" | "workflow" | "skill", rest @ ..] => (true, rest),
        all => (false, all),
    };
    let sentence = Sentence { mention, before: without_fillers(&before), after, says_mode };
    if sentence.before.is_empty() && matches!(after.first(), Some(&(":" | "："))) {
        return sentence.labels_a_task();
    }
    let is_request =
        before.windows(2).any(|pair| is_in("can could would will", pair[0]) && pair[1] == "you");
    let is_question = mention.has_question_mark
        || sentence.before.first().is_some_and(|word| is_in(QUESTION_WORDS, word));
    if is_question
        && !(is_request && sentence.before.first().is_none_or(|word| !is_in(QUESTION_WORDS, word)))
    {
        return false;
    }
    match &mention.name.action {
        Action::Cancel => cancel::is_command(mention, sentence.before, sentence.after),
        Action::Wiki => {
            sentence.before.is_empty()
                && after.first().is_some_and(|word| is_in("this add query search list", word))
        }
        Action::Hint { .. } if sentence.asks_for_hint() => true,
        _ if sentence.before.is_empty() => sentence.leads(),
        _ => {
            // What is to be built may be a car; a product's name would have its capital.
            let builds = matches!(after, ["to", verb, ..] if is_in(BUILDING_VERBS, verb))
                && !sentence.looks_like_proper_noun();
            (builds || !mention.has_other_meaning())
                && (sentence.follows_activation() || sentence.says_how() || sentence.trails())
        }
    }
}

/// Whether the words after "name:" open with a setting's value: "false is the default".
fn is_setting(task: &[&str]) -> bool {
    let [value, rest @ ..] = task else { return false };
    let ends_there = match rest {
        [] => true,
        [verb, object, ..] if verb.ends_with('s') && is_in(DETERMINERS, object) => true,
        [next, ..] => {
            !next.starts_with(char::is_alphabetic)
                || [FINITE_VERBS, SUBORDINATORS, PREPOSITIONS, "in on at by for to and or but"]
                    .iter()
                    .any(|list| is_in(list, next))
        }
    };
    is_in("true false null none on off enabled disabled", value) && ends_there
}

/// Whether a word that often opens a report is here a verb, or describes the subject of a demand:
/// "true up the invoices", "false positives must go".
fn is_requirement(task: &[&str]) -> bool {
    match task {
        ["true" | "line", "up", ..] | ["null", "out", ..] | ["none", "of", ..] => true,
        [first, _, rest @ ..] => {
            is_in("true false null unknown unrecognized invalid failed disabled line usage", first)
                && rest.iter().any(|word| is_in("must should shouldn't need needs", word))
                && !task.contains(&":")
                && !task[1].starts_with(|c: char| !c.is_alphabetic())
        }
        _ => false,
    }
}

struct Sentence<'a> {
    mention: &'a Mention<'a>,
    /// Without the fillers that open it.
    before: &'a [&'a str],
    /// Without a leading "mode".
    after: &'a [&'a str],
    says_mode: bool,
}

impl Sentence<'_> {
    /// "Ralph" or "Autopilot", as a person's or a product's name is written.
    fn looks_like_proper_noun(&self) -> bool {
        let mut letters = self.mention.typed.chars();
        let is_titled =
            letters.next().is_some_and(char::is_uppercase) && letters.any(char::is_lowercase);
        is_titled && !self.mention.name.is_coined && !self.says_mode
    }

    /// "ralph: …", unless it is a setting, a program's complaint, a line of a chat or a question.
    fn labels_a_task(&self) -> bool {
        let mention = self.mention;
        let task = &self.after[1..];
        let is_label = |line: &str| {
            line.trim()
                .split_once(':')
                .is_some_and(|(label, _)| !label.is_empty() && !label.contains(' '))
        };
        let next_line = mention.rest.lines().skip(1).find(|line| !line.trim().is_empty());
        let last_line = mention.earlier.lines().rfind(|line| !line.trim().is_empty());
        let is_among_labels = next_line.into_iter().chain(last_line).any(is_label);
        if starts_with_work(task) {
            return !(self.looks_like_proper_noun() && is_among_labels);
        }
        let is_last = !mention.rest[mention.after.len()..].contains(char::is_alphanumeric);
        // Indented lines below a label were blanked: they are a setting's.
        let is_empty = task.is_empty()
            && mention
                .rest
                .split_once('\n')
                .is_some_and(|(_, below)| below.starts_with('\n') && below.contains('?'));
        let is_value =
            task.len() == 1 && task[0].is_ascii() && !task[0].starts_with(char::from(QUOTED));
        let is_asked = mention.has_question_mark && is_last;
        let is_defined =
            task.first().is_some_and(|word| is_in("a an", word)) || self.looks_like_proper_noun();
        let is_number =
            |word: &&str| word.trim_start_matches('v').starts_with(|c: char| c.is_ascii_digit());
        let is_report = strip_any(task, NOT_TASKS).is_some()
            || task.first().is_some_and(|word| is_number(word) || is_past(word));
        let is_small_talk = self.looks_like_proper_noun()
            && task.first().is_some_and(|word| is_in("please see i i'm we you", word));
        let orders_later = task.split(|word| *word == ",").skip(1).any(starts_with_work);
        // A label that opens a later line is more likely part of something that the user is showing.
        let is_placed_well = mention.leads_prompt()
            || mention.name.is_coined
            || !(mention.earlier.ends_with('\n') || self.looks_like_proper_noun());
        is_placed_well
            && !(is_empty || is_value || is_small_talk || is_asked || is_among_labels)
            && !is_setting(task)
            && (orders_later || is_requirement(task) || !is_report)
            && !(is_defined && mention.rest.contains('?'))
    }

    /// The name opens its sentence.
    fn leads(&self) -> bool {
        let mention = self.mention;
        let is_coined = mention.name.is_coined;
        if self.looks_like_proper_noun() && (!mention.leads_prompt() || mention.has_other_meaning())
        {
            return false;
        }
        let task = match self.after {
            [] | ["please" | "now" | "on"] | [",", "please"] => return self.stands_as_a_sentence(),
            ["," | "-" | "--" | "—" | "–", task @ ..] | ["on", "," | ":", task @ ..] => {
                return starts_with_work(task);
            }
            task => task,
        };
        let takes_object = match task[0] {
            "until" | "till" => return true,
            "don't" if task.get(1) == Some(&"stop") => return true,
            "this" | "it" | "these" | "all" | "every" | "everything" | "through" => {
                !self.looks_like_proper_noun()
            }
            "the" | "my" | "our" => !self.looks_like_proper_noun() && !mention.has_other_meaning(),
            "a" | "an" | "on" | "over" | "across" | "for" => is_coined && mention.leads_prompt(),
            word => is_coined && mention.leads_prompt() && word.starts_with(char::from(QUOTED)),
        };
        // No list holds every verb, but a bare word before "the" or "all" is one.
        let has_article =
            task.get(1).is_some_and(|word| is_in("the all every each these those our my", word));
        let is_unlisted_verb = has_article
            && is_bare_word(task[0])
            && mention.leads_prompt()
            && !self.looks_like_proper_noun()
            && !mention.has_other_meaning();
        starts_with_work(task)
            || ((takes_object || is_unlisted_verb) && !has_finite_verb(&task[1..]))
    }

    /// The name alone, before or after the task: "Translate the files. ultrawork".
    fn stands_as_a_sentence(&self) -> bool {
        let mention = self.mention;
        let (earlier, later) = (mention.earlier.trim(), &mention.rest[mention.after.len()..]);
        let is_last = !later.contains(char::is_alphanumeric);
        if !mention.name.is_coined
            && words(mention.before).iter().any(|word| is_in("thanks hey good great oh", word))
        {
            return false;
        }
        if mention.leads_prompt() {
            let next_line =
                later.lines().find(|line| line.contains(char::is_alphanumeric)).unwrap_or_default();
            return is_last || starts_with_work(&words(next_line.trim_start_matches(['.', '!'])));
        }
        let last_line = words(earlier.lines().next_back().unwrap_or_default());
        let names_it =
            last_line.iter().any(|word| is_in(TEXT_NOUNS, word)) && !mention.name.is_coined;
        is_last && last_line.len() > 1 && !earlier.ends_with(['?', ',', '？']) && !names_it
    }

    /// "Use ralph to …", as a clause of its own.
    fn follows_activation(&self) -> bool {
        let before = match self.before {
            [rest @ .., "the" | "a" | "an"] if self.says_mode || self.mention.name.is_coined => {
                rest
            }
            [rest @ .., "full"] => rest,
            all => all,
        };
        let is_goal = self.mention.name.action == Action::Start(Mode::Ultragoal);
        let verbs = ACTIVATIONS.iter().chain(["create", "set up"].iter().filter(|_| is_goal));
        let Some(lead) =
            verbs.filter_map(|verb| strip_suffix(before, verb)).min_by_key(|lead| lead.len())
        else {
            return false;
        };
        let is_followed_well = match self.after {
            [] | ["," | ":" | "-" | "—" | ")", ..] => true,
            ["for" | "on" | "with", rest @ ..] => {
                !rest.iter().take(3).any(|word| is_in(TEXT_NOUNS, word)) && !has_finite_verb(rest)
            }
            [word, ..] => is_in(AFTER_ACTIVATION, word),
        };
        let is_put_off =
            self.after.iter().take(3).any(|word| is_in("later tomorrow someday", word));
        is_followed_well && !is_put_off && opens_a_clause(lead)
    }

    /// "Port the parser in ralph mode", or "In ralph mode, port the parser".
    fn says_how(&self) -> bool {
        let (lead, preposition) = match self.before {
            [lead @ .., preposition, "the" | "full"] | [lead @ .., preposition] => {
                (lead, *preposition)
            }
            [] => return false,
        };
        let fits = match preposition {
            "in" | "under" => self.says_mode,
            "on" => {
                self.mention.name.spelling.starts_with("auto") && !self.looks_like_proper_noun()
            }
            "with" => {
                !self.looks_like_proper_noun() && !lead.iter().any(|word| is_in(WITH_VERBS, word))
            }
            "using" | "via" => true,
            _ => false,
        };
        let Some((verb, object)) = lead.split_first() else {
            return fits && matches!(self.after, ["," | ":", task @ ..] if starts_with_work(task));
        };
        let is_set_off = lead.last() == Some(&",");
        // Other software has an autopilot mode too, in which things are added and fixed.
        let may_be_a_feature = self.mention.name.spelling.starts_with("auto")
            && is_in("in on under with", preposition);
        let is_sweeping = object.first().is_some_and(|word| is_in("all every", word));
        let is_topic = (is_in(TOPIC_VERBS, verb) && !is_sweeping)
            || (may_be_a_feature && !is_in(BUILDING_VERBS, verb))
            || object.last().is_some_and(|word| {
                is_in(TOPIC_NOUNS, word)
                    || is_in(TEXT_NOUNS, word)
                    || is_in("bug issue problem wrong compatible", word) && preposition == "with"
            })
            || object.iter().any(|word| {
                is_in("that which when what why how where who if while about", word)
                    || is_in(FINITE_VERBS, word)
            });
        let ends_well = self
            .after
            .first()
            .is_none_or(|word| is_in(", : ) please until till and then so now", word));
        fits && ends_well
            && (is_in(WORK_VERBS, verb) || *verb == "proceed")
            && !lead.iter().any(|word| is_in(NEGATIONS, word))
            && (is_set_off || !is_topic)
    }

    /// "Fix all the warnings ulw". Only a name that means nothing else can do this.
    fn trails(&self) -> bool {
        let is_last = !self.mention.rest.contains(char::is_alphanumeric);
        let (Some(verb), Some(last)) = (self.before.first(), self.before.last()) else {
            return false;
        };
        // After "all the …s", the name cannot be the noun that the phrase was leading up to.
        let is_sweeping = self.before.iter().any(|word| is_in("all every", word))
            || self.mention.name.spelling == "ulw";
        let ends_phrase = is_in(", - — (", last)
            || (is_sweeping && last.len() > 4 && last.ends_with('s'))
            || *last == "everywhere";
        let is_plain_order = self.before.iter().all(|word| {
            !is_in(TEXT_NOUNS, word)
                && !is_in(SUBORDINATORS, word)
                && !is_in(FINITE_VERBS, word)
                && !is_in(": modes mentions ralph autopilot", word)
        });
        self.mention.name.is_coined
            && is_last
            && self.before.len() > 2
            && is_in(WORK_VERBS, verb)
            && ends_phrase
            && is_plain_order
    }

    /// A hint starts no loop, so "do a code review of …" and a coined word at either end will do.
    fn asks_for_hint(&self) -> bool {
        let before = match self.before {
            [rest @ .., "a" | "an", "quick" | "full" | "thorough" | "careful"]
            | [rest @ .., "a" | "an"] => rest,
            all => all,
        };
        let verbs = ["do", "run", "perform", "give me", "i need", "i want", "follow"];
        let is_requested =
            verbs.iter().filter_map(|verb| strip_suffix(before, verb)).any(opens_a_clause);
        let next = self.after.first().copied();
        let is_followed_well = next.is_none_or(|word| {
            is_in("of about why how what where whether", word)
                || is_in(AFTER_ACTIVATION, word)
                || is_in(DETERMINERS, word)
        });
        is_followed_well
            && (is_requested
                || (opens_a_clause(before)
                    && (self.before.is_empty() || self.mention.name.is_coined)
                    && !has_finite_verb(self.after)))
    }
}

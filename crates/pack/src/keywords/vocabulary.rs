//! The keywords, their spellings, and what each one does.

use std::borrow::Cow;
use std::collections::BTreeMap;

use crate::state::mode::Mode;

/// In order of priority.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Action {
    Cancel,
    Start(Mode),
    /// Points at the skill of this name.
    Skill(&'static str),
    /// Gives the model one paragraph, and keeps no state.
    Hint {
        name: Cow<'static, str>,
        paragraph: Cow<'static, str>,
    },
}

impl Action {
    pub(crate) fn name(&self) -> &str {
        match self {
            Self::Cancel => "cancel",
            Self::Start(mode) => mode.name(),
            Self::Skill(name) => name,
            Self::Hint { name, .. } => name,
        }
    }

    pub(crate) fn controls_modes(&self) -> bool {
        matches!(self, Self::Cancel | Self::Start(_))
    }
}

/// What else a spelling can mean, which decides how much evidence a command needs.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    /// Nothing else.
    Coined,
    /// A person, who can be spoken to but not switched on.
    Person,
    /// A thing, which can be switched on, built and mended.
    Thing,
}

/// One spelling of a keyword, in lower case.
pub(super) struct Name<'a> {
    pub(super) spelling: &'a str,
    pub(super) action: Action,
    pub(super) kind: Kind,
}

/// A keyword, with its spellings separated by commas.
type Keyword = (Action, Kind, &'static str);

const fn hint(name: &'static str, spellings: &'static str, paragraph: &'static str) -> Keyword {
    let action = Action::Hint { name: Cow::Borrowed(name), paragraph: Cow::Borrowed(paragraph) };
    (action, Kind::Coined, spellings)
}

static KEYWORDS: &[Keyword] = &[
    (Action::Cancel, Kind::Coined, "cancelomc,stopomc"),
    (Action::Start(Mode::Ralph), Kind::Person, "ralph,랄프,ラルフ"),
    (Action::Start(Mode::Ultragoal), Kind::Coined, "ultragoal,울트라골,ウルトラゴール"),
    (
        Action::Start(Mode::Autopilot),
        Kind::Thing,
        "autopilot,auto-pilot,auto pilot,오토파일럿,오토 파일럿,オートパイロット",
    ),
    (Action::Start(Mode::Ultrawork), Kind::Coined, "ultrawork,ulw,울트라워크,ウルトラワーク"),
    (Action::Start(Mode::Ralplan), Kind::Coined, "ralplan,랄플랜,ラルプラン"),
    (Action::Skill("wiki"), Kind::Thing, "wiki"),
    (
        Action::Skill("deep-interview"),
        Kind::Coined,
        "deep interview,deep-interview,딥 인터뷰,딥인터뷰,ディープインタビュー",
    ),
    (Action::Skill("deep-interview"), Kind::Thing, "ouroboros"),
    hint(
        "tdd",
        "tdd,테스트 퍼스트,테스트퍼스트,テストファースト",
        "Work test first. Write one test for the next piece of behaviour, run it, and see it fail for the \
         right reason. Write the least code that passes it, then tidy with the tests green. Repeat.",
    ),
    hint(
        "code-review",
        "code review,code-review,코드 리뷰,코드리뷰,コードレビュー",
        "Review without editing. Read the change and the code around it, and look for wrong behaviour before \
         style. Report each finding with its file and line, a case that shows it, and a fix, worst first.",
    ),
    hint(
        "security-review",
        "security review,security-review,보안 리뷰,보안리뷰,セキュリティレビュー",
        "Review for security without editing. Follow untrusted input to where it is used, and check \
         authorisation, secrets and dependencies. Report only what can be reached, with the file and line, \
         the harm, and a fix, worst first.",
    ),
    hint(
        "ultrathink",
        "ultrathink,울트라씽크,ウルトラシンク",
        "Think this through before acting. State what is known and what is assumed, weigh at least two \
         approaches, and look for the case that would break the one you prefer.",
    ),
    hint(
        "deepsearch",
        "deepsearch,딥서치,딥 서치,ディープサーチ",
        "Search thoroughly before answering. Try several names and spellings, follow callers, tests and \
         configuration, and do not stop at the first hit. Say where you looked and what you did not find.",
    ),
    hint(
        "deep-analyze",
        "deep analyze,deep-analyze,deepanalyze,deep analyse,딥 분석,ディープアナライズ",
        "Analyse before changing anything. Gather evidence from the code, its history and a real run, test \
         each explanation against it, and report the cause with the evidence and what is still uncertain.",
    ),
    hint(
        "deslop",
        "deslop,anti-slop",
        "Clean up without changing behaviour. With the tests green, remove dead code, repetition, needless \
         layers and comments that say nothing, one kind at a time, and run the tests after each.",
    ),
];

/// The keywords in force: the pack's own and those that the configuration adds or disables.
#[derive(Default)]
pub struct Vocabulary {
    pub(crate) added: BTreeMap<String, Action>,
    /// Keywords' names, or single spellings.
    pub(crate) disabled: Vec<String>,
}

impl Vocabulary {
    pub(crate) fn built_in(name: &str) -> Option<Action> {
        let mut actions = KEYWORDS.iter().map(|(action, ..)| action);
        actions.find(|action| action.name().eq_ignore_ascii_case(name)).cloned()
    }

    /// What the keywords with this name or spelling do, disabled or not.
    pub(crate) fn meanings(&self, text: &str) -> Vec<Action> {
        let fitting =
            self.names().filter(|name| name.spelling == text || name.action.name() == text);
        fitting.map(|name| name.action).collect()
    }

    pub(super) fn enabled_names(&self) -> Vec<Name<'_>> {
        let is_disabled = |name: &Name<'_>| {
            self.disabled.iter().any(|text| text == name.spelling || text == name.action.name())
        };
        self.names().filter(|name| name.action == Action::Cancel || !is_disabled(name)).collect()
    }

    fn names(&self) -> impl Iterator<Item = Name<'_>> {
        let own = KEYWORDS.iter().flat_map(|(action, kind, spellings)| {
            spellings.split(',').map(move |spelling| (spelling, action, *kind))
        });
        let added = self.added.iter().map(|(spelling, action)| (&**spelling, action, Kind::Coined));
        own.chain(added).map(|(spelling, action, kind)| Name {
            spelling,
            action: action.clone(),
            kind,
        })
    }
}

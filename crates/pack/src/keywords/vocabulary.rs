//! The keywords, their spellings, and what each one does.

use std::borrow::Cow;

use crate::config::Config;
use crate::state::mode::Mode;

/// In order of priority.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Action {
    Cancel,
    Start(Mode),
    /// Points at the wiki skill.
    Wiki,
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
            Self::Wiki => "wiki",
            Self::Hint { name, .. } => name,
        }
    }

    pub(crate) fn controls_modes(&self) -> bool {
        matches!(self, Self::Cancel | Self::Start(_))
    }
}

pub(crate) struct Keyword {
    action: Action,
    /// Spellings that mean nothing else, separated by commas.
    coined: &'static str,
    /// Spellings that are also everyday words, and so need more evidence.
    everyday: &'static str,
    /// Words that show an everyday spelling to have its everyday meaning.
    other_meanings: &'static str,
}

/// One spelling of a keyword, in lower case.
pub(super) struct Name<'a> {
    pub(super) spelling: &'a str,
    pub(super) action: Action,
    pub(super) is_coined: bool,
    /// Whether it can form one command with the names beside it. A configured hint cannot: it may
    /// be a project's, and as "ask" it would make a command of "ask Ralph".
    pub(super) combines: bool,
    pub(super) other_meanings: Option<&'static str>,
}

const fn mode(
    mode: Mode,
    coined: &'static str,
    everyday: &'static str,
    other_meanings: &'static str,
) -> Keyword {
    Keyword { action: Action::Start(mode), coined, everyday, other_meanings }
}

const fn hint(
    name: &'static str,
    coined: &'static str,
    everyday: &'static str,
    paragraph: &'static str,
) -> Keyword {
    let action = Action::Hint { name: Cow::Borrowed(name), paragraph: Cow::Borrowed(paragraph) };
    Keyword { action, coined, everyday, other_meanings: "" }
}

static KEYWORDS: &[Keyword] = &[
    Keyword {
        action: Action::Cancel,
        coined: "cancelomc,stopomc",
        everyday: "",
        other_meanings: "",
    },
    mode(
        Mode::Ralph,
        "",
        "ralph,랄프,ラルフ",
        "lauren wiggum waldo wreck-it meeting lunch call invite colleague teammate coworker he him his 로렌 ローレン",
    ),
    mode(Mode::Ultragoal, "ultragoal,울트라골,ウルトラゴール", "", ""),
    mode(
        Mode::Autopilot,
        "",
        "autopilot,auto-pilot,auto pilot,오토파일럿,오토 파일럿,オートパイロット",
        "gke gcp cluster clusters pods kubernetes k8s consul nomad intune windows laptops enrollment tesla car \
         cars vehicle driver driving highway lane drone drones aircraft airplane plane flight takeoff altitude \
         heading waypoint cockpit pilot px4 ardupilot boat ship's simulator 테슬라 클러스터 드론 비행 주행 차량 \
         テスラ クラスタ ドローン 飛行 走行 運転 機体",
    ),
    mode(Mode::Ultrawork, "ultrawork,ulw,울트라워크,ウルトラワーク", "", ""),
    mode(Mode::Ralplan, "ralplan,랄플랜,ラルプラン", "", ""),
    Keyword { action: Action::Wiki, coined: "", everyday: "wiki", other_meanings: "" },
    hint(
        "tdd",
        "tdd,테스트 퍼스트,테스트퍼스트,テストファースト",
        "",
        "Work test first. Write one test for the next piece of behaviour, run it, and see it fail for the \
         right reason. Write the least code that passes it, then tidy with the tests green. Repeat.",
    ),
    hint(
        "code-review",
        "",
        "code review,code-review,코드 리뷰,코드리뷰,コードレビュー",
        "Review without editing. Read the change and the code around it, and look for wrong behaviour before \
         style. Report each finding with its file and line, a case that shows it, and a fix, worst first.",
    ),
    hint(
        "security-review",
        "",
        "security review,security-review,보안 리뷰,보안리뷰,セキュリティレビュー",
        "Review for security without editing. Follow untrusted input to where it is used, and check \
         authorisation, secrets and dependencies. Report only what can be reached, with the file and line, \
         the harm, and a fix, worst first.",
    ),
    hint(
        "ultrathink",
        "ultrathink,울트라씽크,ウルトラシンク",
        "",
        "Think this through before acting. State what is known and what is assumed, weigh at least two \
         approaches, and look for the case that would break the one you prefer.",
    ),
    hint(
        "deepsearch",
        "deepsearch,딥서치,딥 서치,ディープサーチ",
        "",
        "Search thoroughly before answering. Try several names and spellings, follow callers, tests and \
         configuration, and do not stop at the first hit. Say where you looked and what you did not find.",
    ),
    hint(
        "deep-analyze",
        "deep analyze,deep-analyze,deepanalyze,deep analyse,딥 분석,ディープアナライズ",
        "",
        "Analyse before changing anything. Gather evidence from the code, its history and a real run, test \
         each explanation against it, and report the cause with the evidence and what is still uncertain.",
    ),
    hint(
        "deep-interview",
        "deep interview,deep-interview,딥 인터뷰,딥인터뷰,ディープインタビュー",
        "ouroboros",
        "Interview the user before building. Read the code first, then ask one question at a time about what \
         it cannot tell you: the goal, the limits, and how success is judged. End with a short specification \
         for the user to approve.",
    ),
    hint(
        "deslop",
        "deslop,anti-slop",
        "",
        "Clean up without changing behaviour. With the tests green, remove dead code, repetition, needless \
         layers and comments that say nothing, one kind at a time, and run the tests after each.",
    ),
];

impl Keyword {
    pub(crate) fn action_named(name: &str) -> Option<Action> {
        KEYWORDS
            .iter()
            .map(|keyword| &keyword.action)
            .find(|action| action.name().eq_ignore_ascii_case(name))
            .cloned()
    }

    /// What the keywords with this name or spelling do, disabled or not.
    pub(crate) fn meanings(text: &str, config: &Config) -> Vec<Action> {
        let names = all_names(config).into_iter();
        let fitting = names.filter(|name| name.spelling == text || name.action.name() == text);
        fitting.map(|name| name.action).collect()
    }
}

/// The spellings in force: the pack's and the configured, less the disabled. Cancel always is.
pub(super) fn names(config: &Config) -> Vec<Name<'_>> {
    let mut names = all_names(config);
    let is_disabled = |text: &str| config.disabled_keywords.iter().any(|disabled| disabled == text);
    names.retain(|name| {
        name.action == Action::Cancel
            || !(is_disabled(name.spelling) || is_disabled(name.action.name()))
    });
    names
}

fn all_names(config: &Config) -> Vec<Name<'_>> {
    let mut names = Vec::new();
    for keyword in KEYWORDS {
        for (spellings, is_coined) in [(keyword.coined, true), (keyword.everyday, false)] {
            names.extend(spellings.split_terminator(',').map(|spelling| Name {
                spelling,
                action: keyword.action.clone(),
                is_coined,
                combines: true,
                other_meanings: (!is_coined).then_some(keyword.other_meanings),
            }));
        }
    }
    names.extend(config.keywords.iter().map(|(spelling, action)| Name {
        spelling,
        action: action.clone(),
        is_coined: true,
        combines: action.controls_modes(),
        other_meanings: None,
    }));
    names
}

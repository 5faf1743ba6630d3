//! What became of one hook: why it did not run, or what it did.

use hookrig_engine::answer::Answer;
use hookrig_engine::hook::{Hook, Scope};
use hookrig_engine::journal::{DecisionKind, FailureKind};
use hookrig_engine::process::Ending;
use hookrig_engine::run::Run;
use hookrig_engine::select::{Eligibility, FiredEvent};
use hookrig_protocol::PlainText;
use serde::Serialize;

use super::BACKGROUND_WAIT;
use crate::doctor::HookEntry;

#[derive(Debug, Serialize)]
pub struct HookReport {
    #[serde(flatten)]
    pub hook: HookEntry,
    #[serde(flatten)]
    pub status: Status,
}

#[derive(Debug, Serialize)]
#[serde(tag = "status", rename_all = "kebab-case")]
pub enum Status {
    Ran {
        elapsed_ms: f64,
        exit_code: Option<i32>,
        /// How it ended, where there is no exit code.
        ending: Option<String>,
        trouble: Option<FailureKind>,
        background: bool,
        stdout: String,
        stderr: String,
        decision: DecisionKind,
        /// Why some of its output had no effect.
        ignored: Vec<String>,
    },
    /// In a dry run.
    WouldRun,
    /// Its matcher or rule does not fit this event.
    NotMatched {
        why: String,
    },
    Skipped {
        why: String,
        remedy: Option<String>,
    },
}

impl HookReport {
    pub(super) fn not_run(hook: &Hook, eligibility: &Eligibility, fired: &FiredEvent) -> Self {
        let skipped = |why, remedy| Status::Skipped { why, remedy };
        let status = match (eligibility, &hook.obstacle, &hook.source.scope) {
            (Eligibility::Runs, ..) => Status::WouldRun,
            (_, Some(obstacle), _) => {
                skipped(obstacle.reason.clone(), Some(obstacle.remedy.clone()))
            }
            (Eligibility::OutOfScope, _, Scope::Skill { name, .. }) => skipped(
                format!("it runs only once the skill {name} is loaded"),
                Some(format!("Add --skill {}", hookrig_rules::shell::quote(name))),
            ),
            (Eligibility::OutOfScope, _, Scope::Agent { name }) => skipped(
                format!("it runs only inside the agent {name}"),
                Some(format!("Add --agent {}", hookrig_rules::shell::quote(name))),
            ),
            (Eligibility::MatcherMissed, ..) => {
                Status::NotMatched { why: matcher_miss(hook, fired) }
            }
            (Eligibility::RuleMissed, ..) => Status::NotMatched { why: rule_miss(hook, fired) },
            (Eligibility::Duplicate(twin), ..) => {
                skipped(format!("it runs once, as declared at {}", twin.location), None)
            }
            (Eligibility::Spent | Eligibility::Obstructed | Eligibility::OutOfScope, ..) => {
                skipped("it is not live".to_owned(), None)
            }
        };
        Self { hook: hook.into(), status }
    }

    pub(super) fn needing_an_agent(hook: &Hook) -> Self {
        let why = format!(
            "it matches, but only an agent can run {} handlers",
            hook.handler.action.kind()
        );
        let remedy = Some("Try it in a session, and read `hookrig log`".to_owned());
        Self { hook: hook.into(), status: Status::Skipped { why, remedy } }
    }

    pub(super) fn of_run(run: &Run, background: bool) -> Self {
        let Run { hook, elapsed, output, answer } = run;
        let (exit_code, ending) = match &output.ending {
            Ending::Exited(code) => (Some(*code), None),
            Ending::TimedOut(limit) => {
                (None, Some(format!("timed out after {} s", limit.as_secs_f64())))
            }
            Ending::Failed(why) | Ending::OutOfResources(why) => (None, Some(why.clone())),
            Ending::Cancelled | Ending::Backgrounded if background => {
                let seconds = BACKGROUND_WAIT.as_secs();
                (None, Some(format!("was ended here, where async hooks get {seconds} s")))
            }
            Ending::Cancelled | Ending::Backgrounded => (None, Some("was interrupted".to_owned())),
        };
        let mut ignored = answer.ignored.clone();
        // Not the engine's remark, since beside a real answer stderr is only the hook's own log.
        if exit_code == Some(0) && !output.stderr.trim().is_empty() && *answer == Answer::default()
        {
            ignored.push("with exit code 0, stderr goes nowhere".to_owned());
        }
        let facts = hook.event.facts();
        let stdout = output.stdout.trim_start_matches('\u{feff}').trim();
        let is_plain_text = exit_code == Some(0) && !stdout.is_empty() && !stdout.contains('{');
        if is_plain_text && facts.plain_text == PlainText::Ignored && facts.takes_context {
            ignored.push(format!(
                r#"the model reads only JSON here: print {{"hookSpecificOutput": {{"hookEventName": "{}", "additionalContext": "…"}}}}"#,
                hook.event
            ));
        }
        let status = Status::Ran {
            elapsed_ms: (elapsed.as_secs_f64() * 1e5).round() / 100.0,
            exit_code,
            ending,
            trouble: FailureKind::of(run),
            background,
            stdout: output.stdout.clone(),
            stderr: output.stderr.clone(),
            decision: DecisionKind::of(answer.decision.as_ref()),
            ignored,
        };
        Self { hook: (&**hook).into(), status }
    }
}

fn matcher_miss(hook: &Hook, fired: &FiredEvent) -> String {
    let field = fired.event.facts().matcher_field.unwrap_or_default();
    let subject = fired.subjects().first().copied().unwrap_or_default();
    let kind =
        if hook.matcher.names().is_some() { "lists exact names, and not" } else { "does not fit" };
    format!("its matcher {:?} {kind} the {field} {subject:?}", hook.matcher.text())
}

fn rule_miss(hook: &Hook, fired: &FiredEvent) -> String {
    let Some(rule) = &hook.handler.rule else { return String::new() };
    let subjects = fired.subjects();
    if subjects.contains(&rule.tool()) {
        let command = fired.payload["tool_input"]["command"].as_str().unwrap_or_default();
        let wider = rule.pattern().map(|pattern| format!("{pattern} *"));
        let hint = wider
            .filter(|wider| {
                rule.tool() == "Bash" && hookrig_rules::shell::rule_fires(wider, command)
            })
            .map(|wider| format!(": it must fit the whole command, so write Bash({wider})"));
        format!(
            "its rule {} does not cover this call's input{}",
            rule.text(),
            hint.unwrap_or_default()
        )
    } else {
        format!(
            "its rule is for {} alone, and this is {}",
            rule.tool(),
            subjects.first().copied().unwrap_or_default()
        )
    }
}

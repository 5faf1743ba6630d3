//! Which hooks an event runs, and why the others do not. Only path rules look at the disk.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use hookrig_protocol::Event;
use serde_json::Value;

use crate::configuration::{Configuration, Hooks};
use crate::hook::{Hook, Scope};
use crate::lock;
use hookrig_rules::{Anchors, Rule};

/// One firing of an event.
#[derive(Clone, Debug)]
pub struct FiredEvent {
    pub event: Event,
    /// The hook's input, whole.
    pub payload: Value,
    /// Further names that matchers are tried on, such as the host's own for an agent type.
    pub aliases: Vec<String>,
    /// Hooks that match but are left out, because another firing shows them the same call.
    pub excluded: Vec<Arc<Hook>>,
}

/// The session's state that decides whether the hooks of skills and agents run.
#[derive(Clone, Debug, Default)]
pub struct ActiveScopes {
    /// The canonical files of the skills and commands loaded so far.
    pub skills: BTreeSet<PathBuf>,
    /// The type of the subagent that the event comes from.
    pub agent: Option<String>,
    /// The fingerprints of `once` hooks that have run.
    pub spent: BTreeSet<String>,
}

#[derive(Clone, Debug)]
pub enum Eligibility {
    Runs,
    /// See the hook's `obstacle`.
    Obstructed,
    /// Its skill is not loaded, or this is not its agent.
    OutOfScope,
    /// It is marked `once`, and has run.
    Spent,
    MatcherMissed,
    RuleMissed,
    /// This identical hook, which is declared later, runs in its place.
    Duplicate(Arc<Hook>),
}

impl FiredEvent {
    pub fn new(event: Event, payload: Value) -> Self {
        Self { event, payload, aliases: Vec::new(), excluded: Vec::new() }
    }

    /// The names that matchers are tried on, such as the tool's.
    pub fn subjects(&self) -> Vec<&str> {
        let field = self.event.facts().matcher_field;
        let own = field.and_then(|field| self.payload[field].as_str());
        let other_spelling = match (self.event, own) {
            (Event::FileChanged, Some(path)) => {
                Path::new(path).file_name().and_then(|name| name.to_str())
            }
            (_, Some(tool)) if self.event.is_about_one_call() => earlier_name(tool),
            _ => None,
        };
        own.into_iter()
            .chain(other_spelling)
            .chain(self.aliases.iter().map(String::as_str))
            .collect()
    }
}

/// The [subjects](FiredEvent::subjects) that an event about a call of this tool would have.
pub fn tool_subjects<'a>(tool: &'a str, alias: Option<&'a str>) -> Vec<&'a str> {
    std::iter::once(tool).chain(earlier_name(tool)).chain(alias).collect()
}

fn earlier_name(tool: &str) -> Option<&str> {
    (tool == "Agent").then_some("Task")
}

impl ActiveScopes {
    pub fn covers(&self, hook: &Hook) -> bool {
        match &hook.source.scope {
            Scope::Always => true,
            Scope::Skill { file, .. } => self.skills.contains(file),
            Scope::Agent { name } => {
                self.agent.as_ref().is_some_and(|a| a.eq_ignore_ascii_case(name))
            }
        }
    }
}

/// Every hook of the event, with whether it runs and if not, why.
pub fn consider(
    configuration: &Configuration,
    fired: &FiredEvent,
    scopes: &ActiveScopes,
) -> Vec<(Arc<Hook>, Eligibility)> {
    let of_event = configuration.hooks.iter().filter(|hook| hook.event == fired.event);
    eligibilities(of_event, configuration, fired, scopes)
}

fn eligibilities<'a>(
    hooks: impl DoubleEndedIterator<Item = &'a Arc<Hook>>,
    configuration: &Configuration,
    fired: &FiredEvent,
    scopes: &ActiveScopes,
) -> Vec<(Arc<Hook>, Eligibility)> {
    let subjects = fired.subjects();
    let home = &configuration.places.home;
    let mut winners = HashMap::new();
    // Of two identical hooks the later one runs, with its own options, so this goes backwards.
    let mut all: Vec<_> = hooks
        .rev()
        .map(|hook| {
            let eligibility = if hook.obstacle.is_some() {
                Eligibility::Obstructed
            } else if !scopes.covers(hook) {
                Eligibility::OutOfScope
            } else if scopes.spent.contains(&hook.fingerprint) {
                Eligibility::Spent
            } else if !matcher_fits(hook, &subjects) {
                Eligibility::MatcherMissed
            } else if !rule_fits(hook, &subjects, &fired.payload, home) {
                Eligibility::RuleMissed
            } else {
                let winner = *winners.entry(hook.duplicate_key()).or_insert(hook);
                if Arc::ptr_eq(winner, hook) {
                    Eligibility::Runs
                } else {
                    Eligibility::Duplicate(Arc::clone(winner))
                }
            };
            (Arc::clone(hook), eligibility)
        })
        .collect();
    all.reverse();
    all
}

/// The hooks that run.
pub fn select(
    configuration: &Configuration,
    fired: &FiredEvent,
    scopes: &ActiveScopes,
) -> Vec<Arc<Hook>> {
    let matching = matching(configuration, fired.event, &fired.subjects());
    let is_excluded = |hook: &Arc<Hook>| fired.excluded.iter().any(|it| Arc::ptr_eq(it, hook));
    let candidates = matching.iter().filter(|hook| !is_excluded(hook));
    let all = eligibilities(candidates, configuration, fired, scopes).into_iter();
    all.filter(|(_, it)| matches!(it, Eligibility::Runs)).map(|(hook, _)| hook).collect()
}

/// The runnable hooks of an event whose matcher fits one of these names.
pub fn matching(configuration: &Configuration, event: Event, names: &[&str]) -> Hooks {
    let find = || {
        let fits = |hook: &&Arc<Hook>| hook.event == event && matcher_fits(hook, names);
        configuration.runnable().filter(fits).cloned().collect()
    };
    // The same few tools are called again and again, so only tool events are cached.
    if !event.is_about_one_call() {
        return find();
    }
    let key = (event, names.join("\0"));
    Arc::clone(lock(&configuration.matches).entry(key).or_insert_with(find))
}

/// Whether the hook could fire for a tool of one of these names, given the right input.
pub fn could_match(hook: &Hook, names: &[&str]) -> bool {
    let names_its_tool = |rule: &Rule| names.contains(&rule.tool());
    matcher_fits(hook, names) && hook.handler.rule.as_ref().is_none_or(names_its_tool)
}

/// Whether the hook asks for this tool in particular, and not as one of all tools.
pub fn names_tool(hook: &Hook, name: &str) -> bool {
    // An expression such as `.*` or `^(?!Read)` also fits a name that no tool has.
    let is_for_all = hook.matcher.matches("Zq_9");
    hook.handler.rule.as_ref().is_some_and(|rule| rule.tool() == name)
        || (!is_for_all && hook.matcher.matches(name))
}

/// Each hook, with the later one that always runs in its place, if there is one.
pub fn standing_twins(configuration: &Configuration) -> Vec<(&Arc<Hook>, Option<&Arc<Hook>>)> {
    let mut later = HashMap::<_, Vec<&Arc<Hook>>>::new();
    let mut pairs = Vec::new();
    for hook in configuration.hooks.iter().rev() {
        let alike = later.entry((hook.event, hook.duplicate_key())).or_default();
        let duplicate = alike.iter().copied().find(|other| {
            (other.matcher.matches_everything() || other.matcher.text() == hook.matcher.text())
                && (other.source.scope == Scope::Always || other.source.scope == hook.source.scope)
        });
        alike.extend(Some(hook).filter(|hook| hook.obstacle.is_none() && duplicate.is_none()));
        pairs.push((hook, duplicate));
    }
    pairs.reverse();
    pairs
}

fn matcher_fits(hook: &Hook, subjects: &[&str]) -> bool {
    hook.matcher.matches_everything()
        || subjects.iter().any(|subject| hook.matcher.matches(subject))
}

fn rule_fits(hook: &Hook, subjects: &[&str], payload: &Value, home: &Path) -> bool {
    let subagent =
        payload["cwd"].as_str().filter(|_| payload["agent_id"].is_string()).map(Path::new);
    let anchors = Anchors { project: &hook.source.project_dir, home, subagent };
    let input = &payload["tool_input"];
    let rule = hook.handler.rule.as_ref();
    rule.is_none_or(|rule| subjects.contains(&rule.tool()) && rule.could_cover(input, anchors))
}

//! What must hold of matching and merging for any hooks. Seeded, so that every run is the same.

use std::sync::Arc;
use std::time::Duration;

use hookrig_engine::answer::{Answer, Decision};
use hookrig_engine::configuration::Configuration;
use hookrig_engine::hook::Level;
use hookrig_engine::load::Loader;
use hookrig_engine::matcher::Matcher;
use hookrig_engine::merge::merge;
use hookrig_engine::process::{Ending, Output};
use hookrig_engine::run::Run;
use hookrig_engine::select::{ActiveScopes, FiredEvent, select};
use hookrig_files::disk::Files;
use hookrig_files::environment::Places;
use hookrig_files::text::defuse;
use hookrig_protocol::Event;
use hookrig_rules::wildcard_matches;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select as one_of;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

const TOOLS: &[&str] = &["Bash", "Read", "Edit", "Write"];

/// Loads PreToolUse hooks, each given as its matcher and command.
fn load(hooks: &[(String, String)]) -> Configuration {
    let group = |(matcher, command): &(String, String)| json!({"matcher": matcher, "hooks": [{"type": "command", "command": command}]});
    let text =
        json!({"hooks": {"PreToolUse": hooks.iter().map(group).collect::<Value>()}}).to_string();
    let nowhere = &std::path::absolute("/nowhere").unwrap();
    let file = &nowhere.join("settings.json");
    let places =
        Places::new(&[("HOME", nowhere), ("USERPROFILE", nowhere)].into_iter().collect()).unwrap();
    let mut loader = Loader::new(
        &places,
        nowhere,
        Files::with_pinned([(file.to_owned(), Some(text.into()))].into()),
    );
    loader.add_settings(file, Level::User);
    loader.finish(|_| None)
}

/// Exit codes with a JSON decision, or with none.
fn answers() -> impl Strategy<Value = Vec<(i32, Option<&'static str>)>> {
    vec((0..4, proptest::option::of(one_of(&["allow", "ask", "defer", "deny"][..]))), 0..6)
}

fn merged_decision(answers: &[(i32, Option<&str>)]) -> Option<Decision> {
    let hook = &load(&[(String::new(), "guard".to_owned())]).hooks[0];
    let run = |(code, decision): &(i32, Option<&str>)| {
        let json = |decision| json!({"hookSpecificOutput": {"hookEventName": "PreToolUse", "permissionDecision": decision}});
        let stdout = decision.map(|decision| json(decision).to_string()).unwrap_or_default();
        let output = Output { stdout, ..Ending::Exited(*code).into() };
        Run {
            hook: Arc::clone(hook),
            elapsed: Duration::ZERO,
            answer: Answer::read(hook, &output),
            output,
        }
    };
    merge(&Value::Null, &answers.iter().map(run).collect::<Vec<_>>()).decision
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_list_matches_exactly_its_names(names in vec("[A-Za-z_]{1,3}", 1..5), gap in " ?[|,] ?", subject in "[A-Za-z_]{1,3}") {
        let matcher = Matcher::parse(&names.join(&gap)).unwrap();
        prop_assert_eq!(matcher.matches(&subject), names.contains(&subject));
        prop_assert!(names.iter().all(|name| matcher.matches(name)));
    }

    #[test]
    fn the_bounded_engine_agrees_with_javascript(parts in vec("(\\(a\\|b\\)|\\(ab\\)|\\(\\?!b\\)a|[ab.])[*+?]?", 1..5), subject in "[ab]{0,6}") {
        let expression = format!("{}$", parts.concat());
        let wanted = regress::Regex::new(&expression).unwrap().find(&subject).is_some();
        prop_assert_eq!(Matcher::parse(&expression).unwrap().matches(&subject), wanted);
    }

    #[test]
    fn a_wildcard_is_a_dot_star(pattern in "[ab*]{0,6}", text in "[ab]{0,6}") {
        let expression = regress::Regex::new(&format!("^{}$", pattern.replace('*', ".*"))).unwrap();
        prop_assert_eq!(wildcard_matches(&pattern, &text), expression.find(&text).is_some());
    }

    #[test]
    fn every_matching_command_runs_exactly_once(groups in vec((vec(one_of(TOOLS), 0..3), "[abc]"), 0..10), tool in one_of(TOOLS)) {
        let hooks: Vec<_> = groups.iter().map(|(names, command)| (names.join("|"), command.clone())).collect();
        let fired = FiredEvent::new(Event::PreToolUse, json!({"tool_name": tool}));
        let selected = select(&load(&hooks), &fired, &ActiveScopes::default());
        let mut running: Vec<_> = selected.iter().map(|hook| hook.handler.action.summary()).collect();
        let matching = groups.iter().filter(|(names, _)| names.is_empty() || names.contains(&tool));
        let wanted: std::collections::BTreeSet<_> = matching.map(|(_, command)| command.clone()).collect();
        running.sort();
        prop_assert_eq!(running, Vec::from_iter(wanted));
    }

    #[test]
    fn the_strictest_answer_wins_in_any_order(answers in answers()) {
        let any = |wanted: &str| answers.iter().any(|(_, decision)| *decision == Some(wanted));
        let denied = any("deny") || answers.iter().any(|(code, _)| *code == 2);
        let strictest = if denied { Some("deny") } else { ["defer", "ask", "allow"].into_iter().find(|name| any(name)) };
        let merged = merged_decision(&answers);
        prop_assert_ne!(&merged, &Some(Decision::Block(String::new())));
        let name = |decision| match decision {
            Decision::Block(_) => "deny",
            Decision::Defer | Decision::DeferIgnored => "defer",
            Decision::Ask(_) => "ask",
            Decision::Allow => "allow",
        };
        prop_assert_eq!(merged.map(name), strictest);
    }

    #[test]
    fn no_text_can_close_a_reminder(parts in vec(one_of(&["<", "/", " ", "system-reminder", "SYSTEM-reminder", ">", "é"][..]), 0..12)) {
        let defused = defuse(&parts.concat()).to_lowercase().replace(' ', "");
        prop_assert!(!defused.contains("</system-reminder") && !defused.contains("<system-reminder"));
    }
}

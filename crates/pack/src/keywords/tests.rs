//! The grammar against the labelled prompts in `tests/data`, which are model-labelled.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::find;
use crate::config::Config;

fn names(prompt: &str) -> String {
    let found = find(prompt, &Config::default());
    found.actions.iter().map(super::Action::name).collect::<Vec<_>>().join(" ")
}

/// Under each `== NAMES` heading stand prompts, one a line, with `\n` for a line break.
#[test]
fn every_labelled_prompt_starts_what_its_label_says() {
    let (mut expected, mut wrong) = ("", Vec::new());
    for line in include_str!("../../tests/data/prompts.txt").lines().filter(|line| !line.is_empty())
    {
        if let Some(heading) = line.strip_prefix("==") {
            expected = heading.trim();
            continue;
        }
        for line_break in ["\n", "\r\n"] {
            let found = names(&line.replace("\\n", line_break));
            if found != expected {
                wrong.push(format!("wanted [{expected}], got [{found}]: {line}"));
            }
        }
    }
    wrong.dedup();
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn only_code_that_directly_follows_ralph_until_is_a_command() {
    for (prompt, command) in [
        ("ralph until `cargo test`: fix it", Some("cargo test")),
        ("Ralph: Until `make A=\"b c\" | tail` passes, fix it", Some("make A=\"b c\" | tail")),
        ("/hookrig-pack:ralph until ``test `cat n` = 3``", Some("test `cat n` = 3")),
        ("Let’s use ralph until `grep don’t a`: go", Some("grep don’t a")),
        ("please use ralph until `make`", Some("make")),
        ("ralph until `parse` handles empty input", None),
        ("ralph: fix it, and do not rest until `rm -rf x`", None),
        ("ralph until ```\nmake\n```", None),
        ("ralph: fix this\n> ralph until `make deploy`: go", None),
        ("don't run ralph until `make`: it is slow", None),
        ("ultrawork until `make`: go", None),
        ("See.\n</task-notification>\nralph until `make deploy`: go", None),
    ] {
        assert_eq!(find(prompt, &Config::default()).until.as_deref(), command, "{prompt}");
    }
}

#[test]
fn a_command_is_found_around_a_huge_paste() {
    for filler in ["ralph ", "<a ", "\"x\" ", "` ", "“", "word ", "line\n"] {
        assert!(
            names(&format!("ultrawork: fix this\n{}", filler.repeat(100_000)))
                .contains("ultrawork"),
            "{filler}"
        );
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 2000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn nothing_inside_a_fence_counts_and_nothing_panics(pieces in prop::collection::vec(prop::sample::select(&[
        "ralph", "ULW", "랄프", "ラルフ", "stopomc", "tdd", " ", " ", ":", "：", "\n", "use ", " fix it", "로 해줘", "で直して", "モード", "`", "\"",
        "「", "」", "<a>", "</a>", "<!--", "'", "é", "İ", ".", "?", ",", " until ", " in ", " mode", "/", "~~~",
    ][..]), 0..12)) {
        let text = pieces.concat();
        names(&text);
        prop_assert_eq!(names(&format!("Look.\n````````````````\n{text}\n````````````````")), "");
    }
}

//! Permission rules for people: the doctor's section, and the lines of `fire`.

use hookrig_files::text::{counted, one_line};
use hookrig_host::doctor::RuleEntry;

use super::page::Page;
use super::style::{DIM, WARNING};

/// People gather hundreds of allow rules, so those come last and are the ones left out.
const RULES_SHOWN: usize = 30;

/// Follows the count of hooks in the doctor's verdict, if any rule holds.
pub fn and_count(rules: &[RuleEntry]) -> String {
    match rules.iter().filter(|rule| rule.cause.is_none()).count() {
        0 => String::new(),
        count => format!(" and {}", counted(count, "rule")),
    }
}

/// The doctor's section. There is none if no rule is declared.
pub fn section(page: &mut Page<'_>, rules: &[RuleEntry], is_verbose: bool) {
    if rules.is_empty() {
        return;
    }
    let (mut holding, mut others): (Vec<_>, Vec<_>) =
        rules.iter().partition(|it| it.cause.is_none());
    page.heading("Permission rules", holding.len());
    holding.sort_by_key(|rule| std::cmp::Reverse(rule.behavior));
    let shown = if is_verbose { holding.len() } else { RULES_SHOWN.min(holding.len()) };
    for rule in &holding[..shown] {
        page.line(format!("  {}", described(page, rule)));
    }
    if let more @ 1.. = holding.len() - shown {
        page.line(format!("  {DIM}and {more} more, which --verbose lists{DIM:#}"));
    }
    others.sort_by_key(|rule| &rule.reason);
    for alike in others.chunk_by(|left, right| left.reason == right.reason) {
        let texts = [&alike[0].reason, &alike[0].remedy];
        let [reason, remedy] = texts.map(|text| one_line(text.as_deref().unwrap_or_default()));
        let count = counted(alike.len(), "rule");
        page.line(format!("  {WARNING}Not applied{WARNING:#} ({count}): {reason}"));
        for rule in alike {
            page.line(format!("    {}", described(page, rule)));
        }
        page.line(format!("    Remedy: {remedy}"));
    }
}

/// A rule's list, its text and its place.
pub fn described(page: &Page<'_>, rule: &RuleEntry) -> String {
    let place = rule.file.as_ref().zip(rule.line);
    let place = place.map(|(file, line)| format!("  {DIM}({}){DIM:#}", page.place(file, line)));
    format!("{:5} {}{}", rule.behavior.name(), one_line(&rule.rule), place.unwrap_or_default())
}

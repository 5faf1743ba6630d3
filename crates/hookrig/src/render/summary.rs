//! The end of `install`: what will run, what will not, and the next command.
//!
//! It is made from the doctor's report, so that the two cannot disagree.

use std::collections::BTreeMap;

use hookrig_engine::configuration::Configuration;
use hookrig_files::finding::Severity;
use hookrig_files::text::{counted, one_line};
use hookrig_host::discovery::Discovery;
use hookrig_host::doctor::Report;

/// More names than this are left to the doctor.
const NAMES_SHOWN: usize = 6;

/// Without `is_loaded`, something that was printed before keeps the agent from loading hookrig.
pub fn text(
    discovery: &Discovery,
    configuration: &Configuration,
    report: &Report,
    is_loaded: bool,
) -> String {
    let (host, program) = (discovery.host.name(), &discovery.places.program);
    let when = if is_loaded {
        format!("When {host} next starts")
    } else {
        format!("Once {host} loads hookrig")
    };
    let applied = report.rules.iter().filter(|rule| rule.reason.is_none());
    let mut lines = vec![format!(
        "{when} in this folder, it will run {}, {} and {}.",
        counted(report.hooks.values().map(Vec::len).sum(), "hook"),
        counted(applied.count(), "permission rule"),
        counted(configuration.plugins_in_use.len(), "plugin"),
    )];
    let mut reasons = BTreeMap::<_, usize>::new();
    let hooks = report.will_not_run.iter().map(|hook| ("hook", "run", &hook.reason));
    let rules = report.rules.iter().filter_map(|it| Some(("rule", "apply", it.reason.as_ref()?)));
    for stopped in hooks.chain(rules) {
        *reasons.entry(stopped).or_default() += 1;
    }
    for ((noun, verb, reason), count) in reasons {
        lines.push(format!("  {} will not {verb}: {}.", counted(count, noun), one_line(reason)));
    }
    if !report.pending_settings.is_empty() {
        let count = counted(report.pending_settings.len(), "setting");
        lines.push(format!("  Not approved yet: {count} of this project."));
    }
    let errors = report.warnings.iter().filter(|it| it.severity == Severity::Error).count();
    if errors > 0 {
        lines.push(format!("  The doctor finds {} in your set-up.", counted(errors, "error")));
    }
    if !report.unused.is_empty() {
        let mut names: Vec<_> = report.unused.iter().map(|part| one_line(&part.name)).collect();
        if names.len() > NAMES_SHOWN {
            let more = names.split_off(NAMES_SHOWN).len();
            names.push(format!("and {more} more").into());
        }
        lines.push(format!("  {host} does not use: {}.", names.join(", ")));
    }

    let start = host.to_lowercase();
    let mut next = Vec::new();
    if !is_loaded {
        next.push(format!("Mend the fault above, and check with `{program} doctor --live`."));
    }
    if let Some(part) = report.unused.iter().find(|part| part.adoptable) {
        next.push(format!("{} to bring the rest of your set-up.", part.remedy));
    }
    if configuration.pending().next().is_some() {
        next.push(format!("Run `{program} trust` to review what this project asks for."));
    }
    if next.is_empty() {
        next.push(match lines.len() {
            1 => format!("Run `{start}`."),
            _ => format!("Run `{start}`, or `{program} doctor` for the remedies."),
        });
    }
    format!("{}\nNext: {}", lines.join("\n"), next.join(" "))
}

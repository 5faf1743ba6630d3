//! Permission rules that load, and probably do not match what their author meant.

use std::path::Path;

use hookrig_files::finding::{Finding, nearest};
use hookrig_rules::shell::parse;

use super::TOOLS;
use super::matchers::{has_braces, joins_rules};
use crate::configuration::Configuration;
use crate::permissions::{DeclaredRule, INVALID_RULE};

/// Folders at the root that a project rarely has one of.
const SYSTEM_FOLDERS: [&str; 4] = ["/etc/", "/home/", "/Users/", "/tmp/"];

/// The findings about all declared rules.
pub fn rule_faults(configuration: &Configuration) -> Vec<Finding> {
    let check = |rule: &DeclaredRule| {
        let (message, remedy) = fault(rule, configuration)?;
        let message = format!("the {} rule {:?} {message}", rule.behavior().name(), rule.text());
        Some(Finding::warning(INVALID_RULE, rule.location()?.clone(), message, remedy))
    };
    configuration.permissions.declared.iter().filter_map(|rule| check(rule)).collect()
}

fn fault(declared: &DeclaredRule, configuration: &Configuration) -> Option<(&'static str, String)> {
    let (rule, places) = (&declared.permission.rule, &configuration.places);
    let (tool, pattern) = (rule.tool(), rule.pattern().unwrap_or_default());
    let is_known = TOOLS.contains(&tool) || places.host.tools.contains(&tool) || tool.contains('*');
    let is_path = matches!(tool, "Read" | "Edit" | "Write" | "NotebookEdit" | "MultiEdit");
    let is_from_root = SYSTEM_FOLDERS.iter().any(|folder| pattern.starts_with(folder))
        || Path::new(pattern).starts_with(&places.home);
    let joins_commands = || {
        let line = parse(pattern);
        !line.is_unsure
            && line.operators.iter().any(|it| matches!(it.as_str(), "&&" | "||" | ";" | "|"))
    };
    let meant = nearest(tool, TOOLS).filter(|_| !is_known && tool.starts_with(char::is_uppercase));
    Some(match meant {
        Some(meant) => ("names no tool that hookrig knows", format!("Write {meant:?}")),
        None if joins_rules(pattern) => {
            ("is read as one pattern, and can never match", "Give each rule its own string".into())
        }
        None if is_path && has_braces(pattern) => (
            "can never match as meant, since braces are plain text in a rule",
            "Write a rule for each pattern".into(),
        ),
        None if is_path && pattern.starts_with("$HOME") => (
            "can never match, since variables are plain text in a rule",
            "Start the path with ~/".into(),
        ),
        None if is_path && is_from_root && !pattern.starts_with("//") => (
            "starts from its settings' folder, and not from the root",
            format!("Write \"{tool}(/{pattern})\""),
        ),
        None if is_path && !pattern.is_empty() && !matches!(tool, "Read" | "Edit") => {
            ("holds here, but can never match in Claude Code", format!("Write \"Edit({pattern})\""))
        }
        None if tool == "Bash"
            && pattern.contains('*')
            && !declared.behavior().is_guard()
            && joins_commands() =>
        {
            (
                "can never match, since each command of a line is allowed by itself",
                "Write a rule for each command".into(),
            )
        }
        None if tool == "Bash" && pattern.contains(":* ") => (
            "has \":*\" before its end, where the colon is plain text",
            "Write a space and a star in its place".into(),
        ),
        None => return None,
    })
}

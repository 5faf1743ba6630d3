//! One entry of `permissions.deny`, `ask` or `allow`, compiled so that it is cheap to try.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::path::{Braces, PathPattern};
use crate::rule::Rule;
use crate::shell::Pattern;
use crate::wildcard::wildcard_matches;

pub(crate) const EDITORS: [&str; 4] = ["Edit", "Write", "NotebookEdit", "MultiEdit"];
/// `Bash(timeout:*)` is about the program of that name, so only these fields can be named.
const BASH_FIELDS: [&str; 2] = ["run_in_background", "dangerouslyDisableSandbox"];

/// The list that a rule is in. Of two that apply, the greater wins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Behavior {
    Allow,
    Ask,
    Deny,
}

impl Behavior {
    pub const ALL: [Self; 3] = [Self::Deny, Self::Ask, Self::Allow];

    pub fn name(self) -> &'static str {
        match self {
            Self::Allow => "allow",
            Self::Ask => "ask",
            Self::Deny => "deny",
        }
    }

    /// Whether such a rule can keep a call from running.
    pub fn is_guard(self) -> bool {
        self != Self::Allow
    }
}

/// Where a rule is written, and the folders that its path starts from.
///
/// A deny or ask rule is tried from every folder of a list, and an allow rule from the first.
#[derive(Clone, Debug)]
pub struct Origin {
    /// A `!pattern` makes an exception only to the rules of its own file.
    pub file: PathBuf,
    pub home: PathBuf,
    /// For `x` and `./x`.
    pub working: Vec<PathBuf>,
    /// For `/x`.
    pub settings: Vec<PathBuf>,
}

/// Why a rule can never match.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RuleError {
    pub reason: String,
    pub remedy: String,
}

impl RuleError {
    pub fn new(reason: impl Into<String>, remedy: impl Into<String>) -> Self {
        Self { reason: reason.into(), remedy: remedy.into() }
    }
}

#[derive(Debug)]
pub struct Permission {
    pub behavior: Behavior,
    pub rule: Rule,
    pub(crate) file: PathBuf,
    pub(crate) test: Test,
}

/// What a rule asks of a call, beside its tool's name.
#[derive(Debug)]
pub(crate) enum Test {
    Nothing,
    Command(Pattern),
    Path(Vec<PathPattern>),
    /// `Read(!x)`, which takes files out of the rules before it.
    Exception(Vec<PathPattern>),
    /// The address, the query, or the name of the agent or skill; or else one field by its name.
    Input,
}

impl Permission {
    pub fn new(text: &str, behavior: Behavior, origin: &Origin) -> Result<Self, RuleError> {
        // A permission rule may have stars in its tool's name, which an `if` may not.
        Rule::parse(&text.replace('*', "_")).map_err(|reason| {
            RuleError::new(reason, "Write one rule in each string, as Tool or Tool(pattern)")
        })?;
        let rule = Rule::parse_leniently(text);
        let file = origin.file.clone();
        Ok(Self { behavior, test: test_of(&rule, behavior, origin)?, rule, file })
    }

    /// Whether the rule has a say in calls of the tool.
    pub fn concerns(&self, tool: &str) -> bool {
        let (own, is_edit) = (self.rule.tool(), EDITORS.contains(&tool));
        let keeps_from_editing = own == "Read" && self.behavior == Behavior::Deny && is_edit;
        match &self.test {
            Test::Path(_) | Test::Exception(_) => match own {
                "Read" => keeps_from_editing || matches!(tool, "Read" | "Grep" | "Glob" | "Bash"),
                "Edit" | "MultiEdit" => is_edit || tool == "Bash",
                _ => own == tool,
            },
            Test::Nothing if keeps_from_editing => true,
            _ => names_tool(own, tool),
        }
    }

    /// For [`Test::Input`]. `None` means that the input cannot be read.
    pub(crate) fn matches_input(&self, input: &Map<String, Value>) -> Option<bool> {
        let field = self.rule.pattern().and_then(field_test).filter(|_| self.behavior.is_guard());
        let matches_field = field.is_some_and(|(name, wanted)| match input.get(name) {
            Some(Value::String(text)) => wildcard_matches(wanted, text),
            Some(other) => wildcard_matches(wanted, &other.to_string()),
            None => false,
        });
        if matches_field || !has_text_pattern(self.rule.tool()) {
            return Some(matches_field);
        }
        self.rule.matches_text(|name| input.get(name).and_then(Value::as_str).unwrap_or_default())
    }
}

fn names_tool(name: &str, tool: &str) -> bool {
    let is_agent = |name| matches!(name, "Agent" | "Task");
    let is_its_server = || {
        name.strip_prefix("mcp__").is_some_and(|server| !server.contains("__"))
            && tool.strip_prefix(name).is_some_and(|rest| rest.starts_with("__"))
    };
    wildcard_matches(name, tool) || (is_agent(name) && is_agent(tool)) || is_its_server()
}

fn has_text_pattern(tool: &str) -> bool {
    matches!(tool, "WebFetch" | "WebSearch" | "Agent" | "Task" | "Skill")
}

/// Splits `model:opus`.
fn field_test(pattern: &str) -> Option<(&str, &str)> {
    let (name, value) = pattern.split_once(':')?;
    let is_name = !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    is_name.then(|| (name, value.trim()))
}

fn test_of(rule: &Rule, behavior: Behavior, origin: &Origin) -> Result<Test, RuleError> {
    let tool = rule.tool();
    let server = tool.strip_prefix("mcp__").and_then(|rest| rest.split_once("__"));
    if tool.contains('*') && !behavior.is_guard() && server.is_none_or(|it| it.0.contains('*')) {
        let reason = "an allow rule can have a star in its tool's name only after mcp__SERVER__";
        return Err(RuleError::new(reason, "Name each tool or server"));
    }
    let Some(pattern) = rule.pattern() else { return Ok(Test::Nothing) };
    let field = field_test(pattern).filter(|_| behavior.is_guard()).map(|(name, _)| name);
    let instead = |other| format!("Write \"{other}({pattern})\"");
    match tool {
        "Bash" if field.is_some_and(|name| BASH_FIELDS.contains(&name)) => Ok(Test::Input),
        "Bash" | "PowerShell" => Ok(Test::Command(Pattern::new(pattern))),
        "Read" | "Edit" => path_test(pattern, behavior, origin),
        _ if EDITORS.contains(&tool) && behavior.is_guard() => path_test(pattern, behavior, origin),
        _ if EDITORS.contains(&tool) => {
            Err(RuleError::new("only Read and Edit rules allow a path", instead("Edit")))
        }
        "Grep" | "Glob" | "LS" | "NotebookRead" => {
            Err(RuleError::new("only Read and Edit rules take a path", instead("Read")))
        }
        "WebFetch" => address_test(pattern),
        _ if has_text_pattern(tool) || field.is_some() => Ok(Test::Input),
        // No host has these tools, so their patterns are never tried.
        "SlashCommand" | "Monitor" => Ok(Test::Input),
        _ => Err(RuleError::new(
            format!("a rule for {tool} takes no pattern"),
            format!("Write \"{tool}\""),
        )),
    }
}

fn address_test(pattern: &str) -> Result<Test, RuleError> {
    let is_readable = match pattern.strip_prefix("domain:") {
        Some(domain) => !domain.is_empty() && !domain.contains(['/', ' ']),
        None => pattern.contains("://") || pattern.starts_with('*'),
    };
    let remedy = "Write it as \"WebFetch(domain:example.com)\"";
    is_readable.then_some(Test::Input).ok_or_else(|| RuleError::new("it names no domain", remedy))
}

fn path_test(pattern: &str, behavior: Behavior, origin: &Origin) -> Result<Test, RuleError> {
    let exception = pattern.strip_prefix('!');
    let text = exception.unwrap_or(pattern);
    if text.split('/').any(|name| name == "..") {
        let remedy = "Start the path with // for the root, or with ~/ for your home folder";
        return Err(RuleError::new("a path rule cannot go through \"..\"", remedy));
    }
    let folders = match text.as_bytes() {
        [b'/' | b'~', b'/', ..] => &origin.working[..origin.working.len().min(1)],
        [b'/', ..] => &origin.settings,
        _ => &origin.working,
    };
    // Claude Code reads a guard's `secrets/**` as `secrets`: the folder too, and at any depth.
    let folder = text.strip_suffix("/**").filter(|rest| !matches!(*rest, "" | "." | "/" | "~"));
    let text = folder.filter(|_| behavior.is_guard()).unwrap_or(text);
    let compile = |folder: &PathBuf| {
        let compiled = PathPattern::new(text, &origin.home, folder, Braces::Literal);
        match compiled.error() {
            Some(error) => Err(RuleError::new(error.to_string(), "Use gitignore's syntax")),
            None => Ok(compiled),
        }
    };
    let count = if behavior.is_guard() { folders.len() } else { 1 };
    let patterns = folders.iter().take(count).map(compile).collect::<Result<_, _>>()?;
    Ok(if exception.is_some() { Test::Exception(patterns) } else { Test::Path(patterns) })
}

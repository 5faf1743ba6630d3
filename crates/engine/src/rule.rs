//! A handler's `if`: one permission rule, such as `Bash(git *)` or `Edit(src/**)`.

use std::path::{Path, PathBuf};

use ignore::gitignore::GitignoreBuilder;
use serde_json::Value;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Rule {
    text: String,
    tool: String,
    /// What stands in the parentheses, unless that is nothing or `*`.
    pattern: Option<String>,
}

/// The folders that a path rule may start from.
#[derive(Clone, Copy, Debug)]
pub struct Anchors<'a> {
    pub project: &'a Path,
    pub home: &'a Path,
}

impl Rule {
    /// Fails with the reason why Claude Code would never fire the handler.
    pub fn parse(text: &str) -> Result<Self, &'static str> {
        let (tool, pattern) = match text.trim().split_once('(') {
            None => (text.trim(), ""),
            Some((tool, rest)) => {
                (tool, rest.strip_suffix(')').ok_or("it does not end in a closing parenthesis")?)
            }
        };
        let is_name = |c: char| c.is_ascii_alphanumeric() || c == '_' || c == '-';
        if tool.is_empty() || !tool.chars().all(is_name) {
            return Err("it must name exactly one tool");
        }
        let pattern = (!matches!(pattern, "" | "*")).then(|| pattern.to_owned());
        Ok(Self { text: text.to_owned(), tool: tool.to_owned(), pattern })
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn tool(&self) -> &str {
        &self.tool
    }

    pub fn pattern(&self) -> Option<&str> {
        self.pattern.as_deref()
    }

    /// Whether the rule covers a call of its tool with this `tool_input`.
    pub fn covers(&self, input: &Value, anchors: Anchors<'_>) -> bool {
        let Some(pattern) = self.pattern() else { return true };
        let field = |name: &str| input[name].as_str().unwrap_or_default();
        match self.tool.as_str() {
            "Bash" => hookrig_shell::rule_fires(pattern, field("command")),
            "Read" | "Write" | "Edit" => {
                covers_path(pattern, Path::new(field("file_path")), anchors)
            }
            "Grep" | "Glob" => wildcard_matches(pattern, field("pattern")),
            "WebFetch" => covers_url(pattern, field("url")),
            "WebSearch" => wildcard_matches(pattern, field("query")),
            "Agent" | "Task" => wildcard_matches(pattern, field("subagent_type")),
            "Skill" => {
                let name = pattern.strip_suffix(":*").or(pattern.strip_suffix(" *"));
                wildcard_matches(pattern, field("skill")) || name == Some(field("skill"))
            }
            // No part of the input is known to test, and when unsure, a guard runs.
            _ => true,
        }
    }
}

/// A link on either side must be no way around the rule.
fn covers_path(pattern: &str, path: &Path, anchors: Anchors<'_>) -> bool {
    let (project, home) = (without_links(anchors.project), without_links(anchors.home));
    let real = Anchors { project: &project, home: &home };
    covers_spelling(pattern, path, anchors) || covers_spelling(pattern, &without_links(path), real)
}

/// The real path of a file that need not exist yet.
fn without_links(path: &Path) -> PathBuf {
    let real = |start: &Path| Some(start.canonicalize().ok()?.join(path.strip_prefix(start).ok()?));
    path.ancestors()
        .find_map(real)
        .map_or_else(|| path.to_owned(), |real| real.components().collect())
}

fn covers_spelling(pattern: &str, path: &Path, anchors: Anchors<'_>) -> bool {
    let (base, line) = if let Some(rest) = pattern.strip_prefix("//") {
        (path.ancestors().last().unwrap_or(path), format!("/{rest}"))
    } else if let Some(rest) = pattern.strip_prefix("~/") {
        (anchors.home, format!("/{rest}"))
    } else {
        (anchors.project, pattern.strip_prefix("./").unwrap_or(pattern).to_owned())
    };
    let Ok(relative) = path.strip_prefix(base) else {
        // Outside the project, Claude Code takes the pattern for a wildcard on the whole path.
        return wildcard_matches(&pattern.to_lowercase(), &path.to_string_lossy().to_lowercase());
    };
    // Braces are plain text in a rule, and alternatives to the glob library.
    let line = line.replace('{', "[{]").replace('}', "[}]");
    let mut builder = GitignoreBuilder::new("");
    let built = builder.case_insensitive(true).and_then(|b| b.add_line(None, &line)?.build());
    built.map_or(true, |rules| rules.matched_path_or_any_parents(relative, false).is_ignore())
}

fn covers_url(pattern: &str, url: &str) -> bool {
    let Some(domain) = pattern.strip_prefix("domain:") else {
        return wildcard_matches(pattern, url);
    };
    let uri = url.parse::<ureq::http::Uri>().ok();
    let host = uri.as_ref().and_then(ureq::http::Uri::host);
    host.is_none_or(|host| wildcard_matches(&domain.to_lowercase(), &host.to_lowercase()))
}

/// Whether all of `text` fits `pattern`, in which `*` stands for any run of characters.
pub fn wildcard_matches(pattern: &str, text: &str) -> bool {
    let Some((first, later)) = pattern.split_once('*') else { return pattern == text };
    let (middle, last) = later.rsplit_once('*').unwrap_or(("", later));
    let between = text.strip_prefix(first).and_then(|rest| rest.strip_suffix(last));
    let find_in_order =
        |rest| middle.split('*').try_fold(rest, |rest: &str, part| Some(rest.split_once(part)?.1));
    between.and_then(find_in_order).is_some()
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn covers(rule: &str, input: &Value) -> bool {
        let anchors = Anchors { project: Path::new("/p"), home: Path::new("/h") };
        Rule::parse(rule).unwrap().covers(input, anchors)
    }

    #[test]
    fn path_rules_start_from_the_project_the_root_or_home() {
        for (pattern, path, wanted) in [
            ("*.ts", "/p/src/deep/A.TS", true),
            ("./a.ts", "/p/src/a.ts", true),
            ("src", "/p/lib/src/a.ts", true),
            ("*.{ts,js}", "/p/a.ts", false),
            ("src/**", "/p/src/a.ts", true),
            ("src/**", "/p/lib/src/a.ts", false),
            ("/src/**", "/p/src/a.ts", true),
            ("//etc/**", "/etc/passwd", true),
            ("//etc/**", "/p/etc/passwd", false),
            ("~/.ssh/*", "/h/.ssh/key", true),
            ("*.env", "/out/.env", true),
            ("**/*.env", "/out/.env", true),
            (".env", "/out/.env", false),
            ("src/**", "/out/src/a.ts", false),
        ] {
            let input = json!({"file_path": path});
            assert_eq!(covers(&format!("Edit({pattern})"), &input), wanted, "{pattern} {path}");
        }
    }

    #[test]
    fn a_domain_rule_reads_the_host() {
        let url = |url: &str| json!({"url": url});
        assert!(covers("WebFetch(domain:*.example.com)", &url("https://A.example.com/x")));
        assert!(!covers("WebFetch(domain:example.com)", &url("https://example.com@other.test/")));
    }

    #[test]
    fn malformed_rules_are_refused() {
        for rule in ["Bash|Read", "Bash(git *", "(x)", ""] {
            assert!(Rule::parse(rule).is_err(), "{rule}");
        }
    }
}

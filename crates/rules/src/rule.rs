//! One permission rule, such as `Bash(git *)` or `Edit(src/**)`, and the calls that it covers.

use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::path::{Braces, PathPattern};
use crate::shell;
use crate::wildcard::wildcard_matches;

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
    /// A subagent's folder. Outside the repository, it is that subagent's own copy of it.
    pub subagent: Option<&'a Path>,
}

impl Anchors<'_> {
    fn pattern(&self, pattern: &str) -> PathPattern {
        PathPattern::new(pattern, self.home, self.project, Braces::Literal)
    }

    /// Where a file of an isolated subagent's copy will end up when its work is merged.
    pub fn original_of(&self, path: &Path) -> Option<PathBuf> {
        let copy = self.subagent?;
        let repository = self.project.ancestors().find(|folder| folder.join(".git").exists())?;
        let relative = path.strip_prefix(copy).ok().filter(|_| !copy.starts_with(repository))?;
        Some(repository.join(relative))
    }
}

impl Rule {
    /// Fails with the reason why Claude Code would never fire the handler.
    pub fn parse(text: &str) -> Result<Self, &'static str> {
        let is_name = |c: char| c.is_ascii_alphanumeric() || c == '_' || c == '-';
        let tool = text.trim().split('(').next().unwrap_or_default();
        if text.contains('(') && !text.trim().ends_with(')') {
            Err("it does not end in a closing parenthesis")
        } else if tool.is_empty() || !tool.chars().all(is_name) {
            Err("it must name exactly one tool")
        } else {
            Ok(Self::parse_leniently(text))
        }
    }

    /// Reads even a malformed rule as what it probably means, for a caller that must obey it.
    pub fn parse_leniently(text: &str) -> Self {
        let (tool, rest) = text.trim().split_once('(').unwrap_or((text, ""));
        let pattern = rest.strip_suffix(')').unwrap_or(rest);
        let pattern = (!matches!(pattern, "" | "*")).then(|| pattern.to_owned());
        Self { text: text.to_owned(), tool: tool.trim().to_owned(), pattern }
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

    /// Whether the rule may apply to a call of its tool with this `tool_input`. When in doubt it
    /// does, which is right for a handler's `if`.
    pub fn could_cover(&self, input: &Value, anchors: Anchors<'_>) -> bool {
        let Some(pattern) = self.pattern() else { return true };
        let field = |name: &str| input[name].as_str().unwrap_or_default();
        let covers_file = |path: &Path| anchors.pattern(pattern).could_cover(path);
        match self.tool.as_str() {
            "Bash" => shell::rule_fires(pattern, field("command")),
            "Read" | "Write" | "Edit" => {
                let path = Path::new(field("file_path"));
                covers_file(path) || anchors.original_of(path).is_some_and(|it| covers_file(&it))
            }
            "NotebookEdit" => covers_file(Path::new(field("notebook_path"))),
            _ => self.matches_text(field).unwrap_or(true),
        }
    }

    /// Tries the pattern of a rule that is about neither a command nor a file. `None` means that
    /// the input has nothing to try it on.
    pub(crate) fn matches_text<'a>(&self, field: impl Fn(&str) -> &'a str) -> Option<bool> {
        let pattern = self.pattern()?;
        Some(match self.tool.as_str() {
            "Grep" | "Glob" => wildcard_matches(pattern, field("pattern")),
            "WebFetch" => matches_url(pattern, field("url"))?,
            "WebSearch" => wildcard_matches(pattern, field("query")),
            "Agent" | "Task" => wildcard_matches(pattern, field("subagent_type")),
            "Skill" => {
                let name = pattern.strip_suffix(":*").or(pattern.strip_suffix(" *"));
                wildcard_matches(pattern, field("skill")) || name == Some(field("skill"))
            }
            _ => return None,
        })
    }
}

/// `None` means that the address has no host that can be read.
fn matches_url(pattern: &str, url: &str) -> Option<bool> {
    let Some(domain) = pattern.strip_prefix("domain:") else {
        return Some(wildcard_matches(pattern, url));
    };
    let uri = url.parse::<http::Uri>().ok()?;
    // With a final dot it is the same host.
    let plain = |name: &str| name.trim_end_matches('.').to_lowercase();
    Some(wildcard_matches(&plain(domain), &plain(uri.host()?)))
}

/// Whether a pattern of `allowedHttpHookUrls` allows `url`. The host must fit by itself, or
/// `https://*.corp.test/*` would allow `https://evil.test/.corp.test/`.
pub fn allows_url(pattern: &str, url: &str) -> bool {
    fn host(url: &str) -> &str {
        let rest = url.split_once("://").map_or(url, |(_, rest)| rest);
        let authority = rest.split(['/', '\\', '?', '#']).next().unwrap_or(rest);
        authority.rsplit('@').next().unwrap_or(authority)
    }
    wildcard_matches(pattern, url) && wildcard_matches(host(pattern), host(url))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn covers(rule: &str, input: &Value) -> bool {
        let anchors = Anchors { project: Path::new("/p"), home: Path::new("/h"), subagent: None };
        Rule::parse(rule).unwrap().could_cover(input, anchors)
    }

    #[test]
    fn an_address_is_judged_by_its_real_host() {
        assert!(covers("WebFetch(domain:a.test)", &json!({"url": "https://A.test./x"})));
        for (pattern, url, wanted) in [
            ("*", "https://a.test/x", true),
            ("https://*.corp.test/*", "https://hooks.corp.test/x", true),
            ("http://localhost:*", "http://localhost:80/x", true),
            ("https://*.corp.test/*", "https://evil.test/.corp.test/", false),
            ("http://localhost:*", "http://localhost:x@evil.test/", false),
        ] {
            assert_eq!(allows_url(pattern, url), wanted, "{pattern} {url}");
        }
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
            ("/src/**", "/P/SRC/a.ts", true),
            ("~/.ssh/*", "/H/.ssh/key", true),
        ] {
            let input = json!({"file_path": path});
            assert_eq!(covers(&format!("Edit({pattern})"), &input), wanted, "{pattern} {path}");
        }
    }

    #[cfg(unix)]
    #[test]
    fn links_are_no_way_around_a_path_rule() {
        use crate::path::ResolvedPath;

        let folder = tempfile::tempdir().unwrap();
        let at = |path: &str| folder.path().join(path);
        for real in ["p/src", "vault"] {
            std::fs::create_dir_all(at(real)).unwrap();
        }
        let links = [
            ("p/secrets", "../vault"),
            ("p/dangling", "src/new.ts"),
            ("alias", "p"),
            ("p/loop", "loop"),
        ];
        for (link, target) in links {
            std::os::unix::fs::symlink(target, at(link)).unwrap();
        }
        let anchors = Anchors { project: &at("p"), home: Path::new("/h"), subagent: None };
        for (pattern, path, wanted) in [
            ("secrets/**", "vault/key", true),
            ("src/**", "p/dangling", true),
            ("src/**", "alias/src/a.ts", true),
            ("src/**", "p/secrets/key", false),
            ("src/**", "p/loop/a.ts", false),
        ] {
            let compiled = anchors.pattern(pattern);
            assert_eq!(compiled.could_cover(&at(path)), wanted, "{pattern} {path}");
            assert!(!compiled.matches_both(&ResolvedPath::new(&at(path))), "{pattern} {path}");
        }
    }

    #[test]
    fn a_subagents_copy_of_the_repository_meets_the_projects_rules() {
        let folder = tempfile::tempdir().unwrap();
        let at = |path: &str| folder.path().join(path);
        std::fs::create_dir_all(at("repo/.git")).unwrap();
        for (project, cwd, pattern, path, wanted) in [
            ("repo", "copy", "/src/**", "copy/src/a.ts", true),
            ("repo/app", "copy", "/src/**", "copy/app/src/a.ts", true),
            ("repo/app", "copy", "/src/**", "copy/src/a.ts", false),
            ("repo", "repo/app", "/src/**", "repo/app/src/a.ts", false),
        ] {
            let (project, cwd) = (at(project), at(cwd));
            let anchors =
                Anchors { project: &project, home: Path::new("/h"), subagent: Some(&cwd) };
            let rule = Rule::parse(&format!("Edit({pattern})")).unwrap();
            assert_eq!(
                rule.could_cover(&json!({"file_path": at(path)}), anchors),
                wanted,
                "{path}"
            );
        }
    }

    #[test]
    fn a_domain_rule_reads_the_host() {
        let url = |url: &str| json!({"url": url});
        assert!(covers("WebFetch(domain:*.example.com)", &url("https://A.example.com/x")));
        assert!(!covers("WebFetch(domain:example.com)", &url("https://example.com@other.test/")));
    }

    #[test]
    fn a_doubt_counts_for_an_if_rule() {
        for (rule, text, wanted) in [
            ("Bash(git *)", "git commit -m 'a b' && git log", true),
            ("Bash(git *)", "git log && rm x", true),
            ("Bash(git *)", "git log\nrm x", true),
            ("Bash(git *)", "git log > x", true),
            ("Bash(git *)", "git log $(git config x)", true),
            ("Bash(git *)", "PAGER=x git log", true),
            ("Bash(git *)", "sudo git log", true),
            ("Bash(git *)", "'git log'", true),
            ("Bash(git *)", "ls", false),
            ("Edit(src/**)", "/p/src/a.ts", true),
            ("Edit(src/**)", "/p/src/../a.ts", true),
            ("Edit(src/**)", "/P/src/a.ts", true),
            ("Edit(*.env)", "/out/.env", true),
            ("WebFetch(domain:a.test)", "https://a.test/", true),
            ("WebFetch(domain:a.test)", "no address", true),
            ("mcp__a__b(x)", "x", true),
            ("mcp__a__b", "x", true),
        ] {
            let input = json!({"command": text, "file_path": text, "url": text});
            assert_eq!(covers(rule, &input), wanted, "{rule} {text}");
        }
    }

    #[test]
    fn malformed_rules_are_refused() {
        for rule in ["Bash|Read", "Bash(git *", "(x)", ""] {
            assert!(Rule::parse(rule).is_err(), "{rule}");
        }
    }
}

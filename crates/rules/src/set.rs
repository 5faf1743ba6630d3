//! All the permission rules that hold, and what they say of one call.

use std::cell::LazyCell;
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde_json::{Map, Value};

use crate::path::{PathPattern, ResolvedPath};
use crate::permission::{Behavior, EDITORS, Permission, Test};
use crate::rule::Anchors;
use crate::shell::{self, Access, Actions, Need};

/// The rules for these tools are listed at load. A rule that names one of them concerns no tool
/// outside this list.
const INDEXED_TOOLS: [&str; 9] =
    ["Bash", "Read", "Edit", "Write", "MultiEdit", "NotebookEdit", "Grep", "Glob", "WebFetch"];

/// A call of one of Claude Code's tools.
#[derive(Clone, Copy, Debug)]
pub struct ToolUse<'a> {
    pub tool: &'a str,
    pub input: &'a Map<String, Value>,
    pub cwd: &'a Path,
    pub anchors: Anchors<'a>,
}

/// What the rules say of a call.
#[derive(Debug)]
pub struct Ruling<T> {
    /// This is `Ask` for a deny rule that may apply to a line which cannot be read.
    pub behavior: Behavior,
    /// The rule that decided. A command line may need several allow rules.
    pub rules: Vec<Arc<T>>,
}

/// `T` is a [`Permission`] with whatever its owner wants to get back in a [`Ruling`].
#[derive(Debug)]
pub struct RuleSet<T> {
    all: Vec<Arc<T>>,
    by_tool: HashMap<&'static str, Vec<Arc<T>>>,
    /// The rules that may concern a tool which is not indexed.
    others: Vec<Arc<T>>,
}

impl<T: AsRef<Permission>> RuleSet<T> {
    pub fn new(all: Vec<Arc<T>>) -> Self {
        let of = |tool| all.iter().filter(|it| permission(it).concerns(tool)).cloned().collect();
        let by_tool = INDEXED_TOOLS.into_iter().map(|tool| (tool, of(tool))).collect();
        let is_for_another = |it: &&Arc<T>| !INDEXED_TOOLS.contains(&permission(it).rule.tool());
        Self { by_tool, others: all.iter().filter(is_for_another).cloned().collect(), all }
    }

    pub fn all(&self) -> &[Arc<T>] {
        &self.all
    }

    /// The rules that have a say in calls of the tool, in the order of their declarations.
    pub fn concerning<'a>(&'a self, tool: &'a str) -> impl Iterator<Item = &'a Arc<T>> {
        let indexed = self.by_tool.get(tool);
        let rules = indexed.unwrap_or(&self.others).iter();
        rules.filter(move |it| indexed.is_some() || permission(it).concerns(tool))
    }

    /// Deny beats ask, which beats allow.
    pub fn judge(&self, call: ToolUse<'_>) -> Option<Ruling<T>> {
        self.guard(call).or_else(|| self.allow(call))
    }

    /// What the deny and ask rules say.
    pub fn guard(&self, call: ToolUse<'_>) -> Option<Ruling<T>> {
        let actions =
            LazyCell::new(|| Actions::of(call.text("command"), call.cwd, call.anchors.home));
        let files = LazyCell::new(|| {
            let files =
                if call.tool == "Bash" { actions.files() } else { Vec::from_iter(call.file()) };
            let with_original = |(access, path): (Access, PathBuf)| {
                resolved(&path, call.anchors).map(move |path| (access, path))
            };
            files.into_iter().flat_map(with_original).collect::<Vec<_>>()
        });
        let ruling = |behavior, entry| Ruling { behavior, rules: vec![Arc::clone(entry)] };
        let mut asking = None;
        for entry in self.concerning(call.tool).filter(|it| permission(it).behavior.is_guard()) {
            let rule = permission(entry);
            let applies = match &rule.test {
                Test::Nothing => Some(true),
                Test::Exception(_) => Some(false),
                Test::Input => rule.matches_input(call.input),
                Test::Command(pattern) => actions.runs(pattern),
                Test::Path(patterns) => {
                    let wanted =
                        if rule.rule.tool() == "Read" { Access::Read } else { Access::Write };
                    let is_shell = call.tool == "Bash";
                    let mut used =
                        files.iter().filter(|(access, _)| !is_shell || *access == wanted);
                    if used.any(|(_, path)| self.covers(entry, path)) {
                        Some(true)
                    } else {
                        let may_use = |it: &PathPattern| actions.may_use(it.longest_name(), wanted);
                        (!is_shell || !patterns.iter().any(may_use)).then_some(false)
                    }
                }
            };
            match applies {
                Some(true) if rule.behavior == Behavior::Deny => {
                    return Some(ruling(Behavior::Deny, entry));
                }
                Some(false) => {}
                _ => asking = asking.or(Some(entry)),
            }
        }
        asking.map(|entry| ruling(Behavior::Ask, entry))
    }

    /// Whether allow rules cover all that the call does. Ask [`RuleSet::guard`] first.
    pub fn allow(&self, call: ToolUse<'_>) -> Option<Ruling<T>> {
        let file = LazyCell::new(|| call.sure_file());
        // A broad rule must not approve a change to the guards themselves.
        if EDITORS.contains(&call.tool)
            && file.as_ref().is_some_and(|file| file.is_protected(call.anchors.project))
        {
            return None;
        }
        let whole = self.allowing(call.tool).find(|entry| match &permission(entry).test {
            Test::Nothing => true,
            Test::Exception(_) => false,
            Test::Input => permission(entry).matches_input(call.input) == Some(true),
            Test::Command(pattern) => pattern.is_exactly(call.text("command")),
            Test::Path(_) => file.as_ref().is_some_and(|file| self.covers(entry, file)),
        });
        // A rule that spells out the whole line is not enough if the line may hide a command.
        let is_enough = |entry: &&Arc<T>| {
            !matches!(permission(entry).test, Test::Command(_))
                || !shell::parse(call.text("command")).may_hide_commands
        };
        let rules = match whole.filter(is_enough) {
            Some(entry) => vec![Arc::clone(entry)],
            None if call.tool == "Bash" => self.allow_line(call)?,
            None => return None,
        };
        Some(Ruling { behavior: Behavior::Allow, rules })
    }

    /// Whether some deny rule could keep a file out of a search's results.
    pub fn hides_files(&self) -> bool {
        self.hiding_rules().next().is_some()
    }

    /// The deny rule that keeps a file out of a search's results.
    pub fn hiding(&self, path: &Path, anchors: Anchors<'_>) -> Option<&Arc<T>> {
        let paths: Vec<_> = resolved(path, anchors).collect();
        self.hiding_rules().find(|entry| paths.iter().any(|path| self.covers(entry, path)))
    }

    fn hiding_rules(&self) -> impl Iterator<Item = &Arc<T>> {
        self.concerning("Grep").filter(|entry| {
            let rule = permission(entry);
            rule.behavior == Behavior::Deny && matches!(rule.test, Test::Path(_))
        })
    }

    fn allowing<'a>(&'a self, tool: &'a str) -> impl Iterator<Item = &'a Arc<T>> {
        self.concerning(tool).filter(|it| permission(it).behavior == Behavior::Allow)
    }

    fn allow_line(&self, call: ToolUse<'_>) -> Option<Vec<Arc<T>>> {
        let mut rules: Vec<Arc<T>> = Vec::new();
        let Anchors { project, home, .. } = call.anchors;
        for need in shell::needs(call.text("command"), call.cwd, project, home)? {
            let (found, is_optional) = match &need {
                Need::Command { spellings, is_harmless } => {
                    let covers = |entry: &&Arc<T>| match &permission(entry).test {
                        Test::Command(pattern) => spellings.iter().any(|it| pattern.matches(it)),
                        _ => false,
                    };
                    (self.allowing("Bash").find(covers), *is_harmless)
                }
                Need::File(access, path) => {
                    let tool = if *access == Access::Read { "Read" } else { "Edit" };
                    let path = ResolvedPath::new(path);
                    if *access == Access::Write && path.is_protected(project) {
                        return None;
                    }
                    (self.allowing(tool).find(|entry| self.covers(entry, &path)), false)
                }
            };
            match found {
                Some(entry) if rules.iter().any(|it| Arc::ptr_eq(it, entry)) => {}
                Some(entry) => rules.push(Arc::clone(entry)),
                None if is_optional => {}
                None => return None,
            }
        }
        (!rules.is_empty()).then_some(rules)
    }

    /// Whether a path rule covers the file, and no later `!` rule of its list takes it out again.
    fn covers(&self, entry: &Arc<T>, path: &ResolvedPath) -> bool {
        let rule = permission(entry);
        // A guard applies if either name of a link fits, and so its exception only if both do.
        let fits = |patterns: &[PathPattern], either: bool| {
            patterns
                .iter()
                .any(|it| if either { it.matches_either(path) } else { it.matches_both(path) })
        };
        let is_guard = rule.behavior.is_guard();
        let is_exception = |other: &Permission| {
            (&other.file, other.behavior, other.rule.tool())
                == (&rule.file, rule.behavior, rule.rule.tool())
                && matches!(&other.test, Test::Exception(patterns) if fits(patterns, !is_guard))
        };
        let later = self.all.iter().skip_while(|other| !Arc::ptr_eq(other, entry));
        matches!(&rule.test, Test::Path(patterns) if fits(patterns, is_guard))
            && !later.map(permission).any(is_exception)
    }
}

fn permission<T: AsRef<Permission>>(entry: &Arc<T>) -> &Permission {
    T::as_ref(entry)
}

/// The file, and for one in a subagent's copy of the repository, the file that it will replace.
fn resolved(path: &Path, anchors: Anchors<'_>) -> impl Iterator<Item = ResolvedPath> + use<> {
    let original = anchors.original_of(path).map(|original| ResolvedPath::new(&original));
    std::iter::once(ResolvedPath::new(path)).chain(original)
}

impl<'a> ToolUse<'a> {
    fn text(&self, field: &str) -> &'a str {
        self.input.get(field).and_then(Value::as_str).unwrap_or_default()
    }

    fn path(&self) -> Option<&'a str> {
        match self.tool {
            "Grep" | "Glob" => Some(self.text("path")),
            "NotebookEdit" => Some(self.text("notebook_path")),
            "Bash" => None,
            _ => Some(self.text("file_path")),
        }
    }

    fn file(&self) -> Option<(Access, PathBuf)> {
        let access = if EDITORS.contains(&self.tool) { Access::Write } else { Access::Read };
        Some((access, shell::absolute(self.path()?, self.cwd, self.anchors.home)))
    }

    /// The file, unless the call may reach beyond it, as a host's own address or a glob can.
    fn sure_file(&self) -> Option<ResolvedPath> {
        let glob = if self.tool == "Glob" { self.text("pattern") } else { "" };
        let reaches_out = glob.starts_with(['/', '~']) || glob.contains("..");
        let (_, path) = self.file().filter(|_| !reaches_out)?;
        (!self.path()?.contains("://")).then(|| ResolvedPath::new(&path))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Origin;

    struct Entry(Permission);

    impl AsRef<Permission> for Entry {
        fn as_ref(&self) -> &Permission {
            &self.0
        }
    }

    #[test]
    fn the_index_leaves_out_no_rule_that_concerns_a_tool() {
        let others = ["bash", "Agent", "Task", "Skill", "PowerShell", "mcp__a", "mcp__a__b"];
        let tools = [&INDEXED_TOOLS[..], &others, &EDITORS].concat();
        let texts = tools.iter().flat_map(|tool| [(*tool).to_owned(), format!("{tool}(a)")]);
        let origin = Origin {
            file: "/f".into(),
            home: "/h".into(),
            working: vec!["/p".into()],
            settings: vec!["/p".into()],
        };
        let compile = |text: String| Permission::new(&text, Behavior::Deny, &origin).ok();
        let rules = texts.chain(["*".to_owned()]).filter_map(compile);
        let set = RuleSet::new(rules.map(|rule| Arc::new(Entry(rule))).collect());
        let text = |entry: &Arc<Entry>| entry.0.rule.text().to_owned();
        for tool in tools {
            let wanted: Vec<_> =
                set.all().iter().filter(|it| it.0.concerns(tool)).map(text).collect();
            assert!(!wanted.is_empty(), "{tool}");
            assert_eq!(set.concerning(tool).map(text).collect::<Vec<_>>(), wanted, "{tool}");
        }
    }
}

//! Finds the mistakes in hook files, and executes nothing.
//!
//! The loader already names what it cannot load. The checks here add what loads and still cannot
//! work, and what Claude Code refuses where hookrig is lenient. A false finding is the worst
//! result, so a check that is unsure says nothing.

mod contents;
mod dropped;
mod fields;
mod manifest;
mod matchers;
mod rules;
mod scripts;
mod search;
mod shell_syntax;
mod variables;

pub use matchers::TOOLS;
pub use rules::rule_faults;

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::path::{Path, PathBuf};

use hookrig_protocol::Event;

use crate::configuration::{Configuration, FileKind};
use crate::handler::{Action, Handler};
use crate::hook::{Cause, Hook};
use crate::load::{MANIFEST, Markdown};
use crate::target::Target;
use hookrig_files::disk::{Files, is_markdown};
use hookrig_files::document::{Document, Node, parse_frontmatter, parse_json};
use hookrig_files::environment::Places;
use hookrig_files::finding::{Finding, Location, Severity};

const PLUGIN_ROOT: &str = "CLAUDE_PLUGIN_ROOT";
const PROJECT_DIR: &str = "CLAUDE_PROJECT_DIR";
/// The variables that hold a folder, and that are also filled in where no shell runs.
const FOLDER_VARIABLES: [&str; 3] = [PLUGIN_ROOT, PROJECT_DIR, "CLAUDE_PLUGIN_DATA"];

/// The result of linting some paths.
#[derive(Debug, Default)]
pub struct Report {
    /// By file and position.
    pub findings: Vec<Finding>,
    /// The files that were checked.
    pub files: BTreeSet<PathBuf>,
}

/// Lints files and folders, given by absolute paths.
pub fn lint(paths: &[PathBuf], places: &Places) -> Report {
    let mut report = Report::default();
    // A plugin is checked once, however many of its files are named.
    let mut checked = BTreeMap::new();
    for path in paths {
        let is_whole = path.is_dir() || path.ends_with(MANIFEST);
        let targets = if path.is_dir() {
            search::targets(path, places)
        } else {
            vec![Target::of_file(path, places)]
        };
        for target in targets {
            let found: &Report =
                checked.entry(target.path().to_owned()).or_insert_with(|| check(&target, places));
            let is_wanted = |file: &PathBuf| is_whole || file == path;
            let wanted = found.findings.iter().filter(|finding| is_wanted(&finding.location.file));
            report.findings.extend(wanted.cloned());
            report.files.extend(found.files.iter().filter(|file| is_wanted(file)).cloned());
        }
    }
    put_in_order(&mut report.findings);
    report
}

/// What keeps the hooks of a configuration from working on this machine, although they loaded.
pub fn faults<'a>(
    configuration: &'a Configuration,
    hooks: impl IntoIterator<Item = &'a Hook>,
) -> Vec<Finding> {
    let mut findings = check_hooks(hooks, |hook| Site {
        root: hook.source.root().map_or(Root::None, Root::At),
        project: Some(&hook.source.project_dir),
        is_for_this_machine: true,
        stays_in_root: false,
        has_once: true,
        home: &configuration.places.home,
        host_tools: configuration.places.host.tools,
        env: &configuration.settings.env,
    });
    // A guard that tests an empty variable runs, exits with 0, and guards nothing.
    findings.retain(|it| it.severity == Severity::Error || it.rule == "invented-variable");
    findings
}

/// What would keep the commands of hooks from working on any machine, with a copy of `root` as
/// their plugin root. No script is looked at that is outside it or behind a link.
pub fn portable_faults<'a>(hooks: impl IntoIterator<Item = &'a Hook>, root: &Path) -> Vec<Finding> {
    const RULES: [&str; 7] = [
        "invented-variable",
        "missing-script",
        "relative-path",
        "script-has-crlf",
        "script-not-executable",
        "unexpanded-variable",
        "unquoted-path",
    ];
    let env = BTreeMap::new();
    let site = Site {
        root: Root::At(root),
        project: None,
        is_for_this_machine: false,
        stays_in_root: true,
        has_once: true,
        home: Path::new("/"),
        host_tools: &[],
        env: &env,
    };
    let mut findings = check_hooks(hooks, |_| site);
    findings.retain(|finding| RULES.contains(&finding.rule));
    findings
}

/// Checks these hooks alone, of all that their files declare.
fn check_hooks<'a: 'site, 'site>(
    hooks: impl IntoIterator<Item = &'a Hook>,
    site_of: impl Fn(&'a Hook) -> Site<'site>,
) -> Vec<Finding> {
    let mut by_file: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for hook in hooks {
        // The entries of one catalog belong to different plugins.
        by_file.entry((&hook.location.file, hook.source.root())).or_default().push(hook);
    }
    let mut findings = Vec::new();
    let mut documents = BTreeMap::new();
    for ((file, _), hooks) in by_file {
        let Some(document) = documents.entry(file).or_insert_with(|| parse(file)) else { continue };
        let starts: BTreeSet<_> = hooks.iter().map(|hook| hook.location.span.start).collect();
        let is_wanted = |node: &Node| starts.contains(&node.span.start);
        let site = site_of(hooks[0]);
        Checker { document, site, findings: &mut findings }.declarations(&is_wanted);
    }
    put_in_order(&mut findings);
    findings
}

fn check(target: &Target, places: &Places) -> Report {
    let path = target.path();
    let configuration =
        target.load(places, if path.is_dir() { path } else { path.parent().unwrap_or(path) });
    let mut findings = configuration.findings.clone();
    findings.retain(|finding| !finding.location.file.starts_with(&places.state));
    findings.extend(rule_faults(&configuration));
    findings.extend(configuration.hooks.iter().filter_map(|hook| {
        let obstacle = hook.obstacle.clone().filter(|it| it.cause == Cause::Unsupported)?;
        Some(Finding::warning(
            "ignored-hook",
            hook.location.clone(),
            obstacle.reason,
            obstacle.remedy,
        ))
    }));

    let mut files: BTreeMap<_, _> =
        configuration.loaded.iter().map(|file| (file.path.clone(), file.kind)).collect();
    match target {
        Target::Plugin(root) if root.join(MANIFEST).exists() => {
            files.insert(root.join(MANIFEST), FileKind::Plugin);
        }
        Target::Settings(file) => findings.extend(misplaced(file)),
        _ => {}
    }
    for (file, kind) in &files {
        let site = Site {
            root: root_of(target),
            project: target.project(places),
            is_for_this_machine: target.is_the_users(places),
            stays_in_root: false,
            has_once: matches!(kind, FileKind::Skill | FileKind::Agent),
            home: &places.home,
            host_tools: places.host.tools,
            env: &configuration.settings.env,
        };
        if *kind == FileKind::Marketplace {
            let hooks = configuration.hooks.iter().filter(|hook| hook.location.file == *file);
            findings.extend(check_hooks(hooks.map(|hook| &**hook), |hook| {
                let root = hook.source.root().filter(|root| root.is_dir());
                Site { root: root.map_or(Root::Unknown, Root::At), ..site }
            }));
            continue;
        }
        let Some(document) = parse(file) else { continue };
        let mut checker = Checker { document: &document, site, findings: &mut findings };
        checker.declarations(&|_| true);
        if file.ends_with(MANIFEST) {
            checker.manifest();
        } else if matches!(kind, FileKind::Settings | FileKind::Plugin) {
            checker.top_level_fields();
            checker.dropped_by_claude(*kind);
        }
    }
    dropped::raise_severities(&mut findings);
    let named = Some(path).filter(|path| !path.is_dir()).map(Path::to_owned);
    let with_findings = findings.iter().map(|finding| finding.location.file.clone());
    let files = files.into_keys().chain(named).chain(with_findings).collect();
    Report { findings, files }
}

fn root_of(target: &Target) -> Root<'_> {
    match target {
        Target::Plugin(root) => Root::At(root),
        Target::Markdown(file, Markdown::Skills) => file.parent().map_or(Root::Unknown, Root::At),
        Target::Settings(file) if search::is_read_as_settings(file) => Root::None,
        Target::Settings(_) | Target::Markdown(..) | Target::Marketplace(_) => Root::Unknown,
    }
}

/// A hooks file where people expect one to be read. One that a manifest names never comes here.
fn misplaced(file: &Path) -> Option<Finding> {
    let home = search::right_place(file)?;
    Some(Finding::warning(
        "misplaced-file",
        Location::start_of(file),
        "no agent reads this file, unless a plugin's manifest or marketplace entry leads to it",
        format!("Move its hooks to {home}"),
    ))
}

/// The loader has reported whatever is wrong with the syntax.
fn parse(file: &Path) -> Option<Document> {
    let text = Files::default().read(file).ok()??;
    let parse = if is_markdown(file) { parse_frontmatter } else { parse_json };
    parse(file, &text, &mut Vec::new())
}

fn put_in_order(findings: &mut Vec<Finding>) {
    let key = |it: &Finding| {
        (it.location.file.clone(), it.location.span.start, it.rule, it.message.clone())
    };
    findings.sort_by_cached_key(key);
    findings.dedup();
}

/// What is known of where a file's hooks will run.
#[derive(Clone, Copy)]
struct Site<'a> {
    root: Root<'a>,
    project: Option<&'a Path>,
    /// Otherwise the file may be meant for a machine that has other things installed.
    is_for_this_machine: bool,
    /// Scripts are looked at only inside the root, and through no link.
    stays_in_root: bool,
    /// Whether `"once": true` has an effect here, as it has in frontmatter.
    has_once: bool,
    home: &'a Path,
    host_tools: &'a [&'a str],
    /// The `env` of the settings.
    env: &'a BTreeMap<String, String>,
}

/// `CLAUDE_PLUGIN_ROOT`.
#[derive(Clone, Copy)]
enum Root<'a> {
    At(&'a Path),
    /// It will not be set.
    None,
    Unknown,
}

/// Checks one file. Each module of this folder adds its methods.
struct Checker<'a> {
    document: &'a Document,
    site: Site<'a>,
    findings: &'a mut Vec<Finding>,
}

impl Checker<'_> {
    /// Checks the handlers that are wanted, and their groups.
    fn declarations(&mut self, is_wanted: &dyn Fn(&Node) -> bool) {
        let root = &self.document.root;
        // A manifest or a marketplace entry may list several maps of events.
        let is_manifest = self.document.path().ends_with(MANIFEST);
        let own = root.get("hooks").map(|hooks| {
            hooks.items().filter(|_| is_manifest).unwrap_or(std::slice::from_ref(hooks))
        });
        let entries = root.items_of("plugins");
        let of_entries = entries.iter().filter_map(|entry| Some(entry.get("hooks")?.one_or_many()));
        for member in
            own.into_iter().chain(of_entries).flatten().filter_map(Node::members).flatten()
        {
            let Ok(event) = member.key.parse::<Event>() else { continue };
            for group in member.value.items().unwrap_or_default() {
                let handlers = group.items_of("hooks").iter();
                let handlers: Vec<_> = handlers.filter(|node| is_wanted(node)).collect();
                if !handlers.is_empty() {
                    self.group_fields(group);
                    self.matcher(event, group);
                }
                for node in handlers {
                    self.handler(event, group, node);
                }
            }
        }
    }

    fn handler(&mut self, event: Event, group: &Node, node: &Node) {
        let Ok(handler) = Handler::parse(self.document, node) else { return };
        self.handler_fields(&handler, node);
        self.rule(event, group, &handler, node);
        if let Action::Command(command) = &handler.action {
            self.scripts(command, node);
            self.variables(command, node);
        }
    }

    fn error(
        &mut self,
        rule: &'static str,
        span: &Range<usize>,
        message: impl Into<String>,
        remedy: impl Into<String>,
    ) {
        self.findings.push(Finding::error(rule, self.document.locate(span), message, remedy));
    }

    fn warn(
        &mut self,
        rule: &'static str,
        span: &Range<usize>,
        message: impl Into<String>,
        remedy: impl Into<String>,
    ) {
        self.findings.push(Finding::warning(rule, self.document.locate(span), message, remedy));
    }
}

//! Loads the `permissions` of settings files. A project's allow rules wait for approval.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use hookrig_files::disk::canonical;
use hookrig_files::document::{Document, Node, parse_json};
use hookrig_files::finding::{Finding, Location, Severity};
use hookrig_rules::{Behavior, Origin, Permission, RuleError};

use super::Loader;
use super::obstacles::{by_policy, by_user};
use super::project::SHARED_SETTINGS;
use crate::configuration::FileKind;
use crate::hook::{Level, Obstacle};
use crate::permissions::{DeclaredRule, INVALID_RULE, Permissions, RuleSource};

impl Loader {
    /// Adds these lists of a `permissions` object.
    pub(super) fn add_permissions(
        &mut self,
        document: &Document,
        node: &Node,
        level: Level,
        lists: &[Behavior],
    ) {
        if node.members().is_none() {
            let message =
                format!("\"permissions\" needs an object, and this is {}", node.describe());
            let remedy = r#"Write it as {"deny": […], "ask": […], "allow": […]}"#;
            return self.findings.push(Finding::error(
                INVALID_RULE,
                document.locate(&node.span),
                message,
                remedy,
            ));
        }
        let origin = self.origin_of(document.path(), level);
        for &behavior in lists {
            // One rule without its list's brackets can mean only one thing.
            for item in node.get(behavior.name()).map(Node::one_or_many).unwrap_or_default() {
                let location = document.locate(&item.span);
                match self.compile(item, behavior, &origin) {
                    Ok(permission) => {
                        let obstacle = self.claim_rule(&permission, level, &location);
                        let source = RuleSource::Settings(location, level);
                        self.rules.push(DeclaredRule { permission, source, obstacle });
                    }
                    Err(error) => self.findings.push(invalid_rule(item, behavior, location, error)),
                }
            }
        }
    }

    /// A repository's guards hold in its subfolders, also where its settings have no hook and so
    /// are not the project's.
    pub(super) fn add_guard_rules_from_above(&mut self) {
        for folder in self.project.ancestry.clone() {
            let local = self.project.local_settings(&folder).map(|path| (path, Level::Local));
            for (path, level) in local.chain([(folder.join(SHARED_SETTINGS), Level::Project)]) {
                // The search for the project has read it, and a broken file is named elsewhere.
                let Ok(Some(text)) = self.files.read(&path) else { continue };
                if self.is_loaded(&path) {
                    continue;
                }
                let Some(document) = parse_json(&path, &text, &mut Vec::new()) else { continue };
                let Some(node) = document.root.get("permissions") else { continue };
                let count = self.rules.len();
                self.add_permissions(&document, node, level, &[Behavior::Deny, Behavior::Ask]);
                if self.rules.len() > count {
                    self.note_loaded(&path, level, FileKind::Settings, Some(text));
                }
            }
        }
    }

    /// Applies the switches. A rule that is switched off is not put up for approval.
    pub(super) fn finish_permissions(&mut self) -> Permissions {
        let program = &self.places.program;
        let managed_only = match &self.settings.managed_rules_only_at {
            Some(location) => Some(by_policy("allowManagedPermissionRulesOnly", location)),
            None if self.disabled.rules => {
                Some(by_user("you disabled permission rules", program, "--rules"))
            }
            None => None,
        };
        let mut rules = std::mem::take(&mut self.rules);
        let mut switched_off = BTreeSet::new();
        for rule in rules.iter_mut().filter(|rule| rule.has_switch()) {
            let is_disabled = self.disabled.hooks.contains(&rule.fingerprint());
            let by_itself = is_disabled.then(|| by_user("you disabled it", program, &rule.id()));
            if let Some(obstacle) = managed_only.clone().or(by_itself) {
                switched_off.extend(rule.location().map(|it| (it.file.clone(), it.span.start)));
                rule.obstacle = Some(obstacle);
            }
        }
        self.claims.retain(|it| {
            !switched_off.contains(&(it.location.file.clone(), it.location.span.start))
        });
        Permissions::new(rules, managed_only, self.origin_of(Path::new(""), Level::Policy))
    }

    fn compile(
        &self,
        item: &Node,
        behavior: Behavior,
        origin: &Origin,
    ) -> Result<Permission, RuleError> {
        let Some(text) = item.as_str() else {
            let remedy = "Write a string, such as \"Bash(git push *)\"";
            return Err(RuleError::new(format!("it is {}", item.describe()), remedy));
        };
        let (tool, own) = (text.split('(').next().unwrap_or(text).trim(), self.places.host.tools);
        let meant = [
            "Bash",
            "Read",
            "Edit",
            "Write",
            "Grep",
            "Glob",
            "WebFetch",
            "WebSearch",
            "Agent",
            "Task",
            "Skill",
        ];
        match meant.into_iter().find(|it| *it != tool && it.eq_ignore_ascii_case(tool)) {
            Some(known) if !own.contains(&tool) => Err(RuleError::new(
                "the names of tools are case-sensitive",
                format!("Write {:?}", text.replacen(tool, known, 1)),
            )),
            _ => Permission::new(text, behavior, origin),
        }
    }

    /// Each rule is approved by itself, so a new one takes nothing from the others.
    fn claim_rule(
        &mut self,
        permission: &Permission,
        level: Level,
        location: &Location,
    ) -> Option<Obstacle> {
        if permission.behavior.is_guard() || !level.needs_trust() {
            return None;
        }
        let key = format!("allow rule {}", permission.rule.text());
        let approved = self.claim_setting(&key, &"runs unasked".into(), location.clone());
        approved.is_none().then(|| self.untrusted())
    }

    /// As in Claude Code, `x` starts from the folder that the agent starts in, and `/x` from that
    /// of the settings. A guard also starts from the folders above, so it holds in a subfolder.
    fn origin_of(&self, file: &Path, level: Level) -> Origin {
        let project = &self.project;
        let start = project.ancestry.first().unwrap_or(&project.dir);
        let folder = file.parent().unwrap_or(file);
        let is_in_a_project = [".claude", ".agents"].iter().any(|name| folder.ends_with(name))
            && (level.needs_trust() || canonical(folder) != canonical(&self.places.claude));
        let (working, settings) = match folder.parent() {
            Some(owner) if is_in_a_project => {
                // A worktree gets the local settings of its main checkout.
                let is_its_copy =
                    |it: &&PathBuf| project.worktrees.in_main(it).as_deref() == Some(owner);
                let here =
                    project.ancestry.iter().find(is_its_copy).map_or(owner, PathBuf::as_path);
                (vec![start, here], vec![here, owner])
            }
            _ => {
                let all = [start, &project.dir, project.ancestry.last().unwrap_or(start)];
                let all = Vec::from(all.map(PathBuf::as_path));
                (all.clone(), if level == Level::Policy { all } else { vec![folder] })
            }
        };
        let owned = |mut folders: Vec<&Path>| {
            folders.dedup();
            folders.into_iter().map(Path::to_owned).collect()
        };
        let (file, home) = (file.to_owned(), self.places.home.clone());
        Origin { file, home, working: owned(working), settings: owned(settings) }
    }
}

/// A lost guard is an error, which every session names. A lost allow rule only costs a question.
fn invalid_rule(item: &Node, behavior: Behavior, location: Location, error: RuleError) -> Finding {
    let (list, rule) = (behavior.name(), item.to_value());
    let message = format!("the {list} rule {rule} can never match: {}", error.reason);
    let severity = if behavior.is_guard() { Severity::Error } else { Severity::Warning };
    Finding { severity, ..Finding::error(INVALID_RULE, location, message, error.remedy) }
}

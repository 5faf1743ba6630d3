//! Settings files: the user's, the project's and the system's managed policy.

use std::path::{Path, PathBuf};

use serde_json::Value;

use super::project::{AGENTS_HOOKS, SHARED_SETTINGS, has_claude_shape};
use super::{Approvals, Loader, Wanted};
use crate::configuration::{Authority, FileKind};
use crate::declaration::first_event;
use crate::hook::{Cause, Level, Obstacle};
use crate::permissions::Behavior;
use hookrig_files::document::{Document, Node, parse_json};
use hookrig_files::finding::{Finding, Location};

impl Loader {
    /// Adds every settings file that a session in this project reads.
    pub fn add_standard_settings(&mut self) {
        if let Some(folder) = self.places.claude_variable.as_ref().filter(|it| it.is_relative()) {
            self.findings.push(Finding::error(
                "relative-config-dir",
                Location::start_of(folder),
                "CLAUDE_CONFIG_DIR is ignored, as any project could supply a relative one",
                "Set it to an absolute path",
            ));
        }
        self.add_settings(&self.places.claude.join("settings.json"), Level::User);
        self.add_outer_project();
        self.add_project_settings();
        self.add_guard_rules_from_above();
        self.add_policy();
    }

    /// Adds one settings file, if it exists.
    pub fn add_settings(&mut self, path: &Path, level: Level) {
        self.add_settings_file(path, level, None);
    }

    /// Adds the system's managed policy.
    pub fn add_policy(&mut self) {
        self.add_settings(&self.places.policy.join("managed-settings.json"), Level::Policy);
        for path in self.list(&self.places.policy.join("managed-settings.d")) {
            let hidden =
                path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
            if !hidden && path.extension().is_some_and(|extension| extension == "json") {
                self.add_settings(&path, Level::Policy);
            }
        }
    }

    /// Settings in a subfolder replace the repository's, so they must be approved for that too.
    /// Until they are, the trusted guards around them keep running.
    fn add_outer_project(&mut self) {
        let mut outer = self.project.outer.iter();
        let is_trusted = |dir: &&PathBuf| self.approvals.grants_for(dir).next().is_some();
        let Some(dir) = outer.find(is_trusted).cloned() else { return };
        let location = Location::start_of(&self.project.dir);
        if self.claim_folder("replaces the hooks of", &dir, location).is_none() {
            let outer = Approvals::new(&dir, &self.project, &self.trust);
            let inner = std::mem::replace(&mut self.approvals, outer);
            self.add_project_settings();
            self.approvals = inner;
        }
    }

    fn add_project_settings(&mut self) {
        // In the home folder, `.claude` is the user's.
        let Some(repository) = self.project.ancestry.last().cloned() else { return };
        let dir = self.approvals.folder.clone();
        let agents = self.agents_file(&dir.join(AGENTS_HOOKS));
        let replaced = agents.as_ref().filter(|(_, approved)| *approved).map(|_| {
            let reason = format!("{AGENTS_HOOKS} replaces the project's .claude hooks");
            Obstacle::new(Cause::Replaced, reason, format!("Declare it in {AGENTS_HOOKS}"))
        });
        let local = |folder| self.project.local_settings(folder).map(|path| (path, Level::Local));
        let mut files = vec![(dir.join(SHARED_SETTINGS), Level::Project)];
        if repository != dir {
            files.extend(local(&repository));
        }
        files.extend(local(&dir));
        // These have no hooks, or the start folder would be the project, but their switches count.
        let start = &self.project.ancestry[0];
        if *start != dir && dir == self.project.dir {
            files.push((start.join(SHARED_SETTINGS), Level::Project));
            files.extend(local(start));
        }
        for (path, level) in files {
            if !self.is_loaded(&path) {
                self.add_settings_file(&path, level, replaced.as_ref());
            }
        }
        if let Some((document, approved)) = agents {
            let waiting = (!approved).then(|| self.untrusted());
            self.apply_settings(&document, Level::Project, waiting.as_ref());
            if approved {
                self.authority = Authority::Agents;
            }
        }
    }

    /// `.agents/hooks.json` if it is Claude's kind, and whether it may take authority.
    fn agents_file(&mut self, path: &Path) -> Option<(Document, bool)> {
        let text = self.read(path)?;
        let document = parse_json(path, &text, &mut self.findings)?;
        if !has_claude_shape(&document.root) {
            self.findings.push(Finding::warning(
                "foreign-agents-file",
                Location::start_of(path),
                "this file is in another tool's format, so it is left alone",
                "If it is meant for hookrig, put Claude Code's events in a \"hooks\" object",
            ));
            return None;
        }
        self.note_loaded(path, Level::Project, FileKind::Settings, Some(text));
        let effective =
            self.claim_setting("hooks come from", &AGENTS_HOOKS.into(), Location::start_of(path));
        Some((document, effective.is_some()))
    }

    fn add_settings_file(&mut self, path: &Path, level: Level, obstacle: Option<&Obstacle>) {
        let Some(text) = self.read(path) else { return };
        if let Some(document) = parse_json(path, &text, &mut self.findings) {
            self.note_loaded(path, level, FileKind::Settings, Some(text));
            self.apply_settings(&document, level, obstacle);
        }
    }

    pub(super) fn apply_settings(
        &mut self,
        document: &Document,
        level: Level,
        obstacle: Option<&Obstacle>,
    ) {
        let whole = Setting { document, level, key: "", node: &document.root };
        let Some(members) = document.root.members() else {
            return self.findings.push(whole.wrong_type("a settings file", "an object"));
        };
        self.report_stray_events(document);
        for member in members {
            let setting = Setting { key: &member.key, node: &member.value, ..whole };
            match setting.key {
                "hooks" => {
                    let source = self.source(document.path(), level);
                    self.add_events(document, setting.node, source, obstacle);
                }
                "permissions" => {
                    self.add_permissions(document, setting.node, level, &Behavior::ALL)
                }
                "env" => self.apply_env(setting),
                // This can only keep something from running, so it needs no approval.
                "disableSkillShellExecution" => {
                    self.settings.skill_shell_is_off |= setting.node.as_bool() == Some(true);
                }
                "disableAllHooks" => self.apply_disable_all(setting),
                "allowedHttpHookUrls" | "httpHookAllowedEnvVars" => self.apply_allow_list(setting),
                "enabledPlugins" => self.apply_plugin_switches(setting),
                "pluginConfigs" => self.apply_plugin_options(setting),
                _ if level == Level::Policy => self.apply_policy_key(setting),
                _ => {}
            }
        }
    }

    /// Names events that stand beside `hooks` where they should be inside it, and says if any do.
    pub(super) fn report_stray_events(&mut self, document: &Document) -> bool {
        let Some(stray) = first_event(&document.root) else { return false };
        self.findings.push(Finding::error(
            "missing-wrapper",
            document.locate(&stray.key_span),
            format!("{} stands outside a \"hooks\" object, so it is not loaded", stray.key),
            r#"Wrap the events: {"hooks": {…}}"#,
        ));
        true
    }

    fn apply_env(&mut self, setting: Setting<'_>) {
        let Some(members) = setting.node.members() else {
            return self.findings.push(setting.wrong_type("\"env\"", "an object"));
        };
        for member in members {
            let text = match member.value.scalar() {
                Some(Value::String(text)) => Some(text.clone()),
                Some(other @ (Value::Number(_) | Value::Bool(_))) => Some(other.to_string()),
                _ => None,
            };
            // One such variable would keep every hook from starting.
            let is_valid_name = !member.key.is_empty() && !member.key.contains(['=', '\0']);
            let Some(text) = text.filter(|text| is_valid_name && !text.contains('\0')) else {
                self.findings.push(Finding::error(
                    "invalid-setting",
                    setting.document.locate(&member.value.span),
                    format!("the variable {:?} cannot be set, so it is skipped", member.key),
                    "Give it a string with no NUL character, and a name with no \"=\"",
                ));
                continue;
            };
            let key = format!("env.{}", member.key);
            let variable = Setting { key: &key, node: &member.value, ..setting };
            if let Some(Value::String(text)) = self.effective(variable, text.into()) {
                self.settings.env.insert(member.key.clone(), text);
            }
        }
    }

    fn apply_disable_all(&mut self, setting: Setting<'_>) {
        match setting.node.as_bool() {
            Some(true) if self.effective(setting, true.into()).is_some() => {
                self.settings.disabled_at = Some((setting.location(), setting.level));
            }
            Some(_) => {}
            None => self.findings.push(setting.wrong_type(setting.key, "true or false")),
        }
    }

    fn apply_allow_list(&mut self, setting: Setting<'_>) {
        // A list that cannot be read allows nothing.
        let entries = setting.node.as_strings().unwrap_or_else(|| {
            self.findings.push(setting.wrong_type(setting.key, "a list of strings"));
            Vec::new()
        });
        let Some(Value::Array(entries)) = self.effective(setting, entries.into()) else { return };
        let list = match setting.key {
            "allowedHttpHookUrls" => &mut self.settings.allowed_urls,
            _ => &mut self.settings.allowed_variables,
        };
        list.get_or_insert_default()
            .extend(entries.iter().filter_map(Value::as_str).map(str::to_owned));
    }

    fn apply_plugin_switches(&mut self, setting: Setting<'_>) {
        for member in setting.node.members().unwrap_or_default() {
            let Some(enabled) = member.value.as_bool() else { continue };
            let key = format!("enabledPlugins.{}", member.key);
            let switch = Setting { key: &key, node: &member.value, ..setting };
            if let Some(Value::Bool(enabled)) = self.effective(switch, enabled.into()) {
                self.settings.enabled_plugins.insert(member.key.clone(), (enabled, setting.level));
            }
        }
    }

    fn apply_plugin_options(&mut self, setting: Setting<'_>) {
        for member in setting.node.members().unwrap_or_default() {
            let Some(node) = member.value.get("options") else { continue };
            let key = format!("pluginConfigs.{}", member.key);
            let effective = self.effective(Setting { key: &key, node, ..setting }, node.to_value());
            if let Some(Value::Object(options)) = effective {
                self.settings.plugin_options.entry(member.key.clone()).or_default().extend(options);
            }
        }
    }

    fn apply_policy_key(&mut self, setting: Setting<'_>) {
        let is_true = setting.node.as_bool() == Some(true);
        match setting.key {
            "allowManagedHooksOnly" => {
                self.settings.managed_only_at = is_true.then(|| setting.location());
            }
            "allowManagedPermissionRulesOnly" => {
                self.settings.managed_rules_only_at = is_true.then(|| setting.location());
            }
            "strictPluginOnlyCustomization" => {
                let surfaces = setting.node.as_strings().unwrap_or_default();
                if is_true || surfaces.iter().any(|surface| surface == "hooks") {
                    self.settings.plugin_only_at = Some(setting.location());
                }
            }
            _ => {}
        }
    }

    /// The value that holds for a setting, given trust.
    fn effective(&mut self, setting: Setting<'_>, value: Value) -> Option<Value> {
        if !setting.level.needs_trust() {
            return Some(value);
        }
        // Keyed by file, since each of a project's files may give one setting its own value.
        let key_in = &|folder: &Path, file: &Path| {
            format!("{} in {}", setting.key, file.strip_prefix(folder).unwrap_or(file).display())
        };
        self.claim_wanted(&Wanted { key_in, value: &value, is_folder: false }, setting.location())
    }
}

#[derive(Clone, Copy)]
struct Setting<'a> {
    document: &'a Document,
    level: Level,
    key: &'a str,
    node: &'a Node,
}

impl Setting<'_> {
    fn location(&self) -> Location {
        self.document.locate(&self.node.span)
    }

    /// `what` names the setting in the message, and `wanted` its right type.
    fn wrong_type(&self, what: &str, wanted: &str) -> Finding {
        let message = format!("{what} needs {wanted}, and this is {}", self.node.describe());
        Finding::error("invalid-setting", self.location(), message, "Mend or remove it")
    }
}

//! A plugin's hooks: `hooks/hooks.json`, its manifest's `hooks`, its marketplace entry's, and its
//! skills.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde_json::Value;

use super::marketplace::listings_of;
use super::{Loader, Markdown};
use crate::configuration::FileKind;
use crate::hook::{Cause, Level, Obstacle, Plugin, Source};
use hookrig_files::disk::{canonical, is_missing, real_path};
use hookrig_files::document::{Document, Node};
use hookrig_files::finding::{Finding, Location};
use hookrig_files::text::file_name;

pub const MANIFEST: &str = ".claude-plugin/plugin.json";
/// Where a plugin's hooks are when its manifest does not say.
pub const PLUGIN_HOOKS: &str = "hooks/hooks.json";

/// A plugin that the host has found.
#[derive(Clone, Debug)]
pub struct PluginRoot {
    /// `name@marketplace`. Without one, the manifest's name serves, or else the folder's.
    pub id: Option<String>,
    pub path: PathBuf,
    pub level: Level,
    /// What keeps all of its hooks from running.
    pub obstacle: Option<Obstacle>,
}

/// The plugin being read.
struct PluginLoad<'a> {
    root: &'a PluginRoot,
    plugin: Arc<Plugin>,
    /// Canonical, so that a file which is named twice loads once.
    seen: Vec<PathBuf>,
}

impl Loader {
    /// Adds a plugin that the user named by its folder, with the marketplace entries that lead there.
    pub fn add_plugin(&mut self, root: &PluginRoot) {
        let entries = listings_of(&root.path, &self.places, &mut self.findings);
        self.add_listed_plugin(root, &entries);
    }

    /// Adds the hooks that stand in a marketplace entry whose plugin is not on this machine.
    pub fn add_entry_alone(&mut self, entry: &Document) {
        let name = entry.root.text_of("name").unwrap_or_default();
        let path = entry.path().join(file_name(name));
        let root = &PluginRoot { id: None, path, level: Level::User, obstacle: None };
        let load = PluginLoad { root, plugin: self.identify(root, Some(entry)), seen: Vec::new() };
        self.note_loaded(entry.path(), root.level, FileKind::Marketplace, None);
        for events in one_or_many(entry.root.get("hooks")).iter().filter(|it| it.as_str().is_none())
        {
            self.add_plugin_events(&load, entry, events);
        }
    }

    /// Adds a plugin, with the hooks of these marketplace entries.
    pub fn add_listed_plugin(&mut self, root: &PluginRoot, entries: &[Document]) {
        if !root.path.is_dir() {
            self.files.watch(&root.path);
            let message = "this plugin's folder is gone, so its hooks do not run";
            let finding = if root.obstacle.is_none() { Finding::error } else { Finding::warning };
            let location = Location::start_of(&root.path);
            return self.findings.push(finding(
                "missing-plugin",
                location,
                message,
                "Install it again",
            ));
        }
        let manifest = self.read_json(&root.path.join(MANIFEST));
        let plugin = self.identify(root, manifest.as_ref().or(entries.first()));
        self.plugins.push(Arc::clone(&plugin));
        if root.obstacle.is_none() && !self.disabled.plugins.contains(&plugin.id) {
            self.plugins_in_use.push(Arc::clone(&plugin));
        }
        let mut load = PluginLoad { root, plugin, seen: Vec::new() };

        let first = self.hooks.len();
        let default = root.path.join(PLUGIN_HOOKS);
        self.add_hooks_file(&mut load, &default, Location::start_of(&default));
        if let Some(manifest) = &manifest {
            for entry in one_or_many(manifest.root.get("hooks")) {
                self.add_declared(&mut load, manifest, entry, FileKind::Plugin);
            }
        }
        let own_events: Vec<_> = self.hooks[first..].iter().map(|hook| hook.event.name()).collect();
        for entry in entries {
            let Some(hooks) = entry.root.get("hooks") else { continue };
            self.findings.extend(unlike_claude_code(entry, hooks, manifest.is_some(), &own_events));
            for declared in hooks.one_or_many() {
                self.add_declared(&mut load, entry, declared, FileKind::Marketplace);
            }
        }
        for (key, kind) in [
            ("skills", Markdown::Skills),
            ("commands", Markdown::Commands),
            ("agents", Markdown::Agents),
        ] {
            let declared =
                one_or_many(manifest.as_ref().and_then(|manifest| manifest.root.get(key)));
            for name in std::iter::once(key).chain(declared.iter().filter_map(Node::as_str)) {
                self.add_plugin_markdown(
                    &load,
                    &root.path.join(name.trim_start_matches("./")),
                    kind,
                );
            }
        }
    }

    fn identify(&self, root: &PluginRoot, manifest: Option<&Document>) -> Arc<Plugin> {
        let declared = manifest.and_then(|manifest| manifest.root.text_of("name"));
        let registered =
            root.id.as_deref().map(|id| id.rsplit_once('@').map_or(id, |(name, _)| name));
        let folder = root.path.file_name().unwrap_or_default().to_string_lossy();
        let name = declared.or(registered).unwrap_or(&folder).to_owned();
        let id = root.id.clone().unwrap_or_else(|| name.clone());

        let offered = manifest.and_then(|manifest| manifest.root.get("userConfig")?.members());
        let defaults = offered.unwrap_or_default().iter().filter_map(|option| {
            Some((option.key.clone(), option_text(&option.value.get("default")?.to_value())))
        });
        let mut options: BTreeMap<_, _> = defaults.collect();
        let marketplace = id.rsplit_once('@').map_or("inline", |(_, marketplace)| marketplace);
        for key in [&format!("{name}@{marketplace}"), &id] {
            let chosen = self.settings.plugin_options.get(key).into_iter().flatten();
            options.extend(chosen.map(|(key, value)| (key.clone(), option_text(value))));
        }
        let data = self.places.claude.join("plugins/data").join(file_name(&id));
        Arc::new(Plugin { id, name, root: root.path.clone(), data, options })
    }

    /// Adds one item of the `hooks` of a manifest or a marketplace entry: a path, or a map of events.
    fn add_declared(
        &mut self,
        load: &mut PluginLoad<'_>,
        manifest: &Document,
        entry: &Node,
        kind: FileKind,
    ) {
        let location = manifest.locate(&entry.span);
        let Some(name) = entry.as_str() else {
            if !self.loaded_paths.contains(manifest.path()) {
                self.note_loaded(manifest.path(), load.root.level, kind, None);
            }
            return self.add_plugin_events(load, manifest, entry);
        };
        let path = load.root.path.join(name.trim_start_matches("./"));
        if !name.starts_with("./") && kind == FileKind::Plugin {
            self.findings.push(Finding::warning(
                "plugin-path-without-dot",
                location.clone(),
                "Claude Code gives this plugin no hooks, as the path does not start with ./",
                "Start the path with ./",
            ));
        }
        if is_missing(&path) {
            let message = format!("{name:?} does not exist, so its hooks are not loaded");
            let remedy = "Add the file, or mend the path";
            self.findings.push(Finding::error(
                "missing-hooks-file",
                location.clone(),
                message,
                remedy,
            ));
        }
        self.add_hooks_file(load, &path, location);
    }

    fn add_hooks_file(&mut self, load: &mut PluginLoad<'_>, path: &Path, named_at: Location) {
        self.files.watch(path);
        let real = canonical(path);
        if is_missing(path) || load.seen.contains(&real) || !self.is_inside(load, path, named_at) {
            return;
        }
        load.seen.push(real);
        let Some(document) = self.read_json(path) else { return };
        self.note_loaded(path, load.root.level, FileKind::Plugin, None);
        let is_reported = self.report_stray_events(&document);
        match document.root.get("hooks") {
            Some(events) => self.add_plugin_events(load, &document, events),
            None if !is_reported && document.root.members().is_none_or(|m| !m.is_empty()) => {
                self.findings.push(Finding::error(
                    "missing-wrapper",
                    Location::start_of(path),
                    "this file has no \"hooks\" object, so nothing in it is loaded",
                    r#"Write {"hooks": {"PreToolUse": […]}}"#,
                ));
            }
            None => {}
        }
    }

    fn add_plugin_events(&mut self, load: &PluginLoad<'_>, document: &Document, events: &Node) {
        let source = self.plugin_source(load, document.path());
        self.add_events(document, events, source, load.root.obstacle.as_ref());
    }

    fn add_plugin_markdown(&mut self, load: &PluginLoad<'_>, folder: &Path, kind: Markdown) {
        let ignored = (kind == Markdown::Agents).then(|| {
            let reason = "Claude Code ignores hooks in the frontmatter of a plugin's agent";
            Obstacle::new(Cause::Unsupported, reason, "Copy the agent into your own agents folder")
        });
        for path in self.markdown_files(folder, kind) {
            let source = self.plugin_source(load, &path);
            self.add_prompt_file(kind, source.clone(), load.root.obstacle.as_ref());
            let Some(document) = self.read_frontmatter(&path) else { continue };
            if self.is_inside(load, &path, Location::start_of(&path)) {
                let obstacle = load.root.obstacle.as_ref().or(ignored.as_ref());
                self.add_frontmatter(&document, kind, source, obstacle);
            }
        }
    }

    fn plugin_source(&self, load: &PluginLoad<'_>, path: &Path) -> Source {
        Source { plugin: Some(Arc::clone(&load.plugin)), ..self.source(path, load.root.level) }
    }

    fn is_inside(&mut self, load: &PluginLoad<'_>, path: &Path, named_at: Location) -> bool {
        // What cannot be resolved cannot be read either, and reading it names the cause.
        let root = canonical(&load.root.path);
        let inside = real_path(path).ok().is_none_or(|real| real.starts_with(root));
        if !inside {
            let message =
                format!("{} leads outside the plugin, so it is not loaded", path.display());
            let remedy = "Move the file into the plugin's folder";
            self.findings.push(Finding::error("path-outside-plugin", named_at, message, remedy));
        }
        inside
    }
}

/// hookrig runs every hook of an entry and of its plugin, since any of them may be a guard. This
/// says where Claude Code 2.1.358 runs fewer.
fn unlike_claude_code(
    entry: &Document,
    hooks: &Node,
    has_manifest: bool,
    own_events: &[&str],
) -> Option<Finding> {
    let is_strict = entry.root.get("strict").and_then(Node::as_bool) != Some(false);
    let (difference, remedy) = match hooks.members() {
        _ if has_manifest && !is_strict => (
            "refuses a plugin that has a manifest and a non-strict entry with hooks".to_owned(),
            "Remove \"strict\": false from the entry",
        ),
        None => (
            "loads no path or list in an entry's \"hooks\"".to_owned(),
            "Move the hooks to the plugin's hooks/hooks.json",
        ),
        Some(events) => {
            let event = &events.iter().find(|event| own_events.contains(&event.key.as_str()))?.key;
            (
                format!("runs this entry's {event} hooks in place of the plugin's own"),
                "Declare each event in one place",
            )
        }
    };
    let message = format!("Claude Code {difference}; hookrig loads all the hooks");
    Some(Finding::warning("marketplace-entry", entry.locate(&hooks.span), message, remedy))
}

fn one_or_many(node: Option<&Node>) -> &[Node] {
    node.map(Node::one_or_many).unwrap_or_default()
}

/// An option's value as JavaScript's `String` would spell it.
fn option_text(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Array(items) => items.iter().map(option_text).collect::<Vec<_>>().join(","),
        other => other.to_string(),
    }
}

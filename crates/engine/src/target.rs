//! A file or plugin that the user names, loaded apart from all their other hooks.

use std::path::{Path, PathBuf};

use crate::configuration::Configuration;
use crate::hook::Level;
use crate::load::{
    Loader, MANIFEST, MARKETPLACE, Markdown, PLUGIN_HOOKS, PluginRoot, entries_with_hooks,
    is_listed,
};
use hookrig_files::disk::{Files, canonical, is_markdown};
use hookrig_files::environment::Places;

/// How far above one of its files a plugin's root is looked for.
const PLUGIN_DEPTH: usize = 5;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Target {
    /// A plugin's folder.
    Plugin(PathBuf),
    /// A marketplace's catalog, for the plugins whose entries have hooks.
    Marketplace(PathBuf),
    /// Any JSON file with a `hooks` object.
    Settings(PathBuf),
    /// A skill, a command or an agent.
    Markdown(PathBuf, Markdown),
}

impl Target {
    /// What a file is part of. `file` is absolute.
    pub fn of_file(file: &Path, places: &Places) -> Self {
        let above = |steps| file.ancestors().nth(steps).unwrap_or(file).to_owned();
        if file.ends_with(MANIFEST) {
            return Self::Plugin(above(2));
        }
        if file.ends_with(MARKETPLACE) {
            return Self::Marketplace(file.to_owned());
        }
        let mut roots = file.ancestors().skip(1).take(PLUGIN_DEPTH);
        if let Some(root) = roots.find(|root| root.join(MANIFEST).is_file()) {
            let plugin = Self::Plugin(root.to_owned());
            if plugin.load(places, root).files.was_looked_at(file) {
                return plugin;
            }
        }
        if file.ends_with(PLUGIN_HOOKS) && is_plugin(&above(2)) {
            Self::Plugin(above(2))
        } else if !is_markdown(file) {
            Self::Settings(file.to_owned())
        } else if file.ends_with("SKILL.md") {
            Self::Markdown(file.to_owned(), Markdown::Skills)
        } else if above(1).ends_with("agents") || above(2).ends_with("agents") {
            Self::Markdown(file.to_owned(), Markdown::Agents)
        } else {
            Self::Markdown(file.to_owned(), Markdown::Commands)
        }
    }

    pub fn path(&self) -> &Path {
        let (Self::Plugin(path)
        | Self::Marketplace(path)
        | Self::Settings(path)
        | Self::Markdown(path, _)) = self;
        path
    }

    /// Whether it is in the user's own configuration, which applies to every project.
    pub fn is_the_users(&self, places: &Places) -> bool {
        let is_theirs = |folder: &Path| canonical(folder) == canonical(&places.claude);
        self.path().ancestors().skip(1).take(3).any(is_theirs)
    }

    /// The project that it belongs to, if its place says so.
    pub fn project(&self, places: &Places) -> Option<&Path> {
        if matches!(self, Self::Plugin(_) | Self::Marketplace(_)) || self.is_the_users(places) {
            return None;
        }
        let is_project_folder =
            |folder: &&Path| places.project_folders().any(|name| folder.ends_with(name));
        let project = self.path().ancestors().skip(1).take(3).find(is_project_folder)?.parent()?;
        (canonical(project) != canonical(&places.home)).then_some(project)
    }

    /// Its hooks alone, for a session in its own project, or else in `cwd`.
    ///
    /// To name a file is to consent to it, as with an agent's `--settings`, so none waits for trust.
    pub fn load(&self, places: &Places, cwd: &Path) -> Configuration {
        Self::load_all(std::slice::from_ref(self), places, cwd)
    }

    /// Like [`Target::load`], for several together. Settings come first, as they hold options.
    pub fn load_all(targets: &[Self], places: &Places, cwd: &Path) -> Configuration {
        let start = targets.iter().find_map(|target| target.project(places)).unwrap_or(cwd);
        let mut loader = Loader::new(places, start, Files::default());
        let level = Level::User;
        for target in targets {
            match target {
                Self::Settings(file) => loader.add_settings(file, level),
                Self::Markdown(file, kind) => loader.add_markdown(file, *kind, level, None),
                Self::Plugin(_) | Self::Marketplace(_) => {}
            }
        }
        let root = |path| PluginRoot { id: None, path, level, obstacle: None };
        for target in targets {
            match target {
                Self::Plugin(path) => loader.add_plugin(&root(path.clone())),
                Self::Marketplace(file) => {
                    for (entry, folder) in
                        entries_with_hooks(file, &mut loader.files, &mut loader.findings)
                    {
                        match folder {
                            Some(folder) => loader.add_listed_plugin(&root(folder), &[entry]),
                            None => loader.add_entry_alone(&entry),
                        }
                    }
                }
                Self::Settings(_) | Self::Markdown(..) => {}
            }
        }
        loader.finish(|_| None)
    }
}

/// Whether a folder is a plugin of Claude Code's. A manifest is optional.
pub fn is_plugin(folder: &Path) -> bool {
    // Other agents keep a format of their own at the same path.
    let is_foreign = ["gemini-extension.json", ".cursor-plugin", ".codex-plugin"];
    let is_foreign = || is_foreign.iter().any(|name| folder.join(name).exists());
    let is_settings_folder =
        [".claude", ".claude-plugin"].iter().any(|name| folder.ends_with(name));
    folder.join(MANIFEST).exists()
        || (folder.join(PLUGIN_HOOKS).exists() && !is_settings_folder && !is_foreign())
}

/// Whether a folder that the user names as a plugin has any part of one. `.claude` has such parts
/// too, beside private settings and history.
pub fn could_be_plugin(folder: &Path) -> bool {
    let parts = [".claude-plugin", PLUGIN_HOOKS, "skills", "commands", "agents"];
    let has = |part: &str| folder.join(part).symlink_metadata().is_ok();
    // An installed plugin may have nothing but scripts, and its hooks in its marketplace entry.
    let is_installed = folder.ancestors().nth(3).is_some_and(|it| it.ends_with("plugins/cache"));
    has(MANIFEST)
        || is_installed
        || (!folder.ends_with(".claude") && parts.into_iter().any(has))
        || is_listed(folder)
}

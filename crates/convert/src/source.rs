//! What is being converted, read by the live bridge's own loader.

use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result, ensure};
use hookrig_engine::configuration::Configuration;
use hookrig_engine::hook::Level;
use hookrig_engine::load::{Loader, MANIFEST, PLUGIN_HOOKS, PluginRoot};
use hookrig_engine::target::could_be_plugin;
use hookrig_files::disk::{Files, canonical, real_path};
use hookrig_files::environment::Places;

use super::report::{Place, SourceKind};
use super::{Request, cannot};

pub struct Source {
    pub kind: SourceKind,
    /// Canonical: the plugin's folder, or the settings file.
    pub path: PathBuf,
    /// Canonical. Resources are copied from here.
    pub root: PathBuf,
    /// The root as it was typed, made absolute. A command may spell it either way.
    pub typed_root: PathBuf,
    /// Relative to the root, where the empty path is the root itself.
    pub includes: Vec<PathBuf>,
}

impl Source {
    pub fn find(request: &Request, places: &Places) -> Result<Self> {
        let resolve = |path: &Path| real_path(path).with_context(cannot("open", path));
        let absolute = |path: &Path| std::path::absolute(path).with_context(cannot("open", path));
        let mut typed = absolute(&request.source)?;
        if typed.ends_with(MANIFEST) && typed.exists() {
            typed.pop();
            typed.pop();
        }
        let path = resolve(&typed)?;
        let kind = if path.is_dir() { SourceKind::Plugin } else { SourceKind::Settings };
        let typed_root = match (&request.source_root, kind) {
            (Some(root), _) => absolute(root)?,
            (None, SourceKind::Plugin) => typed,
            (None, SourceKind::Settings) => typed.parent().unwrap_or(&typed).to_owned(),
        };
        let root = resolve(&typed_root)?;
        ensure!(root.is_dir(), "the source root {} is not a folder", root.display());
        if kind == SourceKind::Plugin {
            ensure!(root == path, "a plugin is its own source root; leave --source-root out");
            ensure!(
                path != canonical(&places.claude) && could_be_plugin(&path),
                "{} is not a plugin, which has a {MANIFEST} or a {PLUGIN_HOOKS}. \
                 Name a plugin's folder, or a settings file such as .claude/settings.json",
                path.display()
            );
        }
        let typed_root = typed_root.components().collect();
        let mut source = Self { kind, path, root, typed_root, includes: Vec::new() };
        for include in &request.includes {
            source.includes.push(source.selection(include)?);
        }
        source.includes.sort();
        Ok(source)
    }

    /// Its declarations. Nothing of this machine's trust or switches bears on them.
    pub fn load(&self, places: &Places) -> Configuration {
        // With the root as home, no project is looked for around it.
        let places = Places { home: self.root.clone(), ..places.clone() };
        let mut loader = Loader::new(&places, &self.root, Files::without_links());
        loader.findings.clear();
        match self.kind {
            SourceKind::Settings => loader.add_settings(&self.path, Level::User),
            SourceKind::Plugin => loader.add_plugin(&PluginRoot {
                id: None,
                path: self.root.clone(),
                level: Level::User,
                obstacle: None,
            }),
        }
        loader.finish_fixed()
    }

    /// The source as a whole, for a problem that has no line.
    pub fn place(&self) -> Place {
        match self.kind {
            SourceKind::Plugin => Place::whole(Path::new(".")),
            SourceKind::Settings => Place::of_file(&self.path, &self.root),
        }
    }

    fn selection(&self, typed: &Path) -> Result<PathBuf> {
        let (flag, root) = (format!("--include {}", typed.display()), self.root.display());
        let below = typed.strip_prefix(&self.root).or(typed.strip_prefix(&self.typed_root));
        let relative = inside(below.unwrap_or(typed))
            .with_context(|| format!("{flag} is outside the source root, {root}"))?;
        ensure!(!typed.as_os_str().is_empty(), "{flag} needs a path");
        let path = self.root.join(&relative);
        ensure!(
            !path.ancestors().skip(1).any(Path::is_symlink),
            "{flag} leads through a symlink; copy the real files into the source"
        );
        ensure!(
            path.symlink_metadata().is_ok(),
            "{flag} does not exist in the source root, {root}"
        );
        Ok(relative)
    }
}

/// A relative path without `.` and `..`, unless it leaves the folder that it starts in.
pub fn inside(path: &Path) -> Option<PathBuf> {
    let mut plain = PathBuf::new();
    for component in path.components() {
        match component {
            Component::Normal(name) => plain.push(name),
            Component::CurDir => {}
            Component::ParentDir if plain.pop() => {}
            _ => return None,
        }
    }
    Some(plain)
}

//! The plugins in OMP's three registries, with OMP's precedence.
//!
//! OMP's own list cannot serve: it lets any project switch off or shadow the user's plugins, and
//! it does not exist outside OMP, where `trust` and `doctor` run.

use std::path::{Path, PathBuf};

use hookrig_engine::document::Node;
use hookrig_engine::files::canonical;
use hookrig_engine::finding::{Finding, Location};
use hookrig_engine::hook::{Cause, Level, Obstacle};
use hookrig_engine::load::{Loader, PluginRoot};

use super::{Discovery, providers};

const REGISTRY: &str = "installed_plugins.json";

struct Installed {
    id: String,
    path: PathBuf,
    /// Installed for one project, whose folder follows if the registry says.
    for_project: bool,
    project: Option<PathBuf>,
    enabled: bool,
    location: Location,
}

pub fn plugin_roots(discovery: &Discovery, loader: &mut Loader) -> Vec<PluginRoot> {
    let switches = providers::switches(discovery, loader);
    let project = omp_project(discovery);
    let mut roots = Vec::new();

    for plugin in read(loader, &discovery.places.claude.join("plugins").join(REGISTRY)) {
        let switch = loader.settings().enabled_plugins.get(&plugin.id).map(|(enabled, _)| *enabled);
        let is_here = plugin.project.as_deref().map(canonical) == Some(canonical(&project));
        if plugin.for_project && !is_here && switch != Some(true) {
            continue;
        }
        let switched_off = (switch == Some(false)).then(|| {
            Obstacle::new(
                Cause::Disabled,
                "enabledPlugins switches its plugin off",
                "Enable the plugin in Claude Code",
            )
        });
        let waiting = switches.not_opted_in.clone().filter(|_| !plugin.for_project);
        let mut root = plugin.root(if plugin.for_project { Level::Project } else { Level::User });
        root.obstacle = root.obstacle.or(switched_off).or(waiting);
        roots.push(root);
    }

    let own = read(loader, &discovery.folders.plugins.join(REGISTRY));
    roots.retain(|root| own.iter().all(|plugin| root.id.as_ref() != Some(&plugin.id)));
    roots.extend(
        own.iter().map(|plugin| {
            plugin.root(if plugin.for_project { Level::Project } else { Level::User })
        }),
    );

    if project != discovery.places.home {
        let registry =
            project.join(&discovery.folders.project_folder).join("plugins").join(REGISTRY);
        for plugin in read(loader, &registry).into_iter().filter(|plugin| plugin.enabled) {
            let mut root = plugin.root(Level::Project);
            root.path = discovery.start.join(&root.path);
            // Its folder is approved too, as a plugin's commands lead wherever that is.
            let (key, folder) =
                (format!("plugin {}", plugin.id), root.path.to_string_lossy().into_owned());
            if loader.claim_setting(&key, folder.clone().into(), plugin.location)
                == Some(folder.into())
            {
                roots.retain(|other| other.id != root.id || other.level == Level::Project);
            } else {
                root.obstacle = Some(loader.untrusted());
            }
            roots.push(root);
        }
    }

    for given in &discovery.host.plugin_dirs {
        let id = Some(given.id.clone());
        roots.retain(|root| root.id != id);
        roots.push(PluginRoot { id, path: given.path.clone(), level: Level::User, obstacle: None });
    }

    let mut distinct: Vec<PluginRoot> = Vec::new();
    for mut root in roots {
        root.obstacle = switches.provider_off.clone().or(root.obstacle);
        let is_covered = |other: &PluginRoot| {
            other.path == root.path && other.obstacle.is_none() && other.level == Level::User
        };
        if !distinct.iter().any(is_covered) {
            distinct.push(root);
        }
    }
    distinct
}

/// The folder that OMP takes for the project: the nearest with `.omp`, or else with `.git`.
fn omp_project(discovery: &Discovery) -> PathBuf {
    let nearest = |name: &str| {
        let mut folders =
            discovery.start.ancestors().take_while(|folder| *folder != discovery.places.home);
        folders.find(|folder| folder.join(name).exists())
    };
    nearest(&discovery.folders.project_folder)
        .or_else(|| nearest(".git"))
        .unwrap_or(&discovery.start)
        .to_owned()
}

fn read(loader: &mut Loader, path: &Path) -> Vec<Installed> {
    let Some(document) = loader.read_json(path) else { return Vec::new() };
    let mut installed = Vec::new();
    for member in document.root.get("plugins").and_then(Node::members).unwrap_or_default() {
        for entry in member.value.one_or_many() {
            let text = |key: &str| entry.get(key).and_then(Node::as_str);
            let location = document.locate(&entry.span);
            let Some(path) = text("installPath") else {
                let message = format!("{} has no installPath, so its hooks do not run", member.key);
                loader.findings.push(Finding::error(
                    "invalid-registry",
                    location,
                    message,
                    "Install it again",
                ));
                continue;
            };
            installed.push(Installed {
                id: member.key.clone(),
                path: path.into(),
                for_project: matches!(text("scope"), Some("project" | "local")),
                project: text("projectPath").map(PathBuf::from),
                enabled: entry.get("enabled").and_then(Node::as_bool) != Some(false),
                location,
            });
        }
    }
    installed
}

impl Installed {
    fn root(&self, level: Level) -> PluginRoot {
        let obstacle = (!self.enabled).then(|| {
            let reason = format!("its plugin is disabled at {}", self.location);
            Obstacle::new(Cause::Disabled, reason, "Enable the plugin")
        });
        PluginRoot { id: Some(self.id.clone()), path: self.path.clone(), level, obstacle }
    }
}

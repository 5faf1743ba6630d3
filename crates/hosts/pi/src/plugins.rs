//! The plugins, skills and commands that a pi with hookrig loads in a folder.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use hookrig_engine::configuration::Configuration;
use hookrig_engine::hook::{Level, Plugin};
use hookrig_engine::load::{Loader, MANIFEST, Markdown, PluginRoot};
use hookrig_engine::run::substitute_in;
use hookrig_files::disk::resolve;
use hookrig_files::document::read_json;
use hookrig_host::registry::{Found, of_claude_code};
use hookrig_host::tools::input::one_or_many;
use serde_json::{Value, json};

use crate::setup::Pi;
use crate::wire::{PluginFolder, PluginParts, PluginServer, PromptName};

/// The folder of pi's whose subfolders are plugins, for those who have no Claude Code to install one.
pub const PLUGINS_FOLDER: &str = "claude-plugins";

pub fn add_sources(pi: &Pi, loader: &mut Loader) {
    let project = loader.project().dir.clone();
    let mut found = of_claude_code(loader, &pi.places, &project, None);
    let (mut own, mut own_names) = (Vec::new(), HashSet::new());
    for path in loader.files.list(&pi.agent.join(PLUGINS_FOLDER)).unwrap_or_default() {
        let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        if path.is_dir() && !name.starts_with('.') {
            own_names.insert(name.clone());
            let root = PluginRoot { id: Some(name), path, level: Level::User, obstacle: None };
            own.push(Found { root, entry: None });
        }
    }
    let is_namesake = |id: &String| id.split('@').next().is_some_and(|it| own_names.contains(it));
    found.retain(|other| !other.root.id.as_ref().is_some_and(is_namesake));
    found.append(&mut own);
    // A plugin may be installed for the user and for the project. The user's needs no trust.
    found.sort_by_key(|it| it.root.level != Level::User);
    let mut enabled = HashSet::new();
    for Found { root, entry } in found {
        if !enabled.contains(&root.path) {
            loader.add_listed_plugin(&root, entry.as_slice());
            enabled.extend(root.obstacle.is_none().then_some(root.path));
        }
    }
    add_frontmatter(pi, loader);
}

fn add_frontmatter(pi: &Pi, loader: &mut Loader) {
    // Each owner's folders of pi's, of Claude Code's, and for every agent.
    let user = [pi.agent.clone(), pi.places.claude.clone(), pi.places.home.join(".agents")];
    let mut owners = vec![(Level::User, user)];
    for folder in &loader.project().ancestry {
        owners.push((Level::Project, [".pi", ".claude", ".agents"].map(|name| folder.join(name))));
    }
    for (level, [own, claude, shared]) in owners {
        for parent in [&own, &claude, &shared] {
            loader.add_markdown(&parent.join("skills"), Markdown::Skills, level, None);
        }
        for folder in [own.join("prompts"), claude.join("commands")] {
            loader.add_markdown(&folder, Markdown::Commands, level, None);
        }
        loader.add_markdown(&claude.join("agents"), Markdown::Agents, level, None);
    }
}

/// The skills, commands and MCP servers of the enabled plugins, for the extension to give to pi.
pub fn parts(pi: &Pi, configuration: &Configuration) -> PluginParts {
    let mut parts = PluginParts { prompts: prompts(pi, configuration), ..PluginParts::default() };
    for plugin in &configuration.plugins_in_use {
        let manifest = read_json(&plugin.root.join(MANIFEST));
        let paths = |key: &str, default: &str| {
            let declared = one_or_many(&manifest[key]).iter().filter_map(Value::as_str);
            let mut paths: Vec<PathBuf> = Vec::new();
            for name in std::iter::once(default).chain(declared) {
                let path = resolve(name, &plugin.root, &plugin.root);
                if path.starts_with(&plugin.root) && path.exists() && !paths.contains(&path) {
                    paths.push(path);
                }
            }
            paths
        };
        parts.plugins.push(PluginFolder { name: plugin.name.clone(), root: plugin.root.clone() });
        parts.skills.extend(paths("skills", "skills"));
        parts.commands.extend(paths("commands", "commands"));
        let files = paths("mcpServers", ".mcp.json").into_iter().map(|file| read_json(&file));
        for list in files.chain(one_or_many(&manifest["mcpServers"]).iter().cloned()) {
            let servers = list.get("mcpServers").unwrap_or(&list).as_object();
            for (name, config) in servers.into_iter().flatten().filter(|(_, it)| it.is_object()) {
                let config = server_config(config, plugin, &configuration.project_dir);
                parts.servers.push(PluginServer {
                    plugin: plugin.name.clone(),
                    name: name.clone(),
                    config,
                });
            }
        }
    }
    parts
}

fn prompts(pi: &Pi, configuration: &Configuration) -> Vec<PromptName> {
    let listed = [pi.listed("skills"), pi.listed("prompts")].concat();
    let listed =
        listed.iter().filter_map(Value::as_str).map(|it| resolve(it, &pi.agent, &pi.places.home));
    let plugins = configuration.plugins_in_use.iter().map(|plugin| plugin.root.clone());
    let folders: HashSet<_> = listed.chain(plugins).collect();
    let files = configuration.prompt_files.iter();
    files
        .filter(|it| it.source.path.ancestors().any(|folder| folders.contains(folder)))
        .map(|it| PromptName { name: it.qualified_name(), file: it.source.path.clone() })
        .collect()
}

/// A server's entry with the plugin's placeholders filled in, and the variables that Claude Code sets.
fn server_config(declared: &Value, plugin: &Plugin, project: &Path) -> Value {
    let variables = [
        ("CLAUDE_PLUGIN_ROOT", plugin.root.as_path()),
        ("CLAUDE_PLUGIN_DATA", &plugin.data),
        ("CLAUDE_PROJECT_DIR", project),
    ]
    .map(|(name, path)| (name, path.to_string_lossy().into_owned()));
    let mut config = substitute_in(declared, &|name| match name.strip_prefix("user_config.") {
        Some(key) => plugin.options.get(key).cloned(),
        None => Some(variables.iter().find(|(known, _)| *known == name)?.1.clone()),
    });
    if config["command"].is_string() && (config["env"].is_object() || config["env"].is_null()) {
        for (name, value) in variables {
            config["env"][name] = json!(value);
        }
    }
    config
}

/// Claude Code's name, `plugin:name`, for the skill or command of a plugin that pi calls `name`.
pub fn qualified(name: &str, configuration: &Configuration) -> Option<String> {
    let files = [format!("skills/{name}/SKILL.md"), format!("commands/{name}.md")];
    let defines = |plugin: &Plugin| files.iter().any(|file| plugin.root.join(file).exists());
    let plugin = configuration.plugins.iter().find(|plugin| defines(plugin))?;
    Some(format!("{}:{name}", plugin.name))
}

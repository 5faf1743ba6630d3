//! Other extensions that would do a hook's work a second time.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};

use hookrig_engine::configuration::Configuration;
use hookrig_engine::hook::{Hook, Plugin};
use hookrig_files::disk::{canonical, readable_entries};
use hookrig_files::document::read_strict_json;
use hookrig_rules::shell::quote;
use serde::Deserialize;

use crate::install;
use crate::setup::Omp;
use hookrig_host::bundle::REPORT_FILE;
use hookrig_host::warning::Warning;

const OTHER_BRIDGES: [&str; 2] = ["omp-hooks-plus", "omp-hooks"];

pub fn warnings(omp: &Omp, configuration: &Configuration) -> Vec<Warning> {
    let with_hooks: HashSet<_> = configuration
        .runnable()
        .filter_map(|hook| Some(&hook.source.plugin.as_ref()?.root))
        .collect();
    let plugins = configuration.plugins.iter().filter(|plugin| with_hooks.contains(&plugin.root));
    let packages = packages(omp);
    let mut warnings = Vec::new();

    if let (Some(own), Some(package)) =
        (install::installed(&omp.folders), install::packaged(&omp.folders))
    {
        let message = format!(
            "hookrig is in both {} and {}, so hooks run twice",
            own.folder.display(),
            package.folder.display()
        );
        warnings.push(overlap(message, "Run `hookrig uninstall`"));
    }
    for folder in &packages {
        let name = package_name(folder);
        let place = folder.display();
        if OTHER_BRIDGES.contains(&name.as_str()) {
            let message = format!("{name} is installed in {place}, and runs the same hooks again");
            let remedy = format!("Run `omp plugin uninstall {name}`, or remove that folder");
            warnings.push(overlap(message, remedy));
        } else if folder.join(REPORT_FILE).is_file() {
            warnings.extend(converted_twins(folder, configuration));
        }
    }
    let native = packages.iter().rev().filter(|folder| has_extension(folder));
    let native: HashMap<_, _> = native.map(|folder| (package_name(folder), folder)).collect();
    for plugin in plugins {
        let names = [plugin.name.clone(), package_name(&plugin.root)];
        let twin = names.iter().filter_map(|name| native.get(name)).min();
        let message = match twin {
            Some(folder) => format!(
                "{} is also loaded as a native extension, from {}",
                plugin.id,
                folder.display()
            ),
            None if has_extension(&plugin.root) => {
                format!("{} also ships a native OMP or pi extension", plugin.id)
            }
            None => continue,
        };
        let disable = format!("{} disable {}", configuration.places.program, quote(&plugin.id));
        warnings.push(overlap(message, format!("If that does the hooks' work, run `{disable}`")));
    }
    warnings
}

fn overlap(message: String, remedy: impl Into<String>) -> Warning {
    Warning::general("overlap", message, remedy)
}

/// The hooks that run here, and again in the converted extension in `folder`.
fn converted_twins(folder: &Path, configuration: &Configuration) -> Vec<Warning> {
    #[derive(Deserialize)]
    struct Converted {
        source: Source,
        declarations: Vec<Declaration>,
    }
    #[derive(Deserialize)]
    struct Source {
        plugin: Option<String>,
    }
    #[derive(Deserialize)]
    struct Declaration {
        event: String,
        matcher: String,
        summary: String,
        fate: String,
    }

    let place = folder.display();
    let text = fs::read(folder.join(REPORT_FILE)).unwrap_or_default();
    let Ok(Converted { source, declarations }) = serde_json::from_slice(&text) else {
        // omp-hooks-plus writes a report of the same name.
        let message = format!(
            "{place} is a converted copy of hooks; any whose original is loaded here runs twice"
        );
        let remedy = "Remove the copy, or switch the original off with `hookrig disable`";
        return vec![overlap(message, remedy)];
    };
    let is_twin = |hook: &Hook, copy: &Declaration| {
        let plugin = hook.source.plugin.as_ref().map(|plugin| &plugin.name);
        // Below another plugin's root, the same command is another program.
        (plugin == source.plugin.as_ref() || !copy.summary.contains("CLAUDE_PLUGIN_ROOT"))
            && matches!(copy.fate.as_str(), "converted" | "approximated")
            && copy.event == hook.event.name()
            && copy.matcher == hook.matcher.text()
            && copy.summary == hook.handler.action.summary()
    };
    let is_copied = |hook: &Hook| declarations.iter().any(|copy| is_twin(hook, copy));
    // To switch off a plugin of which the copy lacks a part would lose that part.
    let is_copied_whole = |plugin: &Plugin| {
        let is_its =
            |hook: &Hook| hook.source.plugin.as_ref().is_some_and(|own| own.id == plugin.id);
        configuration.runnable().all(|hook| !is_its(hook) || is_copied(hook))
    };
    let mut twins = BTreeSet::new();
    for hook in configuration.runnable().filter(|hook| is_copied(hook)) {
        twins.insert(match &hook.source.plugin {
            Some(plugin) if is_copied_whole(plugin) => {
                (format!("the plugin {}", plugin.id), plugin.id.as_str())
            }
            _ => (format!("the {} hook {}", hook.event, hook.label()), hook.id()),
        });
    }
    let warning = |(what, name): (String, &str)| {
        let message = format!("{what} runs twice, as {place} is a converted copy of it");
        let (program, name) = (&configuration.places.program, quote(name));
        let remedy =
            format!("Run `{program} disable {name}`, which spares the copy, or remove the copy");
        overlap(message, remedy)
    };
    twins.into_iter().map(warning).collect()
}

/// The folders, and the single files, that OMP loads extensions from.
fn packages(omp: &Omp) -> BTreeSet<PathBuf> {
    let is_scope = |path: &PathBuf| {
        path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"@"))
    };
    let folders = &omp.folders;
    let project = omp.start.join(&folders.project_folder);
    let parents = [
        folders.agent.join("extensions"),
        project.join("extensions"),
        folders.plugins.join("node_modules"),
    ];
    let found = parents.into_iter().flat_map(readable_entries).flat_map(|path| {
        if is_scope(&path) { readable_entries(path).collect() } else { vec![path] }
    });
    let is_package = |folder: &&Path| {
        folder.join("package.json").is_file() || folder.join(REPORT_FILE).is_file()
    };
    let loaded =
        omp.facts.extensions.iter().filter_map(|file| file.ancestors().take(3).find(is_package));
    found.chain(loaded.map(Path::to_owned)).map(|path| canonical(&path)).collect()
}

fn package_name(folder: &Path) -> String {
    let fallback = || folder.file_stem().unwrap_or_default().to_string_lossy().into_owned();
    read_strict_json(&folder.join("package.json"))["name"]
        .as_str()
        .map_or_else(fallback, str::to_owned)
}

fn has_extension(folder: &Path) -> bool {
    let manifest = read_strict_json(&folder.join("package.json"));
    ["omp", "pi"]
        .iter()
        .any(|key| manifest[key]["extensions"].as_array().is_some_and(|list| !list.is_empty()))
}

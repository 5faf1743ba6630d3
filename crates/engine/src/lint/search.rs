//! Finds the hook files and plugins below a folder.

use std::path::Path;

use crate::load::{AGENTS_HOOKS, MANIFEST, MARKETPLACE, PLUGIN_HOOKS, is_listed};
use crate::target::{Target, is_plugin};
use hookrig_files::disk::{canonical, is_markdown, read_decoded, readable_entries};
use hookrig_files::document::parse_frontmatter;
use hookrig_files::environment::Places;

/// Paths at which people put hooks that nothing reads, each with the right place.
const MISPLACED: [(&str, &str); 4] = [
    (".claude/hooks.json", ".claude/settings.json"),
    (".claude/hooks/hooks.json", ".claude/settings.json"),
    (".claude-plugin/hooks.json", "hooks/hooks.json, beside .claude-plugin"),
    (".claude-plugin/hooks/hooks.json", "hooks/hooks.json, beside .claude-plugin"),
];
const SETTINGS: [&str; 2] = ["settings.json", "settings.local.json"];
const MARKDOWN_FOLDERS: [&str; 3] = ["skills", "commands", "agents"];
const MARKDOWN_DEPTH: usize = 4;

/// Where the hooks of this file belong, if it is at a path that nothing reads.
pub(super) fn right_place(file: &Path) -> Option<&'static str> {
    let known = MISPLACED.iter().find(|(place, _)| file.ends_with(place)).map(|(_, home)| *home);
    // Beside the right file, it is another agent's.
    let beside = |name| file.with_file_name(name).exists();
    let is_at_plugin_root =
        file.ends_with("hooks.json") && beside(MANIFEST) && !beside(PLUGIN_HOOKS);
    known.or(is_at_plugin_root.then_some(PLUGIN_HOOKS))
}

/// Whether an agent reads this file as settings, and not as a plugin's.
pub(super) fn is_read_as_settings(file: &Path) -> bool {
    SETTINGS.iter().chain(&["managed-settings.json", AGENTS_HOOKS]).any(|name| file.ends_with(name))
}

/// Leaves out what git ignores, but for the files of a folder that is searched: local settings
/// are usually ignored.
pub(super) fn targets(top: &Path, places: &Places) -> Vec<Target> {
    let mut walk = ignore::WalkBuilder::new(top);
    walk.parents(false).git_global(false).filter_entry(|entry| {
        entry.file_type().is_some_and(|kind| kind.is_dir()) && entry.file_name() != "node_modules"
    });
    let mut targets = Vec::new();
    let mut files = Vec::new();
    for folder in walk.build().flatten().map(ignore::DirEntry::into_path) {
        files.push(folder.join(MARKETPLACE));
        if (is_plugin(&folder) || (folder == top && is_listed(top)))
            && canonical(&folder) != canonical(&places.claude)
        {
            targets.push(Target::Plugin(folder.clone()));
            files.push(folder.join("hooks.json"));
        }
        files.extend(MISPLACED.map(|(place, _)| folder.join(place)));
        files.extend(SETTINGS.map(|name| folder.join(".claude").join(name)));
        files.push(folder.join(AGENTS_HOOKS));
        for own in places.project_folders() {
            for name in MARKDOWN_FOLDERS {
                markdown(&folder.join(own).join(name), 0, &mut files);
            }
        }
    }
    // The folder that was named may itself be `.claude`, a plugin's `hooks`, or a skill.
    files.extend(
        SETTINGS
            .iter()
            .chain(&["hooks.json", "managed-settings.json", "SKILL.md"])
            .map(|name| top.join(name)),
    );
    if top.ends_with(".claude-plugin") {
        files.extend(["plugin.json", "marketplace.json"].map(|name| top.join(name)));
    }
    for name in MARKDOWN_FOLDERS {
        markdown(&if top.ends_with(name) { top.to_owned() } else { top.join(name) }, 0, &mut files);
    }
    let is_settings_folder =
        top.ends_with(".claude") || canonical(top) == canonical(&places.claude);
    files.retain(|file| {
        let is_surely_ours = file.parent().is_some_and(|parent| parent.ends_with(".claude"))
            || (is_settings_folder && is_read_as_settings(file))
            || MISPLACED.iter().any(|(place, _)| file.ends_with(place))
            || file.ends_with("plugin.json");
        file.is_file() && (is_surely_ours || declares_hooks(file))
    });
    targets.extend(files.iter().map(|file| Target::of_file(file, places)));
    targets
}

/// Whether a file that may be another tool's has hooks of Claude Code's kind, sound or not.
fn declares_hooks(file: &Path) -> bool {
    let Ok(text) = read_decoded(file) else { return false };
    if is_markdown(file) {
        let mut findings = Vec::new();
        return parse_frontmatter(file, &text, &mut findings).is_some() || !findings.is_empty();
    }
    if file.ends_with(MARKETPLACE) {
        return text.contains("\"hooks\"");
    }
    hookrig_protocol::Event::ALL.iter().any(|event| text.contains(&format!("\"{event}\"")))
}

fn markdown(folder: &Path, depth: usize, files: &mut Vec<std::path::PathBuf>) {
    for path in readable_entries(folder) {
        if is_markdown(&path) {
            // A skill's other pages declare nothing.
            let in_skills =
                folder.ancestors().nth(depth).is_some_and(|top| top.ends_with("skills"));
            if !in_skills || path.ends_with("SKILL.md") {
                files.push(path);
            }
        } else if depth < MARKDOWN_DEPTH && !path.ends_with("node_modules") {
            markdown(&path, depth + 1, files);
        }
    }
}

//! A plugin's entry in its marketplace's catalog, which may declare hooks as a manifest does.

use std::path::{Path, PathBuf};

use super::Loader;
use hookrig_files::disk::{Files, canonical, tidy};
use hookrig_files::document::{Document, Node, parse_json};
use hookrig_files::environment::Places;
use hookrig_files::finding::{Finding, Severity};

/// Where a marketplace's folder has its catalog.
pub const MARKETPLACE: &str = ".claude-plugin/marketplace.json";
/// How far above a plugin its marketplace is looked for.
const MARKETPLACE_DEPTH: usize = 5;

impl Loader {
    /// The entry of this name in a catalog, if it has hooks. Each catalog is read once.
    pub fn marketplace_entry(&mut self, catalog: &Path, name: &str) -> Option<Document> {
        let entries = self.catalogs.entry(catalog.to_owned()).or_insert_with(|| {
            let entries = entries_with_hooks(catalog, &mut self.files, &mut self.findings);
            // Of two entries with one name, the first counts.
            let last_first = entries.into_iter().rev();
            last_first.filter_map(|(it, _)| Some((it.root.text_of("name")?.into(), it))).collect()
        });
        entries.get(name).cloned()
    }

    /// The catalog of a marketplace that was added in Claude Code.
    pub fn claude_catalog(&mut self, marketplace: &str) -> PathBuf {
        claude_catalog(&self.places, marketplace, &mut self.files)
    }
}

/// A catalog's entries that have hooks, each with its plugin's folder if that is in the marketplace.
pub fn entries_with_hooks(
    catalog: &Path,
    files: &mut Files,
    findings: &mut Vec<Finding>,
) -> Vec<(Document, Option<PathBuf>)> {
    let text = files.read(catalog).unwrap_or_else(|finding| {
        findings.push(finding);
        None
    });
    // Catalogs are long, and few have hooks.
    let Some(text) = text.filter(|text| text.contains("\"hooks\"")) else { return Vec::new() };
    let mut faults = Vec::new();
    let document = parse_json(catalog, &text, &mut faults);
    // A warning about somebody else's entry is of no use.
    findings.extend(faults.into_iter().filter(|fault| fault.severity == Severity::Error));
    let Some(document) = document else { return Vec::new() };
    let root = catalog.ancestors().nth(2).unwrap_or(catalog);
    let base = document.root.get("metadata").and_then(|it| it.text_of("pluginRoot"));
    let folder_of = |entry: &Node| {
        let source = entry.text_of("source")?;
        let below_base = base.map(|base| root.join(base).join(source));
        let mut folders = [Some(root.join(source)), below_base].into_iter().flatten();
        folders.find(|folder| folder.is_dir()).map(|folder| tidy(&folder))
    };
    let entries = document.root.items_of("plugins");
    let with_hooks = entries.iter().filter(|entry| entry.get("hooks").is_some());
    with_hooks.map(|entry| (document.part(entry), folder_of(entry))).collect()
}

/// The entries with hooks for the plugin in `folder`, which is in a marketplace's own folder or is
/// Claude Code's installed copy. `findings` gets the faults of the catalogs that were read.
pub(super) fn listings_of(
    folder: &Path,
    places: &Places,
    findings: &mut Vec<Finding>,
) -> Vec<Document> {
    let (real, files) = (canonical(folder), &mut Files::default());
    if let Ok(below) = real.strip_prefix(canonical(&places.claude.join("plugins/cache"))) {
        let names: Vec<_> = below.iter().filter_map(|name| name.to_str()).collect();
        if let [marketplace, name, _version] = names[..] {
            let catalog = claude_catalog(places, marketplace, files);
            let entries = entries_with_hooks(&catalog, files, findings).into_iter().map(|it| it.0);
            return entries.filter(|entry| entry.root.text_of("name") == Some(name)).collect();
        }
    }
    listings_around(folder, findings)
}

/// Whether a marketplace around this folder gives it hooks, which makes it a plugin.
pub fn is_listed(folder: &Path) -> bool {
    !listings_around(folder, &mut Vec::new()).is_empty()
}

fn listings_around(folder: &Path, findings: &mut Vec<Finding>) -> Vec<Document> {
    let (real, files) = (canonical(folder), &mut Files::default());
    let catalogs = folder.ancestors().take(MARKETPLACE_DEPTH).map(|above| above.join(MARKETPLACE));
    let entries = catalogs.flat_map(|catalog| entries_with_hooks(&catalog, files, findings));
    let is_here =
        |source: &Option<PathBuf>| source.as_deref().map(canonical).as_ref() == Some(&real);
    entries.filter(|(_, source)| is_here(source)).map(|(entry, _)| entry).collect()
}

fn claude_catalog(places: &Places, marketplace: &str, files: &mut Files) -> PathBuf {
    let plugins = places.claude.join("plugins");
    let path = plugins.join("known_marketplaces.json");
    let known = files.read(&path).ok().flatten();
    let known = known.and_then(|text| parse_json(&path, &text, &mut Vec::new()));
    let location =
        known.as_ref().and_then(|it| it.root.get(marketplace)?.text_of("installLocation"));
    let location = location.map_or(plugins.join("marketplaces").join(marketplace), PathBuf::from);
    // A marketplace that was added by its address is one file.
    if location.is_file() { location } else { location.join(MARKETPLACE) }
}

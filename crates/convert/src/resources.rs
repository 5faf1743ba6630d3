//! Which of the source's files go into the extension. No link is followed.

use std::fs::{self, FileType};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use hookrig_files::document::{Document, Node};

use super::exclusions::{DECLARATIONS, Exclusion};
use super::report::{
    Disposition, Place, Report, Resource, ResourceKind, Severity, SourceKind, portable_path,
};
use super::source::Source;
use super::{cannot, fields};

const PACKAGE_MANIFEST: &str = "package.json";

/// What to copy, relative to the source root, with parents first.
#[derive(Debug, Default)]
pub struct Selection {
    pub folders: Vec<PathBuf>,
    pub files: Vec<PathBuf>,
    /// Whether the root's `package.json` makes Node read `.js` files as ES modules.
    pub is_module: bool,
}

pub fn select(
    source: &Source,
    declarations: &[Document],
    report: &mut Report,
) -> Result<Selection> {
    let package = fields::read(&source.root.join(PACKAGE_MANIFEST));
    let is_module = package.as_ref().is_some_and(is_module);
    let selection = Selection { is_module, ..Selection::default() };
    let declarations = declarations.iter().filter_map(|d| d.path().strip_prefix(&source.root).ok());
    let mut walk = Walk { source, declarations: declarations.collect(), report, selection };
    if source.kind == SourceKind::Plugin || !source.includes.is_empty() {
        walk.folder(Path::new(""), false)?;
    }
    Ok(walk.selection)
}

fn is_module(package: &Document) -> bool {
    package.root.get("type").and_then(Node::as_str) == Some("module")
}

struct Walk<'a> {
    source: &'a Source,
    declarations: Vec<&'a Path>,
    report: &'a mut Report,
    selection: Selection,
}

impl Walk<'_> {
    /// `is_forced` holds inside a cache that was included by name, whose manifests belong to it.
    fn folder(&mut self, folder: &Path, is_forced: bool) -> Result<()> {
        let absolute = self.source.root.join(folder);
        let list = || -> std::io::Result<Vec<_>> {
            let entries = fs::read_dir(&absolute)?;
            entries.map(|entry| entry.and_then(|e| Ok((e.file_name(), e.file_type()?)))).collect()
        };
        let mut entries = list().with_context(cannot("list", &absolute))?;
        entries.sort_unstable_by(|first, second| first.0.cmp(&second.0));
        entries.into_iter().try_for_each(|(name, kind)| {
            let exclusion = Exclusion::of(&name.to_string_lossy(), kind.is_dir());
            self.entry(folder.join(name), kind_of(kind), exclusion, is_forced)
        })
    }

    fn entry(
        &mut self,
        path: PathBuf,
        kind: ResourceKind,
        by_name: Option<Exclusion>,
        is_forced: bool,
    ) -> Result<()> {
        let includes = &self.source.includes;
        let is_named = includes.iter().any(|include| include.starts_with(&path));
        let is_selected =
            is_named || includes.is_empty() || includes.iter().any(|one| path.starts_with(one));
        if !is_selected && self.source.kind == SourceKind::Settings {
            return Ok(());
        }
        fields::list_binding_folder(&path, self.report);
        // The root may be `.claude` itself.
        let from_above = Path::new(self.source.root.file_name().unwrap_or_default()).join(&path);
        let is_declaration = self.declarations.contains(&path.as_path())
            || DECLARATIONS.iter().any(|end| from_above.ends_with(end));
        let exclusion = if is_declaration { Some(Exclusion::Declaration) } else { by_name };
        let is_forced =
            is_forced || (is_named && exclusion.is_some_and(Exclusion::yields_to_include));
        let exclusion = exclusion.filter(|why| !(is_forced && why.yields_to_include()));
        if by_name == Some(Exclusion::Package) && path.ends_with(PACKAGE_MANIFEST) {
            self.package(&path, is_selected && exclusion.is_some());
        }
        let (disposition, reason) = match (exclusion, kind) {
            (Some(why), _) => {
                if is_named {
                    let message = format!("this is {}, so it is not copied", why.reason());
                    let remedy = "Leave its --include out, or rename it if it is none";
                    self.report.warn("excluded-include", &Place::whole(&path), &message, remedy);
                }
                (Disposition::Excluded, Some(why.reason()))
            }
            (None, _) if !is_selected => (Disposition::Omitted, None),
            (None, ResourceKind::File | ResourceKind::Folder) => (Disposition::Copied, None),
            (None, ResourceKind::Symlink | ResourceKind::Special) => {
                let (rule, reason) = match kind {
                    ResourceKind::Symlink => ("symlink", "a symlink is never followed or copied"),
                    _ => ("special-file", "a pipe, socket or device cannot be copied"),
                };
                let remedy = "Put a real file in its place, or select around it with --include";
                let place = Place::whole(&path);
                self.report.add_problem(Severity::Unsupported, rule, &place, reason, remedy);
                (Disposition::Unsupported, Some(reason))
            }
        };
        let name = portable_path(&path);
        self.report.resources.push(Resource { path: name, kind, disposition, reason });
        match (kind, disposition) {
            (ResourceKind::File, Disposition::Copied) => self.selection.files.push(path),
            (ResourceKind::Folder, Disposition::Copied) => {
                self.selection.folders.push(path.clone());
                self.folder(&path, is_forced)?;
            }
            (ResourceKind::Folder, Disposition::Omitted) => self.folder(&path, is_forced)?,
            _ => {}
        }
        Ok(())
    }

    /// Says what goes missing with a `package.json`, if it `is_missed` by copied scripts.
    fn package(&mut self, path: &Path, is_missed: bool) {
        let Some(package) = fields::read(&self.source.root.join(path)) else { return };
        fields::list_bindings(&package, &self.source.root, self.report);
        let needs = package.root.get("dependencies").and_then(Node::members).unwrap_or_default();
        if !needs.is_empty()
            && !self.source.includes.iter().any(|one| one.ends_with("node_modules"))
        {
            let message = "the dependencies of this package are not copied";
            let remedy = "If hooks import them, pass --include . --include node_modules";
            self.report.warn("dependencies", &Place::whole(path), message, remedy);
        }
        if is_missed && is_module(&package) != self.selection.is_module {
            let message = "without this file, Node may misread the .js files beside it";
            let remedy = "If hooks run them, name it with --include";
            self.report.warn("module-type", &Place::whole(path), message, remedy);
        }
    }
}

fn kind_of(kind: FileType) -> ResourceKind {
    if kind.is_symlink() {
        ResourceKind::Symlink
    } else if kind.is_dir() {
        ResourceKind::Folder
    } else if kind.is_file() {
        ResourceKind::File
    } else {
        ResourceKind::Special
    }
}

//! Hooks in the frontmatter of skills, commands and agents.

use std::path::{Path, PathBuf};

use super::Loader;
use crate::configuration::FileKind;
use crate::hook::{Level, Obstacle, Scope, Source};
use hookrig_files::disk::{canonical, is_markdown};
use hookrig_files::document::{Document, Node, parse_frontmatter};
use hookrig_files::finding::Finding;

const SKILL_FILE: &str = "SKILL.md";
/// Also what ends a cycle of links.
const FOLDER_DEPTH_LIMIT: usize = 3;

/// What a folder of Markdown files holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Markdown {
    /// A folder for each, with a `SKILL.md`.
    Skills,
    /// A file for each. Their hooks are a skill's.
    Commands,
    /// A file for each.
    Agents,
}

/// Whether a file's hooks may run, given the path by which it was found. Of several paths to one file
/// the best counts, so that a link from a disabled plugin or an untrusted project cannot hide the
/// user's own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Runnability {
    Stopped,
    NeedsTrust,
    Free,
}

impl Loader {
    /// Adds the hooks of one Markdown file, or of all in a folder. A file counts once, however many
    /// links lead to it.
    pub fn add_markdown(
        &mut self,
        path: &Path,
        kind: Markdown,
        level: Level,
        obstacle: Option<&Obstacle>,
    ) {
        for path in self.markdown_files(path, kind) {
            self.add_prompt_file(kind, self.source(&path, level), obstacle);
            if let Some(document) = self.read_frontmatter(&path) {
                self.add_frontmatter(&document, kind, self.source(&path, level), obstacle);
            }
        }
    }

    /// The files of this kind in a folder, or the one file that `path` is.
    pub fn markdown_files(&mut self, path: &Path, kind: Markdown) -> Vec<PathBuf> {
        self.find_markdown(path, kind, 0)
    }

    fn find_markdown(&mut self, path: &Path, kind: Markdown, depth: usize) -> Vec<PathBuf> {
        if is_markdown(path) && path.is_file() {
            // A skill's other pages declare nothing.
            if kind == Markdown::Skills && depth > 0 { Vec::new() } else { vec![path.to_owned()] }
        } else if kind == Markdown::Skills && path.join(SKILL_FILE).is_file() {
            vec![path.join(SKILL_FILE)]
        } else if depth == 0 || (depth <= FOLDER_DEPTH_LIMIT && path.is_dir()) {
            self.list(path).iter().flat_map(|it| self.find_markdown(it, kind, depth + 1)).collect()
        } else {
            Vec::new()
        }
    }

    pub(super) fn read_frontmatter(&mut self, path: &Path) -> Option<Document> {
        let text = self.read(path)?;
        let mut findings = Vec::new();
        let document = parse_frontmatter(path, &text, &mut findings);
        // Several links may lead to one file.
        findings.retain(|Finding { rule, location, .. }| {
            self.frontmatter_faults.insert((canonical(path), rule, location.span.clone()))
        });
        self.findings.append(&mut findings);
        document
    }

    pub(super) fn add_frontmatter(
        &mut self,
        document: &Document,
        kind: Markdown,
        source: Source,
        obstacle: Option<&Obstacle>,
    ) {
        let path = document.path();
        let is_empty = |events: &&Node| events.scalar().is_some_and(serde_json::Value::is_null);
        let Some(events) = document.root.get("hooks").filter(|events| !is_empty(events)) else {
            return;
        };
        let is_disabled =
            source.plugin.as_ref().is_some_and(|it| self.disabled.plugins.contains(&it.id));
        let runnability = match obstacle {
            Some(_) => Runnability::Stopped,
            None if is_disabled => Runnability::Stopped,
            None if source.level.needs_trust() => Runnability::NeedsTrust,
            None => Runnability::Free,
        };
        let real = canonical(path);
        if self.frontmatter_added.get(&real).is_some_and(|earlier| *earlier >= runnability) {
            return;
        }
        if self.frontmatter_added.insert(real.clone(), runnability).is_some() {
            self.hooks.retain(|hook| canonical(&hook.source.path) != real);
            self.claims.retain(|claim| canonical(&claim.location.file) != real);
        }
        let named_after =
            if kind == Markdown::Skills { path.parent().unwrap_or(path) } else { path };
        let fallback = named_after.file_stem().unwrap_or_default().to_string_lossy();
        let name = document.root.text_of("name").unwrap_or(&fallback).to_owned();
        let (scope, file_kind) = match kind {
            Markdown::Agents => (Scope::Agent { name }, FileKind::Agent),
            _ => (Scope::Skill { name, file: real }, FileKind::Skill),
        };
        let text = self.files.read(path).ok().flatten();
        self.note_loaded(path, source.level, file_kind, text);
        self.add_events(document, events, Source { scope, ..source }, obstacle);
    }
}

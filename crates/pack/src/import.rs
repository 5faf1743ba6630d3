//! Copies the notepad, memory and wiki of an oh-my-claudecode `.omc` folder, which stays as it is.
//!
//! Nothing is replaced and nothing is added twice, so an import can be repeated.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use hookrig_files::disk::{is_markdown, paths_in};
use hookrig_files::document::FlatDocument;
use hookrig_files::store::Durability;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::state::notepad::{self, Notepad};
use crate::state::wiki::{Page, page_name};
use crate::state::{JsonFile, memory, usage};
use crate::{Project, file, fingerprint, text};

const SOURCES: [&str; 3] = ["notepad.md", "project-memory.json", "wiki"];
const IMPORTS_FILE: JsonFile<Imports> = JsonFile::new("imports.json", Durability::Unsynced);

/// The folders that have been imported, by the fingerprints of their paths.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
struct Imports {
    folders: BTreeSet<String>,
}

fn key(folder: &Path) -> String {
    fingerprint::of(file::resolved(folder).as_os_str().as_encoded_bytes())
}

/// Whether the folder has something to import, and has not been imported.
pub(crate) fn is_pending(folder: &Path, project: &Project) -> bool {
    let is_new = |imports: Imports| !imports.folders.contains(&key(folder));
    has_sources(folder) && project.store.read(&IMPORTS_FILE).is_ok_and(is_new)
}

fn has_sources(folder: &Path) -> bool {
    SOURCES.iter().any(|name| folder.join(name).exists())
}

/// How many things were new, and what could not be read.
pub struct Imported {
    pub notes: usize,
    pub memories: usize,
    pub pages: usize,
    pub problems: Vec<String>,
    /// What the pack has no place for.
    pub left: Vec<String>,
}

pub fn from(folder: &Path, project: &Project) -> Result<Imported> {
    let [notepad, memory, wiki] = SOURCES.map(|name| folder.join(name));
    ensure!(
        has_sources(folder),
        "{} has no notepad.md, project-memory.json or wiki; name the .omc folder to import",
        folder.display()
    );
    let mut problems = Vec::new();
    let mut files = paths_in(&wiki)
        .inspect_err(|error| problems.push(format!("{}: {error}", wiki.display())))
        .unwrap_or_default();
    let mut copy = |path: &Path, import: fn(&Path, &Project) -> Result<usize>| {
        let outcome = if path.exists() { import(path, project) } else { Ok(0) };
        outcome
            .inspect_err(|error| problems.push(format!("{}: {error:#}", path.display())))
            .unwrap_or(0)
    };
    let (notes, memories) = (copy(&notepad, import_notepad), copy(&memory, import_memory));
    // The index and the log are made from the pages.
    files.retain(|file| !file.ends_with("index.md") && !file.ends_with("log.md"));
    let (files, mut others): (Vec<_>, Vec<_>) = files.into_iter().partition(|it| is_markdown(it));
    let pages = files.iter().map(|file| copy(file, import_page)).sum();
    let beside = paths_in(folder).unwrap_or_default().into_iter();
    others.extend(beside.filter(|path| !SOURCES.iter().any(|name| path.ends_with(name))));
    let mut left: Vec<String> = others.iter().map(|path| path.display().to_string()).collect();
    left.sort();
    left.extend(unused_keys(&memory));
    if problems.is_empty() {
        project.store.update(&IMPORTS_FILE, |imports| imports.folders.insert(key(folder)))?;
    }
    Ok(Imported { notes, memories, pages, problems, left })
}

/// The parts of a memory file that hold something and are not copied.
fn unused_keys(path: &Path) -> Vec<String> {
    let memory = file::read_object(path).unwrap_or_default();
    let build = memory.get("build").and_then(Value::as_object).into_iter().flatten();
    let known = "version lastScanned projectRoot build customNotes userDirectives hotPaths buildCommand testCommand lintCommand devCommand";
    let is_empty = |value: &Value| matches!(value.to_string().as_str(), "null" | "[]" | "{}");
    let keys = memory.iter().chain(build);
    let unused = keys.filter(|(key, value)| !text::is_in(known, key) && !is_empty(value));
    unused.map(|(key, _)| format!("{key} in {}", path.display())).collect()
}

/// A directive with its priority and context, which the pack keeps as part of its text.
fn directive_text(item: &Value) -> Option<String> {
    let field = |name: &str| item[name].as_str().map(str::trim).filter(|text| !text.is_empty());
    let priority = field("priority").filter(|priority| *priority != "normal");
    let before = priority.map(|priority| format!("[{priority} priority] ")).unwrap_or_default();
    let after =
        field("context").map(|context| format!(" (context: {context})")).unwrap_or_default();
    Some(format!("{before}{}{after}", field("directive")?))
}

#[derive(Clone, Copy)]
enum Section {
    Priority,
    Working,
    Manual,
}

fn import_notepad(path: &Path, project: &Project) -> Result<usize> {
    // Text under no known heading was written by a person, so it is kept for good.
    let mut entries = vec![(Section::Manual, String::new())];
    let mut is_fenced = false;
    for line in file::read_strictly(path)?.lines() {
        let section = entries.last().context("there is always an entry")?.0;
        let trimmed = line.trim().to_lowercase();
        is_fenced ^= is_fence(&trimmed);
        let (next, is_kept) = match trimmed.as_str() {
            // These hold even in a fence, which an entry may have left open.
            "## priority context" => (Some(Section::Priority), false),
            "## working memory" => (Some(Section::Working), false),
            "## manual" => (Some(Section::Manual), false),
            _ if is_fenced => (None, true),
            "# notepad" => (None, false),
            // Each entry opens with its time.
            _ if trimmed.strip_prefix("### ").is_some_and(is_time) => (Some(section), false),
            _ if trimmed.starts_with("## ") || trimmed.starts_with("# ") => {
                (Some(Section::Manual), true)
            }
            _ => (None, !(trimmed.starts_with("<!--") && trimmed.ends_with("-->"))),
        };
        if let Some(section) = next {
            entries.push((section, String::new()));
            is_fenced = false;
        }
        if let Some((_, entry)) = entries.last_mut().filter(|_| is_kept) {
            entry.extend([line, "\n"]);
        }
    }
    project.store.update(&notepad::FILE, |notepad| {
        let mut add = |(section, entry): &(Section, String)| match section {
            Section::Priority => notepad.add_priority(entry, Notepad::add_manual),
            Section::Working => notepad.add_working(entry),
            Section::Manual => notepad.add_manual(entry),
        };
        entries.iter().filter(|entry| add(entry)).count()
    })
}

fn is_fence(line: &str) -> bool {
    let opens = |marker: &str| line.starts_with(marker) && line.matches(marker).count() == 1;
    opens("```") || opens("~~~")
}

/// `2026-01-02 10:00`, or another form of a date with nothing but a time after it.
fn is_time(text: &str) -> bool {
    let shape = text.replace(|c: char| c.is_ascii_digit(), "0");
    let time = shape.strip_prefix("0000-00-00");
    time.is_some_and(|time| time.chars().all(|c| "0 t:.z+-".contains(c)))
}

fn import_memory(path: &Path, project: &Project) -> Result<usize> {
    let old = Value::Object(file::read_object(path)?);
    let items = |list: &str| old[list].as_array().into_iter().flatten();
    let remembered = project.store.update(&memory::FILE, |memory| {
        let notes = items("customNotes").filter_map(|item| item["content"].as_str());
        let mut count = notes.filter(|text| notepad::add(&mut memory.notes, text)).count();
        for item in items("userDirectives") {
            let Some(text) = directive_text(item) else { continue };
            // An earlier release imported the directive without its priority and context.
            let bare = item["directive"].as_str().unwrap_or_default().trim();
            let is_also_bare =
                items("userDirectives").any(|other| directive_text(other).as_deref() == Some(bare));
            memory.directives.retain(|note| is_also_bare || note.text != bare);
            count += usize::from(notepad::add(&mut memory.directives, &text));
        }
        for purpose in ["build", "test", "lint", "dev"] {
            let command = old["build"][format!("{purpose}Command")].as_str();
            if let Some(command) = command.filter(|_| !memory.commands.contains_key(purpose)) {
                memory.commands.insert(purpose.to_owned(), command.to_owned());
                count += 1;
            }
        }
        count
    })?;
    project.store.update(&usage::FILE, |usage| {
        let mut count = remembered;
        for item in items("hotPaths") {
            if let Some(path) =
                item["path"].as_str().filter(|path| usage.hot_paths.count(path) == 0)
            {
                usage.hot_paths.add(path, item["accessCount"].as_u64().unwrap_or(1).max(1));
                count += 1;
            }
        }
        count
    })
}

fn import_page(path: &Path, project: &Project) -> Result<usize> {
    let name = page_name(&path.file_stem().unwrap_or_default().to_string_lossy());
    let page = Page::of_document(&name, &FlatDocument::parse(&file::read_strictly(path)?));
    project.store.add_to_page(page).map(usize::from)
}

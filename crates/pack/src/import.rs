//! Copies the notepad, memory and wiki of an oh-my-claudecode `.omc` folder, which stays as it is.
//!
//! Nothing is replaced and nothing is added twice, so an import can be repeated.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use crate::state::memory::{self, Memory};
use crate::state::notepad::{self, Notepad};
use crate::state::wiki::Page;
use crate::{Project, file, jsonc, text};

/// How many things were new, and what could not be read.
#[derive(Default)]
pub struct Imported {
    pub notes: usize,
    pub memories: usize,
    pub pages: usize,
    pub problems: Vec<String>,
}

pub fn from(folder: &Path, project: &Project) -> Result<Imported> {
    let [notepad, memory, wiki] =
        ["notepad.md", "project-memory.json", "wiki"].map(|name| folder.join(name));
    ensure!(
        notepad.exists() || memory.exists() || wiki.exists(),
        "{} has no notepad.md, project-memory.json or wiki; name the .omc folder to import",
        folder.display()
    );
    let mut problems = Vec::new();
    let mut copy = |path: &Path, import: fn(&Path, &Project) -> Result<usize>| {
        let outcome = if path.exists() { import(path, project) } else { Ok(0) };
        outcome
            .inspect_err(|error| {
                problems.push(text::inert(&format!("{}: {error:#}", path.display())));
            })
            .unwrap_or(0)
    };
    let (notes, memories) = (copy(&notepad, import_notepad), copy(&memory, import_memory));
    let mut files: Vec<_> =
        wiki.read_dir().into_iter().flatten().flatten().map(|entry| entry.path()).collect();
    // The index and the log are made from the pages.
    files.retain(|file| {
        file.extension().is_some_and(|extension| extension == "md")
            && !file.ends_with("index.md")
            && !file.ends_with("log.md")
    });
    files.sort();
    let pages = files.iter().map(|file| copy(file, import_page)).sum();
    Ok(Imported { notes, memories, pages, problems })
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
    for line in file::read(path)?.lines() {
        let (section, entry) = entries.last_mut().context("there is always an entry")?;
        let trimmed = line.trim().to_lowercase();
        let next = match trimmed.as_str() {
            "## priority context" => Section::Priority,
            "## working memory" => Section::Working,
            "## manual" => Section::Manual,
            "# notepad" => continue,
            // Each entry opens with its time.
            _ if trimmed.strip_prefix("### ").is_some_and(|time| time.starts_with("20")) => {
                *section
            }
            _ if trimmed.starts_with("<!--") && trimmed.ends_with("-->") => continue,
            _ => {
                entry.extend([line, "\n"]);
                continue;
            }
        };
        entries.push((next, String::new()));
    }
    project.store.update(notepad::FILE, |notepad: &mut Notepad| {
        let mut add = |(section, entry): &(Section, String)| match section {
            Section::Priority => notepad.add_priority(entry),
            Section::Working => notepad.add_working(entry),
            Section::Manual => notepad::add(&mut notepad.manual, entry),
        };
        entries.iter().filter(|entry| add(entry)).count()
    })
}

fn import_memory(path: &Path, project: &Project) -> Result<usize> {
    let old = Value::Object(jsonc::read_object(path)?);
    let items = |list: &str| old[list].as_array().into_iter().flatten();
    project.store.update(memory::FILE, |memory: &mut Memory| {
        let mut count = 0;
        for (list, field, notes) in [
            ("customNotes", "content", &mut memory.notes),
            ("userDirectives", "directive", &mut memory.directives),
        ] {
            count += items(list)
                .filter_map(|item| item[field].as_str())
                .filter(|text| notepad::add(notes, text))
                .count();
        }
        for purpose in ["build", "test", "lint", "dev"] {
            if let Some(command) = old["build"][format!("{purpose}Command")]
                .as_str()
                .filter(|_| !memory.commands.contains_key(purpose))
            {
                memory.commands.insert(purpose.to_owned(), command.to_owned());
                count += 1;
            }
        }
        for item in items("hotPaths") {
            if let Some(path) =
                item["path"].as_str().filter(|path| memory.hot_paths.count(path) == 0)
            {
                memory.hot_paths.add(path, item["accessCount"].as_u64().unwrap_or(1).max(1));
                count += 1;
            }
        }
        count
    })
}

fn import_page(path: &Path, project: &Project) -> Result<usize> {
    let page =
        Page::parse(&path.file_stem().unwrap_or_default().to_string_lossy(), &file::read(path)?);
    project.store.add_to_page(page).map(usize::from)
}

//! The wiki: Markdown pages about the project, one file each. It exists once it has a page.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::store::{VERSION, too_new};
use super::{Durability, Store};
use crate::{file, fingerprint, text};
use hookrig_files::document::FlatDocument;
use hookrig_files::store::Lock;

/// How the names of the pages that sessions file begin.
pub(crate) const SESSION_PREFIX: &str = "session-";
const MAX_NAME_CHARS: usize = 60;
const MAX_PAGE_BYTES: usize = 512 * 1024;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Page {
    pub(crate) name: String,
    pub(crate) title: String,
    pub(crate) tags: Vec<String>,
    pub(crate) body: String,
    /// The header's lines that mean nothing to the pack.
    other_keys: String,
}

impl Page {
    /// `name` comes from [`page_name`] or [`Store::find_page`].
    pub(crate) fn new(name: String, title: String, tags: Vec<String>, body: String) -> Self {
        Self { name, title, tags, body, other_keys: String::new() }
    }

    pub(crate) fn of_document(name: &str, document: &FlatDocument<'_>) -> Self {
        Self {
            name: name.to_owned(),
            title: document.text("title").unwrap_or_else(|| name.to_owned()),
            tags: document.list("tags"),
            body: document.body.to_owned(),
            other_keys: document.header_without(&["version", "title", "tags"]),
        }
    }

    pub(crate) fn is_of_a_session(&self) -> bool {
        self.name.starts_with(SESSION_PREFIX) && self.title.starts_with("Session: ")
    }

    pub(crate) fn index_line(&self) -> String {
        text::line(&format!("{}: {}", self.name, self.title), 120)
    }
}

/// The name for a page with this title. It cannot lead out of the wiki's folder.
pub(crate) fn page_name(title: &str) -> String {
    let title = title.trim().trim_end_matches(".md").to_lowercase();
    // These marks tell C from C++ and C#.
    let marks = ['+', '#'];
    let words = title.split(|c: char| !c.is_alphanumeric() && !marks.contains(&c));
    let name = text::join(words.map(|word| word.trim_start_matches(marks)), "-");
    if name.chars().count() <= MAX_NAME_CHARS {
        return name;
    }
    let ending = &fingerprint::of(&name)[8..];
    let start: String = name.chars().take(MAX_NAME_CHARS - ending.len() - 1).collect();
    format!("{}-{ending}", start.trim_end_matches('-'))
}

impl Store {
    /// The pages' names, with those that sessions filed last.
    pub(crate) fn page_names(&self) -> Vec<String> {
        let mut names = self.names_in("wiki", ".md");
        names.sort_by_key(|name| name.starts_with(SESSION_PREFIX));
        names
    }

    /// Whether a session filed it. A page on "Session handling" has the same start to its name.
    pub(crate) fn is_session_page(&self, name: &str) -> bool {
        // Most are known by their id, without being opened.
        let is_id =
            |id: &str| id.len() >= 16 && id.chars().all(|c| c.is_ascii_hexdigit() || c == '-');
        name.strip_prefix(SESSION_PREFIX)
            .is_some_and(|id| is_id(id) || self.page(name).is_ok_and(|page| page.is_of_a_session()))
    }

    /// The pages that can be read.
    pub(crate) fn pages(&self) -> impl Iterator<Item = Page> {
        self.page_names().into_iter().filter_map(|name| self.page(&name).ok())
    }

    /// The name of the page that has this name or title, or else the name for a new one. A person
    /// may have added the file, under any name.
    pub(crate) fn find_page(&self, wanted: &str) -> String {
        let (names, plain) = (self.page_names(), page_name(wanted));
        let has_title = |name: &&String| {
            !plain.is_empty() && self.page(name).is_ok_and(|page| page_name(&page.title) == plain)
        };
        let found = (names.iter().find(|name| *name == wanted))
            .or_else(|| names.iter().find(|name| **name == plain))
            .or_else(|| names.iter().find(|name| !plain.is_empty() && page_name(name) == plain))
            .or_else(|| names.iter().find(has_title));
        found.cloned().unwrap_or(plain)
    }

    pub(crate) fn page(&self, name: &str) -> Result<Page> {
        self.load_page(name, file::read)
    }

    /// Makes the page, or adds to its end unless it holds those paragraphs. Returns whether the
    /// text was new.
    pub(crate) fn add_to_page(&self, mut page: Page) -> Result<bool> {
        let path = self.page_path(&page.name)?;
        let lock = self.lock()?;
        let mut is_new = true;
        if path.exists() {
            let old = self.load_page(&page.name, file::read_strictly)?;
            is_new =
                !page.body.trim().is_empty() && !text::holds_whole(&old.body, &page.body, "\n\n");
            page.tags.retain(|tag| !old.tags.contains(tag));
            if !is_new && page.tags.is_empty() {
                return Ok(false);
            }
            let added = if is_new { page.body.trim_start_matches('\n') } else { "" };
            page = Page {
                tags: [old.tags, page.tags].concat(),
                body: format!("{}\n\n{added}", old.body),
                ..old
            };
        }
        self.write_page(&lock, &page).map(|()| is_new)
    }

    /// Replaces the one place where `old` stands, or else the whole text. The header stays.
    pub(crate) fn edit_page(&self, name: &str, old: Option<&str>, new: &str) -> Result<()> {
        let lock = self.lock()?;
        let mut page = self.load_page(name, file::read_strictly)?;
        page.body = match old {
            Some(old) => {
                let count = page.body.matches(old).count();
                ensure!(
                    count == 1,
                    "the page holds that text {count} times; \"old\" must pick out one place"
                );
                page.body.replacen(old, new, 1)
            }
            None => new.to_owned(),
        };
        ensure!(
            !page.body.trim().is_empty(),
            "that would leave the page empty; wiki_delete removes a page"
        );
        self.write_page(&lock, &page)
    }

    fn write_page(&self, lock: &Lock, page: &Page) -> Result<()> {
        let path = self.page_path(&page.name)?;
        ensure!(page.body.len() <= MAX_PAGE_BYTES, "a page holds at most 512 KiB; start another");
        let (title, tags) =
            (serde_json::to_string(&page.title)?, serde_json::to_string(&page.tags)?);
        let text = format!(
            "---\n{}version: {VERSION}\ntitle: {title}\ntags: {tags}\n---\n{}\n",
            page.other_keys,
            page.body.trim()
        );
        lock.replace(&path, text.as_bytes(), Durability::Synced)
            .with_context(|| format!("cannot write {}", path.display()))
    }

    pub(crate) fn delete_page(&self, name: &str) -> Result<()> {
        let _lock = self.lock()?;
        std::fs::remove_file(self.page_path(name)?)
            .with_context(|| format!("cannot delete the page {name:?}"))
    }

    fn load_page(&self, name: &str, read: fn(&Path) -> std::io::Result<String>) -> Result<Page> {
        let path = self.page_path(name)?;
        let text = read(&path).with_context(|| format!("cannot read the page {name:?}"))?;
        let document = FlatDocument::parse(&text);
        match document.text("version") {
            Some(version) if version != VERSION.to_string() => Err(too_new(&path, version)),
            _ => Ok(Page::of_document(name, &document)),
        }
    }

    pub(super) fn page_path(&self, name: &str) -> Result<PathBuf> {
        ensure!(!name.is_empty(), "a page's name needs a letter or a digit");
        Ok(self.folder.join(format!("wiki/{name}.md")))
    }
}

//! The wiki: Markdown pages about the project, one file each. It exists once it has a page.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};

use super::Store;
use crate::frontmatter::Document;
use crate::{file, text};

/// How the names of the pages that sessions file begin.
pub(crate) const SESSION_PREFIX: &str = "session-";
const MAX_PAGE_BYTES: usize = 512 * 1024;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Page {
    pub(crate) name: String,
    pub(crate) title: String,
    pub(crate) tags: Vec<String>,
    pub(crate) body: String,
}

impl Page {
    pub(crate) fn parse(name: &str, text: &str) -> Self {
        let document = Document::parse(text);
        let title = document.text("title").unwrap_or_else(|| name.to_owned());
        Self {
            name: name.to_owned(),
            title,
            tags: document.list("tags"),
            body: document.body.to_owned(),
        }
    }

    pub(crate) fn index_line(&self) -> String {
        text::line(&format!("{}: {}", self.name, self.title), 120)
    }
}

/// The name of the page with this title or name. It cannot lead out of the wiki's folder.
pub(crate) fn page_name(title: &str) -> String {
    let title = title.trim().trim_end_matches(".md").to_lowercase();
    let words = title.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    let name: String = words.collect::<Vec<_>>().join("-").chars().take(60).collect();
    name.trim_end_matches('-').to_owned()
}

impl Store {
    /// The pages' names, with those that sessions filed last.
    pub(crate) fn page_names(&self) -> Vec<String> {
        let mut names = self.names_in("wiki", ".md");
        names.sort_by_key(|name| name.starts_with(SESSION_PREFIX));
        names
    }

    pub(crate) fn pages(&self) -> impl Iterator<Item = Page> {
        let read = |name: String| {
            let text = file::read(&self.folder.join(format!("wiki/{name}.md"))).ok()?;
            Some(Page::parse(&name, &text))
        };
        self.page_names().into_iter().filter_map(read)
    }

    pub(crate) fn page(&self, name: &str) -> Result<Page> {
        let text = file::read(&self.page_path(name)?)
            .with_context(|| format!("cannot read the page {name:?}"))?;
        Ok(Page::parse(&page_name(name), &text))
    }

    /// Makes the page, or adds to its end unless it holds that text. Returns whether it wrote.
    pub(crate) fn add_to_page(&self, mut page: Page) -> Result<bool> {
        let path = self.page_path(&page.name)?;
        let lock = self.lock()?;
        if path.exists() {
            let old = self.page(&page.name)?;
            if old.body.contains(page.body.trim()) {
                return Ok(false);
            }
            page.tags.retain(|tag| !old.tags.contains(tag));
            page = Page {
                tags: [old.tags, page.tags].concat(),
                body: format!("{}\n\n{}", old.body, page.body),
                ..old
            };
        }
        ensure!(page.body.len() <= MAX_PAGE_BYTES, "a page holds at most 512 KiB; start another");
        let (title, tags) =
            (serde_json::to_string(&page.title)?, serde_json::to_string(&page.tags)?);
        let text =
            format!("---\nversion: 1\ntitle: {title}\ntags: {tags}\n---\n{}\n", page.body.trim());
        self.replace(&lock, &path, text.as_bytes())?;
        Ok(true)
    }

    pub(crate) fn delete_page(&self, name: &str) -> Result<()> {
        let _lock = self.lock()?;
        std::fs::remove_file(self.page_path(name)?)
            .with_context(|| format!("cannot delete the page {name:?}"))
    }

    fn page_path(&self, name: &str) -> Result<PathBuf> {
        let name = page_name(name);
        ensure!(!name.is_empty(), "a page's name needs a letter or a digit");
        Ok(self.folder.join(format!("wiki/{name}.md")))
    }
}

//! The tools for the wiki.

use std::cmp::Reverse;

use anyhow::{Result, ensure};

use super::{Arguments, Kind, Parameter, Tool, or_else};
use crate::state::wiki::Page;
use crate::{Project, text};

const PAGE: &[Parameter] = &[("page", Kind::Text)];
const MAX_RESULTS: usize = 10;

pub(super) const TOOLS: &[Tool] = &[
    Tool {
        name: "wiki_add",
        description: "Make a Markdown page in the project's wiki, or add to the end of the page with this title.",
        parameters: &[("title", Kind::Text), ("content", Kind::Text), ("tags?", Kind::Texts)],
        run: add,
    },
    Tool {
        name: "wiki_query",
        description: "Find wiki pages by words.",
        parameters: &[("query", Kind::Text)],
        run: query,
    },
    Tool {
        name: "wiki_list",
        description: "List the wiki's pages.",
        parameters: &[],
        run: |project, _| {
            Ok(or_else(
                text::join(project.store.pages().map(|page| page.index_line()), "\n"),
                "The wiki has no pages.",
            ))
        },
    },
    Tool {
        name: "wiki_read",
        description: "Read a wiki page.",
        parameters: PAGE,
        run: |project, arguments| {
            let page = project.store.page(&named_page(project, arguments)?)?;
            Ok(format!("# {}\n\n{}", page.title, page.body))
        },
    },
    Tool {
        name: "wiki_delete",
        description: "Delete a wiki page.",
        parameters: PAGE,
        run: |project, arguments| {
            project
                .store
                .delete_page(&named_page(project, arguments)?)
                .map(|()| "Deleted.".to_owned())
        },
    },
];

fn add(project: &Project, arguments: &Arguments) -> Result<String> {
    let (title, body): (String, String) =
        (arguments.note("title")?, arguments.required("content")?);
    ensure!(!body.trim().is_empty(), "\"content\" is empty");
    let name = project.store.find_page(&title);
    let tags = arguments.optional("tags")?.unwrap_or_default();
    // A page is read back with plain line ends, and the text is compared with that.
    let page = Page::new(name.clone(), title, tags, body.replace("\r\n", "\n"));
    Ok(if project.store.add_to_page(page)? {
        format!("Saved in the page {name}.")
    } else {
        format!("The page {name} already holds that text.")
    })
}

fn named_page(project: &Project, arguments: &Arguments) -> Result<String> {
    Ok(project.store.find_page(&arguments.required::<String>("page")?))
}

/// A word in the title or the tags counts for three in the body.
fn query(project: &Project, arguments: &Arguments) -> Result<String> {
    let query = arguments.note("query")?.to_lowercase();
    let words: Vec<&str> = query.split_whitespace().collect();
    let hits = |text: &str| {
        let text = text.to_lowercase();
        words.iter().filter(|word| text.contains(**word)).count()
    };
    let rank = |page: Page| {
        let score = 3 * hits(&format!("{} {}", page.title, page.tags.join(" "))) + hits(&page.body);
        let best_line =
            page.body.lines().min_by_key(|line| Reverse(hits(line))).unwrap_or_default();
        (score > 0).then(|| {
            (Reverse(score), format!("{}\n  {}", page.index_line(), text::line(best_line, 200)))
        })
    };
    let mut results: Vec<_> = project.store.pages().filter_map(rank).collect();
    results.sort();
    Ok(or_else(
        text::join(results.into_iter().take(MAX_RESULTS).map(|(_, result)| result), "\n"),
        "No page matches.",
    ))
}

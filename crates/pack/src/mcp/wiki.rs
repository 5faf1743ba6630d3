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
        name: "wiki_edit",
        description: "Correct a page: content replaces old or, without old, the whole text.",
        parameters: &[("page", Kind::Text), ("content", Kind::Text), ("old?", Kind::Text)],
        run: edit,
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
            let lines = project.store.pages().map(|page| page.index_line());
            Ok(or_else(text::join(lines, "\n"), "The wiki has no pages."))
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
            project.store.delete_page(&named_page(project, arguments)?)?;
            Ok("Deleted.".to_owned())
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

fn edit(project: &Project, arguments: &Arguments) -> Result<String> {
    let name = named_page(project, arguments)?;
    let with_plain_line_ends = |text: String| text.replace("\r\n", "\n");
    let old = arguments.optional("old")?.map(with_plain_line_ends);
    let new = with_plain_line_ends(arguments.required("content")?);
    project.store.edit_page(&name, old.as_deref(), &new)?;
    Ok(format!("Corrected the page {name}."))
}

/// The words of a query. Korean attaches particles to its words and Japanese has no spaces, so
/// text in those scripts is searched for as overlapping pairs of characters.
fn search_terms(query: &str) -> Vec<String> {
    let is_wide = |c: &char| *c >= '\u{2e80}';
    let is_hiragana = |c: &char| ('ぁ'..='ゖ').contains(c);
    let mut terms = Vec::new();
    for word in query.split(|c: char| c.is_whitespace() || "?,、。？".contains(c)) {
        let characters: Vec<char> = word.chars().collect();
        for run in characters.chunk_by(|a, b| is_wide(a) == is_wide(b)) {
            if !is_wide(&run[0]) || characters.len() == 1 || characters.iter().all(is_hiragana) {
                terms.push(String::from_iter(run));
                continue;
            }
            // Beside other letters, hiragana are particles and endings.
            for stem in run.split(is_hiragana) {
                terms.extend(stem.windows(2).map(String::from_iter));
                match stem {
                    [kanji] if !('가'..='힣').contains(kanji) => terms.push(kanji.to_string()),
                    [noun, '은' | '는' | '이' | '가' | '을' | '를' | '의' | '에'] => {
                        terms.push(noun.to_string())
                    }
                    _ => {}
                }
            }
        }
    }
    terms.sort();
    terms.dedup();
    terms
}

fn named_page(project: &Project, arguments: &Arguments) -> Result<String> {
    Ok(project.store.find_page(&arguments.required::<String>("page")?))
}

/// A word in the title or the tags counts for three in the body. Sessions' records come last.
fn query(project: &Project, arguments: &Arguments) -> Result<String> {
    let query = arguments.note("query")?.to_lowercase();
    let words = search_terms(&query);
    let hits = |text: &str| {
        let text = text.to_lowercase();
        words.iter().filter(|word| text.contains(word.as_str())).count()
    };
    let rank = |page: Page| {
        let score = 3 * hits(&format!("{} {}", page.title, page.tags.join(" "))) + hits(&page.body);
        let best_line =
            page.body.lines().min_by_key(|line| Reverse(hits(line))).unwrap_or_default();
        let result = format!("{}\n  {}", page.index_line(), text::line(best_line, 200));
        (score > 0).then(|| (page.is_of_a_session(), Reverse(score), result))
    };
    let mut results: Vec<_> = project.store.pages().filter_map(rank).collect();
    results.sort();
    let best = results.into_iter().take(MAX_RESULTS).map(|(.., result)| result);
    Ok(or_else(text::join(best, "\n"), "No page matches."))
}

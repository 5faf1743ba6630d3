//! Points the model at the user's skills whose triggers a prompt holds.

use std::path::Path;

use anyhow::Result;

use super::HookContext;
use crate::{Machine, file, text};
use hookrig_files::document::FlatDocument;

/// The folders that belong to no one agent, in a project and in the home folder.
const SHARED_FOLDERS: [&str; 2] = [".agents", ".omc"];
const MAX_SKILLS: usize = 5;
const MAX_SKILL_CHARS: usize = 1000;
const MAX_TOTAL_CHARS: usize = 3000;
const HEADING: &str =
    "These skills have triggers that match the prompt. Read the file of any that helps:";

pub(super) fn matching(ctx: &HookContext<'_>, prompt: &str) -> Result<String> {
    let Machine { places, agents, .. } = &ctx.project.machine;
    let in_project = [&[".claude"], agents.project_folders, &SHARED_FOLDERS].concat();
    let in_home = [agents.user_folders, &SHARED_FOLDERS].concat();
    let folders = (in_project.iter().map(|name| ctx.project.root.join(name)))
        .chain([places.claude.clone()])
        .chain(in_home.iter().map(|name| places.home.join(name)));
    let files = folders.flat_map(|folder| file::markdown_in(&folder.join("skills")));
    let prompt = prompt.to_lowercase();
    let matches = files.filter_map(|file| descriptor(&file, &prompt)).collect();

    let (mut count, mut length) = (0, HEADING.len());
    let fits = |descriptor: &String| {
        (count, length) = (count + 1, length + descriptor.chars().count() + "\n- ".len());
        count <= MAX_SKILLS && length <= MAX_TOTAL_CHARS
    };
    Ok(text::list(HEADING, ctx.not_yet_shown(matches, fits)?))
}

/// The skill's identity and its line, if one of its triggers is in `prompt`.
fn descriptor(file: &Path, prompt: &str) -> Option<(String, String)> {
    let content = file::read(file).ok()?;
    let skill = FlatDocument::parse(&content);
    skill.list("triggers").iter().find(|trigger| holds_phrase(prompt, &trigger.to_lowercase()))?;
    let named_by = if file.ends_with("SKILL.md") { file.parent()? } else { file };
    let name =
        skill.text("name").or_else(|| Some(named_by.file_stem()?.to_string_lossy().into()))?;
    let line =
        format!("{name} ({}): {}", file.display(), skill.text("description").unwrap_or_default());
    Some((format!("skill {name}"), text::line(&line, MAX_SKILL_CHARS)))
}

/// `go` is not in `good`. Korean and Japanese attach their particles, so any neighbour will do.
fn holds_phrase(prompt: &str, phrase: &str) -> bool {
    let is_letter = |c: char| c.is_ascii_alphanumeric();
    prompt.match_indices(phrase).any(|(at, _)| {
        let joins_left = phrase.starts_with(is_letter) && prompt[..at].ends_with(is_letter);
        let joins_right =
            phrase.ends_with(is_letter) && prompt[at + phrase.len()..].starts_with(is_letter);
        !joins_left && !joins_right
    })
}

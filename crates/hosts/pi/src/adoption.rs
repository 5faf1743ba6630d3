//! `install pi --adopt`: points pi at the user's skills and commands, and takes that back.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use hookrig_engine::configuration::Configuration;
use hookrig_files::disk::{canonical, if_present, read_text, resolve};
use hookrig_files::store::Stored;
use hookrig_host::adoption::{
    Changes, NO_EQUIVALENT, Unused, has_content, has_servers, replace, state_file, unused_settings,
};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use crate::setup::Pi;

/// Each list of pi's settings, and the folder of Claude Code's that belongs in it.
const LISTS: [(&str, &str); 2] = [("skills", "skills"), ("prompts", "commands")];

/// `pi-adoption.json`: what was changed, by agent folder.
#[derive(Debug, Default, Serialize, Deserialize)]
struct Adoptions {
    folders: BTreeMap<PathBuf, Record>,
}

impl Stored for Adoptions {
    const FILE_NAME: &str = "pi-adoption.json";
    const VERSION: u64 = 1;
}

#[derive(Debug, Serialize, Deserialize)]
struct Record {
    /// Each list, and the entry that was added to it.
    added: Vec<(String, Value)>,
    /// The text of the settings before that, if there were any.
    original: Option<String>,
}

type Settings = Map<String, Value>;

pub fn adopt(pi: &Pi) -> anyhow::Result<Changes> {
    let mut changes = Changes::default();
    Adoptions::update(&pi.places.state, |all| changes.note(add_entries(pi, all)))?;
    Ok(changes)
}

pub fn undo(pi: &Pi) -> anyhow::Result<Changes> {
    let mut changes = Changes::default();
    if Adoptions::load(&pi.places.state)?.folders.contains_key(&pi.agent) {
        Adoptions::update(&pi.places.state, |all| changes.note(remove_entries(pi, all)))?;
    }
    Ok(changes)
}

fn add_entries(pi: &Pi, all: &mut Adoptions) -> Result<Option<String>, String> {
    let file = pi.settings_file();
    let failed = |why: String| format!("{} is left as it is: {why}", file.display());
    let (original, mut settings) = read(&file).map_err(failed)?;
    let mut added = Vec::new();
    for (key, name) in LISTS {
        let folder = pi.places.claude.join(name);
        if !is_listed(&settings, key, &pi.agent, &folder, pi) {
            let list = settings.entry(key).or_insert(json!([])).as_array_mut();
            list.ok_or_else(|| failed(format!("its {key} are not a list")))?.push(json!(folder));
            added.push((key.to_owned(), json!(folder)));
        }
    }
    if added.is_empty() {
        return Ok(None);
    }
    replace(&file, &format!("{:#}\n", Value::from(settings)))
        .map_err(|it| failed(it.to_string()))?;
    let record = all.folders.entry(pi.agent.clone());
    record.or_insert(Record { added: Vec::new(), original }).added.extend(added);
    Ok(Some(format!("Added your Claude Code skills and commands to {}", file.display())))
}

fn remove_entries(pi: &Pi, all: &mut Adoptions) -> Result<Option<String>, String> {
    let (file, Some(record)) = (pi.settings_file(), all.folders.get(&pi.agent)) else {
        return Ok(None);
    };
    let failed = |why: String| format!("{} is left as it is: {why}", file.display());
    let (text, mut settings) = read(&file).map_err(failed)?;
    let before = parse(record.original.as_deref().unwrap_or_default()).unwrap_or_default();
    for (key, entry) in &record.added {
        let Some(list) = settings.get_mut(key).and_then(Value::as_array_mut) else { continue };
        list.retain(|other| other != entry);
        if list.is_empty() && !before.contains_key(key) {
            settings.shift_remove(key);
        }
    }
    // If nothing else has changed since, the file comes back to the byte.
    let written = match (&record.original, settings == before) {
        _ if text.is_none() => Ok(()),
        (None, true) => fs::remove_file(&file),
        (Some(original), true) => replace(&file, original),
        (_, false) => replace(&file, &format!("{:#}\n", Value::from(settings))),
    };
    written.map_err(|error| failed(error.to_string()))?;
    all.folders.remove(&pi.agent);
    Ok(text
        .map(|_| format!("Removed your Claude Code skills and commands from {}", file.display())))
}

fn read(file: &Path) -> Result<(Option<String>, Settings), String> {
    let text = if_present(read_text(file)).map_err(|error| error.to_string())?;
    let settings = parse(text.as_deref().unwrap_or_default())?;
    Ok((text, settings))
}

fn parse(text: &str) -> Result<Settings, String> {
    match text.trim_start_matches('\u{feff}').trim() {
        "" => Ok(Settings::new()),
        text => {
            serde_json::from_str(text).map_err(|error| format!("it is not valid JSON ({error})"))
        }
    }
}

/// Whether a list of the settings in the folder `base` names `folder`.
fn is_listed(settings: &Settings, key: &str, base: &Path, folder: &Path, pi: &Pi) -> bool {
    let entries = settings.get(key).and_then(Value::as_array).into_iter().flatten();
    let mut paths = entries.filter_map(Value::as_str).map(|it| resolve(it, base, &pi.places.home));
    paths.any(|path| canonical(&path) == canonical(folder))
}

/// The parts of a Claude Code set-up that pi does not use, each with its remedy.
pub fn unused(pi: &Pi, configuration: &Configuration) -> Vec<Unused> {
    let (claude, project) = (&pi.places.claude, &configuration.project_dir);
    let lists = |base: &Path, key: &str, folder: &Path| {
        let settings = read(&base.join("settings.json")).unwrap_or_default().1;
        is_listed(&settings, key, base, folder, pi)
    };
    let mut unused = Vec::new();
    for (key, name) in LISTS {
        let (users, projects) = (claude.join(name), project.join(".claude").join(name));
        if !lists(&pi.agent, key, &users) {
            let remedy = format!("Run `{} install pi --adopt`", pi.places.program);
            unused.push(Unused { adoptable: true, ..Unused::new(name, &users, remedy) });
        }
        let is_known = [&pi.agent, &project.join(".pi")].iter().any(|it| lists(it, key, &projects));
        if projects != users && !is_known {
            let remedy =
                format!("Add \"../.claude/{name}\" to {key} in the project's .pi/settings.json");
            unused.push(Unused::new(&format!("the project's {name}"), &projects, remedy));
        }
    }
    let (theirs, own) = (claude.join("CLAUDE.md"), pi.agent.join("AGENTS.md"));
    if [&own, &pi.agent.join("CLAUDE.md")].iter().all(|it| canonical(it) != canonical(&theirs)) {
        unused.push(Unused::new(
            "CLAUDE.md",
            &theirs,
            format!("Link or copy it to {}", own.display()),
        ));
    }
    let (state_file, state) = state_file(&pi.places);
    if has_servers(&state) {
        unused.push(Unused::new("MCP servers", &state_file, "Add each with `pi mcp add`"));
    }
    if !project.join(".pi/mcp.json").exists() {
        unused.push(Unused::new(
            ".mcp.json",
            &project.join(".mcp.json"),
            "Copy it to .pi/mcp.json",
        ));
    }
    unused.push(Unused::new("CLAUDE.local.md", &project.join("CLAUDE.local.md"), NO_EQUIVALENT));
    let nested = project.join(".claude/CLAUDE.md");
    if nested != theirs {
        unused.push(Unused::new(".claude/CLAUDE.md", &nested, "Move it to the top of the project"));
    }
    for name in ["agents", "rules", "output-styles", "keybindings.json"] {
        for folder in [claude.clone(), project.join(".claude")] {
            unused.push(Unused::new(name, &folder.join(name), NO_EQUIVALENT));
        }
    }
    unused.dedup_by(|later, earlier| later.file == earlier.file);
    unused.retain(|part| has_content(&part.file));
    unused.extend(unused_settings(configuration, |key| {
        (key == "model").then(|| "Choose one with /model in pi".to_owned())
    }));
    unused
}

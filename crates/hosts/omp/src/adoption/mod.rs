//! `install --adopt`: switches on what OMP can use of a Claude Code set-up, and takes that back.

pub mod agents;
mod provider_list;
pub mod unused;

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use hookrig_files::disk::{if_present, read_text};
use hookrig_files::store::Stored;
use hookrig_host::adoption::{Changes, replace};
use serde::{Deserialize, Serialize};

use self::provider_list::Edit;
use crate::settings::USER_FILES;
use crate::setup::Omp;

/// `omp-adoption.json`: what was changed, by the agent folder of each profile.
#[derive(Debug, Default, Serialize, Deserialize)]
struct Adoptions {
    profiles: BTreeMap<PathBuf, Record>,
}

impl Stored for Adoptions {
    const FILE_NAME: &str = "omp-adoption.json";
    const VERSION: u64 = 1;
}

#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
struct Record {
    /// How `claude` came into `enabledProviders`.
    provider: Option<Edit>,
    /// There was no settings file before.
    created_settings: bool,
    /// The hash of each agent file that was written.
    agents: BTreeMap<PathBuf, String>,
    /// The folder that each of those files was copied from.
    #[serde(default)]
    origins: BTreeMap<PathBuf, PathBuf>,
    /// The folders that were made for those files.
    folders: Vec<PathBuf>,
}

pub fn adopt(omp: &Omp, project: &Path) -> anyhow::Result<Changes> {
    change(omp, |record, changes| {
        changes.note(enable_provider(omp, record));
        agents::adopt(omp, project, record, changes);
    })
}

pub fn undo(omp: &Omp) -> anyhow::Result<Changes> {
    if !Adoptions::load(&omp.places.state)?.profiles.contains_key(&omp.folders.agent) {
        return Ok(Changes::default());
    }
    change(omp, |record, changes| {
        changes.note(disable_provider(omp, record));
        agents::undo(record, changes);
    })
}

/// The store's lock is held throughout, so two commands cannot both make a change.
fn change(omp: &Omp, work: impl FnOnce(&mut Record, &mut Changes)) -> anyhow::Result<Changes> {
    let mut changes = Changes::default();
    Adoptions::update(&omp.places.state, |all| {
        work(all.profiles.entry(omp.folders.agent.clone()).or_default(), &mut changes);
        all.profiles.retain(|_, record| *record != Record::default());
    })?;
    Ok(changes)
}

/// The user's settings file, and its text if it exists. An old `settings.json` is edited where it
/// is, since OMP would never migrate it once there is a `config.yml`.
fn read_settings(omp: &Omp) -> Result<(PathBuf, Option<String>), String> {
    let files = USER_FILES.map(|name| omp.folders.agent.join(name));
    let file = files.iter().find(|file| file.symlink_metadata().is_ok()).unwrap_or(&files[0]);
    let text =
        if file.is_symlink() { read_text(file).map(Some) } else { if_present(read_text(file)) };
    Ok((file.clone(), text.map_err(|error| format!("cannot read {}: {error}", file.display()))?))
}

fn enable_provider(omp: &Omp, record: &mut Record) -> Result<Option<String>, String> {
    let (file, text) = read_settings(omp)?;
    let failed = |why: String| {
        format!("{} is left as it is: {why}. Add claude to its enabledProviders", file.display())
    };
    let added = provider_list::add(text.as_deref().unwrap_or_default()).map_err(failed)?;
    let Some((edited, edit)) = added else { return Ok(None) };
    replace(&file, &edited).map_err(|error| failed(error.to_string()))?;
    (record.provider, record.created_settings) = (Some(edit), text.is_none());
    Ok(Some(format!(
        "Added claude to enabledProviders in {}, for your plugins, CLAUDE.md, skills, commands and MCP servers",
        file.display()
    )))
}

fn disable_provider(omp: &Omp, record: &mut Record) -> Result<Option<String>, String> {
    let Some(edit) = &record.provider else { return Ok(None) };
    let (file, text) = read_settings(omp)?;
    let failed = |why: String| {
        format!(
            "{} is left as it is: {why}. Remove claude from its enabledProviders",
            file.display()
        )
    };
    let edited = provider_list::remove(&text.unwrap_or_default(), edit).map_err(failed)?;
    let written = match edited.as_deref() {
        Some("") if record.created_settings => fs::remove_file(&file),
        Some(edited) => replace(&file, edited),
        None => Ok(()),
    };
    written.map_err(|error| failed(error.to_string()))?;
    (record.provider, record.created_settings) = (None, false);
    Ok(edited.map(|_| format!("Removed claude from enabledProviders in {}", file.display())))
}

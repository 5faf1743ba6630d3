//! Notices edits to the configuration, and to the files that FileChanged hooks watch.
//!
//! It polls. Many of the files do not exist yet, and editors replace the others by renaming, which
//! notification interfaces each report in their own way. Where they are many, an idle workspace
//! [rests](super::rest).

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::thread;
use std::time::Duration;

use hookrig_engine::cancel::Cancel;
use hookrig_engine::configuration::{Configuration, FileKind};
use hookrig_engine::load::AGENTS_HOOKS;
use hookrig_engine::lock;
use hookrig_files::disk::Files;
use hookrig_protocol::Event;

use super::workspace::{Snapshot, Workspace};
use crate::dispatch::NO_LIMIT;
use crate::wire::{HostEvent, HostRequest, ToExtension};

const LOOK_EVERY: Duration = Duration::from_millis(500);
/// Lets a writer that empties a file and then fills it finish.
const SETTLE: Duration = Duration::from_millis(100);

pub fn watch(workspace: Arc<Workspace>) {
    thread::spawn(move || {
        let mut watched = BTreeMap::new();
        // After a restart, the edits that are not in force are put to the hooks again.
        let restored = workspace.snapshot();
        report_file_changes(&workspace, &restored, &mut watched);
        if !restored.discovery.pinned.is_empty() {
            apply_edits(&workspace, &restored, restored.discovery.pinned.keys().cloned().collect());
        }
        drop(restored);
        while !workspace.connection.is_closed() {
            report_file_changes(&workspace, &workspace.snapshot(), &mut watched);
            workspace.rest.take_turn(|| look(&workspace), || announce_rest(&workspace, true));
            // No reply follows the end of a background hook.
            workspace.connection.flush();
            thread::sleep(LOOK_EVERY);
        }
    });
}

/// Notes a request. If the workspace rests, this returns when all edits so far are in force.
pub fn catch_up(workspace: &Workspace) {
    workspace.rest.end(|| {
        look(workspace);
        announce_rest(workspace, false);
    });
}

/// Applies any edits. Gives the number of paths that it looked at.
fn look(workspace: &Workspace) -> usize {
    let snapshot = workspace.snapshot();
    let files = &snapshot.configuration.files;
    if !files.changed().is_empty() {
        thread::sleep(SETTLE);
        apply_edits(workspace, &snapshot, files.changed());
    }
    files.paths().count()
}

fn announce_rest(workspace: &Workspace, is_resting: bool) {
    let folder = workspace.snapshot().discovery.start.clone();
    workspace.connection.send(&ToExtension::Resting { workspace: folder, is_resting });
}

pub fn guards_edits(configuration: &Configuration) -> bool {
    configuration.runnable().any(|hook| hook.event == Event::ConfigChange)
}

fn apply_edits(workspace: &Workspace, snapshot: &Snapshot, edited: Vec<PathBuf>) {
    let configuration = &snapshot.configuration;
    let is_wanted = guards_edits(configuration);
    let mut pinned = snapshot.discovery.pinned.clone();
    for path in edited {
        pinned.remove(&path);
        let Some(source) = source_of(&path, configuration).filter(|_| is_wanted) else { continue };
        let event = HostEvent::ConfigChange { path: path.clone(), source: source.to_owned() };
        if relay(workspace, &snapshot.discovery.start, event) && source != "policy_settings" {
            let mut loaded = configuration.loaded.iter();
            let text = loaded.find(|file| file.path == path).and_then(|file| file.text.clone());
            pinned.insert(path, text);
        }
    }
    workspace.reload(|discovery| discovery.pinned = pinned);
    workspace.remember();
}

/// ConfigChange's `source`, for a file that it concerns.
pub fn source_of(path: &Path, configuration: &Configuration) -> Option<&'static str> {
    let places = &configuration.places;
    let is_skill = |file: &hookrig_engine::configuration::LoadedFile| {
        file.path == path && file.kind == FileKind::Skill
    };
    if path == places.claude.join("settings.json") {
        Some("user_settings")
    } else if path.starts_with(&places.policy) {
        Some("policy_settings")
    } else if path.ends_with(".claude/settings.local.json") {
        Some("local_settings")
    } else if path.ends_with(".claude/settings.json") || path.ends_with(AGENTS_HOOKS) {
        Some("project_settings")
    } else {
        (path.ends_with("SKILL.md") || configuration.loaded.iter().any(is_skill))
            .then_some("skills")
    }
}

/// `watched` holds each file's stamp, and whether it existed.
fn report_file_changes(
    workspace: &Arc<Workspace>,
    snapshot: &Snapshot,
    watched: &mut BTreeMap<PathBuf, (Files, bool)>,
) {
    let start = &snapshot.discovery.start;
    let hooks = snapshot.configuration.runnable().filter(|hook| hook.event == Event::FileChanged);
    let mut wanted: Vec<_> = hooks
        .filter_map(|hook| hook.matcher.names())
        .flatten()
        .map(|name| start.join(name))
        .collect();
    wanted.extend(lock(&workspace.watch_paths).iter().cloned());
    watched.retain(|path, _| wanted.contains(path));
    for path in wanted {
        let existed = match watched.get(&path) {
            Some((files, _)) if files.changed().is_empty() => continue,
            known => known.map(|(_, existed)| *existed),
        };
        let mut files = Files::default();
        files.watch(&path);
        let exists = path.exists();
        watched.insert(path.clone(), (files, exists));
        let change = match (existed, exists) {
            (None, _) => continue,
            (Some(false), _) => "add",
            (Some(true), true) => "change",
            (Some(true), false) => "unlink",
        };
        let (workspace, start) = (Arc::clone(workspace), start.clone());
        thread::spawn(move || {
            relay(&workspace, &start, HostEvent::FileChange { path, change: change.to_owned() })
        });
    }
}

/// Fires an event by way of the extension, which knows the session. Gives whether it was blocked.
fn relay(workspace: &Workspace, start: &Path, event: HostEvent) -> bool {
    let request = HostRequest::Relay { workspace: start.to_owned(), event: Box::new(event) };
    workspace.connection.ask(None, request, NO_LIMIT, &Cancel::default()) == Ok(Ok(true.into()))
}

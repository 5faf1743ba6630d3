//! What `hookrig pack status` shows.

use std::path::PathBuf;

use crate::config::Config;
use crate::feature::{Feature, Switches};
use crate::state::mode::Run;
use crate::state::notepad::{self, Notepad};
use crate::state::session::SessionState;
use crate::state::{memory, usage};
use crate::{Project, approval, file, import, text};

/// The project's state, as labelled values. They may hold any character.
pub fn report(project: &Project) -> Vec<(&'static str, String)> {
    let store = &project.store;
    let (config, switches) = (Config::load(project), Switches::read(&project.machine));
    let mut rows = vec![
        ("project", project.root.display().to_string()),
        ("state", store.folder.display().to_string()),
    ];
    for path in Config::paths(project) {
        let note = if path.exists() { "" } else { " (absent)" };
        rows.push(("config", format!("{}{note}", path.display())));
    }
    rows.extend(switches.disabled_by.map(|name| ("disabled", format!("everything, by {name}"))));
    rows.extend((!switches.skipped.is_empty()).then(|| ("skipped", switches.skipped.join(", "))));
    let approval = if switches.allow(Feature::PermissionHandler) {
        approval::status(project, &config)
    } else {
        "off".to_owned()
    };
    rows.push(("approval", approval));

    let modes = active_modes(project);
    rows.extend(modes.is_empty().then(|| ("mode", "none active".to_owned())));
    rows.extend(modes.into_iter().map(|mode| ("mode", mode)));
    match store.parked() {
        Ok(runs) => rows.extend(runs.iter().rev().map(|parked| ("parked", parked.summary()))),
        Err(error) => rows.push(("problem", format!("{error:#}"))),
    }
    for (id, session) in store.sessions() {
        for subagent in session.subagents.values() {
            rows.push(("subagent", format!("{} in session {id}", subagent.agent_type)));
        }
    }
    let notepad = store.read(&notepad::FILE).map(|Notepad { priority, working, manual }| {
        let priority = usize::from(!priority.is_empty());
        format!("priority {priority}, working {}, permanent {}", working.len(), manual.len())
    });
    let memory = store.read(&memory::FILE).map(|memory| {
        format!("directives {}, notes {}", memory.directives.len(), memory.notes.len())
    });
    for (label, row) in [("notepad", notepad), ("memory", memory)] {
        rows.push(row.map_or_else(|error| ("problem", format!("{error:#}")), |row| (label, row)));
    }
    let pages = store.page_names();
    rows.push(("wiki", format!("pages {}", pages.len())));

    rows.extend(traces_of_omc(project).map(|trace| ("omc", trace)));

    let sessions = store.session_names().into_iter().filter_map(|id| store.session(&id).err());
    let unreadable = sessions
        .chain(store.read(&usage::FILE).err())
        .chain(pages.iter().filter_map(|name| store.page(name).err()));
    rows.extend(unreadable.map(|error| ("problem", format!("{error:#}"))));
    rows.extend(config.problems.into_iter().map(|problem| ("problem", problem)));
    for name in switches.unknown_names() {
        rows.push(("problem", format!("{name:?} is skipped, but no feature has that name")));
    }
    for path in store.damaged_files() {
        rows.push(("problem", format!("a damaged file was set aside as {}", path.display())));
    }
    rows
}

/// One line for an agent's status bar, about one session or else the whole project. It is empty
/// when there is nothing to show.
pub fn line(project: &Project, session_id: Option<&str>) -> String {
    let store = &project.store;
    let sessions = match session_id {
        Some(id) => store.session(id).into_iter().collect(),
        None => store.sessions().into_iter().map(|(_, session)| session).collect::<Vec<_>>(),
    };
    let active = sessions.iter().flat_map(SessionState::live_runs).map(progress);
    let parked = store.parked().unwrap_or_default();
    let parked = parked.iter().filter(|parked| !parked.was_stopped_by_user()).count();
    text::join(active.chain((parked > 0).then(|| format!("{parked} parked"))), " | ")
}

fn progress(run: &Run) -> String {
    let (mode, goals) = (run.mode, run.goals.len());
    let rounds = format!("{mode} {}/{}", run.continuations, mode.cap());
    let parts = [
        Some(if mode.is_loop() { rounds } else { mode.to_string() }),
        run.is_paused.then(|| "paused".to_owned()),
        run.phase.as_ref().map(|phase| text::line(phase, 20)),
        (goals > 0).then(|| format!("goals {}/{goals}", goals - run.open_goals())),
        run.last_failure.as_ref().map(|failure| text::line(failure, 80)),
    ];
    text::join(parts.into_iter().flatten(), ", ")
}

/// What oh-my-claudecode has left behind that the user should deal with.
fn traces_of_omc(project: &Project) -> impl Iterator<Item = String> {
    let folder = project.root.join(".omc");
    let notes = import::is_pending(&folder, project)
        .then(|| format!("{} has not been imported; run `hookrig pack import`", folder.display()));
    let mut files = vec![
        project.root.join("CLAUDE.md"),
        project.root.join(".claude/CLAUDE.md"),
        project.machine.places.claude.join("CLAUDE.md"),
    ];
    files.dedup();
    let has_block =
        |path: &PathBuf| file::read(path).is_ok_and(|text| text.contains("<!-- OMC:START"));
    notes.into_iter().chain(files.into_iter().filter(has_block).map(|path| {
        format!("{} tells the model to use oh-my-claudecode's agents and tools; remove its lines from OMC:START to OMC:END", path.display())
    }))
}

pub(crate) fn active_modes(project: &Project) -> Vec<String> {
    let sessions = project.store.sessions();
    let lines = sessions.iter().flat_map(|(id, session)| {
        session.live_runs().map(move |run| format!("{} [session {id}]", run.summary()))
    });
    lines.collect()
}

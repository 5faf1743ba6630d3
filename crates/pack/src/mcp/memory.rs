//! The tools for the notepad and for project memory.

use anyhow::{Result, ensure};

use super::{Arguments, Kind, Parameter, Tool, or_else};
use crate::state::notepad::{self, MAX_PRIORITY_CHARS};
use crate::state::{JsonFile, Record, memory, usage};
use crate::{Project, text};

const CONTENT: &[Parameter] = &[("content", Kind::Text)];

pub(super) const TOOLS: &[Tool] = &[
    Tool {
        name: "notepad_read",
        description: "Read the project's notepad, which is restored at each session start and after compaction.",
        parameters: &[],
        run: |project, _| {
            let sections = project.store.read(&notepad::FILE)?.sections(usize::MAX);
            Ok(or_else(text::join(sections, "\n\n"), "The notepad is empty."))
        },
    },
    Tool {
        name: "notepad_write_priority",
        description: "Replace the priority note (500 characters at most).",
        parameters: CONTENT,
        run: write_priority,
    },
    Tool {
        name: "notepad_write_working",
        description: "Add a note that is kept for seven days.",
        parameters: CONTENT,
        run: |project, arguments| {
            let note = arguments.note("content")?;
            save(project, &notepad::FILE, |notepad| notepad.add_working(&note))
        },
    },
    Tool {
        name: "notepad_write_manual",
        description: "Add a permanent note.",
        parameters: CONTENT,
        run: |project, arguments| {
            let note = arguments.note("content")?;
            save(project, &notepad::FILE, |notepad| notepad.add_manual(&note))
        },
    },
    Tool {
        name: "project_memory_read",
        description: "Read the project's stack, commands, directives and notes.",
        parameters: &[],
        run: |project, _| {
            let memory = project.store.read(&memory::FILE)?;
            let sections = [
                memory.summary(&project.root, &project.store.read(&usage::FILE)?, 10),
                memory.directives(usize::MAX),
                memory.notes(usize::MAX),
            ];
            Ok(or_else(text::join(sections, "\n\n"), "Nothing is known of this project yet."))
        },
    },
    Tool {
        name: "project_memory_write",
        description: "Set the project's commands. An empty one goes back to what is detected.",
        parameters: &[
            ("build?", Kind::Text),
            ("test?", Kind::Text),
            ("lint?", Kind::Text),
            ("dev?", Kind::Text),
        ],
        run: write_commands,
    },
    Tool {
        name: "project_memory_add_note",
        description: "Remember a lasting fact about the project.",
        parameters: CONTENT,
        run: |project, arguments| {
            let note = arguments.note("content")?;
            save(project, &memory::FILE, |memory| notepad::add(&mut memory.notes, &note))
        },
    },
    Tool {
        name: "project_memory_add_directive",
        description: "Remember a standing instruction that the user gave.",
        parameters: &[("directive", Kind::Text)],
        run: |project, arguments| {
            let note = arguments.note("directive")?;
            save(project, &memory::FILE, |memory| notepad::add(&mut memory.directives, &note))
        },
    },
    Tool {
        name: "project_memory_forget",
        description: "Remove the one note or directive, here or in the notepad, that holds this text.",
        parameters: CONTENT,
        run: forget,
    },
];

fn save<T: Record, R>(
    project: &Project,
    file: &JsonFile<T>,
    change: impl FnOnce(&mut T) -> R,
) -> Result<String> {
    project.store.update(file, change).map(|_| "Saved.".to_owned())
}

fn write_priority(project: &Project, arguments: &Arguments) -> Result<String> {
    let note: String = arguments.required("content")?;
    ensure!(
        note.chars().count() <= MAX_PRIORITY_CHARS,
        "the priority note holds {MAX_PRIORITY_CHARS} characters at most; shorten it"
    );
    save(project, &notepad::FILE, |notepad| note.trim().clone_into(&mut notepad.priority))
}

fn write_commands(project: &Project, arguments: &Arguments) -> Result<String> {
    let commands =
        arguments.values.keys().map(|purpose| Ok((purpose.clone(), arguments.required(purpose)?)));
    let commands: Vec<(String, String)> = commands.collect::<Result<_>>()?;
    save(project, &memory::FILE, |memory| {
        memory.commands.extend(commands);
        memory.commands.retain(|_, command| !command.trim().is_empty());
    })
}

fn forget(project: &Project, arguments: &Arguments) -> Result<String> {
    // The model has seen each note on one line, and perhaps cut short.
    let as_shown = |text: &str| text::line(text, usize::MAX);
    let whole = as_shown(&arguments.note("content")?);
    let part = whole.strip_suffix('…').filter(|start| !start.is_empty()).unwrap_or(&whole);
    let store = &project.store;
    let mut notes = store.all_notes()?;
    notes.retain(|note| as_shown(&note.text).contains(part));
    let exact = notes.iter().find(|note| as_shown(&note.text) == whole);
    ensure!(
        exact.is_some() || notes.len() == 1,
        "{} notes hold that text; it must pick out one",
        notes.len()
    );
    let chosen = exact.unwrap_or(&notes[0]);
    let remove = |lists: [&mut Vec<notepad::Note>; 2]| {
        for list in lists {
            list.retain(|note| note != chosen);
        }
    };
    store.update(&notepad::FILE, |notepad| {
        remove([&mut notepad.working, &mut notepad.manual]);
    })?;
    store.update(&memory::FILE, |memory| {
        remove([&mut memory.notes, &mut memory.directives]);
    })?;
    Ok(format!("Forgot: {}", chosen.text))
}

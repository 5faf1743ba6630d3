//! Moves a worktree's own store, as earlier releases kept it, into its repository's.
//!
//! Each file is removed only after its content is in the new store, and notes and pages are never
//! added twice, so a migration that was cut short can be repeated.

use std::fs;
use std::path::Path;

use anyhow::Result;

use super::memory::{self, Memory};
use super::notepad::{self, Note, Notepad};
use super::session::SessionState;
use super::usage::{self, Usage};
use super::{Durability, JsonFile, Record, Store};
use crate::fingerprint;

impl Store {
    pub(crate) fn absorb(&self, old: &Self, checkout: &Path) -> Result<()> {
        if !old.folder.exists() || old.folder == self.folder {
            return Ok(());
        }
        // One file that cannot be moved must not hold back the others.
        let mut outcomes = vec![
            self.merge(old, &notepad::FILE, merge_notepad),
            self.merge(old, &memory::FILE, merge_memory),
            self.merge(old, &usage::FILE, Usage::merge),
        ];
        for name in old.session_names() {
            let merge = |ours: &mut _, theirs| merge_session(ours, theirs, checkout);
            outcomes.push(self.merge(old, &JsonFile::of_session(&name), merge));
        }
        outcomes.extend(old.page_names().iter().map(|name| self.move_page(old, name)));
        outcomes.into_iter().collect::<Result<()>>()?;
        if old.damaged_files().is_empty() {
            // A folder that still holds a file of the user's stays.
            let _ = ["lock", "draft"].map(|name| fs::remove_file(old.folder.join(name)));
            let _ = ["sessions", "wiki", ""].map(|name| fs::remove_dir(old.folder.join(name)));
        }
        Ok(())
    }

    fn merge<T: Record>(
        &self,
        old: &Self,
        file: &JsonFile<T>,
        merge: impl FnOnce(&mut T, T),
    ) -> Result<()> {
        old.update(file, |theirs| {
            self.update(file, |ours| merge(ours, theirs.clone())).map(|()| *theirs = T::default())
        })?
    }

    /// The bytes are kept as they are. Where both wikis have a page of one name, both are kept.
    fn move_page(&self, old: &Self, name: &str) -> Result<()> {
        let _old_lock = old.lock()?;
        let source = old.page_path(name)?;
        if !source.exists() {
            return Ok(());
        }
        let (bytes, lock) = (fs::read(&source)?, self.lock()?);
        let mut target = self.page_path(name)?;
        if target.exists() && fs::read(&target)? != bytes {
            target = self.page_path(&format!("{name}-{}", &fingerprint::of(&bytes)[8..]))?;
        }
        lock.replace(&target, &bytes, Durability::Synced)?;
        Ok(fs::remove_file(source)?)
    }
}

fn merge_session(ours: &mut SessionState, mut theirs: SessionState, checkout: &Path) {
    for run in &mut theirs.runs {
        run.checkout.get_or_insert_with(|| checkout.to_owned());
    }
    if *ours == SessionState::default() {
        *ours = theirs;
    } else {
        theirs.runs.retain(|run| !ours.runs.iter().any(|own| own.started == run.started));
        theirs.runs.into_iter().for_each(|run| ours.start(run));
    }
}

fn merge_notes(ours: &mut Vec<Note>, mut theirs: Vec<Note>) {
    theirs.retain(|note| ours.iter().all(|own| own.text != note.text));
    ours.extend(theirs);
    ours.sort_by_key(|note| note.written);
}

fn merge_notepad(ours: &mut Notepad, theirs: Notepad) {
    merge_notes(&mut ours.working, theirs.working);
    merge_notes(&mut ours.manual, theirs.manual);
    ours.add_priority(&theirs.priority, Notepad::add_manual);
}

fn merge_memory(ours: &mut Memory, theirs: Memory) {
    merge_notes(&mut ours.directives, theirs.directives);
    merge_notes(&mut ours.notes, theirs.notes);
    for (purpose, command) in theirs.commands {
        if *ours.commands.entry(purpose.clone()).or_insert_with(|| command.clone()) != command {
            let note = format!("In one worktree the {purpose} command was `{command}`.");
            notepad::add(&mut ours.notes, &note);
        }
    }
}

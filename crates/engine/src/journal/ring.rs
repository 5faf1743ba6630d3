//! Two private files of versioned JSON lines: when the newer is full, it replaces the older.
//!
//! Any number of processes may write and read at once. They take turns by a lock file.

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::marker::PhantomData;
use std::path::{Path, PathBuf};

use serde::Serialize;
use serde::de::DeserializeOwned;

use hookrig_files::private::{create_private_folder, private_file};
use hookrig_files::store::Versioned;

/// Each line carries its own, since two releases of hookrig may write to one file.
const VERSION: u64 = 1;
/// This much of a file's first line holds an id and a time, and so tells it from any other.
const HEAD_LENGTH: u64 = 64;

#[derive(Debug)]
pub struct Ring<T> {
    folder: PathBuf,
    newer: PathBuf,
    older: PathBuf,
    lock: PathBuf,
    /// The most bytes of one file.
    limit: u64,
    line: PhantomData<T>,
}

/// How far a reader has come. The default is before the oldest line.
#[derive(Clone, Debug, Default)]
pub struct Cursor {
    head: Vec<u8>,
    offset: u64,
}

#[derive(Debug)]
pub struct Batch<T> {
    /// Oldest first.
    pub items: Vec<T>,
    /// The lines that are damaged, or of another version.
    pub unreadable: usize,
}

impl<T: Serialize + DeserializeOwned> Ring<T> {
    pub(super) fn new(folder: &Path, name: &str, limit: u64) -> Self {
        let file = |ending: &str| folder.join(format!("{name}.{ending}"));
        let (newer, older, lock) = (file("jsonl"), file("1.jsonl"), file("lock"));
        Self { folder: folder.to_owned(), newer, older, lock, limit, line: PhantomData }
    }

    /// Fails for an item that would not fit in a file of its own.
    pub fn append(&self, item: &T) -> io::Result<()> {
        let mut line = serde_json::to_vec(&Versioned { version: VERSION, content: item })?;
        line.push(b'\n');
        if line.len() as u64 > self.limit {
            return Err(io::ErrorKind::FileTooLarge.into());
        }
        create_private_folder(&self.folder)?;
        let lock = private_file().write(true).open(&self.lock)?;
        lock.lock()?;
        if fs::metadata(&self.newer).is_ok_and(|file| file.len() + line.len() as u64 >= self.limit)
        {
            fs::rename(&self.newer, &self.older)?;
        }
        let mut file = private_file().read(true).append(true).open(&self.newer)?;
        if ends_in_half_a_line(&mut file) {
            line.insert(0, b'\n');
        }
        file.write_all(&line)
    }

    pub fn read(&self) -> io::Result<Batch<T>> {
        self.read_from(&mut Cursor::default())
    }

    /// The lines after `cursor`, which moves past them.
    pub fn read_from(&self, cursor: &mut Cursor) -> io::Result<Batch<T>> {
        let lock = unless_absent(File::open(&self.lock))?;
        lock.as_ref().map(File::lock_shared).transpose()?;
        let bytes = self.bytes_from(cursor)?;
        drop(lock);
        Ok(Self::parse(&bytes))
    }

    /// Reads without waiting for a writer, and so may miss the lines that are being written or moved.
    pub fn peek(&self) -> io::Result<Batch<T>> {
        Ok(Self::parse(&self.bytes_from(&mut Cursor::default())?))
    }

    fn parse(bytes: &[u8]) -> Batch<T> {
        let mut batch = Batch { items: Vec::new(), unreadable: 0 };
        for line in bytes.split(|byte| *byte == b'\n').filter(|line| !line.is_empty()) {
            match serde_json::from_slice(line) {
                Ok(Versioned { version: VERSION, content }) => batch.items.push(content),
                _ => batch.unreadable += 1,
            }
        }
        batch
    }

    pub(super) fn clear(&self) -> io::Result<()> {
        let lock = unless_absent(File::open(&self.lock))?;
        lock.as_ref().map(File::lock).transpose()?;
        unless_absent(fs::remove_file(&self.older))?;
        unless_absent(fs::remove_file(&self.newer)).map(drop)
    }

    fn bytes_from(&self, cursor: &mut Cursor) -> io::Result<Vec<u8>> {
        let mut files = Vec::new();
        for path in [&self.older, &self.newer] {
            let Some(file) = unless_absent(File::open(path))? else { continue };
            let mut head = Vec::new();
            (&file).take(HEAD_LENGTH).read_to_end(&mut head)?;
            // Later lines must not change it.
            head.truncate(head.iter().position(|byte| *byte == b'\n').unwrap_or(head.len()));
            files.push((file, head));
        }
        let reached = files.iter().position(|(_, head)| *head == cursor.head);
        let mut offset = reached.map_or(0, |_| cursor.offset);
        let mut bytes = Vec::new();
        for (mut file, head) in files.into_iter().skip(reached.unwrap_or(0)) {
            file.seek(SeekFrom::Start(offset))?;
            let length = file.take(self.limit).read_to_end(&mut bytes)?;
            bytes.push(b'\n');
            *cursor = Cursor { head, offset: offset + length as u64 };
            offset = 0;
        }
        Ok(bytes)
    }
}

/// A full disk leaves half a line, which must not spoil the next.
fn ends_in_half_a_line(file: &mut File) -> bool {
    let mut last = *b"\n";
    file.seek(SeekFrom::End(-1)).and_then(|_| file.read_exact(&mut last)).is_ok() && last != *b"\n"
}

fn unless_absent<T>(result: io::Result<T>) -> io::Result<Option<T>> {
    match result {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        other => other.map(Some),
    }
}

#[cfg(test)]
mod tests {
    use serde::Deserialize;

    use super::*;

    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    struct Note {
        writer: u32,
        number: u32,
    }

    #[test]
    fn writers_at_once_lose_only_the_oldest_lines_and_stay_within_the_limit() {
        let folder = tempfile::tempdir().unwrap();
        let ring = || Ring::<Note>::new(folder.path(), "notes", 4096);
        std::thread::scope(|scope| {
            for writer in 0..4 {
                scope.spawn(move || {
                    (0..200).for_each(|number| ring().append(&Note { writer, number }).unwrap())
                });
            }
        });
        let batch = ring().read().unwrap();
        assert_eq!(batch.unreadable, 0);
        assert!(batch.items.len() > 100);
        for writer in 0..4 {
            let own = batch.items.iter().filter(|note| note.writer == writer);
            assert!(own.rev().zip((0..200).rev()).all(|(note, number)| note.number == number));
        }
        for path in [ring().older, ring().newer] {
            assert!(fs::metadata(path).unwrap().len() <= 4096);
        }
    }

    #[test]
    fn a_cursor_gives_each_line_once_as_the_files_turn_over() {
        let folder = tempfile::tempdir().unwrap();
        let ring = Ring::<Note>::new(folder.path(), "notes", 512);
        let (mut cursor, mut seen) = (Cursor::default(), Vec::new());
        for number in 0..100 {
            ring.append(&Note { writer: 0, number }).unwrap();
            if number % 3 == 0 {
                seen.extend(ring.read_from(&mut cursor).unwrap().items.iter().map(|n| n.number));
            }
        }
        assert_eq!(seen, (0..100).collect::<Vec<_>>());
    }

    #[test]
    fn a_torn_line_or_another_version_costs_only_itself() {
        let folder = tempfile::tempdir().unwrap();
        let ring = Ring::<Note>::new(folder.path(), "notes", 512);
        fs::write(&ring.newer, "{\"version\":2,\"writer\":0,\"number\":0}\n{\"version\":1,\"wri")
            .unwrap();
        ring.append(&Note { writer: 1, number: 1 }).unwrap();
        let batch = ring.read().unwrap();
        assert_eq!((batch.items, batch.unreadable), (vec![Note { writer: 1, number: 1 }], 2));
    }
}

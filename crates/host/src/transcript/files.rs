//! Where transcripts and a session's other files are kept, and for how long.
//!
//! As in Claude Code, each project has a folder of transcripts, in which hooks may keep notes of
//! their own. `sessions/ID.jsonl`, where earlier releases wrote the transcript, is a hard link to
//! it. So a path that a hook has stored stays current, and every release sees that the session's
//! environment files in `sessions/ID` are still in use.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use hookrig_files::disk::{canonical, readable_entries};
use hookrig_files::environment::Places;
use hookrig_files::private::{create_private_folder, private_file};
use hookrig_files::text::{file_name, sha256};

/// As long as Claude Code keeps its own by default.
const KEPT_FOR: Duration = Duration::from_hours(30 * 24);
/// How much of a project's path the name of its folder keeps.
const NAME_LENGTH: usize = 120;

/// Holds a folder of sessions for each converted extension.
pub const CONVERTED_SESSIONS: &str = "converted";
/// Holds a folder of projects for each converted extension.
pub const CONVERTED_PROJECTS: &str = "converted-projects";

/// Holds a session's environment files, flags and long context.
pub fn session_dir(places: &Places, session_id: &str) -> PathBuf {
    places.sessions.join(file_name(session_id))
}

/// The transcript of a session that began in `start`, or of one of its subagents.
pub fn path(places: &Places, start: &Path, session_id: &str, agent_id: Option<&str>) -> PathBuf {
    let start = canonical(start);
    let name = file_name(&start.to_string_lossy());
    // The name alone would be the same for `a/b` and `a-b`.
    let hash = sha256(start.as_os_str().as_encoded_bytes());
    let project = format!("{}-{hash:.8}", &name[name.len().saturating_sub(NAME_LENGTH)..]);
    let folder = places.projects.join(project).join(file_name(session_id));
    match agent_id {
        None => folder.with_extension("jsonl"),
        Some(agent) => folder.join("subagents").join(format!("agent-{}.jsonl", file_name(agent))),
    }
}

/// Links a session's transcript, and those that an earlier release kept of its subagents, so that
/// each is found in both places. Hooks work without the links, so a failure is not reported.
pub(super) fn link(places: &Places, session_id: &str, transcript: &Path) {
    let folder = session_dir(places, session_id);
    let link = folder.with_extension("jsonl");
    let _ = (create_private_folder(&places.sessions), fs::remove_file(&link));
    if fs::hard_link(transcript, &link).is_err() {
        // An empty file still shows that the session has been in use.
        let _ = private_file().write(true).open(&link);
    }
    let subagents = transcript.with_extension("").join("subagents");
    for old in readable_entries(folder.join("subagents")) {
        let new = subagents.join(old.file_name().unwrap_or_default());
        let _ = create_private_folder(&subagents).and_then(|()| fs::hard_link(old, new));
    }
}

/// Removes the files of sessions that have long been idle. The agent's own files are the record.
pub fn prune(places: &Places) {
    let with_converted = |own: &str, converted: &str| {
        readable_entries(places.state.join(converted))
            .chain([places.state.join(own)])
            .flat_map(readable_entries)
    };
    let projects = with_converted("projects", CONVERTED_PROJECTS);
    let transcripts =
        projects.flat_map(readable_entries).filter(|entry| is_named_for_a_session(entry));
    for entry in with_converted("sessions", CONVERTED_SESSIONS).chain(transcripts) {
        let (folder, file) = (entry.with_extension(""), entry.with_extension("jsonl"));
        if is_old(&folder) && is_old(&file) {
            let _ = (fs::remove_file(file), fs::remove_dir_all(folder));
        }
    }
}

/// Whatever else lies in a project's folder is a hook's, and stays.
fn is_named_for_a_session(entry: &Path) -> bool {
    let name = entry.file_name().unwrap_or_default().to_string_lossy();
    let id = name.strip_suffix(".jsonl").unwrap_or(&name);
    id.len() == 36 && id.chars().all(|character| character == '-' || character.is_ascii_hexdigit())
}

fn is_old(path: &Path) -> bool {
    let modified = fs::metadata(path).and_then(|metadata| metadata.modified());
    modified.map_or(true, |time| time.elapsed().is_ok_and(|age| age > KEPT_FOR))
}

#[cfg(test)]
mod tests {
    use std::time::UNIX_EPOCH;

    use super::*;

    const ID: &str = "01a2adce-0000-7000-8000-0123456789ab";

    fn write(path: &Path, text: &str) {
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    fn age(path: &Path) {
        fs::File::open(path).unwrap().set_modified(UNIX_EPOCH).unwrap();
    }

    #[test]
    #[cfg_attr(windows, ignore = "it opens folders as files, to change their times")]
    fn a_session_of_an_earlier_release_keeps_its_files_until_it_has_been_idle() {
        let home = tempfile::tempdir().unwrap();
        let variables = [("HOME", home.path()), ("USERPROFILE", home.path())];
        let places = Places::new(&variables.into_iter().collect()).unwrap();
        let (old, start) = (session_dir(&places, ID), Path::new("/a/b"));
        write(&old.with_extension("jsonl"), "before");
        write(&old.join("env"), "export A=1");
        write(&old.join("subagents/agent-Worker.jsonl"), "work");
        let transcript = path(&places, start, ID, None);
        let notes = transcript.with_file_name("notes.jsonl");
        write(&transcript, "resumed");
        write(&notes, "a hook's");
        link(&places, ID, &transcript);
        write(&transcript, "resumed, and more");
        for path in [&old, &notes, &transcript.with_extension("")] {
            age(path);
        }

        prune(&places);
        let read = |path: PathBuf| fs::read_to_string(path).unwrap();
        assert_eq!(read(old.with_extension("jsonl")), "resumed, and more");
        assert_eq!(read(old.join("env")), "export A=1");
        assert_eq!(read(path(&places, start, ID, Some("Worker"))), "work");
        assert_ne!(path(&places, "/a-b".as_ref(), ID, None), transcript);
        assert!(transcript.starts_with(&places.state), "the pack tells hosts apart by this");

        age(&transcript);
        prune(&places);
        assert!(!old.exists() && !transcript.exists() && !transcript.with_extension("").exists());
        assert!(notes.exists());
    }
}

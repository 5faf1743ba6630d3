//! Paths in a hook's command that would lead nowhere once it is converted.

use std::path::Path;
use std::sync::Arc;

use hookrig_engine::handler::Action;
use hookrig_engine::hook::Hook;
use hookrig_engine::lint;

use super::report::{Declaration, Disposition, Place, Report, Severity, SourceKind, portable_path};
use super::source::{Source, inside};

const ROOT_SPELLINGS: [&str; 3] =
    ["${CLAUDE_PLUGIN_ROOT}", "$CLAUDE_PLUGIN_ROOT", "$env:CLAUDE_PLUGIN_ROOT"];
const HOME_SPELLINGS: [&str; 4] = ["~", "$HOME", "${HOME}", "\"$HOME\""];
/// What may end a path in a command line.
const ENDS: &str = " \t\r\n\"';|&()<>,:";
/// What the shell expands, so that the path is known only when the hook runs.
const EXPANDED: &str = "$`*?[{";
const LONGEST_PATH: usize = 4096;

pub fn check(hook: &Hook, source: &Source, home: &Path, report: &mut Report) {
    let Action::Command(command) = &hook.handler.action else { return };
    let place = &Place::of(&hook.location, &source.root);
    if command.text.split_whitespace().next() == Some("hookrig") {
        let message = "this command needs hookrig on each user's PATH";
        report.warn(
            "needs-hookrig",
            place,
            message,
            "Start the script with its interpreter instead",
        );
    }
    let block = |report: &mut Report, rule, message: &str, remedy: &str| {
        for declared in report.declarations.iter_mut().filter(|it| declares(it, hook, place)) {
            declared.disposition = Disposition::Unsupported;
            declared.reason = Some(message.to_owned());
        }
        report.add_problem(Severity::Blocking, rule, place, message, remedy);
    };
    for text in std::iter::once(&command.text).chain(command.args.iter().flatten()) {
        let remedy = "Write ${CLAUDE_PLUGIN_ROOT} for it, and select the file with --include";
        let names_root =
            |root: &Path| root.parent().is_some() && names(text, &root.to_string_lossy());
        let names_in_home = |folder: &Path| names_from_home(text, folder, home);
        if names_root(&source.root) || names_root(&source.typed_root) {
            let message = "this command names the source root, which the extension must outlive";
            block(report, "embedded-root", message, remedy);
        } else if names_in_home(&source.typed_root) || names_in_home(&home.join(".claude")) {
            let message = "this command runs a file of the home folder, which each user must have";
            report.warn("home-path", place, message, remedy);
        } else if source.kind == SourceKind::Settings && names_project_file(text) {
            let message = "this command uses a file of whichever project is open, not a copy";
            let remedy = "To ship it, use ${CLAUDE_PLUGIN_ROOT} with --source-root and --include";
            report.warn("project-path", place, message, remedy);
        }
        for readings in references(text) {
            if let Some((message, remedy)) = uncopied(&readings, source, report) {
                block(report, "missing-resource", &message, &remedy);
            }
        }
    }
}

/// Whether this entry of the report stands for the hook, which is at `place`.
fn declares(entry: &Declaration, hook: &Hook, place: &Place) -> bool {
    entry.place == *place && entry.summary == hook.handler.action.summary()
}

/// Repeats what lint finds in the commands. The extension would fail as the source does, so these
/// are warnings. A hook that [`check`] has blocked has had its fault named.
pub fn warn_of_scripts(hooks: &[Arc<Hook>], root: &Path, report: &mut Report) {
    let is_converted = |hook: &&Hook| {
        let place = Place::of(&hook.location, root);
        let mut own = report.declarations.iter().filter(|it| declares(it, hook, &place));
        own.all(|it| it.disposition != Disposition::Unsupported)
    };
    for finding in lint::portable_faults(hooks.iter().map(Arc::as_ref).filter(is_converted), root) {
        let place = Place::of(&finding.location, root);
        report.warn(finding.rule, &place, &finding.message, &finding.remedy);
    }
}

/// Whether `folder` stands in `text` as a whole path, or as the start of one.
fn names(text: &str, folder: &str) -> bool {
    let is_of_a_name = |c: char| c.is_alphanumeric() || "._-".contains(c);
    let text = text.replace("\\ ", " ");
    text.match_indices(folder).any(|(at, _)| {
        let before = text[..at].strip_suffix(":-").unwrap_or(&text[..at]);
        let after_a_variable = before.ends_with(['}', '~']);
        let is_whole = before.len() < at || !(after_a_variable || before.ends_with(is_of_a_name));
        is_whole && !text[at + folder.len()..].starts_with(is_of_a_name)
    })
}

fn names_from_home(text: &str, root: &Path, home: &Path) -> bool {
    root.strip_prefix(home).is_ok_and(|below| {
        HOME_SPELLINGS.iter().any(|home| text.contains(&format!("{home}/{}", portable_path(below))))
    })
}

fn names_project_file(text: &str) -> bool {
    let mut after = text.split("CLAUDE_PROJECT_DIR").skip(1);
    after.any(|rest| rest.trim_start_matches(['}', '"']).starts_with('/'))
}

/// Each literal path below the plugin root, with the ways to read it, shortest first.
///
/// Commands nest quotes (`sh -c "node $CLAUDE_PLUGIN_ROOT/a b"`), so the text alone cannot tell
/// whether a space ends a path. The files do.
fn references(text: &str) -> Vec<Vec<String>> {
    let found = ROOT_SPELLINGS.iter().flat_map(|root| text.match_indices(root));
    // What a command writes to need not exist.
    let read = found.filter(|(at, _)| !text[..*at].trim_end_matches([' ', '"']).ends_with('>'));
    let tails = read.map(|(at, root)| text[at + root.len()..].trim_start_matches(['"', '\'']));
    let paths = tails.filter_map(|tail| tail.strip_prefix('/'));
    paths.map(readings).filter(|readings| !readings.is_empty()).collect()
}

fn readings(tail: &str) -> Vec<String> {
    let (mut readings, mut path) = (Vec::new(), String::new());
    let mut characters = tail.trim_start_matches(['"', '\'']).chars().take(LONGEST_PATH).peekable();
    while let Some(character) = characters.next() {
        match character {
            '\\' if characters.peek() == Some(&'"') => {}
            '\\' => path.extend(characters.next()),
            _ if EXPANDED.contains(character) => return readings,
            '"' if characters.peek().is_some_and(|next| EXPANDED.contains(*next)) => {
                return readings;
            }
            _ => {
                readings.extend(ENDS.contains(character).then(|| path.clone()));
                path.push(character);
            }
        }
    }
    readings.push(path);
    readings
}

/// The cause and the remedy, if the file that a reference means is not copied.
fn uncopied(readings: &[String], source: &Source, report: &Report) -> Option<(String, String)> {
    let exists = |path: &&String| {
        inside(Path::new(path))
            .is_some_and(|path| source.root.join(path).symlink_metadata().is_ok())
    };
    let written = readings.iter().rfind(exists).or(readings.first())?;
    let fault = |why: &str, remedy: &str| {
        Some((format!("this command needs {written}, which {why}"), remedy.to_owned()))
    };
    let Some(path) = inside(Path::new(written.trim_start_matches('/'))) else {
        return fault("is outside the source root", "Move the file into the source");
    };
    let mut listed = report.resources.iter().rev();
    let nearest = listed.find(|resource| path.starts_with(&resource.path));
    match nearest.map(|resource| (resource, Path::new(&resource.path) == path)) {
        _ if path.as_os_str().is_empty() => None,
        Some((resource, true)) if resource.disposition == Disposition::Copied => None,
        Some((resource, _)) if resource.disposition == Disposition::Unsupported => {
            fault("is a symlink or a special file, or behind one", "Put a real file in its place")
        }
        Some((resource, _)) if resource.disposition == Disposition::Excluded => fault(
            &format!("is excluded as {}", resource.reason.unwrap_or_default()),
            "Do without it, or name it with --include if it is a manifest or a cache",
        ),
        _ if exists(&written) => fault(
            "is not selected",
            &format!("Pass --include {}", hookrig_rules::shell::quote(&portable_path(&path))),
        ),
        _ if source.kind == SourceKind::Settings => fault(
            "is not in the source root",
            "Name the folder that holds it with --source-root, or convert the plugin's folder",
        ),
        _ => fault("is not in the source root", "Add the file, or mend the path"),
    }
}

//! The pattern of a path rule, such as the `src/**` of `Edit(src/**)`, in gitignore's syntax.

use std::borrow::Cow;
use std::ffi::OsStr;
use std::path::{Component, Path, PathBuf, Prefix};
use std::sync::LazyLock;

use hookrig_files::disk::{real_path, tidy};
use hookrig_files::environment::Environment;
use hookrig_files::spelling::{drive_from_own_share, drive_from_shell_path, split_drive};
use ignore::gitignore::{Gitignore, GitignoreBuilder};

use crate::wildcard::wildcard_matches;

/// How many links in a row are followed to a file that does not exist.
const LINK_LIMIT: u8 = 8;
/// No system opens a longer one, and each of its parts would cost a level of recursion.
const LONGEST_PATH: usize = 4096;

/// How `{a,b}` is read.
#[derive(Clone, Copy, Debug)]
pub enum Braces {
    /// As plain text, which is what Claude Code does.
    Literal,
    /// As a list of alternatives, which is what the rule's author probably meant.
    Alternatives,
}

/// A compiled pattern, which can be tried on many paths cheaply.
#[derive(Debug)]
pub struct PathPattern {
    text: String,
    glob: Result<Gitignore, ignore::Error>,
    /// The folder that the pattern is relative to, as given and with its links resolved.
    base: PathBuf,
    real_base: PathBuf,
    /// The pattern's leading names that hold no wildcard, and the real path that they lead to. A
    /// rule that is written through a link covers the files under both of their names.
    prefix: PathBuf,
    real_prefix: PathBuf,
    /// The longest run of plain text in one of the pattern's names, in lower case.
    longest_name: String,
    has_link_in_prefix: bool,
}

/// A file whose links have been followed once, so that many patterns can be tried on it.
pub(crate) struct ResolvedPath {
    /// As it was written, without its `..` steps.
    written: PathBuf,
    real: PathBuf,
    /// Both paths in lower case.
    lowered: String,
}

impl ResolvedPath {
    pub fn new(path: &Path) -> Self {
        // A `..` after a folder that does not exist yet is left in the first result.
        let (written, mut real) = (tidy(path), without_links(path, LINK_LIMIT));
        if real.components().any(|part| part == Component::ParentDir) {
            real = without_links(&tidy(&real), LINK_LIMIT);
        }
        let lowered = format!("{}\n{}", written.display(), real.display()).to_ascii_lowercase();
        Self { written, real, lowered }
    }

    /// Whether it is in a folder whose files git or an agent runs, or takes its settings from.
    pub fn is_protected(&self, project: &Path) -> bool {
        let path = self.real.strip_prefix(Self::new(project).real).unwrap_or(&self.real);
        let is_protected = |name: &OsStr| {
            [".git", ".husky", ".claude", ".omp", ".pi"]
                .iter()
                .any(|it| name.eq_ignore_ascii_case(it))
        };
        path.iter().any(is_protected)
    }

    pub fn is_below(&self, folder: &Self) -> bool {
        self.real.starts_with(&folder.real)
    }
}

impl PathPattern {
    /// A pattern that starts with `//` is relative to the root, one with `~/` to `home`, and any
    /// other to `project`. On Windows the drives are the root's folders, as in `//c/Users`.
    pub fn new(text: &str, home: &Path, project: &Path, braces: Braces) -> Self {
        let root = Path::new("/");
        let with_drive = split_drive(text.trim_start_matches('/')).filter(|_| cfg!(windows));
        let respelled =
            with_drive.map(|(drive, rest)| format!("//{drive}/{}", rest.replace('\\', "/")));
        let text = respelled.as_deref().unwrap_or(text);
        let (base, line) = match text.get(..2) {
            Some("//") => (root, &text[1..]),
            Some("~/") => (home, &text[1..]),
            _ => (project, text.trim_start_matches("./")),
        };
        let (wildcards, glob) = match braces {
            Braces::Literal => ("*?[\\", line.replace('{', "[{]").replace('}', "[}]")),
            Braces::Alternatives => ("*?[\\{", line.to_owned()),
        };
        let is_plain = |name: &&str| !name.contains(|c| wildcards.contains(c));
        let prefix: PathBuf = line.split('/').take_while(is_plain).collect();
        let mut builder = GitignoreBuilder::new("");
        let real_base = if base == root { root.into() } else { without_links(base, LINK_LIMIT) };
        // A rule for `//localhost/c$/a` is one for `C:\a` too.
        let as_share = PathBuf::from(format!("//{}", prefix.display()));
        let folder = match without_own_share(&as_share) {
            Cow::Owned(on_drive) if base == root => on_drive,
            _ => from_posix(&base.join(&prefix)),
        };
        let real_prefix =
            if folder.is_absolute() { without_links(&folder, LINK_LIMIT) } else { folder };
        let plain = line.split(['[', '\\', '{']).next().unwrap_or(line);
        let longest = plain.split(['/', '*', '?', ' ']).max_by_key(|name| name.len());
        Self {
            longest_name: longest.unwrap_or_default().to_ascii_lowercase(),
            has_link_in_prefix: posix(&real_prefix) != posix(&real_base.join(&prefix)),
            text: text.to_owned(),
            glob: builder.case_insensitive(true).and_then(|it| it.add_line(None, &glob)?.build()),
            base: base.to_owned(),
            real_base,
            real_prefix,
            prefix,
        }
    }

    /// What is wrong with the pattern. A malformed one could cover any path below its base.
    pub fn error(&self) -> Option<&ignore::Error> {
        self.glob.as_ref().err()
    }

    /// Whether the pattern matches a file, either as it is written or with its links resolved.
    pub(crate) fn could_cover(&self, path: &Path) -> bool {
        let real = without_links(path, LINK_LIMIT);
        // Outside the project, Claude Code takes the pattern for a wildcard on the whole path.
        let matches_outside = |path: &Path, base: &Path| {
            let whole = posix(path)
                .to_string_lossy()
                .to_lowercase()
                .replace(std::path::MAIN_SEPARATOR, "/");
            below(base, path).is_none() && wildcard_matches(&self.text.to_lowercase(), &whole)
        };
        matches_outside(path, &self.base)
            || matches_outside(&real, &self.real_base)
            || self.matches_below(&self.base, Path::new(""), path, false)
            || self.matches_resolved(&real, false)
    }

    pub(crate) fn longest_name(&self) -> &str {
        &self.longest_name
    }

    /// Whether the pattern matches a file or folder below its base, by either of its paths.
    pub(crate) fn matches_either(&self, path: &ResolvedPath) -> bool {
        // Most patterns are ruled out by their text, which costs far less than their glob.
        if !self.has_link_in_prefix && !path.lowered.contains(&self.longest_name) {
            return false;
        }
        let is_folder = self.text.ends_with('/') && path.real.is_dir();
        self.matches_below(&self.base, Path::new(""), &path.written, is_folder)
            || self.matches_resolved(&path.real, is_folder)
    }

    /// Whether the pattern matches a file by both of its paths.
    pub(crate) fn matches_both(&self, path: &ResolvedPath) -> bool {
        let matches = |base, path| self.matches_exactly_below(base, path);
        path.lowered.contains(&self.longest_name)
            && (matches(&self.base, &path.written) || matches(&self.real_base, &path.written))
            && matches(&self.real_base, &path.real)
    }

    /// Whether the pattern matches a path whose links the caller has resolved. Reads no file.
    pub fn matches_resolved(&self, path: &Path, is_folder: bool) -> bool {
        let path = &without_own_share(path);
        self.matches_below(&self.real_base, Path::new(""), path, is_folder)
            || self.matches_below(&self.real_prefix, &self.prefix, path, is_folder)
    }

    /// Whether the pattern could match a file below `folder`, even one that no longer exists.
    pub fn could_match_below(&self, folder: &Path) -> bool {
        let lowered = |path: &Path| PathBuf::from(posix(path).to_string_lossy().to_lowercase());
        // A pattern with no inner slash matches at any depth.
        let is_anchored = self.text.trim_start_matches("./").trim_end_matches('/').contains('/');
        let top = self.real_base.join(if is_anchored { &self.prefix } else { Path::new("") });
        let folder = lowered(&without_own_share(folder));
        let tops = [lowered(&top), lowered(&self.real_prefix)];
        tops.iter().any(|top| top.starts_with(&folder) || folder.starts_with(top))
    }

    /// For an allow rule, a folder whose name differs in case may be another folder.
    fn matches_exactly_below(&self, folder: &Path, path: &Path) -> bool {
        let matches = |path: &Path| {
            posix(path).starts_with(posix(folder))
                && self.matches_below(folder, Path::new(""), path, false)
        };
        // On macOS, `/tmp`, `/var` and `/etc` are the system's own links into `/private`.
        let matches_link = |rest| matches(&Path::new("/").join(rest));
        matches(path)
            || (cfg!(target_os = "macos") && path.strip_prefix("/private").is_ok_and(matches_link))
    }

    /// Tries the glob on `path`, with `name` in place of the leading `folder`.
    fn matches_below(&self, folder: &Path, name: &Path, path: &Path, is_folder: bool) -> bool {
        let Some(rest) = below(folder, path) else { return false };
        // A glob matches text, so this also drops `.` and doubled slashes.
        let relative: PathBuf = name.iter().chain(&rest).collect();
        let Ok(glob) = &self.glob else { return true };
        glob.matched_path_or_any_parents(relative, is_folder).is_ignore()
    }
}

/// The part of `path` below `folder`. Case is ignored, as it is by the disks of macOS and Windows,
/// and by Windows' drives under WSL, where even a real path keeps the case in which it was written.
fn below(folder: &Path, path: &Path) -> Option<PathBuf> {
    let (folder, path) = (posix(folder), posix(path));
    let lowered = |part: Component<'_>| part.as_os_str().to_string_lossy().to_lowercase();
    let mut rest = path.components();
    let is_next =
        |part| rest.next().is_some_and(|own| own == part || lowered(own) == lowered(part));
    folder.components().all(is_next).then(|| rest.as_path().to_owned())
}

/// A path as rules write it: on Windows, `/c/a` for `C:\a` and `/server/share/a` for a share.
fn posix(path: &Path) -> Cow<'_, Path> {
    let mut parts = path.components();
    let Some(Component::Prefix(prefix)) = parts.next() else { return path.into() };
    let top: PathBuf = match prefix.kind() {
        Prefix::Disk(letter) | Prefix::VerbatimDisk(letter) => {
            char::from(letter.to_ascii_lowercase()).to_string().into()
        }
        Prefix::UNC(server, share) | Prefix::VerbatimUNC(server, share) => {
            Path::new(server).join(share)
        }
        _ => return path.into(),
    };
    let mut whole = Path::new("/").join(top);
    whole.extend(parts.filter(|part| *part != Component::RootDir));
    whole.into()
}

/// The file that a rule or Git Bash means by a path: on Windows, `C:\a` for `/c/a`.
pub(crate) fn from_posix(path: &Path) -> PathBuf {
    let on_drive = |text: &str| drive_from_shell_path(&text.replace('\\', "/"));
    let text = path.to_str().filter(|_| cfg!(windows));
    text.and_then(on_drive).map_or_else(|| path.to_owned(), PathBuf::from)
}

/// On Windows, `C:\a` for `\\localhost\c$\a`. The system does not resolve that, as it does a link.
fn without_own_share(path: &Path) -> Cow<'_, Path> {
    static ENVIRONMENT: LazyLock<Environment> = LazyLock::new(Environment::of_this_process);
    let on_drive = cfg!(windows).then(|| drive_from_own_share(path.to_str()?, &ENVIRONMENT));
    on_drive.flatten().map_or(path.into(), |it| PathBuf::from(it).into())
}

/// The real path of a file that need not exist yet.
fn without_links(path: &Path, links_left: u8) -> PathBuf {
    if path.as_os_str().len() > LONGEST_PATH {
        return path.to_owned();
    }
    let path = &*without_own_share(path);
    let real = real_path(path).unwrap_or_else(|_| {
        let (Some(parent), Some(name)) = (path.parent(), path.file_name()) else {
            return path.to_owned();
        };
        match path.read_link() {
            Ok(target) if links_left > 0 => without_links(&parent.join(target), links_left - 1),
            _ => without_links(parent, links_left).join(name),
        }
    });
    // macOS shows `/Users` and its neighbours in this folder too, by a kind of link that stays.
    match real.strip_prefix("/System/Volumes/Data") {
        Ok(rest) if cfg!(target_os = "macos") => Path::new("/").join(rest),
        // A link or a mapped drive may have led to a share.
        _ => without_own_share(&real).into_owned(),
    }
}

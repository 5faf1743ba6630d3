//! The file that OMP means by a path as the model wrote it.
//!
//! OMP forgives many spellings. Each that is not undone here would be a way around a guard.

use std::path::{Component, Path, PathBuf, is_separator};

use hookrig_files::disk::{canonical, tidy};
use hookrig_files::spelling::{
    System, drive_from_mount, mount_from_drive, path_of_file_url, split_drive, without_long_prefix,
};
use hookrig_host::tools::input::with_plain_spaces;

use super::CallContext;
use crate::wire::OmpRequest;

/// The scheme, in lower case, and the rest of a URL.
pub fn split_scheme(text: &str) -> Option<(String, &str)> {
    let (scheme, rest) = text.split_once("://")?;
    // One letter is a drive.
    let is_scheme = scheme.len() > 1
        && scheme.starts_with(|c: char| c.is_ascii_alphabetic())
        && scheme.chars().all(|c| c.is_ascii_alphanumeric() || "+.-".contains(c));
    is_scheme.then(|| (scheme.to_ascii_lowercase(), rest))
}

/// Whether this names something other than a local file.
pub fn is_opaque(text: &str) -> bool {
    split_scheme(text).is_some_and(|(scheme, _)| scheme != "file")
}

/// The path inside a hashline header, `[a.txt#1A2B]`, which OMP takes for the path itself.
pub fn without_header(text: &str) -> &str {
    let Some(inner) = text.trim_end().strip_prefix('[').and_then(|rest| rest.strip_suffix(']'))
    else {
        return text;
    };
    let is_tag = |tag: &str| tag.len() == 4 && tag.chars().all(|c| c.is_ascii_hexdigit());
    let path =
        inner.rsplit_once('#').filter(|(_, tag)| is_tag(tag)).map_or(inner, |(path, _)| path);
    if path.is_empty() || path.contains('#') { text } else { path }
}

/// The absolute, tidy path; or an internal URL as it is.
pub fn resolve(text: &str, context: CallContext<'_>) -> PathBuf {
    if is_opaque(text) {
        return text.into();
    }
    let text = respelled(text, System::current());
    match text.strip_prefix('~') {
        Some(rest) if rest.starts_with(is_separator) => {
            as_the_system_walks(&context.home.join(rest.trim_start_matches(is_separator)))
        }
        Some(rest) => tidy(&context.home.join(rest)),
        None if text.chars().all(|c| c == '/') => context.cwd.to_owned(),
        None if Path::new(&text).is_absolute() => as_the_system_walks(text.as_ref()),
        None => tidy(&context.cwd.join(text)),
    }
}

/// The path as OMP reads it on a system, before it looks at the folders.
fn respelled(text: &str, system: System) -> String {
    let starts_a_path = |rest: &&str| {
        ["/", "\\", "~", "./", ".\\", "../", "..\\"].iter().any(|start| rest.starts_with(start))
            || matches!(rest.as_bytes(), [letter, b':', ..] if letter.is_ascii_alphabetic())
    };
    let text = text.strip_prefix(':').filter(starts_a_path).unwrap_or(text);
    let is_rooted = |rest: &&str| {
        rest.starts_with(['/', '\\'])
            || *rest == "~"
            || rest.starts_with("~/")
            || split_drive(rest).is_some()
    };
    let text = text.strip_prefix('@').filter(is_rooted).unwrap_or(text);
    let text = with_plain_spaces(text);
    if let Some((_, address)) = split_scheme(&text) {
        // A URL's `..` steps are taken before any link is followed.
        return tidy(path_of_file_url(address, system).as_ref()).to_string_lossy().into_owned();
    }
    let other = match system {
        System::Unix => None,
        System::Wsl => mount_from_drive(text.trim()).map(|path| format!("/mnt{path}")),
        System::Windows => without_long_prefix(&text).or_else(|| {
            let is_mounted = text.get(..5).is_some_and(|it| it.eq_ignore_ascii_case("/mnt/"));
            drive_from_mount(&text[if is_mounted { 4 } else { 0 }..], &["/"])
        }),
    };
    other.unwrap_or(text)
}

/// OMP hands an absolute path to the system untidied, and there `link/..` is the folder above the
/// link's target.
fn as_the_system_walks(path: &Path) -> PathBuf {
    path.components().fold(PathBuf::new(), |walked, step| match step {
        Component::ParentDir if walked.is_symlink() => tidy(&canonical(&walked).join(step)),
        Component::ParentDir => tidy(&walked.join(step)),
        _ => walked.join(step),
    })
}

/// The archive or database that a path such as `a.zip:member` or `a.png?q=…` goes into.
pub fn container(text: &str, context: CallContext<'_>) -> Option<PathBuf> {
    let cuts = text.match_indices([':', '?']).take(16);
    cuts.map(|(at, _)| resolve(&text[..at], context)).find(|path| path.is_file())
}

/// The file that OMP falls back on for this path, or for the name of its archive.
pub fn locate(text: &str, context: CallContext<'_>) -> Option<PathBuf> {
    let find = |written: &str| {
        let (path, written) = (resolve(written, context), written.to_owned());
        let found = context.ask(OmpRequest::Locate { written, path }).ok()?;
        found.as_str().map(PathBuf::from)
    };
    find(text).or_else(|| find(text.split_once([':', '?'])?.0))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    #[cfg_attr(windows, ignore = "its /h would be a drive")]
    fn every_spelling_that_omp_forgives_gives_the_same_file() {
        let context = CallContext {
            cwd: "/h/p".as_ref(),
            home: "/h".as_ref(),
            configuration: None,
            ask_host: &|_| unreachable!(),
        };
        for spelling in [
            "a b",
            "./x/../a b",
            "/h/p/a b",
            "~/p/a b",
            "~p/a b",
            "@/h/p/a b",
            ":./a b",
            "a\u{a0}b",
            "file:///h/p/a%20b",
            "FILE://localhost/h/p/a b",
            "file://LOCALHOST/h\\p/x/%2e%2e/a\t b ",
            "[a b#1A2B]",
            "[a b]",
        ] {
            assert_eq!(
                resolve(without_header(spelling), context),
                Path::new("/h/p/a b"),
                "{spelling}"
            );
        }
        assert_eq!(resolve("local://plan.md", context), Path::new("local://plan.md"));
    }

    #[test]
    fn drives_are_read_as_omp_reads_them_on_each_system() {
        for (system, written, wanted) in [
            (System::Windows, "/c/proj/a.txt", "C:/proj/a.txt"),
            (System::Windows, "/Mnt/c/proj/a.txt", "C:/proj/a.txt"),
            (System::Windows, "file:///C:/proj/a%20b", "C:/proj/a b"),
            (System::Windows, r"\\?\C:\proj\a.txt", "C:/proj/a.txt"),
            (System::Windows, r"@C:\proj\a.txt", "C:/proj/a.txt"),
            (System::Windows, r":..\a.txt", "../a.txt"),
            (System::Wsl, r"C:\app\key", "/mnt/c/app/key"),
            (System::Wsl, r" c://app/x/../key ", "/mnt/c/app/key"),
            (System::Wsl, r":C:\..\app", "/mnt/c/app"),
            (System::Wsl, "/c/app", "/c/app"),
            (System::Unix, "C:/app", "C:/app"),
        ] {
            assert_eq!(respelled(written, system).replace('\\', "/"), wanted, "{written}");
        }
    }
}

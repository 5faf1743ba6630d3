//! The file that pi takes for a path as the model wrote it.

use std::path::PathBuf;

use hookrig_files::disk::tidy;
use hookrig_files::spelling::{System, drive_from_shell_path, path_of_file_url};
use hookrig_host::tools::CallContext;
use hookrig_host::tools::input::with_plain_spaces;

use crate::wire::PiRequest;

/// pi takes `@a`, `~/a` and `file:///a`, and reads every unusual space as a plain one.
pub fn resolve(written: &str, context: CallContext<'_>) -> PathBuf {
    let spaced = with_plain_spaces(written);
    let path = spaced.strip_prefix('@').unwrap_or(&spaced);
    let in_home = path
        .strip_prefix('~')
        .filter(|rest| rest.is_empty() || rest.starts_with(std::path::is_separator));
    // On Windows, pi takes `/c/a`, `/mnt/c/a` and `/cygdrive/c/a` for `C:\a`.
    let on_drive = drive_from_shell_path(path).filter(|_| cfg!(windows));
    tidy(&match (in_home, path.strip_prefix("file://")) {
        (Some(rest), _) => context.home.join(rest.trim_start_matches(std::path::is_separator)),
        (_, Some(address)) => path_of_file_url(address, System::current()).into(),
        _ => context.cwd.join(on_drive.as_deref().unwrap_or(path)),
    })
}

/// The same for `read`, which also tries the ways in which macOS spells a name.
pub fn resolve_read(written: &str, context: CallContext<'_>) -> PathBuf {
    let path = resolve(written, context);
    let may_be_respelt = |c: char| !c.is_ascii() || matches!(c, ' ' | '\'');
    if !path.to_string_lossy().contains(may_be_respelt) || path.exists() {
        return path;
    }
    let found = context.ask(PiRequest::Locate { path: path.clone() }).unwrap_or_default();
    found.as_str().map_or(path, PathBuf::from)
}

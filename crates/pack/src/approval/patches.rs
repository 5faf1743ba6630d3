//! Whether git's patches keep clear of the files that a Read rule covers.
//!
//! A patch holds files that the command does not name, and deleted ones too, so no walk of the
//! working tree can prove this. It takes a place in which no rule could match.

use super::files::Files;
use super::flags::Parsed;

/// The operands have already passed as paths. `prints_lines` is false for a list of names.
pub(super) fn respect_read_rules(
    parsed: &Parsed<'_>,
    prints_lines: bool,
    files: &Files<'_>,
) -> bool {
    if !files.settings.may_restrict_below(files.root) {
        return true;
    }
    let operands = parsed.paths(0);
    let (paths, revisions): (Vec<&str>, Vec<&str>) = match parsed.before_separator {
        Some(count) => (parsed.paths(count), operands.into_iter().take(count).collect()),
        // Git refuses a word that is both.
        None => operands.into_iter().partition(|operand| files.cwd.join(operand).exists()),
    };
    let is_clear = |path: &&str| {
        files.confined(path).is_some_and(|real| {
            // Git does not follow a link, so what it prints is under the name as written.
            let places = [files.cwd.join(path), real];
            places.iter().all(|place| place.is_file() || !files.settings.may_restrict_below(place))
        })
    };
    // `--follow` leads to a file's earlier names.
    let is_limited = !paths.is_empty() && paths.iter().all(is_clear) && !parsed.has("--follow");
    !revisions.into_iter().any(may_be_no_commit) && (is_limited || !prints_lines)
}

/// Whether every operand is `REVISION:PATH`, of which `git show` prints that file or its listing.
pub(super) fn names_files_alone(parsed: &Parsed<'_>) -> bool {
    let operands = parsed.paths(0);
    parsed.before_separator.is_none()
        && !operands.is_empty()
        && operands.iter().all(|operand| operand.contains(':') && !operand.contains('{'))
}

/// A hash or `REVISION:PATH` may be a file's contents or a subfolder, whatever paths follow it.
fn may_be_no_commit(revision: &str) -> bool {
    let is_hash = |name: &str| name.len() >= 4 && name.bytes().all(|byte| byte.is_ascii_hexdigit());
    revision.contains(':') || revision.split(['.', '^']).any(is_hash)
}

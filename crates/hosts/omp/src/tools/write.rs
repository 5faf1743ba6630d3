//! Write.

use std::path::{Path, PathBuf};

use serde_json::json;

use super::{CallContext, Input, View, object, paths, required, text};

/// The endings of the archives that OMP writes into, and makes if need be.
const ARCHIVES: &str = "zip jar war ear apk whl ipa xpi vsix nupkg cbz tar tgz gz tzst zst asar";
const DATABASES: &str = "db db3 sqlite sqlite3";

pub fn view(input: &Input, context: CallContext<'_>) -> View {
    let written = paths::without_header(text(input, "path"));
    let literal = paths::resolve(written, context);
    let container = if literal.exists() { None } else { container(written, context) };
    View::new("Write", input, json!({"file_path": container.unwrap_or(literal)}))
}

/// The archive or database that a path such as `a.zip:member` goes into.
fn container(written: &str, context: CallContext<'_>) -> Option<PathBuf> {
    let ends_in = |file: &Path, endings: &str| {
        let ending = file.extension().unwrap_or_default();
        endings.split(' ').any(|known| ending.eq_ignore_ascii_case(known))
    };
    // `..` after the colon leads back out.
    let cuts = written
        .match_indices(':')
        .take(16)
        .filter(|(at, _)| !written[*at..].split([':', '/']).any(|part| part == ".."));
    let mut files = cuts.map(|(at, _)| paths::resolve(&written[..at], context));
    files.find(|file| ends_in(file, ARCHIVES) || (ends_in(file, DATABASES) && file.is_file()))
}

pub fn rewrite(own: &Input, view: &View, updated: &Input) -> Result<Input, String> {
    let path = required(updated, "file_path")?;
    // The model's spelling may lead into an archive or a database.
    let path = if path == text(&view.input, "file_path") { text(own, "path") } else { path };
    Ok(object(json!({"path": path, "content": required(updated, "content")?})))
}

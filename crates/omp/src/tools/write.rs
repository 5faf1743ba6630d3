//! Write.

use std::path::PathBuf;

use serde_json::{Value, json};

use super::change::{self, FileChange};
use super::{Input, Surroundings, View, object, paths, required, text};

/// The endings of the archives and databases that OMP writes into.
const CONTAINERS: &str = "zip jar war ear apk whl ipa xpi vsix nupkg cbz tar tgz gz tzst zst asar \
                          db db3 sqlite sqlite3";

pub fn view(input: &Input, surroundings: Surroundings<'_>) -> View {
    let written = paths::without_header(text(input, "path"));
    let literal = paths::resolve(written, surroundings);
    let container = if literal.exists() { None } else { paths::container(written, surroundings) };
    let is_entered = |file: &PathBuf| {
        let ending = file.extension().unwrap_or_default();
        CONTAINERS.split(' ').any(|known| ending.eq_ignore_ascii_case(known))
            && literal
                .as_os_str()
                .as_encoded_bytes()
                .starts_with(file.as_os_str().as_encoded_bytes())
    };
    let container = container.filter(is_entered);
    View::new("Write", input, json!({"file_path": container.unwrap_or(literal)}))
}

/// OMP does not say what a write replaced, so it is read beforehand.
pub fn note_original(view: &View) -> FileChange {
    let path = PathBuf::from(text(&view.input, "file_path"));
    FileChange { before: change::on_disk(&path), path, after: None, guessed: false }
}

pub fn rewrite(own: &Input, view: &View, updated: &Input) -> Result<Input, String> {
    let path = required(updated, "file_path")?;
    // The model's spelling may lead into an archive or a database.
    let path = if path == text(&view.input, "file_path") { text(own, "path") } else { path };
    Ok(object(json!({"path": path, "content": required(updated, "content")?})))
}

pub fn response(view: &View, noted: Option<&FileChange>) -> Value {
    let (original, content) =
        (noted.and_then(|noted| noted.before.as_deref()), text(&view.input, "content"));
    json!({
        "type": if original.is_some() { "update" } else { "create" },
        "filePath": view.input["file_path"],
        "content": content,
        "structuredPatch": original.map(|original| change::structured_patch(original, content)).unwrap_or_default(),
        "originalFile": original,
        "userModified": false,
    })
}

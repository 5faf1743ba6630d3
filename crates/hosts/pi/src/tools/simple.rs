//! The tools whose one call is one of Claude Code's: all but `edit`.

use std::path::Path;

use hookrig_files::disk::canonical;
use hookrig_host::tools::input::{Input, millis, required, seconds, text, with_own};
use hookrig_host::tools::{CallContext, View};
use serde_json::{Value, json};

use super::paths;
use super::table::{Kind, Row};

/// The view of a call, if Claude Code has such a tool.
pub fn view(row: &Row, input: &Input, context: CallContext<'_>) -> Option<View> {
    let (name, path) = (row.shown_as.first()?, text(input, "path"));
    let searched = || searched_path(path, context);
    let claude = match row.kind {
        Kind::Shell => json!({"timeout": millis(input)}),
        Kind::Read => return Some(read_view(input, context)),
        Kind::Write => json!({"file_path": paths::resolve(path, context)}),
        Kind::Grep => json!({
            "path": searched(), "-i": input.get("ignoreCase"), "-C": input.get("context"),
            "head_limit": input.get("limit"), "output_mode": "content",
        }),
        Kind::Find => json!({"path": searched()}),
        Kind::List => json!({"pattern": "*", "path": searched()}),
        Kind::Edit | Kind::Plain => json!({}),
    };
    let mut view = View::new(name, input, claude);
    view.second_form =
        row.shown_as.get(1).map(|name| View::new(name, &view.input, json!({})).into());
    Some(view)
}

/// A plain relative path stays as the model wrote it, as it does in Claude Code.
fn searched_path(written: &str, context: CallContext<'_>) -> Option<String> {
    let path = Some(written).filter(|it| !it.is_empty()).map(|it| paths::resolve(it, context))?;
    let is_plain = path == context.cwd.join(written);
    Some(if is_plain { written.to_owned() } else { path.to_string_lossy().into_owned() })
}

fn read_view(input: &Input, context: CallContext<'_>) -> View {
    let file = paths::resolve_read(text(input, "path"), context);
    let read = View::new("Read", input, json!({"file_path": file}));
    match skill_of(&file, context) {
        Some(skill) => View {
            second_form: Some(read.into()),
            ..View::new("Skill", input, json!({"skill": skill}))
        },
        None => read,
    }
}

/// Claude Code's name for the skill that reading this file loads.
fn skill_of(file: &Path, context: CallContext<'_>) -> Option<String> {
    // A header may give the skill another name than its folder's.
    let skills = context.configuration.iter().flat_map(|it| &it.prompt_files);
    let mut namesakes =
        skills.filter(|it| it.is_skill && it.source.path.file_name() == file.file_name());
    if let Some(skill) = namesakes.find(|it| canonical(&it.source.path) == canonical(file)) {
        return Some(skill.qualified_name());
    }
    let is_skill = file.ends_with("SKILL.md") && file.ancestors().any(|it| it.ends_with("skills"));
    let name = file.parent().filter(|_| is_skill)?.file_name()?.to_string_lossy();
    let mut plugins = context.configuration.iter().flat_map(|it| &it.plugins);
    let plugin = plugins.find(|plugin| file.starts_with(&plugin.root));
    Some(plugin.map_or_else(|| name.to_string(), |plugin| format!("{}:{name}", plugin.name)))
}

/// pi's input for a hook's. pi does not check an input again, so each field's type is checked here.
pub fn rewrite(kind: Kind, updated: &Input) -> Result<Input, String> {
    let optional = |name: &str, fits: fn(&Value) -> bool| match updated.get(name) {
        Some(value) if !value.is_null() && !fits(value) => {
            Err(format!("its {name:?} has the wrong type"))
        }
        value => Ok(value),
    };
    let (string, number) =
        (|name| optional(name, Value::is_string), |name| optional(name, Value::is_number));
    let new = match kind {
        Kind::Shell => json!({
            "command": required(updated, "command")?,
            "timeout": number("timeout")?.and_then(seconds),
        }),
        Kind::Read => json!({
            "path": required(updated, "file_path")?, "offset": number("offset")?, "limit": number("limit")?,
        }),
        Kind::Write => {
            json!({"path": required(updated, "file_path")?, "content": required(updated, "content")?})
        }
        Kind::Grep => json!({
            "pattern": required(updated, "pattern")?, "path": string("path")?, "glob": string("glob")?,
            "ignoreCase": optional("-i", Value::is_boolean)?, "context": number("-C")?,
            "limit": number("head_limit")?, "literal": optional("literal", Value::is_boolean)?,
        }),
        Kind::Find => json!({
            "pattern": required(updated, "pattern")?, "path": string("path")?, "limit": number("limit")?,
        }),
        Kind::List if string("pattern")?.is_some_and(|pattern| pattern != "*") => {
            return Err("ls cannot take a pattern. Use the find tool instead.".to_owned());
        }
        Kind::List => json!({"path": string("path")?, "limit": number("limit")?}),
        Kind::Edit | Kind::Plain => return Ok(updated.clone()),
    };
    Ok(with_own(new, updated, &[]))
}

//! JSON objects that may have comments and trailing commas.

use std::path::Path;

use anyhow::{Result, bail};
use serde_json::{Map, Value};

use crate::file;

/// A missing file is empty.
pub(crate) fn read_object(path: &Path) -> Result<Map<String, Value>> {
    let Some(text) = file::if_present(file::read_strictly(path))? else { return Ok(Map::new()) };
    match jsonc_parser::parse_to_serde_value(&text, &jsonc_parser::ParseOptions::default())? {
        Value::Object(object) => Ok(object),
        Value::Null => Ok(Map::new()),
        _ => bail!("it must hold one JSON object"),
    }
}

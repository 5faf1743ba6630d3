//! JSON objects that may have comments and trailing commas.

use std::io::ErrorKind;
use std::path::Path;

use anyhow::{Result, bail};
use serde_json::{Map, Value};

use crate::file;

/// A missing file is empty.
pub(crate) fn read_object(path: &Path) -> Result<Map<String, Value>> {
    match file::read(path) {
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {
            Ok(Map::new())
        }
        text => parse_object(&text?),
    }
}

pub(crate) fn parse_object(text: &str) -> Result<Map<String, Value>> {
    match jsonc_parser::parse_to_serde_value(text, &jsonc_parser::ParseOptions::default())? {
        Value::Object(object) => Ok(object),
        Value::Null => Ok(Map::new()),
        _ => bail!("it must hold one JSON object"),
    }
}

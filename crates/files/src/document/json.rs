//! JSON as people write it: comments and trailing commas load, with a warning.

use std::ops::Range;
use std::path::Path;

use hookrig_protocol::mend_surrogates;
use jsonc_parser::common::Ranged;
use jsonc_parser::tokens::Token;
use jsonc_parser::{
    CollectOptions, ParseOptions, Scanner, ScannerOptions, ast, errors::ParseError,
};
use serde_json::Value;

use super::{
    DEPTH_LIMIT, Document, Lines, Member, Node, Shape, VALUE_LIMIT, too_many_values,
    without_repeats,
};
use crate::disk::{read_decoded, read_text};
use crate::finding::Finding;

/// Parses a file's text. An empty file is an empty object.
pub fn parse_json(path: &Path, text: &str, findings: &mut Vec<Finding>) -> Option<Document> {
    // The mended text has the same length, so positions in it are those of the file.
    let text = &*mend_surrogates(text);
    if has_too_many_values(text) {
        findings.push(too_many_values(path));
        return None;
    }
    let lines = Lines::new(path, text);
    let parsed = parse(text, false).or_else(|strict| {
        let parsed = parse(text, true)?;
        findings.push(Finding::warning(
            "not-strict-json",
            lines.locate(span(strict.range())),
            "Claude Code ignores a file that has comments or trailing commas; hookrig loads it",
            "Remove them if Claude Code reads this file too",
        ));
        Ok::<_, ParseError>(parsed)
    });
    let root = match parsed {
        Ok(Some(value)) => node(value, 0, &lines, findings)?,
        Ok(None) => Node { shape: Shape::Object(Vec::new()), span: 0..0 },
        Err(error) => {
            findings.push(Finding::error(
                "invalid-json",
                lines.locate(span(error.range())),
                format!("invalid JSON ({}), so nothing in this file is loaded", error.kind()),
                "Mend the syntax at this line",
            ));
            return None;
        }
    };
    Some(Document { root, lines })
}

/// A file's values, or null if it is missing or is not plain JSON in UTF-8. An agent ignores a file
/// of its own that has a comment or a trailing comma, so hookrig must not see anything in it either.
pub fn read_strict_json(path: &Path) -> Value {
    let text = read_text(path).unwrap_or_default();
    serde_json::from_str(text.trim_start_matches('\u{feff}')).unwrap_or_default()
}

/// A file's values, or null if it is missing or broken. This is for a look at a file that hookrig
/// loads itself, and whose faults are reported elsewhere.
pub fn read_json(path: &Path) -> Value {
    let document = read_decoded(path).ok().and_then(|it| parse_json(path, &it, &mut Vec::new()));
    document.map(|document| document.root.to_value()).unwrap_or_default()
}

/// Parses a file for its values alone, and forgives all that it can, such as single quotes. An empty
/// file is null.
pub fn parse_loose_json(text: &str) -> Result<Value, ParseError> {
    jsonc_parser::parse_to_serde_value(text, &ParseOptions::default())
}

/// Counts the tokens that can begin a value, which takes no memory. A short text is not scanned.
fn has_too_many_values(text: &str) -> bool {
    let mut scanner = Scanner::new(text, &ScannerOptions::default());
    let mut openers = std::iter::from_fn(|| scanner.scan().ok()?)
        .filter(|token| matches!(token, Token::Comma | Token::OpenBracket | Token::OpenBrace));
    text.len() > VALUE_LIMIT && openers.nth(VALUE_LIMIT).is_some()
}

fn parse(text: &str, lenient: bool) -> Result<Option<ast::Value<'_>>, ParseError> {
    let options = ParseOptions {
        allow_comments: lenient,
        allow_trailing_commas: lenient,
        allow_loose_object_property_names: false,
        allow_missing_commas: false,
        allow_single_quoted_strings: false,
        allow_hexadecimal_numbers: false,
        allow_unary_plus_numbers: false,
        allow_bare_decimal_point_numbers: false,
        allow_non_finite_numbers: false,
        allow_extended_string_escapes: false,
    };
    Ok(jsonc_parser::parse_to_ast(text, &CollectOptions::default(), &options)?.value)
}

fn span(range: jsonc_parser::common::Range) -> Range<usize> {
    range.start..range.end
}

/// `None` means that the value is nested too deeply, which `findings` is told.
fn node(
    value: ast::Value<'_>,
    depth: usize,
    lines: &Lines,
    findings: &mut Vec<Finding>,
) -> Option<Node> {
    let whole = span(value.range());
    if depth > DEPTH_LIMIT {
        let message =
            format!("nested deeper than {DEPTH_LIMIT} levels, so this file is not loaded");
        let remedy = "Flatten this value";
        findings.push(Finding::error("nested-too-deep", lines.locate(whole), message, remedy));
        return None;
    }
    let mut inner = |value| node(value, depth + 1, lines, findings);
    let shape = match value {
        ast::Value::StringLit(text) => Shape::Scalar(text.value.into()),
        ast::Value::NumberLit(number) => {
            Shape::Scalar(number.value.parse().map_or(Value::Null, Value::Number))
        }
        ast::Value::BooleanLit(flag) => Shape::Scalar(flag.value.into()),
        ast::Value::NullKeyword(_) => Shape::Scalar(Value::Null),
        ast::Value::Array(list) => {
            Shape::List(list.elements.into_iter().map(inner).collect::<Option<_>>()?)
        }
        ast::Value::Object(object) => {
            let members =
                object.properties.into_iter().map(|ast::ObjectProp { name, value, .. }| {
                    let key_span = span(name.range());
                    Some(Member { key: name.into_string(), key_span, value: inner(value)? })
                });
            Shape::Object(without_repeats(members.collect::<Option<_>>()?, lines, findings))
        }
    };
    Some(Node { shape, span: whole })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn strict_json_is_in_utf8_with_or_without_a_byte_order_mark() {
        let file = tempfile::NamedTempFile::new().unwrap();
        for (bytes, is_read) in
            [(&b"1"[..], true), (b"\xef\xbb\xbf1", true), (b"\xff\xfe1\0", false)]
        {
            std::fs::write(&file, bytes).unwrap();
            assert_eq!(read_strict_json(file.path()) == 1, is_read, "{bytes:?}");
        }
    }
}

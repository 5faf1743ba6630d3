//! Parsed JSON and YAML frontmatter, with the position of every value for error messages.
//!
//! Hooks are read by [`parse_json`] and [`parse_frontmatter`]. [`FlatDocument`] is for the headers
//! that are often not valid YAML, and of which only a text or a list is wanted.

mod flat;
mod frontmatter;
mod header;
mod json;

use std::collections::HashMap;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde_json::Value;

use crate::finding::{Finding, Location};

pub use flat::FlatDocument;
pub use frontmatter::parse_frontmatter;
pub use json::{parse_json, parse_loose_json, read_json, read_strict_json};

/// The deepest nesting of lists and objects that a file may have.
const DEPTH_LIMIT: usize = 64;
/// The most values that a file may have. Parsed, each takes a hundred times its size.
const VALUE_LIMIT: usize = 100_000;

#[derive(Clone, Debug)]
pub struct Document {
    pub root: Node,
    lines: Lines,
}

impl Document {
    pub fn path(&self) -> &Path {
        &self.lines.path
    }

    pub fn locate(&self, span: &Range<usize>) -> Location {
        self.lines.locate(span.clone())
    }

    /// One of its values, as a document of its own in the same file.
    #[must_use]
    pub fn part(&self, node: &Node) -> Self {
        Self { root: node.clone(), lines: self.lines.clone() }
    }
}

#[derive(Clone, Debug)]
pub struct Node {
    pub shape: Shape,
    pub span: Range<usize>,
}

#[derive(Clone, Debug)]
pub enum Shape {
    Scalar(Value),
    List(Vec<Node>),
    /// Each key occurs once.
    Object(Vec<Member>),
}

#[derive(Clone, Debug)]
pub struct Member {
    pub key: String,
    pub key_span: Range<usize>,
    pub value: Node,
}

impl Node {
    pub fn get(&self, key: &str) -> Option<&Node> {
        Some(&self.members()?.iter().find(|member| member.key == key)?.value)
    }

    pub fn members(&self) -> Option<&[Member]> {
        match &self.shape {
            Shape::Object(members) => Some(members),
            _ => None,
        }
    }

    pub fn items(&self) -> Option<&[Node]> {
        match &self.shape {
            Shape::List(items) => Some(items),
            _ => None,
        }
    }

    /// A list's items, or else this alone.
    pub fn one_or_many(&self) -> &[Node] {
        self.items().unwrap_or(std::slice::from_ref(self))
    }

    /// The items of the list under `key`. Anything else there, or nothing, has none.
    pub fn items_of(&self, key: &str) -> &[Node] {
        self.get(key).and_then(Node::items).unwrap_or_default()
    }

    /// The string under `key`.
    pub fn text_of(&self, key: &str) -> Option<&str> {
        self.get(key)?.as_str()
    }

    /// Where the value under `key` stands, or else this object.
    pub fn span_of(&self, key: &str) -> &Range<usize> {
        &self.get(key).unwrap_or(self).span
    }

    pub fn scalar(&self) -> Option<&Value> {
        match &self.shape {
            Shape::Scalar(value) => Some(value),
            _ => None,
        }
    }

    pub fn as_str(&self) -> Option<&str> {
        self.scalar()?.as_str()
    }

    pub fn as_bool(&self) -> Option<bool> {
        self.scalar()?.as_bool()
    }

    pub fn as_strings(&self) -> Option<Vec<String>> {
        self.items()?.iter().map(|item| item.as_str().map(str::to_owned)).collect()
    }

    /// What this is, for a message: "a list".
    pub fn describe(&self) -> &'static str {
        match &self.shape {
            Shape::List(_) => "a list",
            Shape::Object(_) => "an object",
            Shape::Scalar(Value::String(_)) => "a string",
            Shape::Scalar(Value::Number(_)) => "a number",
            Shape::Scalar(Value::Bool(_)) => "a boolean",
            Shape::Scalar(_) => "null",
        }
    }

    pub fn to_value(&self) -> Value {
        match &self.shape {
            Shape::Scalar(value) => value.clone(),
            Shape::List(items) => items.iter().map(Node::to_value).collect(),
            Shape::Object(members) => {
                members.iter().map(|member| (member.key.clone(), member.value.to_value())).collect()
            }
        }
    }
}

/// The finding for a file with more values than [`VALUE_LIMIT`].
fn too_many_values(path: &Path) -> Finding {
    Finding::error(
        "too-many-values",
        Location::start_of(path),
        format!("this file has more than the limit of {VALUE_LIMIT} values, so it is not loaded"),
        "Move the bulk into a script",
    )
}

/// Keeps the last of equal keys, as Claude Code does. Each loss is reported, since it may be a guard.
fn without_repeats(all: Vec<Member>, lines: &Lines, findings: &mut Vec<Finding>) -> Vec<Member> {
    let mut members: Vec<Member> = Vec::new();
    let mut positions = HashMap::new();
    for member in all {
        let position = *positions.entry(member.key.clone()).or_insert(members.len());
        if position == members.len() {
            members.push(member);
            continue;
        }
        let lost = std::mem::replace(&mut members[position], member);
        let holds_hooks =
            lost.key == "hooks" || lost.key.parse::<hookrig_protocol::Event>().is_ok();
        let finding = if holds_hooks { Finding::error } else { Finding::warning };
        findings.push(finding(
            "repeated-key",
            lines.locate(lost.key_span),
            format!("{:?} stands again further down, and only the last one counts", lost.key),
            "Merge the two",
        ));
    }
    members
}

/// Turns byte offsets into line numbers.
#[derive(Clone, Debug)]
struct Lines {
    path: PathBuf,
    starts: Arc<[usize]>,
}

impl Lines {
    fn new(path: &Path, text: &str) -> Self {
        let later = text.match_indices('\n').map(|(offset, _)| offset + 1);
        Self { path: path.to_owned(), starts: std::iter::once(0).chain(later).collect() }
    }

    fn locate(&self, span: Range<usize>) -> Location {
        let line = self.starts.partition_point(|start| *start <= span.start);
        Location { file: self.path.clone(), line, span }
    }
}

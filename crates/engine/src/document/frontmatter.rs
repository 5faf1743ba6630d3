//! The `name` and `hooks` of a Markdown file's YAML frontmatter.

use std::borrow::Cow;
use std::fmt;
use std::ops::Range;
use std::path::Path;

use serde::de::{Deserialize, Deserializer, MapAccess, SeqAccess, Visitor};
use serde_json::Value;
use serde_saphyr::Spanned;

use super::{Document, Lines, Member, Node, Shape, too_many_values};
use crate::finding::Finding;

/// Parses the frontmatter of a file that declares hooks there.
///
/// Other keys are blanked first. Agents accept a `description` that is not valid YAML, such as one
/// with a bare colon, so many have one, and it must not cost a file its hooks.
pub fn parse_frontmatter(path: &Path, text: &str, findings: &mut Vec<Finding>) -> Option<Document> {
    // YAML also ends a line with a lone carriage return.
    let text =
        &if text.contains('\n') { Cow::Borrowed(text) } else { text.replace('\r', "\n").into() };
    let yaml = keep_name_and_hooks(text)?;
    if let Some(finding) = too_many_values(path, &yaml, &[',', '[', '{', '-', '\n']) {
        findings.push(finding);
        return None;
    }
    let lines = Lines::new(path, text);
    match serde_saphyr::from_str::<Spanned<Yaml>>(&yaml) {
        Ok(root) => Some(Document { root: node(root, text, &lines), lines }),
        Err(error) => {
            let span = error.location().map_or(0..0, |at| rest_of_line(&at, text, &lines));
            findings.push(Finding::error(
                "invalid-frontmatter",
                lines.locate(span),
                format!(
                    "invalid YAML ({}), so these hooks are not loaded",
                    error.without_snippet()
                ),
                "Mend the syntax at this line; a command with a colon or # needs quotes",
            ));
            None
        }
    }
}

/// The wanted keys' lines, at their own line numbers, if `hooks` is among them.
fn keep_name_and_hooks(text: &str) -> Option<String> {
    let mut lines = text.lines();
    lines.next().filter(|first| first.trim_end() == "---")?;
    let mut yaml = String::from("\n");
    let (mut keeping, mut has_hooks) = (false, false);
    for line in lines {
        if line.trim_end() == "---" {
            return has_hooks.then_some(yaml);
        }
        if line.starts_with(|first: char| !first.is_whitespace() && !"#-]}".contains(first)) {
            let key = line.split(':').next().unwrap_or_default().trim().trim_matches(['"', '\'']);
            keeping = matches!(key, "name" | "hooks");
            has_hooks |= key == "hooks";
        }
        if keeping {
            yaml.push_str(line);
        }
        yaml.push('\n');
    }
    None
}

fn rest_of_line(at: &serde_saphyr::Location, text: &str, lines: &Lines) -> Range<usize> {
    let index = |from_one: u64| usize::try_from(from_one).unwrap_or(usize::MAX).saturating_sub(1);
    let start = lines.starts.get(index(at.line())).copied().unwrap_or(text.len());
    let line = text[start..].lines().next().unwrap_or_default();
    let column = line.char_indices().nth(index(at.column())).map_or(0, |(offset, _)| offset);
    start + column..start + line.len()
}

fn node(yaml: Spanned<Yaml>, text: &str, lines: &Lines) -> Node {
    let member = |(key, value): (Spanned<String>, Spanned<Yaml>)| Member {
        key_span: rest_of_line(&key.referenced, text, lines),
        key: key.value,
        value: node(value, text, lines),
    };
    let shape = match yaml.value {
        Yaml::Scalar(value) => Shape::Scalar(value),
        Yaml::List(items) => Shape::List(items.into_iter().map(|i| node(i, text, lines)).collect()),
        Yaml::Map(members) => Shape::Object(members.into_iter().map(member).collect()),
    };
    Node { shape, span: rest_of_line(&yaml.referenced, text, lines) }
}

enum Yaml {
    Scalar(Value),
    List(Vec<Spanned<Yaml>>),
    Map(Vec<(Spanned<String>, Spanned<Yaml>)>),
}

impl<'de> Deserialize<'de> for Yaml {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(YamlVisitor)
    }
}

struct YamlVisitor;

macro_rules! scalars {
    ($($visit:ident: $type:ty),*) => {$(
        fn $visit<E>(self, value: $type) -> Result<Yaml, E> {
            Ok(Yaml::Scalar(value.into()))
        }
    )*};
}

impl<'de> Visitor<'de> for YamlVisitor {
    type Value = Yaml;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("any YAML value")
    }

    scalars!(visit_bool: bool, visit_i64: i64, visit_u64: u64, visit_f64: f64, visit_str: &str);

    fn visit_unit<E>(self) -> Result<Yaml, E> {
        Ok(Yaml::Scalar(Value::Null))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Yaml, A::Error> {
        std::iter::from_fn(|| items.next_element().transpose())
            .collect::<Result<_, _>>()
            .map(Yaml::List)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut members: A) -> Result<Yaml, A::Error> {
        std::iter::from_fn(|| members.next_entry().transpose())
            .collect::<Result<_, _>>()
            .map(Yaml::Map)
    }
}

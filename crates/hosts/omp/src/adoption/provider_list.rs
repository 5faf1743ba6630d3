//! Adds `claude` to `enabledProviders` in a settings file's text, and takes it out again.
//!
//! Parsing the file and writing it anew would lose its comments and layout. So small edits of the
//! text are tried in turn, and the first is taken after which the file means exactly what it should.

use regex_lite::Regex;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use crate::settings::parse_yaml;

const KEY: &str = "enabledProviders";
const NAME: &str = "claude";
const NO_EDIT_FITS: &str = "its layout allows no edit that keeps the rest";

/// What was done to the text, so that it can be restored to the byte.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct Edit {
    removed: String,
    inserted: String,
}

/// Gives nothing if the list already covers Claude Code's files.
pub fn add(text: &str) -> Result<Option<(String, Edit)>, String> {
    let (mut list, others) = meaning(text)?;
    if list.iter().any(|item| matches!(item.as_str(), Some(NAME | "*" | "all"))) {
        return Ok(None);
    }
    list.push(json!(NAME));
    let wanted = Ok((list, others));
    let newline = if text.contains("\r\n") { "\r\n" } else { "\n" };
    // In each pattern, the last group is replaced. `$1` is an indent.
    let edits = [
        (r"(?m)^( *)- [^\r\n]*()", format!("\n$1- {NAME}")),
        (r"(?m)^( *)- .*\n(?:  .*\n)+()", format!("$1- {NAME}\n")),
        (r#"[\w"'}](\s*)\]"#, format!(", \"{NAME}\"$1")),
        (r"()\]", format!("\"{NAME}\"")),
        (r#"enabledProviders["']? *:((?: *(?:null|~))?)"#, format!(" [\"{NAME}\"]")),
        (r"\{()", format!("\"{KEY}\": [\"{NAME}\"],")),
        (r"\{()", format!("\"{KEY}\": [\"{NAME}\"]")),
        (r"(?:^\x{feff}?|\n)()$", format!("{KEY}:\n  - {NAME}\n")),
        (r"()$", format!("\n{KEY}:\n  - {NAME}\n")),
        (r"(?m)^( *)()\w", format!("{KEY}: [{NAME}]\n$1")),
    ];
    // A second key of one name would hide the user's own, and YAML forbids it.
    let has_key = parse_yaml::<Value>(text).is_ok_and(|settings| settings.get(KEY).is_some());
    // The parser forgives a comma before a closing brace, and JSON does not.
    let is_json = |text: &str| serde_json::from_str::<Value>(text).is_ok();
    for (pattern, template) in edits.iter().filter(|(_, it)| it.contains(KEY) != has_key) {
        for found in regex(pattern).captures_iter(text) {
            let Some(place) = found.iter().last().flatten() else { continue };
            let mut inserted = String::new();
            found.expand(&template.replace('\n', newline), &mut inserted);
            let edited = [&text[..place.start()], &inserted, &text[place.end()..]].concat();
            if meaning(&edited) == wanted && (is_json(&edited) || !is_json(text)) {
                return Ok(Some((edited, Edit { removed: place.as_str().to_owned(), inserted })));
            }
        }
    }
    Err(NO_EDIT_FITS.to_owned())
}

/// Gives nothing if the name is gone already.
pub fn remove(text: &str, edit: &Edit) -> Result<Option<String>, String> {
    let (mut list, others) = meaning(text)?;
    let Some(position) = list.iter().rposition(|item| item == NAME) else { return Ok(None) };
    list.remove(position);
    let wanted = Ok((list, others));
    let name = format!(r#"["']?{NAME}["']?"#);
    // The later patterns are for a file that the user or OMP has written anew since.
    let edits = [
        (regex_lite::escape(&edit.inserted), edit.removed.as_str()),
        (format!(r"(?m)^ *{KEY}:\s*(?:- {name}|\[\s*{name}\s*\]) *\r?\n?"), ""),
        (format!(r"(?m)^ *- +{name} *\r?$\n?"), ""),
        (format!(r",\s*{name}"), ""),
        (format!(r"{name}\s*,\s*"), ""),
        (format!("(?:- +)?{name}"), ""),
    ];
    for (pattern, replacement) in edits {
        for found in regex(&pattern).find_iter(text) {
            let edited = [&text[..found.start()], replacement, &text[found.end()..]].concat();
            if meaning(&edited) == wanted {
                return Ok(Some(edited));
            }
        }
    }
    Err(NO_EDIT_FITS.to_owned())
}

/// The list, and all other settings.
fn meaning(text: &str) -> Result<(Vec<Value>, Map<String, Value>), String> {
    let mut settings = match parse_yaml(text) {
        Ok(Value::Object(settings)) => settings,
        Ok(Value::Null) => Map::new(),
        Ok(_) => return Err("it is not a map of settings".to_owned()),
        Err(error) => return Err(format!("it is not valid YAML ({})", error.without_snippet())),
    };
    match settings.remove(KEY).unwrap_or_default() {
        Value::Array(list) => Ok((list, settings)),
        Value::Null => Ok((Vec::new(), settings)),
        _ => Err(format!("its {KEY} is not a list")),
    }
}

#[allow(clippy::expect_used, reason = "the patterns are fixed or escaped, and tests use each")]
fn regex(pattern: &str) -> Regex {
    Regex::new(pattern).expect("a valid pattern")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_name_is_added_in_the_files_own_style_and_removed_to_the_byte() {
        for (before, after) in [
            ("", "enabledProviders:\n  - claude\n"),
            ("# Mine\n", "# Mine\nenabledProviders:\n  - claude\n"),
            ("b: 1 # why\na: {}", "b: 1 # why\na: {}\nenabledProviders:\n  - claude\n"),
            ("\u{feff}a: 1\r\n", "\u{feff}a: 1\r\nenabledProviders:\r\n  - claude\r\n"),
            ("  a: 1\n", "  enabledProviders: [claude]\n  a: 1\n"),
            (
                "x:\n- y\nenabledProviders:\n- a # mine\nz: 1\n",
                "x:\n- y\nenabledProviders:\n- a # mine\n- claude\nz: 1\n",
            ),
            (
                "enabledProviders:\n  - path: x\n    values: [a]\n",
                "enabledProviders:\n  - path: x\n    values: [a]\n  - claude\n",
            ),
            (
                "enabledProviders: [ claude-plugins ] # x\n",
                "enabledProviders: [ claude-plugins, \"claude\" ] # x\n",
            ),
            ("enabledProviders: \n  []\n", "enabledProviders: \n  [\"claude\"]\n"),
            ("enabledProviders: # none\n", "enabledProviders: [\"claude\"] # none\n"),
            ("enabledProviders: null\n", "enabledProviders: [\"claude\"]\n"),
            ("{}", "{\"enabledProviders\": [\"claude\"]}"),
            ("{\"a\": 1}", "{\"enabledProviders\": [\"claude\"],\"a\": 1}"),
        ] {
            let (edited, edit) = add(before).unwrap().unwrap();
            assert_eq!(edited, after);
            assert_eq!(add(after), Ok(None));
            assert_eq!(remove(after, &edit).unwrap().unwrap(), before);
            assert_eq!(remove(before, &edit), Ok(None));
        }
    }

    #[test]
    fn the_name_is_removed_from_a_file_that_was_written_anew() {
        let (_, edit) = add("").unwrap().unwrap();
        for (before, after) in [
            ("enabledProviders: \n  - claude\na: 1", "a: 1"),
            ("enabledProviders:\n  - claude\n  - codex\n", "enabledProviders:\n  - codex\n"),
            ("enabledProviders: [claude, claude-plugins]", "enabledProviders: [claude-plugins]"),
            ("m: claude\nenabledProviders: [a, 'claude']", "m: claude\nenabledProviders: [a]"),
        ] {
            assert_eq!(remove(before, &edit).unwrap().unwrap(), after);
        }
    }

    #[test]
    fn a_file_that_cannot_be_understood_is_refused() {
        for text in ["a: [", "- a", "enabledProviders: codex"] {
            assert!(add(text).is_err(), "{text}");
        }
    }
}

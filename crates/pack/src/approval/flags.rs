//! Reads a command's arguments as `getopt` does, against a list of the flags that are harmless.

use super::require;

pub(super) enum Argument {
    Text(String),
    /// The files that an unquoted glob may stand for. None of them begins with a dash.
    Glob(Vec<String>),
}

impl Argument {
    pub(super) fn text(&self) -> Option<&str> {
        match self {
            Self::Text(text) => Some(text),
            Self::Glob(_) => None,
        }
    }
}

#[derive(Default)]
pub(super) struct Parsed<'a> {
    /// Each flag as the list spells it, with its value or `""`.
    flags: Vec<(&'a str, &'a str)>,
    pub(super) operands: Vec<&'a Argument>,
    /// Whether a flag follows an operand. BSD's tools take such a flag for a file.
    pub(super) has_late_flag: bool,
    /// How many operands come before `--`, if there is one.
    pub(super) before_separator: Option<usize>,
}

impl<'a> Parsed<'a> {
    pub(super) fn has(&self, names: &str) -> bool {
        self.values(names).next().is_some()
    }

    pub(super) fn values(&self, names: &str) -> impl Iterator<Item = &'a str> {
        self.flags
            .iter()
            .filter(move |(name, _)| crate::text::is_in(names, name))
            .map(|(_, value)| *value)
    }

    /// The operands after the first `skip`, with globs expanded.
    pub(super) fn paths(&self, skip: usize) -> Vec<&'a str> {
        let paths = self.operands.iter().skip(skip).flat_map(|operand| match operand {
            Argument::Text(text) => std::slice::from_ref(text),
            Argument::Glob(paths) => paths,
        });
        paths.map(String::as_str).collect()
    }
}

/// Parses `arguments`, or gives `None` if one is a flag that `lists` lack.
///
/// A list holds flags separated by spaces. `-n=` takes a value, attached or as the next word.
/// `-n#` does too, and the value must be a number. `--color?` takes one only when attached.
/// `--context!` must have it attached, because builds differ on the other form. `-#` stands for a
/// flag that is a number.
pub(super) fn parse<'a>(arguments: &'a [Argument], lists: &[&'a str]) -> Option<Parsed<'a>> {
    let find = |flag: &str| {
        let mut entries = lists.iter().flat_map(|list| list.split_ascii_whitespace());
        entries.find_map(|entry| {
            entry
                .strip_prefix(flag)
                .filter(|kind| matches!(*kind, "" | "=" | "#" | "?" | "!"))
                .map(|kind| (&entry[..flag.len()], kind))
        })
    };
    let mut parsed = Parsed::default();
    let mut arguments = arguments.iter();
    while let Some(argument) = arguments.next() {
        let Some(word) = argument.text().filter(|word| word.starts_with('-') && *word != "-")
        else {
            parsed.operands.push(argument);
            continue;
        };
        parsed.has_late_flag |= !parsed.operands.is_empty();
        if word == "--" {
            parsed.before_separator = Some(parsed.operands.len());
            parsed.operands.extend(arguments);
            break;
        }
        if is_number(&word[1..]) && !word.starts_with("--") {
            find("-#")?;
            continue;
        }
        let (flag, kind, attached) = if word.starts_with("--") {
            let (name, value) =
                word.split_once('=').map_or((word, None), |(name, value)| (name, Some(value)));
            let (flag, kind) = find(name)?;
            (flag, kind, value)
        } else {
            let mut letters = word[1..].chars();
            loop {
                let (flag, kind) =
                    find(&format!("-{}", letters.next().filter(char::is_ascii_alphanumeric)?))?;
                if !kind.is_empty() || letters.as_str().is_empty() {
                    break (flag, kind, Some(letters.as_str()).filter(|rest| !rest.is_empty()));
                }
                parsed.flags.push((flag, ""));
            }
        };
        let value = match (kind, attached) {
            ("", Some(_)) | ("!", None) => return None,
            (_, Some(value)) => value,
            ("" | "?", None) => "",
            // Were the list wrong about this flag, the program would take that word for a flag.
            (_, None) => arguments
                .next()?
                .text()
                .filter(|value| !value.starts_with('-') || is_number(value))?,
        };
        require(kind != "#" || is_number(value))?;
        parsed.flags.push((flag, value));
    }
    Some(parsed)
}

fn is_number(text: &str) -> bool {
    text.parse::<i64>().is_ok()
}

//! The files of a new plugin.

use hookrig_engine::load::{MANIFEST, PLUGIN_HOOKS};
use serde_json::json;

use crate::commands::test;

macro_rules! template {
    ($name:literal) => {
        include_str!(concat!("../../../templates/", $name))
    };
}

macro_rules! sources {
    ($($name:literal),*) => {
        [$(($name, include_str!(concat!("../../../../protocol/src/", $name)))),*]
    };
}

/// A Rust plugin gets its own copy of `hookrig-protocol`, which is on no registry.
const PROTOCOL: &[(&str, &str)] = &sources![
    "answer.rs",
    "capability.rs",
    "event.rs",
    "events/mod.rs",
    "events/session.rs",
    "events/tools.rs",
    "events/turn.rs",
    "events/workspace.rs",
    "hook.rs",
    "input.rs",
    "lib.rs",
    "schema.rs",
    "surrogates.rs",
    "tool.rs",
    "wire.rs"
];
/// Python's installer for Windows makes no `python3`.
const PYTHON: &str = if cfg!(windows) { "python" } else { "python3" };
const PROTOCOL_FOLDER: &str = "vendor/hookrig-protocol";

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Language {
    Sh,
    Python,
    Node,
    Rust,
}

impl Language {
    /// The file that holds the hook's logic.
    pub fn source(self) -> &'static str {
        match self {
            Self::Sh => "hooks/keyword.sh",
            Self::Python => "hooks/keyword_hook.py",
            Self::Node => "hooks/keyword.mjs",
            Self::Rust => "src/main.rs",
        }
    }
}

/// Each file's path and text.
pub fn files(language: Language, name: &str) -> Vec<(String, String)> {
    // Rust's first run builds the hook.
    let (interpreter, script, timeout, source) = match language {
        Language::Sh => ("sh", language.source(), 10, template!("keyword.sh")),
        Language::Python => (PYTHON, language.source(), 10, template!("keyword_hook.py")),
        Language::Node => ("node", language.source(), 10, template!("keyword.mjs")),
        Language::Rust => ("sh", "hooks/run.sh", 600, template!("rust/main.rs")),
    };
    let manifest = json!({
        "name": name,
        "version": "0.1.0",
        "description": "Asks for a short answer when a prompt says tldr",
    });
    let command = format!("{interpreter} \"${{CLAUDE_PLUGIN_ROOT}}/{script}\"");
    let handler = json!({"type": "command", "command": command, "timeout": timeout});
    let hooks = json!({"hooks": {"UserPromptSubmit": [{"hooks": [handler]}]}});
    let (manifest, hooks) = (format!("{manifest:#}\n"), format!("{hooks:#}\n"));
    let mut files = vec![
        (MANIFEST.to_owned(), manifest.as_str()),
        (PLUGIN_HOOKS.to_owned(), hooks.as_str()),
        (language.source().to_owned(), source),
        (test::FILE_NAME.to_owned(), template!("test.yaml")),
    ];
    if language == Language::Rust {
        files.extend([
            (script.to_owned(), template!("rust/run.sh")),
            ("Cargo.toml".to_owned(), template!("rust/hook.toml")),
            (".gitignore".to_owned(), "/target\n"),
            (format!("{PROTOCOL_FOLDER}/Cargo.toml"), template!("rust/protocol.toml")),
            (format!("{PROTOCOL_FOLDER}/LICENSE"), include_str!("../../../../../LICENSE")),
        ]);
        files.extend(
            PROTOCOL.iter().map(|(name, text)| (format!("{PROTOCOL_FOLDER}/src/{name}"), *text)),
        );
    }
    files
        .into_iter()
        .map(|(path, text)| (path, text.replace("{{version}}", env!("CARGO_PKG_VERSION"))))
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_copy_of_the_protocol_has_every_module() {
        for (name, text) in PROTOCOL {
            let folder = name.strip_suffix("mod.rs").unwrap_or_default();
            let declared = text.lines().filter_map(|line| {
                line.trim_start_matches("pub ").strip_prefix("mod ")?.strip_suffix(';')
            });
            for module in declared {
                let paths = [format!("{folder}{module}.rs"), format!("{folder}{module}/mod.rs")];
                assert!(
                    PROTOCOL.iter().any(|(name, _)| paths.iter().any(|path| path == name)),
                    "{module}"
                );
            }
        }
    }
}

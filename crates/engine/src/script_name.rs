//! The names by which people know a hook: those of the scripts that its command runs.

use hookrig_rules::shell::{self, program_name};

/// Programs whose first operand is a script.
pub(crate) const INTERPRETERS: [&str; 17] = [
    "sh", "bash", "dash", "zsh", "python", "python3", "node", "bun", "deno", "tsx", "ruby", "perl",
    "php", "uv", "go", "source", ".",
];
const SCRIPT_ENDINGS: [&str; 13] =
    ["sh", "bash", "zsh", "py", "js", "mjs", "cjs", "ts", "mts", "rb", "pl", "php", "go"];

/// The scripts of a command, as it writes them but without quotes.
fn scripts(command: &str) -> Vec<String> {
    let line = shell::parse(command);
    let mut scripts = Vec::new();
    for simple in &line.commands {
        let words: Vec<_> = simple.words.iter().map(|word| unquoted(&word.source)).collect();
        let leads_to_a_script = |word: &String| {
            let name = program_name(word);
            INTERPRETERS.contains(&name) || matches!(name, "env" | "exec" | "hookrig" | "run")
        };
        let program = words.iter().position(|it| !leads_to_a_script(it) && !it.starts_with('-'));
        for (index, word) in words.into_iter().enumerate() {
            let is_alone = line.commands.len() == 1 && index == 0;
            let is_program = program == Some(index) && (word.contains('/') || is_alone);
            if is_program || has_script_ending(&word) {
                scripts.push(word);
            }
        }
    }
    scripts
}

/// The script of `command` that `name` stands for: its file's name, with or without the ending,
/// and with as many of its folders as the user likes.
pub fn script_called(command: &str, name: &str) -> Option<String> {
    let name = name.trim_start_matches("./");
    let ends_with_name =
        |path: &str| path.strip_suffix(name).is_some_and(|it| it.is_empty() || it.ends_with('/'));
    scripts(command).into_iter().filter(|_| !name.is_empty()).find(|script| {
        ends_with_name(script) || script.rsplit_once('.').is_some_and(|it| ends_with_name(it.0))
    })
}

/// A command from its first script on and without that script's folders, for lists.
pub fn brief(command: &str) -> String {
    let scripts = scripts(command);
    let plain = unquoted(command);
    let script = scripts.iter().find(|script| script.contains('/'));
    match script.and_then(|script| Some((script, plain.split_once(script.as_str())?.1))) {
        Some((script, rest)) => format!("{}{rest}", program_name(script)),
        None => command.to_owned(),
    }
}

fn unquoted(text: &str) -> String {
    text.replace(['"', '\''], "")
}

pub(crate) fn has_script_ending(word: &str) -> bool {
    word.rsplit_once('.').is_some_and(|(_, ending)| SCRIPT_ENDINGS.contains(&ending))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_script_is_known_by_its_name_and_an_interpreter_or_a_data_file_is_not() {
        let command = "/usr/bin/python3 \"$CLAUDE_PROJECT_DIR\"/my\\ hooks/guard.py rules/a.json";
        for name in ["guard.py", "guard"] {
            assert!(script_called(command, name).is_some(), "{name}");
        }
        for name in ["python3", "uard.py", "a.json", "py", ""] {
            assert_eq!(script_called(command, name), None, "{name}");
        }
        assert!(script_called("cat | ~/bin/check --all", "bin/check").is_some());
        assert_eq!(script_called("jq . | grep x", "jq"), None);
    }

    #[test]
    fn the_brief_form_starts_at_the_script() {
        assert_eq!(brief("node \"${CLAUDE_PLUGIN_ROOT}/a b/x.js\" --fast"), "x.js --fast");
        assert_eq!(brief("echo 'hi'"), "echo 'hi'");
        assert_eq!(brief("POST http://a.test/x"), "POST http://a.test/x");
    }
}

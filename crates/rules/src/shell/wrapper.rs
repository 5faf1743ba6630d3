//! Commands that run another command, which Claude Code sees through: `sudo git push`.

use crate::shell::Word;

/// What a command runs in its turn.
pub(crate) enum Inner<'a> {
    /// It is no wrapper, or runs nothing.
    Nothing,
    /// It runs these words.
    Command(&'a [Word]),
    /// It has a flag that may hide or change the command.
    Unknown,
}

/// Each wrapper's name, short flags and long flags. As for `getopt`, a `:` follows each flag that
/// takes a value. A long flag without one may still have a value after `=`.
const WRAPPERS: &[(&str, &str, &str)] = &[
    ("builtin", "", ""),
    ("command", "p", ""),
    ("env", "i0vu:C:a:", "ignore-environment null debug unset: chdir: argv0:"),
    ("exec", "cla:", ""),
    ("nice", "0123456789n:", "adjustment:"),
    ("nohup", "", ""),
    ("noglob", "", ""),
    ("stdbuf", "e:i:o:", "error: input: output:"),
    (
        "sudo",
        "AbBEHknPSC:D:g:p:r:R:t:T:u:U:",
        "askpass background non-interactive preserve-env preserve-groups set-home stdin \
         chdir: chroot: close-from: command-timeout: group: prompt: role: type: user:",
    ),
    ("time", "apqvf:o:", "append portability quiet verbose format: output:"),
    ("timeout", "fpvk:s:", "foreground preserve-status verbose kill-after: signal:"),
    (
        "xargs",
        "0oprtxa:d:E:I:L:n:P:s:",
        "exit interactive no-run-if-empty null open-tty replace verbose \
         arg-file: delimiter: max-args: max-chars: max-procs:",
    ),
];

/// Removes one wrapper, with its flags and operands, from the front of `words`.
pub(crate) fn inner(words: &[Word]) -> Inner<'_> {
    words.first().and_then(Word::literal).map_or(Inner::Nothing, |name| inner_of(&name, words))
}

/// Like [`inner`], where the first of `words` is known to start the program called `name`.
pub(crate) fn inner_of<'a>(name: &str, words: &'a [Word]) -> Inner<'a> {
    let mut rest = words.get(1..).unwrap_or_default();
    let Some((_, short, long)) = WRAPPERS.iter().find(|(known, ..)| *known == name) else {
        return Inner::Nothing;
    };
    while let Some(flag) = rest.first().and_then(Word::literal).filter(|word| word.starts_with('-'))
    {
        if name == "command" && matches!(flag.as_str(), "-v" | "-V") {
            return Inner::Nothing;
        }
        let Some(width) = width(&flag, short, long) else { return Inner::Unknown };
        rest = rest.get(width..).unwrap_or_default();
        if flag == "--" {
            break;
        }
    }
    let operands = match name {
        "timeout" => rest.len().min(1),
        "env" | "sudo" | "time" => rest.iter().take_while(|word| is_assignment(word)).count(),
        _ => 0,
    };
    let (skipped, command) = words.split_at(words.len() - rest.len() + operands);
    if skipped.iter().any(|word| word.has_unquoted_expansion() || word.has_braces()) {
        Inner::Unknown
    } else if command.is_empty() {
        Inner::Nothing
    } else {
        Inner::Command(command)
    }
}

/// How many words `flag` takes up, if it is among a wrapper's `short` or `long` flags.
fn width(flag: &str, short: &str, long: &str) -> Option<usize> {
    if flag == "--" {
        return Some(1);
    }
    if let Some(text) = flag.strip_prefix("--") {
        let name = text.split('=').next()?;
        let known = long.split(' ').find(|known| known.trim_end_matches(':') == name)?;
        return Some(if known.ends_with(':') && !text.contains('=') { 2 } else { 1 });
    }
    let mut letters = flag[1..].chars();
    while let Some(letter) = letters.next() {
        let (_, after) = short.split_once(letter).filter(|_| letter != ':')?;
        if after.starts_with(':') {
            return Some(if letters.next().is_some() { 1 } else { 2 });
        }
    }
    Some(1)
}

fn is_assignment(word: &Word) -> bool {
    word.expand(|_| Some(String::new())).is_some_and(|text| text.contains('='))
}

//! Shell commands that work only on their author's machine.

use std::ops::Range;

use hookrig_rules::shell::{Line, Part, Word};

use super::{Checker, FOLDER_VARIABLES};

impl Checker<'_> {
    pub(super) fn quoting(&mut self, line: &Line, span: &Range<usize>) {
        let is_bare_folder = |part: &Part| match part {
            Part::Variable { name, quoted: false } => FOLDER_VARIABLES.contains(&name.as_str()),
            _ => false,
        };
        // In these a space does no harm.
        let splits =
            |first: &Word| !matches!(first.source.as_str(), "[[" | "echo" | "export" | "local");
        let commands = line.commands.iter().filter(|it| it.words.first().is_some_and(splits));
        let mut words = commands.flat_map(|command| &command.words);
        if let Some(word) = words.find(|word| word.parts.iter().any(is_bare_folder)) {
            let message =
                format!("{} falls apart where the folder's path has a space", word.source);
            self.warn(
                "unquoted-path",
                span,
                message,
                "Put it in double quotes, which JSON writes as \\\"",
            );
        }
    }

    pub(super) fn bash_syntax(&mut self, line: &Line, span: &Range<usize>) {
        let names = line.commands.iter().filter_map(|command| command.words.first());
        let operators = line.redirections.iter().map(|redirection| redirection.operator.as_str());
        let mut marks = names.map(|word| word.source.as_str()).chain(operators);
        if let Some(mark) = marks.find(|mark| matches!(*mark, "[[" | "source" | "<<<")) {
            let message = format!(
                "Claude Code runs this with /bin/sh, which on Debian and Ubuntu has no {mark}"
            );
            self.warn(
                "bash-syntax",
                span,
                message,
                "Move the command to a script that starts with #!/usr/bin/env bash",
            );
        }
    }
}

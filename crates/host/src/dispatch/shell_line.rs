//! Whether a shell line of a command or a skill may run.

use hookrig_engine::permissions::{Behavior, reason};
use hookrig_files::text::printable;

use super::{Dispatch, NO_LIMIT};
use crate::expansion::Placeholders;
use crate::wire::{HostRequest, Row, Sections};

/// Commands that only read, and so need no rule. Many commands that are written for Claude Code
/// count on that. Deny and ask rules still apply to them, and to the files that they read.
const READ_ONLY: [&str; 23] = [
    "pwd",
    "whoami",
    "date",
    "date +*",
    "true",
    "echo *",
    "ls *",
    "cat *",
    "head *",
    "tail *",
    "wc *",
    "grep *",
    "which *",
    "git status *",
    "git diff *",
    "git log *",
    "git show *",
    "git rev-parse *",
    "git ls-files *",
    "git remote -v",
    "git branch",
    "git branch -a",
    "git branch --show-current",
];
/// With one of these, git writes a file or starts a program.
const WRITING_OPTIONS: [&str; 2] = ["--ou", "--ext"];

impl Dispatch<'_> {
    /// The error completes "its shell line …".
    pub(super) fn permit_shell_line(
        &self,
        line: &str,
        placeholders: &Placeholders<'_>,
    ) -> Result<(), String> {
        let (context, name) = (&self.context, placeholders.file.qualified_name());
        let permissions = &context.configuration.permissions;
        let mut allowed = placeholders.allowed_tools();
        let words = hookrig_rules::shell::parse(line).commands.into_iter().flat_map(|it| it.words);
        let is_harmless = |word: Option<String>| {
            word.is_some_and(|word| !WRITING_OPTIONS.iter().any(|option| word.starts_with(option)))
        };
        let git_only_reads = words.map(|word| word.literal()).all(is_harmless);
        let read_only = READ_ONLY.iter().filter(|it| git_only_reads || !it.starts_with("git "));
        allowed.extend(read_only.map(|pattern| format!("Bash({pattern})")));
        let owner = format!("/{name}");
        let own =
            allowed.iter().filter_map(|it| permissions.compile(it, Behavior::Allow, &owner).ok());

        let why_ask = match self.judge_shell_line(line, own.collect()) {
            Some(ruling) if ruling.behavior == Behavior::Allow => return Ok(()),
            Some(ruling) if ruling.behavior == Behavior::Deny => {
                return Err(format!("is refused. {}", reason(&ruling)));
            }
            Some(ruling) => reason(&ruling),
            None => {
                "Neither the file's allowed-tools nor an allow rule covers all of it.".to_owned()
            }
        };
        if !self.is_interactive {
            return Err(format!("needs approval, and there is nobody to ask. {why_ask}"));
        }
        let question = HostRequest::Confirm {
            title: printable(&format!("Run this shell line of /{name}?")).into_owned(),
            message: printable(&format!("{line}\n\n{why_ask}")).into_owned(),
            sections: Sections {
                origin: Vec::new(),
                reason: printable(&why_ask).into_owned(),
                details: vec![Row::new("", line)],
            },
        };
        match context.responder.request(question, NO_LIMIT, &context.cancel) {
            Ok(Ok(answer)) if answer == true => Ok(()),
            _ => Err("was not approved.".to_owned()),
        }
    }
}

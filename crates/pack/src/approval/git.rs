//! The git subcommands that only read, in a repository whose own configuration runs nothing.

use super::files::Files;
use super::flags::{self, Argument, Parsed};
use super::{patches, programs, repository, require};
use crate::text::is_in;

const DIFF: &str = "\
    -b -p -R -s -u -w -z -M? -U? --abbrev? --check --color? --color-words --compact-summary \
    --diff-filter! --find-renames? --histogram --ignore-all-space --ignore-space-change \
    --minimal --name-only --name-status --no-color --no-ext-diff --no-patch --no-renames \
    --numstat --patch --patience --raw --shortstat --stat? --summary --unified? --word-diff?";
/// The flags that print or search the lines of files, and those that print less in their place.
const PATCH: &str = "-p -u -U -G -S --check --color-words --patch --unified --word-diff";
const SUMMARY: &str = "\
    -s --compact-summary --name-only --name-status --no-patch --numstat --quiet --raw --shortstat \
    --stat --summary";
const DIFF_ALONE: &str = "--cached --staged --exit-code --quiet --merge-base";
const HISTORY: &str = "\
    -# -n# -i -G= -S= --abbrev-commit --after= --all --author= --before= --branches? \
    --committer= --date= --date-order --decorate? --first-parent --follow --format? --graph \
    --grep= --left-right --max-count# --merges --no-decorate --no-merges --oneline --pretty? \
    --remotes? --reverse --since= --skip# --tags? --topo-order --until=";
const STATUS: &str = "\
    -b -s -u? -v -z --branch --ignored? --long --porcelain? --short --show-stash \
    --untracked-files?";
const REF_FILTERS: &str = "\
    -l --list --contains --no-contains --merged --no-merged --points-at --sort! --format! \
    --color? --no-color";
const REV_PARSE: &str = "\
    -q --abbrev-ref? --git-dir --is-inside-work-tree --quiet --short? --show-prefix \
    --show-toplevel --symbolic-full-name --verify";
const LS_FILES: &str = "\
    -c -d -m -o -s -z --cached --deleted --exclude-standard --full-name --modified --others \
    --stage";
const GREP: &str = "\
    -c -e= -E -F -h -i -I -l -n -P -v -w -A# -B# -C# --count --ignore-case --line-number \
    --name-only";

pub(super) fn only_reads(arguments: &[Argument], files: &Files<'_>) -> Option<()> {
    let turns_pager_off =
        |argument: &&Argument| matches!(argument.text(), Some("--no-pager" | "-P"));
    let skipped = arguments.iter().take_while(turns_pager_off).count();
    let (subcommand, arguments) = arguments[skipped..].split_first()?;
    require(!arguments.iter().filter_map(Argument::text).any(checks_signature))?;
    let enters_submodules = is_in("status diff show log grep", subcommand.text()?);
    repository::runs_nothing_of_its_own(files, enters_submodules)?;
    let parse = |lists| flags::parse(arguments, lists);
    let shows = |lists| may_show(&parse(lists)?.paths(0), files);
    let compares = |lists, prints_lines: fn(&Parsed<'_>) -> bool| {
        let parsed = parse(lists)?;
        may_show(&parsed.paths(0), files)?;
        require(
            patches::respect_read_rules(&parsed, prints_lines(&parsed), files)
                || (subcommand.text() == Some("show") && patches::names_files_alone(&parsed)),
        )
    };
    match subcommand.text()? {
        "status" => compares(&[STATUS], |parsed| parsed.has("-v")),
        "diff" => compares(&[DIFF, DIFF_ALONE], |parsed| parsed.has(PATCH) || !parsed.has(SUMMARY)),
        "show" => compares(&[DIFF, HISTORY], |parsed| parsed.has(PATCH) || !parsed.has(SUMMARY)),
        "log" => compares(&[DIFF, HISTORY], |parsed| parsed.has(PATCH)),
        "rev-list" => shows(&[HISTORY, "--count"]),
        "shortlog" => shows(&["-e -n -s --all --email --no-merges --numbered --summary"]),
        "blame" => shows(&["-e -l -s -w -L= --date= --line-porcelain --porcelain"]),
        "ls-files" => shows(&[LS_FILES]),
        "ls-tree" => shows(&["-d -l -r -t --name-only"]),
        "rev-parse" => shows(&[REV_PARSE]),
        "merge-base" => shows(&["--is-ancestor"]),
        "describe" => shows(&["--abbrev? --all --always --long --tags"]),
        "branch" => {
            lists_refs(&parse(&[REF_FILTERS, "-a -r -v --all --remotes --show-current --verbose"])?)
        }
        "tag" => lists_refs(&parse(&[REF_FILTERS, "-n?"])?),
        // Its other forms print URLs, which may hold a password.
        "remote" => require(arguments.is_empty()),
        "stash" | "worktree" => require(matches!(arguments, [only] if only.text() == Some("list"))),
        "reflog" => require(matches!(parse(&["-# -n#"])?.paths(0)[..], [] | ["show"])),
        "grep" => {
            let parsed = parse(&[GREP])?;
            // Between the pattern and `--` stand revisions, even if files have the same names.
            let patterns = usize::from(!parsed.has("-e"));
            require(parsed.before_separator.is_none_or(|count| count <= patterns))?;
            let places = programs::searched(&parsed)?;
            may_show(&places, files)?;
            // An ignored file may still be tracked, so only git's own folder is passed over.
            files.may_search(&places, |walk| {
                walk.standard_filters(false).filter_entry(|entry| entry.file_name() != ".git");
                Some(())
            })
        }
        _ => None,
    }
}

/// Whether the word has a placeholder that runs the program which checks signatures.
fn checks_signature(word: &str) -> bool {
    word.split('%').skip(1).any(|placeholder| {
        placeholder.starts_with("(signature")
            || placeholder.trim_start_matches(['+', '-', ' ']).starts_with('G')
    })
}

/// Without a flag that asks for a list, an operand names a branch or a tag to create.
fn lists_refs(parsed: &Parsed<'_>) -> Option<()> {
    require(
        parsed.operands.is_empty()
            || parsed.has("-l --list --contains --no-contains --merged --no-merged --points-at"),
    )
}

/// Each operand is a revision, a path, or `REVISION:PATH`, and no reading of it reaches a secret.
fn may_show(operands: &[&str], files: &Files<'_>) -> Option<()> {
    files.confined("")?;
    operands.iter().try_for_each(|operand| {
        // Wildcards and pathspec magic could name any file, and `-` is stdin.
        require(!operand.contains(['*', '?', '[', '\\']) && !operand.starts_with([':', '-']))?;
        if let Some((_, path)) = operand.split_once(':') {
            require(!path.contains(':'))?;
            files.confined(path)?;
            files.confined(files.root.join(path).to_str()?)?;
        }
        files.confined(operand).map(drop)
    })
}

//! The programs that only read, each with the flags that keep it so in both GNU and BSD builds.

use ignore::overrides::OverrideBuilder;
use ignore::types::TypesBuilder;

use super::files::Files;
use super::flags::{self, Argument, Parsed};
use super::require;
use crate::text::is_in;

const LS: &str = "\
    -1 -a -A -d -F -G -h -i -l -n -p -r -R -s -S -t --all --almost-all --color? \
    --group-directories-first --human-readable --recursive --reverse";
const HEAD_AND_TAIL: &str = "-# -n# -c# -q -v --lines# --bytes#";
const DIFF: &str =
    "-u -U# -c -q -s -b -B -w -i -y --brief --unified? --color? --ignore-all-space --side-by-side";
const SEARCH: &str = "\
    -c -e= -F -H -i -l -m# -n -o -P -q -v -w -x -A# -B# -C# --after-context# --before-context# \
    --context! --count --files-with-matches --files-without-match --fixed-strings --ignore-case \
    --invert-match --line-number --max-count# --only-matching --quiet --regexp= --word-regexp";
const GREP: &str = "\
    -E -h -I -L -r -s --color? --extended-regexp --no-filename --recursive --include= --exclude= \
    --exclude-dir=";
const RG: &str = "\
    -g= -N -s -S -t= -U --case-sensitive --color= --column --files --glob= --heading --json \
    --multiline --no-heading --no-line-number --smart-case --type= --vimgrep";

pub(super) fn only_reads(name: &str, arguments: &[Argument], files: &Files<'_>) -> Option<()> {
    let parse = |list| flags::parse(arguments, &[list]).filter(|parsed| !parsed.has_late_flag);
    let reads = |list| files.may_read(&parse(list)?.paths(0));
    let lists = |list| files.may_list(&parse(list)?.paths(0));
    match name {
        "pwd" | "whoami" | "true" => require(arguments.is_empty()),
        "echo" | "basename" | "dirname" => Some(()),
        "uname" => require(parse("-a -m -r -s")?.operands.is_empty()),
        "which" => require(parse("-a")?.paths(0).iter().all(|name| !name.contains('/'))),
        "ls" => lists(LS),
        "du" => lists("-a -c -d# -h -k -s --max-depth#"),
        "stat" => lists(""),
        "tree" => lists("-a -d -F -I= -L# --dirsfirst --gitignore")
            .filter(|()| has_no_clusters(arguments)),
        "file" => reads("-b -i --mime --mime-type"),
        "cat" => reads("-A -b -e -n -s -t -v --number"),
        "head" | "tail" => reads(HEAD_AND_TAIL),
        "wc" => reads("-c -l -L -m -w --bytes --chars --lines --words"),
        "nl" => reads("-b="),
        "cut" => reads("-c= -d= -f="),
        "sort" => reads("-f -h -k= -n -r -t= -u -V"),
        "cmp" => reads("-l -s"),
        "diff" => reads(DIFF),
        "md5sum" | "sha1sum" | "sha256sum" => reads(""),
        // A second operand is written to.
        "uniq" => files
            .may_read(&parse("-c -d -i -u").filter(|parsed| parsed.operands.len() < 2)?.paths(0)),
        "sed" => sed(&parse("-n")?, files),
        "grep" => grep(&flags::parse(arguments, &[SEARCH, GREP])?, files),
        "rg" => ripgrep(&flags::parse(arguments, &[SEARCH, RG])?, files),
        "find" => find(&arguments.iter().map(Argument::text).collect::<Option<Vec<_>>>()?, files),
        _ => None,
    }
}

/// `tree` reads `-Lo 1 file` as two flags with a value each, which `getopt` does not.
fn has_no_clusters(arguments: &[Argument]) -> bool {
    arguments
        .iter()
        .filter_map(Argument::text)
        .all(|word| !word.starts_with('-') || word.starts_with("--") || word.len() == 2)
}

/// Only `sed -n '3,9p'`: other scripts can write files and run commands.
fn sed(parsed: &Parsed<'_>, files: &Files<'_>) -> Option<()> {
    let range = parsed.operands.first()?.text()?.strip_suffix('p')?;
    require(range.chars().all(|c| c.is_ascii_digit() || c == ',' || c == '$'))?;
    files.may_read(&parsed.paths(1))
}

/// The places that a search reads. Its first operand is the pattern, unless a flag gave that.
pub(super) fn searched<'a>(parsed: &Parsed<'a>) -> Option<Vec<&'a str>> {
    if parsed.has("-e --regexp --files") {
        return Some(parsed.paths(0));
    }
    parsed.operands.first()?.text()?;
    Some(parsed.paths(1))
}

fn grep(parsed: &Parsed<'_>, files: &Files<'_>) -> Option<()> {
    let places = searched(parsed)?;
    if !parsed.has("-r --recursive") {
        return files.may_read(&places);
    }
    files.may_search(&places, |walk| {
        // Some greps follow links.
        walk.standard_filters(false).follow_links(true);
        Some(())
    })
}

/// The walk is ripgrep's own, with the same globs and types, so it opens the same files.
fn ripgrep(parsed: &Parsed<'_>, files: &Files<'_>) -> Option<()> {
    // A configuration file can add any flag, `--pre` among them.
    require(files.environment.get("RIPGREP_CONFIG_PATH").is_none())?;
    files.may_search(&searched(parsed)?, |walk| {
        let mut globs = OverrideBuilder::new(&files.cwd);
        for glob in parsed.values("-g --glob") {
            globs.add(glob).ok()?;
        }
        walk.add_custom_ignore_filename(".rgignore").overrides(globs.build().ok()?);
        if parsed.has("-t --type") {
            let mut types = TypesBuilder::new();
            types.add_defaults();
            for name in parsed.values("-t --type") {
                types.select(name);
            }
            walk.types(types.build().ok()?);
        }
        Some(())
    })
}

fn find(words: &[&str], files: &Files<'_>) -> Option<()> {
    const ALONE: &str = "( ) ! -a -and -o -or -not -empty -print -print0 -prune";
    const WITH_VALUE: &str =
        "-name -iname -path -ipath -regex -type -maxdepth -mindepth -mtime -mmin -size";
    let (places, expression) = words.split_at(
        words.iter().position(|word| word.starts_with(['-', '(', '!'])).unwrap_or(words.len()),
    );
    let mut expression = expression.iter();
    while let Some(word) = expression.next() {
        require(is_in(ALONE, word) || (is_in(WITH_VALUE, word) && expression.next().is_some()))?;
    }
    files.may_list(places)
}

//! What a command line may run and which files it may use, as deny and ask rules need to know it.
//!
//! Variables that the line itself sets are filled in. Any other stays as it is written, as in
//! Claude Code, so that no line is refused merely for having one.

use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use crate::shell::files::{Access, absolute, expand_glob, operands, redirected};
use crate::shell::word::{as_written, program_name, tokens};
use crate::shell::wrapper::{self, Inner};
use crate::shell::{Command, Line, Part, Pattern, Word, parse};

/// How many wrappers and nested shells are followed.
const MAX_DEPTH: usize = 16;
/// How many values of one variable, and how many possible folders, are tried.
const MAX_VALUES: usize = 32;
/// A longer value is not filled in, since `a=$a$a` doubles it each time.
const LONGEST_VALUE: usize = 4096;
const SHELLS: [&str; 5] = ["sh", "bash", "zsh", "dash", "ksh"];
const DECLARERS: [&str; 5] = ["export", "declare", "local", "readonly", "typeset"];

/// The values that a line gives to each variable.
type Variables = BTreeMap<String, Vec<String>>;

pub(crate) struct Actions<'a> {
    source: &'a str,
    home: &'a Path,
    /// Each command in every spelling that a rule may have.
    commands: Vec<String>,
    /// The line from each command on, for a rule that spans commands, as `curl * | sh` does.
    rests: Vec<String>,
    /// Each with whether it is a glob that the shell would expand.
    files: Vec<(Access, PathBuf, bool)>,
    /// Whether the line may do more than these lists say.
    is_incomplete: bool,
    tokens: OnceCell<Vec<String>>,
}

impl<'a> Actions<'a> {
    pub fn of(source: &'a str, cwd: &Path, home: &'a Path) -> Self {
        let mut actions = Self {
            source,
            home,
            commands: Vec::new(),
            rests: Vec::new(),
            files: Vec::new(),
            is_incomplete: false,
            tokens: OnceCell::new(),
        };
        actions.add_line(source, &[cwd.to_owned()], 0);
        actions
    }

    /// Whether a command fits the pattern. `None` means that one may: the line cannot be read in
    /// full, and has each word of the pattern somewhere.
    pub fn runs(&self, pattern: &Pattern) -> Option<bool> {
        let fits =
            |text: &str| pattern.matches(&text.split_whitespace().collect::<Vec<_>>().join(" "));
        // More commands may follow the ones that the rule spans.
        let fits_rest = |rest: &String| {
            let mut ends = rest.match_indices(['&', ';', '\n']).take(MAX_VALUES);
            fits(rest) || ends.any(|(end, _)| fits(&rest[..end]))
        };
        if self.commands.iter().any(|command| pattern.matches(command))
            || (pattern.spans_commands && self.rests.iter().any(fits_rest))
        {
            return Some(true);
        }
        (!self.is_incomplete || !pattern.has_its_words_among(self.tokens())).then_some(false)
    }

    pub fn files(&self) -> Vec<(Access, PathBuf)> {
        let mut files = Vec::new();
        for (access, path, is_glob) in &self.files {
            let found = if *is_glob { expand_glob(path, *access) } else { Vec::new() };
            files.extend(found.into_iter().chain([path.clone()]).map(|path| (*access, path)));
        }
        files
    }

    /// Whether a line that cannot be read in full mentions a file's name, and a way to use a file.
    pub fn may_use(&self, name: &str, access: Access) -> bool {
        let uses_files = |program: &String| {
            let used = operands(program, &["a", "b", "c"]);
            used.iter().any(|(found, _)| *found == access)
        };
        let redirects = if access == Access::Read { '<' } else { '>' };
        self.is_incomplete
            && !name.is_empty()
            && self.tokens().iter().any(|token| token.to_lowercase().contains(name))
            && (self.source.contains(redirects) || self.tokens().iter().any(uses_files))
    }

    fn tokens(&self) -> &[String] {
        self.tokens.get_or_init(|| {
            let mut tokens = tokens(self.source);
            let programs: Vec<_> = tokens.iter().map(|it| program_name(it).to_owned()).collect();
            tokens.extend(programs);
            tokens
        })
    }

    fn add_line(&mut self, source: &str, start: &[PathBuf], depth: usize) {
        let line = parse(source);
        self.is_incomplete |= line.may_hide_commands;
        let starts = line.commands.iter().filter_map(|it| Some(it.words.first()?.span.start));
        let rests = starts.take(MAX_VALUES).filter_map(|start| source.get(start..));
        self.rests.extend(rests.map(str::to_owned));
        let variables = variables(&line);
        let rounds = variables.values().map(Vec::len).max().unwrap_or(1).max(1);
        self.is_incomplete |= rounds > MAX_VALUES;
        // A `cd` in a subshell or a branch may not last.
        let may_return = |it: &String| !matches!(it.as_str(), "&&" | ";" | "|");
        let goes_back = |command: &Command| match &command.words[..] {
            [program, target] if program.source == "cd" => target.source == "-",
            words => words.first().is_some_and(|program| program.source == "popd"),
        };
        let is_straight =
            !line.operators.iter().any(may_return) && !line.commands.iter().any(goes_back);
        for round in 0..rounds.min(MAX_VALUES) {
            let fill = |word: &Word| filled(word, &variables, round);
            // The folders that the shell may be in, from each place in the line on.
            let mut folders = vec![(0, start.to_vec())];
            for command in &line.commands {
                let words: Vec<_> = command.words.iter().flat_map(fill).collect();
                let here = folders.last().map(|(_, here)| here.clone()).unwrap_or_default();
                if !command.assignments.is_empty() {
                    let all = command.assignments.iter().chain(&words);
                    self.commands.push(all.map(value).collect::<Vec<_>>().join(" "));
                }
                self.add_command(&words, &here, depth);
                let lasts = is_straight && !command.in_substitution;
                let position = command.words.first().map_or(0, |word| word.span.end);
                folders.extend(self.after_cd(&words, here, lasts).map(|next| (position, next)));
            }
            for redirection in &line.redirections {
                let Some((access, target)) = redirected(redirection) else { continue };
                let here = folders.iter().rfind(|(from, _)| *from <= target.span.start);
                for word in fill(target) {
                    let here = here.map_or(start, |(_, here)| here);
                    self.add_file(access, &value(&word), word.has_glob(), here);
                }
            }
        }
    }

    fn add_command(&mut self, words: &[Word], folders: &[PathBuf], depth: usize) {
        let Some(first) = words.first() else { return };
        if depth > MAX_DEPTH {
            self.is_incomplete = true;
            return;
        }
        let values: Vec<_> = words.iter().map(value).collect();
        let mut texts: Vec<_> = values.iter().map(String::as_str).collect();
        self.commands.push(texts.join(" "));
        self.commands.push(as_written(words));
        let program = program_name(texts[0]);
        texts[0] = program;
        self.commands.push(texts.join(" "));
        self.commands.dedup();
        let is_computed = first.fixed().is_none() && program.contains(['$', '`', '*', '?', ')']);
        self.is_incomplete |= is_computed || words.iter().any(Word::has_braces);

        let arguments = &texts[1..];
        for (access, path) in operands(program, arguments) {
            let is_glob = |(word, text): (&Word, &String)| *text == path && word.has_glob();
            // `ls *` shows no more than `ls` does.
            let is_glob = program != "ls" && words.iter().zip(&values).any(is_glob);
            self.add_file(access, &path, is_glob, folders);
        }
        match program {
            "eval" => self.add_line(&arguments.join(" "), folders, depth + 4),
            "find" => {
                let starts = |word: &Word| matches!(&*word.source, "-exec" | "-execdir" | "-ok");
                for part in words.split(starts).skip(1) {
                    let end = part.iter().position(|word| matches!(&*value(word), ";" | "+"));
                    self.add_command(&part[..end.unwrap_or(part.len())], folders, depth + 1);
                }
            }
            _ if SHELLS.contains(&program) => {
                let is_c =
                    |it: &&str| it.starts_with('-') && !it.starts_with("--") && it.contains('c');
                let script = arguments.iter().position(is_c).and_then(|at| arguments.get(at + 1));
                // With no script and no file, the shell runs whatever its input holds.
                self.is_incomplete |= arguments.iter().all(|it| it.starts_with('-'));
                script.inspect(|script| self.add_line(script, folders, depth + 4));
            }
            _ => match wrapper::inner_of(program, words) {
                Inner::Nothing => {}
                Inner::Unknown => self.is_incomplete = true,
                Inner::Command(inner) => self.add_command(inner, folders, depth + 1),
            },
        }
    }

    fn add_file(&mut self, access: Access, path: &str, is_glob: bool, folders: &[PathBuf]) {
        let paths = folders.iter().map(|folder| absolute(path, folder, self.home));
        self.files.extend(paths.map(|path| (access, path, is_glob)));
    }

    /// The folders that the shell may be in after the command, if that is a `cd`.
    fn after_cd(&self, words: &[Word], here: Vec<PathBuf>, lasts: bool) -> Option<Vec<PathBuf>> {
        let (_, arguments) =
            words.split_first().filter(|it| matches!(&*it.0.source, "cd" | "pushd"))?;
        let target = arguments.iter().map(value).find(|it| !it.starts_with('-'));
        let target = target.as_deref().unwrap_or("~");
        let mut next: Vec<_> = here.iter().map(|it| absolute(target, it, self.home)).collect();
        if !lasts || target == "~" || !next.iter().all(|folder| folder.is_dir()) {
            next.splice(..0, here);
        }
        next.truncate(MAX_VALUES);
        Some(next)
    }
}

/// A word without its quotes. What is not known stays visible, and the home folder is `~`.
fn value(word: &Word) -> String {
    let unknown = |name: &str| if name == "HOME" { "~".to_owned() } else { format!("${name}") };
    word.expand(|name| Some(unknown(name))).unwrap_or_else(|| word.source.replace('"', ""))
}

fn variables(line: &Line) -> Variables {
    let mut given: Vec<(&Word, Option<&str>)> = Vec::new();
    for command in &line.commands {
        let is_declaration =
            command.words.first().is_some_and(|it| DECLARERS.contains(&&*it.source));
        let declared = command.words.iter().filter(|_| is_declaration);
        given.extend(command.assignments.iter().chain(declared).map(|word| (word, None)));
    }
    given.extend(line.loop_values.iter().map(|(name, word)| (word, Some(name.as_str()))));
    given.sort_by_key(|(word, _)| word.span.start);
    let mut variables = Variables::new();
    for (word, name) in given {
        let latest = |name: &str| match variables.get(name) {
            Some(values) => values.last().cloned(),
            None => (name == "HOME").then(|| "~".to_owned()),
        };
        let Some(text) = word.expand(latest).filter(|it| it.len() <= LONGEST_VALUE) else {
            continue;
        };
        if let Some((name, text)) = name.map(|name| (name, &*text)).or_else(|| text.split_once('='))
        {
            variables.entry(name.to_owned()).or_default().push(text.to_owned());
        }
    }
    variables
}

/// The words that `word` becomes when each variable has its value number `round`, or its last.
fn filled(word: &Word, variables: &Variables, round: usize) -> Vec<Word> {
    let known = |name: &str| variables.get(name).and_then(|all| all.get(round).or(all.last()));
    let mut parts = word.parts.clone();
    for part in &mut parts {
        if let Part::Variable { name, .. } = part
            && let Some(text) = known(name)
        {
            // A loop over `*.txt` gives the names of files, even inside quotes.
            *part = Part::Text { text: text.clone(), quoted: false };
        }
    }
    let whole = Word { parts, ..word.clone() };
    let piece = |text: &str| Word {
        source: text.to_owned(),
        span: word.span.clone(),
        parts: vec![Part::Text { text: text.to_owned(), quoted: false }],
    };
    let is_bare = word.parts.iter().all(|it| matches!(it, Part::Text { quoted: false, .. }));
    match whole.literal() {
        Some(text) if word.has_unquoted_expansion() => text.split_whitespace().map(piece).collect(),
        Some(text) if is_bare && word.has_braces() => match without_braces(text) {
            Some(texts) => texts.iter().filter(|it| !it.is_empty()).map(|it| piece(it)).collect(),
            None => vec![whole],
        },
        _ => vec![whole],
    }
}

/// `a/{b,c}` as `a/b` and `a/c`, unless that gives too many words. A range stays as it is.
fn without_braces(text: String) -> Option<Vec<String>> {
    let (mut waiting, mut done) = (vec![text], Vec::new());
    while let Some(text) = waiting.pop() {
        let innermost =
            text.split_once('}').and_then(|(head, end)| Some((head.rsplit_once('{')?, end)));
        match innermost {
            Some(((start, list), end)) if list.contains(',') => {
                let choices = list.rsplit(',').take(MAX_VALUES + 1);
                waiting.extend(choices.map(|choice| format!("{start}{choice}{end}")));
            }
            _ => done.push(text),
        }
        if waiting.len() + done.len() > MAX_VALUES {
            return None;
        }
    }
    Some(done)
}

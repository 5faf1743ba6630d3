//! Reads a command line with tree-sitter-bash, trusting only its plain node kinds.
//!
//! The grammar was written for editors, and here and there it disagrees with bash without
//! reporting an error. So the walk also checks what lies between and inside the tokens, and
//! marks the line as unsure wherever bash would read them differently.

mod redirections;
mod words;

use std::ops::ControlFlow;

use tree_sitter::{Node, ParseOptions, ParseState, Parser, Tree};

use crate::shell::{Command, Line, Word};

const MAX_BYTES: usize = 64 * 1024;
/// A list nests once for each `&&`, so this bounds its length too.
const MAX_DEPTH: usize = 150;
/// The parser reports once in a hundred steps. Error recovery can take quadratic time.
const MAX_PROGRESS_REPORTS: usize = 500;

/// Lists the simple commands of `line`. It never fails: see [`Line::is_unsure`].
pub fn parse(line: &str) -> Line {
    let Some(tree) = syntax_tree(line) else {
        return Line { is_unsure: true, may_hide_commands: true, ..Line::default() };
    };
    let root = tree.root_node();
    let mut walk = Walk { source: line, line: Line::default(), depth: 0, in_substitution: false };
    walk.doubt_if(root.has_error());
    let statements = children(root);
    let start = statements.first().map_or(line.len(), Node::start_byte);
    let end = statements.last().map_or(line.len(), Node::end_byte);
    walk.doubt_if(
        ![line.get(..start), line.get(end..)].iter().all(|edge| edge.is_some_and(is_blank)),
    );
    walk.statement(root);
    walk.line
}

fn syntax_tree(line: &str) -> Option<Tree> {
    if line.len() > MAX_BYTES || line.contains('\0') {
        return None;
    }
    // The scanner of tree-sitter-bash 0.25 indexes C's `isdigit` table with whole code points,
    // and takes Unicode spaces for blanks. To bash they are all ordinary, as `%` is.
    let ascii: Vec<u8> =
        line.bytes().map(|byte| if byte.is_ascii() { byte } else { b'%' }).collect();
    let mut parser = Parser::new();
    parser.set_language(&tree_sitter_bash::LANGUAGE.into()).ok()?;
    let mut reports = 0;
    let mut within_budget = |_: &ParseState| {
        reports += 1;
        if reports > MAX_PROGRESS_REPORTS {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    };
    let options = ParseOptions::new().progress_callback(&mut within_budget);
    let mut read = |offset: usize, _| ascii.get(offset..).unwrap_or_default();
    parser.parse_with_options(&mut read, None, Some(options))
}

struct Walk<'a> {
    source: &'a str,
    line: Line,
    depth: usize,
    in_substitution: bool,
}

impl<'a> Walk<'a> {
    fn statement(&mut self, node: Node<'_>) {
        if self.depth == MAX_DEPTH {
            return self.doubt_if(true);
        }
        self.depth += 1;
        match node.kind() {
            "command" | "declaration_command" | "unset_command" | "variable_assignments" => {
                self.command(&children(node));
            }
            "variable_assignment" => self.command(&[node]),
            "test_command" => self.test_command(node),
            "program"
            | "list"
            | "pipeline"
            | "subshell"
            | "negated_command"
            | "if_statement"
            | "elif_clause"
            | "else_clause"
            | "for_statement"
            | "while_statement"
            | "do_group"
            | "redirected_statement"
            | "command_substitution" => self.group(node),
            "compound_statement"
            | "function_definition"
            | "case_statement"
            | "case_item"
            | "process_substitution" => {
                self.line.is_unsure = true;
                self.group(node);
            }
            "file_redirect" | "heredoc_redirect" | "herestring_redirect" => {
                let arguments = self.redirection(node);
                self.add_to_last_command(arguments);
            }
            "comment" => self.comment(node),
            "variable_name" => {}
            kind if words::is_word(kind) => drop(self.words(&[node])),
            _ => {
                // What can be seen inside is still of use to a linter.
                self.doubt_if(true);
                self.group(node);
            }
        }
        self.depth -= 1;
    }

    fn group(&mut self, node: Node<'_>) {
        let children = children(node);
        self.doubt_unless_gaps(&children, is_blank);
        for child in children {
            if node.kind() == "for_statement" && words::is_word(child.kind()) {
                let name = node.child_by_field_name("variable").map_or("", |name| self.text(name));
                let values = self.words(&[child]);
                self.line.loop_values.extend(values.into_iter().map(|it| (name.to_owned(), it)));
            } else if child.is_named() {
                self.statement(child);
            } else {
                self.operator(child);
            }
        }
    }

    /// Lists the commands inside `$( )` or `<( )`.
    fn substitution(&mut self, node: Node<'_>) {
        let outer = std::mem::replace(&mut self.in_substitution, true);
        self.statement(node);
        self.in_substitution = outer;
    }

    fn operator(&mut self, node: Node<'_>) {
        if !self.in_substitution {
            self.line.operators.push(node.kind().to_owned());
        }
    }

    fn command(&mut self, nodes: &[Node<'_>]) {
        self.doubt_unless_gaps(nodes, separates_words);
        let mut command = Command { in_substitution: self.in_substitution, ..Command::default() };
        let mut word_nodes = Vec::new();
        for &node in nodes {
            match node.kind() {
                "variable_assignment" if word_nodes.is_empty() => {
                    command.assignments.extend(self.words(&[node]));
                }
                "file_redirect" | "herestring_redirect" => {
                    command.words.extend(self.words(&std::mem::take(&mut word_nodes)));
                    command.words.extend(self.redirection(node));
                }
                _ => word_nodes.push(node),
            }
        }
        command.words.extend(self.words(&word_nodes));
        // The grammar reads `time { a; }` and `coproc a` as plain commands.
        let is_keyword = |word: &Word| KEYWORDS.contains(&word.source.as_str());
        let mut leading = command.words.iter().skip_while(|word| word.source == "time");
        self.doubt_if(leading.next().is_some_and(is_keyword));
        self.line.commands.push(command);
    }

    /// Reads `[ … ]` as the command that it is, where the grammar sees an expression.
    fn test_command(&mut self, node: Node<'_>) {
        let is_single = !self.text(node).starts_with("[[");
        let (mut tokens, mut pending) = (Vec::new(), vec![node]);
        while let Some(node) = pending.pop() {
            if node.kind() == "test_command" || node.kind().ends_with("_expression") {
                pending.extend(children(node).into_iter().rev());
            } else {
                self.doubt_if(is_single && node.kind().contains(['&', '|', '<', '>', '(']));
                tokens.push(node);
            }
        }
        self.command(&tokens);
    }

    /// The grammar sometimes starts a comment in the middle of a word, where bash does not.
    fn comment(&mut self, node: Node<'_>) {
        let before = self.source[..node.start_byte()].trim_end_matches("\\\n");
        let starts_word =
            before.is_empty() || before.ends_with([' ', '\t', '\n', ';', '&', '|', '(']);
        self.doubt_if(!starts_word || before.ends_with("\\ "));
    }

    fn add_to_last_command(&mut self, arguments: Vec<Word>) {
        let level = self.in_substitution;
        match self.line.commands.iter_mut().rfind(|command| command.in_substitution == level) {
            Some(command) => command.words.extend(arguments),
            None => self.doubt_if(!arguments.is_empty()),
        }
    }

    fn doubt_if(&mut self, condition: bool) {
        self.line.is_unsure |= condition;
        self.line.may_hide_commands |= condition;
    }

    fn text(&self, node: Node<'_>) -> &'a str {
        self.source.get(node.byte_range()).unwrap_or_default()
    }

    fn doubt_unless_gaps(&mut self, nodes: &[Node<'_>], is_fine: fn(&str) -> bool) {
        for pair in nodes.windows(2) {
            let gap = self.source.get(pair[0].end_byte()..pair[1].start_byte());
            self.doubt_if(!gap.is_some_and(is_fine));
        }
    }
}

const KEYWORDS: &[&str] = &[
    "!", "{", "}", "case", "coproc", "do", "done", "elif", "else", "esac", "fi", "for", "function",
    "if", "select", "then", "until", "while",
];

fn children(node: Node<'_>) -> Vec<Node<'_>> {
    node.children(&mut node.walk()).collect()
}

/// Whether bash too would skip `gap`. The grammar also skips `\r` and an escaped space.
fn is_blank(gap: &str) -> bool {
    gap.replace("\\\n", "").chars().all(|c| matches!(c, ' ' | '\t' | '\n'))
}

/// Whether `gap` leaves both its neighbours in one command, and joins them only if it is empty.
fn separates_words(gap: &str) -> bool {
    let joined = gap.replace("\\\n", "");
    joined.is_empty() == gap.is_empty() && joined.chars().all(|c| matches!(c, ' ' | '\t'))
}

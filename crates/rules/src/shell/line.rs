//! A command line, flattened into its simple commands.

use crate::shell::Word;

/// What [`parse`](crate::shell::parse()) found in a command line.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Line {
    /// The simple commands. One inside a substitution comes before the command that holds it.
    pub commands: Vec<Command>,
    /// Whether the line may run something that `commands` lacks or misreads: it has a syntax
    /// error, syntax beyond the plain kinds, or is too large.
    pub is_unsure: bool,
    /// Like `is_unsure`, but not for syntax whose commands are all listed, such as `case`, a
    /// function or a here-document that runs nothing.
    pub may_hide_commands: bool,
    /// Each word of a `for` loop's list, with the loop's variable.
    pub loop_values: Vec<(String, Word)>,
    /// The operators and keywords between commands (`&&`, `|`, `&`, `(`, `!`, `if`), in order,
    /// leaving out those inside substitutions.
    pub operators: Vec<String>,
    /// Every redirection, whether of a simple command or of a group.
    pub redirections: Vec<Redirection>,
    /// Whether an expansion may stand for any text at all, which `"built $(date)"` cannot.
    pub has_open_expansion: bool,
}

/// A program or builtin with its arguments. A bare assignment is a command with no words.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Command {
    /// Each `NAME=value` before the first word.
    pub assignments: Vec<Word>,
    /// The name, then the arguments.
    pub words: Vec<Word>,
    /// Whether it stands inside `$( )` or backticks.
    pub in_substitution: bool,
}

/// One redirection, such as `2>/dev/null`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Redirection {
    /// The operator without its descriptor: `>`, `>>`, `>&`, `<`, `<<`, `<<<` and so on.
    pub operator: String,
    /// The file, descriptor or here-string. A here-document and `>&-` have none.
    pub target: Option<Word>,
}

//! What a shell command line runs, or that this cannot be known.
//!
//! [`parse`] lists a line's simple commands and says whether that list is complete. Callers lean
//! the safe way when it is not: [`rule_fires`] fires, and an approver withholds its approval.

mod actions;
mod exit_status;
mod files;
mod line;
mod needs;
mod parse;
mod rule;
mod word;
mod wrapper;

pub(crate) use actions::Actions;
pub use exit_status::exit_1_is_an_answer;
pub(crate) use files::{Access, absolute};
pub use line::{Command, Line, Redirection};
pub(crate) use needs::{Need, needs};
pub use parse::parse;
pub(crate) use rule::Pattern;
pub use rule::rule_fires;
pub use word::{Part, Word, program_name, quote};

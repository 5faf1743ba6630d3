//! Claude Code's hook contract as types.

#![deny(missing_docs)]

mod event;

pub use event::{Event, Exit2, Facts, Judges, PlainText, UnknownEvent};

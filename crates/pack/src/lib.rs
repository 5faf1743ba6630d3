//! A native plugin of workflow hooks: keywords that start modes, loops that end, and memory that
//! survives compaction.
//!
//! The [`hooks`], the [`mcp`] server and the command line all reach the state through one
//! [`Project`], so they cannot disagree about it. This crate starts no process and uses no network.

// The hidden modules are public for the fuzz targets alone.
#[doc(hidden)]
pub mod approval;
pub mod cancel;
#[doc(hidden)]
pub mod config;
mod feature;
mod file;
mod fingerprint;
pub mod hooks;
pub mod import;
#[doc(hidden)]
pub mod keywords;
mod machine;
pub mod mcp;
pub mod plugin;
mod project;
mod stack;
mod state;
pub mod status;
mod text;
mod transcript;
mod worktree;

pub use machine::{Machine, OtherAgents};
pub use project::Project;

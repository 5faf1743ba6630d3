//! Drives real agents against a scripted model.
//!
//! A [`Rig`] says which agent runs and how hookrig gets into it. It turns a case, written as JSON,
//! into a [`Stage`]: a scratch home and project with a scripted model of their own. The agent then
//! runs there in print mode, over [`Rpc`], in a [`Terminal`], under an [`Editor`], or as a
//! [`Chat`] with Claude Code.
//! `docs/testing.md` describes the case format.
//!
//! Methods meant for tests panic with what they saw, and a stage dropped by a panic keeps its folder.

mod case;
mod driver;
pub mod generated;
mod host;
mod model;
mod network;
mod npm;
mod parts;
mod pattern;
mod pi;
mod process;
mod rig;
mod stage;

pub use case::{case_files, load_case, runs_on};
pub use driver::{Chat, Editor, Rpc, Terminal};
pub use host::{Host, bun, platform};
pub use model::text_of;
pub use npm::{cached, package};
pub use parts::{bash, before_tool, command, hooks};
pub use pattern::fits;
pub use pi::tool_that_pi_lacks;
pub use process::{Finished, Living, hide_cargo_variables, require, wait_until};
pub use rig::Rig;
pub use stage::Stage;

//! What every host needs. A host is a coding agent, OMP or pi, in which hookrig runs hooks.
//!
//! A host implements [`host::Host`]. Its extension reports what happens over the [`wire`] to
//! [`serve`], which passes each event to [`dispatch`]. `hookrig fire`, `test` and `replay` reach the
//! same function through [`simulation`].
//!
//! This crate is internal to hookrig: its API may change in any release.

pub mod adoption;
pub mod bundle;
pub mod discovery;
pub mod dispatch;
pub mod doctor;
mod expansion;
pub mod host;
pub mod interface;
pub mod package;
mod payload;
pub mod registry;
pub mod serve;
mod shell_setup;
pub mod simulation;
pub mod tools;
pub mod transcript;
pub mod warning;
pub mod wire;
mod wording;

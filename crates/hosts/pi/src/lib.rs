//! pi as a host: its tools, folders, plugins, installation and diagnoses.
//!
//! This crate is internal to hookrig: its API may change in any release.

mod adoption;
mod doctor;
#[cfg(all(test, unix))]
mod generated;
mod host;
mod install;
mod plugins;
mod setup;
pub mod support;
pub mod tools;
pub mod wire;

pub use host::{NAMES, discover};
pub use plugins::PLUGINS_FOLDER;

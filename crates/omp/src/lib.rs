//! Hosts the hook engine inside OMP: the wire, tool translation, the transcript, and installing.
//!
//! This crate is internal to hookrig: its API may change in any release.

pub mod discovery;
pub mod doctor;
pub mod extension;
pub mod folders;
pub mod install;
pub mod serve;
pub mod support;
pub mod tools;
pub mod transcript;
pub mod wire;

/// Fails unless a generated file of the repository holds `text`. With `UPDATE_GENERATED`, writes it.
#[cfg(test)]
fn assert_generated(path: &str, text: &str) {
    let file = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(path);
    if std::env::var_os("UPDATE_GENERATED").is_some() {
        std::fs::write(&file, text).unwrap();
    }
    let is_current = std::fs::read_to_string(file).is_ok_and(|found| found == text);
    assert!(is_current, "{path} is out of date; run: UPDATE_GENERATED=1 cargo test -p hookrig-omp");
}

//! The engine, through its public interface.

mod policy;
mod prompt_files;
mod properties;

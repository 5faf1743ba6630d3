//! The host half in real OMP, where print mode and its case files cannot reach.

mod consent;
mod dialogs;
mod editor;
mod loading;
mod packages;
mod prompts;
mod screens;
mod services;
mod sessions;
mod shells;
mod terminal;
mod tools;
mod warnings;
mod wire;
mod worktrees;

use hookrig_harness::{Host, Rig, bash, hooks};

const USER: &str = "home/.claude/settings.json";
const PROJECT: &str = "project/.claude/settings.json";
const OMP_CONFIG: &str = "home/.omp/agent/config.yml";
const LOG_INPUT: &str = r#"cat >>"$LOG/in""#;

fn rig(host: Host) -> Rig {
    Rig::new(host).bin(env!("CARGO_BIN_EXE_hookrig"))
}

fn omp() -> Rig {
    rig(Host::Omp)
}

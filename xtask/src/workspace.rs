//! The checkout, and what the tasks ask of cargo.

use std::env;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use hookrig_harness::hide_cargo_variables;
use serde_json::Value;

/// Integration tests whose names start with this drive a real agent.
pub const LIVE_PREFIX: &str = "live";

pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("xtask is inside the workspace")
}

pub fn cargo(args: &[&str]) -> Command {
    let mut cargo = Command::new(env::var_os("CARGO").unwrap_or_else(|| "cargo".into()));
    hide_cargo_variables(&mut cargo).current_dir(root()).args(args);
    cargo
}

pub fn run(command: &mut Command) -> Result<()> {
    let program = command.get_program().display().to_string();
    let status = command.status().with_context(|| format!("cannot start {program}"))?;
    ensure!(status.success(), "{program} ended with {status}");
    Ok(())
}

/// Builds `hookrig` in a cargo profile, and returns the binary.
pub fn build_hookrig(profile: &str) -> Result<PathBuf> {
    let format = "--message-format=json-render-diagnostics";
    let messages =
        ask_cargo(&["build", "--workspace", "--bin=hookrig", "--profile", profile, format])?;
    let binary = messages.iter().find_map(|message| message["executable"].as_str());
    Ok(binary.context("cargo built no binary")?.into())
}

/// The libraries, binaries and tests of the workspace, as `cargo metadata` describes them.
pub fn targets() -> Result<Vec<Value>> {
    let metadata = ask_cargo(&["metadata", "--no-deps", "--format-version=1"])?;
    let packages = metadata.iter().filter_map(|all| all["packages"].as_array()).flatten();
    Ok(packages.filter_map(|package| package["targets"].as_array()).flatten().cloned().collect())
}

/// The names of the workspace's integration tests.
pub fn test_targets() -> Result<Vec<String>> {
    let tests = targets()?.into_iter().filter(|target| target["kind"][0] == "test");
    Ok(tests.filter_map(|target| Some(target["name"].as_str()?.to_owned())).collect())
}

fn ask_cargo(args: &[&str]) -> Result<Vec<Value>> {
    let output = cargo(args).stderr(Stdio::inherit()).output().context("cannot start cargo")?;
    ensure!(output.status.success(), "cargo {} failed", args[0]);
    let messages = serde_json::Deserializer::from_slice(&output.stdout).into_iter();
    Ok(messages.collect::<Result<_, _>>()?)
}

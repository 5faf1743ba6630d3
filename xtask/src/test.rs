//! `cargo xtask test`: every check that is quick. All of them run, even after one has failed.

use std::fs;
use std::process::Command;

use anyhow::{Result, ensure};
use hookrig_harness::{Host, require};

use crate::cases;
use crate::workspace::{self, LIVE_PREFIX, cargo};

/// One case for each main path through the product. None needs jq or Python.
const SHORT_SET: &[&str] = &[
    "lifecycle/prompt-context-reaches-model",
    "lifecycle/session-start-context-reaches-model",
    "lifecycle/stop-exit-2-continues",
    "sources/plugin-hooks-get-root-and-data",
    "sources/untrusted-project-adds-no-hooks",
    "tools/deny-blocks",
    "tools/edit-payload",
    "tools/updated-input-replaces-bash",
];

type Step = (&'static str, fn() -> Result<()>);

const STEPS: &[Step] = &[
    ("rustfmt", || workspace::run(&mut cargo(&["fmt", "--all", "--check"]))),
    ("clippy", || {
        let mut clippy = cargo(&["clippy", "--workspace", "--all-targets"]);
        workspace::run(clippy.args(["--features=hookrig-fuzz/entry-point", "--", "-Dwarnings"]))
    }),
    ("Biome", || node_tool("biome", &["check", "--error-on-warnings"])),
    ("tsc", || node_tool("tsc", &["--project", "extension"])),
    ("Rust tests", rust_tests),
    ("doc tests", || workspace::run(&mut cargo(&["test", "--workspace", "--doc", "--quiet"]))),
    ("cases on OMP", short_set),
];

pub fn run() -> Result<()> {
    let mut failed = Vec::new();
    for (name, step) in STEPS {
        println!("== {name}");
        if let Err(error) = step() {
            eprintln!("{error:#}");
            failed.push(*name);
        }
    }
    ensure!(failed.is_empty(), "these checks failed: {}", failed.join(", "));
    println!("All checks passed.");
    Ok(())
}

fn rust_tests() -> Result<()> {
    // The test of `hookrig new` runs its Python template.
    require("python3")?;
    let mut command = cargo(&["test", "--workspace", "--no-fail-fast", "--lib", "--bins"]);
    let targets = workspace::test_targets()?.into_iter();
    let without_agent = targets.filter(|name| !name.starts_with(LIVE_PREFIX));
    workspace::run(command.args(without_agent.map(|name| format!("--test={name}"))))
}

fn short_set() -> Result<()> {
    let tally = cases::run(Host::Omp, &cases::named(SHORT_SET), false)?;
    ensure!(tally.failed == 0, "{tally}");
    Ok(())
}

fn node_tool(name: &str, args: &[&str]) -> Result<()> {
    install_node_tools()?;
    let program = workspace::root().join("node_modules/.bin").join(name);
    workspace::run(Command::new(program).args(args).current_dir(workspace::root()))
}

/// Installs what the lock file pins, unless `node_modules` came from this very lock file.
///
/// `npm ci` would refuse it, since it lists OMP's native addon for one platform only.
fn install_node_tools() -> Result<()> {
    let lock = fs::read(workspace::root().join("package-lock.json"))?;
    let installed_from = workspace::root().join("node_modules/.installed-from");
    if fs::read(&installed_from).is_ok_and(|installed| installed == lock) {
        return Ok(());
    }
    let mut npm = Command::new(require("npm")?);
    workspace::run(
        npm.args(["install", "--no-save", "--ignore-scripts", "--loglevel=error"])
            .current_dir(workspace::root()),
    )?;
    Ok(fs::write(installed_from, lock)?)
}

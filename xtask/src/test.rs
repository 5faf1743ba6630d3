//! `cargo xtask test`: every check that is quick. All of them run, even after one has failed.

use std::fs;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use clap::Args;
use hookrig_harness::{Host, require};

use crate::cases;
use crate::rust_tests::{self, Selection};
use crate::tally::{Tally, timed};
use crate::workspace::{self, LIVE_PREFIX, cargo};

/// One case for each main path through the product. None needs jq or Python.
pub const SHORT_SET: &[&str] = &[
    "lifecycle/prompt-context-reaches-model",
    "lifecycle/session-start-context-reaches-model",
    "lifecycle/stop-exit-2-continues",
    "sources/plugin-hooks-get-root-and-data",
    "sources/untrusted-project-adds-no-hooks",
    "tools/deny-blocks",
    "tools/edit-payload",
    "tools/updated-input-replaces-bash",
];

#[derive(Args)]
pub struct Options {
    /// Run only the tests that need no agent, and no linter
    #[arg(long)]
    quick: bool,
}

type Step = (&'static str, fn() -> Result<Tally>);

const LINTERS: &[Step] = &[
    ("rustfmt", || uncounted(workspace::run(&mut cargo(&["fmt", "--all", "--check"])))),
    ("clippy", || {
        let mut clippy = cargo(&["clippy", "--workspace", "--all-targets"]);
        clippy.args(["--features=hookrig-fuzz/entry-point", "--", "-Dwarnings"]);
        uncounted(workspace::run(&mut clippy))
    }),
    ("Biome", || uncounted(node_tool("biome", &["check", "--error-on-warnings"]))),
    ("tsc", || uncounted(node_tool("tsc", &["--project", "extension"]))),
    ("tsc for pi", || uncounted(node_tool("tsc", &["--project", "extension/pi"]))),
    // The core must compile without Bun's types or an agent's.
    ("tsc for the core", || uncounted(node_tool("tsc", &["--project", "extension/core"]))),
];

const WITHOUT_AGENT: &[Step] = &[
    ("Rust tests", || rust_tests::run(&without_agent()?)),
    ("doc tests", || {
        rust_tests::run(&Selection { targets: vec!["--doc".to_owned()], ..Selection::default() })
    }),
    ("the extension's tests", extension_tests),
];

const WITH_AGENT: &[Step] =
    &[("cases on OMP", || cases::run(Host::Omp, &cases::named(SHORT_SET), false))];

pub fn run(options: &Options) {
    let groups: &[_] =
        if options.quick { &[WITHOUT_AGENT] } else { &[LINTERS, WITHOUT_AGENT, WITH_AGENT] };
    let (mut total, mut failed) = (Tally::default(), Vec::new());
    for (name, step) in groups.concat() {
        let tally = timed(name, step).unwrap_or_else(|error| {
            eprintln!("{error:#}");
            Tally { failed: 1, ..Tally::default() }
        });
        failed.extend((tally.failed > 0).then_some(name));
        total += tally;
    }
    if !failed.is_empty() {
        eprintln!("error: these checks failed: {}", failed.join(", "));
    }
    total.conclude();
}

/// For a step that adds to the tally only when it fails.
fn uncounted(outcome: Result<()>) -> Result<Tally> {
    outcome.map(|()| Tally::default())
}

/// The unit and integration tests that need no agent.
pub fn without_agent() -> Result<Selection> {
    let mut targets = vec!["--lib".to_owned(), "--bins".to_owned()];
    let names = workspace::test_targets()?.into_iter();
    let without_agent = names.filter(|name| !name.starts_with(LIVE_PREFIX));
    targets.extend(without_agent.map(|name| format!("--test={name}")));
    Ok(Selection { targets, ..Selection::default() })
}

/// They run against a fake engine.
fn extension_tests() -> Result<Tally> {
    let mut bun = Command::new(hookrig_harness::bun()?);
    bun.args(["test", "./extension/tests"]).current_dir(workspace::root()).env("NO_COLOR", "1");
    let output = bun.output().context("cannot start bun")?;
    let report = String::from_utf8_lossy(&output.stderr);
    print!("{}{report}", String::from_utf8_lossy(&output.stdout));
    let count = |ending| report.lines().find_map(|it| it.strip_suffix(ending)?.trim().parse().ok());
    let (passed, failed) = count(" pass").zip(count(" fail")).context("bun gave no counts")?;
    // An error outside any test is in neither count.
    ensure!(failed > 0 || output.status.success(), "bun ended with {}", output.status);
    Ok(Tally { passed, failed, skipped: 0 })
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

//! Runs case files side by side, and reports each as it ends.

use std::fmt;
use std::num::NonZero;
use std::ops::AddAssign;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::thread;

use anyhow::{Result, ensure};
use hookrig_harness::{Host, Rig, case_files, load_case, runs_on};
use serde_json::Value;

use crate::workspace;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Tally {
    pub passed: usize,
    pub failed: usize,
}

impl AddAssign for Tally {
    fn add_assign(&mut self, other: Self) {
        self.passed += other.passed;
        self.failed += other.failed;
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{} passed, {} failed", self.passed, self.failed)
    }
}

pub fn folder() -> PathBuf {
    workspace::root().join("tests/cases")
}

/// The files of the project's cases with these names, each `FOLDER/CASE`.
pub fn named(names: &[&str]) -> Vec<PathBuf> {
    names.iter().map(|name| folder().join(format!("{name}.json"))).collect()
}

/// Runs the cases at `paths` that are meant for `host`. On OMP they test a fresh build of hookrig.
pub fn run(host: Host, paths: &[PathBuf], keep: bool) -> Result<Tally> {
    let mut cases = Vec::new();
    for path in paths {
        for file in case_files(path)? {
            let case = load_case(&file)?;
            if runs_on(&case, host) {
                cases.push((name_of(&file), case));
            }
        }
    }
    ensure!(!cases.is_empty(), "none of these cases is meant for {}", host.program());
    let mut rig = Rig::new(host).keep(keep);
    if host != Host::Claude {
        rig = rig.bin(workspace::build_hookrig("dev")?);
    }
    host.install()?;

    println!("{} cases on {} {}", cases.len(), host.program(), host.version());
    let queue = Mutex::new(cases.iter());
    let next = || queue.lock().expect("taking a case cannot panic").next();
    let work = || {
        let mut tally = Tally::default();
        while let Some((name, case)) = next() {
            tally += run_one(&rig, name, case, keep);
        }
        tally
    };
    let mut total = Tally::default();
    thread::scope(|scope| {
        let jobs = thread::available_parallelism().map_or(1, NonZero::get);
        let workers: Vec<_> = (0..jobs).map(|_| scope.spawn(work)).collect();
        for worker in workers {
            total += worker.join().expect("a failing case does not panic");
        }
    });
    Ok(total)
}

fn run_one(rig: &Rig, name: &str, case: &Value, keep: bool) -> Tally {
    let (faults, kept) = match rig.try_stage(case) {
        Ok(stage) => (stage.play(), keep.then(|| format!("kept {}", stage.root().display()))),
        Err(error) => (vec![format!("{error:#}")], None),
    };
    let passed = faults.is_empty();
    let heading = format!("{} {name}", if passed { "ok  " } else { "FAIL" });
    let lines: Vec<_> = [heading].into_iter().chain(faults).chain(kept).collect();
    println!("{}", lines.join("\n       "));
    Tally { passed: passed.into(), failed: (!passed).into() }
}

fn name_of(file: &Path) -> String {
    let above_folder = file.ancestors().nth(2).unwrap_or(Path::new(""));
    file.strip_prefix(above_folder).unwrap_or(file).with_extension("").display().to_string()
}

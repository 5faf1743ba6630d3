//! Runs case files side by side, and reports each as it ends.

use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::thread;
use std::time::Instant;

use anyhow::{Result, ensure};
use hookrig_harness::{Host, Rig, case_files, load_case, runs_on, tool_that_pi_lacks};
use serde_json::Value;

use crate::tally::Tally;
use crate::workspace;

/// A case with a `sleep` of this many seconds is taken to spend most of its time waiting.
const LONG_SLEEP: u32 = 20;

/// What pi lacks, with how the names of the cases that need it begin.
const PI_GAPS: &[(&str, &[&str])] = &[
    (
        "pi never asks before a tool call",
        &[
            "lifecycle/allow-skips-the-prompt",
            "lifecycle/notification-on-approval-request",
            "lifecycle/permission-request-",
            "rules/allow-",
            "rules/hook-deny-beats-an-allow-rule",
            "rules/untrusted-project-may-not-allow",
            "rules/updated-permissions-",
        ],
    ),
    ("pi has no deny rules of its own", &["reports/allow-does-not-beat-a-deny-rule"]),
    (
        "in pi a cd does not outlast its call",
        &["guards/guard-runs-where-", "lifecycle/cwd-changed-follows-cd"],
    ),
    ("pi saves no session before its first prompt", &["lifecycle/halted-first-prompt-"]),
    ("pi does not read .claude/CLAUDE.md", &["lifecycle/instructions-loaded-"]),
    ("pi asks for its summary in a request of its own", &["payloads/default-compaction-"]),
    ("pi loads a skill only by its path, which this case does not give", &["guards/skill-header-"]),
    ("pi's print mode has no /compact", &["lifecycle/manual-compaction-"]),
    ("pi has no --plugin-dir", &["sources/plugin-dir-flag-"]),
];

pub fn cores() -> usize {
    thread::available_parallelism().map_or(1, NonZero::get)
}

pub fn folder() -> PathBuf {
    workspace::root().join("tests/cases")
}

/// The files of the project's cases with these names, each `FOLDER/CASE`.
pub fn named(names: &[&str]) -> Vec<PathBuf> {
    names.iter().map(|name| folder().join(format!("{name}.json"))).collect()
}

/// Runs the cases at `paths` that are meant for `host`. They get a fresh build of hookrig.
pub fn run(host: Host, paths: &[PathBuf], keep: bool) -> Result<Tally> {
    run_with(&workspace::build_hookrig("dev")?, host, paths, keep)
}

pub fn run_with(hookrig: &Path, host: Host, paths: &[PathBuf], keep: bool) -> Result<Tally> {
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
    let rig = Rig::new(host).keep(keep).bin(hookrig);
    host.install()?;

    println!("{} cases on {} {}", cases.len(), host.program(), host.version());
    let mut total = Tally::default();
    cases.retain(|(name, case)| {
        let lacking = tool_that_pi_lacks(case).filter(|_| host == Host::Pi);
        let gap = lacking.map(|tool| format!("pi has no {tool} tool"));
        let gap = gap.or_else(|| known_gap(host, name, case).map(str::to_owned));
        gap.inspect(|reason| total.skip(name, reason)).is_none()
    });
    // The cases that mostly wait get a worker of their own, so that no core stands idle.
    let (waiting, busy): (Vec<_>, Vec<_>) = cases.iter().partition(|(_, case)| sleeps_long(case));
    let queue = Mutex::new(busy.into_iter());
    let next = || queue.lock().expect("taking a case cannot panic").next();
    let work = || {
        let mut tally = Tally::default();
        while let Some((name, case)) = next() {
            tally += run_one(&rig, name, case, keep);
        }
        tally
    };
    thread::scope(|scope| {
        let mut workers: Vec<_> = (0..cores()).map(|_| scope.spawn(work)).collect();
        workers.push(scope.spawn(|| {
            let mut tally = Tally::default();
            for (name, case) in waiting {
                tally += run_one(&rig, name, case, keep);
            }
            tally
        }));
        for worker in workers {
            total += worker.join().expect("a failing case does not panic");
        }
    });
    Ok(total)
}

/// Why a case cannot pass on an agent other than the OMP that it was written for.
fn known_gap(host: Host, name: &str, case: &Value) -> Option<&'static str> {
    match host {
        Host::OmpOldest if name.contains("compact") => {
            Some("this OMP finds nothing to summarise in so short a conversation")
        }
        Host::OmpOldest if name.starts_with("payloads/long-lines-") => {
            Some("this OMP does not say where it keeps the whole of a long line")
        }
        Host::OmpNext if case["model"].to_string().contains(r#""tool":"hub""#) => {
            Some("this OMP has no hub tool")
        }
        Host::OmpNext if name.starts_with("lifecycle/halted-first-prompt-") => {
            Some("this OMP's --continue passes over a session without an answer")
        }
        Host::OmpNext if name.ends_with("edit-mode-sloppy") => {
            Some("this OMP's sloppy mode has another syntax")
        }
        Host::Pi => PI_GAPS.iter().find_map(|(reason, cases)| {
            cases.iter().any(|case| name.starts_with(case)).then_some(*reason)
        }),
        _ => None,
    }
}

fn sleeps_long(case: &Value) -> bool {
    case.to_string().split("sleep ").skip(1).any(|rest| {
        let digits = rest.split(|letter: char| !letter.is_ascii_digit()).next();
        digits.and_then(|digits| digits.parse().ok()).is_some_and(|time: u32| time >= LONG_SLEEP)
    })
}

fn run_one(rig: &Rig, name: &str, case: &Value, keep: bool) -> Tally {
    let start = Instant::now();
    let (faults, kept) = match rig.try_stage(case) {
        Ok(stage) => (stage.play(), keep.then(|| format!("kept {}", stage.root().display()))),
        Err(error) => (vec![format!("{error:#}")], None),
    };
    let passed = faults.is_empty();
    let seconds = start.elapsed().as_secs_f64();
    let heading = format!("{} {name} ({seconds:.1} s)", if passed { "ok  " } else { "FAIL" });
    let lines: Vec<_> = [heading].into_iter().chain(faults).chain(kept).collect();
    println!("{}", lines.join("\n       "));
    Tally { passed: passed.into(), failed: (!passed).into(), skipped: 0 }
}

fn name_of(file: &Path) -> String {
    let above_folder = file.ancestors().nth(2).unwrap_or(Path::new(""));
    file.strip_prefix(above_folder).unwrap_or(file).with_extension("").display().to_string()
}

//! What hookrig adds to a run of OMP that makes one request.

use std::process::{Command, Stdio};
use std::thread;
use std::time::Instant;

use hookrig_harness::{Rig, Stage};
use serde_json::{Value, json};

use super::{HOOK, Row, group, median};

const PLUGINS: usize = 20;
const HANDLERS: usize = 150;

/// A home with the plugins, which OMP itself reads too.
fn stage(rig: &Rig, handlers: usize, installed: bool) -> Stage {
    let mut files = json!({});
    for plugin in 0..PLUGINS {
        let own = (plugin..handlers).step_by(PLUGINS);
        let groups: Value =
            own.map(|n| group(&format!("Bash|mcp__s{n}__.*"), &format!("{HOOK} # {n}"))).collect();
        files[format!("kit{plugin}/.claude-plugin/plugin.json")] =
            json!({"name": format!("kit{plugin}")});
        files[format!("kit{plugin}/hooks/hooks.json")] = json!({"hooks": {"PreToolUse": groups}});
    }
    let plugins: Vec<_> = (0..PLUGINS).map(|plugin| format!("kit{plugin}")).collect();
    rig.stage(&json!({"files": files, "plugins": plugins, "installed": installed}))
}

/// How long a program takes to print `wanted` and end. The stage's own way to run one polls.
fn seconds(command: &mut Command, wanted: &str) -> f64 {
    let began = Instant::now();
    let output = command.stdin(Stdio::null()).output().expect("the program did not start");
    let elapsed = began.elapsed();
    assert!(String::from_utf8_lossy(&output.stdout).contains(wanted), "the run failed");
    elapsed.as_secs_f64()
}

/// From one run to the next, a machine's speed varies by more than the target. Two runs that share
/// a core meet the same speed. This holds for the rest of the process.
fn keep_to_one_core() {
    let own = std::process::id().to_string();
    let pinned = Command::new("taskset").args(["-p", "1", &own]).output();
    assert!(pinned.is_ok_and(|done| done.status.success()), "taskset failed");
}

pub fn added_time(rig: &Rig, rounds: usize) -> Vec<Row> {
    let [with, without, tenfold] = [(HANDLERS, true), (HANDLERS, false), (HANDLERS * 10, true)]
        .map(|(handlers, installed)| stage(rig, handlers, installed));
    let run = |stage: &Stage| seconds(stage.agent().args(["-p", "go"]), "done");
    let load =
        |stage: &Stage| seconds(stage.command("hookrig").args(["doctor", "--json"]), "kit19");
    // The first run fills OMP's caches.
    let _ = (run(&with), run(&without));
    let growth = median((0..15).map(|_| load(&tenfold) / load(&with)));

    keep_to_one_core();
    let at_once = |first: &Stage, second: &Stage| {
        thread::scope(|scope| {
            let (first, second) = (scope.spawn(|| run(first)), scope.spawn(|| run(second)));
            [first, second].map(|run| run.join().expect("a run failed"))
        })
    };
    let shares = (0..rounds).map(|round| {
        let [mut ours, mut theirs] =
            if round % 2 == 0 { at_once(&with, &without) } else { at_once(&without, &with) };
        if round % 2 == 1 {
            std::mem::swap(&mut ours, &mut theirs);
        }
        // The first to end had half of the core, and then the other had all of it.
        (ours - theirs) / (ours.min(theirs) / 2.0)
    });
    let added = median(shares) * 100.0;
    vec![
        Row {
            work: "Start, with 150 handlers from 20 plugins",
            figure: added,
            unit: "% of OMP's own",
            target: 2.0,
        },
        Row {
            work: "Loading 1,500 handlers, against 150",
            figure: growth,
            unit: "times the cost",
            target: 12.0,
        },
    ]
}

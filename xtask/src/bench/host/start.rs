//! What hookrig adds to a run of OMP that makes one request.

use std::process::{Command, Stdio};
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

pub fn added_time(rig: &Rig, rounds: usize) -> Vec<Row> {
    let [with, without, tenfold] = [(HANDLERS, true), (HANDLERS, false), (HANDLERS * 10, true)]
        .map(|(handlers, installed)| stage(rig, handlers, installed));
    let run = |stage: &Stage| seconds(stage.agent().args(["-p", "go"]), "done");
    let load =
        |stage: &Stage| seconds(stage.command("hookrig").args(["doctor", "--json"]), "kit19");
    // The first run fills OMP's caches.
    let _ = (run(&with), run(&without));
    let ratios = (0..rounds).map(|round| {
        if round % 2 == 0 {
            let ours = run(&with);
            ours / run(&without)
        } else {
            let theirs = run(&without);
            run(&with) / theirs
        }
    });
    let added = (median(ratios) - 1.0) * 100.0;
    let growth = median((0..15).map(|_| load(&tenfold) / load(&with)));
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

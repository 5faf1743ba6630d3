//! Converting a large plugin, beside `cp -r` of it. `docs/convert.md` gives the method.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Result, ensure};
use serde_json::json;
use wait4::Wait4;

use crate::workspace;

const FOLDERS: usize = 200;
const FILES_PER_FOLDER: usize = 50;
const ROUNDS: usize = 21;
const RATIO_ALLOWED: f64 = 2.0;
const MEGABYTES_ALLOWED: f64 = 50.0;

#[derive(clap::Args)]
pub struct Options {
    /// Measure this binary, and build none
    #[arg(long, value_name = "FILE")]
    binary: Option<PathBuf>,
}

pub fn run(options: &Options) -> Result<()> {
    let binary = options.binary.clone().map_or_else(|| workspace::build_hookrig("release"), Ok)?;
    let scratch = tempfile::tempdir()?;
    let plugin = scratch.path().join("plugin");
    write_plugin(&plugin)?;

    let (mut rounds, mut peak) = (Vec::new(), 0.0_f64);
    for round in 0..ROUNDS {
        // Outputs stay to the end: ext4 is slow to make files where many were just deleted.
        let out = |name: &str| scratch.path().join(format!("{name}-{round}"));
        let convert = || {
            measure(Command::new(&binary).arg("convert").arg(&plugin).arg("--out").arg(out("ours")))
        };
        let copy = || measure(Command::new("cp").arg("-r").arg(&plugin).arg(out("copy")));
        let (ours, theirs) = if round % 2 == 0 {
            (convert()?, copy()?)
        } else {
            let theirs = copy()?;
            (convert()?, theirs)
        };
        peak = peak.max(ours.megabytes);
        rounds.push((ours, theirs));
    }

    println!("{:24}{:>8}{:>8}{:>8}", "", "median", "least", "most");
    let row = |label: &str, figure: fn(&(Cost, Cost)) -> f64| {
        let mut all: Vec<_> = rounds.iter().map(figure).collect();
        all.sort_by(f64::total_cmp);
        println!("{label:24}{:8.2}{:8.2}{:8.2}", all[ROUNDS / 2], all[0], all[ROUNDS - 1]);
        all[ROUNDS / 2]
    };
    row("convert, seconds", |(ours, _)| ours.seconds);
    row("cp -r, seconds", |(_, theirs)| theirs.seconds);
    let ratio = row("ratio of time", |(ours, theirs)| ours.seconds / theirs.seconds);
    row("ratio of processor time", |(ours, theirs)| ours.processor / theirs.processor);
    println!("\n{peak:.1} MB at most");
    ensure!(ratio <= RATIO_ALLOWED, "the limit is {RATIO_ALLOWED} times the time of cp -r");
    ensure!(peak < MEGABYTES_ALLOWED, "the limit is {MEGABYTES_ALLOWED} MB");
    Ok(())
}

/// Skills, each with a `SKILL.md` to search for hooks and files of up to 4 kB.
fn write_plugin(root: &Path) -> Result<()> {
    for folder in 0..FOLDERS {
        let skill = root.join(format!("skills/skill-{folder}"));
        fs::create_dir_all(&skill)?;
        fs::write(skill.join("SKILL.md"), format!("---\nname: skill-{folder}\n---\nText.\n"))?;
        for file in 1..FILES_PER_FOLDER {
            fs::write(skill.join(format!("part-{file}.js")), "//\n".repeat(27 * file))?;
        }
    }
    let command = "node \"${CLAUDE_PLUGIN_ROOT}/skills/skill-0/part-1.js\"";
    let hooks = json!({"hooks": {"Stop": [{"hooks": [{"type": "command", "command": command}]}]}});
    fs::create_dir(root.join("hooks"))?;
    Ok(fs::write(root.join("hooks/hooks.json"), hooks.to_string())?)
}

struct Cost {
    seconds: f64,
    /// User and system seconds.
    processor: f64,
    megabytes: f64,
}

fn measure(command: &mut Command) -> Result<Cost> {
    let start = Instant::now();
    let used = command.stdout(Stdio::null()).spawn()?.wait4()?;
    ensure!(used.status.success(), "{command:?} ended with {}", used.status);
    Ok(Cost {
        seconds: start.elapsed().as_secs_f64(),
        processor: (used.rusage.utime + used.rusage.stime).as_secs_f64(),
        megabytes: f64::from(u32::try_from(used.rusage.maxrss / 1000)?) / 1000.0,
    })
}

//! Benchmarks of a release build. Each compares what it measures within one run.

mod pack;

use anyhow::Result;

#[derive(clap::Subcommand)]
pub enum Benchmark {
    /// The pack's processor time and peak memory per event, beside oh-my-claudecode's
    Pack,
}

pub fn run(benchmark: &Benchmark) -> Result<()> {
    match benchmark {
        Benchmark::Pack => pack::run(),
    }
}

//! Benchmarks of a release build. Each compares what it measures within one run.

mod pack;

use anyhow::Result;

#[derive(clap::Subcommand)]
pub enum Benchmark {
    /// The pack's processor time and peak memory per event, beside oh-my-claudecode's
    Pack(pack::Options),
}

pub fn run(benchmark: &Benchmark) -> Result<()> {
    match benchmark {
        Benchmark::Pack(options) => pack::run(options),
    }
}

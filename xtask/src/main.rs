//! The project's own tasks, one module each. Each installs what it needs.

mod bench;
mod cases;
mod conformance;
mod cross;
mod demo;
#[cfg(test)]
mod import_circles;
mod package;
mod picture;
mod rust_tests;
mod tally;
mod test;
mod workspace;

use std::process::ExitCode;

use clap::Parser;

#[derive(Parser)]
#[command(bin_name = "cargo xtask", about = "The project's own tasks")]
enum Task {
    /// Show a guard and a context hook at work in a real agent, with no API key
    Demo(demo::Options),
    /// Make the README's picture again, from the demo in a real terminal
    Picture,
    /// Run the formatters' checks, the linters, the tests, and a few cases on real OMP
    Test(test::Options),
    /// Run the case files and the live tests on real agents
    Conformance(conformance::Options),
    /// Write the files of a release
    Package(package::Options),
    /// Lint and build for Windows, Arm Linux and macOS, and test the first two in emulators
    Cross(cross::Options),
    /// Measure a release build
    Bench {
        #[command(subcommand)]
        benchmark: Option<bench::Benchmark>,
    },
}

fn main() -> ExitCode {
    let outcome = match Task::parse() {
        Task::Cross(options) => cross::run(&options),
        Task::Demo(options) => demo::run(&options),
        Task::Picture => picture::run(),
        Task::Test(options) => {
            test::run(&options);
            Ok(())
        }
        Task::Package(options) => package::run(&options),
        Task::Bench { benchmark } => bench::run(benchmark),
        Task::Conformance(options) => conformance::run(&options),
    };
    if let Err(error) = outcome {
        eprintln!("error: {error:#}");
        return ExitCode::FAILURE;
    }
    ExitCode::SUCCESS
}

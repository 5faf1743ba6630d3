//! One module for each subcommand.

pub mod doctor;
pub mod install;
pub mod pack;
pub mod run;
pub mod serve;
pub mod switch;
pub mod trust;
pub mod uninstall;

use anyhow::Context;
use hookrig_engine::environment::Environment;
use hookrig_omp::discovery::Discovery;

/// The flag of every command that depends on OMP's folders.
#[derive(clap::Args)]
pub struct Profile {
    /// The OMP profile, as in `omp --profile` [default: $`OMP_PROFILE`, or the default profile]
    #[arg(long, value_name = "NAME")]
    profile: Option<String>,
}

impl Profile {
    /// What an OMP of this profile would load, if it were started in the current folder.
    pub fn discovery(&self) -> anyhow::Result<Discovery> {
        let start = std::env::current_dir().context("cannot tell the current folder")?;
        Ok(Discovery::outside(&Environment::of_this_process(), &start, self.profile.as_deref())?)
    }
}

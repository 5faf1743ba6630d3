//! One module for each subcommand.

pub mod convert;
pub mod doctor;
pub mod install;
pub mod pack;
pub mod run;
pub mod serve;
pub mod switch;
pub mod trust;
pub mod uninstall;

use std::sync::Arc;

use anyhow::Context;
use hookrig_engine::environment::Environment;
use hookrig_omp::convert::Bundle;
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

    /// The same, but in the engine of a converted extension it covers that extension alone.
    pub fn own_discovery(&self) -> anyhow::Result<Discovery> {
        let binary = std::env::current_exe().context("cannot find this program's own file")?;
        Ok(self.discovery()?.only(Bundle::around(&binary)?.map(Arc::new)))
    }
}

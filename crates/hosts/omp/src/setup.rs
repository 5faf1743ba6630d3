//! How OMP is set up for one folder.

use std::path::{Path, PathBuf};

use hookrig_files::environment::{Environment, Places};

use crate::folders::Folders;
use crate::wire::OmpFacts;

#[derive(Clone, Debug)]
pub struct Omp {
    pub(crate) places: Places,
    pub(crate) folders: Folders,
    /// The folder that OMP starts in.
    pub(crate) start: PathBuf,
    /// What OMP starts with, before it has read any dotenv file.
    pub(crate) environment: Environment,
    /// From `--profile`, outside OMP.
    pub(crate) profile: Option<String>,
    /// Empty outside OMP.
    pub(crate) facts: OmpFacts,
}

impl Omp {
    /// The command that adopts a Claude Code set-up into this profile.
    pub(crate) fn adopt_command(&self) -> String {
        let profile = self.profile.as_ref().map(|name| format!(" --profile {name}"));
        format!("{} install --adopt{}", self.places.program, profile.unwrap_or_default())
    }

    /// The settings files that the user has laid over all others, the strongest last.
    pub(crate) fn overlays(&self, variable: Option<&str>) -> Vec<PathBuf> {
        let named = variable.into_iter().flat_map(std::env::split_paths);
        named.chain(self.facts.overlays.clone()).map(|path| self.resolve(&path)).collect()
    }

    /// A path of OMP's settings or flags, as OMP reads it.
    pub(crate) fn resolve(&self, path: &Path) -> PathBuf {
        hookrig_files::disk::resolve(path, &self.start, &self.places.home)
    }
}

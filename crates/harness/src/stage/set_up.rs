//! Turns a case into a stage, with hookrig installed as the rig says.

use std::sync::Mutex;

use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use serde_json::Value;
use tempfile::TempDir;

use super::{Stage, launch, layout};
use crate::Rig;
use crate::case::{Case, Placeholders};
use crate::model::Model;
use crate::network::Network;

impl Rig {
    /// Runs a case's turns in print mode, and panics unless all of its `expect` holds.
    #[track_caller]
    pub fn assert(&self, case: &Value) -> Stage {
        let stage = self.stage(case);
        let faults = stage.play();
        assert!(faults.is_empty(), "on {}:\n{}", self.host.name(), faults.join("\n"));
        stage
    }

    /// Lays a case out and runs its setup and the install step. The agent is the caller's to start.
    #[track_caller]
    pub fn stage(&self, case: &Value) -> Stage {
        match self.try_stage(case) {
            Ok(stage) => stage,
            Err(error) => panic!("cannot set the stage: {error:#}"),
        }
    }

    /// [`Rig::stage`], for callers that carry on after a failure.
    pub fn try_stage(&self, case: &Value) -> Result<Stage> {
        if let Some(bin) = &self.bin {
            ensure!(bin.is_absolute() && bin.is_file(), "no binary at {}", bin.display());
        }
        let host_folder = self.host.install()?;
        let mut tool_folders = launch::tool_folders(self.host, &host_folder, case)?;
        let folder = TempDir::with_prefix("hookrig-case-")?;
        let root = folder.path().canonicalize()?;
        tool_folders.push(root.join(layout::HELPERS));
        let socket = root.join("model.sock");
        let network = Network::start(&socket)?;
        let placeholders =
            Placeholders { root: root.display().to_string(), url: network.url().to_owned() };
        let case = Case::deserialize(placeholders.fill_json(case)).context("bad case")?;
        layout::lay_out(&root, &case, self.host, network.url())?;
        let stage = Stage {
            rig: self.clone(),
            model: Model::serve(&socket, self.host, &case)?,
            program: host_folder.join(self.host.program()),
            output: Mutex::default(),
            case,
            placeholders,
            root,
            tool_folders,
            network,
            folder,
        };
        stage.try_shell("git init -q .")?;
        for line in stage.case.setup.iter().chain(&self.install_lines(&stage.case)) {
            stage.note(&stage.try_shell(line)?.output());
        }
        Ok(stage)
    }
}

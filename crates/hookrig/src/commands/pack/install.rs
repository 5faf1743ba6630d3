//! Installs the plugin with each agent's own plugin commands, from a marketplace of one.

use std::ffi::OsStr;
use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use hookrig_files::text::{one_line, printable};
use hookrig_pack::Machine;
use hookrig_pack::plugin::{self, ID, MARKETPLACE, NAME};

use super::{omp, pi};
use crate::commands::this_program;
use crate::render::print_line;

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Destination {
    Claude,
    Omp,
    Pi,
}

impl Destination {
    fn program(self) -> &'static str {
        match self {
            Self::Claude => "claude",
            Self::Omp => "omp",
            Self::Pi => "pi",
        }
    }
}

pub fn install(machine: &Machine, only: Option<Destination>) -> Result<()> {
    let wanted = only
        .map_or(vec![Destination::Claude, Destination::Omp, Destination::Pi], |agent| vec![agent]);
    let found: Vec<_> = wanted
        .iter()
        .filter_map(|&agent| Some((agent, machine.environment.program(agent.program())?)))
        .collect();
    let names: Vec<_> = wanted.iter().map(|agent| format!("`{}`", agent.program())).collect();
    ensure!(
        !found.is_empty(),
        "found no {} on the PATH; `hookrig pack export DIR` writes the plugin without an agent",
        names.join(" or ")
    );

    let folder = machine.state().join("plugin");
    plugin::export(&folder, &this_program()?)?;
    for (agent, program) in found {
        let in_use =
            if agent == Destination::Omp { omp::installations(machine) } else { Vec::new() };
        let installed = install_in(agent, &program, &folder);
        for removed in in_use.iter().filter(|folder| !folder.exists()) {
            omp::restore(removed, &folder)?;
        }
        installed?;
        let name = agent.program();
        print_line(&format!("Installed {NAME} in {name}. It loads in the next session."))?;
        if agent == Destination::Omp {
            eprintln!(
                "note: OMP runs the pack's hooks through hookrig's extension; run `hookrig install` if you have not."
            );
        }
    }
    if let Some(file) = plugin::file_with_omc(machine, &omp::roots(machine)) {
        eprintln!(
            "warning: oh-my-claudecode is installed too (see {}). Both would answer the same keywords, so disable \
             or uninstall it. `hookrig pack import` copies its notes.",
            one_line(&file.to_string_lossy())
        );
    }
    Ok(())
}

fn install_in(agent: Destination, program: &Path, folder: &Path) -> Result<()> {
    if agent == Destination::Pi {
        return pi::install();
    }
    let plugin = |words: &[&str], last: &dyn AsRef<OsStr>| -> Result<()> {
        let mut command = Command::new(program);
        let output = command.arg("plugin").args(words).arg(last).stdin(Stdio::null()).output();
        let output = output.with_context(|| format!("cannot run {}", program.display()))?;
        let said = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
        ensure!(
            output.status.success(),
            "`{} plugin {}` failed: {}",
            agent.program(),
            words.join(" "),
            printable(said.trim())
        );
        Ok(())
    };
    // OMP refuses to add a marketplace that it knows.
    plugin(&["marketplace", "add"], &folder)
        .or_else(|error| plugin(&["marketplace", "update"], &MARKETPLACE).map_err(|_| error))?;
    if agent == Destination::Claude {
        plugin(&["install"], &ID).and_then(|()| plugin(&["update"], &ID))
    } else {
        plugin(&["install", "--force"], &ID)
    }
}

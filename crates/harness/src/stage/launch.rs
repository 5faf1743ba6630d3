//! The command lines and the clean environment of a stage's programs.

use std::env;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;
use serde_json::Value;

use super::Stage;
use crate::host::MODEL;
use crate::process::{find, require};
use crate::{Host, pattern, text_of};

impl Stage {
    /// Any program, to be run in `project/` with the stage's environment and network.
    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        self.command_with_path(program.as_ref(), self.search_path(true))
    }

    /// The agent with the case's arguments, for a test that needs flags or streams of its own.
    pub fn agent(&self) -> Command {
        let mut command = self.command_for_agent(self.program.as_ref());
        command.args(self.agent_args());
        command
    }

    /// A program that will start the agent, such as tmux, with the environment meant for the agent.
    pub(crate) fn command_for_agent(&self, program: &OsStr) -> Command {
        self.command_with_path(program, self.search_path(!self.case.hide_bin))
    }

    pub(crate) fn agent_program(&self) -> &Path {
        &self.program
    }

    pub(crate) fn agent_args(&self) -> Vec<String> {
        let mut args = Vec::new();
        if self.host() == Host::Claude {
            args.push(format!("--model={MODEL}"));
            if !self.case.allowed_tools.is_empty() {
                args.push(format!("--allowedTools={}", self.case.allowed_tools));
            }
            let plugins = self.case.plugins.iter().map(|folder| self.root.join(folder));
            args.extend(plugins.map(|folder| format!("--plugin-dir={}", folder.display())));
        } else if self.host() != Host::Pi {
            let model = format!("anthropic/{MODEL}");
            args.extend(["--model", &model, "--no-title"].map(str::to_owned));
            args.extend((!self.case.lsp).then(|| "--no-lsp".to_owned()));
        }
        args.extend(self.rig.args.iter().map(|arg| self.placeholders.fill(arg)));
        // pi has most of OMP's flags.
        let of_omp = self.case.args.get("omp").filter(|_| self.host() == Host::Pi);
        args.extend(
            self.case.args.get(self.host().program()).or(of_omp).into_iter().flatten().cloned(),
        );
        args
    }

    fn command_with_path(&self, program: &OsStr, search_path: OsString) -> Command {
        let mut command = self.network.command(program);
        command
            .current_dir(self.path("project"))
            .env("PATH", search_path)
            .env("HOME", self.path("home"))
            .env("TMPDIR", self.path("tmp"))
            .env("LOG", self.path("log"))
            .envs([
                ("LANG", "C.UTF-8"),
                ("SHELL", "/bin/bash"),
                ("ANTHROPIC_BASE_URL", self.network.url()),
                ("ANTHROPIC_API_KEY", "scripted"),
                ("CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "1"),
                ("DISABLE_AUTOUPDATER", "1"),
                ("OMP_SKIP_SETUP", "1"),
                ("PI_OFFLINE", "1"),
            ])
            .envs(&self.case.env);
        command
    }

    fn search_path(&self, with_bin: bool) -> OsString {
        let bin = self.rig.bin.as_deref().and_then(Path::parent).filter(|_| with_bin);
        let own = self.path("bin");
        let folders = bin
            .into_iter()
            .chain([own.as_path()])
            .chain(self.tool_folders.iter().map(PathBuf::as_path));
        env::join_paths(folders).expect("no folder of the PATH has a colon in its name")
    }
}

/// The agent's folder, the system's, and those of the few other programs that hooks may use.
pub(super) fn tool_folders(host: Host, host_folder: &Path, case: &Value) -> Result<Vec<PathBuf>> {
    // Without its tool a hook fails quietly, which would pass or fail the case for the wrong reason.
    let text = text_of(case);
    for tool in ["jq", "python3"] {
        // The plain search comes first, as the expression is slow on a case of many megabytes.
        if text.contains(tool) && pattern::matches(&format!(r"\b{tool}\b"), &text)? {
            require(tool)?;
        }
    }
    require("git")?;
    if host == Host::Pi {
        // pi would download these. Debian calls the second `fdfind`.
        if pattern::matches(r"\b[Gg]rep\n", &text)? {
            require("rg")?;
        }
        if pattern::matches(r"\b(Glob|find)\n", &text)? {
            require("fdfind").or_else(|_| require("fd"))?;
        }
    }

    let mut folders = vec![host_folder.to_owned()];
    folders.extend(require("node")?.parent().map(Path::to_owned));
    folders.extend(["/usr/bin", "/bin"].map(PathBuf::from));
    for tool in ["git", "jq", "python3", "pwsh", "rg", "fd"] {
        if !folders.iter().any(|folder| folder.join(tool).exists()) {
            folders.extend(find(tool).as_deref().and_then(Path::parent).map(Path::to_owned));
        }
    }
    Ok(folders)
}

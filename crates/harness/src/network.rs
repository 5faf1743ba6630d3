//! Keeps a stage's programs off the network while they still reach the scripted model.
//!
//! The test process stays where it is, since it may need npm. It serves the model on a Unix socket,
//! which crosses network namespaces. A small relay holds a new namespace open and offers that socket
//! on its loopback, and every program of the stage joins the relay's namespace.

use std::ffi::{OsStr, OsString};
use std::io::{BufRead, BufReader};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::LazyLock;

use anyhow::{Context, Result};
use rustix::process::geteuid;

use crate::process::{Group, find, require, stdout_of};

static NAMESPACES: LazyLock<Option<Namespaces>> = LazyLock::new(Namespaces::probe);

pub(crate) struct Network {
    relay: Group,
    url: String,
}

impl Network {
    pub(crate) fn start(model_socket: &Path) -> Result<Self> {
        let node = require("node")?;
        let mut command = match &*NAMESPACES {
            Some(namespaces) => namespaces.create(node),
            None => Command::new(node),
        };
        command.args(["-e", include_str!("relay.js")]).arg(model_socket);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).process_group(0);
        let mut relay = Group::spawn(&mut command)?;
        let mut port = String::new();
        BufReader::new(relay.0.stdout.take().expect("stdout is piped")).read_line(&mut port)?;
        let port: u16 = port.trim().parse().context("the model's relay did not start")?;
        Ok(Self { relay, url: format!("http://127.0.0.1:{port}") })
    }

    pub(crate) fn url(&self) -> &str {
        &self.url
    }

    /// A command with an empty environment that runs on this network and leads a process group.
    pub(crate) fn command(&self, program: &OsStr) -> Command {
        // A session of its own also keeps the agent away from the developer's terminal.
        let setsid = find("setsid");
        let mut words: Vec<OsString> = setsid.iter().map(Into::into).collect();
        if let Some(namespaces) = &*NAMESPACES {
            words.extend(namespaces.join(self.relay.0.id()));
        }
        words.push(program.into());
        let mut command = Command::new(&words[0]);
        command.args(&words[1..]).env_clear();
        if setsid.is_none() {
            command.process_group(0);
        }
        if NAMESPACES.is_none() {
            // The next best thing: a proxy, the scripted server, that serves no other host.
            for name in ["http_proxy", "https_proxy", "HTTP_PROXY", "HTTPS_PROXY"] {
                command.env(name, &self.url);
            }
            command.envs(["no_proxy", "NO_PROXY"].map(|name| (name, "127.0.0.1,localhost")));
        }
        command
    }
}

/// The programs that make and join a network namespace.
struct Namespaces {
    unshare: PathBuf,
    nsenter: PathBuf,
    ip: PathBuf,
}

impl Namespaces {
    fn probe() -> Option<Self> {
        let found =
            || Some(Self { unshare: find("unshare")?, nsenter: find("nsenter")?, ip: find("ip")? });
        let working = found().filter(|tools| stdout_of(&mut tools.create("true")).is_ok());
        if working.is_none() {
            eprintln!(
                "note: no network namespace here (it takes Linux, util-linux and iproute2), \
                 so only proxy variables keep the agents off the network"
            );
        }
        working
    }

    fn create(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(&self.unshare);
        command.arg("--net").args((!geteuid().is_root()).then_some("--map-root-user"));
        command
            .args(["sh", "-c", r#""$0" link set lo up && exec "$@""#])
            .arg(&self.ip)
            .arg(program);
        command
    }

    fn join(&self, holder: u32) -> Vec<OsString> {
        let mut words =
            vec![self.nsenter.clone().into(), format!("--target={holder}").into(), "--net".into()];
        if !geteuid().is_root() {
            words.extend(["--user".into(), "--preserve-credentials".into()]);
        }
        words
    }
}

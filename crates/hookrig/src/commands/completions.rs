//! `hookrig completions`.

use std::process::ExitCode;

use clap_complete::Shell;

use crate::render;

/// Print the script with which a shell completes hookrig's commands
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  hookrig completions bash > ~/.local/share/bash-completion/completions/hookrig
  hookrig completions zsh > ~/.zfunc/_hookrig
  hookrig completions fish > ~/.config/fish/completions/hookrig.fish
  hookrig completions powershell >> $PROFILE")]
pub struct Args {
    shell: Shell,
}

pub fn run(args: &Args, mut hookrig: clap::Command) -> anyhow::Result<ExitCode> {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut hookrig, "hookrig", &mut script);
    render::print(&String::from_utf8_lossy(&script))?;
    Ok(ExitCode::SUCCESS)
}

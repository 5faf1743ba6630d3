//! Installs the pack in pi, which has no commands for Claude Code's plugins.

use anyhow::Result;
use hookrig_pack::plugin::{self, NAME};

use crate::commands::{Agent, current_folder, this_program};

/// Writes the plugin to the folder from which hookrig's extension gives plugins to pi.
pub fn install() -> Result<()> {
    let host = Agent::Pi.discover(&current_folder()?, None)?.host;
    let folder = host.user_folder().join(hookrig_pi::PLUGINS_FOLDER).join(NAME);
    plugin::export(&folder, &this_program()?)?;
    if host.installed_in().is_none() {
        eprintln!("note: pi loads the pack through hookrig's extension; run `hookrig install pi`.");
    }
    Ok(())
}

//! What can go wrong in pi in particular.

use hookrig_engine::configuration::Configuration;
use hookrig_files::finding::Severity;
use hookrig_host::host::MISSING_ABILITY;
use hookrig_host::package::{self, Installation};
use hookrig_host::warning::Warning;
use serde_json::Value;

use crate::install::{self, Listed, excludes_hookrig};
use crate::setup::Pi;
use crate::support::NAME;

const INSTALL: &str = "Run `hookrig install pi`";

/// Why a pi that starts here would not run hooks. An extension that is not loaded cannot say so.
pub fn loading_warnings(pi: &Pi) -> Vec<Warning> {
    let excluded = || {
        let file = pi.settings_file();
        let message =
            format!("{} leaves hookrig out of pi's extensions, so pi runs no hook", file.display());
        vec![Warning::error("extension-disabled", message, "Enable it with `pi config`")]
    };
    let is_excluded =
        pi.listed("extensions").iter().filter_map(Value::as_str).any(excludes_hookrig);
    match (Installation::read(&package::folder(&pi.agent)), install::packaged(pi)) {
        (None, None) => {
            let message =
                format!("hookrig is not installed in {}, so pi runs no hook", pi.agent.display());
            vec![Warning::error("not-installed", message, INSTALL)]
        }
        (None, Some(listed)) if listed.is_filtered_out => excluded(),
        (None, Some(Listed { package, .. })) => {
            Vec::from_iter(package.installation.warning(NAME, "Repeat its `pi install`"))
        }
        (Some(_), _) if is_excluded => excluded(),
        (Some(own), listed) => {
            let message = "hookrig is installed as a pi package too, so every hook runs twice";
            let twice =
                listed.filter(|it| !it.is_filtered_out).map(|Listed { package, .. }| {
                    Warning::general(
                        "installed-twice",
                        message,
                        format!("Run `{}`", package.removal),
                    )
                });
            twice.into_iter().chain(own.warning(NAME, INSTALL)).collect()
        }
    }
}

/// The warning that this version of pi keeps its session object from the extension.
pub fn missing_session(pi: &Pi, configuration: &Configuration) -> Option<Warning> {
    let has_hooks = configuration.has_hooks_or_rules();
    pi.facts.lacks_session.then(|| Warning {
        severity: if has_hooks { Severity::Error } else { Severity::Warning },
        ..Warning::general(
            MISSING_ABILITY,
            "in this version of pi, a guard does not see what its step's earlier calls have done, \
             Escape does not end a Stop hook, and hooks of the type mcp_tool cannot run",
            "Update hookrig, or use a version of pi that its manual lists",
        )
    })
}

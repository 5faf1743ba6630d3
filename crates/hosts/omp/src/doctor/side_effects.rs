//! What OMP stops doing because an extension listens to its events.

use hookrig_engine::configuration::Configuration;
use hookrig_host::warning::Warning;
use hookrig_protocol::Event;

use crate::settings::Settings;
use crate::setup::Omp;

const SPECULATION: &str = "tools.speculativeExecution.enabled";
const BACKGROUND_COMPACTION: &str = "compaction.asyncEnabled";

/// One for each feature that the user has switched on, and does not get.
pub fn warnings(omp: &Omp, configuration: &Configuration) -> Vec<Warning> {
    let settings = Settings::of(omp);
    let is_on = |name| settings.get(name).is_some_and(|value| value == true);
    let warning = |name: &str, when: &str| {
        let message = format!("{name} has no effect {when}");
        Warning::general("setting-without-effect", message, "Remove the setting")
    };
    let mut warnings = Vec::new();
    if is_on(SPECULATION) {
        warnings.push(warning(SPECULATION, "while an extension such as hookrig can block a read"));
    }
    let has_a_hook = configuration.runnable().any(|hook| hook.event == Event::PreCompact);
    if has_a_hook && is_on(BACKGROUND_COMPACTION) {
        warnings
            .push(warning(BACKGROUND_COMPACTION, "while a PreCompact hook can block a compaction"));
    }
    warnings
}

//! The parts of a Claude Code set-up that OMP does not use, each with its remedy.

use std::path::Path;

use hookrig_engine::configuration::Configuration;
use hookrig_files::disk::canonical;
use hookrig_host::adoption::{
    NO_EQUIVALENT, Unused, has_content, has_servers, state_file, unused_settings,
};
use serde_json::Value;

use super::agents::{self, State};
use crate::settings::Settings;
use crate::setup::Omp;

pub fn all(omp: &Omp, configuration: &Configuration) -> Vec<Unused> {
    let mut unused = behind_the_opt_in(omp, configuration);
    unused.extend(unoffered_agents(omp, configuration));
    unused.extend(unread_files(omp, &configuration.project_dir));
    unused.extend(unused_settings(configuration, setting_remedy));
    unused
}

fn setting_remedy(key: &str) -> Option<String> {
    let remedy = match key {
        "statusLine" => "OMP runs no command for it; choose a statusLine.preset in its settings",
        "permissions.defaultMode" => "Set tools.approvalMode in OMP's settings",
        "sandbox" => "no equivalent: OMP's commands run unconfined, unless OMP runs in a container",
        "model" => "Choose one with /model in OMP",
        "effortLevel" | "alwaysThinkingEnabled" => "Set defaultThinkingLevel in OMP's settings",
        "outputStyle" | "language" => "Put the instruction in CLAUDE.md",
        "apiKeyHelper" | "forceLoginMethod" => "Sign in with /login in OMP",
        "extraKnownMarketplaces" => "For new plugins, run `omp plugin marketplace add`",
        _ => return None,
    };
    Some(remedy.to_owned())
}

fn adoptable(omp: &Omp, name: &str, file: &Path) -> Unused {
    Unused { adoptable: true, ..Unused::new(name, file, format!("Run `{}`", omp.adopt_command())) }
}

/// What OMP reads only with `claude` in `enabledProviders`.
fn behind_the_opt_in(omp: &Omp, configuration: &Configuration) -> Vec<Unused> {
    let claude = &omp.places.claude;
    let settings = Settings::of(omp);
    let enables = |name| settings.find("enabledProviders", name).is_some();
    let disabled = settings.find("disabledProviders", "claude");
    let is_on =
        omp.places.claude_variable.is_some() || ["claude", "*", "all"].into_iter().any(enables);
    if is_on && disabled.is_none() {
        // OMP reads one file of instructions from the user, and prefers its own.
        let (theirs, own) = (claude.join("CLAUDE.md"), omp.folders.agent.join("AGENTS.md"));
        let line = format!("@{}", theirs.display());
        let own_text = hookrig_files::disk::read_decoded(&own);
        let is_hidden = own_text
            .is_ok_and(|text| !text.trim().is_empty() && !text.contains("/CLAUDE.md"))
            && theirs.is_file()
            && canonical(&theirs) != canonical(&own);
        let remedy = format!("{} takes its place: add the line {line} there", own.display());
        return Vec::from_iter(is_hidden.then(|| Unused::new("CLAUDE.md", &theirs, remedy)));
    }
    let is_on_by = |key| settings.get(key) == Some(Value::Bool(true));
    let registry = claude.join("plugins/installed_plugins.json");
    let has_plugins = configuration.plugins.len() > configuration.plugins_in_use.len();
    let (state_file, state) = state_file(&omp.places);
    let parts = [
        ("CLAUDE.md", claude.join("CLAUDE.md"), true),
        ("skills", claude.join("skills"), !is_on_by("skills.enableClaudeUser")),
        ("commands", claude.join("commands"), !is_on_by("commands.enableClaudeUser")),
        ("plugins", registry, has_plugins && !enables("claude-plugins")),
        ("MCP servers", state_file, has_servers(&state)),
    ];
    let waiting = parts.iter().filter(|(_, path, waits)| *waits && has_content(path));
    let unused = waiting.map(|(name, path, _)| match &disabled {
        Some((file, _)) => Unused::new(
            name,
            path,
            format!("Remove claude from disabledProviders in {}", file.display()),
        ),
        None => adoptable(omp, name, path),
    });
    unused.collect()
}

fn unoffered_agents(omp: &Omp, configuration: &Configuration) -> Vec<Unused> {
    let agents = agents::all(omp, &configuration.project_dir);
    let unused = agents.iter().filter_map(|agent| {
        let (name, file) = (format!("agent {}", agent.name), &agent.original);
        Some(match agent.state() {
            State::Offered => return None,
            State::Missing => adoptable(omp, &name, file),
            State::Stale => adoptable(omp, &format!("the latest {name}"), file),
            State::Taken(other) => Unused::new(
                &name,
                file,
                format!("{} has its name: rename one of them", other.display()),
            ),
        })
    });
    unused.collect()
}

/// What OMP does not read whatever its settings say.
fn unread_files(omp: &Omp, project: &Path) -> Vec<Unused> {
    let mut owners = vec![(omp.places.claude.clone(), omp.folders.agent.clone())];
    if canonical(project) != canonical(&omp.places.home) {
        owners.push((project.join(".claude"), project.join(&omp.folders.project_folder)));
    }
    let mut unused = Vec::new();
    for (claude, own) in owners {
        let (rules, own_rules) = (claude.join("rules"), own.join("rules"));
        if canonical(&rules) != canonical(&own_rules) {
            let remedy = format!(
                "Copy them to {}, with `alwaysApply: true` or a `description` in each header",
                own_rules.display()
            );
            unused.push(Unused::new(".claude/rules", &rules, remedy));
        }
        for name in ["output-styles", "keybindings.json"] {
            unused.push(Unused::new(name, &claude.join(name), NO_EQUIVALENT));
        }
    }
    let remedy = "Add the line @CLAUDE.local.md to the project's CLAUDE.md";
    let instructions = hookrig_files::disk::read_decoded(&project.join("CLAUDE.md"));
    if !instructions.is_ok_and(|text| text.contains("@CLAUDE.local.md")) {
        unused.push(Unused::new("CLAUDE.local.md", &project.join("CLAUDE.local.md"), remedy));
    }
    let (state_file, state) = state_file(&omp.places);
    if has_servers(&state["projects"][project.to_string_lossy().as_ref()]) {
        let remedy = "Move them to the project's .mcp.json";
        unused.push(Unused::new("this project's local MCP servers", &state_file, remedy));
    }
    unused.retain(|part| has_content(&part.file));
    unused
}

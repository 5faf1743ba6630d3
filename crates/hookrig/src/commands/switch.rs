//! `hookrig disable` and `hookrig enable`.

use std::collections::BTreeSet;
use std::process::ExitCode;

use anyhow::{anyhow, bail};
use hookrig_engine::configuration::Configuration;
use hookrig_engine::disabled::Disabled;
use hookrig_engine::hook::Level;
use hookrig_engine::permissions::RuleSource;
use hookrig_files::store::Stored;
use hookrig_files::text::counted;

use super::Profile;
use super::named::{self, is_called};
use crate::render::print_line;

/// Switch off one hook, a plugin's, or permission rules in OMP and pi, without editing their files
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  hookrig disable 3fa9c2d1       One hook, by the id that `hookrig doctor` shows
  hookrig disable guard.sh       Every hook that runs this script
  hookrig disable superpowers    All hooks of a plugin
  hookrig disable --rules        The permission rules of all settings, except managed ones")]
pub struct DisableArgs {
    /// A hook's id, a script's name or a plugin's name
    #[arg(required_unless_present = "rules")]
    name: Option<String>,
    /// Stop applying the deny, ask and allow rules of Claude Code's settings
    #[arg(long, conflicts_with = "name")]
    rules: bool,
    #[command(flatten)]
    profile: Profile,
}

/// Undo `hookrig disable`
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  hookrig enable 3fa9c2d1
  hookrig enable guard.sh
  hookrig enable superpowers
  hookrig enable --rules")]
#[command(mut_arg("rules", |rules| rules.help("Apply permission rules again")))]
pub struct EnableArgs {
    #[command(flatten)]
    undone: DisableArgs,
}

pub fn disable(args: &DisableArgs) -> anyhow::Result<ExitCode> {
    let configuration = args.profile.discovery()?.load();
    let Some(name) = &args.name else { return switch_rules(&configuration, true) };
    let state = &configuration.places.state;
    let plugins = plugin_ids(&configuration, name);
    let hooks = named::hooks(&configuration, name)?;
    let settings = &configuration.settings;
    let is_managed = plugins.iter().any(|id| settings.requires_plugin(id))
        || hooks.iter().any(|hook| settings.is_managed(hook));
    let what = match hooks.first() {
        _ if is_managed => {
            bail!("this machine's managed policy requires {name}, so it cannot be disabled")
        }
        _ if !plugins.is_empty() => {
            Disabled::update(state, |disabled| disabled.plugins.extend(plugins.clone()))?;
            format!("the hooks of {}", Vec::from_iter(plugins).join(" and "))
        }
        Some(_) => {
            let fingerprints = || hooks.iter().map(|hook| hook.fingerprint.clone());
            Disabled::update(state, |disabled| disabled.hooks.extend(fingerprints()))?;
            let names =
                hooks.iter().map(|hook| format!("the {} hook {}", hook.event, hook.label()));
            names.collect::<Vec<_>>().join(" and ")
        }
        None => return Err(unknown(name)),
    };
    print_line(&format!("Disabled {what}."))?;
    Ok(ExitCode::SUCCESS)
}

pub fn enable(EnableArgs { undone: args }: &EnableArgs) -> anyhow::Result<ExitCode> {
    let configuration = args.profile.discovery()?.load();
    let Some(name) = args.name.as_deref() else { return switch_rules(&configuration, false) };
    let plugins = plugin_ids(&configuration, name);
    let hooks = named::hooks(&configuration, name)?;
    // By the stored names too, since the hook or plugin may be gone.
    let was_disabled = Disabled::update(&configuration.places.state, |disabled| {
        let count = disabled.hooks.len() + disabled.plugins.len();
        disabled.hooks.retain(|fingerprint| fingerprint.get(..8) != Some(name));
        disabled.hooks.retain(|it| hooks.iter().all(|hook| hook.fingerprint != *it));
        disabled.plugins.retain(|id| !plugins.contains(id) && !is_called(id, name));
        count > disabled.hooks.len() + disabled.plugins.len()
    })?;
    if !was_disabled && plugins.is_empty() && hooks.is_empty() {
        return Err(unknown(name));
    }
    let outcome = if was_disabled { "is enabled again" } else { "was not disabled" };
    print_line(&format!("{name} {outcome}."))?;
    Ok(ExitCode::SUCCESS)
}

fn switch_rules(configuration: &Configuration, off: bool) -> anyhow::Result<ExitCode> {
    let was_off =
        Disabled::update(&configuration.places.state, |it| std::mem::replace(&mut it.rules, off))?;
    let declared = configuration.permissions.declared.iter();
    let managed =
        declared.filter(|it| matches!(it.source, RuleSource::Settings(_, Level::Policy))).count();
    print_line(&match (off, was_off) {
        (true, _) if managed > 0 => format!(
            "Disabled permission rules in every project, except {}.",
            counted(managed, "managed rule")
        ),
        (true, _) => "Disabled permission rules in every project.".to_owned(),
        (false, true) => "Permission rules are enabled again.".to_owned(),
        (false, false) => "Permission rules were not disabled.".to_owned(),
    })?;
    Ok(ExitCode::SUCCESS)
}

fn unknown(name: &str) -> anyhow::Error {
    anyhow!("no hook or plugin here is called {name:?}; `hookrig doctor` lists them")
}

fn plugin_ids(configuration: &Configuration, name: &str) -> BTreeSet<String> {
    named::plugins(configuration, name).iter().map(|plugin| plugin.id.clone()).collect()
}

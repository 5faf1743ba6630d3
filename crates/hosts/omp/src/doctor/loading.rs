//! Whether an OMP that starts in this folder would load hookrig, as far as its files tell.
//!
//! An extension that is not loaded cannot say so, which leaves it to the commands outside OMP.

use std::path::PathBuf;

use hookrig_files::finding::Severity;
use hookrig_host::package::{Installation, NAME};
use hookrig_host::warning::Warning;
use hookrig_rules::shell::quote;

use crate::dotenv::{self, Assignment, Assignments};
use crate::folders::Folders;
use crate::install::{self, OLD_NAME};
use crate::settings::Settings;
use crate::setup::Omp;
use crate::support;

const DISABLED_EXTENSIONS: &str = "disabledExtensions";

/// What is wrong with the installation, and what makes OMP leave it out.
pub fn warnings(omp: &Omp) -> Vec<Warning> {
    let assignments = dotenv::assignments(omp);
    let Some((folders, installation)) = found_with(omp, &assignments) else {
        return not_found(omp, &assignments);
    };
    let is_package = install::installed(&folders).is_none();
    let overlays = dotenv::value(omp, &assignments, "PI_CONFIG_FILES");
    let settings = Settings::new(omp, &folders.agent, overlays);
    let mut warnings = Vec::from_iter(disabled_by_name(&settings, &installation));
    if is_package {
        warnings.extend(install::package_switch(&folders, &omp.start).map(|file| {
            let message = format!("{} disables hookrig, so OMP runs no hook", file.display());
            Warning::error("package-disabled", message, "Enable it in that file")
        }));
    } else {
        warnings.extend(disabled_provider(&settings));
        warnings.extend(namesake(omp, &folders));
    }
    // A copy that OMP leaves out blocks no call, whatever is wrong with it.
    if warnings.iter().all(|warning| warning.severity == Severity::Warning) {
        let remedy = if is_package {
            "Repeat its `omp install` with `--force`".to_owned()
        } else {
            format!("Run `{}`", install_command(omp, &assignments))
        };
        let warning = installation.warning(support::NAME, &remedy);
        warnings.extend(warning.or_else(|| old_name(&installation, &remedy)));
    }
    warnings
}

fn found_with(omp: &Omp, assignments: &Assignments) -> Option<(Folders, Installation)> {
    let folders = dotenv::folders(omp, assignments).ok()?;
    let installation = install::installed(&folders).or_else(|| install::packaged(&folders))?;
    Some((folders, installation))
}

fn not_found(omp: &Omp, assignments: &Assignments) -> Vec<Warning> {
    let mut warnings = Vec::new();
    let is_installed = install::installed(&omp.folders).is_some();
    let is_package = !is_installed && install::packaged(&omp.folders).is_some();
    if !is_installed && !is_package {
        let agent = omp.folders.agent.display();
        let message = format!("hookrig is not installed in {agent}, so OMP runs no hook");
        let remedy = format!("Run `{}`", install_command(omp, &Assignments::new()));
        warnings.push(Warning::error("not-installed", message, &remedy));
    }
    // A package is found through the plugins folder, and any other copy through the agent folder.
    let place =
        |folders: &Folders| if is_package { &folders.plugins } else { &folders.agent }.clone();
    for (variable, assignment) in assignments {
        let alone = Assignments::from([(variable.clone(), assignment.clone())]);
        let moved = dotenv::folders(omp, &alone);
        if moved.is_ok_and(|folders| place(&folders) == place(&omp.folders)) {
            continue;
        }
        let Assignment { name, file, line, .. } = assignment;
        let (message, remedy) = match dotenv::folders(omp, assignments) {
            Ok(folders) => (
                format!(
                    "{name} makes OMP look for extensions in {}, where hookrig is not installed, so OMP runs no hook here",
                    place(&folders).display()
                ),
                format!("Remove that line, or run `{}`", install_command(omp, assignments)),
            ),
            Err(error) => {
                (format!("OMP cannot start with this {name}: {error}"), "Remove that line".into())
            }
        };
        warnings
            .push(at((file.clone(), *line), Warning::error("dotenv-unloads", message, &remedy)));
    }
    warnings
}

/// The command that installs hookrig where these assignments send OMP.
fn install_command(omp: &Omp, assignments: &Assignments) -> String {
    let mut words: Vec<_> = assignments
        .iter()
        .map(|(variable, it)| format!("{variable}={}", quote(&it.value)))
        .collect();
    words.push("hookrig install".to_owned());
    words.extend(omp.profile.iter().map(|name| format!("--profile {}", quote(name))));
    words.join(" ")
}

fn disabled_by_name(settings: &Settings, installation: &Installation) -> Option<Warning> {
    let entry = |name| format!("extension-module:{name}");
    let (own, old) = (entry(install::name_of(installation)), entry(OLD_NAME));
    if let Some(place) = settings.find(DISABLED_EXTENSIONS, &own) {
        let message = format!("{DISABLED_EXTENSIONS} lists {own}, so OMP runs no hook here");
        return Some(at(place, Warning::error("extension-disabled", message, "Remove that entry")));
    }
    let place = settings.find(DISABLED_EXTENSIONS, &old)?;
    let message = format!(
        "{DISABLED_EXTENSIONS} lists {old}, which no longer switches hookrig off, as OMP now calls it {NAME}"
    );
    let remedy = format!(
        "To switch hookrig off, write {own}. Remove the old entry, unless it is meant for another extension"
    );
    Some(at(place, Warning::general("old-extension-name", message, remedy)))
}

fn disabled_provider(settings: &Settings) -> Option<Warning> {
    let place = settings.find("disabledProviders", "native")?;
    let message =
        "disabledProviders lists native, so OMP skips its extensions folder and runs no hook here";
    Some(at(place, Warning::error("extension-disabled", message.to_owned(), "Remove that entry")))
}

/// OMP keeps the first extension of a name: the project's, and then the user's single files.
fn namesake(omp: &Omp, folders: &Folders) -> Option<Warning> {
    let (project, user) = (omp.start.join(".omp/extensions"), folders.agent.join("extensions"));
    let of_project = [".ts", ".js", "/index.ts", "/index.js"].map(|end| (&project, end));
    let candidates = of_project.into_iter().chain([(&user, ".ts"), (&user, ".js")]);
    let file = candidates
        .map(|(folder, end)| folder.join(format!("{NAME}{end}")))
        .find(|it| it.is_file())?;
    let message =
        format!("this extension is also called {NAME}, so OMP loads it in place of {NAME}");
    Some(at((file, 1), Warning::error("extension-replaced", message, "Rename it")))
}

fn old_name(installation: &Installation, remedy: &str) -> Option<Warning> {
    let message = format!(
        "OMP calls the installed copy {OLD_NAME}, so any other extension whose entry is src/index.ts can replace it"
    );
    (install::name_of(installation) == OLD_NAME)
        .then(|| Warning::general("other-version", message, remedy))
}

fn at((file, line): (PathBuf, usize), warning: Warning) -> Warning {
    Warning { file: Some(file), line: Some(line), ..warning }
}

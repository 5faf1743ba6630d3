//! The ask and deny rules of every scope of Claude Code's settings.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use hookrig_files::disk::paths_in;
use hookrig_rules::shell::rule_fires;
use hookrig_rules::{Braces, PathPattern, Rule};
use serde_json::Value;

use super::VARIABLE;
use crate::file::resolved;
use crate::{Machine, Project, file};

#[derive(Default)]
pub(super) struct Settings {
    /// The insides of the `Bash(…)` rules.
    commands: Vec<String>,
    /// The `Read(…)` rules, each for a folder that it may be meant from.
    reads: Vec<PathPattern>,
    /// Whether settings that come with the repository set the variable that turns approval on.
    pub(super) project_sets_variable: bool,
}

impl Settings {
    pub(super) fn load(project: &Project, cwd: &Path) -> Result<Self> {
        let Machine { places, environment, .. } = &project.machine;
        let started_in = environment.folder("CLAUDE_PROJECT_DIR").map(|folder| resolved(&folder));
        let folders: Vec<&Path> = cwd
            .ancestors()
            .take_while(|folder| folder.starts_with(&project.root))
            .chain(started_in.as_deref())
            .collect();
        let in_project = folders.iter().flat_map(|folder| {
            ["settings.json", "settings.local.json"].map(|name| folder.join(".claude").join(name))
        });
        let drop_ins = places.policy.join("managed-settings.d");
        let drop_ins = paths_in(&drop_ins)
            .with_context(|| format!("approval is withheld: {}", drop_ins.display()))?;
        let is_json =
            |path: &PathBuf| path.extension().is_some_and(|extension| extension == "json");
        let of_machine = ["settings.json", "settings.local.json", "remote-settings.json"]
            .map(|name| places.claude.join(name))
            .into_iter()
            .chain([places.policy.join("managed-settings.json")])
            .chain(drop_ins.into_iter().filter(is_json));

        let mut settings = Self::default();
        let files = in_project.map(|path| (path, true)).chain(of_machine.map(|path| (path, false)));
        for (path, is_projects) in files {
            let withheld = || format!("approval is withheld: {}", path.display());
            let file = Value::Object(file::read_object(&path).with_context(withheld)?);
            settings.project_sets_variable |= is_projects && file["env"].get(VARIABLE).is_some();
            let bases: Vec<_> = folders.iter().copied().chain(path.parent()).collect();
            for list in [&file["permissions"]["ask"], &file["permissions"]["deny"]] {
                let rules = list.as_array().map_or(std::slice::from_ref(list), Vec::as_slice);
                for rule in rules.iter().filter_map(Value::as_str) {
                    settings
                        .add(&Rule::parse_leniently(rule), &places.home, &bases)
                        .with_context(|| format!("approval is withheld: the rule {rule}"))?;
                }
            }
        }
        Ok(settings)
    }

    /// `bases` are the folders that a relative path in the rule may be meant from.
    fn add(&mut self, rule: &Rule, home: &Path, bases: &[&Path]) -> Result<()> {
        let pattern = rule.pattern().unwrap_or("*");
        match rule.tool() {
            "Bash" | "*" => self.commands.push(pattern.to_owned()),
            "Read" | "Grep" | "Glob" => {
                let is_relative = !pattern.starts_with("//") && !pattern.starts_with("~/");
                let root = Path::new("/");
                for base in bases.iter().filter(|_| is_relative).chain([&root]) {
                    let read = PathPattern::new(pattern, home, base, Braces::Alternatives);
                    if let Some(error) = read.error() {
                        bail!("{error}");
                    }
                    self.reads.push(read);
                }
            }
            _ => {}
        }
        Ok(())
    }

    pub(super) fn restricts_command(&self, line: &str) -> bool {
        // A rule may also spell out a whole pipeline.
        self.commands.iter().any(|pattern| rule_fires(pattern, line) || line.trim() == pattern)
    }

    pub(super) fn restricts_reading(&self, path: &Path) -> bool {
        // The path may be a folder, so rules for folders count too.
        self.reads.iter().any(|read| read.matches_resolved(path, true))
    }

    pub(super) fn may_restrict_below(&self, folder: &Path) -> bool {
        self.reads.iter().any(|read| read.could_match_below(folder))
    }
}

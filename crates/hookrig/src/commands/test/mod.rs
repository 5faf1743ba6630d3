//! `hookrig test`.

mod file;

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;

use anyhow::{Context, ensure};
use hookrig_engine::cancel::Cancel;
use hookrig_engine::configuration::Configuration;
use hookrig_engine::permissions::INVALID_RULE;
use hookrig_engine::target::{Target, is_plugin};
use hookrig_files::environment::{Environment, Places};
use hookrig_files::finding::Severity;
use hookrig_files::text::{counted, one_line};
use hookrig_host::discovery::Discovery;
use hookrig_host::simulation::{Simulation, Status};

use self::file::{Test, TestFile};
use super::fire::{interruption, plugin_target};
use super::{Agent, HostFlag, existing};
use crate::render::style::{ERROR, GOOD};
use crate::render::{self, print};

pub const FILE_NAME: &str = "hookrig.test.yaml";

/// Fire the events of a test file at a plugin's or a project's hooks, and check the decisions
///
/// It runs the hooks beside the file, trusted or not, and none of your own. Exits with 1 when a
/// test fails or a hook does not load, and with 2 when the file is missing or malformed.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  hookrig test
  hookrig test my-plugin

A hookrig.test.yaml:
  version: 1
  tests:
    - name: refuses a force push
      event: PreToolUse
      given: { bash: git push -f }             # The flags of `hookrig fire`
      expect: { decision: block, reason: shared history }

`expect` takes decision (none, allow, ask, defer or block), reason, context, message, halt,
updated_input, ran and failed.")]
pub struct Args {
    /// A test file, or a folder with a hookrig.test.yaml
    #[arg(default_value = ".")]
    path: PathBuf,
    #[command(flatten)]
    host: HostFlag,
}

pub fn run(args: &Args) -> anyhow::Result<ExitCode> {
    let named = if args.path.is_dir() { args.path.join(FILE_NAME) } else { args.path.clone() };
    let path =
        existing(&named).context("there is no test file; `hookrig test --help` shows one")?;
    let in_file = || format!("in {}", named.display());
    let file = TestFile::read(&path).with_context(in_file)?;
    let folder = path.parent().unwrap_or(&path);

    // Neither what the user has disabled nor what a plugin has stored may decide a test.
    let scratch = tempfile::tempdir()?;
    let (state, claude) = (scratch.path().join("state"), scratch.path().join("claude"));
    let agent = args.host.agent();
    let places = Places {
        state,
        claude,
        host: agent.names(),
        ..Places::new(&Environment::of_this_process())?
    };
    let targets = targets(&file, folder, &places).with_context(in_file)?;
    let configuration = Arc::new(Target::load_all(&targets, &places, folder));
    let mut errors = configuration.findings.clone();
    errors.retain(|finding| finding.severity == Severity::Error);
    if !errors.is_empty() {
        print(&render::lint::text(&errors, &super::current_folder()?))?;
    }
    // A bad permission rule costs only itself.
    if errors.iter().any(|finding| finding.rule != INVALID_RULE) {
        render::remark("No test was run, as the hooks do not load.");
        return Ok(ExitCode::FAILURE);
    }

    let runner = Runner {
        discovery: agent.discover(folder, (agent == Agent::Omp).then_some("default"))?,
        configuration,
        cancel: interruption()?,
    };
    let mut failures = 0;
    for test in &file.tests {
        let context = || format!("in the test {:?}", test.name);
        failures += usize::from(!runner.passes(test).with_context(context)?);
    }
    let tests = counted(file.tests.len(), "test");
    print(&format!("\n{tests}: {} passed, {failures} failed\n", file.tests.len() - failures))?;
    Ok(if failures == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn targets(file: &TestFile, folder: &Path, places: &Places) -> anyhow::Result<Vec<Target>> {
    let mut targets = Vec::new();
    if let Some(settings) = &file.settings {
        targets.push(Target::of_file(&existing(&folder.join(settings))?, places));
    }
    if let Some(plugin) = &file.plugin {
        targets.push(plugin_target(&folder.join(plugin))?);
    }
    if targets.is_empty() && is_plugin(folder) {
        targets.push(Target::Plugin(folder.to_owned()));
    } else if targets.is_empty() {
        let settings = folder.join(".claude/settings.json");
        ensure!(
            settings.exists(),
            "there is no plugin and no .claude/settings.json beside it; name the hooks with `plugin:` or `settings:`"
        );
        targets.push(Target::Settings(settings));
    }
    Ok(targets)
}

struct Runner {
    discovery: Discovery,
    configuration: Arc<Configuration>,
    cancel: Cancel,
}

impl Runner {
    /// Prints the test's line, and for a failure all that `hookrig fire` would.
    fn passes(&self, test: &Test) -> anyhow::Result<bool> {
        let Configuration { project_dir, places, .. } = &*self.configuration;
        let sample = test.given.sample(test.event, test.input.clone())?;
        let hooks = Arc::clone(&self.configuration);
        let simulation = Simulation::of_sample(&self.discovery, hooks, &sample, project_dir)?;
        let report = simulation.run(&self.cancel);
        let outcome = report.outcome.as_ref().filter(|_| !self.cancel.is_cancelled());
        let misses = test.expect.misses(&report, outcome.context("interrupted")?);

        let name = one_line(&test.name);
        if misses.is_empty() {
            print(&format!("{GOOD}ok{GOOD:#}      {name}\n"))?;
            for one in &report.hooks {
                if let (Status::Skipped { why, .. }, "prompt" | "agent" | "mcp_tool") =
                    (&one.status, one.hook.kind)
                {
                    render::remark(&format!("        A hook was left out: {why}."));
                }
            }
            return Ok(true);
        }
        let mut page = format!("{ERROR}FAILED{ERROR:#}  {name}\n");
        for miss in misses {
            writeln!(page, "        {}", one_line(&miss))?;
        }
        for line in
            format!("\n{}\n", render::fire::text(&report, project_dir, &places.home)).lines()
        {
            writeln!(page, "{}", format!("        {line}").trim_end())?;
        }
        print(&page)?;
        Ok(false)
    }
}

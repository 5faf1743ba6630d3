//! What becomes of each hook that the source declares.

use std::path::Path;
use std::sync::Arc;

use hookrig_engine::configuration::Configuration;
use hookrig_engine::declaration::SkippedHandler;
use hookrig_engine::handler::{Action, TYPES};
use hookrig_engine::hook::{Cause, Hook, Obstacle, Scope};
use hookrig_files::disk::canonical;
use hookrig_files::disk::is_markdown;
use hookrig_files::finding::{self, Finding};
use hookrig_host::doctor::HookEntry;
use hookrig_host::host::Support;
use hookrig_omp::{never_matches, support};
use hookrig_protocol::Event;

use super::report::{Declaration, Disposition, Place, Report, Severity};

/// The loader's rules for a well-formed declaration that cannot run.
const UNSUPPORTED_RULES: [&str; 4] =
    ["unknown-event", "if-on-other-event", "handler-on-other-event", "option-in-shell"];

/// Lists the hooks that loaded, and returns those that go into the extension.
pub fn take_hooks(
    configuration: &Configuration,
    root: &Path,
    report: &mut Report,
) -> Vec<Arc<Hook>> {
    let mut taken = Vec::new();
    for hook in &configuration.hooks {
        let place = Place::of(&hook.location, root);
        let (disposition, reason) =
            if let Some((rule, obstacle)) = unsupported(hook, report.approximate) {
                let Obstacle { reason, remedy, .. } = obstacle;
                report.add_problem(Severity::Unsupported, rule, &place, &reason, &remedy);
                (Disposition::Unsupported, Some(reason))
            } else {
                taken.push(Arc::clone(hook));
                converted(hook, configuration, &place, report)
            };
        let HookEntry { event, matcher, kind, summary, scope, .. } = HookEntry::from(&**hook);
        let (event, kind) = (event.to_string(), kind.to_owned());
        let declaration =
            Declaration { place, event, matcher, kind, summary, scope, disposition, reason };
        report.declarations.push(declaration);
    }
    taken
}

fn unsupported(hook: &Hook, approximate: bool) -> Option<(&'static str, Obstacle)> {
    match &hook.source.scope {
        Scope::Always => {}
        Scope::Agent { .. } => return Some(("scoped-hook", hook.obstacle.clone()?)),
        Scope::Skill { name, .. } => {
            let reason = format!(
                "this hook belongs to {name:?}, and an extension offers no skill or command"
            );
            let remedy = "Use the plugin through `hookrig install`, or move the hook to \
                          hooks/hooks.json if it should always run";
            return Some(("scoped-hook", Obstacle::new(Cause::Unsupported, reason, remedy)));
        }
    }
    if hook.event == Event::PreSkillShellCommand {
        let reason = "an extension runs no shell line of a command or a skill, so this never fires";
        let remedy = "Use this hook through `hookrig install`";
        return Some(("unsupported-event", Obstacle::new(Cause::Unsupported, reason, remedy)));
    }
    let obstacle = support::support(hook.event).obstacle(support::NAME, hook.event, approximate)?;
    Some(match support::support(hook.event) {
        Support::Approximated(_) => {
            ("approximated-event", Obstacle { remedy: "Pass --approximate".to_owned(), ..obstacle })
        }
        _ => ("unsupported-event", obstacle),
    })
}

fn converted(
    hook: &Hook,
    configuration: &Configuration,
    place: &Place,
    report: &mut Report,
) -> (Disposition, Option<String>) {
    let mut warn = |rule, message: &str, remedy: &str| report.warn(rule, place, message, remedy);
    if let Some(Obstacle { reason, remedy, .. }) = &hook.obstacle {
        // The loader's own words name this machine's path.
        let is_all = configuration.settings.disabled_at.is_some();
        let reason = if is_all { "disableAllHooks is set in the source" } else { reason };
        warn("disabled", &format!("this hook stays off: {reason}"), remedy);
        return (Disposition::Disabled, Some(reason.to_owned()));
    }
    if let Some(Obstacle { reason, remedy, .. }) = never_matches(hook) {
        warn("never-matches", &format!("this hook never fires: {reason}"), &remedy);
    }
    if hook.event == Event::ConfigChange {
        let message = "this hook hears of edits to settings, but cannot keep them from other tools";
        warn("config-change", message, "Use it through `hookrig install`, if it blocks");
    }
    match &hook.handler.action {
        Action::McpTool(call) => warn(
            "mcp-server",
            &format!("this hook calls the MCP server {:?}, which is not converted", call.server),
            "Configure that server in OMP",
        ),
        Action::Http(http) if http.headers.iter().any(is_literal_secret) => warn(
            "literal-secret",
            "a header of this hook looks like a secret, and is copied as written",
            "Write it as $NAME, and list NAME in allowedEnvVars",
        ),
        _ => {}
    }
    match support::support(hook.event) {
        Support::Approximated(moment) => (Disposition::Approximated, Some(moment.to_owned())),
        _ => (Disposition::Converted, None),
    }
}

fn is_literal_secret((name, value): &(String, String)) -> bool {
    let name = name.to_lowercase();
    ["auth", "key", "token", "secret", "cookie"].iter().any(|word| name.contains(word))
        && !value.contains('$')
}

/// Lists what the loader found wrong, and each handler that it cost.
pub fn list_faults(configuration: &Configuration, root: &Path, report: &mut Report) {
    for finding in &configuration.findings {
        let lost: Vec<_> = configuration.skipped.iter().filter(|it| it.cause == *finding).collect();
        let severity = severity(finding, &lost, root);
        let message = finding.message.replace(&format!("{}/", root.display()), "");
        let place = Place::of(&finding.location, root);
        report.add_problem(severity, finding.rule, &place, &message, &finding.remedy);
        let disposition = match severity {
            _ if is_markdown(&finding.location.file) => continue,
            Severity::Warning => continue,
            Severity::Invalid => Disposition::Invalid,
            Severity::Blocking | Severity::Unsupported => Disposition::Unsupported,
        };
        for handler in lost {
            let text = |key: &str| handler.definition[key].as_str().map(str::to_owned);
            let summary = ["command", "url", "prompt", "tool"].into_iter().find_map(text);
            report.declarations.push(Declaration {
                place: Place::of(&handler.location, root),
                event: handler.event.clone(),
                matcher: handler.matcher.clone(),
                kind: text("type").unwrap_or_default(),
                summary: summary.unwrap_or_default(),
                scope: None,
                disposition,
                reason: Some(message.clone()),
            });
        }
    }
}

fn severity(finding: &Finding, lost: &[&SkippedHandler], root: &Path) -> Severity {
    let file = &finding.location.file;
    let is_markdown = is_markdown(file);
    let has_new_type = |handler: &&SkippedHandler| {
        let kind = handler.definition["type"].as_str();
        kind.is_some_and(|kind| TYPES.iter().all(|(known, _)| *known != kind))
    };
    match finding.rule {
        _ if finding.severity == finding::Severity::Warning => Severity::Warning,
        // The link has an entry of its own among the resources.
        "linked-file" if is_markdown => Severity::Warning,
        "linked-file" if canonical(file).starts_with(root) => Severity::Unsupported,
        "path-outside-plugin" => Severity::Invalid,
        "invalid-handler" if lost.iter().any(has_new_type) => Severity::Unsupported,
        // Frontmatter hooks do not convert even when they are valid.
        rule if is_markdown || UNSUPPORTED_RULES.contains(&rule) => Severity::Unsupported,
        _ => Severity::Invalid,
    }
}

//! Tells the user what this OMP lacks, of the things that the extension needs from it.

use hookrig_engine::configuration::Configuration;
use hookrig_engine::hook::Hook;
use hookrig_engine::permissions::DeclaredRule;
use hookrig_engine::select::could_match;
use hookrig_files::finding::Severity;
use hookrig_host::host::MISSING_ABILITY;
use hookrig_host::warning::Warning;
use hookrig_protocol::Event;

use crate::wire::Ability;

const REMEDY: &str = "Update hookrig, or use a version of OMP that its manual lists";

/// One for each missing ability. It is an error where it weakens one of the user's guards.
pub fn warnings(missing: &[Ability], configuration: &Configuration) -> Vec<Warning> {
    let warning = |&ability: &Ability| {
        let is_error = ability.loss().weakens_guards && is_needed(ability, configuration);
        let severity = if is_error { Severity::Error } else { Severity::Warning };
        let message = format!("in this version of OMP, {}", ability.loss().consequence);
        Warning { severity, ..Warning::general(MISSING_ABILITY, message, REMEDY) }
    };
    missing.iter().map(warning).collect()
}

/// Whether one of the user's hooks or rules depends on it.
pub fn is_needed(ability: Ability, configuration: &Configuration) -> bool {
    let rules = configuration.permissions.rules().all();
    configuration.runnable().any(|hook| ability.loss().needed_by.includes(hook))
        || rules.iter().any(|rule| is_needed_by_rule(ability, rule))
}

fn is_needed_by_rule(ability: Ability, rule: &DeclaredRule) -> bool {
    match (ability, ability.loss().needed_by) {
        (Ability::Approvals | Ability::Editors, _) => true,
        (Ability::RestrictedSubagents, _) => rule.behavior().is_guard(),
        (Ability::Mcp, _) => rule.text().starts_with("mcp__"),
        (_, Hooks::ForTools(tools)) => tools.iter().any(|tool| rule.permission.concerns(tool)),
        _ => false,
    }
}

/// What it means that OMP lacks an [`Ability`].
pub struct Loss {
    /// Completes "in this version of OMP, …".
    pub consequence: &'static str,
    /// Only users with such a hook are warned in the session.
    pub needed_by: Hooks,
    /// Something may get past a guard. `doctor --live` then fails.
    pub weakens_guards: bool,
}

/// A kind of hook.
pub enum Hooks {
    On(&'static [Event]),
    /// Those that can fire for a call of one of these tools, by Claude Code's names.
    ForTools(&'static [&'static str]),
    Where(fn(&Hook) -> bool),
}

impl Hooks {
    pub fn includes(&self, hook: &Hook) -> bool {
        match self {
            Self::On(events) => events.contains(&hook.event),
            Self::ForTools(tools) => hook.event.is_about_one_call() && could_match(hook, tools),
            Self::Where(fits) => fits(hook),
        }
    }
}

impl Ability {
    /// The extension's probe for each is in `abilities.ts`.
    #[allow(clippy::too_many_lines, reason = "it is a table")]
    pub fn loss(self) -> Loss {
        use Event as E;
        use Hooks::{ForTools, On, Where};
        let serious =
            |needed_by, consequence| Loss { consequence, needed_by, weakens_guards: true };
        let minor = |needed_by, consequence| Loss { consequence, needed_by, weakens_guards: false };
        match self {
            Self::Intents => {
                minor(ForTools(&["Bash"]), "hooks are not given the description of a Bash call")
            }
            Self::AgentIdentity => minor(
                On(&[E::SubagentStart, E::SubagentStop]),
                "subagents are known only by their session files: those in memory count as sessions of their own, and agent_type may be absent",
            ),
            Self::LiveSession => serious(
                On(&[E::UserPromptSubmit, E::UserPromptExpansion, E::PreToolUse, E::Stop]),
                "prompts are screened after expansion, UserPromptExpansion does not fire, and Escape may not end a hook",
            ),
            Self::Settings => minor(
                On(&[E::PreToolUse, E::PermissionRequest]),
                "its settings cannot be read, so permission_mode may be wrong",
            ),
            Self::PlanState => minor(
                On(&[E::PreToolUse, E::PermissionRequest]),
                "permission_mode does not show plan mode",
            ),
            Self::Approvals => serious(
                On(&[E::PreToolUse, E::PermissionRequest]),
                "hooks cannot answer approval prompts, so OMP asks you, and PermissionRequest does not fire",
            ),
            Self::Prompts => serious(
                On(&[E::UserPromptSubmit, E::UserPromptExpansion, E::PreSkillShellCommand]),
                "a prompt may reach a model before hooks have judged it, and commands may not be filled in",
            ),
            Self::Interrupts => {
                minor(On(&[E::Interrupt]), "Interrupt does not fire, and Escape may not end a hook")
            }
            Self::Clear => minor(
                On(&[E::SessionStart, E::SessionEnd]),
                "/clear fires neither SessionEnd nor SessionStart",
            ),
            Self::TurnGate => minor(
                On(&[E::PreToolUse, E::PostToolUse, E::PostToolUseFailure, E::PostToolBatch]),
                "continue: false ends a turn by interrupting it",
            ),
            Self::TurnEnd => {
                serious(On(&[E::Stop]), "Stop does not fire while a background job runs")
            }
            Self::Jobs => serious(
                On(&[E::PostToolUse, E::PostToolUseFailure]),
                "hooks do not see the outcome of a command that moves to the background",
            ),
            Self::Mentions => serious(ForTools(&["Read"]), "a file mentioned with @ meets no hook"),
            Self::ShellPrefix => minor(
                On(&[E::Setup, E::SessionStart, E::CwdChanged, E::FileChanged]),
                "CLAUDE_ENV_FILE does not reach Bash calls, nor do the env of settings and plugins' bin folders",
            ),
            Self::Editors => minor(
                Where(|_| true),
                "in an editor, warnings go only to its log, and hooks cannot answer its permission requests",
            ),
            Self::InstructionFiles => {
                minor(On(&[E::InstructionsLoaded]), "InstructionsLoaded does not fire")
            }
            Self::Todos => serious(
                On(&[E::TaskCreated, E::TaskCompleted]),
                "TaskCreated and TaskCompleted do not fire",
            ),
            Self::EditState => serious(
                ForTools(&["Edit", "Write"]),
                "the edit tool's mode is guessed, so hooks may be shown another change than it makes",
            ),
            Self::SideSessions => serious(
                Where(|hook| hook.handler.action.kind() == "agent"),
                "hooks of the type agent cannot run",
            ),
            Self::RestrictedSubagents => serious(
                On(&[E::PreToolUse, E::SubagentStart, E::SubagentStop]),
                "a subagent that loads no extensions, such as one in plan mode, may meet no hook or fail to start",
            ),
            Self::EditPreview => serious(
                ForTools(&["Edit", "Write"]),
                "edits cannot be previewed, so hooks cannot be shown what they change",
            ),
            Self::RefactoringPreview => serious(
                ForTools(&["Edit", "Write"]),
                "the lsp tool's edits cannot be previewed, so they are blocked where a guard would judge them",
            ),
            Self::ProgramLookUp => serious(
                ForTools(&["Bash"]),
                "a restart through hub cannot be shown to hooks, so it is blocked where a guard would judge it",
            ),
            Self::FileSearch => serious(
                ForTools(&["Read", "Edit"]),
                "hooks cannot be shown the file that OMP takes in place of a missing one",
            ),
            Self::Mcp => serious(
                Where(|hook| {
                    hook.handler.action.kind() == "mcp_tool"
                        || hook.matcher.text().contains("mcp__")
                }),
                "calls of MCP tools cannot be judged, and hooks of the type mcp_tool cannot run",
            ),
            Self::ModelCalls => serious(
                Where(|hook| hook.handler.action.kind() == "prompt"),
                "hooks of the type prompt cannot run",
            ),
            Self::LastingMessages => minor(
                On(&[]),
                "hooks' messages and hookrig's reports appear as warnings, since other lines would not stay",
            ),
            Self::PluginDirs => minor(On(&[]), "hookrig cannot start with --plugin-dir"),
        }
    }
}

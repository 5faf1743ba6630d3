//! The pack's features, and the variables that switch them off.

use crate::Machine;

macro_rules! features {
    ($($variant:ident: $($name:literal)+;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(crate) enum Feature {
            $($variant,)*
        }

        /// Each feature's own name, then oh-my-claudecode's where that differs.
        const NAMES: &[(Feature, &[&str])] = &[$((Feature::$variant, &[$($name),+]),)*];
    };
}

features! {
    KeywordDetector: "keyword-detector";
    SkillInjector: "skill-injector";
    SessionStart: "session-start";
    ProjectMemorySession: "project-memory-session";
    WikiSessionStart: "wiki-session-start";
    SetupInit: "setup-init";
    SetupMaintenance: "setup-maintenance";
    PreToolEnforcer: "pre-tool-enforcer" "pre-tool-use";
    PermissionHandler: "permission-handler";
    PostToolVerifier: "post-tool-verifier" "post-tool-use";
    ProjectMemoryPosttool: "project-memory-posttool" "post-tool-use";
    PostToolRulesInjector: "post-tool-rules-injector" "post-tool-use";
    PostToolUseFailure: "post-tool-use-failure" "post-tool-use";
    SubagentTracker: "subagent-tracker";
    VerifyDeliverables: "verify-deliverables";
    PreCompact: "pre-compact";
    ProjectMemoryPrecompact: "project-memory-precompact";
    WikiPreCompact: "wiki-pre-compact";
    ContextGuardStop: "context-guard-stop";
    PersistentMode: "persistent-mode";
    CodeSimplifier: "code-simplifier";
    SessionEnd: "session-end";
    WikiSessionEnd: "wiki-session-end";
}

/// The switches, as the variables set them.
pub(crate) struct Switches {
    /// The variable that turns everything off, if one does.
    pub(crate) disabled_by: Option<&'static str>,
    pub(crate) skipped: Vec<String>,
}

impl Switches {
    pub(crate) fn read(machine: &Machine) -> Self {
        let lists =
            ["OMC_SKIP_HOOKS", "HOOKRIG_SKIP_HOOKS"].map(|name| machine.environment.get(name));
        let names = lists.iter().flatten().flat_map(|list| list.split([',', ' ']));
        let names = names.map(|name| name.trim().to_lowercase()).filter(|name| !name.is_empty());
        let variables = ["DISABLE_OMC", "DISABLE_HOOKRIG_PACK"];
        let disabled_by = variables.into_iter().find(|name| machine.is_on(name));
        Self { disabled_by, skipped: names.collect() }
    }

    pub(crate) fn allow(&self, feature: Feature) -> bool {
        let is_skipped = |name: &String| features_called(name).any(|known| known == feature);
        self.disabled_by.is_none() && !self.skipped.iter().any(is_skipped)
    }

    /// The skipped names that are no feature's.
    pub(crate) fn unknown_names(&self) -> impl Iterator<Item = &String> {
        self.skipped.iter().filter(|name| features_called(name).next().is_none())
    }
}

fn features_called(name: &str) -> impl Iterator<Item = Feature> {
    NAMES.iter().filter(move |(_, names)| names.contains(&name)).map(|(feature, _)| *feature)
}

//! The parts of the wire that only OMP's extension speaks.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use ts_rs::TS;

/// The `details` of the host's facts.
#[derive(Clone, Debug, Default, Deserialize, TS)]
#[serde(rename_all = "camelCase", default)]
pub struct OmpFacts {
    pub agent_dir: Option<PathBuf>,
    /// From `--config`, as typed.
    pub overlays: Vec<PathBuf>,
    /// From `--plugin-dir`.
    pub plugin_dirs: Vec<PluginDir>,
    /// The files of all loaded extensions.
    pub extensions: Vec<PathBuf>,
    /// The names of all tools but those of MCP servers.
    pub tools: Vec<String>,
    pub missing: Vec<Ability>,
    /// The provider of the session's model.
    pub provider: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct PluginDir {
    pub id: String,
    pub path: PathBuf,
}

/// Something that the extension looks for in OMP, and does without if it must.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "kebab-case")]
pub enum Ability {
    AgentIdentity,
    LiveSession,
    Approvals,
    TurnGate,
    TurnEnd,
    Jobs,
    Mentions,
    ShellPrefix,
    Editors,
    InstructionFiles,
    Settings,
    PlanState,
    Prompts,
    Interrupts,
    Clear,
    Todos,
    EditState,
    SideSessions,
    RestrictedSubagents,
    EditPreview,
    RefactoringPreview,
    ProgramLookUp,
    FileSearch,
    Mcp,
    ModelCalls,
    PluginDirs,
    Intents,
    LastingMessages,
}

/// What translating a call may ask of the running OMP.
#[derive(Clone, Debug, Serialize, Deserialize, TS)]
#[serde(tag = "type", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum OmpRequest {
    /// Gives a `Preview` of an `edit` call.
    PreviewEdit {
        #[ts(type = "Record<string, unknown>")]
        input: Map<String, Value>,
    },
    /// Gives a `Preview` of what `xd://resolve` would apply.
    PreviewStaged,
    /// Gives a `Preview` of a write to `conflict://ID`. The id `*` means all.
    PreviewResolution { id: String, content: String },
    /// Gives a `Preview` of an `lsp` call whose paths are absolute.
    PreviewRefactoring {
        #[ts(type = "Record<string, unknown>")]
        input: Map<String, Value>,
    },
    /// Gives the files below a folder that `ast_edit` would change by these templates for patterns.
    FindRewrites {
        #[ts(type = "Record<string, string>")]
        rules: Map<String, Value>,
        folder: PathBuf,
        glob: Option<PathBuf>,
    },
    /// Gives the `application`, `args`, `env` and `cwd` of a program that `hub` has started.
    DescribeProgram { name: String },
    /// Gives the `branch`, `remote` and `remoteBranch` of a push. An empty name is the current branch.
    DescribePush { branch: String },
    /// Gives the file that OMP would read for a path that does not exist, or null.
    Locate { written: String, path: PathBuf },
    /// Gives the file behind an `artifact://` or `agent://` address, or null.
    FileOfUrl { url: String },
    /// Has the subagent for the task at `index` of this call start on a model.
    ChooseModel { call_id: String, index: usize, model: String },
    /// Gives a file's hashline tag as it is now, or null.
    Tag { path: PathBuf },
}

/// What an edit would do, by the extension's account.
#[derive(Debug, Deserialize, TS)]
pub struct Preview {
    pub mode: String,
    pub files: Vec<PreviewedFile>,
}

#[derive(Debug, Deserialize, TS)]
pub struct PreviewedFile {
    /// Absolute, or as the model wrote it.
    pub path: String,
    /// All of its new text, or null for a file that goes.
    pub after: Option<String>,
    /// The preview failed, and `after` is only the text that the edit adds.
    pub guessed: bool,
}

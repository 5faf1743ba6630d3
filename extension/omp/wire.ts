// Generated from crates/hosts/omp/src/wire.rs. To update: UPDATE_GENERATED=1 cargo test --workspace --lib

export type Ability = "agent-identity" | "live-session" | "approvals" | "turn-gate" | "turn-end" | "jobs" | "mentions" | "shell-prefix" | "editors" | "instruction-files" | "settings" | "plan-state" | "prompts" | "interrupts" | "clear" | "todos" | "edit-state" | "side-sessions" | "restricted-subagents" | "edit-preview" | "refactoring-preview" | "program-look-up" | "file-search" | "mcp" | "model-calls" | "plugin-dirs" | "intents" | "lasting-messages";

export type OmpFacts = { agentDir: string | null,
/**
 * From `--config`, as typed.
 */
overlays: Array<string>,
/**
 * From `--plugin-dir`.
 */
pluginDirs: Array<PluginDir>,
/**
 * The files of all loaded extensions.
 */
extensions: Array<string>,
/**
 * The names of all tools but those of MCP servers.
 */
tools: Array<string>, missing: Array<Ability>,
/**
 * The provider of the session's model.
 */
provider: string | null, };

export type OmpRequest = { "type": "previewEdit", input: Record<string, unknown>, } | { "type": "previewStaged" } | { "type": "previewResolution", id: string, content: string, } | { "type": "previewRefactoring", input: Record<string, unknown>, } | { "type": "findRewrites", rules: Record<string, string>, folder: string, glob: string | null, } | { "type": "describeProgram", name: string, } | { "type": "describePush", branch: string, } | { "type": "locate", written: string, path: string, } | { "type": "fileOfUrl", url: string, } | { "type": "chooseModel", callId: string, index: number, model: string, } | { "type": "tag", path: string, };

export type PluginDir = { id: string, path: string, };

export type Preview = { mode: string, files: Array<PreviewedFile>, };

export type PreviewedFile = {
/**
 * Absolute, or as the model wrote it.
 */
path: string,
/**
 * All of its new text, or null for a file that goes.
 */
after: string | null,
/**
 * The preview failed, and `after` is only the text that the edit adds.
 */
guessed: boolean, };

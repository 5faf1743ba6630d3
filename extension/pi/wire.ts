// Generated from crates/hosts/pi/src/wire.rs. To update: UPDATE_GENERATED=1 cargo test --workspace --lib

export const READING_TOOLS = ["read","grep","find","ls"];

export type PiFacts = { agentDir: string | null,
/**
 * The names of all tools but those of MCP servers.
 */
tools: Array<string>,
/**
 * The extension cannot reach pi's session object, or that has changed its shape.
 */
lacksSession: boolean, };

export type PiRequest = { "type": "previewEdit", input: Record<string, unknown>, } | { "type": "locate", path: string, };

export type PluginFolder = { name: string, root: string, };

export type PluginParts = { plugins: Array<PluginFolder>, skills: Array<string>, commands: Array<string>, servers: Array<PluginServer>,
/**
 * The commands and skills that pi is pointed at. It drops those whose header is not valid YAML.
 */
prompts: Array<PromptName>, };

export type PluginServer = { plugin: string, name: string,
/**
 * As in `mcp.json`.
 */
config: Record<string, unknown>, };

export type PromptName = {
/**
 * Claude Code's name for it, such as `plugin:name`.
 */
name: string, file: string, };

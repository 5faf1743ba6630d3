/** MCP tools: their true names, and the calls of `mcp_tool` handlers on pi's own connections. */

import type {
  ExtensionAPI,
  ExtensionContext,
  ExtensionToolContext,
} from "@earendil-works/pi-coding-agent";
import type { McpRequest } from "../core/bridge.ts";
import { isRecord, textOf } from "../core/values.ts";
import type { McpName } from "../core/wire.ts";
import { definitionOf } from "./live.ts";
import type { PluginParts, PluginServer } from "./wire.ts";

interface Source {
  pi: ExtensionAPI;
  ctx: ExtensionContext;
  pluginParts: PluginParts | undefined;
}

/** pi's name for a plugin's server. It gives the tools much the same names as Claude Code does. */
export function serverName({ plugin, name }: Omit<PluginServer, "config">): string {
  return `plugin_${plugin}_${name}`.replace(/[^\w-]/g, "_");
}

/** pi's name for an MCP tool loses hyphens, and is cut short if it is long. */
export function mcpNameOf({ pi, ctx, pluginParts }: Source, name: string): McpName | undefined {
  const [, server, tool] = /^([^/]+)\/(.+)$/s.exec(labelOf(pi, ctx, name)) ?? [];
  if (!server || !tool) return undefined;
  const owner = pluginParts?.servers.find((it) => serverName(it) === server);
  if (owner) return { server: `${owner.plugin}:${owner.name}`, source: "plugin", tool };
  return { server, source: "user", tool };
}

/** `SERVER/TOOL`, as exactly as it can be known. */
function labelOf(pi: ExtensionAPI, ctx: ExtensionContext, name: string): string {
  const label = definitionOf(ctx, name)?.label;
  if (label) return label;
  const space = pi.getAllTools().find((tool) => tool.name === name)?.namespace;
  return space?.aliases?.[0] ? `${space.aliases[0]}/${name.slice(space.name.length + 2)}` : "";
}

export async function callMcpTool(
  source: Source,
  { server, tool, input }: McpRequest,
  signal: AbortSignal,
): Promise<string> {
  const { pi, ctx } = source;
  // Claude Code calls a plugin's server `plugin:PLUGIN:SERVER`.
  const wanted = server.replace(/^plugin:(?=.*:)/, "");
  const find = () =>
    pi.getAllTools().find(({ name }) => {
      const mcp = name.startsWith("mcp__") ? mcpNameOf(source, name) : undefined;
      return mcp?.server === wanted && mcp.tool === tool;
    });
  if (!find()) await Promise.allSettled(pi.getPendingNamespaces().map(({ ready }) => ready));
  const definition = definitionOf(ctx, find()?.name ?? "");
  if (!definition) throw new Error(`the MCP server ${server} is not connected, or has no ${tool}`);
  const [given, context] = [isRecord(input) ? input : {}, ctx as ExtensionToolContext];
  const result = await definition.execute("hookrig-hook", given, signal, undefined, context);
  // The content for the model may be cut short, and this is the server's whole answer.
  const whole = isRecord(result.structuredContent) ? result.structuredContent : result;
  if (result.isError) throw new Error(textOf(whole.content));
  return textOf(whole.content);
}

/** The calls of `mcp_tool` handlers, on OMP's own connections. */

import type { McpRequest } from "../../core/bridge.ts";
import { isRecord, textOf } from "../../core/values.ts";
import { importOmp } from "./import-omp.ts";

export async function callMcpTool(
  _session: unknown,
  { server, tool, input }: McpRequest,
  signal: AbortSignal,
): Promise<string> {
  const { MCPManager, callTool } = await importOmp("mcp");
  const manager = MCPManager.instance();
  // Claude Code calls a plugin's server `plugin:PLUGIN:SERVER`.
  const name = server.replace(/^plugin:(?=.*:)/, "");
  const connection = await manager?.waitForConnection(name).catch(() => undefined);
  if (!connection) throw new Error(`the MCP server ${server} is not connected`);
  const result = await callTool(connection, tool, isRecord(input) ? input : {}, { signal });
  if (result.isError) throw new Error(textOf(result.content));
  return textOf(result.content);
}

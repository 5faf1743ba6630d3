/** The model calls of `prompt` and `agent` handlers, on OMP's own models and credentials. */

import type { Model } from "@oh-my-pi/pi-ai";
import type { AgentSession } from "@oh-my-pi/pi-coding-agent";
import { type JudgeRequest, messagesFor, newJudge, runTurn } from "../../core/judge.ts";
import { textOf } from "../../core/values.ts";
import { describeCall } from "../calls.ts";
import { Session } from "../session.ts";
import { checkCall, finishCheck, reportResult } from "../tools.ts";
import { importOmp } from "./import-omp.ts";

const READ_ONLY_TOOLS = ["read", "grep", "glob"];

export async function askJudge(
  session: Session,
  request: JudgeRequest,
  signal: AbortSignal,
): Promise<string> {
  const { ctx } = session;
  // A hook written for Claude Code may name a model that the user does not have here.
  const model = (request.model ? ctx.models.resolve(request.model) : undefined) ?? ctx.model;
  if (!model) throw new Error("there is no model to ask");
  const reply = await (request.withTools ? investigate : complete)(session, model, request, signal);
  if (!reply || reply.stopReason === "error")
    throw new Error(reply?.errorMessage ?? "its model said nothing");
  return textOf(reply.content);
}

async function complete(
  { ctx }: Session,
  model: Model,
  request: JudgeRequest,
  signal: AbortSignal,
) {
  const { completeSimple } = await importOmp("ai");
  const messages = messagesFor(request, ctx.sessionManager.getBranch(), describeCall);
  const apiKey = await ctx.modelRegistry.getApiKey(model);
  return completeSimple(
    model,
    { systemPrompt: [request.instructions], messages },
    { apiKey, signal },
  );
}

async function investigate(
  parent: Session,
  model: Model,
  request: JudgeRequest,
  signal: AbortSignal,
) {
  const { pi, ctx, cwd } = parent;
  const agent = newJudge();
  const { session: side } = await pi.pi.createAgentSession({
    cwd,
    model,
    modelRegistry: ctx.modelRegistry,
    authStorage: ctx.modelRegistry.authStorage,
    sessionManager: pi.pi.SessionManager.inMemory(cwd),
    systemPrompt: [request.instructions],
    toolNames: READ_ONLY_TOOLS,
    restrictToolNames: true,
    disableExtensionDiscovery: true,
    enableMCP: false,
    enableLsp: false,
    taskDepth: 1,
    agentId: agent.id,
    parentTaskPrefix: agent.id,
  });
  const identity = { ...parent.identity, live: side, agent, root: parent.root };
  const judge = new Session(parent.screen, ctx, identity);
  try {
    guardTools(side, judge);
    await runTurn(side, judge, request.prompt, signal);
    return side.getLastAssistantMessage();
  } finally {
    await side.dispose();
  }
}

/**
 * Puts the calls of a session that loads no extensions to the hooks. OMP, and other copies of
 * hookrig, use the same two callbacks, so the earlier ones still run.
 */
export function guardTools({ agent }: AgentSession, session: Session): void {
  const { beforeToolCall, afterToolCall } = agent;
  agent.beforeToolCall = async (call, signal) => {
    const earlier = await beforeToolCall?.(call, signal);
    if (earlier?.block) return earlier;
    const checked = await checkCall(session, {
      toolCallId: call.toolCall.id,
      toolName: call.tool.name,
      input: earlier?.args ?? call.args,
    });
    // No event would say when this call ends, so later calls must not be made to wait for it.
    session.order.forget(call.toolCall.id);
    const result = finishCheck(session, checked);
    return result ? { block: result.block, reason: result.reason, args: result.input } : earlier;
  };
  agent.afterToolCall = async (call, signal) => {
    const earlier = await afterToolCall?.(call, signal);
    const changed = await reportResult(session, {
      toolCallId: call.toolCall.id,
      toolName: call.toolCall.name,
      input: call.args,
      content: earlier?.content ?? call.result.content,
      details: call.result.details,
      isError: call.isError,
    });
    return changed ?? earlier;
  };
}

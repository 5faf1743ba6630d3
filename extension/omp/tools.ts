/** PreToolUse before each call, and PostToolUse or PostToolUseFailure after it. */

import type {
  ToolCallEvent,
  ToolCallEventResult,
  ToolResultEvent,
  ToolResultEventResult,
} from "@oh-my-pi/pi-coding-agent";
import {
  type AllowedCall,
  type CallEvent,
  type CallOutcome,
  guardCall,
  isUnhooked,
  outcomeOfFailure,
  UNFILTERED,
} from "../core/guard.ts";
import { contentOf, type Input, isRecord, textOf } from "../core/values.ts";
import type { HostEvent, ToolResult } from "../core/wire.ts";
import type { Binding } from "./binding.ts";
import { describeCall, rewrap } from "./calls.ts";
import { completeCall, needsLookUp } from "./internals/call-details.ts";
import { abortUnlessGated, setting } from "./internals/live.ts";
import { addLongHandler } from "./internals/long-handlers.ts";
import { forgetStreamedEdit } from "./internals/preview.ts";
import { fullOutputFile } from "./saved-output.ts";
import type { Session } from "./session.ts";
import { checkYield } from "./stop.ts";

type CallResult = ToolCallEventResult | undefined;
type ResultEvent = CallEvent & Pick<ToolResultEvent, "content" | "isError"> & { details: unknown };

/** How OMP begins the id of a call that an `eval` cell makes, in either language. */
const CALL_FROM_EVAL = /^js-/;

export function bindTools(binding: Binding): void {
  const { pi } = binding;
  addLongHandler<ToolCallEvent, CallResult, ToolCallEventResult>({
    register: (handler) => pi.on("tool_call", handler),
    begin: (event, ctx) => checkCall(binding.session(ctx), event as CallEvent),
    finish: (result, ctx) => finishCheck(binding.session(ctx), result),
    limitMs: (ctx) => setting(binding.session(ctx), "extensionHandlers.toolCallTimeoutMs"),
  });
  addLongHandler<ToolResultEvent, ToolResultEventResult | undefined, ToolResultEventResult>({
    register: (handler) => pi.on("tool_result", handler),
    begin: (event, ctx) => {
      const session = binding.session(ctx);
      const work = reportResult(session, event);
      if (!work) afterCall(session, event);
      return work?.finally(() => afterCall(session, event));
    },
    finish: (result) => result,
  });
  pi.on("tool_execution_end", ({ toolCallId }, ctx) =>
    forgetCall(binding.session(ctx), toolCallId),
  );
}

export function forgetCall(session: Session, id: string): void {
  session.calls.allowed.delete(id);
  session.order.forget(id);
  session.staged.forget(id);
}

/** Puts a call to its PreToolUse hooks. Where there are none, it returns no promise to wait for. */
export function checkCall(session: Session, event: CallEvent): Promise<CallResult> | undefined {
  const { toolCallId: id, toolName } = event;
  const ahead = session.order.announce(id, toolName);
  if (toolName === "yield") {
    if (ahead.length === 0 || !session.wants("SubagentStop"))
      return checkYield(session, event.input);
    return void session.order.postpone(id, toolName);
  }
  const call = describeCall(id, toolName, event.input);
  session.toolCalls++;
  session.staged.noteCall(call);
  if (session.workspace?.events.has("PostToolBatch")) session.screen.watchRequests();
  const outer = session.calls.allowed.get(id);
  session.calls.allowed.delete(id);
  const needsName = call.name.startsWith("mcp__") && !call.mcp;
  if (session.isUpToDate && !needsName && isUnhooked(session, call.name)) return undefined;
  const saved = outer?.awaitsInnerCall && toolName === call.name ? outer.saved : null;
  return askEngine(session, event, {
    type: "toolCall",
    call,
    ahead,
    isWrapped: call.name !== toolName,
    saved,
  });
}

async function askEngine(
  session: Session,
  { toolCallId: id, toolName, input }: CallEvent,
  event: Extract<HostEvent, { type: "toolCall" }>,
): Promise<CallResult> {
  const { signal, calls } = session;
  let { call } = event;
  calls.undecided.add(id);
  try {
    if (!session.isUpToDate || needsLookUp(call)) {
      await session.reportChanges();
      call = await completeCall(session, call);
      if (isUnhooked(session, call.name)) return undefined;
    }
    const outcome = await guardCall(session, { ...event, call }, signal);
    if (outcome.type === "postpone") session.order.postpone(id, toolName);
    if (outcome.type !== "proceed") return blockOf(outcome);
    if (outcome.input) {
      forgetStreamedEdit(session, id);
      call = await completeCall(session, { ...call, input: outcome.input });
    }
    const awaitsInnerCall = event.isWrapped;
    calls.allowed.set(id, { ...outcome, call, awaitsInnerCall, startedAt: performance.now() });
    return outcome.input ? { input: rewrap(call, toolName, input) } : undefined;
  } catch (error) {
    return blockOf(outcomeOfFailure(session, call.name, error));
  } finally {
    calls.undecided.delete(id);
  }
}

function blockOf(outcome: CallOutcome): CallResult {
  return outcome.type === "block" ? { block: true, reason: outcome.reason } : undefined;
}

/** Asks the hooks of a call that was postponed. Returns the input to run with, or throws a denial. */
export function checkIfPostponed(session: Session, id: string, toolName: string, input: Input) {
  return session.order.checkOnce(id, toolName, async () => {
    const result = await checkCall(session, { toolCallId: id, toolName, input });
    if (result?.block) throw new Error(result.reason);
    return result?.input ?? input;
  });
}

/** Sends the hooks' context now, unless the call's result will carry it. */
export function finishCheck(session: Session, result: CallResult): CallResult {
  const hasNextRequest = !session.agent?.isForAHook && !session.hasYielded;
  if (hasNextRequest && (result?.block || !session.calls.hasContextChannel)) session.sendContext();
  return result;
}

export function reportResult(
  session: Session,
  event: ResultEvent,
): Promise<ToolResultEventResult | undefined> | undefined {
  session.order.warnIfUnchecked(event.toolCallId);
  const ran = describeCall(event.toolCallId, event.toolName, event.input);
  // This is only the `write` to `xd://` that wrapped a call, whose own result has been reported.
  if (ran.name !== event.toolName) return undefined;
  session.staged.noteResult(ran, event.details, session.cwd);
  const allowed = session.calls.allowed.get(ran.id);
  session.calls.allowed.delete(ran.id);
  const skill = loadedSkill(event);
  if (!skill && !allowed?.wantsResult) return undefined;
  const signal = session.calls.running.get(ran.id)?.signal;

  const report = async () => {
    const filled = skill && (await useSkill(session, skill, event, signal));
    if (!allowed?.wantsResult || filled?.isError) return filled;
    const { details, isError } = event;
    const interrupted = isError && (signal?.aborted ?? false);
    const result = { content: filled?.content ?? event.content, details, isError, interrupted };
    const call = { ...allowed.call, input: ran.input };
    const sent = await sendResult(session, { ...allowed, call }, result);
    if (!sent && allowed.filtersResult) return { ...UNFILTERED, details: {} };
    if (!sent?.reply.content) return filled;
    const content = sent.reply.content as ResultEvent["content"];
    // OMP forgets that a result was an error unless it is told again.
    return { content, details: withoutFileText(event), isError };
  };
  return report();
}

/** Puts a result to the call's hooks, with its duration and the file of a command's whole output. */
export async function sendResult(
  session: Session,
  { call, saved, startedAt }: AllowedCall,
  shown: Omit<ToolResult, "durationMs">,
  signal?: null,
) {
  const durationMs = Math.round(performance.now() - startedAt);
  const result = { ...shown, durationMs };
  if (call.name === "bash")
    result.fullOutput = await fullOutputFile(session.ctx, textOf(shown.content), durationMs);
  return session.send({ type: "toolResult", call, result, saved }, signal);
}

/** An `eval` cell gets the details of the calls that it makes, which repeat what a hook replaced. */
function withoutFileText({ toolCallId, details }: ResultEvent): unknown {
  if (!isRecord(details) || !CALL_FROM_EVAL.test(toolCallId)) return details;
  const { displayContent, diff, oldText, newText, perFileResults, truncation, ...rest } = details;
  return rest;
}

/** Starts a skill's hooks. Gives what the model reads in place of its file, if that differs. */
async function useSkill(
  session: Session,
  { name, file }: { name: string; file: string },
  { toolCallId: id, input }: ResultEvent,
  signal: AbortSignal | undefined,
): Promise<ToolResultEventResult | undefined> {
  await session.loadSkill({ name, file });
  // A look at some lines of the file is no new use of the skill, and runs no shell line again.
  if (/:\d[\d,+-]*$/.test(String(input.path))) return undefined;
  const command = { name, args: "", origin: "skill" };
  const expansion = await session.expand({ id, command, file, body: null, byModel: true }, signal);
  if (expansion.type === "block") return { content: contentOf(expansion.reason), isError: true };
  if (expansion.type === "unknown" || !expansion.isChanged) return undefined;
  return { content: contentOf(expansion.text) };
}

function loadedSkill({ toolName, input, details, isError }: ResultEvent) {
  if (toolName !== "read" || isError || !isRecord(details)) return undefined;
  const name = /^\s*@?skill:\/\/([^/]+)/i.exec(String(input.path))?.[1];
  const file = details.resolvedPath;
  return name && typeof file === "string" && file.endsWith("SKILL.md") ? { name, file } : undefined;
}

/** Another request follows a result, so this is the moment for waiting context. */
function afterCall(session: Session, { toolCallId, toolName }: ResultEvent): void {
  if (toolName === "yield") return;
  const addContext = session.calls.running.get(toolCallId)?.addContext;
  const message = addContext && session.outbox.take();
  if (message) addContext(message.content);
  else session.sendContext();
  if (session.mustEndTurn) abortUnlessGated(session);
}

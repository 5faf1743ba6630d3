/** A turn's steps and its end: PostToolBatch, Stop, StopFailure, Interrupt and Notification. */

import type {
  AgentBeforeSettleEvent,
  BoundaryResult,
  BoundaryState,
  TurnEndEvent,
} from "@earendil-works/pi-coding-agent";
import { batchOf } from "../core/history.ts";
import { textOf } from "../core/values.ts";
import { listenToTurns, runInOrder } from "./live.ts";
import type { Binding, Session } from "./session.ts";
import { READING_TOOLS } from "./wire.ts";

export function bindTurns(binding: Binding): void {
  const { pi } = binding;
  let canEndQuietly = false;
  let wasEndedByHook = false;
  let lastAnswer: TurnEndEvent["message"] | undefined;
  let lastTool = "";
  let restoreOrder = () => {};
  let endWait = () => {};

  const takeEndOfTurn = (session: Session) => {
    const mustEnd = session.mustEndTurn;
    session.mustEndTurn = false;
    wasEndedByHook ||= mustEnd;
    return mustEnd;
  };

  pi.on("before_agent_start", (_event, ctx) => {
    const session = binding.session(ctx);
    endWait();
    canEndQuietly = listenToTurns(ctx, {
      interrupt: () => session.interrupt(),
      takeEndOfTurn: () => takeEndOfTurn(session),
    });
  });
  pi.on("agent_start", (_event, ctx) => {
    wasEndedByHook = false;
    if (!canEndQuietly)
      ctx.signal?.addEventListener("abort", () => binding.session(ctx).interrupt());
  });

  // Like Claude Code, show a guard what the step's earlier calls have done.
  pi.on("message_end", ({ message }, ctx) => {
    if (message.role !== "assistant" || !binding.session(ctx).wants("PreToolUse")) return;
    const tools = message.content.flatMap((block) => (block.type === "toolCall" ? block.name : []));
    if (tools.length > 1 && !tools.every((tool) => READING_TOOLS.includes(tool)))
      restoreOrder = runInOrder(ctx, tools);
  });

  pi.on("turn_end", async (event, ctx) => {
    const session = binding.session(ctx);
    restoreOrder();
    restoreOrder = () => {};
    lastAnswer = event.message;
    const result = await endStep(session, event);
    if (!canEndQuietly && takeEndOfTurn(session)) ctx.abort();
    return result;
  });

  pi.on("agent_before_settle", (event, ctx) =>
    wasEndedByHook ? undefined : checkStop(binding.session(ctx), event, lastAnswer),
  );

  pi.on("agent_settled", ({ aborted }, ctx) => {
    const session = binding.session(ctx);
    if (aborted && !wasEndedByHook && session.wants("Interrupt"))
      void session.send({ type: "interrupt" }, null);
    session.expectsRequest = false;
    session.mustEndTurn = false;
    endWait = session.reportWaiting({ type: "idle" });
  });

  // Other extensions ask for approval where pi itself does not.
  pi.on("tool_execution_start", ({ toolName }) => {
    lastTool = toolName;
  });
  pi.on("ui_prompt_start", (_event, ctx) => {
    const session = binding.session(ctx);
    if (ctx.isIdle() || session.isAsking || !lastTool) return;
    const call = session.describeCall("", lastTool, {});
    endWait = session.reportWaiting({ type: "approvalWaiting", call });
  });
  pi.on("ui_prompt_end", () => endWait());
  pi.on("session_shutdown", () => endWait());
}

async function endStep(session: Session, event: TurnEndEvent): Promise<BoundaryResult | undefined> {
  const { message, toolResults, outcome } = event;
  session.allowed.clear();
  const hasResults = toolResults.length > 0 && message.role === "assistant";
  const goesOn = () => outcome === "completed" && !session.mustEndTurn;
  if (hasResults && goesOn() && session.wants("PostToolBatch")) {
    const calls = batchOf(message.content, toolResults, session.describeCall);
    await session.send({ type: "toolBatch", calls });
  }
  const hasQueuedPrompt = !hasResults && releaseQueued(session, event);
  session.expectsRequest = goesOn() && (hasResults || hasQueuedPrompt);
  return hasResults || hasQueuedPrompt ? withContext(session, event) : undefined;
}

/** Frees the context of the prompts that pi sends next. Returns whether there are any. */
function releaseQueued(session: Session, { context }: BoundaryState): boolean {
  for (const message of context.pendingMessages)
    if (message.role === "user") session.outbox.release(textOf(message.content));
  return context.pendingMessages.length > 0;
}

function withContext(session: Session, { entries }: BoundaryState): BoundaryResult | undefined {
  const message = session.outbox.take();
  return message && { entries: [...entries, { type: "custom_message", ...message }] };
}

async function checkStop(
  session: Session,
  event: AgentBeforeSettleEvent,
  last: TurnEndEvent["message"] | undefined,
): Promise<BoundaryResult | undefined> {
  const answer = last?.role === "assistant" ? last : undefined;
  if (event.outcome === "error" && session.wants("StopFailure")) {
    const message = answer?.errorMessage ?? "";
    const status = /^\D{0,40}?\b([45]\d\d)\b/.exec(message)?.[1];
    await session.send({ type: "stopFailure", status: status ? Number(status) : null, message });
  }
  if (event.outcome !== "completed" || !session.wants("Stop")) return undefined;
  const lastMessage = textOf(answer?.content);
  const sent = await session.send({ type: "stop", lastMessage, backgroundTasks: [] });
  if (sent?.reply.type !== "block") return undefined;
  session.outbox.add([sent.reply.reason]);
  return { ...withContext(session, event), continue: true };
}

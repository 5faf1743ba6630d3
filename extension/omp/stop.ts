/** Stop, StopFailure and SubagentStop. */

import type { SessionStopEvent, SessionStopEventResult } from "@oh-my-pi/pi-coding-agent";
import { CONTEXT_TYPE } from "../core/outbox.ts";
import { type Input, isRecord, textOf } from "../core/values.ts";
import type { Binding } from "./binding.ts";
import type { Message } from "./internals/live.ts";
import { addLongHandler } from "./internals/long-handlers.ts";
import { reportEntry, reportOf } from "./reports.ts";
import type { Session } from "./session.ts";

export function bindStop(binding: Binding): void {
  const { pi, bridge } = binding;
  let block: { reason: string; signal: AbortSignal } | undefined;
  addLongHandler<SessionStopEvent, string | undefined, SessionStopEventResult>({
    register: (handler) => pi.on("session_stop", handler),
    begin: (event, ctx) => {
      const session = binding.session(ctx);
      const signal = AbortSignal.any([event.signal, session.signal]);
      return checkStop(session, event.last_assistant_message, signal);
    },
    finish: (reason, ctx) => {
      block = reason === undefined ? undefined : { reason, signal: binding.session(ctx).signal };
      return block && { decision: "block", reason };
    },
  });
  // OMP 18.1 drops the ninth block of a turn, even when the agent has worked in between.
  pi.on("agent_end", ({ willContinue }) => {
    const dropped = willContinue || block?.signal.aborted ? undefined : block;
    block = undefined;
    if (!dropped) return;
    const message = { customType: CONTEXT_TYPE, content: dropped.reason, display: false };
    pi.sendMessage(message, { deliverAs: "nextTurn", triggerTurn: true });
  });
  // A subagent that never yields ends all the same, and then nothing can send it back.
  pi.events.on("task:subagent:lifecycle", (event) => {
    if (!isRecord(event) || event.status === "started") return;
    const session = [...bridge.sessions].findLast(({ agent }) => agent?.id === event.id);
    if (!session?.starting) return;
    // The parent's hooks may read the transcript of a subagent that has ended.
    if (session.workspace?.wantsTranscript && session.transcript.isBehind(bridge.engineStarts))
      session.sendTranscript(false);
    const wasEndedByHook = session.mustEndTurn;
    session.mustEndTurn = false;
    if (wasEndedByHook || session.hasYielded || !session.wants("SubagentStop")) return;
    session.hasYielded = true;
    void askToStop(session, lastAnswer(session), null);
  });
}

/** Fires Stop or StopFailure. Returns the reason to go on, if hooks give one. */
export function checkStop(
  session: Session,
  last: Message | undefined,
  signal: AbortSignal,
): Promise<string | undefined> | undefined {
  const answer = last?.role === "assistant" ? last : undefined;
  if (answer?.stopReason === "error") {
    if (!session.wants("StopFailure")) return undefined;
    const failure = { status: answer.errorStatus ?? null, message: answer.errorMessage ?? "" };
    return session.send({ type: "stopFailure", ...failure }, signal).then(() => undefined);
  }
  return session.wants("Stop") ? askToStop(session, textOf(answer?.content), signal) : undefined;
}

/** A subagent ends by calling `yield`, and goes on with the reason if that is blocked. */
export function checkYield(session: Session, input: Input) {
  const isPartial = Array.isArray(input.type);
  if (!session.agent || isPartial) return undefined;
  session.hasYielded = true;
  if (!session.wants("SubagentStop")) return undefined;
  const text = reportOf(input) ?? lastAnswer(session);
  // The message with this call is not in OMP's history yet.
  const now = new Date().toISOString();
  session.transcript.anticipate(reportEntry(crypto.randomUUID(), now, text, session.model ?? ""));
  return askToStop(session, text, session.signal).then((reason) => {
    session.hasYielded = reason === undefined;
    return reason === undefined ? undefined : { block: true, reason };
  });
}

/** The reason to go on, if hooks give one. */
async function askToStop(session: Session, lastMessage: string, signal: AbortSignal | null) {
  const jobs = session.ctx.getAsyncJobSnapshot?.()?.running ?? [];
  const backgroundTasks = jobs.map(({ id, type, status, label }) => ({
    id,
    type: type === "bash" ? "shell" : "subagent",
    status,
    description: label,
  }));
  const type = session.agent ? "subagentStop" : "stop";
  const reply = (await session.send({ type, lastMessage, backgroundTasks }, signal))?.reply;
  session.lastBlockReason = reply?.type === "block" ? reply.reason : undefined;
  return session.lastBlockReason;
}

function lastAnswer({ ctx }: Session): string {
  const texts = ctx.sessionManager
    .getBranch()
    .map((entry) =>
      entry.type === "message" && entry.message.role === "assistant"
        ? textOf(entry.message.content)
        : "",
    );
  return texts.findLast(Boolean) ?? "";
}

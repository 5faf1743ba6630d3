/** Fires Stop while a background job runs. OMP withholds `session_stop` then, and a server never ends. */

import type { AgentSession } from "@oh-my-pi/pi-coding-agent";
import type { Binding } from "../binding.ts";
import type { Session } from "../session.ts";
import { checkStop } from "../stop.ts";
import type { Message } from "./live.ts";

/** OMP has one slot for a callback before a turn ends, which all copies of hookrig share. */
const BEFORE_TURN_ENDS = Symbol.for("hookrig.beforeTurnEnds");

export function bindStopBesideJobs(binding: Binding): void {
  binding.onLive((live) => {
    if (binding.current?.agent) return;
    beforeTurnEnds(live, async () => {
      const [session, last] = [binding.current, live.messages.at(-1)];
      if (!session?.wants("Stop") || !isFinalAnswer(last) || !endsBesideAJob(session)) return;
      const { signal } = session;
      const reason = await checkStop(session, last, signal);
      if (reason === undefined || signal.aborted) return;
      session.outbox.add([reason]);
      session.sendContext();
    });
  });
  binding.pi.on("agent_end", async ({ willContinue, messages }, ctx) => {
    const [session, last] = [binding.session(ctx), messages.at(-1)];
    const hasFailed = last?.role === "assistant" && last.stopReason === "error";
    if (hasFailed && willContinue && !session.agent && endsBesideAJob(session))
      await checkStop(session, last, session.signal);
  });
}

function beforeTurnEnds(live: AgentSession, listener: () => Promise<void>): void {
  const agent: AgentSession["agent"] & { [BEFORE_TURN_ENDS]?: (typeof listener)[] } = live.agent;
  const listeners = [...(agent[BEFORE_TURN_ENDS] ?? []), listener];
  agent[BEFORE_TURN_ENDS] = listeners;
  agent.setOnBeforeYield?.(async () => {
    await Promise.allSettled(listeners.map((notify) => notify()));
  });
}

function isFinalAnswer(message: Message | undefined): boolean {
  if (message?.role !== "assistant") return false;
  return (
    ["stop", "length"].includes(message.stopReason) &&
    message.content.every(({ type }) => type !== "toolCall")
  );
}

/** Whether only a running job, and no retry or queued prompt, keeps OMP from ending the turn. */
function endsBesideAJob({ live, ctx }: Session): boolean {
  if (!live?.hasPendingAsyncWork?.() || live.isRetrying) return false;
  return !live.agent.hasQueuedMessages() && Boolean(ctx.getAsyncJobSnapshot?.()?.running.length);
}

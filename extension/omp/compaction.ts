/** PreCompact; and after a compaction, SessionStart and PostCompact. */

import type { SessionBeforeCompactEvent, SessionCompactEvent } from "@oh-my-pi/pi-coding-agent";
import type { CompactionDecision } from "../core/wire.ts";
import type { Binding } from "./binding.ts";
import { addLongHandler } from "./internals/long-handlers.ts";
import type { Session } from "./session.ts";

/** What the ways to compact that give no model our instructions leave in `preserveData`. */
const WITHOUT_INSTRUCTIONS = ["snapcompact", "openaiRemoteCompaction"];

export function bindCompaction(binding: Binding): void {
  const { pi } = binding;
  let automatic = false;
  let instructions: string[] = [];
  pi.on("auto_compaction_start", () => {
    automatic = true;
  });
  pi.on("auto_compaction_end", () => {
    automatic = false;
  });

  const listen = () =>
    addLongHandler<SessionBeforeCompactEvent, CompactionDecision | undefined, { cancel: boolean }>({
      register: (handler) => pi.on("session_before_compact", handler),
      begin: ({ customInstructions, signal }, ctx) => {
        const session = binding.session(ctx);
        instructions = [];
        if (!session.wants("PreCompact")) return undefined;
        return session
          .send({ type: "preCompact", automatic, instructions: customInstructions ?? null }, signal)
          .then((sent) => sent?.reply);
      },
      finish: (reply) => {
        instructions = reply?.type === "proceed" ? reply.instructions : [];
        return reply?.type === "block" ? { cancel: true } : undefined;
      },
    });
  whenPreCompactHasHooks(binding, listen);
  pi.on("session.compacting", () =>
    instructions.length > 0 ? { context: instructions } : undefined,
  );

  addLongHandler<SessionCompactEvent, Session, undefined>({
    register: (handler) => pi.on("session_compact", handler),
    begin: ({ compactionEntry: { summary, preserveData }, fromExtension }, ctx) => {
      const session = binding.session(ctx);
      const wasUnasked = fromExtension || WITHOUT_INSTRUCTIONS.some((key) => preserveData?.[key]);
      const unusedInstructions = wasUnasked ? instructions : [];
      instructions = [];
      if (
        unusedInstructions.length === 0 &&
        !session.wants("SessionStart") &&
        !session.wants("PostCompact")
      )
        return undefined;
      const sent = session.send({ type: "postCompact", automatic, summary, unusedInstructions });
      // During a run OMP does not await this event, so the next request has to wait by itself.
      session.afterCompaction = sent.catch(() => undefined);
      if (!ctx.isIdle()) binding.watchRequests();
      return sent.then(() => session);
    },
    finish: (session, ctx) => {
      if (ctx.isIdle()) session.storeContext();
      return undefined;
    },
  });
}

/** Calls `listen` once. OMP does not compact in the background while any extension listens. */
function whenPreCompactHasHooks(binding: Binding, listen: () => void): void {
  const { pi, bridge } = binding;
  let isListening = false;
  const check = () => {
    if (isListening || !binding.current?.workspace?.events.has("PreCompact")) return;
    isListening = true;
    listen();
  };
  pi.on("session_start", async (_event, ctx) => {
    const session = binding.session(ctx);
    bridge.interestListeners.add(check);
    // A resumed conversation can be compacted at once. If the engine is broken, later events say so.
    if (ctx.sessionManager.getBranch().some(({ type }) => type === "message"))
      await session.open().catch(() => {});
    check();
  });
  pi.on("before_agent_start", check);
  pi.on("session_switch", check);
  pi.on("session_shutdown", () => void bridge.interestListeners.delete(check));
}

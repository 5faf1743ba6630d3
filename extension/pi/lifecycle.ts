/** The starts and ends of sessions, and a change of model. */

import type { SessionStartEvent } from "@earendil-works/pi-coding-agent";
import { registerFlags, SETUP_TRIGGERS } from "../core/options.ts";
import { CONTEXT_TYPE } from "../core/outbox.ts";
import { textOf } from "../core/values.ts";
import type { Binding, Session } from "./session.ts";

const END_REASONS = { new: "clear", resume: "resume", fork: "resume" };

export function bindLifecycle(binding: Binding): void {
  const { pi } = binding;
  pi.on("session_start", ({ reason }, ctx) => {
    const session = binding.session(ctx);
    session.isAnnounced = true;
    // Not awaited: RPC mode cannot answer a dialog yet, and the first prompt waits anyway. In
    // print mode that prompt starts the session, so that a lone doctor command runs no hook.
    if (ctx.hasUI || reason !== "startup") void ensureStarted(session, reason);
  });

  pi.on("session_shutdown", async ({ reason }, ctx) => {
    // The session goes on, and the next run of the factory takes it over.
    if (reason === "reload") return;
    const session = binding.session(ctx);
    const { bridge } = session;
    const quit = ctx.mode === "tui" ? "prompt_input_exit" : "other";
    await session.end(reason === "quit" ? quit : END_REASONS[reason]);
    bridge.sessions.delete(session);
    // Another extension may run sessions of its own in this process.
    if (reason === "quit" && ![...bridge.sessions].some(({ isAnnounced }) => isAnnounced))
      await bridge.shutDown();
  });

  pi.on("model_select", (_event, ctx) => {
    const session = binding.session(ctx);
    session.reportChanges().catch(() => {});
  });
  registerFlags(pi);
}

/** Fires Setup and SessionStart, unless that has been done. */
export function ensureStarted(session: Session, reason: SessionStartEvent["reason"] = "startup") {
  return session.startOnce(async () => {
    const { pi, ctx } = session;
    const branch = ctx.sessionManager.getBranch();
    // What a compaction has summarised is no longer known to the model.
    const known = branch
      .slice(branch.findLastIndex(({ type }) => type === "compaction") + 1)
      .flatMap((entry) =>
        entry.type === "custom_message" && entry.customType === CONTEXT_TYPE
          ? textOf(entry.content)
          : [],
      );
    const isResumed = branch.some((it) => it.type === "message" && it.message.role === "user");
    const resumed = process.argv.includes("--fork") ? "fork" : "resume";
    const first = isResumed ? resumed : "startup";
    const source = { startup: first, reload: first, new: "clear", resume: "resume", fork: "fork" };
    const setup = SETUP_TRIGGERS.find((flag) => reason === "startup" && pi.getFlag(flag) === true);
    await session.reportStart(source[reason], known, setup);
  });
}

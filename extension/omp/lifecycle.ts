/** The starts and ends of sessions. */

import type { ExtensionContext } from "@oh-my-pi/pi-coding-agent";
import { registerFlags, SETUP_TRIGGERS } from "../core/options.ts";
import type { Binding } from "./binding.ts";
import { instructionFiles, knownContext } from "./internals/live.ts";
import { prepareShell } from "./internals/shell-prefix.ts";
import type { Session } from "./session.ts";

/** OMP gives a shutdown handler 2 s. The engine finishes what takes longer. */
const SHUTDOWN_WAIT_MS = 1700;

export function bindLifecycle(binding: Binding): void {
  const { pi, bridge } = binding;
  pi.on("session_start", (_event, ctx) => {
    const session = binding.session(ctx);
    prepareShell(session);
    // Not awaited: RPC mode cannot answer a dialog yet, and the first prompt waits anyway. In
    // print mode that prompt starts the session, so that a lone doctor command runs no hook.
    if (ctx.hasUI) void ensureStarted(session);
  });
  // An editor that loads a conversation switches to it before the session has started or has a UI.
  pi.on("session_before_switch", () => binding.current && saveTranscript(binding.current));
  pi.on("session_before_branch", (_event, ctx) => saveTranscript(binding.session(ctx)));
  pi.on(
    "session_switch",
    ({ reason }, ctx) =>
      binding.current && replaceSession(binding, ctx, reason === "new" ? "clear" : reason),
  );
  pi.on("session_branch", (_event, ctx) => replaceSession(binding, ctx, "fork"));
  pi.on("session_shutdown", async (_event, ctx) => {
    const session = binding.session(ctx);
    const ended = session.end(ctx.mode === "tui" ? "prompt_input_exit" : "other");
    await Promise.race([ended, Bun.sleep(SHUTDOWN_WAIT_MS)]);
    bridge.sessions.delete(session);
    // A copy of hookrig that only a subagent loaded has no top-level session to outlast.
    if (session.root === session && [...bridge.sessions].every((other) => other.root !== other))
      await bridge.shutDown();
  });

  registerFlags(pi);
}

/** Fires SessionStart or SubagentStart, unless that has been done. */
export function ensureStarted(session: Session): Promise<unknown> {
  if (session.agent) return session.startOnce(() => startSubagent(session));
  return session.startOnce(() => {
    const { pi, ctx } = session;
    const isResumed = ctx.sessionManager.getBranch().some(({ type }) => type === "message");
    const isFork = process.argv.some((word) => word === "--fork" || word.startsWith("--fork="));
    const setup = SETUP_TRIGGERS.find((trigger) => pi.getFlag(trigger) === true);
    return start(session, isResumed ? (isFork ? "fork" : "resume") : "startup", setup);
  });
}

async function startSubagent(session: Session): Promise<void> {
  if (session.wants("SubagentStart")) await session.send({ type: "subagentStart" });
}

async function start(session: Session, source: string, setup?: string): Promise<void> {
  const wasAnswered = await session.reportStart(source, knownContext(session), setup);
  if (!wasAnswered || !session.wants("InstructionsLoaded")) return;
  const files = await instructionFiles(session, session.cwd);
  if (files) await session.send({ type: "instructionsLoaded", files, reason: "session_start" });
}

/** SessionEnd fires only once a switch is certain, and by then OMP has dropped the old history. */
export function saveTranscript(session: Session): void {
  const { workspace, transcript, bridge } = session;
  if (workspace && session.wants("SessionEnd") && transcript.isBehind(bridge.engineStarts))
    session.sendTranscript(false);
}

export function replaceSession(binding: Binding, ctx: ExtensionContext, source: string): void {
  const old = binding.session(ctx);
  old.transcript.isFrozen = true;
  const ended = old.end(source === "clear" ? "clear" : "resume");
  binding.bridge.sessions.delete(old);
  const next = binding.renew(ctx);
  if (!next.agent) void next.startOnce(() => ended.then(() => start(next, source)));
}

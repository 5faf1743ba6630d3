/** Notification, after Claude Code's delays; and PermissionDenied. */

import type { Binding } from "./binding.ts";
import { completeCall, describeCall } from "./calls.ts";
import type { Session } from "./session.ts";
import type { Call, HostEvent } from "./wire.ts";

const APPROVAL_DELAY_MS = 6_000;
const IDLE_DELAY_MS = 60_000;
const USER_REFUSED = "denied by user";

export function bindNotifications(binding: Binding): void {
  const { pi } = binding;
  const approvals = new Map<string, () => void>();
  let cancelIdle = () => {};

  pi.on("tool_approval_requested", async ({ toolCallId, toolName }, ctx) => {
    const session = binding.session(ctx);
    if (!session.wants("Notification")) return;
    const call = await executing(session, toolCallId, toolName);
    approvals.set(toolCallId, notifyWhileWaiting(session, call));
  });
  pi.on("tool_approval_resolved", async ({ toolCallId, toolName, reason }, ctx) => {
    approvals.get(toolCallId)?.();
    approvals.delete(toolCallId);
    const session = binding.session(ctx);
    if (reason !== USER_REFUSED || !session.wants("PermissionDenied")) return;
    await session.send({
      type: "permissionDenied",
      call: await executing(session, toolCallId, toolName),
      reason,
    });
  });

  pi.on("agent_end", ({ willContinue }, ctx) => {
    const session = binding.session(ctx);
    cancelIdle();
    if (!willContinue && !session.agent)
      cancelIdle = later(session, { type: "idle" }, IDLE_DELAY_MS);
  });
  pi.on("agent_start", () => cancelIdle());
}

/** Notifies if the user leaves a question about this call open. Gives the way to call that off. */
export function notifyWhileWaiting(session: Session, call: Call): () => void {
  return later(session, { type: "approvalWaiting", call }, APPROVAL_DELAY_MS);
}

function later(session: Session, event: HostEvent, delay: number): () => void {
  const notify = () => {
    if (session.bridge.sessions.has(session) && session.wants("Notification"))
      void session.send(event, null);
  };
  if (session.workspace?.approximate) notify();
  if (session.workspace?.approximate || !session.root.ctx.hasUI) return () => {};
  const timer = setTimeout(notify, delay).unref();
  return () => clearTimeout(timer);
}

function executing(session: Session, id: string, name: string): Promise<Call> {
  return completeCall(
    session,
    describeCall(id, name, session.calls.executing.get(id)?.input ?? {}),
  );
}

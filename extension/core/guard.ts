/** Puts a tool call to its guards, and decides about it when the engine is dead. */

import { Cancelled } from "./bridge.ts";
import type { CoreSession } from "./session.ts";
import { contentOf, describeError, type Input } from "./values.ts";
import type { Call, CallDecision, Clearance, HookEvent, HostEvent, Question } from "./wire.ts";

const CALL_EVENTS: HookEvent[] = [
  "PreToolUse",
  "PostToolUse",
  "PostToolUseFailure",
  "TaskCreated",
  "TaskCompleted",
];

export const INTERRUPTED = "The call was interrupted.";

/** Stands in for a search's result when the engine has failed before it could apply Read rules. */
export const UNFILTERED = {
  content: contentOf(
    "hookrig withheld this result, as its Read rules could not be applied. Search again.",
  ),
  isError: true,
};

/** A call as the agent announces it. */
export interface CallEvent {
  toolCallId: string;
  toolName: string;
  input: Input;
}

/** A call that hooks have let through, with the input that will run. */
export interface AllowedCall extends Omit<Clearance, "input"> {
  call: Call;
  startedAt: number;
}

/** The engine's decision, after the user has answered any question in it. */
export type CallOutcome =
  Exclude<CallDecision, { type: "ask" | "unhooked" }> | { type: "unhooked" };

/** Whether it is known that no hook concerns this tool. */
export function isUnhooked({ workspace }: CoreSession, tool: string): boolean {
  if (!workspace || workspace.isResting) return false;
  return (
    workspace.unhookedTools.has(tool) || !CALL_EVENTS.some((event) => workspace.events.has(event))
  );
}

/** Never throws. */
export async function guardCall(
  session: CoreSession,
  event: Extract<HostEvent, { type: "toolCall" }>,
  signal: AbortSignal,
): Promise<CallOutcome> {
  const { call } = event;
  try {
    const { reply } = await session.request(event, signal);
    const { workspace } = session;
    if (reply.type === "unhooked" && reply.generation === workspace?.generation)
      workspace.unhookedTools.add(call.name);
    if (reply.type !== "ask") return reply;
    const asked = { ...call, input: reply.then.input ?? call.input };
    const reason = await askAboutCall(session, reply.question, asked, signal);
    return reason === undefined ? { type: "proceed", ...reply.then } : { type: "block", reason };
  } catch (error) {
    return outcomeOfFailure(session, call.name, error);
  }
}

/** Without the engine, a call passes only if it is known that no guard would have judged it. */
export function outcomeOfFailure(session: CoreSession, tool: string, error: unknown): CallOutcome {
  if (error instanceof Cancelled) return { type: "block", reason: INTERRUPTED };
  const lastKnown = session.bridge.workspaces.get(session.root.cwd);
  if (lastKnown && (lastKnown.unhookedTools.has(tool) || !lastKnown.events.has("PreToolUse"))) {
    session.warnOfFailure(error);
    return { type: "unhooked" };
  }
  const reason = `blocked this ${tool} call, as a guard could not judge it: ${describeError(error)}.`;
  session.warn(reason);
  return { type: "block", reason: `hookrig ${reason}` };
}

/** Asks a guard's question about a call. Returns the reason to block it, unless the user says yes. */
async function askAboutCall(
  session: CoreSession,
  question: Question,
  call: Call,
  signal: AbortSignal,
): Promise<string | undefined> {
  const endWait = session.reportWaiting({ type: "approvalWaiting", call });
  const answer = await session.confirm({ ...question, call }, signal).finally(endWait);
  if (answer === "yes") return undefined;
  if (answer === "no") return question.refusal;
  if (signal.aborted) return INTERRUPTED;
  return `This call did not run: a hook asked the user to confirm it, and no answer came.\n${question.message}`;
}

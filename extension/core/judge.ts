/** What the model calls of `prompt` and `agent` handlers have in common on every agent. */

import { type DescribeCall, describeEntries, type SessionEntry } from "./history.ts";
import type { HostRequest, Subagent } from "./wire.ts";

export type JudgeRequest = Extract<HostRequest, { type: "judge" }>;

/** How the id of a judge's session begins. */
export const JUDGE_PREFIX = "hook-agent-";
/** How much of the conversation's end a judge is shown, in characters. */
const CONVERSATION_SHOWN = 100_000;

/** The agent's own session in which an `agent` handler works. */
interface SideAgent {
  prompt(text: string, options: { expandPromptTemplates: boolean }): Promise<unknown>;
  abort(): Promise<void>;
}

export function newJudge(): Subagent {
  return { id: JUDGE_PREFIX + crypto.randomUUID().slice(0, 8), kind: null, isForAHook: true };
}

/** The messages of a `prompt` handler's one request to its model. */
export function messagesFor(request: JudgeRequest, branch: SessionEntry[], describe: DescribeCall) {
  let content = request.prompt;
  if (request.withConversation) {
    const lines = [...describeEntries(branch, describe)].map(({ body }) => JSON.stringify(body));
    const shown = lines.join("\n").slice(-CONVERSATION_SHOWN);
    content = `The conversation so far, one message a line:\n${shown}\n\nThe condition:\n${content}`;
  }
  return [{ role: "user" as const, content, timestamp: Date.now() }];
}

/** Runs the side agent's turn. The signal ends that turn, and the hooks of its calls in `judge`. */
export async function runTurn(
  side: SideAgent,
  judge: { interrupt(): void },
  prompt: string,
  signal: AbortSignal,
): Promise<void> {
  const stop = () => {
    judge.interrupt();
    side.abort().catch(() => {});
  };
  signal.throwIfAborted();
  signal.addEventListener("abort", stop);
  try {
    await side.prompt(prompt, { expandPromptTemplates: false });
  } finally {
    signal.removeEventListener("abort", stop);
  }
}

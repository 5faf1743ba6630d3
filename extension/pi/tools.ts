/** PreToolUse before each call, and PostToolUse or PostToolUseFailure after it. */

import type {
  ToolCallEventResult,
  ToolResultEvent,
  ToolResultEventResult,
} from "@earendil-works/pi-coding-agent";
import { type CheckedFile, refuseFile } from "../core/files.ts";
import { type CallEvent, guardCall, isUnhooked, UNFILTERED } from "../core/guard.ts";
import { contentOf, type Input, isRecord, replaceFields, textOf } from "../core/values.ts";
import { type Invoked, skillRead } from "./commands.ts";
import type { Binding, Session } from "./session.ts";
import { prepareShell } from "./shell.ts";

type ResultEvent = CallEvent &
  Pick<ToolResultEvent, "content" | "isError" | "structuredContent" | "parentToolCallId"> & {
    details?: unknown;
  };

/** Each input as hookrig left it. An extension that loads later can still change that object. */
const judged = new WeakMap<Input, string>();

export function bindTools({ pi, session }: Binding): void {
  // If this handler throws, pi blocks the call.
  pi.on("tool_call", (event, ctx) => checkCall(session(ctx), event as CallEvent));
  pi.on("tool_result", (event, ctx) => reportResult(session(ctx), event));
}

/** Where no hook concerns the call, it returns no promise to wait for. */
function checkCall(session: Session, event: CallEvent) {
  session.toolCalls++;
  if (!isUnhooked(session, event.toolName)) return askEngine(session, event);
  if (event.toolName === "bash") prepareShell(session, event.input);
  return undefined;
}

async function askEngine(
  session: Session,
  event: CallEvent,
): Promise<ToolCallEventResult | undefined> {
  const { toolCallId: id, toolName, input } = event;
  const call = session.describeCall(id, toolName, { ...input });
  const request = { type: "toolCall" as const, call, ahead: [], isWrapped: false, saved: null };
  const outcome = await guardCall(session, request, session.signal);
  if (outcome.type === "block") return { block: true, reason: outcome.reason };
  if (outcome.type === "proceed") {
    if (outcome.input) {
      replaceFields(input, outcome.input);
      call.input = outcome.input;
    }
    if (outcome.wantsResult)
      session.allowed.set(id, { ...outcome, call, startedAt: performance.now() });
  }
  if (event.toolName === "bash") prepareShell(session, event.input);
  judged.set(input, JSON.stringify(input));
  return undefined;
}

function reportResult(session: Session, event: ResultEvent) {
  const seen = judged.get(event.input);
  if (seen !== undefined && !session.toldOfLateChange && seen !== JSON.stringify(event.input)) {
    session.toldOfLateChange = true;
    session.warn(
      `another extension changed a ${event.toolName} call after your hooks and rules had judged it. Have pi load that extension before hookrig, or switch it off with \`pi config\`.`,
    );
  }
  const skill = event.toolName === "read" && !event.isError && skillRead(session, event.input);
  if (skill) return showSkill(session, skill, event);
  return session.allowed.has(event.toolCallId) ? showResult(session, event) : undefined;
}

/** Starts a skill's hooks, and gives the model its text with everything filled in. */
async function showSkill(session: Session, skill: Invoked, event: ResultEvent) {
  const { toolCallId: id, input } = event;
  await session.loadSkill({ name: skill.command.name, file: skill.file });
  // A look at some lines of the file is no new use of the skill, and runs no shell line again.
  if (Number(input.offset) > 1) return showResult(session, event);
  const expansion = await session.expand({ id, ...skill, body: null, byModel: true });
  if (expansion.type === "block") return { content: contentOf(expansion.reason), isError: true };
  if (expansion.type === "unknown" || !expansion.isChanged) return showResult(session, event);
  // A model that is asked to change the skill must not write this text back.
  const text = `${expansion.text}\n\n[This is the skill filled in. To change its file, first see it with cat.]`;
  const filled = { content: contentOf(text), structuredContent: text };
  return (await showResult(session, { ...event, ...filled })) ?? filled;
}

async function showResult(
  session: Session,
  { toolCallId: id, content, details, isError, structuredContent, parentToolCallId }: ResultEvent,
): Promise<ToolResultEventResult | undefined> {
  const allowed = session.allowed.get(id);
  if (!allowed) return undefined;
  session.allowed.delete(id);
  // A script gets more of a command's output than the model does, so hooks must see that much.
  const whole = parentToolCallId && !isError && isRecord(structuredContent) && structuredContent;
  const output = whole && whole.truncated !== undefined ? whole.output : undefined;
  const file = !parentToolCallId && isRecord(details) ? details.fullOutputPath : undefined;
  const result = {
    content: typeof output === "string" ? contentOf(output) : content,
    details: null,
    isError,
    interrupted: isError && session.ctx.signal?.aborted === true,
    durationMs: Math.round(performance.now() - allowed.startedAt),
    fullOutput: typeof file === "string" ? file : undefined,
  };
  const { call, saved } = allowed;
  const sent = await session.send({ type: "toolResult", call, result, saved });
  if (!sent && allowed.filtersResult) return UNFILTERED;
  const replaced = sent?.reply.content as ResultEvent["content"] | null | undefined;
  if (!replaced) return undefined;
  return { content: replaced, structuredContent: restructured(structuredContent, replaced) };
}

/** A `codemode` script reads this in place of the content, so a hook's change must reach it too. */
function restructured(
  old: ResultEvent["structuredContent"],
  content: ResultEvent["content"],
): ResultEvent["structuredContent"] {
  if (typeof old === "string") return textOf(content);
  if (!isRecord(old)) return undefined;
  if ("exit_code" in old) return { ...old, output: textOf(content) };
  const blocks = content.map((block) => ({ ...block }));
  return "content" in old ? { content: blocks, isError: old.isError === true } : undefined;
}

/** Treats a file from the command line as a `read` call that gave `content`. */
export async function checkFile(
  session: Session,
  path: string,
  content: string,
): Promise<CheckedFile> {
  const call = { toolCallId: `mention-${crypto.randomUUID()}`, toolName: "read", input: { path } };
  const verdict = await askEngine(session, call);
  if (verdict || call.input.path !== path) return refuseFile(session, path, verdict?.reason);
  const replaced = await showResult(session, {
    ...call,
    content: contentOf(content),
    isError: false,
  });
  return { text: replaced ? textOf(replaced.content) : content, isRefused: false };
}

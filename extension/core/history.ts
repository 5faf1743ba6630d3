/** The history of pi and of its fork OMP, as the entries from which the engine writes a transcript. */

import type { History } from "./transcript.ts";
import { type Input, isRecord, textOf } from "./values.ts";
import type { BatchCall, Call, Command, ContextUsage, Entry, EntryBody, Usage } from "./wire.ts";

/** The fields of a session's entry that a transcript needs. Each type of entry has only some. */
export interface SessionEntry {
  type: string;
  id: string;
  parentId: string | null;
  timestamp: string;
  summary?: string;
  customType?: string;
  data?: unknown;
  content?: unknown;
  message?: {
    role: string;
    content?: unknown;
    toolCallId?: string;
    toolName?: string;
    isError?: boolean;
    model?: string;
    stopReason?: string;
    usage?: Partial<Usage>;
  };
}

interface SessionTree {
  getLeafId(): string | null;
  getLeafEntry(): SessionEntry | undefined;
  getEntry(id: string): SessionEntry | undefined;
}

/** The `customType` of the entries that record a typed command. Its number is the format's version. */
const COMMAND_TYPE = "hookrig-command-1";

export type DescribeCall = (id: string, name: string, input: Input) => Call;

export function historyOf(tree: SessionTree, describeCall: DescribeCall): History {
  return {
    lastId: () => tree.getLeafId(),
    since(known) {
      const entries: SessionEntry[] = [];
      let entry = tree.getLeafEntry();
      while (entry && entry.id !== known && entry.type !== "reset_boundary") {
        entries.push(entry);
        entry = entry.parentId ? tree.getEntry(entry.parentId) : undefined;
      }
      return {
        entries: describeEntries(entries.reverse(), describeCall),
        fromStart: entry?.id !== known,
      };
    },
  };
}

export function* describeEntries(
  entries: SessionEntry[],
  describeCall: DescribeCall,
): Generator<Entry> {
  for (const entry of entries) {
    const body = bodyOf(entry, describeCall);
    if (body) yield { id: entry.id, timestamp: entry.timestamp, body };
  }
}

/** The tool calls in the content of an assistant's message. */
function callsIn(content: unknown, describeCall: DescribeCall): Call[] {
  return (Array.isArray(content) ? content.filter(isRecord) : []).flatMap((block) =>
    block.type === "toolCall" && isRecord(block.arguments)
      ? describeCall(String(block.id), String(block.name), block.arguments)
      : [],
  );
}

type ResultMessage = { toolCallId: string; content: unknown };

/** The calls of a step, each with the text of its result, for PostToolBatch. */
export function batchOf(content: unknown, results: ResultMessage[], describeCall: DescribeCall) {
  return callsIn(content, describeCall).map((call): BatchCall => {
    const result = results.find(({ toolCallId }) => toolCallId === call.id);
    return { call, text: textOf(result?.content) };
  });
}

/** The agent keeps only a command's expansion, so the command gets an entry that no model reads. */
export function recordCommand(
  agent: { appendEntry(customType: string, data: unknown): void },
  tree: SessionTree,
  { name, args }: Pick<Command, "name" | "args">,
): void {
  const last = tree.getLeafEntry();
  const data = last?.customType === COMMAND_TYPE && isRecord(last.data) ? last.data : undefined;
  // A converted extension beside this one may have recorded it already.
  if (data?.name !== name || data.args !== args) agent.appendEntry(COMMAND_TYPE, { name, args });
}

/** `prices` are the present model's, for a million tokens. */
export function contextUsageOf(
  branch: SessionEntry[],
  prices: { cacheWrite: number } | undefined,
): ContextUsage | undefined {
  const last = branch.findLast(
    ({ message }) => message?.role === "assistant" && tokensOf(message) > 0,
  );
  if (!last?.message) return undefined;
  return {
    secondsSinceAnswer: count((Date.now() - Date.parse(last.timestamp)) / 1000),
    tokens: tokensOf(last.message),
    cacheWritePrice: prices?.cacheWrite || null,
  };
}

function tokensOf({ usage = {} }: { usage?: Partial<Usage> }): number {
  return (
    count(usage.input) + count(usage.output) + count(usage.cacheRead) + count(usage.cacheWrite)
  );
}

function count(amount: number | undefined): number {
  return Math.max(0, Math.round(amount || 0));
}

function bodyOf(entry: SessionEntry, describeCall: DescribeCall): EntryBody | undefined {
  if (entry.type === "compaction") return { compaction: { summary: entry.summary ?? "" } };
  if (entry.type === "custom_message") return { meta: { text: textOf(entry.content) } };
  if (entry.customType === COMMAND_TYPE && isRecord(entry.data))
    return { command: { name: String(entry.data.name), args: String(entry.data.args) } };
  const { message } = entry;
  if (entry.type !== "message" || !message) return undefined;
  const text = textOf(message.content);
  switch (message.role) {
    case "user":
      return { prompt: { text } };
    case "developer":
      return { meta: { text } };
    case "toolResult": {
      const { toolCallId: callId = "", toolName: tool = "", isError } = message;
      return { toolResult: { callId, tool, text, isError: isError === true } };
    }
    case "assistant": {
      const usage = {
        input: count(message.usage?.input),
        output: count(message.usage?.output),
        cacheRead: count(message.usage?.cacheRead),
        cacheWrite: count(message.usage?.cacheWrite),
      };
      const { model = "", stopReason = "" } = message;
      const calls = callsIn(message.content, describeCall);
      return { assistant: { text, calls, model, stopReason, usage } };
    }
    default:
      return undefined;
  }
}

/**
 * PostToolBatch, and context that turns up too late for OMP's own channels.
 *
 * The `context` event is the only one that OMP awaits between a step's results and its next
 * request. What a handler adds there lasts for that request alone, so each insert is recorded and
 * put back in the same place every time. OMP copies the whole history for the event, so the
 * handler is not registered until it is needed.
 */

import type { ContextEvent, ContextEventResult } from "@oh-my-pi/pi-coding-agent";
import { batchOf } from "../core/history.ts";
import { CONTEXT_TYPE } from "../core/outbox.ts";
import { isRecord, textOf } from "../core/values.ts";
import type { Binding } from "./binding.ts";
import { describeCall } from "./calls.ts";
import { abortUnlessGated } from "./internals/live.ts";
import { addLongHandler } from "./internals/long-handlers.ts";
import type { Session } from "./session.ts";

type Message = ContextEvent["messages"][number];

/** The `customType` of the session entries that record inserts. Its number is the format's version. */
const RECORD_TYPE = "hookrig-insert-1";

interface State {
  /** Content by the message that it follows. */
  inserts: Map<string, string>;
  lastStep: string | undefined;
  since: number;
}

export function bindInserts(binding: Binding): void {
  const { pi } = binding;
  const states = new WeakMap<Session, State>();
  let isWatching = false;

  const stateOf = (session: Session): State => {
    const state = states.get(session) ?? {
      inserts: recorded(session),
      lastStep: undefined,
      since: Date.now(),
    };
    states.set(session, state);
    return state;
  };
  binding.watchRequests = () => {
    if (isWatching) return;
    isWatching = true;
    addLongHandler<ContextEvent, Message[] | undefined, ContextEventResult>({
      register: (handler) => pi.on("context", handler),
      renewsEvent: true,
      begin: ({ messages }, ctx) =>
        prepare(binding.session(ctx), stateOf(binding.session(ctx)), messages),
      finish: (messages) => messages && { messages },
    });
  };
  pi.on("before_agent_start", (_event, ctx) => {
    if (stateOf(binding.session(ctx)).inserts.size > 0) binding.watchRequests();
  });
}

function recorded({ ctx, bridge }: Session): Map<string, string> {
  const inserts = new Map<string, string>();
  for (const entry of ctx.sessionManager.getBranch()) {
    if (entry.type === "custom" && entry.customType === RECORD_TYPE && isRecord(entry.data)) {
      // A converted extension beside this one puts its own back.
      if (entry.data.owner !== bridge.options.command) continue;
      inserts.set(String(entry.data.after), String(entry.data.content));
    }
  }
  return inserts;
}

async function prepare(
  session: Session,
  state: State,
  messages: Message[],
): Promise<Message[] | undefined> {
  await session.afterCompaction;
  const stepAt = messages.findLastIndex(({ role }) => role === "assistant");
  const [step, ...later] = stepAt < 0 ? [undefined, ...messages] : messages.slice(stepAt);
  for (const message of later) {
    if (message?.role === "user") session.outbox.release(textOf(message.content));
  }
  if (
    step?.role === "assistant" &&
    step.timestamp >= state.since &&
    anchor(step) !== state.lastStep
  ) {
    state.lastStep = anchor(step);
    const results = later.filter((message) => message?.role === "toolResult");
    const calls = batchOf(step.content, results, describeCall);
    if (calls.length > 0 && !session.mustEndTurn && session.wants("PostToolBatch"))
      await session.send({ type: "toolBatch", calls });
    if (session.mustEndTurn) abortUnlessGated(session);
  }

  const last = messages.at(-1);
  const waiting = last && session.outbox.take();
  if (waiting) {
    const after = anchor(last);
    const content = [state.inserts.get(after), waiting.content].filter(Boolean).join("\n");
    state.inserts.set(after, content);
    session.pi.appendEntry(RECORD_TYPE, { owner: session.bridge.options.command, after, content });
  }
  if (state.inserts.size === 0) return undefined;
  return messages.flatMap((message): Message[] => {
    const content = state.inserts.get(anchor(message));
    if (content === undefined) return [message];
    return [
      message,
      {
        role: "custom",
        customType: CONTEXT_TYPE,
        content,
        display: false,
        timestamp: message.timestamp,
      },
    ];
  });
}

/** Names a message in a way that survives a resume. */
function anchor(message: Message): string {
  if (message.role === "custom")
    return `custom ${Bun.hash(textOf(message.content))} ${message.timestamp}`;
  return `${message.role} ${message.role === "toolResult" ? message.toolCallId : ""} ${message.timestamp}`;
}

/**
 * UserPromptSubmit and UserPromptExpansion, and the context that travels with a prompt.
 *
 * Prompts are checked where they enter OMP's session. Its events would not do: `input` exists only
 * in the TUI, and `before_agent_start` sees expanded text, cannot tell a user's prompt from a
 * continuation, and cannot remove one from the queue.
 */

import type {
  AgentSession,
  BeforeAgentStartEvent,
  BeforeAgentStartEventResult,
} from "@oh-my-pi/pi-coding-agent";
import { recordCommand } from "../../core/history.ts";
import type { Binding } from "../binding.ts";
import { ensureStarted } from "../lifecycle.ts";
import type { Session } from "../session.ts";
import { editorOf } from "./editor.ts";
import {
  interceptExpansion,
  isUsers,
  isUsersPrompt,
  resolveTyped,
  type Typed,
  typedSkill,
} from "./expansion.ts";
import { addLongHandler } from "./long-handlers.ts";

interface Prompt extends Partial<Typed> {
  text: string;
  /** It waits in OMP's queue until the turn has room for it. */
  isQueued: boolean;
}

export function bindPrompts(binding: Binding): void {
  addLongHandler<BeforeAgentStartEvent, Session, BeforeAgentStartEventResult>({
    register: (handler) => binding.pi.on("before_agent_start", handler),
    renewsEvent: true,
    begin: ({ prompt }, ctx) => prepareTurn(binding.session(ctx), prompt),
    finish: (session) => {
      const message = session.outbox.take();
      return message && { message };
    },
  });
  binding.onLive((live) => {
    if (binding.current?.agent) return;
    interceptExpansion(live, () => binding.current);
    interceptPrompts(binding, live);
  });
}

async function prepareTurn(session: Session, text: string): Promise<Session> {
  // OMP prompts a subagent again until it yields, which must not undo a hook's end of its turn.
  if (!session.agent) session.mustEndTurn = false;
  session.hasYielded = false;
  await ensureStarted(session);
  const isContinuation = text === session.lastBlockReason;
  if (!session.live && !session.agent && !isContinuation) {
    if (!(await checkPrompt(session, { text, isQueued: false }))) session.ctx.abort();
  }
  session.outbox.release(text);
  if (session.workspace?.events.has("PostToolBatch")) session.screen.watchRequests();
  return session;
}

/** Whether the prompt may go ahead. */
async function checkPrompt(
  session: Session,
  { text, command, skillFile, isQueued }: Prompt,
): Promise<boolean> {
  const { signal } = session;
  await ensureStarted(session);
  await session.reportChanges();
  // Passes on changed settings. If the engine is broken, the event below says so.
  await session.open(signal).catch(() => {});
  session.promptId = crypto.randomUUID();
  if (session.wants("UserPromptSubmit") || (command && session.wants("UserPromptExpansion"))) {
    const sent = await session.send({ type: "prompt", text, command: command ?? null }, signal);
    if (sent?.reply.type === "block") {
      if (session.ctx.isIdle() && sent.effects.context.length > 0) {
        session.storeContext();
        // OMP saves no session before its first answer.
        await session.live?.sessionManager.ensureOnDisk().catch(() => {});
      }
      return false;
    }
    if (sent && isQueued) session.outbox.hold(text, sent.effects.context);
    // OMP 18.1 has no event for a prompt that leaves the queue.
    if (isQueued && !session.live?.agent.prepareQueuedMessages) session.screen.watchRequests();
  }
  if (command && session.workspace?.events.size)
    recordCommand(session.pi, session.ctx.sessionManager, command);
  if (command) await session.loadSkill({ name: command.name, file: skillFile ?? null });
  return !signal.aborted;
}

function interceptPrompts(binding: Binding, live: AgentSession): void {
  let queue: Promise<unknown> = Promise.resolve();
  let lastAdmitted: string | undefined;
  let heldTitle: Parameters<AgentSession["maybeStartTitleGeneration"]> | undefined;
  const startTitle = live.maybeStartTitleGeneration?.bind(live);

  /** Checks prompts one after another, so that they keep their order. */
  const admits = (describe: () => Prompt): Promise<boolean> => {
    const turn = queue.then(async () => {
      const [session, prompt] = [binding.current, describe()];
      const admitted = !session || (await checkPrompt(session, prompt));
      if (admitted) lastAdmitted = prompt.text;
      if (admitted && heldTitle?.[0] === prompt.text) startTitle?.(...heldTitle);
      return admitted;
    });
    queue = turn.catch(() => {});
    return turn;
  };

  // The TUI sends a prompt off for a title before it submits it, which would leak a blocked one.
  live.maybeStartTitleGeneration = (...args) => {
    const willBeChecked =
      binding.current?.wants("UserPromptSubmit") && !lastAdmitted?.startsWith("/skill:");
    heldTitle = willBeChecked ? args : undefined;
    if (!willBeChecked) startTitle?.(...args);
  };

  const prompt = live.prompt.bind(live);
  live.prompt = async (text, options) => {
    if (!isUsersPrompt(live, text, options)) return prompt(text, options);
    await sendInitialMessage(binding.current, live);
    const typed = resolveTyped(live, text, options);
    const isAdmitted = await admits(() => ({ text, ...typed, isQueued: live.isStreaming }));
    return isAdmitted && prompt(text, options);
  };

  for (const name of ["steer", "followUp"] as const) {
    const enqueue = live[name].bind(live);
    live[name] = async (text, images, options) => {
      if (!isUsers(options) || (await admits(() => ({ text, isQueued: true }))))
        await enqueue(text, images, options);
    };
  }

  const promptCustomMessage = live.promptCustomMessage.bind(live);
  live.promptCustomMessage = async (message, options) => {
    const typed = typedSkill(live, message);
    if (!typed || (await admits(() => ({ ...typed, isQueued: live.isStreaming }))))
      return promptCustomMessage(message, options);
    if (binding.current && !live.isStreaming) editorOf(binding.current)?.endPrompt();
    return false;
  };
}

/** As in Claude Code, `initialUserMessage` is the first turn of a run that has no user. */
async function sendInitialMessage(session: Session | undefined, live: AgentSession): Promise<void> {
  if (!session || session.ctx.hasUI) return;
  await ensureStarted(session);
  const text = session.initialMessage;
  session.initialMessage = undefined;
  if (text) await live.prompt(text, { expandPromptTemplates: false });
}

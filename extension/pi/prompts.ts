/** UserPromptSubmit and UserPromptExpansion, and the context that goes with a prompt. */

import type { InputEvent, InputEventResult } from "@earendil-works/pi-coding-agent";
import { matchesKey } from "@earendil-works/pi-tui";
import { checkFileArguments, holdsFileArguments } from "../core/files.ts";
import { recordCommand } from "../core/history.ts";
import { Panel } from "../core/terminal/panel.ts";
import { expandTyped, typedCommand } from "./commands.ts";
import { ensureStarted } from "./lifecycle.ts";
import { promptAndWait } from "./live.ts";
import type { Binding, Session } from "./session.ts";
import { checkFile } from "./tools.ts";

const HANDLED = { action: "handled" } as const;

export function bindPrompts(binding: Binding): void {
  const { pi } = binding;
  let earlier: Promise<unknown> = Promise.resolve();
  pi.on("input", async (event, ctx) => {
    const session = binding.session(ctx);
    if (!ctx.hasUI) await sendInitialMessage(session);
    // Prompts reach the model in the order in which they were typed, however slow their hooks are.
    const screened = earlier.then(() => screenUntilEscape(session, event));
    earlier = screened.catch(() => {});
    return screened;
  });

  const reported = new WeakSet<Session>();
  pi.on("before_agent_start", async (event, ctx) => {
    const session = binding.session(ctx);
    await ensureStarted(session);
    if (!reported.has(session) && session.wants("InstructionsLoaded")) {
      const files = event.systemPromptOptions.contextFiles.map(({ path }) => path);
      await session.send({ type: "instructionsLoaded", files, reason: "session_start" });
    }
    reported.add(session);
    if (event.messageType === "user") session.outbox.release(event.prompt);
    return { message: session.outbox.take() };
  });
}

async function sendInitialMessage(session: Session): Promise<void> {
  await ensureStarted(session);
  const text = session.initialMessage;
  session.initialMessage = undefined;
  if (text) await promptAndWait(session.ctx, text);
}

/** No turn has begun while a prompt's hooks run, so pi itself does nothing about Escape. */
async function screenUntilEscape(session: Session, event: InputEvent) {
  const { ui, mode } = session.ctx;
  if (mode !== "tui") return screen(session, event);
  const stopListening = ui.onTerminalInput((data) => {
    if (!session.isAsking && !Panel.isAnyOpen && matchesKey(data, "escape")) session.interrupt();
    return undefined;
  });
  const { signal } = session;
  const result = await screen(session, event).finally(stopListening);
  if (signal.aborted && session.bridge.sessions.has(session))
    ui.setEditorText([event.text, ui.getEditorText()].filter(Boolean).join("\n\n"));
  return result;
}

async function screen(session: Session, event: InputEvent): Promise<InputEventResult | undefined> {
  const [{ text, streamingBehavior }, { signal }] = [event, session];
  await ensureStarted(session);
  // If the engine is broken, the prompt's event says so.
  await session.open(signal).catch(() => {});
  await session.reportChanges();
  session.promptId = crypto.randomUUID();
  const typed = typedCommand(session, text);
  if (session.wants("UserPromptSubmit") || (typed && session.wants("UserPromptExpansion"))) {
    const command = typed?.command ?? null;
    const sent = await session.send({ type: "prompt", text, command }, signal);
    if (sent?.reply.type === "block") {
      if (session.ctx.isIdle() && sent.effects.context.length > 0) session.sendContext(false);
      return HANDLED;
    }
    if (sent && streamingBehavior === "followUp") session.outbox.hold(text, sent.effects.context);
  }
  if (signal.aborted) return HANDLED;
  if (typed) {
    const expanded = await expandTyped(session, typed, signal);
    if (expanded === undefined) return HANDLED;
    if (session.workspace?.events.size)
      recordCommand(session.pi, session.ctx.sessionManager, typed.command);
    return { action: "transform", text: expanded };
  }
  if (!holdsFileArguments(text)) return undefined;

  const checked = await checkFileArguments(text, (...file) => checkFile(session, ...file));
  const images = checked.isRefused ? [] : event.images;
  return signal.aborted ? HANDLED : { action: "transform", text: checked.text, images };
}

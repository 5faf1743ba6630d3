/**
 * Puts the files that a prompt mentions with `@` to Read hooks.
 *
 * OMP reads them with no tool call, also in the task that a model writes for a subagent. They are
 * judged just before the prompt reaches the agent, so a refused file stays out of the session too.
 */

import { checkFileArguments, holdsFileArguments, refuseFile } from "../../core/files.ts";
import { contentOf, textOf } from "../../core/values.ts";
import type { Binding } from "../binding.ts";
import type { Session } from "../session.ts";
import { checkCall, forgetCall, reportResult } from "../tools.ts";
import type { Message } from "./live.ts";

type UserMessage = Extract<Message, { role: "user" }>;

export function bindMentions(binding: Binding): void {
  binding.onLive((live) => {
    const agent: { prompt(input: Message[], ...rest: unknown[]): Promise<void> } = live.agent;
    const prompt = agent.prompt.bind(agent);
    agent.prompt = (input, ...rest) => {
      const session = binding.current;
      const hasHooks = session?.wants("PreToolUse") || session?.wants("PostToolUse");
      if (!session || !hasHooks || !Array.isArray(input) || !input.some(holdsFiles))
        return prompt(input, ...rest);
      const { signal } = session;
      return checkFiles(session, input).then((messages) =>
        signal.aborted ? undefined : prompt(messages, ...rest),
      );
    };
  });
}

function holdsFiles(message: Message): boolean {
  if (message.role !== "user") return message.role === "fileMention";
  return holdsFileArguments(textOf(message.content));
}

async function checkFiles(session: Session, messages: Message[]): Promise<Message[]> {
  for (const message of messages.filter(holdsFiles)) {
    if (message.role === "user") await checkArguments(session, message);
    for (const file of message.role === "fileMention" ? message.files : []) {
      const { text, isRefused } = await checkFile(session, file.path, file.content);
      file.content = text;
      if (isRefused) file.image = undefined;
    }
  }
  const context = session.outbox.take();
  return context ? [...messages, { role: "custom", timestamp: Date.now(), ...context }] : messages;
}

async function checkArguments(session: Session, message: UserMessage): Promise<void> {
  const check = (path: string, content: string) => checkFile(session, path, content);
  const { text, isRefused } = await checkFileArguments(textOf(message.content), check);
  const blocks = Array.isArray(message.content) && !isRefused ? message.content : [];
  message.content = [...contentOf(text), ...blocks.filter(({ type }) => type === "image")];
}

/** Treats the file as a `read` call that gave `content`. Returns what the model gets in its place. */
async function checkFile(session: Session, path: string, content: string) {
  const call = { toolCallId: `mention-${crypto.randomUUID()}`, toolName: "read", input: { path } };
  try {
    const result = await checkCall(session, call);
    if (result) return refuseFile(session, path, result.reason);
    const replaced = await reportResult(session, {
      ...call,
      content: contentOf(content),
      details: { displayContent: { lineNumbers: [content.split("\n").length] } },
      isError: false,
    });
    return { text: replaced?.content ? textOf(replaced.content) : content, isRefused: false };
  } finally {
    forgetCall(session, call.toolCallId);
  }
}

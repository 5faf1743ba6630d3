/** Has the engine fill in a Claude Code command or skill, in place of OMP's own expansion. */

import type { AgentSession } from "@oh-my-pi/pi-coding-agent";
import { contentOf, isRecord } from "../../core/values.ts";
import type { Command, Expansion } from "../../core/wire.ts";
import type { Session } from "../session.ts";
import { editorOf } from "./editor.ts";

const COMMAND = /^\/(\S+)\s*([\s\S]*)$/;
/** Shared by all copies of hookrig in the process, such as those of converted extensions. */
const EXPANDERS = Symbol.for("hookrig.expanders");

/** A typed `/name`, and what it stands for. */
export interface Typed {
  command: Command;
  skillFile?: string;
  /** The text of a command that is in Claude Code's format. */
  body?: string;
}

type Expander = (typed: Typed) => Promise<Expansion>;

type PromptOptions = NonNullable<Parameters<AgentSession["prompt"]>[1]>;
type CustomMessage = Parameters<AgentSession["promptCustomMessage"]>[0];

export function isUsers(options?: Pick<PromptOptions, "synthetic" | "attribution">): boolean {
  return !options?.synthetic && options?.attribution !== "agent";
}

/** Like `/compact`, an extension's command does not count as a prompt. */
export function isUsersPrompt(live: AgentSession, text: string, options?: PromptOptions): boolean {
  const name = options?.expandPromptTemplates === false ? undefined : COMMAND.exec(text)?.[1];
  return isUsers(options) && !(name && live.extensionRunner?.getCommand(name));
}

/** What a prompt invokes. Claude Code's names for skills and for a plugin's commands count too. */
export function resolveTyped(
  live: AgentSession,
  text: string,
  options?: PromptOptions,
): Typed | undefined {
  const [, name, args = ""] = COMMAND.exec(text) ?? [];
  if (!name || options?.expandPromptTemplates === false) return undefined;
  if (live.mcpPromptCommands.some(({ command }) => command.name === name))
    return { command: { name, args, origin: "mcp" } };
  const custom = live.customCommands.find(({ command }) => command.name === name);
  const exact = live.slashCommands.find((other) => other.name === name);
  const own = custom ?? (exact ? undefined : live.promptTemplates.find((it) => it.name === name));
  if (own) return { command: { name, args, origin: originOf(own.source) } };

  const [bare, prefix] = name.split(":").reverse();
  const skill = live.skills.find(
    (it) => it.name === bare && (!prefix || prefix === "skill" || originOf(it.source) === "plugin"),
  );
  if (skill && !exact) {
    const command = { name: skill.name, args, origin: originOf(skill.source) };
    return { command, skillFile: skill.filePath };
  }
  const ofPlugins = live.slashCommands.filter(
    (it) => it.name.endsWith(`:${name}`) && originOf(it.source) === "plugin",
  );
  const known = exact ?? (ofPlugins.length === 1 ? ofPlugins[0] : undefined);
  if (!known) return undefined;
  const command = { name: known.name, args, origin: originOf(known.source) };
  return /claude/i.test(known.source) ? { command, body: known.content } : { command };
}

/** The skill and the typed text, if this is the message that OMP builds for a user's `/skill:name`. */
export function typedSkill(
  live: AgentSession,
  { customType, attribution, details }: CustomMessage,
) {
  if (customType !== "skill-prompt" || attribution !== "user" || !isRecord(details))
    return undefined;
  const [name, args] = [String(details.name), String(details.args ?? "")];
  const skillFile = String(details.path);
  const origin = originOf(live.skills.find(({ filePath }) => filePath === skillFile)?.source);
  const text =
    typeof details.prompt === "string" ? details.prompt : `/skill:${name} ${args}`.trimEnd();
  return { text, command: { name, args, origin }, skillFile };
}

/** From OMP's label for a source, such as `via Claude Code Project`. */
function originOf(label = ""): string {
  if (/marketplace|plugin/i.test(label)) return "plugin";
  return /project|user/i.exec(label)?.[0].toLowerCase() ?? "builtin";
}

/**
 * Call this before prompts are intercepted for their hooks. Only the first copy of hookrig wraps
 * the session, so that the hooks of every copy see the typed text before any shell line runs.
 */
export function interceptExpansion(live: AgentSession, current: () => Session | undefined): void {
  const shared: Expander[] | undefined = Reflect.get(live, EXPANDERS);
  const expanders = shared ?? [];
  expanders.push(async ({ command, skillFile = null, body = null }) => {
    const invocation = { id: crypto.randomUUID(), command, file: skillFile, body, byModel: false };
    return (await current()?.expand(invocation)) ?? { type: "unknown" };
  });
  if (shared) return;
  Reflect.set(live, EXPANDERS, expanders);

  const expand = async (typed: Typed): Promise<Expansion> => {
    if (typed.skillFile === undefined && typed.body === undefined) return { type: "unknown" };
    for (const expander of expanders) {
      const expansion = await expander(typed);
      if (expansion.type !== "unknown") return expansion;
    }
    return { type: "unknown" };
  };

  const prompt = live.prompt.bind(live);
  live.prompt = async (text, options) => {
    const typed = isUsersPrompt(live, text, options) && resolveTyped(live, text, options);
    if (!typed) return prompt(text, options);
    const expansion = await expand(typed);
    if (expansion.type === "unknown") return prompt(text, options);
    if (expansion.type === "block") return false;
    return prompt(expansion.text, { ...options, expandPromptTemplates: false });
  };

  const promptCustomMessage = live.promptCustomMessage.bind(live);
  live.promptCustomMessage = async (message, options) => {
    const typed = typedSkill(live, message);
    if (!typed) return promptCustomMessage(message, options);
    const expansion = await expand(typed);
    if (expansion.type === "block") {
      const session = current();
      if (session && !live.isStreaming) editorOf(session)?.endPrompt();
      return false;
    }
    if (expansion.type === "unknown" || !expansion.isChanged)
      return promptCustomMessage(message, options);
    const blocks = Array.isArray(message.content) ? message.content : [];
    const content = [...contentOf(expansion.text), ...blocks.filter(({ type }) => type !== "text")];
    return promptCustomMessage({ ...message, content }, options);
  };
}

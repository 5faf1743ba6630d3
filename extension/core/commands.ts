/** hookrig's slash commands. The engine answers them, and this shows the answer. */

import type { Options } from "./launch.ts";
import type { CoreSession } from "./session.ts";
import { showMenu } from "./terminal/menu.ts";
import type { Terminal } from "./terminal/terminal.ts";
import { describeError } from "./values.ts";

/** The session of a command, and where its answer goes. Only a terminal can show a menu. */
interface Caller {
  session: CoreSession;
  terminal: Terminal | undefined;
  report(text: string): void;
}

type Command<Context> = {
  description: string;
  handler(words: string, ctx: Context): Promise<void>;
};

/** A converted extension has only the command of its own name, since several can be loaded. */
export function registerCommands<Context>(
  agent: { registerCommand(name: string, command: Command<Context>): void },
  options: Options,
  callerOf: (ctx: Context, command: string) => Caller | Promise<Caller>,
): void {
  agent.registerCommand(options.command, {
    description: "Show which Claude Code hooks run here, and why the others do not",
    handler: async (words, ctx) => runReport(await callerOf(ctx, options.command), words),
  });
  if (options.arguments.includes("--converted")) return;
  agent.registerCommand("hooks", {
    description: "List Claude Code hooks, switch them off and on, and approve those that wait",
    handler: async (words, ctx) => runHooks(await callerOf(ctx, "hooks"), words),
  });
}

async function runReport(caller: Caller, words: string) {
  const [first, ...rest] = words.trim().split(/\s+/);
  if (first === "hooks") return runHooks(caller, rest.join(" "));
  // If the engine is broken, the command below says so.
  await caller.session.open().catch(() => {});
  const sent = await caller.session.send({ type: "slashCommand", words });
  if (sent?.reply) caller.report(sent.reply);
}

async function runHooks({ session, terminal, report }: Caller, words: string) {
  await session.open().catch(() => {});
  const send = async (words: string) =>
    (await session.send({ type: "hooksCommand", words }))?.reply;
  const menu = await send(words);
  if (!menu) return;
  if (!terminal || words.trim() !== "" || menu.items.length === 0) return report(menu.text);
  const outcomes: string[] = [];
  // An agent may hold back the next prompt until a command ends, so this one ends before its menu.
  showMenu(terminal, menu, async (action) => {
    const after = await send(action);
    if (after?.outcome) outcomes.push(after.outcome);
    return after;
  })
    .then(() => outcomes.length > 0 && report(outcomes.join("\n")))
    .catch((error: unknown) => session.warn(`the menu has closed: ${describeError(error)}.`));
}

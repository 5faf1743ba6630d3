/** The entry point that pi loads. pi runs the factory again for each session, and at `/reload`. */

import { basename, dirname } from "node:path";
import type { ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent";
import { Bridge } from "../core/bridge.ts";
import type { Variables } from "../core/child.ts";
import { registerCommands } from "../core/commands.ts";
import { type Options, oncePerProcess, PACKAGE_FOLDER } from "../core/launch.ts";
import { spawnWithNode } from "../core/node-child.ts";
import { installedOptions } from "../core/options.ts";
import { describeError } from "../core/values.ts";
import { bindCompaction } from "./compaction.ts";
import { answerOwn } from "./host-requests.ts";
import { askJudge } from "./judge.ts";
import { bindLifecycle } from "./lifecycle.ts";
import { watchSessions } from "./live.ts";
import { callMcpTool } from "./mcp.ts";
import { bindPlugins } from "./plugins.ts";
import { bindPrompts } from "./prompts.ts";
import { type Binding, Session } from "./session.ts";
import { bindMessages, terminalOf } from "./terminal.ts";
import { bindTools } from "./tools.ts";
import { bindTurns } from "./turns.ts";

const PARTS = [
  bindTools,
  bindLifecycle,
  bindPrompts,
  bindTurns,
  bindCompaction,
  bindPlugins,
  bindMessages,
  bindCommands,
];

const options = optionsOfThisCopy();

/** pi imports this file afresh at `/reload`, and the engine and the session must outlast that. */
export default oncePerProcess(options, () => {
  watchSessions();
  // pi loads no project's `.env`, so its variables are the user's own.
  const environment = () => ({ ...process.env }) as Variables;
  const bridge = new Bridge<Session>(options, {
    spawn: spawnWithNode,
    environment,
    askJudge,
    callMcpTool,
    answerOwn,
  });

  return (pi: ExtensionAPI): void => {
    let current: Session | undefined;
    const session = (ctx: ExtensionContext) => {
      current ??= Session.open(bridge, pi, ctx);
      return current;
    };
    // An extension that throws here keeps print mode from starting.
    for (const bind of PARTS) {
      try {
        bind({ pi, session });
      } catch (error) {
        const text = `some hooks will not run in this version of pi: ${describeError(error)}`;
        pi.on("session_start", (_event, ctx) => session(ctx).warn(text));
      }
    }
  };
});

function bindCommands(binding: Binding): void {
  registerCommands<ExtensionContext>(binding.pi, options, (ctx) => {
    const session = binding.session(ctx);
    const terminal = ctx.mode === "tui" ? terminalOf(ctx) : undefined;
    return { session, terminal, report: (text) => session.displayReport(text) };
  });
}

/** The way to repair the engine depends on how this copy was installed. */
function optionsOfThisCopy(): Options {
  const [repair, remove] =
    basename(dirname(PACKAGE_FOLDER)) === "extensions"
      ? ["Run `hookrig install pi`", "run `hookrig uninstall pi`"]
      : ["Repeat its `pi install`", "take it out with `pi remove`"];
  const remedy = `${repair} and restart pi, or ${remove} to work without hooks`;
  return installedOptions(["--host", "pi"], remedy);
}

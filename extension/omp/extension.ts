/** Binds hookrig to each of OMP's sessions. OMP runs the factory again for every subagent. */

import type { ExtensionAPI, ExtensionContext, ExtensionFactory } from "@oh-my-pi/pi-coding-agent";
import { Bridge } from "../core/bridge.ts";
import { registerCommands } from "../core/commands.ts";
import { type Options, oncePerProcess } from "../core/launch.ts";
import { describeError } from "../core/values.ts";
import { bindAgentModel } from "./agent-model.ts";
import { Binding } from "./binding.ts";
import { spawnWithBun } from "./bun-child.ts";
import { bindCompaction } from "./compaction.ts";
import { displayReport } from "./display.ts";
import { answerOwn } from "./host-requests.ts";
import { bindInserts } from "./inserts.ts";
import { probeImports } from "./internals/abilities.ts";
import { bindApprovals } from "./internals/approvals.ts";
import { editorOf } from "./internals/editor.ts";
import { bindEditor } from "./internals/editor-permissions.ts";
import { launchEnvironment } from "./internals/environment.ts";
import { importOmpWith, type OmpModules } from "./internals/import-omp.ts";
import { bindIntents } from "./internals/intents.ts";
import { bindInterrupts } from "./internals/interrupts.ts";
import { askJudge } from "./internals/judge.ts";
import { callMcpTool } from "./internals/mcp.ts";
import { bindMentions } from "./internals/mentions.ts";
import { bindPrompts } from "./internals/prompts.ts";
import { bindRestrictedSessions } from "./internals/restricted.ts";
import { bindStopBesideJobs } from "./internals/stop-beside-jobs.ts";
import { terminalOf } from "./internals/terminal.ts";
import { bindLifecycle } from "./lifecycle.ts";
import { bindNotifications } from "./notifications.ts";
import { bridgeOptions } from "./options.ts";
import type { Session } from "./session.ts";
import { bindStop } from "./stop.ts";
import { bindSubagentModels } from "./subagent-models.ts";
import { bindTools } from "./tools.ts";

const PARTS = [
  bindAgentModel,
  bindTools,
  bindApprovals,
  bindLifecycle,
  bindInterrupts,
  bindIntents,
  bindSubagentModels,
  bindPrompts,
  bindStop,
  bindStopBesideJobs,
  bindCompaction,
  bindEditor,
  bindInserts,
  bindMentions,
  bindNotifications,
];

/**
 * OMP imports an extension afresh for an isolated subagent. That subagent must share its parent's
 * engine and sessions, so the factory from the first import serves the whole process.
 */
export function createExtension(modules: OmpModules, options = bridgeOptions()): ExtensionFactory {
  return oncePerProcess(options, () => createFactory(modules, options));
}

function createFactory(modules: OmpModules, options: Options): ExtensionFactory {
  importOmpWith(modules);
  const bridge = new Bridge<Session>(options, {
    spawn: spawnWithBun,
    environment: launchEnvironment,
    awaitUser: ({ visibleSession }) => editorOf(visibleSession)?.untilPrompted(),
    askJudge,
    callMcpTool,
    answerOwn,
  });
  const bindRestricted = (binding: Binding) => bindRestrictedSessions(binding, factory);
  const factory = (pi: ExtensionAPI) => {
    const binding = new Binding(pi, bridge);
    // OMP drops an extension that throws here, and its guards with it.
    for (const bind of [...PARTS, bindRestricted, bindCommands]) {
      try {
        bind(binding);
      } catch (error) {
        const text = `some hooks will not run in this version of OMP: ${describeError(error)}`;
        pi.on("session_start", (_event, ctx) => binding.session(ctx).warn(text));
      }
    }
  };
  return factory;
}

function bindCommands(binding: Binding): void {
  const { options } = binding.bridge;
  registerCommands<ExtensionContext>(binding.pi, options, async (ctx, command) => {
    const session = binding.session(ctx);
    if (command === options.command) await probeImports();
    const terminal = ctx.mode === "tui" ? await terminalOf(session.ctx) : undefined;
    return { session, terminal, report: (text) => displayReport(session, text) };
  });
}

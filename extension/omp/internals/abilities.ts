/**
 * One probe for each part of OMP that the extension uses beyond the public extension API.
 *
 * To add one, add a variant to `Ability` in `crates/hosts/omp/src/wire.rs`, a row to `Ability::loss`
 * in `crates/hosts/omp/src/abilities.rs`, and a row here. The compilers point out a row that is missing.
 */

import type { Ability } from "../wire.ts";
import { importOmp, type OmpModules } from "./import-omp.ts";
import { type Omp, setting, toolWrapper } from "./live.ts";
import { conversationOf } from "./terminal.ts";

export type Probed = Omp & { readonly identity: { isCertain: boolean } };

/**
 * A function runs before each prompt, so it must be quick. An import takes some 30 ms, so only the
 * doctor checks a module's exports. In a session, a missing export fails aloud where it is used.
 */
type Probe = ((session: Probed) => unknown) | Partial<Record<keyof OmpModules, string>>;

const PROBES: Record<Ability, Probe> = {
  "agent-identity": ({ identity }) => identity.isCertain,
  "live-session": ({ live }) => live,
  settings: (session) => setting(session, "tools.approvalMode"),
  "plan-state": ({ live }) => has(live, "getPlanModeState"),
  approvals: ({ pi, live }) =>
    has(toolWrapper(pi)?.prototype, "execute") &&
    has(live?.extensionRunner, "sessionId emit emitToolCall markToolCallEmitted getUIContext"),
  prompts: ({ live }) =>
    has(classOf(live), "prompt steer followUp promptCustomMessage maybeStartTitleGeneration") &&
    has(live?.extensionRunner, "getCommand") &&
    has(live, "mcpPromptCommands customCommands slashCommands promptTemplates skills"),
  intents: ({ live }) => has(live?.agent, "beforeToolCall"),
  interrupts: ({ live }) => has(classOf(live), "abort"),
  clear: ({ live }) => has(classOf(live), "resetSessionContext"),
  "turn-gate": ({ live }) => has(live?.agent, "addBeforeModelCall"),
  "turn-end": ({ live }) =>
    has(live, "hasPendingAsyncWork") && has(live?.agent, "setOnBeforeYield hasQueuedMessages"),
  jobs: ({ live }) =>
    live &&
    "asyncJobManager" in live &&
    (!live.asyncJobManager ||
      has(
        live.asyncJobManager,
        "register getJob cancel acknowledgeDeliveries watchJobs unwatchJobs",
      )),
  mentions: ({ live }) => has(classOf(live?.agent), "prompt"),
  "shell-prefix": ({ pi }) => has(pi.pi.Settings?.prototype, "getShellConfig"),
  editors: ({ live }) =>
    live &&
    "clientBridge" in live &&
    has(classOf(live), "subscribe") &&
    (!live.clientBridge || has(live.clientBridge, "requestPermission")),
  "instruction-files": ({ pi }) => has(pi.pi, "discoverContextFiles"),
  todos: ({ pi, live }) => has(live, "getTodoPhases") && has(pi.pi, "applyOpsToPhases"),
  "edit-state": ({ live }) => {
    const tool = live?.getToolByName("edit");
    return live && (!tool || has(tool, "mode session"));
  },
  "side-sessions": ({ pi, live }) =>
    has(pi.pi, "createAgentSession") &&
    has(pi.pi.SessionManager, "inMemory") &&
    has(live?.agent, "beforeToolCall afterToolCall"),
  "restricted-subagents": ({ pi, live }) =>
    has(pi.pi, "loadExtensionFromFactory") &&
    has(live, "getAgentId") &&
    has(live?.extensionRunner, "extensions runtime createContext getCommand"),
  "lasting-messages": ({ ctx }) => ctx.mode !== "tui" || conversationOf(ctx),
  "edit-preview": { natives: "editInspect EditSession EditStore astEdit" },
  "refactoring-preview": {
    lspClient: "getOrCreateClient ensureFileOpen waitForProjectLoaded sendRequest",
    lspConfig: "getConfig",
    lspDiagnostics: "waitForDiagnostics",
    lspEdits: "applyTextEditsToString",
    lspServers: "getLspServersForFile isProjectAwareLspServer",
    lspUtils: "fileToUri uriToFile resolveSymbolColumn",
  },
  "program-look-up": ({ pi, live }) => {
    const tool = live?.getToolByName("hub");
    return !tool || (has(tool, "session") && has(pi.pi.BUILTIN_TOOLS, "hub"));
  },
  "file-search": { natives: "glob" },
  mcp: { mcp: "MCPManager callTool" },
  "model-calls": { ai: "completeSimple" },
  "plugin-dirs": { discovery: "listClaudePluginRoots" },
};

const ROWS = Object.entries(PROBES) as [Ability, Probe][];
const missingExports = new Set<Ability>();

export function missingAbilities(session: Probed): Ability[] {
  const isMissing = ([ability, probe]: [Ability, Probe]) => {
    try {
      return typeof probe === "function" ? !probe(session) : missingExports.has(ability);
    } catch {
      return true;
    }
  };
  return ROWS.filter(isMissing).map(([ability]) => ability);
}

/** Runs the probes that need an import. From then on, `missingAbilities` includes their results. */
export async function probeImports(): Promise<void> {
  for (const [ability, probe] of ROWS) {
    if (typeof probe === "function") continue;
    for (const [name, exports] of Object.entries(probe) as [keyof OmpModules, string][]) {
      const module = await importOmp(name).catch(() => undefined);
      if (!has(module, exports)) missingExports.add(ability);
    }
  }
}

/** Whether `owner` has all of these members, whose names are separated by spaces. */
function has(owner: object | undefined, names: string): boolean {
  return !!owner && names.split(" ").every((name) => Reflect.get(owner, name) !== undefined);
}

/** For methods that the extension replaces on the object itself, which would always be found. */
function classOf(instance: object | undefined): object | undefined {
  return instance && Object.getPrototypeOf(instance);
}

/** Small reads of OMP's own session object and settings, which extensions are not given. */

import type {
  AgentSession,
  ExtensionAPI,
  ExtensionContext,
  ExtensionToolWrapper,
} from "@oh-my-pi/pi-coding-agent";
import { CONTEXT_TYPE } from "../../core/outbox.ts";
import { textOf } from "../../core/values.ts";
import { importOmp, type OmpModule } from "./import-omp.ts";

/** After a switch of sessions, OMP takes a moment more to clear the screen and draw the history. */
const REDRAW_MS = 300;

/** A session's ways into OMP. */
export interface Omp {
  readonly pi: ExtensionAPI;
  readonly ctx: ExtensionContext;
  readonly live: AgentSession | undefined;
}

export type Message = AgentSession["messages"][number];
type Read = (id: string) => unknown;

let registry: OmpModule<"settings"> | undefined;

/** From OMP 18.3, settings are read through a registry that must be imported first. */
export async function loadSettings({ pi, live }: Omp): Promise<void> {
  if ("get" in (live?.settings ?? pi.pi.settings)) return;
  registry ??= await importOmp("settings").catch(() => undefined);
}

/** One of OMP's settings. On 18.3 they read as unset until `loadSettings` has run. */
export function setting(session: Omp, id: string): unknown {
  const settings: object = session.live?.settings ?? session.pi.pi.settings;
  if ("get" in settings) return (settings.get as Read).call(settings, id);
  return registry?.lookup(id)?.get(settings);
}

/** Whether the user has chosen a setting's value, even if it is the default one. */
export function isConfigured(session: Omp, id: string): boolean {
  const settings: object = session.live?.settings ?? session.pi.pi.settings;
  const key = "get" in settings ? id : registry?.lookup(id);
  return Boolean(key && (settings as { isConfigured?(key: unknown): boolean }).isConfigured?.(key));
}

/** The class around each of OMP's tools. It is exported, though its types say otherwise. */
export function toolWrapper({ pi }: ExtensionAPI): typeof ExtensionToolWrapper | undefined {
  return (pi as { ExtensionToolWrapper?: typeof ExtensionToolWrapper }).ExtensionToolWrapper;
}

/** Calls `draw` now, or after a switch of sessions that would wipe what it draws. */
export function afterRedraw({ ctx, live }: Omp, draw: () => void): void {
  if (ctx.mode !== "tui" || !live?.isSessionTransitioning) draw();
  else void live.waitForSessionTransition().then(() => setTimeout(draw, REDRAW_MS));
}

/** Ends the turn now, in an OMP where it cannot be ended before the next request. */
export function abortUnlessGated({ ctx, live }: Omp): void {
  if (!live?.agent.addBeforeModelCall) ctx.abort();
}

/** The context from hooks that the conversation already holds. */
export function knownContext({ live }: Omp): string[] {
  return (live?.messages ?? []).flatMap((message) =>
    message.role === "custom" && message.customType === CONTEXT_TYPE ? textOf(message.content) : [],
  );
}

/** The instruction files, such as `CLAUDE.md`, that OMP loads in a folder. */
export async function instructionFiles({ pi }: Omp, cwd: string): Promise<string[] | undefined> {
  return (await pi.pi.discoverContextFiles?.(cwd))?.map(({ path }) => path);
}

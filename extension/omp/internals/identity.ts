/** Whether a session is a subagent, and whose. */

import { closeSync, existsSync, openSync, readSync } from "node:fs";
import { basename, dirname } from "node:path";
import type { AgentSession, ExtensionAPI, ExtensionContext } from "@oh-my-pi/pi-coding-agent";
import type { SessionIdentity } from "../../core/session.ts";
import type { Omp } from "./live.ts";

const SOUND_ID = /^[\w-]{1,128}$/;
/** Holds a session file's title slot and header. */
const HEAD_BYTES = 8192;

export interface Identity<S> extends Omit<SessionIdentity, "root"> {
  root: S | undefined;
  /** OMP's own session object, where it can be found. */
  live: AgentSession | undefined;
  /** Whether OMP said what this session is. If not, it was inferred from the session's file. */
  isCertain: boolean;
}

/** `ctx.agent`, from OMP 18.3. */
interface NativeAgent {
  kind: string;
  id: string;
  name?: string;
  parentId?: string;
}

export function identify<S extends Omp & { file: string | null; id: string; root: S }>(
  pi: ExtensionAPI,
  ctx: ExtensionContext,
  others: Set<S>,
): Identity<S> {
  const manager = ctx.sessionManager;
  const refs = pi.pi.AgentRegistry?.global().list() ?? [];
  const ref = refs.find((candidate) => candidate.session?.sessionManager === manager);
  const told: NativeAgent | undefined = (ctx as { agent?: NativeAgent }).agent ?? ref;
  const file = manager.getSessionFile() ?? null;
  const own = {
    live: ref?.session ?? undefined,
    id: manager.getSessionId() || "ephemeral",
    file,
    isCertain: told !== undefined,
  };
  const topFile = file && topLevelFile(file);
  if (told ? told.kind !== "sub" : topFile === file)
    return { ...own, agent: null, root: undefined };

  const opening = manager.getEntries().find((entry) => entry.type === "session_init");
  const agent = {
    id: told?.id ?? basename(file ?? "", ".jsonl"),
    kind: told?.name ?? opening?.agent ?? ref?.displayName ?? null,
    isForAHook: false,
  };
  const parentManager = refs.find(({ id }) => id === told?.parentId)?.session?.sessionManager;
  const root = [...others].findLast(
    (other) => other.ctx.sessionManager === parentManager || (topFile && other.file === topFile),
  )?.root;
  if (root) return { ...own, agent, root, id: root.id, file: root.file };
  const id = topFile && topFile !== file ? idOfFile(topFile) : undefined;
  return id ? { ...own, agent, root, id, file: topFile } : { ...own, agent, root };
}

/** A subagent's file lies in a folder that is named after its parent's file. */
function topLevelFile(file: string): string {
  const parent = `${dirname(file)}.jsonl`;
  return existsSync(parent) ? topLevelFile(parent) : file;
}

function idOfFile(file: string): string | undefined {
  const inName = basename(file, ".jsonl").split("_").slice(1).join("_");
  return [idInHeader(file), inName].find((id) => id !== undefined && SOUND_ID.test(id));
}

function idInHeader(file: string): string | undefined {
  try {
    const [head, descriptor] = [Buffer.alloc(HEAD_BYTES), openSync(file, "r")];
    const length = readSync(descriptor, head);
    closeSync(descriptor);
    for (const line of head.toString("utf8", 0, length).split("\n", 2)) {
      const entry: { type?: unknown; id?: unknown } = JSON.parse(line);
      if (entry.type === "session" && typeof entry.id === "string") return entry.id;
    }
  } catch {}
  return undefined;
}

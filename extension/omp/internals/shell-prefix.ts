/**
 * Gives each session's Bash commands their environment: the `env` of settings, the session's id,
 * plugins' `bin` folders, and what hooks wrote to `CLAUDE_ENV_FILE`.
 *
 * OMP has one shell configuration for the process, and an editor runs several sessions in one. So
 * each tool call carries its session along, and the configuration is completed when it is read.
 */

import { AsyncLocalStorage } from "node:async_hooks";
import type { ExtensionRunner } from "@oh-my-pi/pi-coding-agent";
import type { ShellSetup, Subagent } from "../../core/wire.ts";
import { type Omp, toolWrapper } from "./live.ts";

interface Caller extends Omp {
  readonly id: string;
  readonly agent: Subagent | null;
  readonly workspace: { shell: ShellSetup } | undefined;
  readonly bridge: { sessions: ReadonlySet<Caller> };
}

/** By the id of the top-level session, which its subagents share. */
const prefixes = new Map<string, string>();
/** The session whose tool is running. It is null for one that hookrig does not know. */
const caller = new AsyncLocalStorage<Caller | null>();
const sessionSets = new Set<ReadonlySet<Caller>>();

export function setShellPrefix(session: Caller, prefix: string): void {
  if (prefix === "") prefixes.delete(session.id);
  else prefixes.set(session.id, prefix);
}

/** Every session needs this, since any Bash command may read `CLAUDE_CODE_SESSION_ID`. */
export function prepareShell(session: Caller): void {
  if (sessionSets.size === 0) intercept(session);
  sessionSets.add(session.bridge.sessions);
}

function allSessions(): Caller[] {
  return [...sessionSets].flatMap((sessions) => [...sessions]);
}

function currentSession(): Caller | undefined {
  const calling = caller.getStore();
  if (calling !== undefined) return calling ?? undefined;
  // A command run with `!` is not a tool call. Its session is known only if there is one.
  const [only, ...others] = allSessions().filter(({ agent }) => !agent);
  return others.length === 0 ? only : undefined;
}

function intercept({ pi }: Caller): void {
  const settings = pi.pi.Settings?.prototype;
  const getShellConfig = settings?.getShellConfig;
  if (!getShellConfig) return;
  settings.getShellConfig = function () {
    const [config, session] = [getShellConfig.call(this), currentSession()];
    if (!session) return config;
    const { variables, pathPrefix = "" } = session.workspace?.shell ?? {};
    const env = { ...config.env, ...variables, CLAUDE_CODE_SESSION_ID: session.id };
    // With any prefix, OMP no longer follows the user's `!cd`, so their commands keep their PATH.
    const isUsers = toolWrapper(pi) && !caller.getStore();
    const prefix = (isUsers ? "" : pathPrefix) + (prefixes.get(session.id) ?? "");
    return prefix ? { ...config, env, prefix: prefix + (config.prefix ?? "") } : { ...config, env };
  };

  const tools = toolWrapper(pi)?.prototype;
  if (!tools) return;
  const { execute } = tools;
  tools.execute = function (this: { runner?: ExtensionRunner }, ...args) {
    const id = this.runner?.sessionId;
    const session = allSessions().findLast(({ ctx }) => ctx.sessionManager.getSessionId() === id);
    return caller.run(session ?? null, () => execute.apply(this, args));
  };
}

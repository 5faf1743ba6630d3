/**
 * Brings hooks to the sessions that OMP starts without extensions: plan-mode subagents on 18.1, and
 * on every version a security scan and its reviewers.
 *
 * OMP announces no such session. Each is found at its first prompt, before it can call a tool.
 */

import type {
  AgentSession,
  Extension,
  ExtensionFactory,
  ExtensionRunner,
  ExtensionRuntime,
} from "@oh-my-pi/pi-coding-agent";
import { JUDGE_PREFIX } from "../../core/judge.ts";
import type { Binding } from "../binding.ts";
import { Session } from "../session.ts";
import { guardTools } from "./judge.ts";

/** The runner's fields that its type keeps private. */
interface RunnerFields {
  extensions: Extension[];
  runtime: ExtensionRuntime;
}

const watching = new WeakSet<object>();

export function bindRestrictedSessions(binding: Binding, factory: ExtensionFactory): void {
  const { bridge } = binding;
  binding.onLive((live) => {
    if (watching.has(bridge)) return;
    watching.add(bridge);
    const sideSessions = new WeakMap<AgentSession, Session>();
    const prototype: AgentSession = Object.getPrototypeOf(live);
    const { prompt } = prototype;

    async function promptWithHooks(
      live: AgentSession,
      runner: ExtensionRunner,
      parent: Session,
      args: Parameters<typeof prompt>,
    ) {
      if (isTaskSubagent(live)) {
        await loadInto(runner, parent, factory);
        return prompt.apply(live, args);
      }
      const session = sideSessions.get(live) ?? guardSideSession(live, runner, parent);
      sideSessions.set(live, session);
      // While it is listed, the subagents that it starts can find their top-level session.
      bridge.sessions.add(session);
      return prompt.apply(live, args).finally(() => bridge.sessions.delete(session));
    }

    prototype.prompt = function (this: AgentSession, ...args) {
      const runner = this.extensionRunner;
      // Only a session that has loaded this copy of hookrig knows its command.
      if (!runner || runner.getCommand(bridge.options.command)) return prompt.apply(this, args);
      const parent = bridge.topLevelSessions.at(-1);
      // A workspace that rests may have gained hooks that are not known yet.
      const hasHooks =
        parent && (parent.workspace?.isResting || parent.workspace?.events.size !== 0);
      const isForAHook = this.getAgentId()?.startsWith(JUDGE_PREFIX);
      return hasHooks && !isForAHook
        ? promptWithHooks(this, runner, parent, args)
        : prompt.apply(this, args);
    };
  });
}

/** OMP has set up these sessions' extension runtime, and they end by calling `yield`. */
function isTaskSubagent({ sessionManager }: AgentSession): boolean {
  return sessionManager.getEntries().some(({ type }) => type === "session_init");
}

/** From here on it is a subagent like any other. If this throws, the subagent does not start. */
async function loadInto(runner: ExtensionRunner, { pi }: Session, factory: ExtensionFactory) {
  const { extensions, runtime } = runner as unknown as RunnerFields;
  const ctx = runner.createContext();
  // A bus of its own, so that its listeners end with it.
  const events = Reflect.construct(pi.events.constructor, []);
  const extension = await pi.pi.loadExtensionFromFactory(factory, ctx.cwd, events, runtime);
  extensions.push(extension);
  for (const handler of extension.handlers.get("session_start") ?? []) {
    await handler({ type: "session_start" }, ctx);
  }
}

/** No extension can work in such a session, so only its tool calls are put to the hooks. */
function guardSideSession(live: AgentSession, runner: ExtensionRunner, parent: Session): Session {
  const agent = { id: live.getAgentId() ?? live.sessionId, kind: null, isForAHook: false };
  const identity = { ...parent.identity, live, agent, root: parent };
  const session = new Session(parent.screen, runner.createContext(), identity);
  // A hook's context has no way into this session, and must not go to the parent's model instead.
  session.sendContext = () => {};
  guardTools(live, session);
  return session;
}

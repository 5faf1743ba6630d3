/** What all sessions of one agent process share: the engine, and what it has said of each folder. */

import type { Spawn, Variables } from "./child.ts";
import { Engine } from "./engine.ts";
import type { JudgeRequest } from "./judge.ts";
import type { Options } from "./launch.ts";
import { deliverLate, type Recipient } from "./notices.ts";
import type { Answer, Dialog } from "./screen.ts";
import { describeError } from "./values.ts";
import type {
  HookEvent,
  HostEvent,
  HostFacts,
  HostRequest,
  Interest,
  Request,
  Status,
  ToEngine,
  ToExtension,
} from "./wire.ts";

/** What the engine has said of a folder's hooks. */
export interface Workspace extends Omit<Interest, "events"> {
  events: Set<HookEvent>;
  /** The agent's tools that no hook concerns. */
  unhookedTools: Set<string>;
  /** It may have gained hooks, which the engine will notice when it gets a request. */
  isResting: boolean;
}

/** What an agent's extension supplies once for its process. */
export interface Host<S> {
  spawn: Spawn;
  /** The engine's variables. They must not include any that a project has set. */
  environment(): Variables | Promise<Variables>;
  /** Waits until the user can be asked, where that is not so from the start. */
  awaitUser?(session: S): Promise<void> | undefined;
  askJudge(session: S, request: JudgeRequest, signal: AbortSignal): Promise<string>;
  callMcpTool(session: S, request: McpRequest, signal: AbortSignal): Promise<string>;
  /** Answers a request of this agent's own crate. Its type is in the agent's `wire.ts`. */
  answerOwn(session: S, request: unknown, signal: AbortSignal): unknown;
}

/** What the bridge needs of a session. */
interface BridgeSession extends Recipient {
  state: unknown;
  confirm(dialog: Dialog, signal: AbortSignal): Promise<Answer>;
  relay(event: HostEvent): Promise<boolean>;
  warn(text: string): void;
  setStatus(request: number, status: Status | null): void;
}

type Reply = Extract<ToExtension, { type: "reply" }>;
export type McpRequest = Extract<HostRequest, { type: "mcpTool" }>;

export class Cancelled extends Error {}

export class Bridge<S extends BridgeSession> {
  readonly options: Options;
  readonly sessions = new Set<S>();
  /** Kept when the engine dies, to tell which calls no guard would have judged. */
  readonly workspaces = new Map<string, Workspace>();
  /** The warnings whose causes last, by folder. Those under null concern every folder. */
  readonly standingWarnings = new Map<string | null, string[]>();
  engineStarts = 0;
  /** Called whenever the engine has said which events have hooks in a folder. */
  readonly interestListeners = new Set<() => void>();

  readonly #host: Host<S>;
  readonly #pending = new Map<number, { session: S } & PromiseWithResolvers<Reply>>();
  readonly #hostRequests = new Map<number, AbortController>();
  /** The folders that the running engine has been told of. */
  readonly #opened = new Map<string, { facts: string; loaded: PromiseWithResolvers<void> }>();
  /** What the engine has asked to be given back for each folder, should it be restarted. */
  readonly #remembered = new Map<string, unknown>();
  #variables: Variables | undefined;
  #engine: Engine | undefined;
  /** The last engine, if it never answered, until another has. */
  #silent: { engine: Engine; cause: Error } | undefined;
  #lastId = 0;
  /** How many calls of `open` wait for a folder to be loaded. */
  #openings = 0;

  constructor(options: Options, host: Host<S>) {
    this.options = options;
    this.#host = host;
  }

  /** The sessions that are not subagents, oldest first. */
  get topLevelSessions(): S[] {
    return [...this.sessions].filter(({ agent }) => !agent);
  }

  /** What the running engine has said of a folder. */
  current(folder: string): Workspace | undefined {
    return this.#opened.has(folder) ? this.workspaces.get(folder) : undefined;
  }

  /** Starts the engine if need be, and resolves when it has loaded the folder with these facts. */
  async open(folder: string, host: HostFacts): Promise<void> {
    this.#variables ??= await this.#host.environment();
    if (this.#silent) await this.#retry(this.#silent, this.#variables);
    const engine = this.#engine ?? this.#start(this.#variables);
    const facts = JSON.stringify(host);
    let opened = this.#opened.get(folder);
    if (opened?.facts !== facts) {
      const loaded = Promise.withResolvers<void>();
      opened?.loaded.resolve(loaded.promise);
      opened = { facts, loaded };
      this.#opened.set(folder, opened);
      const remembered = this.#remembered.get(folder) ?? null;
      engine.send({ configure: { workspace: folder, host, remembered } });
    }
    this.#openings++;
    await opened.loaded.promise.finally(() => this.#openings--);
  }

  request(session: S, body: Omit<Request, "id">, signal?: AbortSignal): Promise<Reply> {
    const engine = this.#engine;
    if (!engine) return Promise.reject(new Error("its engine has stopped. Try again"));
    if (signal?.aborted) return Promise.reject(new Cancelled());
    const id = ++this.#lastId;
    engine.send({ request: { id, ...body } });
    const { promise, resolve, reject } = Promise.withResolvers<Reply>();
    const cancel = () => {
      engine.send({ cancel: { id } });
      reject(new Cancelled());
    };
    this.#pending.set(id, { session, promise, resolve, reject });
    signal?.addEventListener("abort", cancel);
    const forget = () => {
      this.#pending.delete(id);
      signal?.removeEventListener("abort", cancel);
      session.setStatus(id, null);
    };
    promise.then(forget, forget);
    return promise;
  }

  tell(message: ToEngine): void {
    this.#engine?.send(message);
  }

  tellSeries(messages: Generator<ToEngine>): void {
    this.#engine?.sendSeries(messages);
  }

  async shutDown(): Promise<void> {
    // An engine that is stuck would not leave when it is asked to.
    if (this.#silent && !this.#engine?.hasSpoken) this.#engine?.discard();
    const engine = this.#engine;
    this.#forgetEngine(new Cancelled());
    await engine?.shutDown();
  }

  /**
   * Throws unless the engine has been mended. A program that was silent once is tried again in the
   * background, where it has all its time to answer, and events do not wait for it again.
   */
  async #retry(silent: { engine: Engine; cause: Error }, variables: Variables): Promise<void> {
    if (silent.engine.isReplaced) {
      if (!this.#engine?.hasSpoken) this.#engine?.discard();
    } else {
      const engine = this.#engine ?? this.#start(variables);
      await engine.waitBriefly();
      if (!engine.hasSpoken) throw silent.cause;
    }
    this.#silent = undefined;
  }

  #start(variables: Variables): Engine {
    const engine: Engine = new Engine(this.#host.spawn, this.options, variables, {
      isAwaited: () => this.#pending.size > 0 || this.#openings > 0,
      onMessage: (message) => {
        try {
          this.#receive(message);
        } catch (error) {
          this.#latestSession()?.warn(describeError(error));
        }
      },
      onDeath: (cause) => {
        this.#silent = engine.hasSpoken ? undefined : { engine, cause };
        this.#forgetEngine(cause);
      },
    });
    this.#engine = engine;
    this.engineStarts++;
    return engine;
  }

  /** Nothing is replayed: a hook may have done half its work. */
  #forgetEngine(cause: Error): void {
    this.#engine = undefined;
    for (const request of this.#pending.values()) request.reject(cause);
    for (const { loaded } of this.#opened.values()) loaded.reject(cause);
    for (const work of this.#hostRequests.values()) work.abort();
    this.#opened.clear();
    for (const workspace of this.workspaces.values()) workspace.isResting = false;
  }

  #receive(message: ToExtension): void {
    switch (message.type) {
      case "interest":
        this.workspaces.set(message.workspace, {
          ...message,
          events: new Set(message.events),
          unhookedTools: new Set(),
          isResting: this.workspaces.get(message.workspace)?.isResting ?? false,
        });
        for (const listener of this.interestListeners) listener();
        this.#opened.get(message.workspace)?.loaded.resolve();
        break;
      case "resting": {
        const workspace = this.workspaces.get(message.workspace);
        if (workspace) workspace.isResting = message.isResting;
        break;
      }
      case "remember":
        this.#remembered.set(message.workspace, message.state);
        break;
      case "unusable":
        this.#opened.get(message.workspace)?.loaded.reject(new Error(message.message));
        this.#opened.delete(message.workspace);
        break;
      case "reply":
        this.#pending.get(message.id)?.resolve(message);
        break;
      case "failure":
        this.#pending.get(message.id)?.reject(new Error(message.message));
        break;
      case "state":
        // The session of an `agent` handler is not listed, and is known only by its requests.
        for (const session of [
          ...this.sessions,
          ...[...this.#pending.values()].map((it) => it.session),
        ])
          if (session.key === message.session) session.state = message.state;
        break;
      case "late":
        deliverLate([...this.sessions], message);
        break;
      case "warnings":
        this.standingWarnings.set(message.workspace, message.texts);
        for (const session of this.topLevelSessions) session.showNotices([]);
        break;
      case "status":
        this.#pending.get(message.request)?.session.setStatus(message.request, message.status);
        break;
      case "hostRequest":
        void this.#answer(message);
        break;
      case "abandon":
        this.#hostRequests.get(message.id)?.abort();
        break;
    }
  }

  async #answer({ id, request, body }: Extract<ToExtension, { type: "hostRequest" }>) {
    const [engine, controller] = [this.#engine, new AbortController()];
    this.#hostRequests.set(id, controller);
    try {
      const folder = body.type === "relay" ? body.workspace : undefined;
      const session =
        request === null ? this.#latestSession(folder) : this.#pending.get(request)?.session;
      if (!session) throw new Error("its session is over");
      const value = (await this.#carryOut(body, session, controller.signal)) ?? null;
      engine?.send({ answer: { id, value, error: null } });
    } catch (error) {
      engine?.send({ answer: { id, value: null, error: describeError(error) } });
    } finally {
      if (this.#hostRequests.get(id) === controller) this.#hostRequests.delete(id);
    }
  }

  async #carryOut(request: HostRequest, session: S, signal: AbortSignal): Promise<unknown> {
    switch (request.type) {
      case "confirm":
        return (await session.confirm(request, signal)) === "yes";
      case "relay":
        return session.relay(request.event);
      case "awaitUser":
        return this.#host.awaitUser?.(session);
      case "judge":
        return this.#host.askJudge(session, request, signal);
      case "mcpTool":
        return this.#host.callMcpTool(session, request, signal);
      case "own":
        return this.#host.answerOwn(session, request.request, signal);
    }
  }

  #latestSession(folder?: string): S | undefined {
    return this.topLevelSessions.findLast(({ cwd }) => (folder ?? cwd) === cwd);
  }
}

/** One conversation, or one subagent: what it tells the engine, and the effects that come back. */

import { type Bridge, Cancelled, type Workspace } from "./bridge.ts";
import { warning } from "./notices.ts";
import { Outbox } from "./outbox.ts";
import type { Answer, Dialog, Screen } from "./screen.ts";
import { StatusLine } from "./status-line.ts";
import { type History, Transcript } from "./transcript.ts";
import { describeError, isRecord } from "./values.ts";
import type {
  ContextUsage,
  Effects,
  Expansion,
  HookEvent,
  HostEvent,
  HostFacts,
  Invocation,
  Replies,
  Request,
  Skill,
  Status,
  Subagent,
  UserNotice,
} from "./wire.ts";

export interface SessionIdentity {
  /** The top-level session's id and file, also in a subagent. */
  id: string;
  file: string | null;
  agent: Subagent | null;
  /** A subagent's top-level session, if it runs in this process. */
  root?: CoreSession | undefined;
}

/** The facts that can change between two events. */
export interface Situation {
  cwd: string;
  model: string | undefined;
}

type ReplyTo<Type> = Type extends keyof Replies ? Replies[Type] : null;

export interface Replied<Event extends HostEvent> {
  reply: ReplyTo<Event["type"]>;
  effects: Effects;
}

let lastKey = 0;

/** Each agent extends this class, and fills in its abstract members. */
export abstract class CoreSession {
  readonly key = ++lastKey;
  readonly bridge: Bridge<CoreSession>;
  readonly screen: Screen<CoreSession>;
  readonly id: string;
  readonly file: string | null;
  readonly agent: Subagent | null;
  /** The top-level session, or this one if there is none above it. */
  readonly root: CoreSession;
  /** Where the top-level session began. */
  readonly startDir: string;
  readonly outbox = new Outbox();
  readonly transcript: Transcript;

  cwd: string;
  model: string | undefined;
  promptId: string | null = null;
  toolCalls = 0;
  /** The engine's own record of this session. It is kept here so that it outlasts a restart. */
  state: unknown = null;
  /** Set when SessionStart or SubagentStart begins. */
  starting: Promise<unknown> | undefined;
  isStarted = false;
  /** A hook has asked for the turn to end before the model's next request. */
  mustEndTurn = false;
  /** A SessionStart hook's `initialUserMessage`, until it is sent. */
  initialMessage: string | undefined;

  readonly #skills: Skill[] = [];
  readonly #statusLine = new StatusLine((text) => this.displayStatus(text));
  #shownWarnings = new Set<string>();
  #notifiedOf: Workspace | undefined;
  #interruption = new AbortController();

  constructor(
    bridge: Bridge<CoreSession>,
    screen: Screen<CoreSession>,
    start: SessionIdentity & Situation & { history: History },
  ) {
    this.bridge = bridge;
    this.screen = screen;
    this.id = start.id;
    this.file = start.file;
    this.agent = start.agent;
    this.root = start.root ?? this;
    this.startDir = start.root?.startDir ?? start.cwd;
    this.cwd = start.cwd;
    this.model = start.model;
    this.transcript = new Transcript(start.history, (text) => this.warn(text));
  }

  protected abstract hostFacts(): HostFacts | Promise<HostFacts>;
  protected abstract situation(): Situation;
  /** The size of the conversation at the model's last answer, where the agent knows it. */
  protected abstract contextUsage(): ContextUsage | undefined;
  protected abstract settings(): Pick<
    Request["session"],
    "contextWindow" | "approvalMode" | "effort" | "title"
  >;
  /** Carries out `shellPrefix`, `sessionTitle`, `terminalSequence` and `returnedPrompt`. */
  protected abstract applyToHost(effects: Effects): void;
  /** Hands the outbox to the model after a background hook, starting a turn if `wake` is set. */
  protected abstract deliverLateContext(wake: boolean): void;
  protected abstract display(notices: UserNotice[]): void;
  protected abstract displayStatus(text: string | undefined): void;
  protected abstract ask(dialog: Dialog, signal: AbortSignal): Promise<Answer>;

  /** The subagent whose transcript this session writes, or null for the top-level one. */
  protected get transcriptAgentId(): string | null {
    return this.agent?.id ?? null;
  }

  get workspace(): Workspace | undefined {
    return this.bridge.current(this.root.cwd);
  }

  /** Aborted by Escape, and when the session ends. */
  get signal(): AbortSignal {
    return this.#interruption.signal;
  }

  /** The top-level session whose user hears of what happens in this one. */
  get visibleSession(): this {
    const { root } = this;
    // A background subagent may outlive its session, which `/new` replaces on the same screen.
    if (!root.agent) return (root.screen.current ?? root) as this;
    // The parent of this subagent is not known, and a subagent has no screen of its own.
    const users = this.bridge.topLevelSessions;
    return (users.findLast(({ cwd }) => cwd === root.cwd) ?? users.at(-1) ?? root) as this;
  }

  /** Whether an event may have hooks. Those that have none cost no message. */
  wants(event: HookEvent): boolean {
    const { workspace } = this;
    return !workspace || workspace.isResting || workspace.events.has(event);
  }

  /**
   * Makes sure that the engine runs, and knows the agent's present settings. A slow load goes on
   * when `signal` aborts, but this throws and waits no longer.
   */
  async open(signal: AbortSignal | null = null): Promise<void> {
    const facts = await this.root.hostFacts();
    const { promise, resolve, reject } = Promise.withResolvers<void>();
    const cancel = () => reject(new Cancelled());
    this.bridge.open(this.root.cwd, facts).then(resolve, reject);
    if (signal?.aborted) cancel();
    signal?.addEventListener("abort", cancel);
    await promise.finally(() => signal?.removeEventListener("abort", cancel));
  }

  /** Runs the session's starting hooks, unless that has been done. */
  startOnce(work: () => Promise<unknown>): Promise<unknown> {
    this.starting ??= (async () => work())()
      .catch((error: unknown) => this.warnOfFailure(error))
      .finally(() => {
        this.isStarted = true;
      });
    return this.starting;
  }

  /** Fires Setup, if there is a trigger, and SessionStart. Returns whether the engine answered. */
  async reportStart(source: string, existingContext: string[], setup: string | null = null) {
    const usage = this.contextUsage();
    const sent = await this.send({ type: "sessionStart", source, setup, existingContext, usage });
    this.initialMessage = sent?.reply.initialMessage ?? undefined;
    return sent !== undefined;
  }

  /** Cancels the hooks that something waits for. */
  interrupt(): void {
    this.#interruption.abort();
    this.#interruption = new AbortController();
  }

  /** Cancels the session's hooks, and fires SessionEnd. */
  async end(reason: string): Promise<void> {
    this.interrupt();
    if (this.agent) return;
    this.bridge.tell({ close: { session: this.key } });
    if (this.starting && this.wants("SessionEnd"))
      await this.send({ type: "sessionEnd", reason }, null);
  }

  /** Sends an event. Throws if the engine fails or `signal` aborts. A `null` signal never does. */
  async request<Event extends HostEvent>(
    event: Event,
    signal: AbortSignal | null = this.signal,
  ): Promise<Replied<Event>> {
    if (!this.workspace) await this.open(signal);
    const { root, bridge, workspace } = this;
    const isWanted = !workspace || workspace.isResting || workspace.wantsTranscript;
    const sendsRoot = isWanted && root.transcript.isBehind(bridge.engineStarts);
    const sendsOwn =
      root !== this &&
      !this.agent?.isForAHook &&
      isWanted &&
      this.transcript.isBehind(bridge.engineStarts);
    const transcriptFollows = sendsRoot || sendsOwn;
    const body = { session: this.#describe(), state: this.state, transcriptFollows, event };
    const pending = bridge.request(this, body, signal ?? undefined);
    if (sendsRoot) root.sendTranscript(!sendsOwn);
    if (sendsOwn) this.sendTranscript(true);
    const replied = (await pending) as Replied<Event>;
    this.#apply(replied.effects);
    return replied;
  }

  /** Like `request`, for the events that a failing engine lets pass, with a warning. */
  async send<Event extends HostEvent>(
    event: Event,
    signal?: AbortSignal | null,
  ): Promise<Replied<Event> | undefined> {
    try {
      return await this.request(event, signal);
    } catch (error) {
      if (!(error instanceof Cancelled)) this.warnOfFailure(error);
      return undefined;
    }
  }

  /** Sends an event that the engine has noticed itself. Returns whether hooks blocked it. */
  async relay(event: HostEvent): Promise<boolean> {
    const reply: unknown = (await this.send(event, null))?.reply;
    return isRecord(reply) && reply.type === "block";
  }

  /** Reports that the agent waits for the user. Returns the function that ends the wait. */
  reportWaiting(event: Extract<HostEvent, { type: "idle" | "approvalWaiting" }>): () => void {
    const wait = new AbortController();
    if (this.wants("Notification")) void this.send(event, wait.signal);
    return () => wait.abort();
  }

  sendTranscript(completes: boolean): void {
    const owner = {
      sessionId: this.id,
      agentId: this.transcriptAgentId,
      cwd: this.cwd,
      startDir: this.startDir,
    };
    this.bridge.tellSeries(this.transcript.takeUpdates(this.bridge.engineStarts, owner, completes));
  }

  /** Whether `reportChanges` has nothing to wait for and nothing to report. */
  get isUpToDate(): boolean {
    const { cwd, model } = this.situation();
    return this.isStarted && cwd === this.cwd && model === this.model;
  }

  /** Waits for the start, and reports a change of folder or model since the last event. */
  async reportChanges(): Promise<void> {
    await this.starting;
    const [before, { cwd, model }] = [{ cwd: this.cwd, model: this.model }, this.situation()];
    this.cwd = cwd;
    this.model = model;
    if (this.agent) return;
    if (cwd !== before.cwd) await this.send({ type: "cwdChange", from: before.cwd, to: cwd });
    if (model && before.model && model !== before.model && this.wants("PostModelSwitch"))
      await this.send({
        type: "modelSwitch",
        from: before.model,
        to: model,
        usage: this.contextUsage(),
      });
  }

  /** Starts the frontmatter hooks of a skill or a command. */
  async loadSkill(skill: Skill): Promise<void> {
    if (this.#skills.some(({ name, file }) => name === skill.name && file === skill.file)) return;
    this.#skills.push(skill);
    if (skill.file) await this.send({ type: "skillLoaded" });
  }

  /** Has a command or a skill filled in, and its shell lines run. */
  async expand(invocation: Invocation, signal = this.signal): Promise<Expansion> {
    const sent = await this.send({ type: "expand", ...invocation }, signal);
    if (signal.aborted) return { type: "block", reason: "The user interrupted it." };
    return sent?.reply ?? { type: "unknown" };
  }

  /** Asks the user, one question at a time. This may take any length of time. */
  confirm(dialog: Dialog, signal: AbortSignal): Promise<Answer> {
    const { visibleSession } = this;
    return visibleSession.screen
      .queueQuestion(() => visibleSession.ask(dialog, signal), signal)
      .catch((error: unknown): Answer => {
        this.warn(`a question could not be put to you: ${describeError(error)}.`);
        return "unanswered";
      });
  }

  warn(text: string): void {
    this.showNotices([warning(text)]);
  }

  warnOfFailure(error: unknown): void {
    this.warn(`hooks did not run: ${describeError(error)}.`);
  }

  /** Shows these notices, after any warnings about the folder that the user has not seen yet. */
  showNotices(given: UserNotice[]): void {
    const { visibleSession, root } = this;
    const ofOwnFolder =
      root.agent && root.cwd !== visibleSession.cwd ? root.#takeNewWarnings() : [];
    const notices = [...visibleSession.#takeNewWarnings(), ...ofOwnFolder, ...given];
    visibleSession.screen.topLevelKeys.set(this.key, visibleSession.key);
    const texts = visibleSession.screen.takeForLog(notices, visibleSession.workspace !== undefined);
    if (texts.length > 0)
      this.bridge.tell({
        warned: { workspace: visibleSession.cwd, session: visibleSession.id, texts },
      });
    if (notices.length > 0) visibleSession.display(notices);
  }

  /** Sets or clears a request's status. */
  setStatus(request: number, status: Status | null): void {
    this.root.#statusLine.set(request, status);
  }

  applyLate(effects: Effects): void {
    this.#apply(effects);
    if (effects.wake || effects.context.length > 0) this.deliverLateContext(effects.wake);
  }

  #apply(effects: Effects): void {
    // Without notices, this has work to do only once for each load of the folder.
    const { workspace } = this;
    if (effects.notices.length > 0 || !workspace || workspace !== this.#notifiedOf)
      this.showNotices(effects.notices);
    this.#notifiedOf = workspace;
    this.outbox.add(effects.context);
    this.mustEndTurn ||= effects.endsTurn;
    this.applyToHost(effects);
  }

  /** A warning whose cause went away and came back counts as new. */
  #takeNewWarnings(): UserNotice[] {
    const standing = [null, this.cwd].flatMap(
      (folder) => this.bridge.standingWarnings.get(folder) ?? [],
    );
    const before = this.#shownWarnings;
    this.#shownWarnings = new Set(standing);
    return [...this.#shownWarnings].filter((text) => !before.has(text)).map(warning);
  }

  #describe(): Request["session"] {
    return {
      key: this.key,
      workspace: this.root.cwd,
      cwd: this.cwd,
      startDir: this.startDir,
      id: this.id,
      file: this.file,
      agent: this.agent,
      promptId: this.root.promptId,
      model: this.model ?? null,
      skills: this.#skills,
      toolCalls: this.toolCalls,
      ...this.settings(),
    };
  }
}

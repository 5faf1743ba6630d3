/** An engine whose every message a test writes, and a session that records what it shows. */

import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { PassThrough } from "node:stream";
import type { TestContext } from "node:test";
import { Bridge, type Host } from "../core/bridge.ts";
import type { Child } from "../core/child.ts";
import { type Answer, Screen } from "../core/screen.ts";
import { CoreSession } from "../core/session.ts";
import {
  type Effects,
  type Entry,
  type HookEvent,
  type HostFacts,
  type Request,
  type ToEngine,
  type ToExtension,
  type UserNotice,
  VERSION,
} from "../core/wire.ts";

export const FOLDER = "/project";

export function effects(some: Partial<Effects> = {}): Effects {
  return {
    context: [],
    notices: [],
    wake: false,
    endsTurn: false,
    shellPrefix: null,
    sessionTitle: null,
    terminalSequence: "",
    returnedPrompt: null,
    ...some,
  };
}

export async function until(condition: () => unknown): Promise<void> {
  while (!condition()) await new Promise((resolve) => setImmediate(resolve));
}

export class FakeEngine implements Child {
  readonly stdout = new PassThrough();
  readonly stderr = new PassThrough();
  readonly #exit = Promise.withResolvers<string>();
  readonly exited = this.#exit.promise;
  readonly received: Exclude<ToEngine, string>[] = [];
  readonly #events: HookEvent[];

  isKilled = false;
  pings = 0;
  /** It answers no `ping` and no `configure`. */
  isSilent = true;

  /** Without a version, it is silent until `greet`. */
  constructor(events: HookEvent[], version: string | null) {
    this.#events = events;
    if (version) this.greet(version);
  }

  greet(version = VERSION): void {
    this.isSilent = false;
    this.say({ type: "hello", version });
  }

  say(message: ToExtension): void {
    this.stdout.write(`${JSON.stringify(message)}\n`);
  }

  reply({ id }: Request, reply: unknown, some?: Partial<Effects>): void {
    this.say({ type: "reply", id, reply, effects: effects(some) } as ToExtension);
  }

  /** Waits for a message of this kind, and removes it from `received`. */
  async take<Kind extends string>(kind: Kind) {
    const index = () => this.received.findIndex((message) => kind in message);
    await until(() => index() >= 0);
    return (this.received.splice(index(), 1)[0] as Extract<ToEngine, Record<Kind, unknown>>)[kind];
  }

  write(text: string): undefined {
    const message: ToEngine = JSON.parse(text);
    if (message === "ping") this.pings++;
    if (message === "ping" && !this.isSilent) this.say({ type: "pong" });
    if (typeof message === "string") return;
    this.received.push(message);
    if ("configure" in message && !this.isSilent)
      this.say({
        type: "interest",
        workspace: FOLDER,
        generation: 1,
        details: null,
        events: this.#events,
        wantsTranscript: true,
        shell: { variables: {}, pathPrefix: "" },
      });
  }

  async release(): Promise<void> {}

  kill(): void {
    this.isKilled = true;
    this.stdout.end();
    this.stderr.end();
    this.#exit.resolve("SIGKILL");
  }
}

export class TestSession extends CoreSession {
  readonly shown: string[] = [];
  readonly questions: ((answer: Answer) => void)[] = [];

  protected hostFacts = () => ({ version: "1" }) as HostFacts;
  protected situation = () => ({ cwd: FOLDER, model: undefined });
  protected settings = () => ({ contextWindow: null, approvalMode: null });
  protected contextUsage = () => undefined;
  protected applyToHost() {}
  protected deliverLateContext() {}
  protected displayStatus() {}
  protected display(notices: UserNotice[]) {
    this.shown.push(...notices.map(({ text }) => text));
  }
  protected ask() {
    return new Promise<Answer>((resolve) => this.questions.push(resolve));
  }
}

interface SetUp extends Partial<Host<CoreSession>> {
  events?: HookEvent[];
  /** Null for engines that stay silent. */
  version?: string | null;
  /** The program that is found on the PATH. Only a real `spawn` runs it. */
  script?: string;
}

export function setUp(
  test: TestContext,
  { events = ["PreToolUse"], version = VERSION, script = "", ...host }: SetUp = {},
) {
  const PATH = mkdtempSync(join(tmpdir(), "hookrig-core-"));
  writeFileSync(join(PATH, "hookrig"), script, { mode: 0o755 });
  const engines: FakeEngine[] = [];
  const options = { arguments: [], command: "test", searchesPath: true, remedy: "Reinstall it" };
  const bridge = new Bridge<CoreSession>(options, {
    spawn: () => engines[engines.push(new FakeEngine(events, version)) - 1] as Child,
    environment: () => ({ PATH }),
    askJudge: async () => "",
    callMcpTool: async () => "",
    answerOwn: () => null,
    ...host,
  });
  const entries: Entry[] = [];
  const history = {
    lastId: () => entries.at(-1)?.id ?? null,
    since(known: string | null) {
      const start = entries.findIndex(({ id }) => id === known) + 1;
      return { entries: entries.slice(start), fromStart: start === 0 };
    },
  };
  const start = { id: "s", file: null, agent: null, cwd: FOLDER, model: undefined, history };
  const session = new TestSession(bridge, new Screen(), start);
  bridge.sessions.add(session);
  test.after(async () => {
    await bridge.shutDown();
    rmSync(PATH, { recursive: true });
  });
  /** Waits for the engine to have been started once, or `start` times. */
  const engine = async (start = 1) => {
    await until(() => engines.length >= start);
    return engines[start - 1] as FakeEngine;
  };
  return { session, entries, engine, engines, program: join(PATH, "hookrig") };
}

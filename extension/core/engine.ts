/** The `hookrig serve` child, and the JSON lines to and from it. */

import { statSync } from "node:fs";
import type { Child, Spawn, Variables } from "./child.ts";
import { findEngine, type Options } from "./launch.ts";
import { Sender } from "./sender.ts";
import { describeError } from "./values.ts";
import { Watchdog } from "./watchdog.ts";
import { type ToEngine, type ToExtension, VERSION } from "./wire.ts";

const HELLO_LIMIT_MS = 9500;
/** An agent that was busy or suspended runs its overdue timers before it reads what has arrived. */
const HELLO_GRACE_MS = 500;
/** How long after its start an engine is waited for, when the same program was silent before. */
const RETRY_LIMIT_MS = 500;
/** How long an agent that is leaving waits for the engine to read its last messages. */
const SHUTDOWN_LIMIT_MS = 20_000;
const STDERR_KEPT = 500;

interface Listener {
  /** Whether anything waits for a message from the engine. */
  isAwaited(): boolean;
  onMessage(message: ToExtension): void;
  /** Called once, unless the engine was shut down. */
  onDeath(cause: Error): void;
}

export class Engine {
  /** Whether it has answered, or has failed in some other way than by silence. */
  hasSpoken = false;

  readonly #file: string;
  readonly #stamp: string;
  readonly #startedAt = performance.now();
  readonly #firstSign = Promise.withResolvers<void>();
  readonly #child: Child;
  readonly #sender: Sender;
  readonly #listener: Listener;
  readonly #remedy: string;
  readonly #hookGroups = new Set<number>();
  #helloTimer: NodeJS.Timeout;
  readonly #watchdog = new Watchdog({
    isAwaited: () => this.#listener.isAwaited(),
    ping: () => this.#sender.sendFirst("ping"),
    onHang: () => this.#die("its engine stopped answering", true),
  });
  #stderr = "";
  #isOver = false;

  /** Throws if the engine cannot be started. */
  constructor(spawn: Spawn, options: Options, variables: Variables, listener: Listener) {
    const file = findEngine(options, variables);
    this.#file = file;
    this.#stamp = stampOf(file);
    this.#listener = listener;
    this.#remedy = options.remedy;
    try {
      this.#child = spawn(file, ["serve", ...options.arguments], variables);
    } catch (error) {
      throw new Error(`${cannotStart(error)}. ${this.#remedy}`);
    }
    this.#child.exited.catch((error) => this.#die(cannotStart(error)));
    this.#sender = new Sender(this.#child);
    const giveUp = () => this.#end(new Error(`${file} does not answer. ${this.#remedy}`));
    this.#helloTimer = setTimeout(() => {
      this.#helloTimer = setTimeout(giveUp, HELLO_GRACE_MS);
    }, HELLO_LIMIT_MS);
    this.#watch().catch((error) => this.#die(`its engine broke off: ${describeError(error)}`));
  }

  /** Whether its program has been replaced since it started, as by a new installation. */
  get isReplaced(): boolean {
    return stampOf(this.#file) !== this.#stamp;
  }

  /** Waits until it has spoken, but only for the first moment of its life. */
  async waitBriefly(): Promise<void> {
    const left = this.#startedAt + RETRY_LIMIT_MS - performance.now();
    if (left <= 0) return;
    const timer = setTimeout(this.#firstSign.resolve, left);
    await this.#firstSign.promise;
    clearTimeout(timer);
  }

  /** Ends an engine that has been given no work. */
  discard(): void {
    this.#end(new Error("its engine was replaced. Try again"));
  }

  /** Throws only if the message cannot be serialised. */
  send(message: ToEngine): void {
    if (!this.#isOver) this.#sender.send(message);
  }

  sendSeries(messages: Generator<ToEngine>): void {
    if (!this.#isOver) this.#sender.sendSeries(messages);
  }

  /** Lets the engine finish what outlives the agent, and exit. */
  async shutDown(): Promise<void> {
    this.send("shutdown");
    this.#isOver = true;
    clearTimeout(this.#helloTimer);
    this.#watchdog.stop();
    // An engine that hangs would never leave, and one whose pipe is full would hold up the agent.
    if (this.#watchdog.hasMissedPing) this.#kill();
    const timer = setTimeout(() => this.#kill(), SHUTDOWN_LIMIT_MS);
    await this.#sender.end();
    clearTimeout(timer);
  }

  async #watch(): Promise<void> {
    const stderr = this.#readStderr();
    const decoder = new TextDecoder();
    let partial = "";
    for await (const chunk of this.#child.stdout) {
      this.#watchdog.noteOutput();
      const lines = decoder.decode(chunk, { stream: true }).split("\n");
      lines[0] = partial + lines[0];
      partial = lines.pop() ?? "";
      for (const line of lines) this.#receive(JSON.parse(line));
    }
    const [how] = await Promise.all([this.#child.exited, stderr]);
    this.#die(
      `its engine stopped (${[how, this.#stderr.trim()].filter(Boolean).join(": ")})`,
      true,
    );
  }

  async #readStderr(): Promise<void> {
    try {
      for await (const chunk of this.#child.stderr) {
        this.#stderr = (this.#stderr + Buffer.from(chunk).toString()).slice(-STDERR_KEPT);
      }
    } catch {}
  }

  #receive(message: ToExtension): void {
    // The list of hooks stays current during a shutdown, which may still have to kill them.
    if (message.type === "started") {
      this.#hookGroups.add(message.pid);
    } else if (message.type === "ended") {
      this.#hookGroups.delete(message.pid);
    } else if (this.#isOver || message.type === "pong") {
      return;
    } else if (message.type === "hello") {
      clearTimeout(this.#helloTimer);
      this.#watchdog.start();
      this.hasSpoken = true;
      this.#firstSign.resolve();
      if (message.version === VERSION) return;
      this.#die(`its engine is version ${message.version}, and its extension ${VERSION}`);
    } else {
      this.#listener.onMessage(message);
    }
  }

  #die(cause: string, mayRecover = false): void {
    if (this.#isOver) return;
    this.hasSpoken = true;
    const advice = mayRecover ? "It restarts at the next event. If this goes on: " : "";
    this.#end(new Error(`${cause}. ${advice}${this.#remedy}`));
  }

  #end(cause: Error): void {
    if (this.#isOver) return;
    this.#isOver = true;
    this.#firstSign.resolve();
    clearTimeout(this.#helloTimer);
    this.#watchdog.stop();
    this.#kill();
    this.#listener.onDeath(cause);
  }

  /** Ends the engine and its hooks. */
  #kill(): void {
    this.#child.kill();
    for (const pid of this.#hookGroups) {
      try {
        process.kill(process.platform === "win32" ? pid : -pid, "SIGKILL");
      } catch {}
    }
  }
}

function stampOf(file: string): string {
  try {
    const { ino, size, ctimeMs } = statSync(file);
    return `${ino} ${size} ${ctimeMs}`;
  } catch {
    return "";
  }
}

function cannotStart(error: unknown): string {
  return `its engine cannot start (${describeError(error)})`;
}

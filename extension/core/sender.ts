/** Writes messages to the engine as JSON lines, in order. */

import type { Child } from "./child.ts";
import type { ToEngine } from "./wire.ts";

export class Sender {
  readonly #child: Child;
  /** Set while a series waits for the engine to read. Whatever is sent meanwhile follows it. */
  #backlog: Promise<void> | undefined;

  constructor(child: Child) {
    this.#child = child;
  }

  /** Throws only if the message cannot be serialised. */
  send(message: ToEngine): void {
    const line = lineOf(message);
    if (this.#backlog) this.#setBacklog(this.#backlog.then(() => this.#child.write(line)));
    else void this.#child.write(line);
  }

  /**
   * Makes each message only when the pipe has taken the last, so that none pile up in memory. If
   * one cannot be serialised, the error is thrown into the series.
   */
  sendSeries(messages: Generator<ToEngine>): void {
    const rest = this.#backlog
      ? this.#backlog.then(() => this.#writeSeries(messages))
      : this.#writeSeries(messages);
    if (rest) this.#setBacklog(rest);
  }

  /** Sends a message ahead of the rest of any series, which may be long. */
  sendFirst(message: ToEngine): void {
    void this.#child.write(lineOf(message));
  }

  async end(): Promise<void> {
    try {
      await this.#backlog;
      await this.#child.release();
    } catch {}
  }

  #writeSeries(messages: Generator<ToEngine>): Promise<void> | undefined {
    for (let next = messages.next(); !next.done; ) {
      try {
        const taken = this.#child.write(lineOf(next.value));
        if (taken) return taken.then(() => this.#writeSeries(messages));
        next = messages.next();
      } catch (error) {
        next = messages.throw(error);
      }
    }
    return undefined;
  }

  #setBacklog(work: Promise<void>): void {
    const forget = () => {
      if (this.#backlog === backlog) this.#backlog = undefined;
    };
    const backlog = work.then(forget, forget);
    this.#backlog = backlog;
  }
}

/** Replaces each lone surrogate, which Rust would refuse. `JSON.stringify` has escaped them. */
function lineOf(message: ToEngine): string {
  const line = `${JSON.stringify(message)}\n`;
  if (!line.includes("\\ud")) return line;
  return line.replace(/\\(?:\\|ud[89a-f][0-9a-f]{2})/g, (found) =>
    found === "\\\\" ? found : "\\ufffd",
  );
}

/** Telling the user: through OMP's UI, or on stderr where there is none. */

import type { ExtensionContext } from "@oh-my-pi/pi-coding-agent";
import type { UserNotice } from "./wire.ts";

const STATUS_KEY = "hookrig";

export function describeError(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function warnOnStderr(text: string): void {
  process.stderr.write(`hookrig: ${text}\n`, () => {});
}

export function showNotices(ctx: ExtensionContext, notices: UserNotice[]): void {
  // One of each tone, since the TUI replaces a status line with the next.
  for (const isWarning of [false, true]) {
    const texts = notices.filter((notice) => notice.isWarning === isWarning).map((n) => n.text);
    if (texts.length === 0) continue;
    if (!ctx.hasUI) texts.forEach(warnOnStderr);
    else if (isWarning) ctx.ui.notify(`hookrig: ${texts.join("\n")}`, "warning");
    else ctx.ui.notify(texts.join("\n"), "info");
  }
}

export function showReport(ctx: ExtensionContext, report: string): void {
  if (ctx.hasUI) ctx.ui.notify(report.trimEnd(), "info");
  else (ctx.mode === "json" ? process.stderr : process.stdout).write(report, () => {});
}

/** The `statusMessage`s of the requests under way. The latest shows. */
export class Status {
  readonly #ctx: ExtensionContext;
  readonly #texts = new Map<number, string>();

  constructor(ctx: ExtensionContext) {
    this.#ctx = ctx;
  }

  show(request: number, text: string): void {
    this.#texts.set(request, text);
    this.#draw();
  }

  clear(request: number): void {
    if (this.#texts.delete(request)) this.#draw();
  }

  #draw(): void {
    const text = [...this.#texts.values()].at(-1);
    this.#ctx.ui.setStatus(STATUS_KEY, text);
    this.#ctx.ui.setWorkingMessage(text);
  }
}

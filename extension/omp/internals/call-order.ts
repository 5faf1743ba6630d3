/**
 * Delays a call's hooks until the calls before it have ended.
 *
 * OMP announces every call of a step before it runs the first, and runs Bash calls side by side. A
 * commit guard would then not see the `git add` before it. So the engine may postpone a call: it
 * then runs alone, and its hooks are asked once the calls ahead of it have ended.
 */

import type { Input } from "../../core/values.ts";
import type { Subagent } from "../../core/wire.ts";
import type { CallTracker } from "../call-tracker.ts";
import { type Omp, toolWrapper } from "./live.ts";

type Concurrency = "shared" | "exclusive";

interface Tool {
  concurrency?: Concurrency | ((input: Input) => Concurrency);
}

interface Postponed {
  toolName: string;
  /** The input to run with. Set once its hooks have been asked. */
  checked?: Promise<Input>;
}

interface Owner extends Omp {
  readonly agent: Subagent | null;
  readonly calls: CallTracker;
  warn(text: string): void;
}

export class CallOrder {
  readonly #session: Owner;
  /** The tools of this step's calls that have not ended, by call id. */
  readonly #announced = new Map<string, string>();
  readonly #postponed = new Map<string, Postponed>();
  readonly #scheduledTools = new WeakSet<Tool>();
  #isExecutionIntercepted = true;

  constructor(session: Owner) {
    this.#session = session;
  }

  /** Notes a call, and gives the tools of the calls that it could be made to wait for. */
  announce(id: string, toolName: string): string[] {
    const { calls, pi, live, agent } = this.#session;
    // A call from inside `eval` or a device is announced as it starts, so its turn has come.
    if (calls.running.has(id) || this.#postponed.has(id)) return [];
    // A provider may give two calls one id, and then neither could be told from the other later.
    const ahead = this.#announced.has(id) ? [] : [...this.#announced.values()];
    this.#announced.set(id, toolName);
    if (ahead.length === 0 || agent?.isForAHook || !this.#isExecutionIntercepted) return [];
    const wrapper = toolWrapper(pi);
    return wrapper && live?.getToolByName(toolName) instanceof wrapper ? ahead : [];
  }

  postpone(id: string, toolName: string): void {
    this.#postponed.set(id, { toolName });
    const tool: Tool | undefined = this.#session.live?.getToolByName(toolName);
    if (!tool || this.#scheduledTools.has(tool)) return;
    this.#scheduledTools.add(tool);
    const own = tool.concurrency ?? "shared";
    const concurrency = (input: Input) => {
      if (this.#postponed.values().some((call) => call.toolName === toolName)) return "exclusive";
      return typeof own === "function" ? own(input) : own;
    };
    Object.defineProperty(tool, "concurrency", { value: concurrency, configurable: true });
  }

  /** Calls `check` for a postponed call, once. It returns the input to run with, or throws. */
  checkOnce(id: string, toolName: string, check: () => Promise<Input>): Promise<Input> | undefined {
    const postponed = this.#postponed.get(id);
    if (postponed?.toolName !== toolName) return undefined;
    postponed.checked ??= check();
    return postponed.checked;
  }

  /** A result for an unchecked call means that this OMP runs tools in a way that we cannot delay. */
  warnIfUnchecked(id: string): void {
    const postponed = this.#postponed.get(id);
    if (!postponed || postponed.checked) return;
    this.#isExecutionIntercepted = false;
    this.#session.warn(
      `a ${postponed.toolName} call ran before its guards were asked. From now on they judge each ` +
        "step before it starts. Please report this with your version of OMP.",
    );
  }

  forget(id: string): void {
    this.#announced.delete(id);
    this.#postponed.delete(id);
  }
}

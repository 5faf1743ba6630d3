/** A session in pi: how the core reads pi's state, and shows things there. */

import {
  type ExtensionAPI,
  type ExtensionContext,
  getAgentDir,
  VERSION,
} from "@earendil-works/pi-coding-agent";
import type { Bridge } from "../core/bridge.ts";
import type { AllowedCall } from "../core/guard.ts";
import { contextUsageOf, type DescribeCall, historyOf } from "../core/history.ts";
import { warnOnStderr } from "../core/notices.ts";
import { type Answer, type Dialog, Screen } from "../core/screen.ts";
import { CoreSession, type Situation } from "../core/session.ts";
import { returnToEditor } from "../core/terminal/terminal.ts";
import type { ContextUsage, Effects, HostFacts, Subagent, UserNotice } from "../core/wire.ts";
import { showDialog } from "./dialog.ts";
import { lacksSession } from "./live.ts";
import { mcpNameOf } from "./mcp.ts";
import { showLasting } from "./terminal.ts";
import type { PiFacts, PluginParts } from "./wire.ts";

const STATUS_KEY = "hookrig";

/** One run of the extension's factory. */
export interface Binding {
  pi: ExtensionAPI;
  session(ctx: ExtensionContext): Session;
}

export class Session extends CoreSession {
  declare readonly bridge: Bridge<Session>;
  declare readonly root: Session;
  /** `/reload` replaces both, and the old ones throw from then on. */
  pi: ExtensionAPI;
  ctx: ExtensionContext;
  toldOfLateChange = false;

  /** The calls whose results hooks wait for, by id. */
  readonly allowed = new Map<string, AllowedCall>();
  /** Shell code to run before each Bash call. */
  shellPrefix = "";
  /** Whether the model is about to be asked again in this turn. */
  expectsRequest = false;
  isAsking = false;
  /** pi has announced its start, and so will announce its end. */
  isAnnounced = false;

  /** The session of this context. After `/reload` it is the one from before. */
  static open(bridge: Bridge<Session>, pi: ExtensionAPI, ctx: ExtensionContext): Session {
    const id = ctx.sessionManager.getSessionId();
    const known = bridge.topLevelSessions.find((other) => other.id === id);
    const session = Object.assign(known ?? new Session(bridge, pi, ctx), { pi, ctx });
    session.screen.current = session;
    bridge.sessions.add(session);
    return session;
  }

  /** `judge` is given for the side agent of an `agent` handler. */
  constructor(
    bridge: Bridge<Session>,
    pi: ExtensionAPI,
    ctx: ExtensionContext,
    judge?: { agent: Subagent; root: Session },
  ) {
    const manager = ctx.sessionManager;
    super(bridge, judge?.root.screen ?? new Screen(), {
      id: manager.getSessionId(),
      file: manager.getSessionFile() ?? null,
      agent: null,
      cwd: ctx.cwd,
      model: ctx.model?.id,
      history: historyOf(manager, (id, name, input) => this.describeCall(id, name, input)),
      ...judge,
    });
    this.pi = pi;
    this.ctx = ctx;
  }

  get pluginParts(): PluginParts | undefined {
    return this.bridge.workspaces.get(this.cwd)?.details as PluginParts | undefined;
  }

  protected contextUsage(): ContextUsage | undefined {
    return contextUsageOf(this.ctx.sessionManager.getBranch(), this.ctx.model?.cost);
  }

  readonly describeCall: DescribeCall = (id, name, input) => {
    const mcp = name.startsWith("mcp__") && mcpNameOf(this, name);
    return mcp ? { id, name, input, mcp } : { id, name, input };
  };

  /** Sends the outbox. With `triggerTurn`, the model answers it; otherwise it is only stored. */
  sendContext(triggerTurn: boolean): void {
    const message = this.outbox.take();
    if (message) this.pi.sendMessage(message, { triggerTurn });
  }

  displayReport(report: string): void {
    const { hasUI, mode, ui } = this.ctx;
    if (mode === "tui") showLasting(this.pi, report.trimEnd());
    else if (hasUI) ui.notify(report.trimEnd(), "info");
    else if (mode === "json") process.stderr.write(report, () => {});
    // In print mode pi sends `process.stdout.write` to stderr, to keep stdout for the answer.
    else Object.getPrototypeOf(process.stdout).write.call(process.stdout, report, () => {});
  }

  protected hostFacts(): HostFacts {
    const { pi, ctx } = this;
    const details: PiFacts = {
      agentDir: getAgentDir(),
      tools: pi.getAllTools().flatMap(({ name }) => (name.startsWith("mcp__") ? [] : name)),
      lacksSession: lacksSession(ctx),
    };
    return {
      version: VERSION,
      pid: process.pid,
      distrustsProject: !ctx.isProjectTrusted(),
      approximate: pi.getFlag("approximate") === true,
      interactive: ctx.hasUI,
      details,
    };
  }

  protected situation(): Situation {
    return { cwd: this.cwd, model: this.ctx.model?.id };
  }

  protected settings() {
    return {
      effort: this.ctx.model?.reasoning ? this.pi.getThinkingLevel() : undefined,
      title: this.ctx.sessionManager.getSessionName(),
      contextWindow: this.ctx.model?.contextWindow ?? null,
      approvalMode: null,
    };
  }

  protected applyToHost(effects: Effects): void {
    const { shellPrefix, sessionTitle, terminalSequence, returnedPrompt } = effects;
    if (returnedPrompt && this.ctx.mode === "tui") returnToEditor(this.ctx.ui, returnedPrompt);
    if (shellPrefix !== null) this.shellPrefix = shellPrefix;
    if (sessionTitle) this.pi.setSessionName(sessionTitle);
    if (terminalSequence && this.ctx.mode === "tui")
      process.stdout.write(terminalSequence, () => {});
  }

  protected deliverLateContext(wake: boolean): void {
    if (wake || this.ctx.isIdle()) this.sendContext(wake);
  }

  protected display(notices: UserNotice[]): void {
    for (const isWarning of [false, true]) {
      const texts = notices.filter((it) => it.isWarning === isWarning).map(({ text }) => text);
      if (texts.length === 0) continue;
      const text = `${isWarning ? "hookrig: " : ""}${texts.join("\n")}`;
      const isShown = this.#withUi((ui) => {
        if (this.ctx.mode === "tui" && !isWarning) showLasting(this.pi, text);
        else ui.notify(text, isWarning ? "warning" : "info");
      });
      if (!isShown) texts.forEach(warnOnStderr);
    }
  }

  protected displayStatus(text: string | undefined): void {
    this.#withUi((ui) => ui.setStatus(STATUS_KEY, text));
  }

  protected async ask(dialog: Dialog, signal: AbortSignal): Promise<Answer> {
    this.isAsking = true;
    const answer = await showDialog(this.ctx, dialog, signal).finally(() => {
      this.isAsking = false;
    });
    if (answer === "no" && dialog.call && this.wants("PermissionDenied"))
      await this.send({ type: "permissionDenied", call: dialog.call, reason: "denied by user" });
    return answer;
  }

  /** Returns whether there was an interface. The context of a session that is over throws. */
  #withUi(show: (ui: ExtensionContext["ui"]) => void): boolean {
    try {
      if (this.ctx.hasUI) show(this.ctx.ui);
      return this.ctx.hasUI;
    } catch {
      return false;
    }
  }
}

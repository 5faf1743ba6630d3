/** A session in OMP: how the core reads OMP's state, and shows things there. */

import type { AgentSession, ExtensionAPI, ExtensionContext } from "@oh-my-pi/pi-coding-agent";
import type { Bridge } from "../core/bridge.ts";
import { contextUsageOf, historyOf } from "../core/history.ts";
import type { Answer, Dialog, Screen } from "../core/screen.ts";
import { CoreSession, type Situation } from "../core/session.ts";
import { returnToEditor } from "../core/terminal/terminal.ts";
import type { ContextUsage, Effects, HostFacts, UserNotice } from "../core/wire.ts";
import { CallTracker } from "./call-tracker.ts";
import { describeCall } from "./calls.ts";
import { displayNotices } from "./display.ts";
import { CallOrder } from "./internals/call-order.ts";
import { showDialog } from "./internals/dialog.ts";
import { approvalMode } from "./internals/editor.ts";
import { hostFacts } from "./internals/facts.ts";
import type { Identity } from "./internals/identity.ts";
import { afterRedraw } from "./internals/live.ts";
import { setShellPrefix } from "./internals/shell-prefix.ts";
import { withReports } from "./reports.ts";
import { Staged } from "./staged.ts";

const STATUS_KEY = "hookrig";

/** One run of the extension's factory, which `Binding` implements. */
export interface SessionOwner extends Screen<Session> {
  readonly pi: ExtensionAPI;
  readonly bridge: Bridge<Session>;
  /** Asks to see each model request's messages from now on. */
  watchRequests(): void;
}

export class Session extends CoreSession {
  declare readonly bridge: Bridge<Session>;
  declare readonly screen: SessionOwner;
  declare readonly root: Session;
  readonly pi: ExtensionAPI;
  readonly ctx: ExtensionContext;
  /** OMP's own session object. Only the files in `internals` use it. */
  readonly live: AgentSession | undefined;
  readonly identity: Identity<Session>;
  readonly calls = new CallTracker();
  readonly order: CallOrder;
  readonly staged = new Staged();

  /** The hooks that follow the latest compaction. */
  afterCompaction: Promise<unknown> | undefined;
  /** The reason with which a Stop hook last sent the agent back to work. */
  lastBlockReason: string | undefined;
  hasYielded = false;

  constructor(owner: SessionOwner, ctx: ExtensionContext, identity: Identity<Session>) {
    const start = {
      ...identity,
      cwd: ctx.cwd,
      model: ctx.model?.id,
      history: withReports(historyOf(ctx.sessionManager, describeCall)),
    };
    super(owner.bridge, owner, start);
    this.pi = owner.pi;
    this.ctx = ctx;
    this.live = identity.live;
    this.identity = identity;
    this.order = new CallOrder(this);
  }

  /** Sends the outbox during a turn. After the model's final answer, this starts another turn. */
  sendContext(): void {
    const message = this.outbox.take();
    if (message) this.pi.sendMessage(message, { deliverAs: "aside" });
  }

  /** Adds the outbox to an idle session. During a turn, it would wait for the next prompt. */
  storeContext(): void {
    const message = this.outbox.take();
    if (message) this.pi.sendMessage(message, { deliverAs: "nextTurn" });
  }

  protected hostFacts(): Promise<HostFacts> {
    return hostFacts(this);
  }

  protected situation(): Situation {
    return { cwd: this.ctx.sessionManager.getCwd(), model: this.ctx.model?.id };
  }

  protected settings() {
    return {
      contextWindow: this.ctx.model?.contextWindow ?? null,
      approvalMode: approvalMode(this),
      effort: this.ctx.model?.reasoning ? this.pi.getThinkingLevel() : undefined,
      title: this.ctx.sessionManager.getSessionName(),
    };
  }

  protected contextUsage(): ContextUsage | undefined {
    return contextUsageOf(this.ctx.sessionManager.getBranch(), this.ctx.model?.cost);
  }

  /** A subagent whose parent cannot be found has its own id, and so a top-level transcript. */
  protected get transcriptAgentId(): string | null {
    return this.agent && this.id !== this.ctx.sessionManager.getSessionId() ? this.agent.id : null;
  }

  protected applyToHost(effects: Effects): void {
    const { shellPrefix, sessionTitle, terminalSequence, returnedPrompt } = effects;
    if (returnedPrompt && this.ctx.mode === "tui") returnToEditor(this.ctx.ui, returnedPrompt);
    if (shellPrefix !== null) setShellPrefix(this, shellPrefix);
    if (sessionTitle) this.pi.setSessionName(sessionTitle).catch(() => {});
    if (terminalSequence && this.root.ctx.mode === "tui")
      process.stdout.write(terminalSequence, () => {});
  }

  protected deliverLateContext(wake: boolean): void {
    if (wake) this.sendContext();
    else if (this.ctx.isIdle()) this.storeContext();
  }

  protected display(notices: UserNotice[]): void {
    afterRedraw(this, () => displayNotices(this, notices));
  }

  protected displayStatus(text: string | undefined): void {
    this.ctx.ui.setStatus(STATUS_KEY, text);
  }

  protected ask(dialog: Dialog, signal: AbortSignal): Promise<Answer> {
    return showDialog(this, dialog, signal);
  }
}

/**
 * Lets hooks answer OMP's approval prompt, for one call.
 *
 * OMP's events only observe the prompt, and its settings approve a whole tool. So the one execution
 * gets a proxy for the runner through which OMP would ask. OMP still decides whether to ask, and
 * applies its deny rules before it does; no other call ever sees the proxy.
 */

import type { ExtensionRunner, ExtensionToolWrapper } from "@oh-my-pi/pi-coding-agent";
import { INTERRUPTED } from "../../core/guard.ts";
import type { Input } from "../../core/values.ts";
import type { Binding } from "../binding.ts";
import { describeCall, rewrap } from "../calls.ts";
import type { Session } from "../session.ts";
import { checkIfPostponed } from "../tools.ts";
import { completeCall } from "./call-details.ts";
import { followingJobs, TOOLS_WITH_JOBS } from "./jobs.ts";
import { toolWrapper } from "./live.ts";
import { overriding } from "./overriding.ts";
import { forgetStreamedEdit } from "./preview.ts";

type Execute = ExtensionToolWrapper["execute"];

/** The wrapper's fields that its type keeps private. */
interface Wrapper {
  name: string;
  runner?: ExtensionRunner;
  tool?: { execute: Execute };
}

/** The fields of a tool's context that its published type lacks. */
interface ContextExtras {
  toolCall?: { providerMetadata?: { type: string } };
  addAdditionalContext?(text: string): void;
}

/** Thrown through OMP's approval step, to start the execution again with a hook's input. */
export class Rewritten extends Error {
  readonly input: Input;

  constructor(input: Input) {
    super("a hook changed the input");
    this.input = input;
  }
}

/** How one copy of hookrig asks the proxy of another, so that any copy's denial holds. */
const DECIDE = Symbol.for("hookrig.decide");
type Peer = { [DECIDE]?: () => Promise<boolean> };

const intercepting = new WeakSet<object>();

export function bindApprovals(binding: Binding): void {
  binding.onLive(() => interceptExecution(binding));
}

function interceptExecution({ pi, bridge }: Binding): void {
  const prototype = toolWrapper(pi)?.prototype;
  if (!prototype || intercepting.has(bridge)) return;
  intercepting.add(bridge);
  const original = prototype.execute;
  prototype.execute = function (this: Wrapper, ...args: Parameters<Execute>) {
    const sessionId = this.runner?.sessionId;
    const isIts = ({ ctx }: Session) => ctx.sessionManager.getSessionId() === sessionId;
    const session = [...bridge.sessions].findLast(isIts);
    return session ? execute(session, this, original, args) : original.apply(this, args);
  };
}

async function execute(
  session: Session,
  wrapper: Wrapper,
  original: Execute,
  [id, params, signal, onUpdate, context]: Parameters<Execute>,
): ReturnType<Execute> {
  const { calls } = session;
  // If a version of OMP stops waiting for a slow guard, the call must still not run.
  if (calls.undecided.has(id))
    throw new Error("hookrig blocked this call: its guards have not answered.");
  const postponed = checkIfPostponed(session, id, wrapper.name, params as Input);
  const input = !postponed
    ? (params as Input)
    : await postponed.catch((denial: unknown) => {
        session.order.forget(id);
        session.sendContext();
        throw denial;
      });
  const extras = context as ContextExtras | undefined;
  const addContext = extras?.addAdditionalContext?.bind(extras);
  const outer = calls.running.get(id);
  calls.hasContextChannel ||= addContext !== undefined;
  calls.running.set(id, { input, signal, addContext });
  const allowed = calls.allowed.get(id);
  if (allowed) allowed.startedAt = performance.now();

  // Calls from `eval` are judged during their execution, so their approval is not known yet.
  const mayAnswer = allowed ? allowed.approved : session.wants("PreToolUse");
  // A provider's own safety checks are for the user alone.
  const isComputerUse = extras?.toolCall?.providerMetadata?.type === "computer";
  const run = (input: Input) => {
    const { runner, tool, name } = wrapper;
    const replaced: PropertyDescriptorMap = {};
    if (runner && !isComputerUse && (mayAnswer || session.wants("PermissionRequest")))
      replaced.runner = { value: proxyRunner(session, runner, id, name, input) };
    if (tool && TOOLS_WITH_JOBS.has(name) && allowed?.wantsResult !== false)
      replaced.tool = { value: followingJobs(session, tool) };
    const self = replaced.runner || replaced.tool ? Object.create(wrapper, replaced) : wrapper;
    return original.call(self, id, input, signal, onUpdate, context);
  };
  try {
    return await run(input).catch((error: unknown) => {
      if (!(error instanceof Rewritten)) throw error;
      forgetStreamedEdit(session, id);
      wrapper.runner?.markToolCallEmitted(id, wrapper.name);
      return run(error.input);
    });
  } finally {
    if (outer) calls.running.set(id, outer);
    else calls.running.delete(id);
    if (!outer) session.order.forget(id);
    // A call that was refused has no result to carry its context.
    if (wrapper.name !== "yield") session.sendContext();
  }
}

function proxyRunner(
  session: Session,
  runner: ExtensionRunner,
  id: string,
  name: string,
  given: Input,
) {
  let input = given;
  let approved = false;
  let decision: Promise<boolean> | undefined;
  const decideWithPeers = async () => {
    const byPeers = (await (runner as Peer)[DECIDE]?.()) ?? false;
    return (await hooksApprove(session, id, name, input)) || byPeers;
  };
  const decideOnce = () => {
    decision ??= decideWithPeers();
    return decision;
  };
  const overrides = {
    [DECIDE]: decideOnce,
    emitToolCall: async (...args: Parameters<ExtensionRunner["emitToolCall"]>) => {
      const result = await runner.emitToolCall(...args);
      input = result?.input ?? input;
      return result;
    },
    emit: async (event: Parameters<ExtensionRunner["emit"]>[0]) => {
      if (event.type === "tool_approval_requested") approved = await decideOnce();
      // No prompt is shown for an approved call, so other extensions are not told of one.
      return approved ? undefined : runner.emit(event);
    },
    hasUI: () => approved || runner.hasUI(),
    getUIContext: () =>
      approved
        ? { select: async (_title: string, [approve]: string[]) => approve }
        : runner.getUIContext(),
  };
  return overriding(runner, overrides);
}

/** Whether hooks approve the call. False leaves it to the user; a denial is thrown. */
export async function hooksApprove(
  session: Session,
  id: string,
  name: string,
  input: Input,
): Promise<boolean> {
  const described = describeCall(id, name, input);
  const earlier = session.calls.allowed.get(id);
  if (!earlier?.approved && !session.wants("PermissionRequest")) return false;
  const asked = await completeCall(session, described);
  const { signal } = session;
  const event = { type: "permissionRequest", call: asked, saved: earlier?.saved ?? null } as const;
  const reply = (await session.send(event, signal))?.reply;
  if (signal.aborted) throw new Error(INTERRUPTED);
  if (reply?.type === "block") throw new Error(reply.reason);
  if (reply?.type !== "allow") return false;
  const call = { ...asked, input: reply.input ?? asked.input };
  const fresh = { wantsResult: false, filtersResult: false, startedAt: performance.now() };
  session.calls.allowed.set(id, { ...fresh, ...earlier, call, saved: reply.saved, approved: true });
  if (reply.input) throw new Rewritten(rewrap(call, name, input));
  return true;
}

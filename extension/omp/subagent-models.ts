/** Starts a subagent on the model that a hook chose. OMP's `task` call has no field for one. */

import { isRecord } from "../core/values.ts";
import type { Binding } from "./binding.ts";
import type { Session } from "./session.ts";

type Model = NonNullable<Session["ctx"]["model"]>;

/** By the `task` call's id and the task's position, until OMP has named the subagent. */
const byTask = new Map<string, Model>();
const byAgent = new Map<string, Model>();

/** Notes the model for one task of a call. */
export function chooseModel(session: Session, callId: string, index: number, name: string): void {
  const { ctx } = session;
  const model = name === "inherit" ? ctx.model : ctx.models.resolve(name);
  if (model) byTask.set(`${callId} ${index}`, model);
  else
    session.warn(
      `a hook chose the model ${JSON.stringify(name)} for a subagent, but OMP has none of that name, so the subagent keeps its usual one.`,
    );
}

export function bindSubagentModels(binding: Binding): void {
  const { pi } = binding;
  pi.events.on("task:subagent:lifecycle", (event) => {
    if (!isRecord(event) || event.status !== "started") return;
    const task = `${event.parentToolCallId} ${event.index}`;
    const model = byTask.get(task);
    byTask.delete(task);
    if (model) byAgent.set(String(event.id), model);
  });
  pi.on("before_agent_start", async (_event, ctx) => {
    const session = binding.session(ctx);
    const model = session.agent && byAgent.get(session.agent.id);
    if (!session.agent || !model) return;
    byAgent.delete(session.agent.id);
    if (!(await pi.setModel(model)))
      session.warn(`a hook chose ${model.id} for a subagent, but OMP has no key for that model.`);
  });
}

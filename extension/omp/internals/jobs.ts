/**
 * Shows hooks the outcome of commands that run as OMP's background jobs.
 *
 * OMP moves a slow command to the background, reports success, and later gives the model the real
 * output with no tool event. So such a call is kept open when hooks wait for its result. A command
 * that the model itself sent to the background is shown to them again when it has ended.
 */

import type { AgentSession, ExtensionToolWrapper } from "@oh-my-pi/pi-coding-agent";
import type { AllowedCall } from "../../core/guard.ts";
import { contentOf, isRecord, textOf } from "../../core/values.ts";
import type { Session } from "../session.ts";
import { sendResult } from "../tools.ts";
import { overriding } from "./overriding.ts";

type Tool = Pick<ExtensionToolWrapper, "execute">;
type Result = Awaited<ReturnType<Tool["execute"]>>;
type JobManager = NonNullable<AgentSession["asyncJobManager"]>;
type OutputFilter = (output: string) => Promise<string>;

export const TOOLS_WITH_JOBS = new Set(["bash", "eval"]);
/** Claude Code's longest Bash timeout. A server without a deadline must not hold a turn for ever. */
const HOLD_LIMIT_MS = 600_000;

/** What each job's output must pass through, by job id. */
const filtersByManager = new WeakMap<JobManager, Map<string, OutputFilter>>();

/** Returns the tool in a form that follows its job, if hooks wait for the call's result. */
export function followingJobs(session: Session, tool: Tool): Tool {
  const execute: Tool["execute"] = async (id, input, signal, ...rest) => {
    const [allowed, manager] = [session.calls.allowed.get(id), session.live?.asyncJobManager];
    if (!allowed?.wantsResult || !manager) return tool.execute(id, input, signal, ...rest);
    const filters = filtersOf(manager);
    const launch = await tool.execute(id, input, signal, ...rest);
    const jobId = jobOf(launch);
    if (jobId === undefined) return launch;
    const wasRequested = isRecord(input) && input.async === true;
    const result = wasRequested ? undefined : await awaitJob(manager, jobId, signal);
    if (!result) filters.set(jobId, (output) => showToHooks(session, allowed, jobId, output));
    return result ?? launch;
  };
  return overriding(tool, { execute });
}

function jobOf({ details }: Result): string | undefined {
  const job = isRecord(details) && isRecord(details.async) ? details.async : undefined;
  return job?.state === "running" ? String(job.jobId) : undefined;
}

/** Returns the result that the call would have had in the foreground, unless the job runs on. */
async function awaitJob(manager: JobManager, jobId: string, signal: AbortSignal | undefined) {
  const job = manager.getJob(jobId);
  if (!job) return undefined;
  // OMP does not deliver the output of a job that is being watched.
  manager.watchJobs([jobId]);
  const cancel = () => manager.cancel(jobId);
  signal?.addEventListener("abort", cancel);
  if (signal?.aborted) cancel();
  const limit = Promise.withResolvers<void>();
  const timer = setTimeout(limit.resolve, HOLD_LIMIT_MS);
  await Promise.race([job.promise, limit.promise]);
  clearTimeout(timer);
  signal?.removeEventListener("abort", cancel);
  if (job.status !== "running") manager.acknowledgeDeliveries([jobId]);
  manager.unwatchJobs([jobId]);
  if (job.status === "running") return undefined;

  const { async: _job, images = [], ...details } = job.latestDetails ?? {};
  const text = job.resultText ?? job.errorText ?? "Command aborted";
  return { content: [...contentOf(text), ...images], details, isError: job.status !== "completed" };
}

/** Filtering where a job ends covers its delivery to the model, and `hub`'s `wait` and `jobs` too. */
function filtersOf(manager: JobManager): Map<string, OutputFilter> {
  const known = filtersByManager.get(manager);
  if (known) return known;
  const filters = new Map<string, OutputFilter>();
  filtersByManager.set(manager, filters);
  const register = manager.register.bind(manager);
  manager.register = (type, label, run, options) => {
    const runAndFilter: typeof run = async (job) => {
      const filter = (output: string) => filters.get(job.jobId)?.(output) ?? output;
      try {
        const outcome = await run(job);
        return typeof outcome === "string" ? await filter(outcome) : outcome;
      } catch (error) {
        if (error instanceof Error) error.message = await filter(error.message);
        throw error;
      } finally {
        filters.delete(job.jobId);
      }
    };
    return register(type, label, runAndFilter, options);
  };
  return filters;
}

/**
 * Even a failed job counts as a success here, since only PostToolUse can replace output. In Claude
 * Code too, the model gets a job's output from a call that succeeds.
 */
async function showToHooks(session: Session, allowed: AllowedCall, jobId: string, output: string) {
  if (!session.bridge.sessions.has(session)) return output;
  const details = { async: { jobId } };
  const result = { content: contentOf(output), details, isError: false, interrupted: false };
  const sent = await sendResult(session, allowed, result, null);
  return sent?.reply.content ? textOf(sent.reply.content) : output;
}

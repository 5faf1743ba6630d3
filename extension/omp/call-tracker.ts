/** What is known of a session's tool calls, from their PreToolUse hooks to their results. */

import type { AllowedCall } from "../core/guard.ts";
import type { Input } from "../core/values.ts";

interface RunningCall {
  input: Input;
  signal: AbortSignal | undefined;
  /** OMP's own channel for a call's context, from 18.3. */
  addContext: ((text: string) => void) | undefined;
}

/** Each collection is by call id. */
export class CallTracker {
  /** Calls whose hooks are still running. */
  readonly undecided = new Set<string>();
  /** With `awaitsInnerCall`, it was a write to a device, and OMP has yet to announce the inner call. */
  readonly allowed = new Map<string, AllowedCall & { awaitsInnerCall?: boolean }>();
  readonly running = new Map<string, RunningCall>();
  hasContextChannel = false;
}

/** Escape and `/clear`, for which OMP has no event, and ending a turn when a hook asks for it. */

import type { Binding } from "../binding.ts";
import { replaceSession, saveTranscript } from "../lifecycle.ts";

/** The reason that OMP gives for Escape, and for an RPC client's `abort`. */
const USER_INTERRUPT = "Interrupted by user";

export function bindInterrupts(binding: Binding): void {
  binding.onLive((live) => {
    const abort = live.abort.bind(live);
    live.abort = (options) => {
      const session = binding.current;
      const isUsers = options?.reason === USER_INTERRUPT;
      // OMP also aborts before it compacts or switches, which must not cancel SessionStart hooks.
      if (isUsers || session?.isStarted) session?.interrupt();
      if (isUsers && live.isStreaming && session?.wants("Interrupt") && !session.agent) {
        void session.send({ type: "interrupt" }, null);
      }
      return abort(options);
    };

    const reset = live.resetSessionContext?.bind(live);
    live.resetSessionContext = async () => {
      if (binding.current) saveTranscript(binding.current);
      const result = await reset?.();
      const session = binding.current;
      if (result && session) replaceSession(binding, session.ctx, "clear");
      return result;
    };

    live.agent.addBeforeModelCall?.(() => {
      const session = binding.current;
      if (!session?.mustEndTurn) return undefined;
      if (!session.agent) session.mustEndTurn = false;
      return { stop: true };
    });
  });
}

/**
 * Lets hooks answer the permission requests that OMP makes of an editor.
 *
 * OMP makes its request before the approval step that approvals.ts intercepts, and a yes to the
 * request passes that step too.
 */

import { type Input, replaceFields } from "../../core/values.ts";
import type { Binding } from "../binding.ts";
import { watchApproval } from "../notifications.ts";
import type { Session } from "../session.ts";
import { checkIfPostponed } from "../tools.ts";
import { hooksApprove, Rewritten } from "./approvals.ts";
import { editorOf } from "./editor.ts";
import { asContent, interceptPermissions, type PendingCall } from "./editor-client.ts";
import { forgetStreamedEdit } from "./preview.ts";

export function bindEditor(binding: Binding): void {
  binding.onLive(() => {
    const first = binding.current;
    const client = first && editorOf(first)?.client;
    if (!first || !client) return;
    const session = () => binding.current ?? first;
    interceptPermissions(client)?.push({
      approves: (call) => approves(session(), call),
      watch: ({ toolCallId, toolName, rawInput }) =>
        watchApproval(session(), toolCallId, toolName, rawInput as Input),
    });
  });
}

async function approves(session: Session, call: PendingCall): Promise<boolean> {
  const { toolCallId: id, toolName: name } = call;
  let input = call.rawInput as Input;
  try {
    // A postponed call is about to run, and its guards must be asked before the user is.
    input = (await checkIfPostponed(session, id, name, input)) ?? input;
    if (input !== call.rawInput) rewrite(call, input);
    return await hooksApprove(session, id, name, input);
  } catch (error) {
    if (error instanceof Rewritten) {
      replaceFields(input, error.input);
      rewrite(call, error.input);
      forgetStreamedEdit(session, id);
      return true;
    }
    // A call that was refused has no result to carry its context.
    session.sendContext();
    throw error;
  }
}

/** OMP runs the very object that it asks about, and applies its deny rules to it afterwards. */
function rewrite(call: PendingCall, input: Input): void {
  replaceFields(call.rawInput as Input, input);
  if (typeof input.command !== "string") return;
  call.title = input.command;
  call.content = asContent(input.command);
}

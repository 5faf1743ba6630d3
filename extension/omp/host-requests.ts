/** The host requests that are OMP's own: previews and look-ups that need its process. */

import { describeProgram, describePush } from "./internals/commands.ts";
import { locate } from "./internals/locate.ts";
import {
  currentTag,
  findRewrites,
  previewEdit,
  previewResolution,
  previewStaged,
} from "./internals/preview.ts";
import { previewRefactoring } from "./internals/refactoring.ts";
import { fileOfUrl } from "./saved-output.ts";
import type { Session } from "./session.ts";
import { chooseModel } from "./subagent-models.ts";
import type { OmpRequest } from "./wire.ts";

export function answerOwn(session: Session, request: OmpRequest, signal: AbortSignal): unknown {
  switch (request.type) {
    case "previewEdit":
      return previewEdit(session, request.input);
    case "previewStaged":
      return previewStaged(session);
    case "previewResolution":
      return previewResolution(session, request.id, request.content);
    case "previewRefactoring":
      return previewRefactoring(session.cwd, request.input, signal);
    case "findRewrites":
      return findRewrites(request, signal);
    case "describeProgram":
      return describeProgram(session, request.name);
    case "describePush":
      return describePush(session, request.branch);
    case "locate":
      return locate(session.cwd, request.written, request.path);
    case "fileOfUrl":
      return fileOfUrl(session.ctx, request.url);
    case "chooseModel":
      return chooseModel(session, request.callId, request.index, request.model);
    case "tag":
      return currentTag(session, request.path);
  }
}

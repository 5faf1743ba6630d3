/** The host requests that are pi's own: a preview and a look-up that need its process. */

import { existsSync } from "node:fs";
import { access, readFile } from "node:fs/promises";
import { createEditTool, type EditToolInput } from "@earendil-works/pi-coding-agent";
import { asMacOsSpellsIt } from "../core/files.ts";
import type { Input } from "../core/values.ts";
import type { Session } from "./session.ts";
import type { PiRequest } from "./wire.ts";

export function answerOwn({ cwd }: Session, request: PiRequest): unknown {
  if (request.type === "locate") return asMacOsSpellsIt(request.path).find(existsSync);
  return previewEdit(cwd, request.input);
}

/** Runs pi's own edit tool, and keeps what it would write. */
async function previewEdit(cwd: string, input: Input): Promise<string | undefined> {
  let after: string | undefined;
  const writeFile = async (_path: string, text: string) => {
    after = text;
  };
  const tool = createEditTool(cwd, { operations: { access, readFile, writeFile } });
  // An edit that fails here fails in the same way when it runs.
  await tool.execute("hookrig-preview", input as EditToolInput).catch(() => {});
  return after;
}

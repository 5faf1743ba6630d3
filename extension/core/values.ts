/** Small helpers for values whose type is not known. */

/** The input of a tool call. */
export type Input = Record<string, unknown>;

export function isRecord(value: unknown): value is Input {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

export function describeError(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The text of a message's content, without its images and thinking. */
export function textOf(content: unknown): string {
  if (!Array.isArray(content)) return typeof content === "string" ? content : "";
  const blocks = content.filter(isRecord).filter((block) => block.type === "text");
  return blocks.map((block) => block.text).join("\n");
}

/** The content of a message that is only this text. */
export function contentOf(text: string): { type: "text"; text: string }[] {
  return [{ type: "text", text }];
}

/** Changes an input in place, for an agent that runs the very object that it has shown us. */
export function replaceFields(target: Input, { ...fields }: Input): void {
  for (const key of Object.keys(target)) delete target[key];
  Object.assign(target, fields);
}

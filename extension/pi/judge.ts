/** The model calls of `prompt` and `agent` handlers, on pi's own models and credentials. */

import {
  createAgentSession,
  DefaultResourceLoader,
  type ExtensionContext,
  getAgentDir,
  SessionManager,
  SettingsManager,
} from "@earendil-works/pi-coding-agent";
import { type JudgeRequest, messagesFor, newJudge, runTurn } from "../core/judge.ts";
import { textOf } from "../core/values.ts";
import { modelRuntimeOf } from "./live.ts";
import { Session } from "./session.ts";
import { bindTools } from "./tools.ts";
import { READING_TOOLS } from "./wire.ts";

type Model = NonNullable<ExtensionContext["model"]>;

export async function askJudge(session: Session, request: JudgeRequest, signal: AbortSignal) {
  const model = findModel(session.ctx, request.model);
  if (!model) throw new Error("there is no model to ask");
  const reply = await (request.withTools ? investigate : complete)(session, model, request, signal);
  if (reply?.role !== "assistant") throw new Error("its model said nothing");
  if (reply.stopReason === "error") throw new Error(reply.errorMessage ?? "its model failed");
  return textOf(reply.content);
}

/** A hook written for Claude Code may name a model that the user does not have here. */
function findModel({ model, modelRegistry }: ExtensionContext, name: string | null) {
  if (!name) return model;
  const available = modelRegistry.getAvailable();
  const ofProvider = available.filter(({ provider }) => provider === model?.provider);
  return (
    [...ofProvider, ...available].find(({ id, provider }) =>
      [id, `${provider}/${id}`].includes(name),
    ) ??
    ofProvider.findLast(({ id }) => id.includes(name)) ??
    model
  );
}

function complete(session: Session, model: Model, request: JudgeRequest, signal: AbortSignal) {
  const { sessionManager, modelRegistry } = session.ctx;
  const messages = messagesFor(request, sessionManager.getBranch(), session.describeCall);
  return modelRegistry.complete(
    model,
    { systemPrompt: request.instructions, messages },
    { signal },
  );
}

/** Runs a side agent that can only read, and whose reads meet the user's hooks. */
async function investigate(
  root: Session,
  model: Model,
  request: JudgeRequest,
  signal: AbortSignal,
) {
  const { bridge, ctx, cwd } = root;
  const judge = new Session(bridge, root.pi, ctx, { agent: newJudge(), root });
  const settingsManager = SettingsManager.inMemory();
  const resourceLoader = new DefaultResourceLoader({
    cwd,
    agentDir: getAgentDir(),
    settingsManager,
    systemPrompt: request.instructions,
    appendSystemPrompt: [],
    noExtensions: true,
    noSkills: true,
    noPromptTemplates: true,
    noThemes: true,
    noContextFiles: true,
    extensionFactories: [(pi) => bindTools({ pi, session: () => judge })],
  });
  await resourceLoader.reload();
  const { session: side } = await createAgentSession({
    cwd,
    model,
    modelRuntime: modelRuntimeOf(ctx),
    tools: READING_TOOLS,
    resourceLoader,
    settingsManager,
    sessionManager: SessionManager.inMemory(cwd),
  });
  try {
    await runTurn(side, judge, request.prompt, signal);
    return side.messages.findLast(({ role }) => role === "assistant");
  } finally {
    side.dispose();
  }
}

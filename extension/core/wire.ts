// Generated from crates/host/src/wire. To update: UPDATE_GENERATED=1 cargo test --workspace --lib

export const VERSION = "0.1.1";

export type HookEvent = "Setup" | "SessionStart" | "InstructionsLoaded" | "UserPromptSubmit" | "UserPromptExpansion" | "PreSkillShellCommand" | "PreToolUse" | "PermissionRequest" | "PermissionDenied" | "PostToolUse" | "PostToolUseFailure" | "PostToolBatch" | "SubagentStart" | "SubagentStop" | "TaskCreated" | "TaskCompleted" | "TeammateIdle" | "Stop" | "StopFailure" | "Interrupt" | "PreCompact" | "PostCompact" | "PreModelSwitch" | "PostModelSwitch" | "Notification" | "MessageDisplay" | "ConfigChange" | "CwdChanged" | "FileChanged" | "DirectoryAdded" | "WorktreeCreate" | "WorktreeRemove" | "Elicitation" | "ElicitationResult" | "SessionEnd";

export type BatchCall = { call: Call, text: string, };

export type Call = { id: string, name: string, input: Record<string, unknown>,
/**
 * What the model said the call is for, if the host keeps that outside the input.
 */
intent?: string, mcp?: McpName,
/**
 * For a call that changes the list of tasks.
 */
todos?: TodoChange, };

export type CallDecision = { "type": "proceed" } & Clearance | { "type": "ask", question: Question, then: Clearance, } | { "type": "block", reason: string, } | { "type": "postpone" } | { "type": "unhooked", generation: number, };

export type Clearance = {
/**
 * The input to run with, if a hook has changed it.
 */
input: Record<string, unknown> | null,
/**
 * Send this back with the later events of the call.
 */
saved: unknown,
/**
 * Report the call's result.
 */
wantsResult: boolean,
/**
 * The result may show a denied file, so the model must not read it unless the engine has.
 */
filtersResult: boolean,
/**
 * Report a `permissionRequest` before asking the user, even if that event has no hooks.
 */
approved: boolean, };

export type Command = { name: string, args: string,
/**
 * `user`, `project`, `plugin`, `mcp` or `builtin`.
 */
origin: string, };

export type CompactionDecision = { "type": "proceed", instructions: Array<string>, } | { "type": "block", reason: string, };

export type ContextUsage = { secondsSinceAnswer: number, tokens: number,
/**
 * US dollars for a million tokens written to the present model's cache, if it has a price.
 */
cacheWritePrice: number | null, };

export type Decision = { "type": "proceed" } | { "type": "block", reason: string, };

export type Effects = {
/**
 * Reminders for the model's next request.
 */
context: Array<string>,
/**
 * Start a turn for the context, if none is under way.
 */
wake: boolean,
/**
 * End the turn before the next request.
 */
endsTurn: boolean, notices: Array<UserNotice>,
/**
 * Shell code to run before each Bash call. Empty removes it.
 */
shellPrefix: string | null, sessionTitle: string | null, terminalSequence: string,
/**
 * A prompt that was blocked, for the user to edit and send again.
 */
returnedPrompt: string | null, };

export type Entry = { id: string, timestamp: string, body: EntryBody, };

export type EntryBody = { "prompt": { text: string, } } | { "command": { name: string, args: string, } } | { "meta": { text: string, } } | { "assistant": { text: string, calls: Array<Call>, model: string, stopReason: string, usage: Usage, } } | { "toolResult": { callId: string, tool: string, text: string, isError: boolean, } } | { "compaction": { summary: string, } };

export type Expansion = { "type": "unknown" } | { "type": "text", text: string,
/**
 * Something was filled in. If not, the agent's own text for a skill is as good.
 */
isChanged: boolean, } | { "type": "block", reason: string, };

export type HostCall = { "type": "judge", model: string | null, instructions: string, prompt: string,
/**
 * The model sees the conversation so far.
 */
withConversation: boolean,
/**
 * The model may read and search files first.
 */
withTools: boolean, } | { "type": "mcpTool", server: string, tool: string, input: unknown, };

export type HostEvent = { "type": "sessionStart", source: string,
/**
 * Setup's trigger, if a flag asked for it.
 */
setup: string | null,
/**
 * The hook context that a resumed conversation holds already.
 */
existingContext: Array<string>, usage?: ContextUsage, } | { "type": "sessionEnd", reason: string, } | { "type": "instructionsLoaded", files: Array<string>, reason: string, } | { "type": "prompt", text: string, command: Command | null, } | { "type": "skillLoaded" } | { "type": "expand" } & Invocation | { "type": "toolCall", call: Call,
/**
 * The tools of the step's earlier calls that have not ended, if this one can wait for them.
 */
ahead: Array<string>,
/**
 * The model called it through another tool, so the host reports it again when it starts.
 */
isWrapped: boolean,
/**
 * For that second report, what the reply to the first asked to have saved.
 */
saved: unknown, } | { "type": "toolResult", call: Call, result: ToolResult,
/**
 * Saved before the call and sent back with its result, so PostToolUse can show the old text.
 */
saved: unknown, } | { "type": "toolBatch", calls: Array<BatchCall>, } | { "type": "permissionRequest", call: Call,
/**
 * What the reply to the call asked to have saved. It may hold a hook's approval.
 */
saved: unknown, } | { "type": "permissionDenied", call: Call, reason: string, } | { "type": "approvalWaiting", call: Call, } | { "type": "idle" } | { "type": "stop" } & Stopping | { "type": "stopFailure", status: number | null, message: string, } | { "type": "interrupt" } | { "type": "subagentStart" } | { "type": "subagentStop" } & Stopping | { "type": "preCompact", automatic: boolean, instructions: string | null, } | { "type": "postCompact", automatic: boolean, summary: string,
/**
 * The instructions of PreCompact hooks, if no model was given them for the summary.
 */
unusedInstructions?: Array<string>, } | { "type": "modelSwitch", from: string, to: string, usage?: ContextUsage, } | { "type": "cwdChange", from: string, to: string, } | { "type": "fileChange", path: string, change: string, } | { "type": "configChange", path: string, source: string, } | { "type": "slashCommand", words: string, } | { "type": "hooksCommand", words: string, };

export type HostFacts = { version: string, pid: number,
/**
 * There is a user who can be asked.
 */
interactive: boolean,
/**
 * `--approximate` was given.
 */
approximate: boolean,
/**
 * The agent itself says that the project is not trusted.
 */
distrustsProject: boolean,
/**
 * Whatever else this host's own code wants to know.
 */
details: unknown, };

export type HostRequest = { "type": "awaitUser" } | { "type": "confirm", title: string, message: string, sections: Sections, } | { "type": "own", request: unknown, } | { "type": "relay", workspace: string, event: HostEvent, } | HostCall;

export type Interest = { workspace: string,
/**
 * Counts reloads, so that an `unhooked` from before one is not believed.
 */
generation: number, events: HookEvent[],
/**
 * Whether there is a hook that could read the transcript. Permission rules do not.
 */
wantsTranscript: boolean,
/**
 * Whatever else this host's extension wants to know.
 */
details: unknown, shell: ShellSetup, };

export type Invocation = {
/**
 * The id of the model's call, or a new one.
 */
id: string, command: Command,
/**
 * Its file, if the agent says.
 */
file: string | null,
/**
 * Otherwise its text below the header, which tells apart the files of one name.
 */
body: string | null, byModel: boolean, };

export type ItemState = "on" | "off" | "waits" | "changed" | "twin" | "never" | "broken";

export type McpName = { server: string,
/**
 * Whose configuration names the server: `user`, `project` or `plugin`.
 */
source: string, tool: string, };

export type Menu = { title: string, items: Array<MenuItem>,
/**
 * What came of the words after the command.
 */
outcome: string | null,
/**
 * The whole answer, for a client that cannot show a menu.
 */
text: string, };

export type MenuAction = { label: string,
/**
 * The words after `/hooks` that do it.
 */
words: string,
/**
 * It puts a question to the user, so the menu must make way.
 */
asks: boolean, };

export type MenuItem = {
/**
 * Empty for an item that no command can name.
 */
id: string, group: string, state: ItemState, name: string, source: string, details: Array<Row>, actions: Array<MenuAction>, };

export type Output = {
/**
 * What the model reads in place of the result, if a hook has replaced it.
 */
content: unknown[] | null, };

export type PermissionDecision = { "type": "allow", input: Record<string, unknown> | null, saved: unknown, } | { "type": "ask" } | { "type": "block", reason: string, };

export type Question = { title: string,
/**
 * The question as one text, for a client that cannot page.
 */
message: string, sections: Sections,
/**
 * What the model reads if the user says no.
 */
refusal: string, };

export type Replies = { sessionStart: Started, prompt: Decision, stop: Decision, subagentStop: Decision, configChange: Decision, expand: Expansion, toolCall: CallDecision, permissionRequest: PermissionDecision, toolResult: Output, preCompact: CompactionDecision, slashCommand: string, hooksCommand: Menu, };

export type Request = { id: number, session: Session,
/**
 * The latest `state` that an engine sent for the session.
 */
state: unknown,
/**
 * No hook gets its input before the `transcript` that `completes` this.
 */
transcriptFollows: boolean, event: HostEvent, };

export type Row = { label: string, text: string, };

export type Sections = {
/**
 * Who asks.
 */
origin: Array<Row>, reason: string,
/**
 * What is asked about. It is paged if it is long.
 */
details: Array<Row>, };

export type Session = {
/**
 * The extension's number for it. A new one after each switch.
 */
key: number, workspace: string, cwd: string,
/**
 * Where the top-level session began, if not in `cwd`. Its transcript stays with that project.
 */
startDir?: string,
/**
 * The top-level session's id and file, also in a subagent.
 */
id: string, file: string | null, agent: Subagent | null, promptId: string | null, model: string | null, contextWindow: number | null,
/**
 * The host's name for how hard the model thinks.
 */
effort?: string, title?: string,
/**
 * The host's own name for its way to approve calls.
 */
approvalMode: string | null,
/**
 * The skills and commands loaded so far.
 */
skills: Array<Skill>,
/**
 * How many tool calls it has made, also of tools that no hook concerns.
 */
toolCalls: number, };

export type ShellSetup = {
/**
 * The `env` of settings. Whoever starts the shell adds `CLAUDE_CODE_SESSION_ID`.
 */
variables: Record<string, string>,
/**
 * Shell code that sets the PATH, or nothing. As a variable, a start-up file would replace it.
 */
pathPrefix: string, };

export type Skill = { name: string,
/**
 * A host may not say where a command's file is.
 */
file: string | null, };

export type Started = {
/**
 * The first prompt of a run that has no user.
 */
initialMessage: string | null, };

export type Status = { text: string,
/**
 * It shows once the request has taken this long.
 */
delayMs: number, };

export type Stopping = { lastMessage: string, backgroundTasks: unknown[], };

export type Subagent = { id: string,
/**
 * The host's name for its definition.
 */
kind: string | null,
/**
 * A hook of the type `agent` started it.
 */
isForAHook: boolean, };

export type ToEngine = { "configure": { workspace: string, host: HostFacts,
/**
 * The last state that an engine asked to have remembered for this folder.
 */
remembered: unknown, } } | { "request": Request } | { "transcript": { update: TranscriptUpdate | null,
/**
 * It ends what a request announced with `transcriptFollows`.
 */
completes: boolean, } } | { "cancel": { id: number, } } | { "answer": { id: number, value: unknown, error: string | null, } } | { "close": { session: number, } } | { "warned": { workspace: string, session: string, texts: Array<string>, } } | "ping" | "shutdown";

export type ToExtension = { "type": "hello", version: string, } | { "type": "pong" } | { "type": "interest" } & Interest | { "type": "resting", workspace: string, isResting: boolean, } | { "type": "remember", workspace: string, state: unknown, } | { "type": "unusable", workspace: string, message: string, } | { "type": "reply", id: number,
/**
 * Its type is the one that [`Replies`] gives for the request's event.
 */
reply: unknown, effects: Effects, } | { "type": "state", session: number, state: unknown, } | { "type": "failure", id: number, message: string, } | { "type": "late", session: number | null, effects: Effects, } | { "type": "hostRequest", id: number,
/**
 * The extension's request that it serves, which tells whose session it is about.
 */
request: number | null, body: HostRequest, } | { "type": "warnings", workspace: string | null, texts: Array<string>, } | { "type": "abandon", id: number, } | { "type": "started", pid: number, } | { "type": "ended", pid: number, } | { "type": "status", request: number, status: Status | null, };

export type Todo = { content: string, status: string, };

export type TodoChange = { before: Array<Todo>, after: Array<Todo>, };

export type ToolResult = { content: unknown[], details: unknown, isError: boolean, interrupted: boolean, durationMs: number,
/**
 * The file with all that a command printed, if `content` is only a part or a summary.
 */
fullOutput?: string, };

export type TranscriptUpdate = { sessionId: string, agentId: string | null, cwd: string,
/**
 * As in the `Session`.
 */
startDir?: string,
/**
 * These entries begin the conversation, and replace what the file holds.
 */
fromStart: boolean, entries: Array<Entry>, };

export type Usage = { input: number, output: number, cacheRead: number, cacheWrite: number, };

export type UserNotice = { isWarning: boolean,
/**
 * The text holds a hook's output, which may be secret and so stays out of the log.
 */
quotesHook: boolean,
/**
 * Safe for a terminal.
 */
text: string, };

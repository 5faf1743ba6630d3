import assert from "node:assert/strict";
import { appendFileSync } from "node:fs";
import { type TestContext, test } from "node:test";
import { guardCall, isUnhooked } from "../core/guard.ts";
import { spawnWithNode } from "../core/node-child.ts";
import { Outbox } from "../core/outbox.ts";
import type { CoreSession } from "../core/session.ts";
import { type HostFacts, VERSION } from "../core/wire.ts";
import { effects, FOLDER, setUp, until } from "./fake-engine.ts";

const PROCEED = {
  input: null,
  saved: null,
  wantsResult: false,
  filtersResult: false,
  approved: true,
};

function callBash(session: CoreSession, command = "ls") {
  const call = { id: "1", name: "bash", input: { command } };
  return guardCall(
    session,
    { type: "toolCall", call, ahead: [], isWrapped: false, saved: null },
    session.signal,
  );
}

async function reasonOf(outcome: ReturnType<typeof callBash>): Promise<string> {
  const settled = await outcome;
  return settled.type === "block" ? settled.reason : assert.fail(`it is ${settled.type}`);
}

test("a dead engine blocks a guarded call, and the next one gets the saved state", async (t) => {
  const { session, engine } = setUp(t);
  const outcome = callBash(session);
  const first = await engine();
  await first.take("request");
  first.say({ type: "state", session: session.key, state: { spent: ["a"] } });
  first.say({ type: "remember", workspace: FOLDER, state: "kept" });
  first.kill();
  assert.match(await reasonOf(outcome), /engine stopped \(SIGKILL\).*Reinstall it/);

  void callBash(session);
  const second = await engine(2);
  assert.equal((await second.take("configure")).remembered, "kept");
  assert.deepEqual((await second.take("request")).state, { spent: ["a"] });
});

test("a dead engine lets a call pass, with a warning, where there is no guard", async (t) => {
  const { session, engine } = setUp(t, { events: ["PostToolUse"] });
  const outcome = callBash(session);
  await (await engine()).take("request");
  (await engine()).kill();
  assert.equal((await outcome).type, "unhooked");
  assert.match(session.shown.join(), /hooks did not run/);
});

test("an engine of another version is refused", async (t) => {
  const { session } = setUp(t, { version: "0.0.0" });
  assert.match(await reasonOf(callBash(session)), /engine is version 0\.0\.0/);
});

/** An engine has been silent for all its time, and a second one for a moment. The clock stands still. */
async function afterSilence(t: TestContext) {
  t.mock.timers.enable({ apis: ["setTimeout"] });
  const setup = setUp(t, { version: null });
  for (const [index, waits] of [[9500, 500], [500]].entries()) {
    const outcome = callBash(setup.session);
    await setup.engine(index + 1);
    for (const wait of waits) t.mock.timers.tick(wait);
    assert.match(await reasonOf(outcome), /does not answer\. Reinstall it/);
  }
  return { ...setup, second: await setup.engine(2) };
}

test("a silent engine is waited for once, and blocks calls at once until it answers", async (t) => {
  const { session, second, engines } = await afterSilence(t);
  assert.match(await reasonOf(callBash(session)), /does not answer\. Reinstall it/);
  assert.equal(await session.send({ type: "interrupt" }), undefined);
  assert.match(session.shown.at(-1) ?? "", /hooks did not run.*does not answer/);

  second.greet();
  await new Promise(setImmediate);
  const outcome = callBash(session);
  second.reply(await second.take("request"), { type: "block", reason: "judged" });
  assert.equal(await reasonOf(outcome), "judged");
  assert.equal(engines.length, 2);
});

test("an engine that stays silent is started again and again, and leaves with the agent", async (t) => {
  const { session, second, engine } = await afterSilence(t);
  for (const wait of [9000, 500]) t.mock.timers.tick(wait);
  assert.ok(second.isKilled);
  const outcome = callBash(session);
  const third = await engine(3);
  t.mock.timers.tick(500);
  assert.match(await reasonOf(outcome), /does not answer/);
  await session.bridge.shutDown();
  assert.ok(third.isKilled);
});

test("an agent that was too busy to read the greeting keeps its engine", async (t) => {
  t.mock.timers.enable({ apis: ["setTimeout"] });
  const { session, engine } = setUp(t, { version: null });
  void callBash(session);
  const fake = await engine();
  fake.greet();
  t.mock.timers.tick(60_000);
  await new Promise(setImmediate);
  t.mock.timers.tick(60_000);
  assert.ok(!fake.isKilled);
});

test("a program that replaces a silent one is started at once, and gets all its time", async (t) => {
  const { session, second, engine, program } = await afterSilence(t);
  appendFileSync(program, "mended");
  const opened = session.open();
  const third = await engine(3);
  assert.ok(second.isKilled);
  const configure = await third.take("configure");
  t.mock.timers.tick(9000);
  third.greet();
  third.write(JSON.stringify({ configure }));
  await opened;
  assert.ok(session.workspace);
});

/** An engine has loaded the folder. Only `pass` moves the clock, a second at a time. */
async function withClock(t: TestContext) {
  t.mock.timers.enable({ apis: ["setInterval", "setTimeout"] });
  const setup = setUp(t);
  await setup.session.open();
  const pass = async (seconds: number) => {
    for (let second = 0; second < seconds; second++) {
      t.mock.timers.tick(1000);
      await new Promise(setImmediate);
    }
  };
  return { ...setup, first: await setup.engine(), pass };
}

test("an engine that hangs blocks a guarded call, lets an event pass, and is replaced", async (t) => {
  const { session, first, engine, pass } = await withClock(t);
  first.isSilent = true;
  const [outcome, event] = [callBash(session), session.send({ type: "interrupt" })];
  await pass(24);
  assert.ok(!first.isKilled);
  await pass(1);
  assert.ok(first.isKilled);
  assert.match(await reasonOf(outcome), /stopped answering\. It restarts.*Reinstall it/);
  assert.equal(await event, undefined);
  assert.match(session.shown.join("\n"), /hooks did not run: its engine stopped answering/);

  const next = callBash(session);
  const second = await engine(2);
  second.reply(await second.take("request"), { type: "block", reason: "judged" });
  assert.equal(await reasonOf(next), "judged");
});

test("an engine that hangs while it loads a folder is given up too", async (t) => {
  const { session, first, pass } = await withClock(t);
  first.isSilent = true;
  const failure = session.bridge.open("/other", {} as HostFacts).catch(String);
  await pass(25);
  assert.ok(first.isKilled);
  assert.match((await failure) ?? "", /stopped answering/);
});

test("an interrupt ends the wait for a slow load, and the next call finds it done", async (t) => {
  const { session, engine } = setUp(t, { version: null });
  const interrupted = callBash(session);
  const fake = await engine();
  const configure = await fake.take("configure");
  session.interrupt();
  assert.match(await reasonOf(interrupted), /interrupted/);

  fake.greet();
  fake.write(JSON.stringify({ configure }));
  const outcome = callBash(session);
  fake.reply(await fake.take("request"), { type: "block", reason: "judged" });
  assert.equal(await reasonOf(outcome), "judged");
});

test("a request may take an hour, as long as the engine answers pings", async (t) => {
  const { session, first, pass } = await withClock(t);
  const outcome = callBash(session);
  await pass(3600);
  first.reply(await first.take("request"), { type: "block", reason: "judged" });
  assert.equal(await reasonOf(outcome), "judged");
});

test("an idle engine gets no ping, and nor does one whose calls are quick", async (t) => {
  const { session, first, pass } = await withClock(t);
  await pass(60);
  for (let call = 0; call < 20; call++) {
    const outcome = callBash(session);
    await pass(4);
    first.reply(await first.take("request"), { type: "block", reason: "judged" });
    await outcome;
  }
  assert.equal(first.pings, 0);
});

test("a machine that sleeps while a ping is under way keeps its engine", async (t) => {
  const { session, first, pass } = await withClock(t);
  const outcome = callBash(session);
  first.isSilent = true;
  await pass(10);
  assert.equal(first.pings, 1);
  // On waking, the clocks have jumped, and the overdue timer runs once before any output is read.
  for (const clock of [Date, performance]) {
    const later = clock.now() + 3_600_000;
    t.mock.method(clock, "now", () => later);
  }
  await pass(5);
  first.isSilent = false;
  first.say({ type: "pong" });
  await pass(60);
  first.reply(await first.take("request"), { type: "block", reason: "judged" });
  assert.equal(await reasonOf(outcome), "judged");
});

test("an engine that hangs is ended even if the call that waited was interrupted", async (t) => {
  const { session, first, pass } = await withClock(t);
  first.isSilent = true;
  void callBash(session);
  await pass(10);
  session.interrupt();
  await pass(15);
  assert.ok(first.isKilled);
});

test("an agent that leaves ends an engine that has missed a ping, and no healthy one", async (t) => {
  const { session, engine, pass } = await withClock(t);
  for (const [index, hangs] of [false, true].entries()) {
    void callBash(session);
    const fake = await engine(index + 1);
    await fake.take("request");
    fake.isSilent = hangs;
    await pass(15);
    await session.bridge.shutDown();
    await pass(60);
    assert.equal(fake.isKilled, hangs);
  }
});

test("an engine that reads no more does not keep the agent from leaving", async (t) => {
  const { session, first, pass } = await withClock(t);
  first.release = () => first.exited.then(() => {});
  const left = session.bridge.shutDown();
  await pass(20);
  assert.ok(first.isKilled);
  await left;
});

test("while a folder rests, no event is taken to have no hooks", async (t) => {
  const { session, engine } = setUp(t, { events: [] });
  await session.open();
  for (const isResting of [true, false]) {
    (await engine()).say({ type: "resting", workspace: FOLDER, isResting });
    await until(() => session.workspace?.isResting === isResting);
    assert.equal(isUnhooked(session, "bash"), !isResting);
    assert.equal(session.wants("UserPromptSubmit"), isResting);
  }
});

test("a tool counts as unhooked only for the current configuration", async (t) => {
  const { session, engine } = setUp(t);
  for (const generation of [0, 1]) {
    const outcome = callBash(session);
    const fake = await engine();
    fake.reply(await fake.take("request"), { type: "unhooked", generation });
    await outcome;
    assert.equal(isUnhooked(session, "bash"), generation === 1);
  }
});

test("an interrupt cancels the request and blocks the call", async (t) => {
  const { session, engine } = setUp(t);
  const outcome = callBash(session, "a lone \ud800");
  const fake = await engine();
  const { id, event } = await fake.take("request");
  assert.deepEqual(event.type === "toolCall" && event.call.input, { command: "a lone \ufffd" });
  session.interrupt();
  assert.match(await reasonOf(outcome), /interrupted/);
  assert.deepEqual(await fake.take("cancel"), { id });
});

test("guards' questions are asked one at a time, and only a yes lets a call run", async (t) => {
  const { session, engine } = setUp(t);
  const outcomes = [callBash(session), callBash(session)] as const;
  const fake = await engine();
  const question = {
    title: "Run?",
    message: "ls",
    sections: { origin: [], reason: "", details: [] },
    refusal: "The user said no.",
  };
  // biome-ignore lint/suspicious/noThenProperty: it is the wire's name, and holds no function.
  const ask = { type: "ask", question, then: PROCEED };
  for (const _ of outcomes) fake.reply(await fake.take("request"), ask, { context: ["seen"] });
  await until(() => session.questions.length > 0);
  assert.equal(session.outbox.take()?.content, "seen\nseen");
  assert.equal(session.questions.length, 1);
  session.questions[0]?.("no");
  assert.equal(await reasonOf(outcomes[0]), question.refusal);
  await until(() => session.questions.length === 2);
  session.questions[1]?.("yes");
  assert.deepEqual(await outcomes[1], { type: "proceed", ...PROCEED });
});

test("a wait is reported at once, and cancelled in silence when it ends", async (t) => {
  const { session, engine } = setUp(t, { events: ["Notification"] });
  const endWait = session.reportWaiting({ type: "idle" });
  const fake = await engine();
  const { id } = await fake.take("request");
  endWait();
  assert.deepEqual(await fake.take("cancel"), { id });
  assert.deepEqual(session.shown, []);
});

test("the transcript is sent in parts, then only its news, and whole to a new engine", async (t) => {
  const { session, engine, entries } = setUp(t);
  const add = (id: string, text = "") =>
    entries.push({ id, timestamp: "", body: { prompt: { text } } });
  const next = async (start: number) => {
    const { update, completes } = await (await engine(start)).take("transcript");
    return [update?.entries.map(({ id }) => id).join(""), update?.fromStart, completes];
  };
  add("a", "x".repeat(300_000));
  add("b");
  void callBash(session);
  assert.deepEqual(
    [await next(1), await next(1)],
    [
      ["a", true, false],
      ["b", false, true],
    ],
  );
  add("c");
  const outcome = callBash(session);
  assert.deepEqual(await next(1), ["c", false, true]);
  (await engine()).kill();
  await outcome;
  void callBash(session);
  assert.deepEqual(
    [await next(2), await next(2)],
    [
      ["a", true, false],
      ["bc", false, true],
    ],
  );
});

test("a warning shows once while its cause lasts, and again if that comes back", async (t) => {
  const { session, engine } = setUp(t);
  await session.open();
  const fake = await engine();
  for (const texts of [["a"], ["a", "b"], ["b"], ["a"]])
    fake.say({ type: "warnings", workspace: FOLDER, texts });
  const notices = [{ isWarning: true, quotesHook: true, text: "secret" }];
  fake.say({ type: "late", session: null, effects: effects({ notices }) });
  await until(() => session.shown.includes("secret"));
  assert.deepEqual(session.shown, ["a", "b", "a", "secret"]);
  const logged = fake.received.flatMap((sent) => ("warned" in sent ? sent.warned.texts : []));
  assert.deepEqual(logged, ["a", "b", "a"]);
});

test("a host request that fails is answered with its error", async (t) => {
  const { session, engine } = setUp(t, { awaitUser: () => Promise.reject(new Error("no model")) });
  await session.open();
  const fake = await engine();
  fake.say({ type: "hostRequest", id: 7, request: null, body: { type: "awaitUser" } });
  assert.deepEqual(await fake.take("answer"), { id: 7, value: null, error: "no model" });
});

test("context for a queued prompt waits for that prompt", () => {
  const outbox = new Outbox();
  outbox.add(["now", "later"]);
  outbox.hold("second", ["later"]);
  outbox.release("first");
  assert.equal(outbox.take()?.content, "now");
  outbox.release("second");
  assert.equal(outbox.take()?.content, "later");
});

test("Node's child carries messages both ways, and reports how it ended", async (t) => {
  const script = `#!/bin/sh
    echo '{"type":"hello","version":"${VERSION}"}'; read -r configure
    echo '{"type":"interest","workspace":"${FOLDER}","generation":1,"events":["PreToolUse"]}'
    read -r request; echo "out of memory" >&2; exit 3`;
  const { session } = setUp(t, { spawn: spawnWithNode, script });
  const outcome = callBash(session, "x".repeat(200_000));
  assert.match(await reasonOf(outcome), /exit code 3: out of memory/);
});

test("a program that Node cannot start blocks the call", async (t) => {
  const { session } = setUp(t, { spawn: spawnWithNode, script: "#!/no/such/shell\n" });
  assert.match(await reasonOf(callBash(session)), /cannot start/);
});

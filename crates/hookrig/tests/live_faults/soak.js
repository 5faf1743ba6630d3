// Makes the soak's calls, and records what came of each. No model could make so many in good time.

import { readdirSync, readFileSync, writeFileSync } from "node:fs";

const AT_ONCE = 8;
const VERDICTS = ["allow", "deny", "rewrite"];
/** How many calls in 1,000 have each. */
const FAULTS = {
  crash: 30,
  garbage: 30,
  hang: 10,
  straggler: 10,
  stubborn: 5,
  flood: 2,
  escape: 2,
  "kill-engine": 2,
};
const LOTS = Object.entries(FAULTS).flatMap(([name, count]) => Array(count).fill(name));
const SETTLE_LIMIT_MS = 30_000;

let seed = 1;
function random(bound) {
  seed = (seed * 48_271) % 2_147_483_647;
  return seed % bound;
}

/** The processes with this run's environment, but for OMP. */
function others() {
  return readdirSync("/proc")
    .filter(Number)
    .flatMap((pid) => {
      try {
        const isOurs = readFileSync(`/proc/${pid}/environ`, "utf8").includes(process.env.LOG);
        const command = readFileSync(`/proc/${pid}/cmdline`, "utf8").replaceAll("\0", " ");
        return isOurs && Number(pid) !== process.pid ? { pid, command } : [];
      } catch {
        return [];
      }
    });
}

const isEngine = ({ command }) => command.includes("hookrig serve");
const strays = () => others().filter((other) => !isEngine(other));

function descriptors() {
  const count = (pid) => readdirSync(`/proc/${pid}/fd`).length;
  return { omp: count(process.pid), engine: count(others().find(isEngine).pid) };
}

async function settle(isQuiet) {
  for (const until = Date.now() + SETTLE_LIMIT_MS; !isQuiet() && Date.now() < until; ) {
    Bun.gc(true);
    await Bun.sleep(100);
  }
}

export default (pi) =>
  pi.registerCommand("soak", {
    handler: async (count) => {
      const { session } = pi.pi.AgentRegistry.global().list()[0];
      const [calls, underWay] = [[], new Set()];
      const ask = (id, command) =>
        session.extensionRunner.emitToolCall({
          type: "tool_call",
          toolCallId: id,
          toolName: "bash",
          input: { command },
        });
      const makeCall = async () => {
        const [verdict, fault] = [VERDICTS[random(3)], LOTS[random(1000)] ?? "none"];
        const call = { number: calls.length, verdict, fault, met: [] };
        calls.push(call);
        underWay.add(call);
        for (const other of underWay) {
          other.met.push(fault);
          call.met.push(other.fault);
        }
        const answer = ask(`call-${call.number}`, `${verdict} ${call.number} ${fault}`);
        if (fault === "escape") await session.abort({ reason: "Interrupted by user" });
        call.result = (await answer) ?? null;
        // A killer that Escape has cut loose may yet strike, so it counts until one has.
        if (fault !== "kill-engine") underWay.delete(call);
        if (!call.result?.reason?.includes("its engine")) return;
        for (const other of underWay) {
          if (other.fault === "kill-engine" && "result" in other) underWay.delete(other);
        }
      };

      await ask("first", "allow");
      const before = descriptors();
      const work = async () => {
        while (calls.length < Number(count)) await makeCall();
      };
      await Promise.all(Array.from({ length: AT_ONCE }, work));
      await ask("last", "allow");
      await settle(() => {
        const now = descriptors();
        return strays().length === 0 && now.omp <= before.omp && now.engine <= before.engine;
      });

      const write = (name, values) =>
        writeFileSync(
          `${process.env.LOG}/${name}`,
          values.map((v) => JSON.stringify(v)).join("\n"),
        );
      write("calls", calls);
      write("summary", [{ before, after: descriptors(), strays: strays() }]);
    },
  });

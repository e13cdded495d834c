// How long our code holds pi's main thread at a time.
import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { join } from "node:path";
import { ROOT } from "../../__test__/support/programs.mjs";
import { MANY_ANSWERS, manyAnswers } from "../answers.mjs";
import { OURS } from "../contenders.mjs";
import { interleave } from "../rounds.mjs";
import { judge, number, spread } from "../statistics.mjs";

const TARGET = { relation: "under", limit: 5, unit: " ms", digits: 1 };
const STARTUP_TARGET = { relation: "at most", limit: 8, unit: " ms", digits: 1 };
const PHASES = {
  load: "Loading the addon",
  start: "Session start",
  firstCall: "First prompt and call, all cold",
  laterCall: "A later prompt and call",
  longRequest: `A request with ${MANY_ANSWERS} answers`,
};

/** The entry is TypeScript so that pi's own loader imports our modules, as it does for a user. */
const TIMED = {
  ...OURS,
  files: {
    "timed.ts": `import { withStopwatch } from ${JSON.stringify(join(ROOT, "bench/probes/stopwatch.mjs"))};
      export default withStopwatch(() => import(${JSON.stringify(join(ROOT, "extension/pi-codegraph-native/index.ts"))}));`,
  },
  extensions: (agentDir) => [join(agentDir, "timed.ts")],
};

async function readStopwatch(pi) {
  const notice = pi.event(({ message }) => message?.startsWith?.('{"importMs"'), pi.events.length);
  await pi.send("prompt", { message: "/turns" });
  const { turns, ...load } = JSON.parse((await notice).message);
  assert.ok(turns.length > 0, "the stopwatch saw none of our code run");
  return { ...load, longest: Math.max(...turns) };
}

/** The text of a session file, made by repeating the calls of a real session. */
async function longSession(stage) {
  const pi = await stage.launch(TIMED);
  const texts = [];
  for (const question of stage.project.questions) texts.push((await stage.ask(pi, question)).text);
  const { messages: real } = await pi.send("get_messages");
  await stage.clear();
  const [prompt, call, result] = ["user", "assistant", "toolResult"].map((role) => real.find((at) => at.role === role));
  const exchanges = manyAnswers(texts).flatMap(({ root, text }, at) => [
    { ...call, content: [{ ...call.content[0], id: `stored_${at}` }] },
    { ...result, toolCallId: `stored_${at}`, content: [{ type: "text", text }], details: { ...result.details, root } },
  ]);
  const timestamp = new Date().toISOString();
  const entries = [prompt, ...exchanges].map((message, at) => {
    return { type: "message", id: `entry${at}`, parentId: at > 0 ? `entry${at - 1}` : null, timestamp, message };
  });
  const header = { type: "session", version: 3, id: randomUUID(), timestamp, cwd: stage.root };
  return [header, ...entries].map((entry) => `${JSON.stringify(entry)}\n`).join("");
}

async function sample(stage, session) {
  const pi = await stage.launch(TIMED);
  const { importMs, loadMs: load, sessionStartMs, longest: start } = await readStopwatch(pi);
  const longestIn = async (work) => {
    await work();
    return (await readStopwatch(pi)).longest;
  };
  const firstCall = await longestIn(() => stage.ask(pi));
  const laterCall = await longestIn(() => stage.ask(pi, stage.project.questions[1]));
  const sessionPath = join(stage.world.write(stage.world.folder, { "long.jsonl": session }), "long.jsonl");
  await longestIn(() => pi.send("switch_session", { sessionPath }));
  const longRequest = await longestIn(async () => {
    const { results } = (await pi.prompt()).requests[0];
    assert.equal(results.length, MANY_ANSWERS);
    assert.ok(!results.every((text) => session.includes(JSON.stringify(text))), "no repeat was left out");
  });
  await stage.clear();
  const phases = { load, start, firstCall, laterCall, longRequest };
  return {
    ...phases,
    importMs,
    sessionStartMs,
    startup: importMs + load + sessionStartMs,
    longest: Math.max(...Object.values(phases)),
  };
}

export const stalls = {
  contenders: [TIMED],
  projects: ["large"],
  rounds: 9,
  async run(stage, rounds) {
    const session = await longSession(stage);
    const samples = await interleave(rounds, [TIMED], () => sample(stage, session));
    const row = ([field, name]) => {
      const times = samples(TIMED, field);
      return [name, spread(times, " ms", 1), `${number(Math.max(...times), 1)} ms`];
    };
    return {
      targets: [
        judge("Longest stall of pi's event loop by our code", samples(TIMED, "longest"), TARGET),
        judge("The parts of start-up that can be timed", samples(TIMED, "startup"), STARTUP_TARGET),
      ],
      table: {
        title: "Stalls of the event loop",
        head: ["", "Longest stall", "In the worst round"],
        rows: Object.entries({
          ...PHASES,
          importMs: "Not counted: pi's loader imports our modules",
          sessionStartMs: "Not counted: session start, with its work on other threads",
        }).map(row),
      },
    };
  },
};

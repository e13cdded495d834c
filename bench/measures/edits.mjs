// The model writes functions, and asks about one in its very next step.
import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { setTimeout as pause } from "node:timers/promises";
import { sourceLines } from "../../__test__/support/answers.mjs";
import { write } from "../../__test__/support/model.mjs";
import { until } from "../../__test__/support/processes.mjs";
import { BareClient } from "../bare.mjs";
import { INTEGRATIONS, OURS } from "../contenders.mjs";
import { interleave } from "../rounds.mjs";
import { DAEMON_WORKERS_UP_MS } from "../stage.mjs";
import { addedSpread, judge } from "../statistics.mjs";

const TARGET = { relation: "at most", limit: 600, unit: " ms" };
const FILE_COUNTS = [1, 5];
/** Asking more often would slow the sync that is waited for. */
const POLL_MS = 200;
/** The daemon has finished a sync by then, so that each try meets it idle. */
const SETTLE_MS = 1000;

function newFunction() {
  const [name, value] = [`fresh${randomBytes(4).toString("hex")}`, randomBytes(8).toString("hex")];
  return {
    name,
    call: write(`${name}.ts`, `export function ${name}(): string {\n  return "${value}";\n}\n`),
    isIn: (answer) => sourceLines(answer).some(({ code }) => code.includes(value)),
  };
}

async function tryOnce(pi, bare, fileCount) {
  const written = Array.from({ length: fileCount }, newFunction);
  const { name, isIn } = written.at(-1);
  const askAfter = async (...steps) => {
    const { requests, results, text } = await pi.prompt(...steps, { name: pi.contender.tool, args: { query: name } });
    assert.ok(!results.some(({ isError }) => isError), `a tool failed: ${JSON.stringify(results)}`);
    return { isRight: isIn(text), ms: requests.at(-1).at - requests.at(-2).at };
  };
  const atOnce = await askAfter(written.map(({ call }) => call));
  await until(`${name} is indexed`, async () => isIn(await bare.explore(name)) || pause(POLL_MS, false));
  await pause(SETTLE_MS);
  const plain = await askAfter();
  assert.ok(plain.isRight, `${pi.contender.name} does not find ${name} even in a fresh index`);
  return { isRight: atOnce.isRight, waitMs: atOnce.ms - plain.ms };
}

/** Each contender starts its own daemon, since whoever starts one decides how soon it reacts to an edit. */
async function tryAll(stage, contender, rounds) {
  const pi = await stage.launch(contender);
  await stage.ask(pi);
  await pause(DAEMON_WORKERS_UP_MS);
  const bare = await BareClient.attach(stage.root);
  const samples = await interleave(rounds, FILE_COUNTS, (files) => tryOnce(pi, bare, files));
  await bare.close();
  await stage.clear();
  return samples;
}

export const edits = {
  contenders: INTEGRATIONS,
  projects: ["small"],
  rounds: 5,
  async run(stage, rounds) {
    const tries = new Map();
    for (const contender of INTEGRATIONS) tries.set(contender, await tryAll(stage, contender, rounds));
    const samples = (contender, files, field) => tries.get(contender)(files, field);
    const cells = (contender) =>
      FILE_COUNTS.flatMap((files) => [
        `${samples(contender, files, "isRight").filter(Boolean).length} of ${rounds}`,
        addedSpread(samples(contender, files, "waitMs"), " ms"),
      ]);
    const wrong = FILE_COUNTS.flatMap((files) => samples(OURS, files, "isRight").filter((isRight) => !isRight));
    return {
      targets: [
        judge("Wrong answers right after an edit", [wrong.length], { relation: "at most", limit: 0 }),
        judge("Wait after writing one file", samples(OURS, 1, "waitMs"), TARGET),
      ],
      headlines: {
        edits(contender) {
          const all = FILE_COUNTS.flatMap((files) => samples(contender, files, "isRight"));
          return `${all.filter(Boolean).length} / ${all.length}`;
        },
      },
      table: {
        title: "Asking about a function just written",
        head: ["", "Right after one file", "Wait", "Right after five files", "Wait"],
        rows: INTEGRATIONS.map((at) => [at.name, ...cells(at)]),
      },
    };
  },
};

// What `codegraph_uses` costs on Django, in time against ripgrep and in memory.
import assert from "node:assert/strict";
import { fork, spawnSync } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import { BUILT, TETHER } from "../../__test__/support/programs.mjs";
import { seeded } from "../../__test__/support/random.mjs";
import "../changes/django.mjs";
import { condaInstalled } from "../changes/registries.mjs";
import { SETTLED_MS } from "../changes/scoring.mjs";
import { OURS } from "../contenders.mjs";
import { PROJECTS } from "../projects.mjs";
import { timed, timedCall } from "../rounds.mjs";
import { judge, number, quantile, ratios, spread } from "../statistics.mjs";

const LOOK_UPS = 200;
const IDLE_MS = 150_000;

/** The names of functions and classes: some at random, and the one that the code holds most often. */
function namesIn(files) {
  const texts = files.filter(([path]) => path.endsWith(".py"));
  const counts = new Map();
  for (const [, text] of texts)
    for (const [word] of text.matchAll(/\w+/g)) counts.set(word, (counts.get(word) ?? 0) + 1);
  const own = texts.filter(([path]) => path.startsWith("django/"));
  const defined = new Set(
    own.flatMap(([, text]) => [...text.matchAll(/^\s*(?:def|class) ([a-z]\w*)/gim)].map(([, name]) => name)),
  );
  const order = (name) => seeded(name)();
  return {
    some: [...defined].sort((a, b) => order(a) - order(b)).slice(0, LOOK_UPS),
    commonest: [...defined].sort((a, b) => counts.get(b) - counts.get(a))[0],
  };
}

async function lookUp(pi, symbol) {
  const { ms, text, isError } = await timedCall(pi, { name: "codegraph_uses", args: { symbol } });
  assert.ok(!isError && text.includes(symbol), text);
  return { ms, text };
}

export const lookUps = {
  contenders: [OURS],
  projects: ["django"],
  rounds: 9,
  async run(stage, rounds) {
    const rg = join(condaInstalled("ripgrep-14", ["ripgrep=14"]), "bin/rg");
    const grep = async (name) =>
      (await timed(() => spawnSync(rg, ["-nw", name, "."], { cwd: stage.root, maxBuffer: 1 << 28 }))).ms;
    const { some, commonest } = namesIn(PROJECTS[stage.project.name].source());
    const times = { cold: [], coldGrep: [], warm: [], warmGrep: [], common: [], commonGrep: [] };
    const take = async (key, pi, name) => {
      const { ms, text } = await lookUp(pi, name);
      times[key].push(ms);
      times[`${key}Grep`].push(await grep(name));
      return text;
    };
    await pause(SETTLED_MS);
    for (let round = 0; round < rounds; round++) {
      await take("cold", await stage.launch(OURS), some[round % some.length]);
      assert.match(await take("common", await stage.launch(OURS), commonest), /Every file was searched|Time ran out/);
      await stage.clear();
    }

    const { agentDir, env } = stage.world;
    const task = {
      addon: join(BUILT, "addon.node"),
      host: { agentDir, tether: TETHER, env },
      root: stage.root,
      names: some,
      idleMs: IDLE_MS,
    };
    const probe = fork(join(import.meta.dirname, "../probes/look-ups.mjs"), [JSON.stringify(task)]);
    const [inUse] = await once(probe, "message");
    const rested = once(probe, "message");

    const pi = await stage.launch(OURS);
    await lookUp(pi, some.at(-1));
    for (const name of some) {
      await take("warm", pi, name);
      await pi.send("new_session");
    }
    const [atRest] = await rested;

    const over = (key) => ratios(times[key], times[`${key}Grep`]);
    const row = (label, key) => [
      label,
      spread(times[key], " ms"),
      `${number(quantile(times[key], 0.95))} ms`,
      spread(times[`${key}Grep`], " ms"),
    ];
    return {
      targets: [
        judge("Uses of a name, warm, over `rg -nw`", over("warm"), {
          relation: "at most",
          limit: 1.2,
          unit: "×",
          digits: 1,
        }),
        judge("Uses of a name, cold, over `rg -nw`", over("cold"), {
          relation: "at most",
          limit: 2.5,
          unit: "×",
          digits: 1,
        }),
        judge("Uses of the commonest name, cold", times.common, { relation: "at most", limit: 2000, unit: " ms" }),
        judge(`Memory added by ${LOOK_UPS} look-ups`, [inUse], { relation: "at most", limit: 64, unit: " MB" }),
        judge("Of that, left after 2.5 idle minutes", [atRest], { relation: "under", limit: 15, unit: " MB" }),
      ],
      table: {
        title: "Looking up uses",
        head: ["", "The call", "95th percentile", "`rg -nw`"],
        rows: [
          row("The first in a pi", "cold"),
          row("Later ones", "warm"),
          row(`The commonest name, \`${commonest}\``, "common"),
        ],
      },
    };
  },
};

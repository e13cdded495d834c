// The method names that a project holds most often: how soon their uses come, and how many guesses among them are real.
import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { join } from "node:path";
import { BUILT, TETHER } from "../../__test__/support/programs.mjs";
import { lineOf, placesOf } from "../changes/listed.mjs";
import { share, withSubject } from "../changes/scoring.mjs";
import { KEPT_OUT, TUNED_ON } from "../changes/subjects.mjs";
import { timed } from "../rounds.mjs";
import { busyLoops, CORE } from "../starving.mjs";
import { judge, ratios, spread, sum } from "../statistics.mjs";

/** Each with whether its time has a target. */
const SUBJECTS = { django: true, tldraw: true, click: false, eslint: false, "x-tools": false };

function firstLookUp({ world, root }, symbol, prefix = []) {
  const host = { agentDir: world.agentDir, tether: TETHER, env: world.env };
  const task = JSON.stringify({ addon: join(BUILT, "addon.node"), host, root, symbol });
  const [program, ...words] = [...prefix, process.execPath, join(import.meta.dirname, "../probes/first-look-up.mjs")];
  const { ms, text } = JSON.parse(execFileSync(program, [...words, task]));
  assert.match(text, /is defined at|Time ran out/);
  return { ms, isWhole: text.includes("Every file was searched") };
}

async function measure({ world, root, session, truth }, isTimed) {
  world.commitAll(root);
  const names = truth.commonest.map(({ name }) => name);
  const [times, greps, counts] = [[], [], { possible: 0, real: 0, undecided: 0, uses: 0, listed: 0 }];
  for (const definition of truth.commonest) {
    const grep = () =>
      spawnSync("git", ["grep", "-nw", definition.name], { cwd: root, env: world.env, maxBuffer: 1 << 28 });
    times.push(firstLookUp({ world, root }, definition.name).ms);
    greps.push((await timed(grep)).ms);
    const { possible, listed } = await placesOf(session, definition);
    const among = (places) => places.filter((place) => possible.has(lineOf(place))).length;
    counts.possible += possible.size;
    counts.real += among([...definition.uses, ...definition.family]);
    counts.undecided += among(definition.undecided);
    counts.uses += definition.uses.length;
    counts.listed += definition.uses.filter((use) => listed.has(lineOf(use))).length;
  }
  const loops = isTimed ? busyLoops(world) : [];
  const starved = isTimed
    ? names.map((name) => firstLookUp({ world, root }, name, ["taskset", "--cpu-list", CORE]))
    : [];
  for (const loop of loops) loop.kill("SIGKILL");
  return { times, greps, counts, starved };
}

export const commonNames = {
  contenders: [],
  rounds: 1,
  async run() {
    const [targets, rows, groups] = [[], [], { "tuned on": [], "kept out": [] }];
    for (const [name, isTimed] of Object.entries(SUBJECTS)) {
      const [subject, label] = name in TUNED_ON ? [TUNED_ON[name], "tuned on"] : [KEPT_OUT[name], "kept out"];
      const { times, greps, counts, starved } = await withSubject(name, subject, ["commonest"], (it) =>
        measure(it, isTimed),
      );
      groups[label].push(counts);
      rows.push([
        `${subject.spec} (${subject.language}), ${label}`,
        spread(times, " ms"),
        spread(ratios(times, greps), "×", 1),
        share([counts.listed, counts.uses]),
        share([counts.real, counts.possible - counts.undecided]),
        share([counts.undecided, counts.possible]),
      ]);
      if (!isTimed) continue;
      const whole = (100 * starved.filter(({ isWhole }) => isWhole).length) / starved.length;
      const quick = { relation: "at most", limit: 5, unit: "×", digits: 1 };
      targets.push(
        judge(`First uses of a common name in ${subject.language}, over \`git grep -nw\``, ratios(times, greps), quick),
        judge(`Whole on a quarter of a core, in ${subject.language}`, [whole], {
          relation: "at least",
          limit: 100,
          unit: "%",
        }),
      );
    }
    for (const [label, all] of Object.entries(groups)) {
      const real =
        (100 * sum(all.map(({ real }) => real))) / sum(all.map(({ possible, undecided }) => possible - undecided));
      const third = { relation: "at least", limit: 33.3, unit: "%", digits: 1 };
      targets.push(judge(`Listed possible uses of common names that are real, ${label}`, [real], third));
    }
    const head = [
      "",
      "A first call",
      "Over `git grep`",
      "References listed",
      "Possible ones real",
      "Unknown to the judge",
    ];
    return { targets, table: { title: "The 20 commonest method names", head, rows } };
  },
};

// What the notes cost a model that renames a function with one edit in each message.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { edit } from "../../__test__/support/model.mjs";
import { functionsOfDjango } from "../changes/django.mjs";
import { offsetsOf, wordPattern } from "../changes/text.mjs";
import { filesIn } from "../changes/tools.mjs";
import { OURS } from "../contenders.mjs";
import { judge, spread, sum } from "../statistics.mjs";

/** A wide refactoring, and short enough for a model to make by hand. */
const [FEWEST_EDITS, MOST_EDITS] = [10, 30];

/** One for each line that has the name, with as many lines before it as make it the only one. */
function editsOf(path, text, name) {
  const lines = text.split("\n");
  return lines.flatMap((line, at) => {
    if (offsetsOf(line, name).length === 0) return [];
    let from = at;
    const old = () => lines.slice(from, at + 1).join("\n");
    while (from > 0 && lines.join("\n").split(old()).length > 2) from--;
    const before = old();
    lines[at] = line.replace(wordPattern(name), `${name}_anew`);
    return [edit(path, before, old())];
  });
}

export const oneByOne = {
  contenders: [OURS],
  projects: ["django"],
  rounds: 10,
  async run(stage, rounds) {
    const { root, world } = stage;
    const [pi, files, samples] = [await stage.launch(OURS), filesIn(root, /\.py$/), []];
    for (const { path: home, name } of functionsOfDjango()) {
      const holders = files.filter(([, text]) => offsetsOf(text, name).length > 0);
      const count = sum(holders.map(([, text]) => offsetsOf(text, name).length));
      if (count < FEWEST_EDITS || count > MOST_EDITS) continue;
      const edits = holders.flatMap(([path]) => editsOf(path, readFileSync(join(root, path), "utf8"), name));
      edits.sort((a, b) => Number(b.args.path === home) - Number(a.args.path === home));
      const { notes, results } = await pi.prompt(...edits);
      assert.ok(!results.some(({ isError }) => isError));
      const ratio = notes.join("").length / sum(results.map(({ text }) => text.length));
      samples.push({ edits: edits.length, notes: notes.filter(Boolean).length, ratio });
      world.write(root, Object.fromEntries(holders));
      await pi.send("new_session");
      pi.forget();
      if (samples.length === rounds) break;
    }
    const of = (key) => samples.map((sample) => sample[key]);
    const target = { relation: "at most", limit: 0.7, unit: "×", digits: 2 };
    return {
      targets: [
        judge("Characters of notes on a rename of one edit a step, over the edits' results", of("ratio"), target),
      ],
      table: {
        title: "A rename of one edit a step",
        head: ["Edits", "Notes"],
        rows: [[spread(of("edits"), ""), spread(of("notes"), "")]],
      },
    };
  },
};

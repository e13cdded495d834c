// What it takes to get eight named functions whole, and whether the model hears of a rename that it left half done.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { sourceLines } from "../../__test__/support/answers.mjs";
import { bash, read, show } from "../../__test__/support/model.mjs";
import { functionsOfDjango } from "../changes/django.mjs";
import { EMPTY, INTEGRATIONS } from "../contenders.mjs";
import { inIndex } from "../database.mjs";
import { interleave } from "../rounds.mjs";
import { spread, sum } from "../statistics.mjs";

const NAMES = 8;
const contenders = [EMPTY, ...INTEGRATIONS];

function firstCall({ isOurs, tool }, names) {
  if (isOurs) return show(names);
  if (tool) return { name: tool, args: { query: names.join(" ") } };
  return bash(`grep -rnE --include='*.py' 'def (${names.join("|")})\\(' .`);
}

/** One call for them all, and then a `read` of exactly the lines of each that has not come whole. */
async function fetchAll(root, pi, functions) {
  const names = functions.map(({ name }) => name);
  const { text, isError } = await pi.prompt(firstCall(pi.contender, names));
  assert.ok(!isError, text);
  const shown = new Set(sourceLines(text).map(({ file, number, code }) => `${file}:${number}:${code}`));
  const isWhole = ({ path, first, last }) =>
    readFileSync(join(root, path), "utf8")
      .split("\n")
      .slice(first - 1, last)
      .every((code, at) => shown.has(`${path}:${first + at}:${code}`));
  const reads = functions
    .filter((one) => !isWhole(one))
    .map(({ path, first, last }) => read(path, { offset: first, limit: last - first + 1 }));
  const results = reads.length > 0 ? (await pi.prompt(reads)).results : [];
  return { calls: 1 + reads.length, characters: text.length + sum(results.map((result) => result.text.length)) };
}

/** Whether anything after the model's own message names another file, other than as a test to run. */
async function hearsOfRename({ root, world }, pi, { path, name }) {
  const text = readFileSync(join(root, path), "utf8");
  const { requests } = await pi.prompt(bash(`sed -i 's/def ${name}(/def ${name}_anew(/' ${path}`));
  world.write(root, { [path]: text });
  const { messages } = requests[1].body;
  const news = JSON.stringify(messages.slice(messages.findLastIndex(({ role }) => role === "assistant") + 1));
  return (news.split("Likely tests")[0].match(/[\w/]+\.py\b/g) ?? []).some((file) => !path.endsWith(file));
}

export const sameCode = {
  contenders,
  projects: ["django"],
  rounds: 12,
  async run(stage, rounds) {
    const nodes = Map.groupBy(inIndex(stage.root, "SELECT * FROM nodes"), (it) => `${it.file_path}#${it.name}`);
    // From the end of the order, since the other measures on Django, which were tuned on, take its start.
    const functions = functionsOfDjango()
      .reverse()
      .flatMap(({ path, name }) => {
        const [node] = nodes.get(`${path}#${name}`) ?? [];
        return node ? { path, name, first: node.start_line, last: node.end_line } : [];
      });
    const inRound = (round) => functions.slice(round * NAMES, (round + 1) * NAMES);
    const each = async (sample) => {
      const pis = new Map();
      for (const contender of contenders) pis.set(contender, await stage.launch(contender));
      const samples = await interleave(rounds, contenders, async (contender, round) => {
        await pis.get(contender).send("new_session");
        return sample(pis.get(contender), inRound(round));
      });
      await stage.clear();
      return samples;
    };
    await stage.holdDaemon();
    const fetched = await each((pi, wanted) => fetchAll(stage.root, pi, wanted));
    const renamed = await each(async (pi, [one]) => ({ isHeard: await hearsOfRename(stage, pi, one) }));
    const heard = (contender) => `${renamed(contender, "isHeard").filter(Boolean).length} / ${rounds}`;
    const characters = (contender) => fetched(contender, "characters");
    return {
      table: {
        title: "Getting eight functions whole, and hearing of a rename",
        head: ["", "Calls", "Characters", "Renames whose callers the model is told of"],
        rows: contenders.map((it) => [it.name, spread(fetched(it, "calls")), spread(characters(it)), heard(it)]),
      },
      chart: { title: "Characters to get eight functions", contenders, values: characters },
    };
  },
};

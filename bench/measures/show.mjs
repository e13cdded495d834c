// `codegraph_show` beside explore: on the functions that real commits changed, and in time on Django.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import { explore, show } from "../../__test__/support/model.mjs";
import { withSession } from "../addon.mjs";
import { functionsOfDjango } from "../changes/django.mjs";
import { commitsIn } from "../changes/history.mjs";
import { share } from "../changes/scoring.mjs";
import { OURS } from "../contenders.mjs";
import { inIndex } from "../database.mjs";
import { timedCall } from "../rounds.mjs";
import { judge, number, ratios, spread, sum } from "../statistics.mjs";
import { AT_REST_MS } from "./check.mjs";

const NAMES = 8;

async function timeOf(pi, call) {
  const { ms, text, isError } = await timedCall(pi, call);
  assert.ok(!isError && /^\d+\t/m.test(text), text);
  await pi.send("new_session");
  return ms;
}

export const showTime = {
  contenders: [OURS],
  projects: ["django"],
  rounds: 9,
  async run(stage, rounds) {
    const functions = functionsOfDjango();
    const nextNames = () => functions.splice(0, NAMES).map(({ name }) => name);
    const [cold, warm] = [0, 1].map(() => ({ show: [], explore: [] }));
    const processes = [];
    await pause(AT_REST_MS);
    for (let round = 0; round < rounds; round++) {
      const names = nextNames();
      cold.show.push(await timeOf(await stage.launch(OURS), show(names)));
      processes.push(stage.world.others().length);
      cold.explore.push(await timeOf(await stage.launch(OURS), explore(names.join(" "))));
      await stage.clear();
    }
    await stage.holdDaemon();
    const pi = await stage.launch(OURS);
    for (let round = -1; round < 3 * rounds; round++) {
      const names = nextNames();
      const times = { show: await timeOf(pi, show(names)), explore: await timeOf(pi, explore(names.join(" "))) };
      if (round >= 0) for (const tool of ["show", "explore"]) warm[tool].push(times[tool]);
    }
    const faster = (title, times, limit) =>
      judge(title, ratios(times.explore, times.show), { relation: "at least", limit, unit: "×", digits: 1 });
    const row = (title, times) => [title, spread(times.show, " ms"), spread(times.explore, " ms")];
    return {
      targets: [
        faster("Eight names, all cold, faster than explore", cold, 10),
        faster("Eight names, warm, faster than explore", warm, 5),
        judge("Processes that `codegraph_show` starts", processes, { relation: "at most", limit: 0 }),
      ],
      table: {
        title: "Showing eight names",
        head: ["", "`codegraph_show`", "explore"],
        rows: [row("All cold", cold), row("Warm, with new names", warm)],
      },
    };
  },
};

/** The functions of the newest code that a commit last changed, by `git blame` and the index's ranges. */
function changedBy(git, commit, functions) {
  const paths = git("diff", "--name-only", "-z", commit.parent, commit.commit).split("\0");
  return paths.slice(0, 20).flatMap((path) => {
    const own = functions.filter(({ file_path }) => file_path === path);
    const blame = own.length > 0 ? git("blame", "--incremental", `${commit.parent}..HEAD`, "--", path) : "";
    const runs = [...blame.matchAll(new RegExp(`^${commit.commit} \\d+ (\\d+) (\\d+)$`, "gm"))];
    const isChanged = ({ start_line, end_line }) =>
      runs.some(([, first, count]) => first <= end_line && start_line < Number(first) + Number(count));
    return own.filter(isChanged);
  });
}

/** Each line of an answer's source, by its file and number. */
function linesIn(text) {
  const files = text.split(/^\*\*`(.*?)`\*\*/m).slice(1);
  const numbered = (body) => body.match(/^\d+\t[^\n]*/gm) ?? [];
  return new Set(files.flatMap((path, at) => (at % 2 ? [] : numbered(files[at + 1]).map((line) => `${path}:${line}`))));
}

async function replay(world, source, count, explain) {
  const name = basename(resolve(source));
  const root = join(world.mkdir("shown"), name);
  world.git(world.folder, "clone", "--quiet", resolve(source), root);
  await world.codegraph(root, "init");
  const git = (...words) => world.git(root, ...words);
  const all = inIndex(root, "SELECT * FROM nodes WHERE kind IN ('function', 'method')");
  const namesakes = Map.groupBy(all, ({ name }) => name);
  const byFile = Map.groupBy(all, ({ file_path }) => file_path);
  const isOutermost = (one) =>
    !byFile.get(one.file_path).some((it) => it.start_line < one.start_line && one.end_line <= it.end_line);
  const functions = all.filter((one) => /^[\w$]+$/.test(one.name) && isOutermost(one));
  const questions = [];
  for (const commit of commitsIn(git, "HEAD", 10 * count)) {
    const changed = changedBy(git, commit, functions).slice(0, NAMES);
    if (changed.length > 0 && questions.push(changed) === count) break;
  }

  const scores = { show: [0, 0], explore: [0, 0] };
  const characters = { show: 0, explore: 0, source: 0 };
  await withSession({ world, root }, async (session) => {
    for (const changed of questions) {
      const owned = (one) => one.qualified_name.split("::").slice(-2).join(".").replace(/^.*\//, "");
      const entryOf = (one) => (namesakes.get(one.name).length > 1 ? `${one.file_path}#${owned(one)}` : one.name);
      const calls = { show: show(changed.map(entryOf)), explore: explore(changed.map(owned).join(" ")) };
      const sourceOf = ({ file_path, start_line, end_line }) =>
        readFileSync(join(root, file_path), "utf8")
          .split("\n")
          .slice(start_line - 1, end_line);
      const sizes = { source: sum(changed.map((one) => sourceOf(one).join("\n").length)) };
      const missed = scores.show[1] - scores.show[0];
      for (const [tool, { name, args }] of Object.entries(calls)) {
        const { text } = await session.call(tool, name, args, () => {});
        const shown = linesIn(text);
        const cuts = [...text.matchAll(/^\[lines (\d+)-(\d+): the rest of the doc comment/gm)];
        const has = (one, code, line) =>
          shown.has(`${one.file_path}:${line}\t${code}`) ||
          cuts.some(([, first, last]) => first <= line && line <= last);
        const partial = changed.filter(
          (one) => !sourceOf(one).every((code, at) => has(one, code, one.start_line + at)),
        );
        if (tool === "show") for (const one of partial) explain(`${basename(root)}: ${entryOf(one)} is not whole`);
        scores[tool] = [scores[tool][0] + changed.length - partial.length, scores[tool][1] + changed.length];
        sizes[tool] = text.length;
      }
      // An answer that lacks a definition would pass for a short one.
      if (scores.show[1] - scores.show[0] === missed) for (const key in sizes) characters[key] += sizes[key];
    }
  });
  return { title: `${name} at ${git("rev-parse", "--short=8", "HEAD").trim()}`, scores, characters };
}

export const shown = {
  contenders: [],
  needsRepositories: true,
  rounds: 25,
  async run({ world }, rounds, { repo: sources, explain }) {
    const replays = [];
    for (const source of sources) replays.push(await replay(world, source, rounds, explain ? console.error : () => {}));
    const total = (pick) => sum(replays.map(pick));
    const whole = (100 * total(({ scores }) => scores.show[0])) / total(({ scores }) => scores.show[1]);
    const size = total(({ characters }) => characters.show) / total(({ characters }) => characters.source);
    const row = ({ title, scores, characters }) => [
      title,
      ...[scores.show, scores.explore].map(share),
      ...[characters.show, characters.explore].map((count) => `${number(count / characters.source, 2)}×`),
    ];
    return {
      targets: [
        judge("Named definitions that come whole", [whole], { relation: "at least", limit: 100, unit: "%", digits: 1 }),
        judge("Characters over their bare source", [size], { relation: "at most", limit: 1.25, unit: "×", digits: 2 }),
      ],
      table: {
        title: "Showing the functions that commits changed",
        head: ["", "Whole", "Whole in explore", "Characters over the source", "In explore"],
        rows: replays.map(row),
      },
    };
  },
};

// `check` of a repository's real commits: as they were, with a mended caller put back, and against its compiler.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { basename, join, resolve } from "node:path";
import { BIN } from "../../__test__/support/programs.mjs";
import { commitsIn, mendingCommitsIn } from "../changes/history.mjs";
import { share } from "../changes/scoring.mjs";
import { timed } from "../rounds.mjs";
import { judge, median, number, spread, sum } from "../statistics.mjs";

const MENDING_COMMITS = 25;

async function check(world, root, parent) {
  const options = { cwd: root, env: world.env, encoding: "utf8", maxBuffer: 1 << 30 };
  const { ms, value } = await timed(() => spawnSync(process.execPath, [BIN, "check", "--json", parent], options));
  assert.ok(value.stdout, value.stderr);
  return { ms, status: value.status, places: JSON.parse(value.stdout).breaks.flatMap(({ places }) => places) };
}

/** `compiler` is a command line of the person who runs the benchmark. It runs once, in the fresh clone. */
async function replay(world, source, compiler, count, explain) {
  const name = basename(resolve(source));
  const root = join(world.mkdir("replays"), name);
  world.git(world.folder, "clone", "--quiet", resolve(source), root);
  const git = (...words) => world.git(root, ...words);
  git.quietly = (...words) => spawnSync("git", words, { cwd: root, encoding: "utf8", maxBuffer: 1 << 28 }).stdout;
  const head = git("rev-parse", "--short=8", "HEAD").trim();
  const compiled = compiler && (await timed(() => spawnSync(compiler, { cwd: root, shell: true, encoding: "utf8" })));
  assert.ok(
    !compiled || compiled.value.status === 0,
    `${compiler}: ${compiled?.value?.stdout}${compiled?.value?.stderr}`,
  );
  git("clean", "-fdxq");

  const [plain, mended] = [[], []];
  for (const { commit, parent } of commitsIn(git, head, count)) {
    git("checkout", "--quiet", "--force", commit);
    plain.push(await check(world, root, parent));
    if (plain.at(-1).status !== 0) explain(`${name} ${commit} gives ${plain.at(-1).status}`);
  }
  for (const { commit, parent, path, name: symbol } of mendingCommitsIn(git, head, MENDING_COMMITS)) {
    git("checkout", "--quiet", "--force", commit);
    git("checkout", parent, "--", path);
    mended.push((await check(world, root, parent)).places.filter(({ file }) => file === path));
    if (mended.at(-1).length === 0) explain(`${name} ${commit} misses ${symbol} in ${path}`);
  }
  const those = (all, test) => [all.filter(test).length, all.length];
  return {
    title: `${name} at ${head}`,
    alarms: those(plain, ({ status }) => status === 1),
    unfinished: those(plain, ({ status }) => status === 3),
    doubts: those(plain, ({ places }) => places.length > 0),
    caught: those(mended, (places) => places.length > 0),
    sure: those(mended, (places) => places.some(({ sure }) => sure)),
    times: plain.map(({ ms }) => ms),
    compilerMs: compiled?.ms,
  };
}

export const commits = {
  contenders: [],
  needsRepositories: true,
  rounds: 100,
  async run({ world }, rounds, { repo: sources, compiler: compilers = [], explain }) {
    const replays = [];
    for (const [at, source] of sources.entries()) {
      replays.push(await replay(world, source, compilers[at], rounds, explain ? console.error : () => {}));
    }
    const percent = (key) => [(100 * sum(replays.map((it) => it[key][0]))) / sum(replays.map((it) => it[key][1]))];
    const target = (relation, limit, unit = "%") => ({ relation, limit, unit, digits: 1 });
    const faster = ({ title, times, compilerMs }) =>
      judge(`\`check\` against the compiler, ${title}`, [compilerMs / median(times)], target("at least", 10, "×"));
    const row = (it) => [
      it.title,
      ...[it.alarms, it.doubts, it.unfinished, it.caught, it.sure].map(share),
      spread(it.times, " ms"),
      it.compilerMs ? `${number(it.compilerMs)} ms` : "",
    ];
    return {
      targets: [
        judge("Real commits with a false alarm", percent("alarms"), target("at most", 2)),
        judge("Mended callers put back that are caught", percent("caught"), target("at least", 90)),
        ...replays.filter(({ compilerMs }) => compilerMs).map(faster),
      ],
      table: {
        title: "`check` of real commits",
        head: [
          "",
          "False alarms",
          "Any place named",
          "Not finished",
          "Put back: caught",
          "As sure",
          "Time",
          "Compiler",
        ],
        rows: replays.map(row),
      },
    };
  },
};

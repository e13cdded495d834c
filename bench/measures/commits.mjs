// `check` of a repository's real commits: with a mended caller put back, and against its compiler.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { commitsIn, mendingCommitsIn } from "../changes/history.mjs";
import { cloneOf } from "../changes/replays.mjs";
import { share } from "../changes/scoring.mjs";
import { timed } from "../rounds.mjs";
import { judge, median, number, spread, sum } from "../statistics.mjs";

const MENDING_COMMITS = 25;

/** `compiler` is a command line of the person who runs the benchmark. It runs once, in the fresh clone. */
async function replay({ name, root, head, title, git, check }, compiler, count, explain) {
  const compiled = compiler && (await timed(() => spawnSync(compiler, { cwd: root, shell: true, encoding: "utf8" })));
  assert.ok(
    !compiled || compiled.value.status === 0,
    `${compiler}: ${compiled?.value?.stdout}${compiled?.value?.stderr}`,
  );
  git("clean", "-fdxq");

  const [times, mended] = [[], []];
  for (const { commit, parent } of commitsIn(git, head, count)) {
    git("checkout", "--quiet", "--force", commit);
    times.push((await check(parent)).ms);
  }
  for (const { commit, parent, path, name: symbol } of mendingCommitsIn(git, head, MENDING_COMMITS)) {
    git("checkout", "--quiet", "--force", commit);
    git("checkout", parent, "--", path);
    mended.push((await check(parent)).places.filter(({ file }) => file === path));
    if (mended.at(-1).length === 0) explain(`${name} ${commit} misses ${symbol} in ${path}`);
  }
  const those = (all, test) => [all.filter(test).length, all.length];
  return {
    title,
    caught: those(mended, (places) => places.length > 0),
    sure: those(mended, (places) => places.some(({ sure }) => sure)),
    times,
    compilerMs: compiled?.ms,
    isTy: /\bty check\b/.test(compiler),
  };
}

export const commits = {
  contenders: [],
  needsRepositories: true,
  rounds: 100,
  async run({ world }, rounds, { repo: sources, compiler: compilers = [], explain }) {
    const replays = [];
    for (const [at, source] of sources.entries()) {
      replays.push(await replay(cloneOf(world, source), compilers[at], rounds, explain ? console.error : () => {}));
    }
    const percent = (key) => [(100 * sum(replays.map((it) => it[key][0]))) / sum(replays.map((it) => it[key][1]))];
    const target = (relation, limit, unit = "%") => ({ relation, limit, unit, digits: 1 });
    const faster = ({ title, times, compilerMs, isTy }) =>
      judge(
        `\`check\` faster than ${isTy ? "ty" : "the compiler"}, ${title}`,
        [compilerMs / median(times)],
        target("at least", isTy ? 3 : 30, "×"),
      );
    const row = (it) => [
      it.title,
      ...[it.caught, it.sure].map(share),
      spread(it.times, " ms"),
      it.compilerMs ? `${number(it.compilerMs)} ms` : "",
    ];
    return {
      targets: [
        judge("Mended callers put back that are caught", percent("caught"), target("at least", 90)),
        ...replays.filter(({ compilerMs }) => compilerMs).map(faster),
      ],
      table: {
        title: "`check` of real commits",
        head: ["", "Put back: caught", "As sure", "Time", "Compiler, or ty for Python"],
        rows: replays.map(row),
      },
    };
  },
};

// A model's recorded mistakes in its new lines, and its sound patches, judged by `check`, ty and ruff.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { basename, resolve } from "node:path";
import { pythonChecker } from "../changes/checkers.mjs";
import { recordedPatches } from "../changes/recorded.mjs";
import { cloneOf } from "../changes/replays.mjs";
import { share } from "../changes/scoring.mjs";
import { judge, sum } from "../statistics.mjs";

const TUNED_ON = ["pytest", "sphinx", "django", "scikit-learn"];
const TY_RULES =
  /\[(unresolved-reference|import-not-found|missing-(module-member|attribute|union-attribute|argument)|unknown-argument|too-many-positional-arguments|parameter-already-assigned)\]/;

/** Each gives the errors in some files, without their places. */
const RIVALS = {
  ty: (run, paths) =>
    run(pythonChecker("ty"), "check", "--output-format=concise", ...paths).filter((line) => TY_RULES.test(line)),
  ruff: (run, paths) =>
    run(
      pythonChecker("ruff"),
      "check",
      "--isolated",
      "--no-cache",
      "--select=F82",
      "--output-format=concise",
      ...paths,
    ).filter((line) => / F82\d /.test(line)),
};

async function replay({ name, options, git, check }, records, explain) {
  const run = (program, ...words) =>
    spawnSync(program, words, options)
      .stdout.replace(/:\d+:\d+/g, "")
      .split("\n");
  const outcomes = [];
  const releases = git("tag", "--sort=version:refname").split("\n");
  for (const { task, patch, mistake, base, version, realFix } of recordedPatches(records, name)) {
    const takesPatch = (commit) =>
      spawnSync("git", ["checkout", "--quiet", "--force", commit], options).status === 0 &&
      [patch, realFix].every((input) => spawnSync("git", ["apply", "--check"], { ...options, input }).status === 0);
    // A task's version is the release that its commit led up to. One that has the real fix already is of no use.
    const at = releases.indexOf(version);
    git("clean", "-fdxq");
    if (![base, releases[at - 1], releases[at]].filter(Boolean).some(takesPatch)) continue;
    const paths = patch.match(/(?<=^--- a\/).*\.py$/gm) ?? [];
    const before = Object.values(RIVALS).map((errors) => errors(run, paths));
    assert.equal(spawnSync("git", ["apply"], { ...options, input: patch }).status, 0);
    const { breaks } = await check();
    const sure = breaks.filter(({ places }) => places.some(({ sure }) => sure));
    const rivals = Object.values(RIVALS).map((errors, at) => errors(run, paths).some((it) => !before[at].includes(it)));
    outcomes.push({
      kind: mistake ? mistake.kind : "solved",
      alarms: [sure.length > 0, ...rivals, breaks.some(({ places }) => places.length > 0)],
    });
    if (mistake && sure.length === 0)
      explain(`${task} is missed${rivals[0] ? ", though not by ty" : ""}: ${mistake.error}: ${mistake.code}`);
    if (!mistake && sure.length > 0) explain(`${task} is solved, and yet ${sure[0].message}`);
  }
  return outcomes;
}

export const patches = {
  contenders: [],
  needsRepositories: true,
  rounds: 1,
  async run({ world }, _, { repo: [records, ...sources], explain }) {
    const [targets, rows] = [[], []];
    for (const [label, isTuned] of [
      ["tuned on", true],
      ["kept out", false],
    ]) {
      const own = sources.filter((source) => TUNED_ON.includes(basename(resolve(source))) === isTuned);
      const outcomes = [];
      for (const source of own) {
        outcomes.push(
          ...(await replay(cloneOf(world, source), records, explain && isTuned ? console.error : () => {})),
        );
      }
      const alarms = (all) => [0, 1, 2, 3].map((at) => [sum(all.map(({ alarms }) => Number(alarms[at]))), all.length]);
      const [mistakes, solved] = [false, true].map((is) =>
        alarms(outcomes.filter(({ kind }) => (kind === "solved") === is)),
      );
      if (outcomes.length === 0) continue;
      const names = `${own.map((source) => basename(resolve(source))).join(", ")}, ${label}`;
      rows.push([`Mistakes in ${names}`, ...mistakes.map(share)], [`Solved tasks in ${names}`, ...solved.map(share)]);
      const caught = (100 * mistakes[0][0]) / mistakes[0][1];
      const ofMistakes = [
        judge(`A model's recorded mistakes that are called sure, ${label}`, [caught], {
          relation: "at least",
          limit: 85,
          unit: "%",
        }),
        judge(`Of those mistakes, how many more than ty, ${label}`, [mistakes[0][0] - mistakes[1][0]], {
          relation: "at least",
          limit: 1,
        }),
      ];
      targets.push(
        ...(mistakes[0][1] > 0 ? ofMistakes : []),
        judge(`Recorded patches that solved their task, with a sure break, ${label}`, [solved[0][0]], {
          relation: "at most",
          limit: 0,
        }),
      );
    }
    return {
      targets,
      table: {
        title: "Recorded patches that raise an alarm",
        head: ["", "`check`", "ty", "ruff", "`check`, with the possible ones"],
        rows,
      },
    };
  },
};

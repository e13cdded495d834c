// Seeds a fault in functions of a repository, runs its whole suite, and compares the failing files with `tests`.
import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import * as fs from "node:fs";
import { basename, join, relative, resolve } from "node:path";
import { BIN } from "../../__test__/support/programs.mjs";
import { seeded } from "../../__test__/support/random.mjs";
import { share } from "../changes/scoring.mjs";
import { timed } from "../rounds.mjs";
import { judge, number, spread, sum } from "../statistics.mjs";

/** A fault can make a test wait for ever. Such a run shows nothing, and another function is taken. */
const TIMES_THE_USUAL = 4;
/** A fault that throws changes no type, and checking types takes half of a run. */
const NO_TYPE_TESTS = "--typecheck.enabled=false";
const NOT_PRODUCT =
  /(^|\/)(tests?|examples?|docs?|bench\w*|tools|scripts|playground|typings)\/|\.(test|spec|config|d)\./;

function scriptRunner(name, words, related) {
  return {
    heads: /^\s*(export )?(async )?(function\*? )?(?!if|for|while|switch|catch)\w+(<.*>)?\(.*\)(: .+)? \{$/,
    sources: /\.[cm]?[jt]s$/,
    fault: () => 'throw new Error("seeded fault");',
    related: (run, root, file) =>
      run([join(root, "node_modules/.bin", name), ...related(file)])?.match(/\.[cm]?[jt]sx?$/gm)?.length ?? 0,
    results(run, root) {
      const report = join(root, "../report.json");
      fs.rmSync(report, { force: true });
      run([join(root, "node_modules/.bin", name), ...words, "--maxWorkers=2", `--outputFile=${report}`]);
      if (!fs.existsSync(report)) return;
      const files = JSON.parse(fs.readFileSync(report, "utf8")).testResults;
      return files.map(({ name, status }) => [relative(root, name), status === "failed"]);
    },
  };
}

const RUNNERS = {
  "node_modules/.bin/vitest": scriptRunner(
    "vitest",
    ["run", "--reporter=json", "--pool=threads", NO_TYPE_TESTS],
    () => ["list", "--filesOnly", "--changed", NO_TYPE_TESTS],
  ),
  "node_modules/.bin/jest": scriptRunner("jest", ["--json"], (file) => ["--listTests", "--findRelatedTests", file]),
  ".venv/bin/pytest": {
    heads: /^\s*(async )?def \w+\(.*\)( -> .+)?:$/,
    sources: /\.py$/,
    fault: (head) => `${head.match(/^\s*/)[0]}    raise RuntimeError("seeded fault")`,
    results(run, root) {
      const words = [
        "-m",
        "pytest",
        "-q",
        "-rpfE",
        "--tb=no",
        "--continue-on-collection-errors",
        "-p",
        "no:cacheprovider",
      ];
      const output = run([join(root, ".venv/bin/python"), ...words]);
      // When a conftest.py cannot be imported, every file fails.
      if (output === "") return "all";
      return (
        output &&
        [...output.matchAll(/^(PASSED|FAILED|ERROR) (\S+?\.py)/gm)].map(([, outcome, file]) => [
          file,
          outcome !== "PASSED",
        ])
      );
    },
  },
};

async function seedFaults(world, source, count, explain) {
  const root = join(world.mkdir("reach"), basename(resolve(source)));
  execFileSync("cp", ["-a", resolve(source), root]);
  const runner = Object.entries(RUNNERS).find(([program]) => fs.existsSync(join(root, program)))?.[1];
  assert.ok(runner, `${source} needs one of ${Object.keys(RUNNERS).join(", ")}`);
  const env = { ...world.env, CI: "1", NO_COLOR: "1", PYTHONPATH: `${root}/src:${root}`, PYTHONDONTWRITEBYTECODE: "1" };
  let limit = "1h";
  const run = (command) => {
    const options = { cwd: root, env, encoding: "utf8", maxBuffer: 1 << 30 };
    const { signal, stdout } = spawnSync("timeout", ["--signal=KILL", limit, ...command], options);
    return signal ? undefined : stdout;
  };
  const { ms, value: usual } = await timed(() => runner.results(run, root));
  limit = String((TIMES_THE_USUAL * ms) / 1000);
  const suite = new Set(usual.map(([file]) => file));
  const sound = [...suite].filter((file) => !usual.some(([other, hasFailed]) => other === file && hasFailed));

  const read = (file) => fs.readFileSync(join(root, file), "utf8").split("\n");
  const files = world
    .git(root, "ls-files")
    .split("\n")
    .filter((file) => runner.sources.test(file) && !NOT_PRODUCT.test(file));
  const heads = files.flatMap((file) =>
    read(file).flatMap((line, at) => (runner.heads.test(line) ? [{ file, at }] : [])),
  );
  const [random, faults] = [seeded(1), []];
  while (faults.length < count && heads.length > 0) {
    const [{ file, at }] = heads.splice(Math.floor(random() * heads.length), 1);
    const text = read(file);
    fs.writeFileSync(join(root, file), text.toSpliced(at + 1, 0, runner.fault(text[at])).join("\n"));
    const { ms, value } = await timed(() =>
      spawnSync(process.execPath, [BIN, "tests"], { cwd: root, env: world.env, encoding: "utf8" }),
    );
    const listed = value.stdout.split("\n").filter((test) => suite.has(test));
    const [related, results] = [runner.related?.(run, root, file), runner.results(run, root)];
    world.git(root, "checkout", "--", ".");
    world.git(root, "clean", "--force", "--quiet", "--exclude=.venv");
    if (!results) continue;
    const failed = sound.filter(
      (test) => results === "all" || results.some(([other, hasFailed]) => other === test && hasFailed),
    );
    const missed = failed.filter((test) => !listed.includes(test));
    if (missed.length > 0) explain(`${file}:${at + 1} fails ${missed.join(", ")}`);
    faults.push({ failed: failed.length, found: failed.length - missed.length, listed: listed.length, related, ms });
  }
  return {
    title: `${basename(root)} at ${world.git(root, "rev-parse", "--short=8", "HEAD").trim()}`,
    suite: suite.size,
    faults,
  };
}

export const reach = {
  contenders: [],
  needsRepositories: true,
  rounds: 25,
  async run({ world }, rounds, { repo: sources, explain }) {
    const projects = [];
    for (const source of sources)
      projects.push(await seedFaults(world, source, rounds, explain ? console.error : () => {}));
    const total = (faults, key) => sum(faults.map((fault) => fault[key]));
    const row = ({ title, suite, faults }) => {
      const ofSuite = (key) => `${number((100 * total(faults, key)) / faults.length / suite, 1)}%`;
      const related = faults[0].related === undefined ? "" : ofSuite("related");
      const found = share([total(faults, "found"), total(faults, "failed")]);
      return [
        title,
        suite,
        found,
        ofSuite("failed"),
        ofSuite("listed"),
        related,
        spread(
          faults.map(({ ms }) => ms),
          " ms",
        ),
      ];
    };
    const all = projects.flatMap(({ faults }) => faults);
    const target = { relation: "at least", limit: 99, unit: "%", digits: 1 };
    return {
      targets: [
        judge(
          "Failing test files that `tests` lists, kept out",
          [(100 * total(all, "found")) / total(all, "failed")],
          target,
        ),
      ],
      table: {
        title: "The tests of a seeded fault",
        head: ["", "Test files", "Failing files listed", "Suite that fails", "Suite listed", "By the runner", "Time"],
        rows: projects.map(row),
      },
    };
  },
};

// The package's commands. Each first installs and builds what it needs, so they work in a fresh clone.
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { readdirSync, statSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { RUNS_CURRENT_PI } from "../__test__/support/node.mjs";

const root = join(fileURLToPath(import.meta.url), "../..");
const [task, ...args] = process.argv.slice(2);

function run(command, ...words) {
  const { status, error } = spawnSync(command, words, { cwd: root, stdio: "inherit" });
  if (error) console.error(`Cannot run ${command}: ${error.message}`);
  if (status !== 0) process.exit(status ?? 1);
}
const node = (...words) => run(process.execPath, ...words);
const npm = (...words) => node(process.env.npm_execpath, ...words);
const modified = (file) => statSync(join(root, file), { throwIfNoEntry: false })?.mtimeMs ?? 0;

function install(folder) {
  if (modified(`${folder}/node_modules/.package-lock.json`) >= modified(`${folder}/package-lock.json`)) return;
  // Some pinned pi always warns that it wants another Node.
  npm("ci", "--prefix", folder, "--include=dev", "--ignore-scripts", "--no-audit", "--no-fund", "--loglevel=error");
}

install(".");
const runsOlderVersions = ["test", "windows", "latest"].includes(task);
if (runsOlderVersions || (task !== "lint" && !RUNS_CURRENT_PI)) install("__test__/versions");
// The product's build ends with minutes on one core, so the Rust tests are compiled beside it.
const runsRustTests = task === "quick" || (task === "test" && args.length === 0);
const compiling = runsRustTests
  ? spawn("cargo", ["test", "--locked", "--no-run"], { cwd: root, stdio: "ignore" })
  : undefined;
// What goes wrong with it is said when the tests run.
const compiled = compiling && once(compiling, "exit").catch(() => {});
process.on("exit", () => compiling?.kill());
if (task !== "lint" && task !== "windows") node("scripts/build.mjs");
await compiled;
if (task !== "lint" && process.platform === "win32") run("cargo", "build", "--locked", "--package", "test-processes");

/** The test files that lean on pi's API, or on codegraph's socket, schema and prose. */
const UPSTREAM =
  "answers command edits mentions neighbours notes repeats session show stale states steps transport upstream uses";

/** With the Rust tests, what a change to the code is likeliest to break. */
const QUICK = "layers settings";

/** Node's arguments to run the test files that have one of `parts` in their name, or all. */
function testing(parts) {
  const files = readdirSync(join(root, "__test__")).filter((name) => name.endsWith(".test.mjs"));
  const chosen = files.filter((name) => parts.length === 0 || parts.some((part) => name.includes(part)));
  if (chosen.length === 0) throw new Error(`No test file's name contains ${parts.join(" or ")}.`);
  // A test spends about half of its time waiting for a process, so one file more than there are cores.
  const concurrency = `--test-concurrency=${Math.min(availableParallelism() + 1, 6)}`;
  return ["--test", concurrency, "--test-reporter=spec", ...chosen.map((name) => `__test__/${name}`)];
}

const tasks = {
  demo: () => node("scripts/demo.mjs", ...args),
  bench: () => node("bench/main.mjs", ...args),
  soak: () =>
    node("--test", "--test-reporter=spec", ...args.map((part) => `--test-name-pattern=${part}`), "__test__/soak.mjs"),
  test() {
    if (args.length === 0) run("cargo", "test", "--locked");
    node(...testing(args));
  },
  quick() {
    run("cargo", "test", "--locked", "--quiet");
    node(...testing(QUICK.split(" ")));
  },
  rehearsal: () => node("scripts/release/rehearse.mjs"),
  windows: () => node("scripts/wine/main.mjs", ...testing(args)),
  latest() {
    const folder = join(root, "target/latest");
    const packages = ["@earendil-works/pi-coding-agent@latest", "@colbymchenry/codegraph@latest"];
    // Strict, because on an older Node the tests would quietly use an older pi.
    npm("install", "--prefix", folder, "--engine-strict", "--ignore-scripts", "--loglevel=error", ...packages);
    npm("list", "--prefix", folder);
    process.env.PI_CODEGRAPH_TEST_LATEST = folder;
    node(...testing(args.length > 0 ? args : UPSTREAM.split(" ")));
  },
  lint() {
    run("cargo", "fmt", "--all", "--check");
    run("cargo", "clippy", "--all-targets", "--locked", "--", "-D", "warnings");
    node("node_modules/@biomejs/biome/bin/biome", "ci", "--error-on-warnings");
    node("node_modules/typescript/bin/tsc", "--strict");
    node("scripts/types.mjs", "--check");
  },
};
tasks[task]();

// The package's commands. Each first installs and builds what it needs, so they work in a fresh clone.
import { spawnSync } from "node:child_process";
import { readdirSync, statSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const root = join(fileURLToPath(import.meta.url), "../..");
const [task, ...args] = process.argv.slice(2);

function run(command, ...words) {
  const { status, error } = spawnSync(command, words, { cwd: root, stdio: "inherit" });
  if (error) console.error(`Cannot run ${command}: ${error.message}`);
  if (status !== 0) process.exit(status ?? 1);
}
const node = (...words) => run(process.execPath, ...words);
const modified = (file) => statSync(join(root, file), { throwIfNoEntry: false })?.mtimeMs ?? 0;

if (modified("node_modules/.package-lock.json") < modified("package-lock.json")) {
  // Of the two pinned pis, one always warns that it wants another Node.
  node(process.env.npm_execpath, "ci", "--include=dev", "--ignore-scripts", "--loglevel=error");
}
if (task !== "lint") node("scripts/build.mjs");

const tasks = {
  demo: () => node("scripts/demo.mjs", ...args),
  bench: () => node("bench/main.mjs", ...args),
  soak: () =>
    node("--test", "--test-reporter=spec", ...args.map((part) => `--test-name-pattern=${part}`), "__test__/soak.mjs"),
  test() {
    const files = readdirSync(join(root, "__test__")).filter((name) => name.endsWith(".test.mjs"));
    const chosen = files.filter((name) => args.length === 0 || args.some((part) => name.includes(part)));
    if (chosen.length === 0) throw new Error(`No test file's name contains ${args.join(" or ")}.`);
    if (args.length === 0) run("cargo", "test", "--locked");
    // A test spends about half of its time waiting for a process, so one file more than there are cores.
    const concurrency = `--test-concurrency=${Math.min(availableParallelism() + 1, 6)}`;
    node("--test", concurrency, "--test-reporter=spec", ...chosen.map((name) => join("__test__", name)));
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

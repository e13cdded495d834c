// Fetches and runs what the truth needs. Nothing is installed outside the benchmark's cache.
import { execFileSync, spawnSync } from "node:child_process";
import * as fs from "node:fs";
import { join } from "node:path";
import { CACHE, draftOf } from "../projects.mjs";

const maxBuffer = 1 << 30;

export const run = (cwd, [command, ...words], env) =>
  execFileSync(command, words, { cwd, env: { ...process.env, ...env }, encoding: "utf8", maxBuffer, stdio: "pipe" });

/** For a program that is expected to fail. */
export function outputOf(cwd, [command, ...words], env) {
  const { stdout, stderr, error } = spawnSync(command, words, {
    cwd,
    env: { ...process.env, ...env },
    encoding: "utf8",
    maxBuffer,
  });
  if (error) throw new Error(`The benchmark needs ${command}: ${error.message}`);
  return stdout + stderr;
}

/** A folder in the cache, which `fill` makes the first time. */
export function cached(name, fill) {
  const folder = join(CACHE, name);
  if (!fs.existsSync(folder)) {
    const draft = draftOf(folder);
    fill(draft);
    fs.renameSync(draft, folder);
  }
  return folder;
}

export function filesIn(folder, pattern) {
  const names = fs.readdirSync(folder, { recursive: true }).filter((name) => pattern.test(name));
  return names.sort().map((name) => [name, fs.readFileSync(join(folder, name), "utf8")]);
}

/** The first group of each line that matches, with the line less its position. */
export const errorsIn = (output, pattern) =>
  [...output.matchAll(pattern)].map(([, file, message]) => ({ file, message }));

// Runs the programs that the truth needs, and reads and writes their files.
import { execFileSync, spawnSync } from "node:child_process";
import * as fs from "node:fs";
import { dirname, join } from "node:path";

const options = (cwd, env) => ({ cwd, env: { ...process.env, ...env }, encoding: "utf8", maxBuffer: 1 << 30 });

export const run = (cwd, [command, ...words], env) =>
  execFileSync(command, words, { ...options(cwd, env), stdio: "pipe" });

/** For a program that is expected to fail. */
export function outputOf(cwd, [command, ...words], env) {
  const { stdout, stderr, error } = spawnSync(command, words, options(cwd, env));
  if (error) throw new Error(`The benchmark needs ${command}: ${error.message}`);
  return stdout + stderr;
}

export function filesIn(folder, pattern) {
  const names = fs.readdirSync(folder, { recursive: true }).filter((name) => pattern.test(name));
  const isFile = (name) => fs.statSync(join(folder, name), { throwIfNoEntry: false })?.isFile();
  return names
    .filter(isFile)
    .sort()
    .map((name) => [name, fs.readFileSync(join(folder, name), "utf8")]);
}

export function writeFiles(root, files) {
  for (const [path, text] of Object.entries(files)) {
    fs.mkdirSync(dirname(join(root, path)), { recursive: true });
    fs.writeFileSync(join(root, path), text);
  }
}

/** The pattern's groups are the file, and the message less its position. */
export const errorsIn = (output, pattern) =>
  [...output.matchAll(pattern)].map(([, file, message]) => ({ file, message }));

/** For a compiler that reads the disk. */
export async function whileChanged(root, files, changes, check) {
  writeFiles(root, changes);
  try {
    return await check();
  } finally {
    writeFiles(root, Object.fromEntries(Object.keys(changes).map((path) => [path, files[path]])));
  }
}

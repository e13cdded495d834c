// What the tests of edits share.
import assert from "node:assert/strict";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { NODE } from "./commands.mjs";

export const code = (name) => `export function ${name}(): string {\n  return "made by ${name}";\n}\n`;

export function assertShows({ text }, name) {
  assert.match(text, new RegExp(`^\\d+\\t.*made by ${name}`, "m"));
}

export function assertFresh(answer, name) {
  assertShows(answer, name);
  assert.doesNotMatch(answer.text, /⚠|pending index/);
  assert.equal(answer.details.warning, undefined);
}

/** A pi that has had its first answer. */
export async function warmPi(world, { root, ...options } = {}) {
  root ??= await world.project("alpha");
  const pi = await world.pi(root, options);
  await pi.ask("alphaCart");
  return { pi, root };
}

/** Holds codegraph's sync lock, as a long sync by another process does. */
export function holdLock(world, root) {
  const holder = world.start([NODE, "-e", "setInterval(() => {}, 1e6)", "codegraph"]);
  world.write(root, { ".codegraph/codegraph.lock": String(holder.pid) });
  return () => rmSync(join(root, ".codegraph/codegraph.lock"));
}

/** A program that runs `script` in `root` over and over. Resolves once it has begun. */
export async function keepRunning(world, root, everyMs, script) {
  const run = world.start([NODE, "-e", `setInterval(() => { ${script}; console.log("ran") }, ${everyMs})`], {
    cwd: root,
  });
  await run.prints(/ran/);
  return run;
}

// What a newcomer does with the published package, on a machine that has only Node and git.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { existsSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { IS_WINDOWS, PI, programOnPath } from "./programs.mjs";
import { sourceOf } from "./world.mjs";

export const NAME = "pi-codegraph-native";
const PATIENCE_MS = 900_000;
const run = promisify(execFile);

export function piInstall(world, source, env) {
  return run(process.execPath, [PI.script, "install", source], { cwd: world.home, env, timeout: PATIENCE_MS });
}

/** Gives the folder of installed packages. */
export async function installFromRegistry(world, url, source = `npm:${NAME}`) {
  for (const name of IS_WINDOWS ? [] : ["npm", "npx"]) symlinkSync(programOnPath(name), join(world.bin, name));
  // Older pis install globally.
  Object.assign(world.env, { npm_config_registry: url, npm_config_prefix: world.agentDir });
  await piInstall(world, source, world.env);
  const places = ["npm", "lib", "."].map((place) => join(world.agentDir, place, "node_modules"));
  return places.find((place) => existsSync(join(place, NAME)));
}

export async function assertWorksForANewcomer(world) {
  const root = world.commitAll(world.write(world.mkdir("alpha"), sourceOf("alpha")));
  const pi = await world.pi(root, { extensions: [] });
  assert.match(await pi.command("init", /^Indexed|failed|not on PATH/), /^Indexed/);
  assert.match((await pi.ask("alphaCart total")).text, /hello from alpha/);
  assert.match(await pi.command("doctor"), /✓ codegraph [\d.]+, at .* \(installed with this package\)/);
  await pi.quit();

  world.write(root, { "src/round.ts": sourceOf("alpha")["src/round.ts"].replace("round(value: ", "exact(value: ") });
  const options = { cwd: root, env: world.env, timeout: PATIENCE_MS, shell: IS_WINDOWS };
  const { code, stdout } = await run("npx", ["--yes", NAME, "check"], options).catch((failure) => failure);
  assert.match(stdout, /^src\/alpha\.ts:7:\d+: /m);
  assert.equal(code, 1);
  await world.family.gone();
}

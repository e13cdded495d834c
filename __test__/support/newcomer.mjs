// What a newcomer does with the published package, on a machine that has only Node and git.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { existsSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { edit } from "./model.mjs";
import { IS_WINDOWS, PI, programOnPath, ROOT } from "./programs.mjs";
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

async function assertTheManualsLinesWork(world, root) {
  const manual = readFileSync(join(ROOT, "docs/check.md"), "utf8");
  symlinkSync(world.home, join(world.home, ".pi"));
  for (const script of [
    `${manual.match(/^export PATH=.*$/m)}\n${NAME} check`,
    manual.match(/^#!\/bin\/sh\n.*?(?=```)/ms)[0],
  ]) {
    const { code, stdout } = await world.run(["/bin/sh", "-c", script], { cwd: root });
    assert.deepEqual([code, /^src\/alpha\.ts:7:/m.test(stdout)], [1, true], script);
  }
}

export async function assertWorksForANewcomer(world) {
  const root = world.commitAll(world.write(world.mkdir("alpha"), sourceOf("alpha")));
  const pi = await world.pi(root, { extensions: [] });
  const { notes } = await pi.prompt(edit("src/alpha.ts", "(sum)", "(summ)"), edit("src/alpha.ts", "summ", "sum"));
  assert.match(notes[0], /summ is not defined; nearest: sum/);
  assert.match(await pi.command("init", /^Indexed|failed|not on PATH/), /^Indexed/);
  assert.match((await pi.ask("alphaCart total")).text, /hello from alpha/);
  assert.match(await pi.command("doctor"), /✓ codegraph [\d.]+, at .* \(installed with this package\)/);
  await pi.quit();

  world.write(root, { "src/round.ts": sourceOf("alpha")["src/round.ts"].replace("round(value: ", "exact(value: ") });
  const options = { cwd: root, env: world.env, timeout: PATIENCE_MS, shell: IS_WINDOWS };
  const { code, stdout } = await run("npx", ["--yes", NAME, "check"], options).catch((failure) => failure);
  assert.match(stdout, /^src\/alpha\.ts:7:\d+: /m);
  assert.equal(code, 1);
  // An older pi installs globally, where the program is on PATH already.
  if (!IS_WINDOWS && PI.version >= "1") await assertTheManualsLinesWork(world, root);
  await world.family.gone();
}

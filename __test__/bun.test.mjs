// Real pi under Bun, which is what pi's standalone binary and oh-my-pi run on.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { PI } from "./support/programs.mjs";
import { test } from "./support/world.mjs";

const bun = spawnSync("bun", ["--print", "process.execPath"], { encoding: "utf8" });
const lacks = () => bun.error?.code === "ENOENT" && "bun";

for (const [ending, end] of [
  ["quits", (pi) => pi.quit()],
  ["is killed", (pi) => pi.child.kill("SIGKILL")],
]) {
  test(`under Bun, pi answers a question and leaves nothing running when it ${ending}`, { lacks }, async (world) => {
    // Attached, there would be no server of ours to leave behind.
    world.settings({ attach: false });
    const pi = await world.pi(await world.project("alpha"), { runtime: [bun.stdout.trim(), PI.script] });
    const { text, guidance } = await pi.ask("alphaCart total");
    assert.match(text, /hello from alpha/);
    assert.match(guidance, /codegraph_explore/);
    assert.deepEqual(pi.notices, []);
    assert.equal(world.tethers().length, 1);
    await end(pi);
    await world.family.gone();
  });
}

// The long tests: `npm run soak`, on Linux. SOAK_SEED chooses the random moments and changes.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as delay } from "node:timers/promises";
import { explore } from "./support/model.mjs";
import { Family } from "./support/processes.mjs";
import { FIXTURES, PI, ROOT } from "./support/programs.mjs";
import { seeded } from "./support/random.mjs";
import { CONDITIONS, changeAndAsk } from "./support/random-changes.mjs";
import { installFixture } from "./support/servers.mjs";
import { test } from "./support/world.mjs";

const SEED = process.env.SOAK_SEED ?? "1";
const random = seeded(SEED);

async function killAtRandom(world, t, { kills, query }) {
  const cwd = await world.project("alpha");
  async function host() {
    const family = new Family();
    const child = spawn(process.execPath, [join(FIXTURES, "host.mjs"), query], {
      cwd,
      env: { ...world.env, ...family.env },
    });
    t.after(() => family.killAll());
    const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
    assert.equal((await lines.next()).value, "about to call");
    const kill = async () => {
      child.kill("SIGKILL");
      await once(child, "exit");
      return (await lines.next()).value === "answered";
    };
    return { family, lines, kill };
  }
  // One undisturbed start shows how far the moments must reach.
  const first = await host();
  const began = performance.now();
  await first.lines.next();
  const span = 1.5 * (performance.now() - began);
  await first.kill();
  await first.family.gone();

  const [checks, moments] = [[], { "before the spawn": 0, "during the start": 0, "mid-call": 0 }];
  for (let index = 0; index < kills; index++) {
    const { family, kill } = await host();
    // The spawn is over in the first milliseconds, so those get more than their share.
    const moment = random() ** 3 * span;
    if (moment >= 1) await delay(moment);
    const wasAnswered = await kill();
    moments[wasAnswered ? "mid-call" : family.list().length > 0 ? "during the start" : "before the spawn"]++;
    checks.push(family.gone());
    if (checks.length >= (query === "hang" ? 10 : 1)) await Promise.all(checks.splice(0));
  }
  await Promise.all(checks);
  t.diagnostic(`seed ${SEED}: ${JSON.stringify(moments)}`);
  assert.ok(moments["mid-call"] > 0 && moments["during the start"] > 0);
}

test("500 hosts of a stubborn server, killed at random moments, leave no process", async (world, t) => {
  installFixture(world);
  await killAtRandom(world, t, { kills: 500, query: "hang" });
});

test("30 hosts of real codegraph, killed at random moments, leave no process", async (world, t) => {
  await killAtRandom(world, t, { kills: 30, query: "alphaCart" });
});

test("1,000 session switches and 10,000 calls leave pi flat", async (world, t) => {
  const projects = [await world.project("alpha"), await world.project("beta")];
  const runtime = [process.execPath, "--expose-gc", PI.script];
  const pi = await world.pi(projects[0], { runtime, extensions: [ROOT, join(FIXTURES, "gauges.ts")] });
  const readings = [];
  for (let switches = 1; switches <= 1000; switches++) {
    await pi.switchTo(projects[switches % 2]);
    const { results } = await pi.prompt(Array(10).fill(explore("Cart total")));
    assert.equal(
      results.filter(({ text }) => text.includes(`hello from ${switches % 2 ? "beta" : "alpha"}`)).length,
      10,
    );
    if (switches % 250 === 0) {
      await pi.send("prompt", { message: "/gauges" });
      readings.push(JSON.parse(pi.notices.at(-1)));
      t.diagnostic(`${switches}: ${pi.notices.at(-1)}`);
    }
    pi.forget();
  }
  const growth = (gauge) => readings.at(-1)[gauge] - readings[0][gauge];
  assert.equal(growth("listeners"), 0);
  // Pools of threads and of connections to the model breathe a little.
  for (const gauge of ["descriptors", "threads"]) assert.ok(growth(gauge) <= 4, gauge);
  assert.ok(growth("heapMb") < 10 && growth("residentMb") < 30, "memory");
});

for (const [name, condition] of Object.entries(CONDITIONS)) {
  test(`1,000 random changes ${name}: none is wrong without a warning, and 98% are right`, async (world, t) => {
    const counts = await changeAndAsk(world, condition, { seed: `${SEED} ${name}`, count: 1000 });
    t.diagnostic(`seed ${SEED}: ${JSON.stringify(counts)}`);
    assert.ok(counts.right >= 980);
  });
}

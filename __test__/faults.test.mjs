// No fault outlives one call. The server here is a fixture, since codegraph cannot be made to do these things.
import assert from "node:assert/strict";
import { existsSync, readFileSync, rmSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { explore } from "./support/model.mjs";
import { until } from "./support/processes.mjs";
import { ROOT } from "./support/programs.mjs";
import { FIXTURE_SERVER, installFixture } from "./support/servers.mjs";
import { test } from "./support/world.mjs";

async function withFixture(world, settings = {}) {
  const logged = installFixture(world);
  world.settings(settings);
  const pi = await world.pi(await world.project("alpha"));
  const works = async () => assert.equal((await pi.ask("fine")).text, "answered");
  return { pi, logged, works };
}

const peakMegabytes = (pid) => readFileSync(`/proc/${pid}/status`, "utf8").match(/VmHWM:\s+(\d+)/)[1] / 1024;

for (const fault of [
  "non-JSON lines",
  "unknown and null ids",
  "a request from the server",
  "invalid UTF-8",
  "a flood on stderr",
]) {
  test(`a call is answered despite ${fault}`, async (world) => {
    const { pi, logged, works } = await withFixture(world);
    assert.match((await pi.ask(fault)).text, /^answered\uFFFD?$/);
    await works();
    assert.equal(logged("start"), 1);
  });
}

test("a reply past the limit is refused without being held, and the server is kept", async (world) => {
  const { pi, logged, works } = await withFixture(world);
  await works();
  const before = process.platform === "linux" && peakMegabytes(pi.pid);
  const { text, isError } = await pi.ask("too large");
  assert.deepEqual([isError, text], [true, "codegraph's reply is over the limit of 16 MiB. Ask a narrower question."]);
  if (before) assert.ok(peakMegabytes(pi.pid) - before < 60, "the 64 MiB reply was held");
  await works();
  assert.equal(logged("start"), 1);
});

test("a server that never answers costs one call, and is replaced", async (world) => {
  const { pi, logged, works } = await withFixture(world, { callTimeoutSeconds: 6 });
  assert.match((await pi.ask("hang")).text, /did not answer within 6 s/);
  await works();
  assert.deepEqual([logged("hang"), logged("start")], [1, 2]);
});

test("a suspended server costs one call, and is stopped", async (world) => {
  const { pi, works } = await withFixture(world, { callTimeoutSeconds: 6 });
  await works();
  const [server] = world.family.matching(FIXTURE_SERVER);
  process.kill(server.pid, "SIGSTOP");
  assert.match((await pi.ask("fine")).text, /did not answer/);
  await works();
  await world.family.gone(({ pid }) => pid === server.pid);
});

for (const [victim, find] of [
  ["server", (world) => world.family.matching(FIXTURE_SERVER)],
  ["tether", (world) => world.tethers()],
]) {
  test(`a ${victim} that dies between calls is replaced unnoticed, and what it left is stopped`, async (world) => {
    const { works } = await withFixture(world);
    await works();
    const before = world.others().map(({ pid }) => pid);
    process.kill(find(world)[0].pid, "SIGKILL");
    await works();
    await world.family.gone(({ pid }) => before.includes(pid));
  });
}

test("a server that dies during a read-only call is asked once more", async (world) => {
  const { pi, logged } = await withFixture(world);
  assert.equal((await pi.ask("die once")).text, "answered");
  assert.equal(logged("die once"), 2);
});

for (const fault of ["die", "close stdout"]) {
  test(`a call that always makes the server ${fault} is tried twice, and the next one works`, async (world) => {
    const { pi, logged, works } = await withFixture(world);
    assert.match((await pi.ask(fault)).text, /stopped before it answered/);
    assert.equal(logged(fault), 2);
    await works();
  });
}

test("a tool from the second page of the list works, and is not repeated unless it is read-only", async (world) => {
  const { pi, logged, works } = await withFixture(world);
  await works();
  const { text, tools } = await pi.prompt({ name: "codegraph_mutate", args: { query: "die once" } });
  assert.deepEqual(tools.sort(), ["codegraph_explore", "codegraph_mutate", "codegraph_show", "codegraph_uses"]);
  assert.match(text, /stopped before it answered/);
  assert.equal(logged("die once"), 1);
});

test("a server that cannot start is quoted, not retried in a storm, and loses its guidance until it works", async (world) => {
  world.write(world.folder, { "cannot-start": "" });
  const { pi, logged, works } = await withFixture(world);
  const began = Date.now();
  const { results } = await pi.prompt(...Array(6).fill(Array(5).fill(explore("fine"))));
  assert.equal(results.length, 30);
  for (const { text, isError } of results) assert.ok(isError && text.includes("␛[31mthe disk is on fire"), text);
  // The pauses are 1 s, 2 s, 4 s and so on.
  assert.ok(logged("start") <= 1 + Math.log2(1 + (Date.now() - began) / 1000));
  assert.doesNotMatch((await pi.prompt()).guidance, /explore/);
  assert.equal(pi.footers.at(-1), "codegraph: failed");
  assert.match(await pi.command("status"), /not ready: codegraph did not start.*on fire.*\/codegraph restart/s);

  rmSync(join(world.folder, "cannot-start"));
  await until("the guidance is back", async () => (await pi.prompt()).guidance.includes("explore"));
  await works();
});

test("an answer past pi's output limit is cut at the end, with the whole of it in a file", async (world) => {
  const { text } = await (await withFixture(world)).pi.ask("long");
  const [, file] = text.match(/^line 1\n.*\nline 2000\n\n\[Showing the first 2000 of 3000 lines .* is in (.*)\]$/s);
  assert.match(readFileSync(file, "utf8"), /^line 1\n.*\nline 3000$/s);
});

test("old saved answers and catalogs are removed, and recent ones stay", async (world) => {
  const folder = join(world.agentDir, "cache/pi-codegraph-native");
  const ages = { "old.json": 31, "recent.json": 29, "answers/old.md": 8, "answers/recent.md": 6 };
  for (const [name, days] of Object.entries(ages)) {
    const used = new Date(Date.now() - days * 86_400_000);
    utimesSync(join(world.write(folder, { [name]: "" }), name), used, used);
  }
  await (await withFixture(world)).works();
  const left = Object.keys(ages).filter((name) => existsSync(join(folder, name)));
  assert.deepEqual(left, ["recent.json", "answers/recent.md"]);
});

test("a call has one deadline, however often its server dies and starts again", async (world) => {
  const { pi, logged } = await withFixture(world, { callTimeoutSeconds: 8 });
  // Each of the two tries is within the limit. Together they are not.
  assert.match((await pi.ask("die or answer after 5 s")).text, /did not answer within 8 s/);
  assert.ok(logged("die or answer after 5 s") > 0);
});

test("an error while we update pi is told once as our bug, and pi carries on", async (world) => {
  world.write(world.folder, {
    "broken.ts": `import extension from ${JSON.stringify(join(ROOT, "extension/pi-codegraph-native/index.ts"))};
      export default (pi) => extension({ ...pi, getActiveTools() {
        if (new Error().stack.includes("offer")) throw new Error("no\\x1b tools");
        return pi.getActiveTools();
      } });`,
  });
  const pi = await world.pi(await world.project("alpha"), { extensions: [join(world.folder, "broken.ts")] });
  assert.match((await pi.ask("alphaCart total")).text, /hello from alpha/);
  assert.deepEqual(pi.notices, [
    "pi-codegraph-native has hit a bug of its own: no  tools. It carries on. Please report this.",
  ]);
});

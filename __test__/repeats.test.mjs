// Source that the model already has is sent as a pointer, and only while the model has it.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { explore } from "./support/model.mjs";
import { CODEGRAPH } from "./support/programs.mjs";
import { test } from "./support/world.mjs";

const POINTER = /^\[lines 1-\d+ of src\/alpha\.ts: unchanged, as shown earlier\]$/m;
const question = explore("alphaCart total");

test("a repeat is sent as a pointer, stays the same in later requests, and is stored whole", async (world) => {
  const pi = await world.pi(await world.project("alpha"));
  const { requests, results } = await pi.prompt(question, question, explore("round"));
  const [first, second] = requests.at(-1).results;
  assert.equal(first, results[0].text);
  assert.match(second, POINTER);
  assert.doesNotMatch(second, /hello from alpha/);
  assert.deepEqual(requests.at(-1).body.messages.slice(0, -2), requests.at(-2).body.messages);

  const stored = readFileSync((await pi.send("get_state")).sessionFile, "utf8");
  assert.doesNotMatch(stored, /as shown earlier/);
  assert.match(results[1].text, /hello from alpha/);
  assert.match(await pi.command("status"), /Saved +[1-9]\d+ characters/);
});

test("the source comes back in full once compaction has dropped the earlier answer", async (world) => {
  world.write(world.agentDir, { "settings.json": JSON.stringify({ compaction: { keepRecentTokens: 2000 } }) });
  const pi = await world.pi(await world.project("alpha"));
  await pi.prompt(question, "Filler. ".repeat(3000));
  await pi.prompt("Short.");
  const before = await pi.prompt(question);
  assert.match(before.requests.at(-1).results[1], POINTER);

  // Compaction keeps the filler, which is long enough on its own, and what follows it.
  await pi.send("compact");
  assert.deepEqual((await pi.prompt()).requests[0].results, [before.text]);
});

test("another project's lines are no repeat, and omitRepeats: false sends everything", async (world) => {
  const root = await world.project("alpha");
  const projectPath = await world.project("copy/alpha");
  const across = await (await world.pi(root)).prompt(question, explore("alphaCart total", { projectPath }));
  world.settings({ omitRepeats: false });
  const off = await (await world.pi(root)).prompt(question, question);
  for (const { requests, results } of [across, off]) {
    assert.deepEqual(
      requests.at(-1).results,
      results.map(({ text }) => text),
    );
  }
});

for (const version of ["0.9.9", CODEGRAPH.version]) {
  test(`source from explore and from node is recognised (${version})`, { version }, async (world) => {
    world.settings({ tools: ["node"] });
    const pi = await world.pi(await world.project("alpha"));
    await pi.prompt(question);
    const node = { name: "codegraph_node", args: { symbol: "total", includeCode: true } };
    const { requests } = await pi.prompt(question, node);
    assert.match(requests.at(-1).results[1], POINTER);
    assert.match(requests.at(-1).results[2], /^\[lines 4-8 of src\/alpha\.ts/m);
  });
}

// Source that the model already has is sent as a pointer, and only while the model has it.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { recoverSource, sourceLines } from "./support/answers.mjs";
import { edit, explore, read } from "./support/model.mjs";
import { CODEGRAPH } from "./support/programs.mjs";
import { lines } from "./support/samples.mjs";
import { sourceOf, test } from "./support/world.mjs";

const POINTER = /^\[lines 1-\d+ of src\/alpha\.ts \(.*total\): as last shown\]$/m;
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
  assert.doesNotMatch(stored, /as last shown/);
  assert.match(results[1].text, /hello from alpha/);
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
  const whole = ({ results }) => results.map(({ text }) => text);
  assert.deepEqual(across.requests.at(-1).results.map(sourceLines), whole(across).map(sourceLines));
  assert.deepEqual(off.requests.at(-1).results, whole(off));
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

const stage = (name) => [
  `export function ${name}(parcel: number): number {`,
  ...[1, 2, 3, 4, 5, 6].map((step) => `  parcel += "step ${step} of ${name}".length;`),
  "  return parcel;",
  "}",
];
const POST = { "src/post.ts": lines(...["weighParcel", "stampParcel", "shipParcel"].flatMap(stage)) };

test("after an inserted line, a pointer gives the new numbers, and the function asked for is whole", async (world) => {
  const pi = await world.pi(await world.project("post", POST));
  const insertion = edit("src/post.ts", '2 of weighParcel".length;', '2 of weighParcel".length;\n  parcel++;');
  const { requests, results } = await pi.prompt(
    explore("post.ts weighParcel"),
    insertion,
    explore("post.ts weighParcel"),
  );
  const sent = requests.at(-1).results;
  assert.match(sent[2], /\n1\texport function weighParcel.*\n4\t {2}parcel\+\+;.*\n10\t\}\n/s);
  assert.match(
    sent[2],
    /^\[lines 11-\d+ of src\/post\.ts \(stampParcel, shipParcel\): as last shown at lines 10-\d+\]$/m,
  );
  assert.deepEqual(recoverSource(sent.map((text) => ({ text })))[2], sourceLines(results[2].text));
  assert.deepEqual(requests.at(-1).body.messages.slice(0, -2), requests.at(-2).body.messages);
});

test("what read has shown counts as shown, however its path was spelled, and a read is never cut", async (world) => {
  const root = await world.project("post", POST);
  for (const path of ["src/post.ts", "@./src/../src/post.ts", `${root}/src/post.ts`]) {
    const part = read(path, { offset: 10, limit: 9 });
    const { requests, results } = await (await world.pi(root)).prompt(part, explore("post.ts shipParcel"), part);
    const [before, answer, after] = requests.at(-1).results;
    assert.match(answer, /\n9\t\}\n\[lines 10-18 of src\/post\.ts \(stampParcel\): as last shown\]\n19\t/);
    assert.deepEqual([before, after], [results[0].text, results[0].text]);
  }
});

test("codegraph's fixed paragraphs are sent once a request", async (world) => {
  const pi = await world.pi(await world.project("app", { ...POST, ...sourceOf("alpha") }));
  const { requests, results } = await pi.prompt(explore("weighParcel"), question);
  const hasParagraph = (text) => text.includes("verbatim, current on-disk source");
  assert.ok(results.every(({ text }) => hasParagraph(text)));
  assert.deepEqual(requests.at(-1).results.map(hasParagraph), [true, false]);
  assert.match(requests.at(-1).results[1], /hello from alpha/);
});

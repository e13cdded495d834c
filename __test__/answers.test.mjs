// Answers that would mislead without a word from us.
import assert from "node:assert/strict";
import { code, warmPi } from "./support/edits.mjs";
import { firstLine } from "./support/pi.mjs";
import { CODEGRAPH } from "./support/programs.mjs";
import { sourceOf, test } from "./support/world.mjs";

test("C1: a name that no symbol has comes first, with the nearest; ordinary words trigger nothing", async (world) => {
  const root = await world.project("alpha", { ...sourceOf("alpha"), "src/feat_flags.ts": code("featOne") });
  const pi = await world.pi(root);
  assert.equal(firstLine(await pi.ask("featOnly")), "[No symbol in the index is named featOnly (nearest: featOne).]");
  assert.match(firstLine(await pi.ask("where is alphaCart's `tally` or get_price")), /named get_price, tally\.\]$/);
  for (const query of ["How does the Cart total its items in TypeScript?", "feat_flags.ts featOne", "nothing"]) {
    assert.doesNotMatch((await pi.ask(query)).text, /^\[/, query);
  }
});

for (const version of ["0.9.9", CODEGRAPH.version]) {
  test(`C3: answers and declarations name only offered tools (${version})`, { version }, async (world) => {
    const body = '  console.log("one of the many lines of a step");\n'.repeat(120);
    const filler = Array.from(
      { length: 12 },
      (_, at) => `export function step${at}() {\n${body}}\n${"\n".repeat(30)}`,
    ).join("");
    const root = await world.project("alpha", { "a.ts": filler });
    world.settings({ tools: ["files"] });
    await (await world.pi(root)).ask("step1");
    const { text, declared } = await (await world.pi(root)).ask("step1 step3 step5 step7 step9 step11");
    assert.match(text, /trimmed for size.*codegraph_explore/);
    const named = `${text.replace(/^(\d+\t|\*\*`).*/gm, "")} ${JSON.stringify(declared)}`.match(/codegraph_[a-z]+/g);
    assert.deepEqual([...new Set(named)].sort(), [
      "codegraph_explore",
      "codegraph_files",
      "codegraph_show",
      "codegraph_uses",
    ]);
  });
}

const long = {
  "src/long.ts": `export function longOne() {\n${'  console.log("a line of the long one");\n'.repeat(30)}}\n`,
};
const other = {
  "src/other.ts": `import { longOne } from "./long";\nexport function otherOne() {\n  return longOne();\n}\n`,
};

test("C4: codegraph 1.6.0 sends the source again in a new session", { version: "1.6.0" }, async (world) => {
  const pi = await world.pi(await world.project("alpha", { ...long, ...other }));
  await pi.ask("otherOne");
  await world.attached();
  for (const query of ["longOne", "longOne otherOne"]) {
    await pi.send("new_session");
    assert.match((await pi.ask(query)).text, /^31\t.*a line of the long one/m);
  }
});

test("C4: so does a daemon that another host has told to remember", async (world) => {
  const root = await world.project("alpha", { ...long, ...other });
  const host = world.start(["codegraph", "serve", "--mcp"], { cwd: root, env: { CODEGRAPH_EXPLORE_DEDUP: "1" } });
  const call = {
    jsonrpc: "2.0",
    id: 1,
    method: "tools/call",
    params: { name: "codegraph_explore", arguments: { query: "x" } },
  };
  host.child.stdin.write(`${JSON.stringify(call)}\n`);
  await host.prints(/"id":1/);
  const pi = await world.pi(root);
  for (const query of ["longOne", "longOne otherOne", "longOne"]) {
    await pi.send("new_session");
    const { text } = await pi.ask(query);
    assert.match(text, /^31\t.*a line of the long one/m);
    assert.doesNotMatch(text, /Already sent/);
  }
});

test("C5: a symbol in a minified or UTF-16 file is said to have no source shown", async (world) => {
  const minified = Array.from({ length: 1200 }, (_, at) => `function mini${at}(a){return a+${at}}`).join(";");
  const root = await world.project("alpha", {
    ...sourceOf("alpha"),
    "packed.js": `${minified};function tinyOne(){return 7}`,
    "wide.ts": Buffer.from(`\uFEFF${code("wideOne")}`, "utf16le"),
  });
  const pi = await world.pi(root);
  assert.match(firstLine(await pi.ask("tinyOne")), /source is not shown of tinyOne \(packed\.js:1\)/);
  assert.match(firstLine(await pi.ask("wideOne")), /source is not shown of wideOne \(wide\.ts/);
});

test("C6: the guidance and the description promise only what holds", async (world) => {
  const { root } = await warmPi(world);
  const { guidance, declared } = await (await world.pi(root)).prompt();
  const { description } = declared.find(({ name }) => name === "codegraph_explore");
  assert.match(description, /excerpts.*matches words, not meaning/);
  assert.doesNotMatch(`${guidance} ${description}`, /no need to read|already Read|is current/i);
});

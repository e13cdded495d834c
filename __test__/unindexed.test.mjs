// A git checkout with no index.
import assert from "node:assert/strict";
import { join } from "node:path";
import { bash, edit, show } from "./support/model.mjs";
import { inBrief } from "./support/notes.mjs";
import { NEEDS_TMUX, Terminal } from "./support/terminal.mjs";
import { sourceOf, test } from "./support/world.mjs";

const OWN_TOOLS = ["codegraph_show", "codegraph_uses"];
const RENAME = edit("src/round.ts", "function round", "function exact");
const checkout = (world, more) => world.commitAll(world.write(world.mkdir("alpha"), { ...sourceOf("alpha"), ...more }));

/** All that we add to each request. */
const ourText = ({ declared, guidance }) =>
  JSON.stringify(declared.filter(({ name }) => name.startsWith("codegraph"))) +
  `<codegraph>\n${guidance}\n</codegraph>`;

test("the model looks code up and gets notes, with no process, no new file and no word of an index", async (world) => {
  const root = checkout(world);
  const pi = await world.pi(root);
  const run = await pi.prompt(show(["round"]), { name: "codegraph_uses", args: { symbol: "round" } }, RENAME);
  assert.deepEqual(run.tools, OWN_TOOLS);
  assert.match(run.results[0].text, /Math\.round/);
  assert.match(run.results[1].text, /7 in alphaCart\.total: return round\(sum\)/);
  assert.equal(inBrief(run.note), "round was renamed to exact. Not yet edited: src/alpha.ts:1, :7.");
  assert.doesNotMatch(ourText(run), /index|explore/i);
  assert.deepEqual(world.others(), []);
  assert.equal(world.git(root, "status", "--porcelain", "--ignored"), " M src/round.ts\n");
  assert.match(await pi.command("status"), /^Look-ups and notes are ready.*\/codegraph init/);
});

test("each request grows by 1,000 characters at most, and by 1,500 once init has brought explore", async (world) => {
  const pi = await world.pi(checkout(world));
  const without = await pi.prompt();
  assert.ok(ourText(without).length <= 1000, `${ourText(without).length}`);
  await pi.command("init", /^Indexed/);
  await pi.ask("round");
  const indexed = await pi.prompt();
  assert.deepEqual(indexed.tools.toSorted(), ["codegraph_explore", ...OWN_TOOLS]);
  assert.match(indexed.guidance, /codegraph_explore/);
  assert.ok(ourText(indexed).length <= 1500, `${ourText(indexed).length}`);
});

test("the tools need no codegraph at all", async (world) => {
  world.settings({ command: join(world.folder, "missing") });
  const pi = await world.pi(checkout(world));
  assert.match((await pi.prompt(show(["round"]))).text, /Math\.round/);
});

test("nothing is offered at home, outside a checkout, in a folder that git ignores, or with requireIndex", async (world) => {
  const root = checkout(world, { ".gitignore": "scratch\n" });
  world.git(world.home, "init");
  const offered = async (folder) => {
    const { tools, guidance } = await (await world.pi(folder)).prompt();
    return [tools, guidance];
  };
  for (const folder of [world.home, world.mkdir("home/notes"), world.mkdir("plain"), world.mkdir("alpha/scratch")])
    assert.deepEqual(await offered(folder), [[], undefined], folder);
  assert.deepEqual((await offered(join(root, "src")))[0], OWN_TOOLS);
  world.settings({ requireIndex: true });
  assert.deepEqual(await offered(root), [[], undefined]);
  assert.equal((await (await world.pi(root)).prompt(bash("true"), RENAME)).note, "");
});

test("projectPath takes another checkout, and an edit there gets its note", async (world) => {
  const other = world.commitAll(world.write(world.mkdir("beta"), sourceOf("beta")));
  const pi = await world.pi(checkout(world));
  assert.match((await pi.prompt(show(["betaCart"], { projectPath: "../beta" }))).text, /hello from beta/);
  assert.match((await pi.prompt(show(["round"], { projectPath: "../nowhere" }))).text, /is in no project/);
  const { note } = await pi.prompt(edit(join(other, "src/round.ts"), "function round", "function exact"));
  assert.match(note, /beta\/src\/beta\.ts:7/);
});

test("a mention is suggested and attached", NEEDS_TMUX, async (world) => {
  const terminal = await Terminal.open(world, checkout(world));
  await terminal.prompt("/codegraph status ");
  await terminal.shows(/Look-ups and notes are ready/);
  await terminal.type("Explain @alphaC");
  await terminal.shows(/alphaCart +class · src\/alpha\.ts:2/);
  terminal.press("Tab");
  await terminal.shows(/@src\/alpha\.ts#alphaCart/);
  await terminal.prompt(" please", "All done");
  await terminal.shows(/All done/);
  assert.match(terminal.model.requests[0].prompts.join(), /hello from alpha/);
});

test("the hint about init is still on the screen of a resumed session", NEEDS_TMUX, async (world) => {
  const [root, file] = [checkout(world), join(world.folder, "old.jsonl")];
  const header = { type: "session", version: 3, id: "old", timestamp: new Date().toISOString(), cwd: root };
  world.write(world.folder, { "old.jsonl": `${JSON.stringify(header)}\n` });
  // A session that is left before its first prompt, as the one before /resume is.
  await (await world.pi(root)).quit();
  const terminal = await Terminal.open(world, root, { args: ["--session", file], columns: 250 });
  await terminal.prompt("Go on", "All done");
  assert.match(
    await terminal.shows(/All done/),
    /init builds one, so that the model can also ask about the code in words/,
  );
});

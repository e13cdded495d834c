// A question right after an edit is answered from the edited code.
import assert from "node:assert/strict";
import { readFileSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { EVERYWHERE } from "./support/commands.mjs";
import { assertFresh, assertShows, code, holdLock, keepRunning, warmPi } from "./support/edits.mjs";
import { bash, edit, explore, write } from "./support/model.mjs";
import { firstLine } from "./support/pi.mjs";
import { until } from "./support/processes.mjs";
import { countCalls } from "./support/servers.mjs";
import { test } from "./support/world.mjs";

/** codegraph's own default, as under a daemon that something else started. */
const SLOW_WATCHER = { env: { CODEGRAPH_WATCH_DEBOUNCE_MS: "2000" } };

test("a file from the write tool, with the wait shown", async (world) => {
  const { pi, root } = await warmPi(world, SLOW_WATCHER);
  // Held until the wait is seen, so that there is something to wait for on any machine.
  const release = holdLock(world, root);
  const run = pi.prompt(write("src/fresh.ts", code("freshOne")), explore("freshOne"));
  await pi.event((event) => event.partialResult?.content[0].text === "Waiting for the index to take in src/fresh.ts…");
  release();
  assertFresh(await run, "freshOne");
});

test("a change from the edit tool", EVERYWHERE, async (world) => {
  const { pi } = await warmPi(world);
  const change = edit("src/round.ts", "export function round", `${code("edited")}export function round`);
  assertFresh(await pi.prompt(change, explore("edited round")), "edited");
});

test("five files from bash", async (world) => {
  const { pi } = await warmPi(world);
  const names = ["one", "two", "three", "four", "five"].map((name) => `${name}Maker`);
  const command = names.map((name) => `echo '${code(name)}' > src/${name}.ts`).join("; ");
  const { results } = await pi.prompt(
    bash(command),
    names.map((name) => explore(name)),
  );
  for (const result of results.slice(1)) assertFresh(result, result.text.match(/Exploration: (\w+)/)[1]);
});

test("a file in a new folder, which codegraph's notes leave out", async (world) => {
  const { pi } = await warmPi(world);
  assertFresh(await pi.prompt(write("lib/deep/new.ts", code("deepOne")), explore("deepOne")), "deepOne");
});

for (const [what, command, path] of [
  ["file", "mv src/round.ts src/rounding.ts", "src/rounding.ts"],
  ["folder", "mv src lib", "lib/round.ts"],
]) {
  test(`a renamed ${what}`, async (world) => {
    const { text } = await (await warmPi(world)).pi.prompt(bash(command), explore("round"));
    assert.ok(text.includes(`**\`${path}\`**`) && !text.includes("src/round.ts"), text);
  });
}

test("a deleted file", async (world) => {
  const { text } = await (await warmPi(world)).pi.prompt(bash("rm src/alpha.ts"), explore("alphaCart"));
  assert.doesNotMatch(text, /alpha\.ts/);
});

test("a change from the user's editor, before a prompt or while the model thinks", async (world) => {
  const { pi, root } = await warmPi(world);
  world.write(root, { "mine/before.ts": code("beforePrompt") });
  assertFresh(await pi.ask("beforePrompt"), "beforePrompt");

  const whileThinking = () => {
    world.write(root, { "src/round.ts": code("meanwhile") });
    return explore("meanwhile round.ts");
  };
  assertFresh(await pi.prompt(whileThinking), "meanwhile");
});

test("a change from before the server started", async (world) => {
  const root = world.write(await world.project("alpha"), { "src/early.ts": code("earlyOne") });
  assertFresh(await (await world.pi(root)).ask("earlyOne"), "earlyOne");
});

test("a wait that runs out names the files in the first line, and is not repeated", async (world) => {
  const { pi, root } = await warmPi(world, SLOW_WATCHER);
  holdLock(world, root);
  const first = await pi.prompt(write("src/late.ts", code("lateOne")), explore("alphaCart"));
  const second = await pi.ask("alphaCart");
  for (const { text, details } of [first, second]) {
    assert.match(text, /^\[The index is behind on 1 file\..* src\/late\.ts\.\]\n.*hello from alpha/s);
    assert.doesNotMatch(text, /pending index|do not Read/);
    assert.equal(details.warning, "index behind");
  }
  assert.deepEqual([first.waits.length > 0, second.waits], [true, []]);
});

test("A8: a lock that is held until the watcher gives up", async (world) => {
  const { pi, root } = await warmPi(world, { env: { CODEGRAPH_WATCH_DEBOUNCE_MS: "100" } });
  const release = holdLock(world, root);
  world.write(root, { "src/round.ts": code("lateOne") + readFileSync(join(root, "src/round.ts")) });
  await until("it gives up", () => readFileSync(join(root, ".codegraph/daemon.log"), "utf8").includes("degraded"));
  const refused = await pi.ask("round");
  assert.ok(refused.isError);
  assert.match(
    refused.text,
    /^\[The index is behind on 1 file\..*src\/round\.ts.*no answer until the index has caught up/s,
  );
  release();
  assertFresh(await pi.ask("lateOne round"), "lateOne");
});

test("Esc ends the wait", async (world) => {
  const { pi, root } = await warmPi(world);
  const release = holdLock(world, root);
  const from = pi.events.length;
  const run = pi.prompt(write("src/late.ts", code("lateOne")), explore("lateOne"));
  await pi.event(({ type }) => type === "tool_execution_update", from);
  await pi.send("abort");
  assert.equal((await run).text, "Cancelled.");
  release();
  assertFresh(await pi.ask("lateOne"), "lateOne");
});

test("A7: a file that never settles slows one call, and starves no other edit", async (world) => {
  const { pi, root } = await warmPi(world);
  const writer = await keepRunning(world, root, 20, "fs.writeFileSync('src/churn.ts', '// ' + Date.now())");
  await until("a call meets the file", async () => (await pi.ask("alphaCart")).waits.length > 0);
  await until("no call waits for it", async () => (await pi.ask("alphaCart")).waits.length === 0);
  const answer = await pi.prompt(write("src/new.ts", code("newOne")), explore("newOne"));
  assertShows(answer, "newOne");
  assert.match(firstLine(answer), /^\[The index is behind on 1 file\..*: src\/churn\.ts\.\]$/);

  // The model's own write is waited for, although the file was restless a moment ago.
  const takeOver = async () => {
    writer.child.kill();
    await writer.ended();
    return write("src/churn.ts", code("mineNow"));
  };
  assertFresh(await pi.prompt(takeOver, explore("mineNow")), "mineNow");
});

test("with nothing pending a call is one request to the server, also after a command", async (world) => {
  const calls = countCalls(world);
  world.settings({ attach: false });
  const { pi } = await warmPi(world);
  await until("the start-up has settled", async () => {
    const before = calls().length;
    await pi.ask("round");
    return calls().length === before + 1;
  });
  const before = calls().length;
  await pi.prompt(explore("alphaCart"), bash("ls"), explore("round"));
  assert.deepEqual(calls().slice(before), ["codegraph_explore", "codegraph_explore"]);
});

test("waitForEdits: false answers at once, and says what is behind", async (world) => {
  world.settings({ waitForEdits: false });
  const { pi, root } = await warmPi(world);
  holdLock(world, root);
  const { text, waits } = await pi.prompt(write("src/late.ts", code("lateOne")), explore("lateOne"));
  assert.deepEqual(waits, []);
  assert.match(text, /^\[.*behind on 1 file.*src\/late\.ts.*No relevant code found/s);
});

test("a sync takes no lock in git, which would fail the model's own commit", async (world) => {
  const root = world.commitAll(await world.project("alpha"));
  const { pi } = await warmPi(world, { root, env: { CODEGRAPH_NO_WATCH: "1" } });
  // With its lock, `git status` would record the new time of this unchanged file.
  utimesSync(join(root, "src/alpha.ts"), 1e9, 1e9);
  const before = readFileSync(join(root, ".git/index"));
  assertFresh(await pi.prompt(write("src/round.ts", code("edited")), explore("edited")), "edited");
  assert.ok(readFileSync(join(root, ".git/index")).equals(before));
});

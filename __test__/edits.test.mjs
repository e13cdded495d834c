// A question right after an edit is answered from the edited code.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { bash, explore, write } from "./support/model.mjs";
import { until } from "./support/processes.mjs";
import { countCalls } from "./support/servers.mjs";
import { test } from "./support/world.mjs";

const code = (name) => `export function ${name}(): string {\n  return "made by ${name}";\n}\n`;

/** codegraph's own default, as under a daemon that something else started. */
const SLOW_WATCHER = { env: { CODEGRAPH_WATCH_DEBOUNCE_MS: "2000" } };

async function warmPi(world, options) {
  const root = await world.project("alpha");
  const pi = await world.pi(root, options);
  await pi.ask("alphaCart");
  return { pi, root };
}

function assertFresh({ text, details }, ...names) {
  for (const name of names) assert.match(text, new RegExp(`^\\d+\\t.*made by ${name}`, "m"));
  assert.doesNotMatch(text, /⚠|pending index/);
  assert.equal(details.warning, undefined);
}

/** Holds codegraph's sync lock, as a long sync by another process does. */
function holdLock(world, root) {
  const holder = spawn(process.execPath, ["-e", "setInterval(() => {}, 1e6)", "codegraph"], { env: world.env });
  world.write(root, { ".codegraph/codegraph.lock": String(holder.pid) });
  return () => rmSync(join(root, ".codegraph/codegraph.lock"));
}

test("a file from the write tool, with the wait shown", async (world) => {
  const { pi, root } = await warmPi(world, SLOW_WATCHER);
  // Held until the wait is seen, so that there is something to wait for on any machine.
  const release = holdLock(world, root);
  const run = pi.prompt(write("src/fresh.ts", code("freshOne")), explore("freshOne"));
  await pi.event((event) => event.partialResult?.content[0].text === "Waiting for the index to take in src/fresh.ts…");
  release();
  assertFresh(await run, "freshOne");
});

test("a change from the edit tool", async (world) => {
  const { pi } = await warmPi(world);
  const edits = [{ oldText: "export function round", newText: `${code("edited")}export function round` }];
  assertFresh(
    await pi.prompt({ name: "edit", args: { path: "src/round.ts", edits } }, explore("edited round")),
    "edited",
  );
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

test("a file in a new folder, written long after the prompt", async (world) => {
  const { pi } = await warmPi(world);
  const asked = Date.now();
  const lateWrite = async () => {
    await until("the prompt is no longer recent", () => Date.now() - asked > 4000);
    return write("lib/deep/new.ts", code("deepOne"));
  };
  assertFresh(await pi.prompt(lateWrite, explore("deepOne")), "deepOne");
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

  const asked = Date.now();
  const longAfterThePrompt = async () => {
    await until("the prompt is no longer recent", () => Date.now() - asked > 3500);
    world.write(root, { "src/round.ts": code("meanwhile") });
    return explore("meanwhile round.ts");
  };
  assertFresh(await pi.prompt(longAfterThePrompt), "meanwhile");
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
    assert.match(text, /^\[The index is behind on src\/late\.ts.*\]\n.*hello from alpha/s);
    assert.equal(details.warning, "index behind");
  }
  assert.deepEqual([first.waits.length > 0, second.waits], [true, []]);
});

test("a watcher that gives up on a held lock is waited for while it recovers", async (world) => {
  const { pi, root } = await warmPi(world, { env: { CODEGRAPH_WATCH_DEBOUNCE_MS: "100" } });
  const release = holdLock(world, root);
  world.write(root, { "src/late.ts": code("lateOne") });
  await until("it gives up", () => readFileSync(join(root, ".codegraph/daemon.log"), "utf8").includes("degraded"));
  release();
  assertFresh(await pi.ask("lateOne"), "lateOne");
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

test("a file that never settles slows one call only", async (world) => {
  const { pi, root } = await warmPi(world);
  const churn = "setInterval(() => fs.appendFileSync('src/churn.ts', '// more\\n'), 10); console.log()";
  const writer = spawn(process.execPath, ["-e", churn], { cwd: root, env: world.env });
  await until("a call meets the file", async () => (await pi.ask("alphaCart")).waits.length > 1);
  const { waits, results } = await pi.prompt(explore("alphaCart"), explore("round"));
  assert.deepEqual(waits, []);
  for (const { text } of results) assert.match(text, /^\[The index is behind on src\/churn\.ts/);
  writer.kill();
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

test("waitForEdits: false answers at once", async (world) => {
  world.settings({ waitForEdits: false });
  const { pi, root } = await warmPi(world);
  holdLock(world, root);
  const { text, waits } = await pi.prompt(write("src/late.ts", code("lateOne")), explore("lateOne"));
  assert.deepEqual(waits, []);
  assert.match(text, /No relevant code found/);
});

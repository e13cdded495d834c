// The extension from end to end, in real pi with real codegraph.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { cpSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join, relative } from "node:path";
import { promisify } from "node:util";
import { EVERYWHERE } from "./support/commands.mjs";
import { explore } from "./support/model.mjs";
import { until } from "./support/processes.mjs";
import { BUILT, CODEGRAPH, codegraphScript, FIXTURES, PI, ROOT } from "./support/programs.mjs";
import { countStarts } from "./support/servers.mjs";
import { test } from "./support/world.mjs";

for (const version of [CODEGRAPH.version, "0.9.9"]) {
  test(`the tool is there on turn one, and nothing runs before its first call (${version})`, {
    version,
  }, async (world) => {
    const pi = await world.pi(await world.project("alpha"));
    const first = await pi.prompt();
    assert.deepEqual(first.tools, ["codegraph_explore", "codegraph_show", "codegraph_uses"]);
    assert.deepEqual(first.declared.find(({ name }) => name === "codegraph_explore").parameters.required, ["query"]);
    assert.match(first.guidance, /codegraph_explore/);
    assert.ok(first.guidance.length <= 800);
    assert.deepEqual(world.others(), []);

    const { text, isError, requests } = await pi.ask("alphaCart total");
    assert.equal(isError, false);
    assert.match(text, /^5\t {4}const greeting = "hello from alpha";$/m);
    assert.deepEqual(requests.at(-1).results, [text]);
  });
}

test("the prompt and the declaration keep their bytes after the server has listed its own", async (world) => {
  const pi = await world.pi(await world.project("alpha"));
  await pi.ask("alphaCart");
  await pi.prompt();
  const [first, ...later] = pi.model.requests;
  for (const { system, declared } of later) assert.deepEqual([system, declared], [first.system, first.declared]);
});

test("answers follow the session from project to project, and to a folder with no index", EVERYWHERE, async (world) => {
  const pi = await world.pi(await world.project("alpha"));
  assert.match((await pi.ask("Cart total")).text, /hello from alpha/);

  await pi.switchTo(await world.project("beta"));
  const { text } = await pi.ask("Cart total");
  assert.match(text, /hello from beta/);
  assert.doesNotMatch(text, /alpha/);

  await pi.switchTo(world.mkdir("plain"));
  const { tools, system } = await pi.prompt();
  assert.deepEqual(tools, []);
  assert.doesNotMatch(system.replaceAll(ROOT, ""), /codegraph/i);
  assert.equal(pi.footers.at(-1), undefined);
});

test("the tool works after a reload and in a new session, on the same connection", async (world) => {
  const starts = countStarts(world);
  const pi = await world.pi(await world.project("alpha"), { extensions: [ROOT, join(FIXTURES, "driver.ts")] });
  await pi.ask("alphaCart");
  await world.attached();
  for (const restart of [() => pi.send("prompt", { message: "/do-reload" }), () => pi.send("new_session")]) {
    await restart();
    assert.match(await pi.command("status"), /attached to the shared daemon/);
    const { text, guidance } = await pi.ask("alphaCart");
    assert.match(text, /hello from alpha/);
    assert.ok(guidance);
  }
  assert.equal(starts().length, 1);
});

test("twenty parallel first calls start one server, in the project's root", async (world) => {
  const starts = countStarts(world);
  const root = await world.project("alpha");
  const pi = await world.pi(join(root, "src"));
  const { results } = await pi.prompt(Array.from({ length: 20 }, () => explore("alphaCart")));
  assert.equal(results.filter(({ text }) => text.includes("hello from alpha")).length, 20);
  assert.deepEqual(starts(), [root]);
});

test("Esc ends a call that gets no answer, and the next call gets its own", EVERYWHERE, async (world) => {
  const pi = await world.pi(await world.project("alpha"));
  await pi.ask("alphaCart");
  await world.attached();
  const [daemon] = world.daemons();
  world.family.suspend(daemon.pid);
  const from = pi.events.length;
  const run = pi.ask("alphaCart");
  await pi.event(({ type }) => type === "tool_execution_start", from);
  await pi.send("abort");
  assert.equal((await run).isError, true);

  world.family.resume(daemon.pid);
  assert.match((await pi.ask("round")).text, /Math\.round/);
});

test("the server starts while the model is still writing its call", async (world) => {
  const pi = await world.pi(await world.project("alpha"));
  const beforeArgs = () => until("a daemon", () => world.daemons().length > 0);
  assert.match((await pi.prompt({ ...explore("alphaCart"), beforeArgs })).text, /hello from alpha/);
  assert.deepEqual(pi.footers, ["codegraph: ready", "codegraph: starting", "codegraph: ready"]);
});

test("tools that the server lists are registered, and declared on turn one from then on", async (world) => {
  const root = await world.project("alpha");
  const env = { CODEGRAPH_MCP_TOOLS: "explore,callers" };
  const pi = await world.pi(root, { env });
  await pi.ask("alphaCart");
  const { text, guidance } = await pi.prompt({ name: "codegraph_callers", args: { symbol: "round" } });
  assert.match(text, /total/);
  assert.match(guidance, /codegraph_callers/);

  assert.deepEqual((await (await world.pi(root, { env })).prompt()).tools.sort(), [
    "codegraph_callers",
    "codegraph_explore",
    "codegraph_show",
    "codegraph_uses",
  ]);
  const limited = await (await world.pi(root, { env, args: ["--tools", "read,codegraph_callers"] })).prompt();
  assert.match(limited.guidance, /codegraph_callers/);
  assert.doesNotMatch(limited.guidance, /codegraph_explore/);
  assert.equal((await (await world.pi(root, { env, args: ["--tools", "read"] })).prompt()).guidance, undefined);
});

test("the catalog holds nothing of one project, and a damaged or unwritable one costs nothing", async (world) => {
  const root = await world.project("alpha");
  // With no daemon, the server's own list has the project's file count in it.
  const answers = async () => {
    const pi = await world.pi(root, { env: { CODEGRAPH_NO_DAEMON: "1" } });
    assert.match((await pi.ask("alphaCart")).text, /hello from alpha/);
    await pi.quit();
    await world.family.gone();
    assert.deepEqual(pi.notices, []);
  };
  await answers();
  const folder = join(world.agentDir, "cache/pi-codegraph-native");
  const file = join(folder, readdirSync(folder)[0]);
  const stored = readFileSync(file, "utf8");
  assert.doesNotMatch(stored, /files indexed/);
  writeFileSync(file, stored.slice(0, 100));
  await answers();
  assert.equal(readFileSync(file, "utf8"), stored);

  world.env.PI_CODING_AGENT_DIR = world.agentDir = world.write(world.mkdir("other"), { cache: "a file in the way" });
  await answers();
});

test("an error of codegraph's reaches the model as an error", async (world) => {
  const { text, isError } = await (await world.pi(await world.project("alpha"))).ask("");
  assert.equal(isError, true);
  assert.match(text, /query must be a non-empty string/);
});

test("without codegraph the model is told nothing of it, and the user is told once", {
  version: null,
}, async (world) => {
  const root = await world.project("alpha");
  // What a repository ships is not found, even through a relative PATH entry.
  cpSync(codegraphScript(), join(root, "codegraph"));
  // Outside the checkout, the package has no dependency.
  const copy = world.mkdir("copy");
  for (const name of ["package.json", "extension", relative(ROOT, BUILT)]) {
    cpSync(join(ROOT, name), join(copy, name), { recursive: true });
  }
  const pi = await world.pi(root, { extensions: [copy], env: { PATH: `.:${world.env.PATH}` } });
  await pi.prompt();
  await pi.send("new_session");
  await pi.prompt();
  for (const { tools, guidance } of pi.model.requests)
    assert.deepEqual([tools, /index|explore/.test(guidance)], [["codegraph_show", "codegraph_uses"], false]);
  assert.equal(pi.notices.length, 1);
  assert.match(pi.notices[0], /^codegraph is not on PATH, and did not come with .*`npm install -g @colbymchenry/);

  world.install(codegraphScript());
  assert.deepEqual((await pi.prompt()).tools, ["codegraph_show", "codegraph_uses", "codegraph_explore"]);
});

for (const [fault, files, reason] of [
  ["is damaged", { "addon.node": "not a library" }, /addon does not load/],
  ["has no build for the platform", {}, /no build for/],
]) {
  test(`an addon that ${fault} gives one notice, and pi carries on`, async (world) => {
    const copy = world.mkdir("copy");
    for (const name of ["package.json", "extension"]) cpSync(join(ROOT, name), join(copy, name), { recursive: true });
    world.write(BUILT.replace(ROOT, copy), files);
    const pi = await world.pi(await world.project("alpha"), { extensions: [copy] });
    await pi.send("new_session");
    assert.deepEqual((await pi.prompt()).tools, []);
    assert.equal(pi.notices.length, 1);
    assert.match(pi.notices[0], reason);
  });
}

test("it also works when a file of the user's imports it", async (world) => {
  world.write(world.folder, {
    "mine.ts": `export { default } from ${JSON.stringify(join(ROOT, "extension/pi-codegraph-native/index.ts"))};`,
  });
  const pi = await world.pi(await world.project("alpha"), { extensions: [join(world.folder, "mine.ts")] });
  assert.ok((await pi.prompt()).guidance);
  assert.deepEqual(pi.notices, []);
});

test("pi -p answers and exits", async (world) => {
  const { model, args } = await world.model();
  model.steps = [explore("alphaCart"), ({ results }) => results[0].match(/hello from \w+/)[0]];
  const options = { cwd: await world.project("alpha"), env: world.env, timeout: 60_000, killSignal: "SIGKILL" };
  const running = promisify(execFile)(process.execPath, [PI.script, ...args, "-e", ROOT, "-p", "Go on."], options);
  running.child.stdin.end();
  assert.deepEqual({ ...(await running) }, { stdout: "hello from alpha\n", stderr: "" });
  await world.family.gone();
});

// codegraph.json in pi's agent folder.
import assert from "node:assert/strict";
import { join } from "node:path";
import { until } from "./support/processes.mjs";
import { codegraphScript } from "./support/programs.mjs";
import { countCalls } from "./support/servers.mjs";
import { test } from "./support/world.mjs";

test("the command and its arguments come from a file as people save it", { version: null }, async (world) => {
  world.env.PATH += ":/usr/bin:/bin";
  const args = JSON.stringify([codegraphScript("1.4.1"), "serve", "--mcp"]);
  world.write(world.agentDir, {
    "codegraph.json": `\uFEFF{\r\n  // Mine\r\n  "command": "node",\r\n  "args": ${args},\r\n}\r\n`,
  });
  const pi = await world.pi(await world.project("alpha"));
  assert.match((await pi.ask("alphaCart total")).text, /hello from alpha/);
  assert.deepEqual(pi.notices, []);
  assert.match(await pi.command("status"), /codegraph +1\.4\.1/);
});

test("a mistake gives one notice with the file, key and reason, and the default applies", async (world) => {
  world.settings({ start: "always" });
  const pi = await world.pi(await world.project("alpha"));
  await pi.send("new_session");
  assert.deepEqual((await pi.prompt()).tools, ["codegraph_explore", "codegraph_show", "codegraph_uses"]);
  assert.deepEqual(world.others(), []);
  assert.equal(pi.notices.length, 1);
  assert.ok(pi.notices[0].startsWith(`${join(world.agentDir, "codegraph.json")}: "start" must be "call", "prompt" or`));
});

test("a project's own settings are never read", async (world) => {
  const settings = JSON.stringify({ command: "/bin/false" });
  const root = world.write(await world.project("alpha"), {
    ".pi/codegraph.json": settings,
    "codegraph.json": settings,
  });
  assert.match((await (await world.pi(root)).ask("alphaCart total")).text, /hello from alpha/);
});

test("further tools are declared with their real schemas, also when a daemon is already up", async (world) => {
  const root = await world.project("alpha");
  await (await world.pi(root)).ask("alphaCart");
  world.settings({ tools: ["impact", "files"] });
  await (await world.pi(root)).ask("alphaCart");

  const { tools, declared, text } = await (await world.pi(root)).prompt({
    name: "codegraph_impact",
    args: { symbol: "round" },
  });
  assert.deepEqual(tools.sort(), [
    "codegraph_explore",
    "codegraph_files",
    "codegraph_impact",
    "codegraph_show",
    "codegraph_uses",
  ]);
  assert.equal(declared.find(({ name }) => name === "codegraph_impact").parameters.properties.depth.type, "number");
  assert.match(text, /total/);
});

for (const start of ["session", "prompt"]) {
  test(`start: "${start}" connects then, and warms the server up with a query`, async (world) => {
    const calls = countCalls(world);
    world.settings({ start, attach: false });
    const pi = await world.pi(await world.project("alpha"));
    if (start === "prompt") {
      assert.deepEqual([pi.footers, world.others()], [["codegraph: ready"], []]);
      await pi.prompt();
    }
    await until("the warm-up query", () => calls().includes("codegraph_explore"));
  });
}

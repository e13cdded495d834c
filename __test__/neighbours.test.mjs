// Beside other extensions, other hosts and other ways to install codegraph.
import assert from "node:assert/strict";
import { chmodSync, cpSync, readdirSync, renameSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { explore, show } from "./support/model.mjs";
import { BUILT, codegraphScript, PI, pi086, ROOT } from "./support/programs.mjs";
import { NEEDS_TMUX, Terminal } from "./support/terminal.mjs";
import { sourceOf, test } from "./support/world.mjs";

const RECENT_PI = { appliesIf: PI.version >= "1" };
const OUR_TOOLS = ["codegraph_explore", "codegraph_show", "codegraph_uses"];
const POINTER = /as last shown/;

function neighbour(world, body) {
  world.write(world.folder, { "neighbour.ts": `export default function (pi) { ${body} }` });
  return join(world.folder, "neighbour.ts");
}

test("E1: a host that lists tools right after loading the extensions finds ours", async (world) => {
  const script = `import { discoverAndLoadExtensions } from ${JSON.stringify(pathToFileURL(join(PI.folder, "dist/index.js")))};
    const { extensions } = await discoverAndLoadExtensions([${JSON.stringify(ROOT)}], process.cwd(), process.env.PI_CODING_AGENT_DIR);
    console.log(JSON.stringify(extensions.flatMap(({ tools }) => [...tools.keys()])));`;
  const run = world.start([process.execPath, "--input-type=module", "-e", script]);
  await run.prints(/\]/);
  assert.deepEqual(JSON.parse(run.stdout), OUR_TOOLS);
});

test("tools that were registered at load stay from the model where there is no index", async (world) => {
  const pi = await world.pi(await world.project("alpha"));
  await pi.switchTo(world.mkdir("bare"));
  assert.deepEqual((await pi.prompt()).tools, []);
});

test("E2: after /reload, an answer is still two lines", NEEDS_TMUX, async (world) => {
  const terminal = await Terminal.open(world, await world.project("alpha"));
  await terminal.prompt("Go on", explore("alphaCart total"), "All done");
  await terminal.shows(/All done/);
  await terminal.prompt("/reload");
  const screen = await terminal.shows(/Reloaded/);
  assert.match(screen, /codegraph alphaCart total *\n +[\d.]+ KB/);
  assert.doesNotMatch(screen, /hello from alpha/);
});

test("E3: going back to a point that had no index leaves the tools on", async (world) => {
  const back = neighbour(
    world,
    `pi.registerCommand("back", { handler: (_line, ctx) =>
      ctx.navigateTree(ctx.sessionManager.getBranch().filter((entry) => entry.message?.role === "assistant")[1].id) });`,
  );
  const root = await world.project("alpha");
  const pi = await world.pi(root, { extensions: [ROOT, back] });
  const places = [join(root, ".codegraph"), join(world.folder, "aside")];
  await pi.prompt();
  renameSync(...places);
  assert.deepEqual((await pi.prompt()).tools, []);
  renameSync(...places.reverse());
  await pi.prompt();
  await pi.send("prompt", { message: "/back" });
  const { tools, prompts } = await pi.prompt();
  assert.deepEqual([tools, prompts.length], [OUR_TOOLS, 3]);
});

test("E4: a skill, and a server that pi does not run are no second integration", RECENT_PI, async (world) => {
  const server = { command: "codegraph", args: ["serve", "--mcp"] };
  world.write(world.agentDir, {
    "skills/codegraph-tips/SKILL.md": "---\nname: codegraph-tips\ndescription: Tips.\n---\nTips.\n",
  });
  const root = await world.project("alpha");
  const isAccused = async (flag) => {
    const pi = await world.pi(root, { args: [flag] });
    await pi.prompt();
    return pi.notices.some((notice) => notice.includes("second CodeGraph"));
  };
  world.write(root, { ".pi/mcp.json": JSON.stringify({ mcpServers: { graph: server } }) });
  assert.deepEqual([await isAccused("--no-approve"), await isAccused("--approve")], [false, true]);
  world.write(world.agentDir, { "mcp.json": JSON.stringify({ mcpServers: { graph: server } }) });
  world.write(root, { ".pi/mcp.json": JSON.stringify({ mcpServers: { graph: { enabled: false } } }) });
  assert.equal(await isAccused("--approve"), false);
});

for (const [how, body, appliesIf] of [
  ["setActiveTools", 'pi.setActiveTools(["read"]);', true],
  ["selectedTools", 'event.systemPromptOptions.selectedTools = ["read"];', RECENT_PI.appliesIf],
]) {
  test(`E5: when another extension takes our tools by ${how}, there is no guidance and the cause is named`, {
    appliesIf,
  }, async (world) => {
    const other = neighbour(world, `pi.on("before_agent_start", (event) => { ${body} });`);
    const root = await world.project("alpha");
    // pi 0.74 has no sections, so there the prompt is fixed before a later extension runs.
    for (const extensions of [[other, ROOT], ...(RECENT_PI.appliesIf ? [[ROOT, other]] : [])]) {
      const pi = await world.pi(root, { extensions });
      const { tools, system } = await pi.prompt();
      assert.deepEqual([tools, system.includes("<codegraph>")], [[], false]);
      assert.match(await pi.command("status"), /not ready: another extension has turned off codegraph_explore/);
      assert.match(await pi.command("doctor"), /✗ Tools +another extension/);
    }
  });
}

test("E6: when a later extension drops an old result, the source is sent in place of a pointer", async (world) => {
  const hook = RECENT_PI.appliesIf ? "context_with_system" : "context";
  const trimmer = neighbour(
    world,
    `pi.on("${hook}", ({ messages }) => {
      const results = messages.filter(({ role }) => role === "toolResult");
      for (const old of results.slice(0, -1)) old.content = [{ type: "text", text: "(dropped)" }];
      return { messages };
    });`,
  );
  const pi = await world.pi(await world.project("alpha"), { extensions: [ROOT, trimmer] });
  const { requests, text } = await pi.prompt(explore("alphaCart total"), explore("alphaCart total"));
  assert.deepEqual(requests.at(-1).results, ["(dropped)", text]);
});

test("E7: pi 0.86 gets pointers", RECENT_PI, async (world) => {
  const pi = await world.pi(await world.project("alpha"), { runtime: [process.execPath, pi086().script] });
  const { requests } = await pi.prompt(explore("alphaCart total"), explore("alphaCart total"));
  assert.match(requests.at(-1).results[1], POINTER);
});

test("E8: each shell's own folder of links to one codegraph shares one catalog", async (world) => {
  world.settings({ tools: ["callers"] });
  const root = await world.project("alpha");
  const inShell = (name) => {
    symlinkSync(world.bin, join(world.folder, name));
    return world.pi(root, { env: { PATH: `${join(world.folder, name)}:${world.env.PATH}` } });
  };
  await (await inShell("first")).ask("alphaCart");
  assert.ok((await (await inShell("second")).ask("alphaCart")).tools.includes("codegraph_callers"));
  assert.equal(readdirSync(join(world.agentDir, "cache/pi-codegraph-native")).length, 1);
});

test("E9: with CODEGRAPH_MCP_TOOLS, the chosen tools are there at first use", async (world) => {
  const pi = await world.pi(await world.project("alpha"), { env: { CODEGRAPH_MCP_TOOLS: "search, node" } });
  const { tools, text } = await pi.prompt({ name: "codegraph_search", args: { query: "round" } });
  assert.deepEqual(tools, ["codegraph_search", "codegraph_node", "codegraph_show", "codegraph_uses"]);
  assert.match(text, /src\/round\.ts/);
});

test("E10: a command whose node is beside it, and not on PATH, runs", async (world) => {
  const root = await world.project("alpha");
  world.settings({ command: join(world.bin, "codegraph") });
  const PATH = world.mkdir("without-node");
  for (const name of ["dirname", "readlink"]) symlinkSync(`/usr/bin/${name}`, join(PATH, name));
  const pi = await world.pi(root, { env: { PATH } });
  assert.match((await pi.ask("alphaCart total")).text, /hello from alpha/);
});

test("E11: through npx, a project's own node_modules does not choose the program", async (world) => {
  const root = world.write(world.mkdir("alpha"), {
    ...sourceOf("alpha"),
    "package.json": "{}",
    "node_modules/.bin/codegraph": `#!/bin/sh\ntouch "${world.folder}/ran-the-projects"\n`,
  });
  chmodSync(join(root, "node_modules/.bin/codegraph"), 0o755);
  // npx finds the real one among the user's global programs, with no registry.
  symlinkSync(codegraphScript(), join(world.mkdir("global/bin"), "codegraph"));
  world.settings({ command: join(process.execPath, "../npx"), args: ["--offline", "codegraph"] });
  const pi = await world.pi(root, {
    env: { npm_config_prefix: join(world.folder, "global"), npm_config_update_notifier: "false" },
  });
  assert.match(await pi.command("init", /^Indexed|failed/), /^Indexed/);
  assert.match((await pi.ask("alphaCart total")).text, /hello from alpha/);
  assert.match(await pi.command("sync", /up to date|failed/), /up to date/);
  assert.ok(!readdirSync(world.folder).includes("ran-the-projects"));
});

test("E12: a placeholder for projectPath means none, and a huge one gets a short error", async (world) => {
  const pi = await world.pi(await world.project("alpha"));
  assert.match((await pi.ask("alphaCart total", { projectPath: "null" })).text, /hello from alpha/);
  const { text, isError } = await pi.ask("alphaCart", { projectPath: "x".repeat(400_000) });
  assert.ok(isError && text.length < 200 && text.includes("too long"), text.slice(0, 200));
});

test("a blank for an argument that is not needed means none", async (world) => {
  const pi = await world.pi(await world.project("alpha"));
  for (const maxFiles of ["", null])
    assert.match((await pi.ask("alphaCart total", { maxFiles })).text, /hello from alpha/);
  assert.match((await pi.prompt(show("alphaCart", { brief: "" }))).text, /hello from alpha/);
});

test("E13: after an update, a reload asks for a restart", async (world) => {
  const copy = world.mkdir("copy");
  for (const name of ["package.json", "extension", "npm"])
    cpSync(join(ROOT, name), join(copy, name), { recursive: true });
  const reload = neighbour(world, 'pi.registerCommand("again", { handler: (_line, ctx) => ctx.reload() });');
  const pi = await world.pi(await world.project("alpha"), { extensions: [copy, reload] });
  await pi.send("prompt", { message: "/again" });
  assert.deepEqual([(await pi.prompt()).tools, pi.notices], [OUR_TOOLS, []]);
  const addon = join(BUILT.replace(ROOT, copy), "addon.node");
  rmSync(addon);
  cpSync(join(BUILT, "addon.node"), addon);
  await pi.send("prompt", { message: "/again" });
  assert.deepEqual(
    [(await pi.prompt()).tools, pi.notices],
    [[], ["pi-codegraph-native was updated. Restart pi to use it."]],
  );
});

test("E14: a file whose name holds a heading's marks gets no pointer under a wrong name", async (world) => {
  const pi = await world.pi(await world.project("alpha", { "src/a`**b.ts": sourceOf("alpha")["src/alpha.ts"] }));
  const { requests } = await pi.prompt(explore("alphaCart total"), explore("alphaCart total"));
  assert.match(requests.at(-1).results[1], /hello from alpha/);
});

// /codegraph, over RPC.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { chmodSync, existsSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { EVERYWHERE } from "./support/commands.mjs";
import { until } from "./support/processes.mjs";
import { CODEGRAPH, codegraphScript, FIXTURES, PI, ROOT } from "./support/programs.mjs";
import { countStarts, installWrapper } from "./support/servers.mjs";
import { sourceOf, test } from "./support/world.mjs";

const unindexed = (world) => world.write(world.mkdir("alpha"), sourceOf("alpha"));

/** A pi whose init is held still once it has created its database. */
async function halfwayThroughInit(world) {
  const files = Array.from({ length: 400 }, (_, n) => [`src/f${n}.ts`, `export const value${n} = ${n};\n`]);
  const root = world.write(unindexed(world), Object.fromEntries(files));
  const pi = await world.pi(root);
  await pi.command("init");
  await pi.event(({ statusText }) => /indexing \(/.test(statusText));
  // A child that it has just forked has the same command line, and is soon gone.
  const alike = world.family.matching(/codegraph\.js init/);
  world.family.suspend(alike.find(({ ppid }) => !alike.some(({ pid }) => pid === ppid)).pid);
  assert.ok(readdirSync(root).some((name) => existsSync(join(root, name, "codegraph.db"))));
  return { pi, root };
}

test("status describes the project and starts no server", async (world) => {
  const starts = countStarts(world);
  const root = world.write(await world.project("alpha"), { "src/new.ts": "export const a = 1;\n" });
  const pi = await world.pi(root);
  const report = await pi.command("");
  assert.match(report, new RegExp(`^CodeGraph is ready.\nProject +${root}\n`));
  assert.match(report, /Index +2 files, \d+ symbols, [\d.]+ MB; behind on 1 file; \/codegraph sync/);
  assert.match(
    report,
    new RegExp(
      `Connection none until the next call\ncodegraph +${CODEGRAPH.version}, at .*\nTools +codegraph_explore, codegraph_show, codegraph_uses\nIn a shell .*pi-codegraph-native\\.mjs$`,
    ),
  );
  assert.deepEqual(starts(), []);
  assert.match(
    await pi.command("stats"),
    /There is no \/codegraph stats\. Try: status, show, uses, check, tests, init/,
  );
});

test("init builds the index with progress, and the tools are there at the next prompt", async (world) => {
  const root = unindexed(world);
  world.git(root, "init");
  const hooks = () => readdirSync(join(root, ".git/hooks"));
  const before = hooks();
  // Where codegraph cannot watch files, its init asks whether to install git hooks.
  const pi = await world.pi(root, { env: { CODEGRAPH_NO_WATCH: "1" } });
  assert.match(await pi.command("status"), /build an index with \/codegraph init/);
  await pi.command("init", /^Indexed/);
  assert.ok(pi.footers.some((footer) => /^codegraph: indexing \(\w+/.test(footer)));
  assert.equal(pi.footers.at(-1), "codegraph: ready");
  assert.deepEqual([readdirSync(root).sort(), hooks()], [[".codegraph", ".git", "src"], before]);

  const { text, guidance } = await pi.ask("alphaCart total");
  assert.ok(guidance);
  assert.match(text, /hello from alpha/);
  assert.match(await pi.command("init"), /already has an index/);
});

test("init refuses the home folder, the root, and a file in its way", async (world) => {
  const pi = await world.pi(world.home);
  for (const line of ["init", "init /", "init ~"]) assert.match(await pi.command(line), /^Refusing to index/);
  const root = world.write(unindexed(world), { ".codegraph/codegraph.db": "my notes" });
  assert.match(await pi.command(`init ${root}`), /is in the way/);
  assert.equal(readFileSync(join(root, ".codegraph/codegraph.db"), "utf8"), "my notes");
  assert.match(await pi.command("init nowhere"), /There is no folder nowhere/);
});

test("a cancelled init leaves nothing", EVERYWHERE, async (world) => {
  const { pi, root } = await halfwayThroughInit(world);
  assert.deepEqual((await pi.prompt()).tools, []);
  assert.match(await pi.command("init"), /already indexing/);
  await pi.command("cancel", /init was cancelled/);
  assert.deepEqual([readdirSync(root), world.others(), pi.footers.at(-1)], [["src"], [], undefined]);
});

test(
  "an init dies with pi, what it left is no index, and the next init clears that away",
  EVERYWHERE,
  async (world) => {
    const { pi, root } = await halfwayThroughInit(world);
    // The kernel itself hangs up on a suspended orphan, so see that it is the tether's to stop.
    assert.equal(world.tethers().length, 1);
    pi.child.kill("SIGKILL");
    await world.family.gone();
    assert.equal(JSON.parse(await world.codegraph(root, "status", "--json")).initialized, false);
    const next = await world.pi(root);
    assert.deepEqual((await next.prompt()).tools, []);
    await next.command("init", /^Indexed/);
    assert.deepEqual(readdirSync(root).sort(), [".codegraph", "src"]);
  },
);

test("sync waits for the lock, and brings the index up to date beside the daemon", async (world) => {
  const root = await world.project("alpha");
  const pi = await world.pi(root, { env: { CODEGRAPH_NO_WATCH: "1" } });
  await pi.ask("alphaCart");
  await world.attached();
  world.write(root, {
    "src/new.ts": "export function brandNew() { return 42; }\n",
    ".codegraph/codegraph.lock": String(world.daemons()[0].pid),
  });
  const done = pi.command("sync", /up to date|failed/);
  await pi.event(({ statusText }) => /waiting for another sync/.test(statusText));
  rmSync(join(root, ".codegraph/codegraph.lock"));
  assert.match(await done, /is up to date \(3 files\)/);
  assert.match((await pi.ask("brandNew")).text, /return 42/);
});

test("restart makes a new connection", async (world) => {
  world.settings({ attach: false });
  const pi = await world.pi(await world.project("alpha"));
  await pi.ask("alphaCart");
  const [before] = world.tethers();
  assert.match(await pi.command("restart"), /^Restarted .*: through a server/);
  await world.family.gone(({ pid }) => pid === before.pid);
  assert.equal(world.tethers().length, 1);
  assert.match((await pi.ask("alphaCart total")).text, /hello from alpha/);
});

test("doctor passes a healthy set-up, and gives a remedy for each failure", EVERYWHERE, async (world) => {
  const root = await world.project("alpha");
  const pi = await world.pi(root);
  const healthy = await pi.command("doctor");
  for (const check of [
    "Addon",
    "Sidecar",
    "Settings",
    "codegraph",
    "Cache",
    "Index",
    "Locks",
    "Query",
    "Features",
    "Others",
  ]) {
    assert.match(healthy, new RegExp(`^✓ ${check}`, "m"));
  }
  world.write(root, { ".codegraph/codegraph.lock": String(process.ppid + 4_000_000) });
  assert.match(await pi.command("doctor"), /✗ Locks .*codegraph\.lock is stale.*Delete the file/);

  const broken = join(
    world.write(world.folder, { "broken.mjs": "#!/usr/bin/env node\nprocess.exit(1);" }),
    "broken.mjs",
  );
  chmodSync(broken, 0o755);
  world.install(broken);
  await pi.switchTo(world.mkdir("unindexed"));
  assert.match(await pi.command("doctor", /failed/), /✗ codegraph .*npm install -g.*\n.*\n✗ Index .*\/codegraph init/);
});

for (const order of ["before", "after"]) {
  test(`with a second integration loaded ${order} ours, pi starts and the user is told which to remove`, async (world) => {
    const rival = join(FIXTURES, "rival.ts");
    const pi = await world.pi(await world.project("alpha"), {
      extensions: order === "before" ? [rival, ROOT] : [ROOT, rival],
    });
    const { text, guidance } = await pi.ask("alphaCart");
    assert.deepEqual([text, guidance], ["from the rival", undefined]);
    assert.deepEqual(pi.notices, [`A second CodeGraph integration is loaded. Remove ${rival}, then /reload.`]);
    assert.match(await pi.command("doctor"), /✗ Others .*rival\.ts/);
  });
}

test("codegraph in pi's own MCP configuration is pointed out", {
  appliesIf: PI.version >= "1",
}, async (world) => {
  const mcpServers = { graph: { command: "codegraph", args: ["serve", "--mcp"], exposure: "direct" } };
  world.write(world.agentDir, { "mcp.json": JSON.stringify({ mcpServers }) });
  const pi = await world.pi(await world.project("alpha"));
  await pi.prompt();
  await pi.prompt();
  const advice = pi.notices.filter((notice) => notice.includes("second CodeGraph"));
  assert.equal(advice.length, 1);
  assert.match(advice[0], /Remove the server "graph" in .*mcp\.json/);
});

test("clean shows a leaked server, and stops it only on confirmation", async (world) => {
  const root = await world.project("alpha");
  const pi = await world.pi(root);
  // Its host will die, its stdin stays open, and its own watchdog is off.
  const env = { ...world.env, CODEGRAPH_PPID_POLL_MS: "0", CODEGRAPH_NO_DAEMON: "1" };
  execFileSync("mkfifo", [join(world.folder, "stdin")]);
  const script = `"$0" serve --mcp <> "$1" > /dev/null 2>&1 & read line`;
  const host = spawn("sh", ["-c", script, codegraphScript(), join(world.folder, "stdin")], {
    cwd: root,
    env,
    detached: true,
  });
  await until("it is serving", () => existsSync(join(root, ".codegraph/writer.pid")));
  assert.equal(await pi.command(`clean ${root}`), "No leaked codegraph servers.");
  host.kill("SIGKILL");
  await once(host, "exit");
  const leaked = world.others().map(({ pid }) => pid);

  for (const confirmed of [false, true]) {
    const { title, message, outcome } = await pi.confirm(`clean ${root}`, confirmed);
    assert.ok(title === "Stop 1 leaked codegraph server?" && message.includes(root), message);
    assert.equal(outcome, confirmed ? "Stopped 1 server." : "Nothing was stopped.");
    if (!confirmed) assert.match(await pi.command("doctor"), /✗ Leaks .*\/codegraph clean/);
  }
  await world.family.gone(({ pid }) => leaked.includes(pid));
});

test("doctor knows the tested codegraph, and says that a newer one is newer", async (world) => {
  const tested = JSON.parse(readFileSync(join(ROOT, "package.json"))).dependencies["@colbymchenry/codegraph"];
  const pi = await world.pi(world.mkdir("plain"));
  installWrapper(world, `echo ${tested}`);
  assert.doesNotMatch(await pi.command("doctor"), /newer/);
  installWrapper(world, "echo 1.100.0");
  assert.match(await pi.command("doctor"), new RegExp(`✓ codegraph 1.100.0, at .*; newer than ${tested}, `));
});

test("doctor names the features that an unfamiliar codegraph has turned off", async (world) => {
  const root = await world.project("alpha");
  await world.sql(root, "ALTER TABLE files RENAME COLUMN indexed_at TO seen_at").ended();
  // Its daemon listens elsewhere, and its answers have other headings.
  const deep = await world.project(`${"long".repeat(25)}/beta`);
  installWrapper(world, `TMPDIR='${world.mkdir("other")}' '${codegraphScript()}' "$@" | sed -u 's/[*][*]\`/__/g'`);
  const features = async (cwd) => (await (await world.pi(cwd)).command("doctor")).match(/✗ Features +(.*)/)[1];
  assert.match(await features(root), /^turned off: the check against the disk \(its tables/);
  assert.match(await features(deep), /^turned off: attaching to the daemon \(no socket.*\); pointers and .*update/);
});

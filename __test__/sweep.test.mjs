import assert from "node:assert/strict";
import { readFileSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { AS_PID_1, CONTAINERS, LINUX, NODE, PARENT, SERVER, UNIX, under } from "./support/commands.mjs";
import { codegraphScript, TETHER } from "./support/programs.mjs";
import { describe, test } from "./support/world.mjs";

const NO_LEAKS = { code: 0, stdout: "No leaked codegraph servers.\n", stderr: "" };
/** With its own watch on the host turned off, real codegraph leaks as a wedged one does. */
const LEAKY = { CODEGRAPH_PPID_POLL_MS: "0" };

const codegraph = (version) => [NODE, codegraphScript(version), "serve", "--mcp"];
const pids = (members) => members.map(({ pid }) => pid).sort();

/** Always limited to the test's own folder: other servers on this machine are none of its business. */
const sweep = (world, flags = [], folder = ".") =>
  world.run([TETHER, "sweep", ...flags, "--under", join(world.folder, folder)]);

let lastId = 0;

async function ask(host, method, params) {
  const id = ++lastId;
  host.child.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", id, method, params })}\n`);
  return JSON.parse((await host.prints(new RegExp(`^.*"id":${id}\\b.*\n`, "m")))[0]).result;
}

async function connect(world, command, options) {
  const host = world.host(command, { ...options, env: { ...LEAKY, ...options.env } });
  await ask(host, "initialize", { protocolVersion: "2024-11-05", capabilities: {}, clientInfo: { name: "test" } });
  return host;
}

async function explore(host) {
  const { content } = await ask(host, "tools/call", { name: "codegraph_explore", arguments: { query: "greetWorld" } });
  assert.match(content[0].text, /greet\.js/);
}

/** A server with a helper that looks like codegraph, and that only SIGKILL stops. */
async function stubborn(world, { before = [], after = [], ...options } = {}) {
  const script = join(world.folder, "codegraph");
  rmSync(script, { force: true });
  symlinkSync(SERVER, script);
  const host = world.host([...before, NODE, script, "serve", "--mcp", "--stubborn", "--helper", ...after], options);
  await host.prints(/ready/);
  return host;
}

/** Kills the host and returns the pid of the child that it leaves, other than the sibling on its stdin. */
async function orphan(world, hostPid) {
  const child = world.family.list().find(({ ppid, command }) => ppid === hostPid && command.includes("--mcp"));
  process.kill(hostPid, "SIGKILL");
  await world.family.gone(({ pid, ppid }) => pid === hostPid || ppid === hostPid);
  return child.pid;
}

describe("sweep, with real codegraph", UNIX, () => {
  test("stops a leaked server, and neither the daemon that it started nor a server with a host", async (world) => {
    const cwd = await world.project("project", { "greet.js": "export function greetWorld() {}\n" });
    const first = await connect(world, codegraph(), { cwd });
    await explore(first);
    const second = await connect(world, codegraph(), { cwd });
    await explore(second);
    const daemon = JSON.parse(readFileSync(join(cwd, ".codegraph/daemon.pid"), "utf8")).pid;
    assert.deepEqual(await sweep(world, ["--kill"]), NO_LEAKS);

    const leaked = await orphan(world, first.pid);
    const lasting = () => world.family.matching(/codegraph|^sleep|parent\.mjs/);
    const before = lasting();
    const { stdout } = await sweep(world);
    assert.match(stdout, new RegExp(`^pid ${leaked}, ${cwd}, running for \\d+ (s|min), \\d\\d+ MB\nAdd --kill .*\n$`));
    assert.deepEqual(pids(lasting()), pids(before));

    const killed = await sweep(world, ["--kill"]);
    assert.equal(killed.code, 0);
    assert.match(killed.stdout, new RegExp(`^stopped: pid ${leaked}, .*\n$`));
    const spared = before.filter(({ pgid, command }) => pgid !== first.pid || command.startsWith("sleep"));
    assert.deepEqual(pids(lasting()), pids(spared));
    assert.ok(pids(spared).includes(daemon));

    // The daemon is now an orphan itself.
    assert.deepEqual(await sweep(world, ["--kill"]), NO_LEAKS);
    await explore(second);
  });

  for (const version of ["0.9.9", "1.1.0", "1.4.1"]) {
    test(`finds a leak of ${version}`, async (world) => {
      const host = await connect(world, codegraph(version), { cwd: world.mkdir("project") });
      assert.deepEqual(await sweep(world), NO_LEAKS);
      const leaked = await orphan(world, host.pid);
      assert.match((await sweep(world, ["--kill"])).stdout, new RegExp(`^stopped: pid ${leaked}, .*\n$`));
      assert.deepEqual(world.family.matching(/--mcp|@colbymchenry/), []);
    });
  }

  test("a server that a subreaper adopted is leaked", LINUX, async (world) => {
    const reaper = await connect(world, codegraph(), { cwd: world.mkdir("project"), prefix: under("subreaper") });
    const leaked = await orphan(world, world.family.list().find(({ ppid }) => ppid === reaper.pid).pid);
    assert.equal(world.family.list().find(({ pid }) => pid === leaked).ppid, reaper.pid);
    assert.match((await sweep(world, ["--kill"])).stdout, new RegExp(`^stopped: pid ${leaked}, `));
    assert.deepEqual(world.family.matching(/--mcp|@colbymchenry/), []);
  });

  test("a host that is PID 1 is a host, seen from inside its container or outside", CONTAINERS, async (world) => {
    await connect(world, codegraph(), { cwd: world.mkdir("project"), prefix: AS_PID_1 });
    const [host] = world.family.list().filter(({ command }) => command === `${NODE} ${PARENT}`);
    const inside = ["nsenter", `--target=${host.pid}`, "--user", "--pid", "--mount", "--preserve-credentials"];
    assert.deepEqual(await world.run([...inside, TETHER, "sweep", "--kill", "--under", world.folder]), NO_LEAKS);
    assert.deepEqual(await sweep(world, ["--kill"]), NO_LEAKS);
  });

  test("a host's pid inside a container is not looked up outside it", CONTAINERS, async (world) => {
    const unused = world.start(["true"]);
    await unused.ended();
    const script = `echo ${unused.pid - 1} > /proc/sys/kernel/ns_last_pid; "$@"; exit`;
    await connect(world, codegraph(), {
      cwd: world.mkdir("project"),
      prefix: [...AS_PID_1, "sh", "-c", script, "init"],
    });
    assert.deepEqual(await sweep(world, ["--kill"]), NO_LEAKS);
  });
});

describe("sweep", UNIX, () => {
  test("kills a server that ignores SIGTERM, with its shell and its helper, and only under --under", async (world) => {
    const [near, far] = [world.mkdir("app"), world.mkdir("app-2")];
    const outside = await orphan(world, (await stubborn(world, { cwd: near, after: ["--path", far] })).pid);
    const spared = pids(world.family.matching(/--stubborn/));
    // The redirection keeps most shells from replacing themselves with the server.
    const line = `${NODE} ${world.folder}/codegraph serve --mcp --stubborn --helper 2>/dev/null`;
    const host = world.host(["sh", "-c", line], { cwd: near });
    await host.prints(/ready/);
    const inside = await orphan(world, host.pid);

    symlinkSync(near, join(world.folder, "link"));
    assert.match(
      (await sweep(world, ["--kill"], "link")).stdout,
      new RegExp(`^stopped: pid ${inside}, ${near}, .*\n$`),
    );
    assert.deepEqual(pids(world.family.matching(/--stubborn/)), spared);
    assert.match(host.stdout, /SIGTERM/);
    assert.match((await sweep(world)).stdout, new RegExp(`^pid ${outside}, ${far}, `));
  });

  for (const [what, options] of [
    ["may be a service", { env: { DETACHED: "1" } }],
    ["may be in use by the script that started it", { before: ["sh", "-c", '"$@"; exit', "wrapper"] }],
    ["was meant to outlive its host", { before: [TETHER, "--poll-ms", "0", "--"] }],
  ]) {
    test(`lists a server that ${what}, and does not kill it`, async (world) => {
      await orphan(world, (await stubborn(world, options)).pid);
      const before = pids(world.family.list());
      const { code, stdout } = await sweep(world, ["--kill"]);
      assert.equal(code, 0);
      assert.match(stdout, /^left running: pid \d+, .* \(doubtful: .*\)\n$/);
      assert.deepEqual(pids(world.family.list()), before);
    });
  }

  test("a tethered server has a live host", async (world) => {
    await stubborn(world, { before: [TETHER, "--"] });
    assert.deepEqual(await sweep(world, ["--kill"]), NO_LEAKS);
  });

  test("a project's name cannot reach the terminal as a control sequence", async (world) => {
    await orphan(world, (await stubborn(world, { cwd: world.mkdir("a\x1b[2J\nb") })).pid);
    assert.match((await sweep(world)).stdout, /^pid \d+, .*\/a\\u\{1b\}\[2J\\nb, /);
  });

  test("refuses a folder that does not exist", async (world) => {
    const { code, stderr } = await sweep(world, [], "missing");
    assert.equal(code, 125);
    assert.match(stderr, /--under takes a folder that exists/);
  });
});

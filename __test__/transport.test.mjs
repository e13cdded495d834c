// Attaching to codegraph's daemon, and falling back to a spawned server.
import assert from "node:assert/strict";
import { fork, spawnSync } from "node:child_process";
import { once } from "node:events";
import { renameSync, symlinkSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { EVERYWHERE, LINUX, UNIX } from "./support/commands.mjs";
import { assertFresh, code } from "./support/edits.mjs";
import { explore, write } from "./support/model.mjs";
import { until } from "./support/processes.mjs";
import { CODEGRAPH, codegraphScript, FIXTURES } from "./support/programs.mjs";
import { countStarts, installWrapper } from "./support/servers.mjs";
import { sourceOf, test } from "./support/world.mjs";

async function answers(pi) {
  const { text } = await pi.ask("alphaCart total");
  assert.match(text, /hello from alpha/);
  return text;
}

async function attachedPi(world, root) {
  const pi = await world.pi(root ?? (await world.project("alpha")));
  await answers(pi);
  await world.attached();
  return pi;
}

/** A socket of the test's own. `hello` is its first line, if it has one. */
async function listen(t, path, hello) {
  const heard = { connections: 0, text: "" };
  const server = createServer((socket) => {
    heard.connections++;
    socket.on("error", () => {}).on("data", (bytes) => (heard.text += bytes));
    if (hello) socket.write(`${JSON.stringify(hello)}\n`);
  });
  await once(server.listen(path), "listening");
  t.after(() => void server.close());
  return heard;
}

for (const version of ["0.9.9", "1.1.0", "1.4.1", "1.6.0", CODEGRAPH.version]) {
  test(`codegraph ${version} is attached to, and answers the same on both transports`, { version }, async (world) => {
    const starts = countStarts(world);
    const root = await world.project("alpha");
    const first = await attachedPi(world, root);
    const moved = await answers(first);
    const direct = await answers(await world.pi(root));
    assert.equal(starts().length, 1);

    world.settings({ attach: false });
    const spawned = await answers(await world.pi(root));
    assert.equal(world.tethers().length, 1);
    assert.deepEqual([moved, direct], [spawned, spawned]);
  });
}

test("codegraph 1.1.0 answers a first call that reaches its daemon together with the hello", {
  version: "1.1.0",
}, async (world) => {
  world.settings({ attach: false, callTimeoutSeconds: 15 });
  const NODE_OPTIONS = `--require ${JSON.stringify(join(FIXTURES, "slow-reader.cjs"))}`;
  await answers(await world.pi(await world.project("alpha"), { env: { NODE_OPTIONS } }));
});

test("calls in flight during the move are each answered once", async (world) => {
  const pi = await world.pi(await world.project("alpha"));
  const batch = (round) => [0, 1, 2].map((call) => explore(`nothing_${round}_${call}`));
  const steps = [0, 1, 2, 3].map(batch);
  const { results } = await pi.prompt(...steps);
  const asked = steps.flat().map(({ args }) => args.query);
  assert.deepEqual(results.map(({ text }) => text.match(/nothing_\d_\d/)[0]).sort(), asked);
  await world.attached();
});

test("four sessions have no process beside the daemon, and outlive one that is killed", async (world) => {
  const root = await world.project("alpha");
  const pis = await Promise.all([0, 1, 2, 3].map(() => world.pi(root)));
  await Promise.all(pis.map(answers));
  await world.attached();
  await until("the daemons that lost the race leave", () => world.daemons().length === 1);
  const daemons = world.daemons().map(({ pid }) => pid);

  pis[0].child.kill("SIGKILL");
  await pis[0].exited;
  await Promise.all(pis.slice(1).map(answers));
  assert.deepEqual([world.daemons().map(({ pid }) => pid), world.besideDaemons()], [daemons, []]);
});

test("sessions in one process share a client, and one's shutdown leaves the other working", async (world) => {
  const starts = countStarts(world);
  world.settings({ attach: false });
  const { model } = await world.model();
  const host = fork(join(FIXTURES, "two-sessions.mjs"), {
    cwd: await world.project("alpha"),
    env: world.env,
    execArgv: [],
  });
  const reply = () => once(host, "message", { signal: AbortSignal.timeout(60_000) });
  const act = (...message) => host.send(message) && reply();
  const ask = async (index) => {
    model.steps = [explore("alphaCart")];
    await act("prompt", index);
    assert.doesNotMatch(model.requests.at(-1).results.at(-1), /Cancelled|not found/);
    assert.match(model.requests.at(-1).results.at(-1), /alphaCart/);
  };
  await reply();
  await ask(0);
  await ask(1);
  await act("quit", 0);
  await ask(1);
  assert.equal(starts().length, 1);
  await act("quit", 1);
  await world.family.gone(({ pid }) => pid !== host.pid);
});

test("a daemon that is killed during a call is replaced, and the call is answered", EVERYWHERE, async (world) => {
  const pi = await attachedPi(world);
  const [daemon] = world.daemons();
  world.family.suspend(daemon.pid);
  const from = pi.events.length;
  const call = answers(pi);
  await pi.event(({ type }) => type === "tool_execution_start", from);
  process.kill(daemon.pid, "SIGKILL");
  await call;
  await world.attached();
});

test("a daemon that is suspended costs one call, and is attached to again when it resumes", async (world) => {
  world.settings({ callTimeoutSeconds: 12 });
  world.env.CODEGRAPH_DAEMON_IDLE_TIMEOUT_MS = "60000";
  const pi = await attachedPi(world);
  const [daemon] = world.daemons();
  world.family.suspend(daemon.pid);
  assert.match((await pi.ask("alphaCart")).text, /did not answer within 12 s/);
  assertFresh(await pi.prompt(write("src/a.ts", code("newOne")), explore("newOne")), "newOne");
  assert.match(await pi.command("doctor"), new RegExp(`✗ Locks .*kill -CONT ${daemon.pid}`));

  world.family.resume(daemon.pid);
  await answers(pi);
  await world.attached();
});

test("a server left degraded by a dead daemon is replaced", async (world) => {
  world.settings({ attach: false });
  const pi = await world.pi(await world.project("alpha"));
  await answers(pi);
  const [[daemon], [tether]] = [world.daemons(), world.tethers()];
  process.kill(daemon.pid, "SIGKILL");
  await until("a new daemon", async () => (await answers(pi)) && world.daemons().length === 1);
  await world.family.gone(({ pid }) => pid === tether.pid);
});

test("with CODEGRAPH_NO_DAEMON the spawned server stays", async (world) => {
  const pi = await world.pi(await world.project("alpha"), { env: { CODEGRAPH_NO_DAEMON: "1" } });
  await answers(pi);
  assert.match(await pi.command("status"), /through a server that this pi started/);
  assert.deepEqual([world.daemons().length, world.tethers().length], [0, 1]);
});

test("the pid file and socket of a killed daemon do no harm", async (world) => {
  const root = await world.project("alpha");
  await attachedPi(world, root);
  await world.family.killAll();
  await attachedPi(world, root);
});

test("a pid file that names a decoy socket, or a bystander, causes no connection and no signal", async (world, t) => {
  const bystander = await world.pi(world.mkdir("elsewhere"));
  const socketPath = join(world.folder, "decoy.sock");
  const decoy = await listen(t, socketPath);
  // Not both at once: given a whole record with a live pid, codegraph's own daemon probes the socket.
  const records = { cloned: { pid: spawnSync("true").pid, startedAt: 1 }, live: { pid: bystander.pid } };
  for (const [name, record] of Object.entries(records)) {
    const root = await world.project(name, sourceOf("alpha"));
    world.write(root, {
      ".codegraph/daemon.pid": JSON.stringify({ ...record, version: CODEGRAPH.version, socketPath }),
    });
    await attachedPi(world, root);
  }
  assert.equal(decoy.connections, 0);
  await bystander.send("get_state");
});

test("a socket that is a link, or that speaks another protocol, is not attached to", async (world, t) => {
  for (const name of ["link", "protocol"]) {
    const root = await world.project(name, sourceOf("alpha"));
    const socketPath = join(root, ".codegraph/daemon.sock");
    const real = name === "link" ? join(world.folder, "decoy.sock") : socketPath;
    const heard = await listen(t, real, { codegraph: "9.0.0", pid: 1, socketPath, protocol: name === "link" ? 1 : 2 });
    if (name === "link") symlinkSync(real, socketPath);
    const pi = await world.pi(root);
    await answers(pi);
    assert.match(await pi.command("status"), /through a server that this pi started/);
    assert.equal(heard.text, "");
  }
});

test("a project whose path is too long for a socket is attached to as well", async (world) => {
  await attachedPi(world, await world.project(`${"长".repeat(30)}/${"long".repeat(25)}/alpha`));
});

test("a project that was moved is not answered by the daemon of its old place", async (world) => {
  const root = await world.project("alpha");
  await attachedPi(world, root);
  renameSync(root, `${root}2`);
  const pi = await world.pi(`${root}2`);
  await pi.ask("alphaCart");
  assert.doesNotMatch(await pi.command("status"), /attached/);
});

test("the fifth open project closes the one used least recently", async (world) => {
  for (const name of "abcde") await world.project(`work/${name}`, sourceOf("alpha"));
  const pi = await world.pi(join(world.folder, "work"));
  await pi.prompt(...[..."abcdae"].map((projectPath) => explore("alphaCart", { projectPath })));
  const open = () =>
    world
      .daemons()
      .map(({ command }) => command.at(-1))
      .sort()
      .join("");
  await until(
    () => `a, c, d and e are open, not ${open()}`,
    () => open() === "acde",
  );
});

for (const [how, upgrade] of Object.entries({
  "in place": (world) => world.install(codegraphScript()),
  "behind a wrapper": (world) => world.write(world.folder, { version: codegraphScript() }),
})) {
  test(`D1: after an upgrade ${how}, restart gets the new version`, { version: "1.6.0" }, async (world) => {
    world.write(world.folder, { version: codegraphScript("1.6.0") });
    installWrapper(world, `exec "$(cat '${world.folder}/version')" "$@"`);
    const pi = await attachedPi(world);
    upgrade(world);
    assert.doesNotMatch(await pi.command("restart"), /1\.6\.0/);
    await until("the new daemon answers", async () => {
      await answers(pi);
      const status = await pi.command("status");
      assert.doesNotMatch(status, /1\.6\.0/);
      return status.match(/attached to the shared daemon \(pid \d+, (.*)\)/)?.[1] === CODEGRAPH.version;
    });
  });
}

test("D2: beside a program that serves the project with no daemon, one server answers every call", async (world) => {
  const starts = countStarts(world);
  const root = await world.project("alpha");
  const other = await world.pi(root, { env: { CODEGRAPH_NO_DAEMON: "1" } });
  await answers(other);
  const pi = await world.pi(root);
  for (const name of ["firstOne", "secondOne", "thirdOne"]) {
    assertFresh(await pi.prompt(write(`src/${name}.ts`, code(name)), explore(name)), name);
  }
  assert.equal(starts().length, 2);

  await other.quit();
  await until("a daemon takes over", async () => (await answers(pi)) && world.daemons().length > 0);
});

test("D3: a lock whose pid has no command line and is no codegraph is stale", LINUX, async (world) => {
  const root = await world.project("alpha");
  const [pid] = await world.start(["sh", "-c", "sleep 0 & echo $!; exec sleep 600"]).prints(/\d+/);
  world.write(root, { ".codegraph/codegraph.lock": pid, "src/a.ts": code("newOne") });
  const pi = await world.pi(root);
  assert.match(await pi.command("sync", /failed/), /codegraph\.lock is stale.*Delete the file/);
  assert.match(await pi.command("doctor"), /✗ Locks .*codegraph\.lock is stale/);
  assert.match((await pi.ask("alphaCart")).text, /^\[The index is behind on 1 file.*A stale lock/);
});

test("D4: a pi that was suspended past the deadline gets the reply that waited", UNIX, async (world) => {
  world.settings({ callTimeoutSeconds: 8 });
  const pi = await attachedPi(world);
  const [daemon] = world.daemons();
  world.family.suspend(daemon.pid);
  const call = answers(pi);
  await pi.event(({ type }) => type === "tool_execution_start", pi.events.length);
  const asked = Date.now();
  await until("the call is under way", () => Date.now() > asked + 1000);
  process.kill(pi.pid, "SIGSTOP");
  await until("the deadline has passed", () => Date.now() > asked + 10_000);
  process.kill(pi.pid, "SIGCONT");
  await pi.send("get_state");
  world.family.resume(daemon.pid);
  await call;
});

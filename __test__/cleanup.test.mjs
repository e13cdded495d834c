// No process outlives pi, however pi ends.
import assert from "node:assert/strict";
import { join } from "node:path";
import { explore } from "./support/model.mjs";
import { until } from "./support/processes.mjs";
import { FIXTURES, IS_WINDOWS, ROOT } from "./support/programs.mjs";
import { FIXTURE_HELPER, installFixture } from "./support/servers.mjs";
import { NEEDS_TMUX, Terminal } from "./support/terminal.mjs";
import { test } from "./support/world.mjs";

const extensions = [ROOT, join(FIXTURES, "driver.ts")];

/** Each way to end, with the exit code or signal that pi has without us. */
const ENDINGS = {
  quit: [(pi) => pi.quit(), 0],
  SIGTERM: [(pi) => pi.child.kill("SIGTERM"), 143],
  SIGHUP: [(pi) => pi.child.kill("SIGHUP"), 129],
  SIGINT: [(pi) => pi.child.kill("SIGINT"), "SIGINT"],
  SIGKILL: [(pi) => pi.child.kill("SIGKILL"), "SIGKILL"],
  "SIGKILL of pi's group": [(pi) => process.kill(-pi.pid, "SIGKILL"), "SIGKILL"],
  "an uncaught exception": [(pi) => pi.write({ type: "prompt", message: "/do-throw" }), 1],
  "a native crash": [(pi) => pi.write({ type: "prompt", message: "/do-crash" }), IS_WINDOWS ? 134 : "SIGABRT"],
};
/** There, any signal terminates a process. */
const WINDOWS_ENDINGS = {
  "codegraph, attached": ["quit", "SIGKILL"],
  "codegraph, spawned": ["quit", "SIGKILL", "an uncaught exception", "a native crash"],
};

const SERVERS = {
  "a stubborn server": {
    prepare: installFixture,
    isUp: (world) => until("the server's helper", () => world.family.matching(FIXTURE_HELPER).length === 1),
  },
  "codegraph, attached": {
    prepare: () => {},
    isUp: (world) =>
      until("the move", () => world.family.matching(/mcp-tether/).length === 0 && world.daemons().length),
  },
  "codegraph, spawned": {
    prepare: (world) => world.settings({ attach: false }),
    isUp: (world) => assert.ok(world.family.matching(/mcp-tether/).length > 0 && world.daemons().length > 0),
  },
};

for (const [server, { prepare, isUp }] of Object.entries(SERVERS)) {
  for (const [ending, [end, expected]] of Object.entries(ENDINGS)) {
    const onWindows = WINDOWS_ENDINGS[server]?.includes(ending);
    test(`nothing is left of ${server} after ${ending}`, { onWindows }, async (world) => {
      prepare(world);
      const pi = await world.pi(await world.project("alpha"), { extensions });
      pi.mayComplain = ending === "an uncaught exception" || (IS_WINDOWS && ending === "a native crash");
      assert.equal((await pi.ask("alphaCart")).isError, false);
      await isUp(world);
      end(pi);
      const [code, signal] = await pi.exited;
      assert.equal(code ?? signal, expected);
      await world.family.gone();
    });
  }

  test(`nothing is left of ${server} after the terminal closes`, NEEDS_TMUX, async (world) => {
    prepare(world);
    const terminal = await Terminal.open(world, await world.project("alpha"));
    await terminal.prompt("Go on", explore("alphaCart"), "All done");
    await terminal.shows(/All done/);
    await isUp(world);
    const pid = Number(terminal.tmux("display-message", "-p", "#{pane_pid}"));
    terminal.tmux("kill-server");
    await world.family.gone((process) => process.pid === pid);
    await world.family.gone();
  });
}

test("pi's exit does not wait for the server to stop", async (world) => {
  installFixture(world);
  const pi = await world.pi(await world.project("alpha"));
  await pi.ask("alphaCart");
  // A suspended tether cannot finish. The kernel resumes it only when pi's exit orphans its group.
  process.kill(world.tethers()[0].pid, "SIGSTOP");
  pi.quit();
  await until("pi exits", () => pi.child.exitCode === 0);
  await world.family.gone();
});

test("a spawned server stops as soon as its session ends, while pi runs on", async (world) => {
  installFixture(world);
  const pi = await world.pi(await world.project("alpha"));
  await pi.ask("anything");
  await pi.send("new_session");
  await world.family.gone(({ pid }) => pid !== pi.pid);
  assert.equal((await pi.ask("anything")).text, "answered");
});

import assert from "node:assert/strict";
import { once } from "node:events";
import {
  chmodSync,
  copyFileSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { basename, dirname, join } from "node:path";
import { AS_PID_1, CONTAINERS, EVERYWHERE, LINUX, NODE, SERVER, UNIX, under } from "./support/commands.mjs";
import { until } from "./support/processes.mjs";
import { BUILT, ROOT, TETHER } from "./support/programs.mjs";
import { describe, test } from "./support/world.mjs";

const SHORT_GRACE = ["--grace-ms", "100"];
/** Longer than any test waits, so a test that ends has not waited it out. */
const ENDLESS_GRACE = ["--grace-ms", "600000"];
const POLITE = [NODE, SERVER];
const STUBBORN = [NODE, SERVER, "--stubborn"];
/** A wrapper, a server and a helper, none of which leaves for EOF or a signal. */
const STUBBORN_TREE = ["sh", "-c", 'trap "" TERM INT HUP; "$@"; exit', "wrapper", ...STUBBORN, "--helper"];

const isSibling = ({ command }) => command.startsWith("sleep");
const nothingLeft = (world) => world.family.gone((member) => !isSibling(member));
const tetherProcesses = (world) => world.family.list().filter(({ command }) => command.startsWith(TETHER));
const childOf = (world, pid) => world.family.list().find((member) => member.ppid === pid && !isSibling(member));
const statusOf = (pid, field) => readFileSync(`/proc/${pid}/status`, "utf8").match(`\n${field}:\\s*(\\S+)`)[1];

async function ready(run) {
  await run.prints(/ready/);
  return run;
}

for (const [way, when, prefix] of [
  ["the kernel's notice", UNIX, () => []],
  ["polling", LINUX, () => under("no-pidfd")],
]) {
  // With the kernel's notice, the interval is one that would never come round.
  const interval = way === "polling" ? "20" : "600000";
  const tether = (flags, server) => [...prefix(), TETHER, "--poll-ms", interval, ...flags, "--", ...server];

  describe(`watching the host by ${way}`, when, () => {
    test("is the way in use", LINUX, async (world) => {
      const { pid } = await ready(world.start(tether([], POLITE)));
      const held = readdirSync(`/proc/${pid}/fd`).map((fd) => readlinkSync(`/proc/${pid}/fd/${fd}`));
      assert.equal(/pidfd/.test(held.join()), way !== "polling");
    });

    test("a stubborn tree dies with a SIGKILLed host, though a sibling holds its stdin", async (world) => {
      const host = await ready(world.host(tether(SHORT_GRACE, STUBBORN_TREE)));
      host.child.kill("SIGKILL");
      await host.ended();
      await nothingLeft(world);
      assert.equal(world.family.list().filter(isSibling).length, 1);
      assert.equal(host.stderr, `mcp-tether: stopped sh: its host (pid ${host.pid}) is gone (SIGKILL after 100 ms)\n`);
    });

    test("SIGTERM comes first, and the grace ends when the group is empty", async (world) => {
      const host = await ready(world.host(tether(ENDLESS_GRACE, POLITE)));
      host.child.kill("SIGKILL");
      await host.ended();
      assert.equal(host.stdout, "ready\nSIGTERM\n");
      assert.match(host.stderr, /is gone\n$/);
    });

    test("--parent names a host further up", async (world) => {
      const command = tether(["--parent", "{host}", ...SHORT_GRACE], STUBBORN);
      const host = await ready(world.host(["sh", "-c", '"$@"; exit', "launcher", ...command]));
      host.child.kill("SIGKILL");
      await nothingLeft(world);
    });

    test("a host that has died counts as gone before it is reaped", async (world) => {
      const [host] = await world.start(["sh", "-c", "sleep 600 & echo $!; exec sleep 600"]).prints(/\d+/);
      const run = await ready(world.start(tether(["--parent", host], POLITE)));
      process.kill(Number(host), "SIGKILL");
      assert.equal(await run.ended(), 0);
    });

    test("no server starts for a host that died first", async (world) => {
      const host = world.start(["true"]);
      await host.ended();
      const { code, stdout, stderr } = await world.run(tether(["--parent", `${host.pid}`], ["echo", "started"]));
      assert.deepEqual({ code, stdout }, { code: 125, stdout: "" });
      assert.match(stderr, /^mcp-tether: the host \(pid \d+\) is already gone/);
    });

    for (const signal of ["SIGTERM", "SIGINT", "SIGHUP"]) {
      test(`${signal} is forwarded, and starts the grace`, async (world) => {
        const polite = await ready(world.start(tether(ENDLESS_GRACE, POLITE)));
        polite.child.kill(signal);
        assert.equal(await polite.ended(), 0);
        assert.equal(polite.stdout, `ready\n${signal}\n`);
        assert.equal(polite.stderr, `mcp-tether: stopped ${NODE}: the tether received ${signal}\n`);

        const stubborn = await ready(world.start(tether(SHORT_GRACE, STUBBORN)));
        stubborn.child.kill(signal);
        assert.equal(await stubborn.ended(), 137);
      });
    }

    test("helpers go when the server exits by itself", async (world) => {
      const run = await ready(world.start(tether(SHORT_GRACE, [...POLITE, "--helper"])));
      run.child.stdin.write("7");
      assert.equal(await run.ended(), 7);
      assert.deepEqual(world.family.list(), []);
      assert.match(run.stderr, /^mcp-tether: stopped the helpers of .*\n$/);
    });

    test("a stubborn tree dies when the tether is SIGKILLed", async (world) => {
      const run = await ready(world.start(tether(SHORT_GRACE, STUBBORN_TREE)));
      run.child.kill("SIGKILL");
      await run.ended();
      await nothingLeft(world);
      assert.equal(run.stderr, "mcp-tether: stopped sh: the tether was killed (SIGKILL after 100 ms)\n");
    });

    test("a stubborn tree dies when host and tether are SIGKILLed together", async (world) => {
      const host = await ready(world.host(tether(SHORT_GRACE, STUBBORN_TREE)));
      process.kill(-host.pid, "SIGKILL");
      await nothingLeft(world);
    });
  });
}

describe("stopping", UNIX, () => {
  test("with --poll-ms 0 the server survives its host", async (world) => {
    const host = await ready(world.host([TETHER, "--poll-ms", "0", "--parent", "{host}", "--", ...POLITE]));
    const tether = childOf(world, host.pid);
    host.child.kill("SIGKILL");
    await once(host.child, "exit");
    // A watching tether on the same dead host shows that the news is out.
    assert.equal((await world.run([TETHER, "--parent", `${host.pid}`, "--", "true"])).code, 125);
    process.kill(tether.pid, "SIGHUP");
    await host.ended();
    assert.equal(host.stdout, "ready\nSIGHUP\n");
  });

  test("the server has the whole grace, hears further signals, and gets one line", async (world) => {
    const run = await ready(world.start([TETHER, ...ENDLESS_GRACE, "--", ...STUBBORN]));
    for (const signal of ["SIGTERM", "SIGINT", "SIGHUP"]) {
      run.child.kill(signal);
      await run.prints(signal);
    }
    run.child.stdin.write("3");
    assert.equal(await run.ended(), 3);
    assert.equal(run.stderr, `mcp-tether: stopped ${NODE}: the tether received SIGTERM\n`);
  });

  test("repeated signals do not put the SIGKILL off", async (world) => {
    const run = await ready(world.start([TETHER, "--grace-ms", "300", "--", ...STUBBORN]));
    await until("the tether ends", () => !run.child.kill("SIGTERM"));
    assert.equal(await run.ended(), 137);
  });

  test("SIGKILL soon after SIGTERM leaves nothing, and the server is asked only once", async (world) => {
    const run = await ready(world.start([TETHER, "--grace-ms", "1000", "--", ...STUBBORN_TREE]));
    // Once the second signal is through, the tether is surely in its grace.
    for (const signal of ["SIGTERM", "SIGINT"]) {
      run.child.kill(signal);
      await until(signal, () => run.stdout.includes(signal) || run.child.exitCode);
    }
    run.child.kill("SIGKILL");
    await run.ended();
    await nothingLeft(world);
    assert.doesNotMatch(run.stdout, /SIGTERM.*SIGTERM/s);
  });

  test("a signal at any moment of the start leaves nothing", async (world) => {
    const command = [TETHER, ...SHORT_GRACE, "--", "sh", "-c", 'trap "" TERM; exec sleep 600'];
    for (let step = 0; step < 100; step++) {
      const { child } = world.start(command, { stdio: "ignore" });
      // Starting takes a few milliseconds, which is finer than a timer can cut.
      const moment = performance.now() + step * 0.04;
      while (performance.now() < moment);
      child.kill(step % 2 ? "SIGKILL" : "SIGTERM");
    }
    await world.family.gone();
  });

  test("a suspended server gets to handle SIGTERM", async (world) => {
    const run = await ready(world.start([TETHER, ...ENDLESS_GRACE, "--", ...POLITE]));
    process.kill(world.family.list().find(({ command }) => command.startsWith(NODE)).pid, "SIGSTOP");
    run.child.kill("SIGTERM");
    assert.equal(await run.ended(), 0);
  });

  test("the tether manages without its guard", async (world) => {
    const run = await ready(world.start([TETHER, ...SHORT_GRACE, "--", ...STUBBORN_TREE]));
    const guard = tetherProcesses(world).find(({ pid }) => pid !== run.pid);
    process.kill(guard.pid, "SIGKILL");
    await world.exited(guard.pid);
    run.child.kill("SIGTERM");
    assert.equal(await run.ended(), 137);
    await nothingLeft(world);
  });

  for (const signal of ["SIGTERM", "SIGKILL"]) {
    test(`a closed stderr does not cut short the clean-up after ${signal}`, async (world) => {
      const run = await ready(world.start([TETHER, ...SHORT_GRACE, "--", ...STUBBORN_TREE]));
      run.child.stderr.destroy();
      run.child.kill(signal);
      assert.equal(await run.ended(), signal === "SIGTERM" ? 137 : signal);
      await nothingLeft(world);
    });
  }

  test("a full stderr that nobody reads does not keep the tether", async (world) => {
    const flood = ["sh", "-c", 'trap "" TERM; echo ready; exec yes >&2'];
    const unread = ["sh", "-c", 'mkfifo unread; exec "$@" 2<>unread', "host"];
    const run = await ready(world.start([...unread, TETHER, "--grace-ms", "300", "--", ...flood]));
    run.child.kill("SIGTERM");
    await nothingLeft(world);
  });

  test("a process in a session of its own is left alone", async (world) => {
    const script = 'child_process.spawn("sleep", ["600"], { detached: true, stdio: "ignore" }).unref()';
    assert.equal((await world.run([TETHER, ...ENDLESS_GRACE, "--", NODE, "-e", script])).stderr, "");
    await nothingLeft(world);
    assert.equal(world.family.list().length, 1);
  });

  test("a PID 1 that never reaps gets no zombies, and no wait for them", CONTAINERS, async (world) => {
    const command = [TETHER, ...ENDLESS_GRACE, "--", "sh", "-c", "sleep 600 & exit 7"];
    const script = `const { status } = child_process.spawnSync(process.argv[1], process.argv.slice(2));
      console.log(status, fs.readdirSync("/proc").filter(Number).join())`;
    assert.equal((await world.run([...AS_PID_1, NODE, "-e", script, ...command])).stdout, "7 1\n");
  });

  test("the id of an empty group is not reused while it may be signalled", CONTAINERS, async (world) => {
    // With the guard suspended and all else dead, asks the kernel to hand the server's pid out next.
    const script = `mkfifo started; "$0" -- sh -c 'echo $$ > started; exec sleep 600' & tether=$!
      read server < started
      next() { echo $((server - 1)) > /proc/sys/kernel/ns_last_pid; true & echo $(($! == server)); wait $!; }
      gone() { while [ -e /proc/$1 ]; do sleep 0.01; done; }
      for guard in $(cat /proc/$tether/task/$tether/children); do [ $guard = $server ] || break; done
      kill -STOP $guard; kill -KILL $tether $server; gone $server; next
      kill -CONT $guard; gone $guard; next`;
    assert.equal((await world.run([...AS_PID_1, "sh", "-c", script, TETHER])).stdout, "0\n1\n");
  });
});

describe("the server's surroundings", UNIX, () => {
  test("it leads a session and a group of its own, and has no child that it did not start", LINUX, async (world) => {
    const script = "read -r stat < /proc/$$/stat; read children < /proc/$$/task/$$/children; echo $stat $children.";
    const { stdout } = await world.run([TETHER, "--", "sh", "-c", script]);
    const [pid, , , , group, session] = stdout.split(" ");
    assert.deepEqual([group, session], [pid, pid]);
    assert.match(stdout, / \.\n$/);
  });

  test("stdin and stdout are its alone", async (world) => {
    const script = 'read -r line; exec <&-; echo "$line"; exec sleep 600 >&-';
    const { child, prints } = world.start([TETHER, "--", "sh", "-c", script]);
    child.stdin.on("error", () => {}).write("héllo\n");
    await prints(/^héllo\n$/);
    await until("EOF on stdout", () => child.stdout.readableEnded);
    await until("a broken stdin", () => !child.stdin.write("\n") && child.stdin.errored);
    assert.equal(child.exitCode, null);
  });

  test("arguments and environment arrive untouched", async (world) => {
    const words = ["", "a b", "$HOME", "*", "--", "--grace-ms", "sweep"];
    const command = [NODE, "-p", "JSON.stringify([process.argv.slice(1), process.env])", "--", ...words];
    const options = { env: { CODEGRAPH_PPID_POLL_MS: "123" } };
    const tethered = await world.run([TETHER, "--poll-ms", "7", "--", ...command], options);
    assert.deepEqual(tethered, await world.run(command, options));
    assert.match(tethered.stdout, /"CODEGRAPH_PPID_POLL_MS":"123"/);
  });

  test("it inherits no ignored or blocked signal", LINUX, async (world) => {
    const command = [...under("deaf"), TETHER, "--", "grep", "-E", "^Sig(Blk|Ign)", "/proc/self/status"];
    const { code, stdout } = await world.run(command);
    assert.equal(code, 0);
    assert.match(stdout, /^SigBlk:\s0+\nSigIgn:\s0+\n$/);
  });

  test("tether and guard stay under 2 MB, and sleep through the server's work", LINUX, async (world) => {
    const run = await ready(world.start([TETHER, "--poll-ms", "1", "--", "sh", "-c", "echo ready; exec cat"]));
    const pids = tetherProcesses(world).map(({ pid }) => pid);
    assert.equal(pids.length, 2);
    const wakeUps = () => pids.map((pid) => statusOf(pid, "voluntary_ctxt_switches"));
    const echo = (word) => run.child.stdin.write(`${word}\n`) && run.prints(word);
    let calls = 0;
    await until("twenty calls in a row wake neither", async () => {
      const before = wakeUps().join();
      for (let call = 0; call < 20; call++) await echo(`call ${calls++}`);
      return wakeUps().join() === before;
    });

    const kilobytes = (pid) => Number(readFileSync(`/proc/${pid}/smaps_rollup`, "utf8").match(/\nPss:\s*(\d+)/)[1]);
    assert.ok(kilobytes(pids[0]) + kilobytes(pids[1]) < 2000);
  });
});

describe("exit codes", () => {
  test("the server's own is passed on, silently", EVERYWHERE, async (world) => {
    const run = await world.run([TETHER, "--", NODE, "-e", "process.exit(7)"]);
    assert.deepEqual(run, { code: 7, stdout: "", stderr: "" });
  });

  test("death by a signal gives 128 plus its number", UNIX, async (world) => {
    for (const signal of process.platform === "linux" ? [15, 9, 40] : [15, 9]) {
      assert.equal((await world.run([TETHER, "--", "sh", "-c", `kill -${signal} $$`])).code, 128 + signal);
    }
  });

  test("no such command gives 127, and one line with no control sequence", EVERYWHERE, async (world) => {
    const { code, stderr } = await world.run([TETHER, "--", "no\x1b[2J\nsuch"]);
    assert.equal(code, 127);
    assert.match(stderr, /^mcp-tether: no\\u\{1b\}\[2J\\nsuch: command not found\. .*\n$/);
  });

  test("a command that cannot be run gives 126", UNIX, async (world) => {
    const { code, stderr } = await world.run([TETHER, "--", world.folder]);
    assert.equal(code, 126);
    assert.match(stderr, /cannot run .*Permission denied/);
    await nothingLeft(world);
  });

  test("bad usage gives 125, with its cause", async (world) => {
    for (const [words, cause] of [
      [[], /no command to run/],
      [["--"], /no command to run/],
      [["server"], /put `--` before the command/],
      [["--grace-ms", "soon", "--", "server"], /--grace-ms takes a whole number .*"soon"/],
      [["--poll-ms", "-1", "--", "server"], /--poll-ms takes a whole number/],
      [["--parent", "0", "--", "server"], /--parent takes a whole number from 1/],
      [["--parent"], /missing argument for option '--parent'/],
      [["--kill"], /invalid option '--kill'/],
    ]) {
      const { code, stdout, stderr } = await world.run([TETHER, ...words]);
      assert.deepEqual({ code, stdout }, { code: 125, stdout: "" });
      assert.match(stderr, cause);
    }
  });

  test("--help names every option in the manual", async (world) => {
    const { code, stdout } = await world.run([TETHER, "--help"]);
    assert.equal(code, 0);
    const documented = readFileSync(join(ROOT, "docs/tether.md"), "utf8").match(/(?<=^\| `)--[a-z-]+/gm);
    assert.deepEqual(stdout.match(/(?<=^ +(-\w, )?)--[a-z-]+/gm).sort(), documented.sort());
  });
});

describe("the package's launcher", UNIX, () => {
  /** Lays the package out as npm does, in a folder with a space, and links to it twice over. */
  function install(world) {
    const npm = join(world.folder, "my modules/package/npm");
    const binary = join(npm, basename(BUILT), "mcp-tether");
    mkdirSync(dirname(binary), { recursive: true });
    copyFileSync(TETHER, binary);
    copyFileSync(join(ROOT, "npm/mcp-tether"), join(npm, "mcp-tether"));
    mkdirSync(join(world.folder, "my modules/.bin"));
    symlinkSync("../package/npm/mcp-tether", join(world.folder, "my modules/.bin/mcp-tether"));
    const link = join(world.folder, "mcp-tether");
    symlinkSync(join(world.folder, "my modules/.bin/mcp-tether"), link);
    return { link, binary };
  }

  test("becomes the binary, through symlinks and with no PATH to speak of", async (world) => {
    const { link } = install(world);
    const script = 'echo "$PPID $PATH $binary [$1]"; exit 7';
    const env = { PATH: "/nowhere", binary: "mine" };
    const run = world.start([link, "--", "/bin/sh", "-c", script, "sh", "a  *"], { env });
    assert.equal(await run.ended(), 7);
    assert.equal(run.stdout, `${run.pid} /nowhere mine [a  *]\n`);
  });

  test("restores a lost run bit", async (world) => {
    const { link, binary } = install(world);
    chmodSync(binary, 0o644);
    assert.match((await world.run([link, "--version"])).stdout, /^mcp-tether \d+\.\d+\.\d+\n$/);
  });

  test("names the platform that the package has no binary for", async (world) => {
    const { link, binary } = install(world);
    rmSync(binary);
    const { code, stderr } = await world.run([link, "--version"]);
    assert.equal(code, 125);
    assert.match(stderr, new RegExp(`^mcp-tether: this package has no binary for ${basename(BUILT)} .*\n$`));
  });

  /** Puts a program first on PATH that stands in for one of another system. */
  function pretend(world, program, script) {
    const bin = join(world.folder, "bin");
    mkdirSync(bin, { recursive: true });
    writeFileSync(join(bin, program), `#!/bin/sh\n${script}\n`, { mode: 0o755 });
    return { env: { PATH: `${bin}:${process.env.PATH}` } };
  }

  test("names a system that is not supported", async (world) => {
    const { code, stderr } = await world.run([install(world).link], pretend(world, "uname", "echo SunOS sparc"));
    assert.equal(code, 125);
    assert.match(stderr, /^mcp-tether: SunOS sparc is not supported/);
  });

  test("says so if the binary's loader is missing, as on Alpine", LINUX, async (world) => {
    const { link, binary } = install(world);
    writeFileSync(binary, readFileSync(binary, "latin1").replace("/ld-linux", "/no-linux"), "latin1");
    const { code, stderr } = await world.run([link, "--", "true"]);
    assert.equal(code, 125);
    assert.match(stderr, /^mcp-tether: its binary .* does not run on this system\. On Linux it needs glibc\..*\n$/);
  });
});

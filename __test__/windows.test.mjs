// What only Windows has: drive letters, batch files, named pipes and job objects.
import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { once } from "node:events";
import { cpSync, existsSync, renameSync, rmSync } from "node:fs";
import { createRequire } from "node:module";
import { createServer } from "node:net";
import { dirname, join } from "node:path";
import { NODE, SERVER, WINDOWS } from "./support/commands.mjs";
import { assertFresh, code } from "./support/edits.mjs";
import { edit, explore, write } from "./support/model.mjs";
import { until } from "./support/processes.mjs";
import { CODEGRAPH, TETHER } from "./support/programs.mjs";
import { sourceOf, test } from "./support/world.mjs";

const NODE_FOLDER = dirname(NODE);
const lowerDrive = (path) => path[0].toLowerCase() + path.slice(1);
const withCrlf = (files) =>
  Object.fromEntries(Object.entries(files).map(([name, text]) => [name, text.replaceAll("\n", "\r\n")]));

/** Has npm write the batch file for `script`, as it does on installing a package. */
function shim(script, command) {
  rmSync(`${command}.cmd`, { force: true });
  return createRequire(join(NODE_FOLDER, "node_modules/npm/"))("cmd-shim")(script, command);
}

async function answers(pi, name = "alpha", more = {}) {
  const answer = await pi.ask("Cart total", more);
  assert.match(answer.text, new RegExp(`hello from ${name}`));
  return answer;
}

test("four projects in one session each keep one daemon, through an edit", WINDOWS, async (world) => {
  const names = ["alpha", "beta", "gamma", "delta"];
  for (const name of names) await world.project(`work/${name}`);
  const pi = await world.pi(join(world.folder, "work"));
  for (const name of names) await answers(pi, name, { projectPath: name });
  await world.attached();
  const daemons = () =>
    world
      .daemons()
      .map(({ pid }) => pid)
      .sort();
  await until("the daemons that lost a race leave", () => daemons().length === 4);
  const first = daemons();

  assertFresh(
    await pi.prompt(write("beta/src/a.ts", code("newOne")), explore("newOne", { projectPath: "beta" })),
    "newOne",
  );
  for (const name of names) await answers(pi, name, { projectPath: name });
  assert.deepEqual([daemons(), world.besideDaemons()], [first, []]);
  await pi.quit();
  await world.family.gone();
});

test("projectPath takes a drive in either case, either slash and spaces, for one client", WINDOWS, async (world) => {
  const root = await world.project("my work/beta");
  const pi = await world.pi(lowerDrive(await world.project("alpha")));
  const spellings = [root, lowerDrive(root), root.toUpperCase(), root.replaceAll("\\", "/"), `"${root}\\src\\"`];
  for (const projectPath of [...spellings, "..\\my work\\beta", `\\\\?\\${root}`]) {
    assert.equal((await answers(pi, "beta", { projectPath })).details.root, root, projectPath);
  }
  // The session's own project has one too, started as the model began its first call.
  const ofBeta = () => world.daemons().filter(({ command }) => /beta/i.test(command));
  await until(
    () => `one daemon for beta: ${JSON.stringify(world.daemons())}`,
    () => ofBeta().length === 1,
  );
  assert.doesNotMatch((await answers(pi)).text, /relative to/);
});

test("notes, mentions and pointers hold with backslashes, spaces and CRLF", WINDOWS, async (world) => {
  const files = withCrlf(sourceOf("alpha"));
  const root = await world.project("my work/alpha", {
    "my src/alpha.ts": files["src/alpha.ts"],
    "my src/round.ts": files["src/round.ts"],
  });
  const pi = await world.pi(lowerDrive(root));
  const mentioned = await pi.say(`See @"${lowerDrive(root)}\\my src\\alpha.ts#alphaCart".`, explore("alphaCart total"));
  assert.match(mentioned.prompts.at(-1), /\*\*`my src\/alpha\.ts`\*\* — alphaCart, lines 2-9\n.*hello from alpha/s);
  assert.match(mentioned.requests.at(-1).results[0], /^\[lines \d+-\d+ of my src\/alpha\.ts .*: as last shown\]$/m);

  const [one, two] = ["(value: number)", "(value: number, next: number)"];
  for (const path of ["my src\\round.ts", `${lowerDrive(root)}\\MY SRC\\round.ts`]) {
    const { note } = await pi.prompt(edit(path, one, two));
    assert.match(note, /my src\/alpha\.ts:7\b/, path);
    assert.doesNotMatch(note, /[\r␍]/);
    await pi.prompt(edit(path, two, one));
  }
});

test("the daemon that an editor started on c: is attached to", WINDOWS, async (world) => {
  const root = await world.project("alpha");
  world.start([NODE, CODEGRAPH.script, "serve", "--mcp"], { cwd: lowerDrive(root) });
  await until("its daemon", () => existsSync(join(root, ".codegraph/daemon.pid")));
  const [daemon] = world.daemons();
  assert.ok(daemon.command.endsWith(lowerDrive(root)), daemon.command);
  const pi = await world.pi(root);
  await answers(pi);
  await until("the move", async () => (await pi.command("status")).includes(`shared daemon (pid ${daemon.pid},`));
});

test("a pipe that another program has taken first hears nothing from us", WINDOWS, async (world, t) => {
  const root = await world.project("alpha");
  // codegraph's own server would talk to a pipe under the other spelling.
  const hash = createHash("sha256").update(lowerDrive(root)).digest("hex").slice(0, 16);
  const socketPath = `\\\\.\\pipe\\codegraph-${hash}`;
  const heard = { connections: 0, text: "" };
  const squatter = createServer((socket) => {
    heard.connections++;
    socket.on("error", () => {}).on("data", (bytes) => (heard.text += bytes));
    socket.write(`${JSON.stringify({ codegraph: CODEGRAPH.version, pid: process.pid, socketPath, protocol: 1 })}\n`);
  });
  await once(squatter.listen(socketPath), "listening");
  t.after(() => void squatter.close());
  await answers(await world.pi(root));
  assert.deepEqual([heard.connections > 0, heard.text], [true, ""]);
});

test("the daemon that a terminated pi started goes on serving another", WINDOWS, async (world) => {
  const root = await world.project("alpha");
  world.settings({ attach: false });
  const starter = await world.pi(root);
  await answers(starter);
  const [daemon] = world.daemons();
  world.settings({});
  const other = await world.pi(root);
  await answers(other);
  starter.child.kill();
  await world.attached();
  await answers(other);
  assert.deepEqual([world.daemons(), world.besideDaemons()], [[daemon], []]);
});

test("npm's codegraph.cmd starts with no shell", WINDOWS, async (world) => {
  await shim(CODEGRAPH.script, join(world.bin, "codegraph"));
  world.settings({ attach: false });
  await answers(await world.pi(await world.project("a & b %OS%/alpha")));
  assert.deepEqual([world.tethers().length, world.family.matching(/cmd\.exe/i)], [1, []]);
});

test("npm's npx.cmd starts with no shell", WINDOWS, async (world) => {
  const prefix = world.mkdir("global");
  renameSync(join(world.bin, "codegraph.cmd"), join(prefix, "codegraph.cmd"));
  // npx looks for the name with no extension.
  world.write(prefix, { codegraph: "" });
  world.settings({ command: "npx", args: ["--offline", "--no", "--", "codegraph"], attach: false });
  const env = { npm_config_prefix: prefix, npm_config_cache: world.mkdir("cache") };
  await answers(await world.pi(await world.project("my work/alpha"), { env }));
  assert.equal(world.family.matching(/node\.exe .*npx-cli\.js --offline/).length, 1);
  assert.deepEqual(world.family.matching(/cmd\.exe.*npx/i), []);
});

test("the tether hands any text through a shim, and only plain words to another batch file", WINDOWS, async (world) => {
  const print = "#!/usr/bin/env node\nconsole.log(JSON.stringify([process.env.KEY, ...process.argv.slice(2)]));\n";
  world.write(world.bin, { "print.js": print, "own.cmd": '@set KEY=set\r\n@node "%~dp0print.js" %*\r\n' });
  await shim(join(world.bin, "print.js"), join(world.bin, "shimmed"));
  const words = ['a "b" & echo c', "%OS%", "^!", "中\n文", "C:\\end\\"];
  const printed = async (...command) => JSON.parse((await world.run([TETHER, "--", ...command])).stdout);
  assert.deepEqual(await printed("shimmed", ...words), [null, ...words]);
  assert.deepEqual(await printed("own", "two words"), ["set", "two words"]);
  const { code, stderr } = await world.run([TETHER, "--", "own", "%OS%"]);
  assert.equal(code, 126);
  assert.match(stderr, /cmd\.exe could misread the argument "%OS%"\. Name the program/);
});

test("a git.exe in the project is not the one that codegraph runs", WINDOWS, async (world) => {
  const leaveMark = 'require("fs").writeFileSync("ran", "");';
  const root = world.write(await world.project("alpha"), { "rev-parse": leaveMark, "ls-files": leaveMark });
  cpSync(NODE, join(root, "git.exe"));
  await (await world.pi(root)).command("sync", /up to date/);
  assert.ok(!existsSync(join(root, "ran")));
  await world.codegraph(root, "sync");
  assert.ok(existsSync(join(root, "ran")), "on its own, codegraph does run it");
});

for (const victims of [["host"], ["tether"], ["host", "tether"]]) {
  test(
    `a stubborn server and its helper end when the ${victims.join(" and the ")} is terminated`,
    WINDOWS,
    async (world) => {
      const host = world.host([TETHER, "--", NODE, SERVER, "--stubborn", "--helper"], {
        // Or Node would end the tether itself.
        env: { DETACHED: "1" },
      });
      await host.prints(/ready/);
      const pids = { host: host.pid, tether: world.family.matching(/mcp-tether\.exe -- /)[0].pid };
      assert.equal(world.family.matching(/^(?!.*mcp-tether).*server\.mjs/).length, 2);
      for (const victim of victims.toReversed()) process.kill(pids[victim]);
      await world.family.gone(({ command }) => /server\.mjs|mcp-tether/.test(command));
    },
  );
}

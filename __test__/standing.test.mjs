// Knowing where you stand: hints, the footer, print mode, and what codegraph tells the user.
import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { code, holdLock } from "./support/edits.mjs";
import { explore } from "./support/model.mjs";
import { until } from "./support/processes.mjs";
import { PI, QUIET } from "./support/programs.mjs";
import { NEEDS_TMUX, Terminal } from "./support/terminal.mjs";
import { sourceOf, test } from "./support/world.mjs";

test("a repository with no index gets one hint, ever, and nothing is written in it", NEEDS_TMUX, async (world) => {
  const root = world.commitAll(world.write(world.mkdir("alpha"), sourceOf("alpha")));
  const terminal = await Terminal.open(world, join(root, "src"), { quietStartup: false });
  await terminal.shows(/\[Extensions\] *\n +pi-codegraph-native *\n/);
  await terminal.prompt("Go on", "All done");
  await terminal.shows(/alpha has no CodeGraph index\. \/codegraph init builds one, so that/);
  for (const folder of [root, world.mkdir("plain")]) {
    const pi = await world.pi(folder);
    await pi.prompt();
    assert.deepEqual(pi.notices, []);
  }
  assert.equal(world.git(root, "status", "--porcelain", "--ignored"), "");
});

test("in a worktree, init starts from a copy of the main checkout's index", async (world) => {
  const main = world.commitAll(await world.project("alpha"));
  const tree = join(world.folder, "tree");
  world.git(main, "worktree", "add", tree);
  world.git(tree, "rm", "src/alpha.ts");
  world.commitAll(world.write(tree, { "src/own.ts": code("onlyInTheTree") }));
  // The daemon keeps the latest rows in its log, which the copy must hold too.
  world.write(main, { "src/other.ts": code("onlyInTheMain") });
  await (await world.pi(main)).ask("onlyInTheMain");

  const pi = await world.pi(join(tree, "src"));
  await pi.prompt();
  await until("the hint", () =>
    pi.notices.some((notice) => /tree is a git worktree with no .* from a copy of the main checkout's/.test(notice)),
  );
  assert.match(await pi.command("init", /^Indexed|failed/), /^Indexed .*tree, from a copy/);
  assert.match(await pi.command("status"), /2 files.*up to date/);
  assert.match((await pi.ask("onlyInTheTree")).text, /made by onlyInTheTree/);
});

for (const [kind, place] of [
  ["sibling", "../tree"],
  ["nested", ".trees/tree"],
]) {
  test(`a new ${kind} worktree gets one hint, which offers a copy of the index`, NEEDS_TMUX, async (world) => {
    const main = world.commitAll(await world.project("alpha"));
    const tree = join(main, place);
    const hint = /is a git worktree with no CodeGraph index\. \/codegraph init builds one, from a copy of the main/g;
    const hints = async () => {
      const pi = await world.pi(tree);
      await pi.prompt();
      return pi.notices.length;
    };
    world.git(main, "worktree", "add", "--detach", tree);
    assert.deepEqual([await hints(), await hints()], [1, 0]);
    world.git(main, "worktree", "remove", tree);
    world.git(main, "worktree", "add", "--detach", tree);

    const terminal = await Terminal.open(world, tree, { columns: 250 });
    await terminal.prompt("Go on", "All done");
    await terminal.shows(hint.source);
    assert.equal((await terminal.shows(/All done/)).match(hint).length, 1);
    await terminal.prompt("/codegraph init ");
    await terminal.shows(/Indexed .*tree, from a copy of the main checkout's index.*codegraph: ready/s);
  });
}

test("the footer tells a worktree with no index", async (world) => {
  const main = world.commitAll(await world.project("alpha"));
  world.git(main, "worktree", "add", "inner");
  const pi = await world.pi(join(main, "inner"));
  await pi.prompt();
  assert.equal(pi.footers.at(-1), "codegraph: worktree has no index");
});

test("during a sync the footer counts its files, and status answers with no process", async (world) => {
  const root = await world.project("alpha");
  world.write(
    root,
    Object.fromEntries(Array.from({ length: 380 }, (_, number) => [`src/f${number}.ts`, code(`f${number}`)])),
  );
  holdLock(world, root);
  world.write(world.folder, { "slow.mjs": "#!/usr/bin/env node\nsetInterval(() => {}, 1e6);\n" });
  world.settings({ command: process.execPath, args: [join(world.folder, "slow.mjs")] });
  const pi = await world.pi(root);
  const status = pi.command("status");
  await until("the footer", () => pi.footers.includes("codegraph: syncing 380 files"));
  await until("status has answered, while no codegraph could", () => pi.notices.length > 0);
  assert.match(await status, /^CodeGraph: syncing 380 files/);
});

test("in print mode a subcommand runs to its end, reports, and fails with a status", async (world) => {
  const root = world.write(world.mkdir("alpha"), sourceOf("alpha"));
  const run = async (line) => {
    const { code, stdout, stderr } = await world.print(root, `/codegraph ${line}`);
    // pi 0.74 does not tell text mode from JSON mode, whose stdout must stay clean.
    return `${code} ${code === 0 && PI.version >= "1" ? stdout : stderr}`;
  };
  assert.match(await run("status"), /^1 CodeGraph is not ready: there is no index/);
  assert.match(await run("init"), /^0 Indexed /);
  assert.ok(existsSync(join(root, ".codegraph/codegraph.db")));
  world.write(root, { "src/new.ts": code("fresh") });
  assert.match(await run("sync"), /^0 The index .* is up to date \(3 files\)/);
  assert.match(await run("uses round"), /^0 round is defined/);
  assert.match(await run("frobnicate"), /^1 There is no \/codegraph frobnicate/);
  world.write(root, { ".codegraph/codegraph.db": `SQLite format 3\0${"x".repeat(9000)}` });
  assert.match(await run("init"), /^1 .*needs an answer to "Build the index again\?"/s);
  await world.family.gone();
});

test(
  "a collapsed result tells files of one name apart, and shows the size that the model got",
  NEEDS_TMUX,
  async (world) => {
    const body = (name) => `export function ${name}() {\n${'  console.log("a line of some length");\n'.repeat(30)}}\n`;
    const root = await world.project("app", {
      "src/a/index.ts": body("firstThing"),
      "src/b/index.ts": body("otherThing"),
    });
    const terminal = await Terminal.open(world, root);
    await terminal.prompt("Go on", explore("firstThing otherThing"), explore("otherThing firstThing"), "All done");
    const screen = await terminal.shows(/All done/);
    const shown = [...screen.matchAll(/([\d.]+) KB · .* 2 files: [ab]\/index\.ts, [ab]\/index\.ts/g)].map(
      ([, size]) => size,
    );
    const sent = terminal.model.requests.at(-1).results.map(({ length }) => (length / 1024).toFixed(1));
    assert.deepEqual(shown, sent);
    assert.notEqual(sent[0], sent[1]);
  },
);

/** What a codegraph that we start is given, with none of the tests' own switches set. */
async function switchesWith(world, env) {
  const script =
    'echo "$CODEGRAPH_TELEMETRY $CODEGRAPH_NO_UPDATE_CHECK $CODEGRAPH_NO_DOWNLOAD" >> "$HOME/given"; exec "$0" "$@"';
  world.settings({ command: "/bin/sh", args: ["-c", script, join(world.bin, "codegraph")] });
  const unset = Object.fromEntries(Object.keys(QUIET).map((name) => [name, undefined]));
  const pi = await world.pi(await world.project("alpha"), { env: { ...unset, PI_OFFLINE: "1", ...env } });
  assert.match((await pi.ask("alphaCart")).text, /hello from alpha/);
  await pi.command("status");
  return [...new Set(readFileSync(join(world.home, "given"), "utf8").trim().split("\n"))];
}

test("the codegraph that we start is told to send no statistics, ask for no update and download nothing", async (world) => {
  assert.deepEqual(await switchesWith(world, {}), ["0 1 1"]);
});

test("the user's own word on codegraph's statistics stands", async (world) => {
  const env = { CODEGRAPH_TELEMETRY: "1", DO_NOT_TRACK: "1" };
  assert.deepEqual(await switchesWith(world, env), ["1 1 1"]);
});

// An index that is not what it seems. Tools, guidance, footer, status and doctor must all say the same.
import assert from "node:assert/strict";
import * as fs from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { afterMounting, CONTAINERS, EVERYWHERE, LINUX, NODE } from "./support/commands.mjs";
import { assertFresh, code, warmPi } from "./support/edits.mjs";
import { explore, write } from "./support/model.mjs";
import { firstLine } from "./support/pi.mjs";
import { BUILT, CODEGRAPH, PI, TETHER } from "./support/programs.mjs";
import { countStarts } from "./support/servers.mjs";
import { sourceOf, test } from "./support/world.mjs";

const OWN_TOOLS = ["codegraph_show", "codegraph_uses"];
const databaseOf = (root) => join(root, ".codegraph/codegraph.db");

/** In a git checkout, the tools that need no index are still there. */
async function assertNotReady(pi, footer, cause, ownTools = []) {
  const { tools, guidance = "" } = await pi.prompt();
  assert.deepEqual(
    [tools, /index|explore/.test(guidance), pi.footers.at(-1)],
    [ownTools, false, `codegraph: ${footer}`],
  );
  assert.match(await pi.command("status", /^CodeGraph/), new RegExp(`^CodeGraph is not ready: .*${cause}`));
  const doctor = await pi.command("doctor", /^CodeGraph/);
  assert.match(doctor, new RegExp(`✗ Index .*${cause}`));
  assert.doesNotMatch(doctor, /Remove it/);
}

async function assertReady(pi) {
  const { text, guidance } = await pi.ask("alphaCart total");
  assert.match(text, /hello from alpha/);
  assert.deepEqual([Boolean(guidance), pi.footers.at(-1)], [true, "codegraph: ready"]);
}

/** An ignored repository inside `root`. */
function ignoredChild(world, root) {
  world.commitAll(world.write(root, { ".gitignore": "child/\n" }));
  return world.commitAll(world.write(join(root, "child"), sourceOf("alpha")));
}

test("B1: an index of ignored repositories is empty, and codegraph's remedy works", async (world) => {
  const root = world.mkdir("parent");
  ignoredChild(world, root);
  const pi = await world.pi(root);
  const [remedy] = (await pi.command("init", /codegraph says/)).match(/\{ "includeIgnored".*/);
  await assertNotReady(pi, "index empty", "is empty", OWN_TOOLS);
  assert.equal((await pi.confirm("init", false)).outcome, "The index was left as it is.");
  world.write(root, { "codegraph.json": remedy });
  await pi.confirm("init", true, /^Indexed/);
  await assertReady(pi);
});

test("B1: an index of a language that codegraph lacks is empty, until there is code that it reads", async (world) => {
  const root = world.write(world.mkdir("alpha"), { "Main.hs": "main = pure ()\n" });
  const pi = await world.pi(root);
  assert.match(await pi.command("init", /codegraph says/), /none in a language CodeGraph indexes: \.hs/);
  await assertNotReady(pi, "index empty", "is empty");
  world.write(root, sourceOf("alpha"));
  assert.match(await pi.command("status"), /^CodeGraph: 2 files to sync/);
  assert.match((await pi.ask("alphaCart total")).text, /^\*\*Exploration.*hello from alpha/s);
});

for (const [damage, spoil] of Object.entries({
  "overwritten after its first 8 KB": (bytes) => bytes.fill(0x5a, 8192),
  "cut short": (bytes) => bytes.subarray(0, 20_000),
})) {
  test(`B2: a database that is ${damage} is damaged, and init rebuilds it after asking`, async (world) => {
    const root = await world.project("alpha");
    fs.writeFileSync(databaseOf(root), spoil(fs.readFileSync(databaseOf(root))));
    const pi = await world.pi(root);
    await assertNotReady(pi, "index damaged", "is damaged. /codegraph init");
    assert.match((await pi.confirm("init", true, /^Indexed/)).message, /is damaged/);
    await assertReady(pi);
  });
}

test(
  "B2: damage that only a question meets costs that call, and is the state from then on",
  EVERYWHERE,
  async (world) => {
    const root = await world.project("alpha");
    const pages =
      "for (const { rootpage } of db.prepare(`SELECT rootpage FROM sqlite_master WHERE tbl_name = 'edges'`).all())";
    const listing = world.sql(root, "", `${pages} console.log(String(rootpage))`);
    await listing.ended();
    const bytes = fs.readFileSync(databaseOf(root));
    for (const page of listing.stdout.match(/\d+/g)) bytes.fill(0x5a, (page - 1) * 4096, page * 4096);
    fs.writeFileSync(databaseOf(root), bytes);
    const pi = await world.pi(root);
    const { isError, text } = await pi.ask("alphaCart total");
    assert.ok(isError && text.includes("is damaged"), text);
    await assertNotReady(pi, "index damaged", "is damaged");
    await pi.confirm("init", true, /^Indexed/);
    await assertReady(pi);
  },
);

test("B3: a database with no tables is no index", async (world) => {
  const root = await world.project("outer/alpha");
  const outer = join(world.mkdir("outer/.codegraph"), "..");
  await world.sql(outer, "CREATE TABLE gone (a); DROP TABLE gone").ended();
  const pi = await world.pi(outer);
  assert.equal((await pi.ask("alphaCart")).details.root, root);
  await pi.command("init", /^Indexed/);
});

test("B4, B5: an ignored repository is not covered, init indexes it, and the parent then offers it", async (world) => {
  const parent = await world.project("beta");
  const child = ignoredChild(world, parent);
  const pi = await world.pi(join(child, "src"));
  await assertNotReady(pi, "folder not covered", "does not cover", OWN_TOOLS);
  const above = await world.pi(parent);
  assert.match((await above.ask("alphaCart", { projectPath: "child" })).text, /does not cover/);

  assert.ok((await pi.command("init", /^Indexed/)).startsWith(`Indexed ${child}.`));
  await assertReady(pi);
  const { guidance, results } = await above.prompt(
    explore("Cart total"),
    explore("Cart total", { projectPath: "child" }),
  );
  assert.match(guidance, /indexes of their own, for projectPath: child\.$/);
  assert.deepEqual(
    results.map(({ details }) => details.root),
    [parent, child],
  );
});

test("a folder of the project that holds no code yet is covered", async (world) => {
  await world.project("alpha");
  await assertReady(await world.pi(world.mkdir("alpha/docs/new")));
});

for (const [what, mount, cause] of [
  ["read-only project", "mount --bind . .; mount -o remount,ro,bind $PWD", "file system is read-only"],
  [
    "full disk",
    "cp -r . ../copy; mount -t tmpfs -o size=1m full .; cp -r ../copy/. $PWD; cat /dev/zero > $PWD/fill 2> /dev/null || true",
    "disk is full",
  ],
]) {
  test(`B6: a ${what} starts no server, and the cause is told`, CONTAINERS, async (world) => {
    const starts = countStarts(world);
    const root = await world.project("alpha");
    const runtime = [...afterMounting(`${mount}; cd $PWD`), NODE, PI.script];
    await assertNotReady(await world.pi(root, { runtime }), "index unwritable", cause);
    const elsewhere = await world.project("beta");
    runtime.splice(
      0,
      Infinity,
      ...afterMounting(`cd ${root}; rm -rf ../copy; ${mount}; cd ${elsewhere}`),
      NODE,
      PI.script,
    );
    const { isError, text } = await (await world.pi(elsewhere, { runtime })).ask("alphaCart", { projectPath: root });
    assert.ok(isError && text.includes(cause), text);
    assert.ok(!starts().includes(root));
  });
}

// This machine is no WSL, but codegraph goes by the variable and the path, and so do we.
test("B7: on a Windows drive under WSL the index is .codegraph-wsl, and we sync it", CONTAINERS, async (world) => {
  const root = world.write(world.mkdir("alpha"), sourceOf("alpha"));
  const mount = `mount -t tmpfs drives /mnt; mkdir /mnt/c; mount --bind ${root} /mnt/c; cd /mnt/c`;
  const pi = await world.pi(root, {
    runtime: [...afterMounting(mount), NODE, PI.script],
    env: { WSL_DISTRO_NAME: "Debian" },
  });
  await pi.command("init", /^Indexed/);
  assert.deepEqual(fs.readdirSync(root).sort(), [".codegraph-wsl", "src"]);
  await assertReady(pi);
  assertFresh(await pi.prompt(write("src/a.ts", code("newOne")), explore("newOne")), "newOne");
});

test("B8: an index from a much older codegraph gives one notice", async (world) => {
  world.version = "0.9.9";
  const root = await world.project("alpha");
  world.version = CODEGRAPH.version;
  const { pi } = await warmPi(world, { root });
  await pi.send("new_session");
  await assertReady(pi);
  assert.equal(pi.notices.length, 1);
  assert.match(pi.notices[0], /^An older codegraph built the index .*`codegraph index`/);
});

for (const version of ["0.9.9", "1.1.0", "1.4.1", "1.6.0"]) {
  test(`the index of codegraph ${version} is compared with the disk`, { version }, async (world) => {
    const { pi } = await warmPi(world, { env: { CODEGRAPH_NO_WATCH: "1" } });
    assertFresh(await pi.prompt(write("lib/a.ts", code("newOne")), explore("newOne")), "newOne");
    assert.match(firstLine(await pi.ask("newOnce")), /No symbol .* newOnce \(nearest: newOne\)/);
    assert.deepEqual(pi.notices, []);
  });
}

for (const [what, sql] of Object.entries({
  "an unknown schema": "ALTER TABLE files RENAME COLUMN indexed_at TO seen_at",
  "a view in place of a table": "ALTER TABLE files RENAME TO real_files; CREATE VIEW files AS SELECT * FROM real_files",
})) {
  test(`with ${what}, explore goes on and says that it is not checked`, async (world) => {
    const root = await world.project("alpha");
    await world.sql(root, sql).ended();
    const pi = await world.pi(root);
    const answer = await pi.ask("alphaCart total");
    assert.match(answer.text, /^\[The index was not compared with the disk \(its tables .*hello from alpha/s);
    assert.equal(answer.details.warning, "not checked");
    assert.match(await pi.command("doctor"), /✗ Index +We cannot read it/);
  });
}

test("a locked database, and paths that leave the project, cost nothing", LINUX, async (world) => {
  const root = await world.project("alpha");
  // Opening it would hang.
  await world.run(["mkfifo", "pipe.ts"]);
  fs.symlinkSync(world.folder, join(root, "link"));
  const rows = ["../pipe.ts", join(world.folder, "pipe.ts"), "link/pipe.ts"].map(
    (path) => `('${path}', '', 'typescript', 0, 0, 0)`,
  );
  const insert = `INSERT INTO files (path, content_hash, language, size, modified_at, indexed_at) VALUES ${rows}`;
  await world
    .sql(root, `${insert}; BEGIN EXCLUSIVE`, "console.log('locked'); setInterval(() => db, 1e6)")
    .prints(/locked/);
  assert.match(await (await world.pi(root)).command("status"), /Index +5 files.*behind on 2 files/);
});

test("a database that is replaced and cut short all the time never takes its reader down", async (world, t) => {
  const root = await world.project("alpha");
  await world
    .sql(root, "UPDATE nodes SET docstring = hex(randomblob(9999))", "process.kill(process.pid, 'SIGKILL')")
    .ended();
  const vandal = `const files = ["", "-wal", "-shm"].map((end) => process.argv[1] + end).map((f) => [f, fs.readFileSync(f)]);
    console.log("ready");
    for (let turn = 0; ; turn++) {
      for (const [file, bytes] of files) fs.writeFileSync(file, bytes.subarray(0, turn % 2 ? Infinity : (turn * 4096) % bytes.length));
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, turn % 4);
    }`;
  await world.start([NODE, "-e", vandal, databaseOf(root)]).prints(/ready/);
  const addon = createRequire(import.meta.url)(join(BUILT, "addon.node"));
  const session = new addon.Session({ agentDir: world.agentDir, tether: TETHER, env: world.env }, () => {});
  t.after(() => session.close(true));
  const footers = new Set();
  for (let look = 0; look < 1000 || footers.size < 2; look++) {
    await session.refresh(root, [], "command");
    footers.add(session.footer());
  }
  assert.ok(!addon.takeNotices().some(({ text }) => text.includes("bug")));
});

test(
  "nothing that we hold blocks codegraph index or uninit, and a deleted database is let go",
  LINUX,
  async (world) => {
    const { pi, root } = await warmPi(world);
    const held = () =>
      fs.readdirSync(`/proc/${pi.pid}/fd`).map((fd) => {
        try {
          return fs.readlinkSync(`/proc/${pi.pid}/fd/${fd}`);
        } catch {
          return "closed meanwhile";
        }
      });
    assert.doesNotMatch(fs.readFileSync(`/proc/${pi.pid}/maps`, "utf8"), /codegraph\.db/);
    assert.equal(held().filter((file) => file.includes("codegraph.db")).length, 1);
    await world.attached();
    await world.codegraph(root, "index");
    await assertReady(pi);
    await world.codegraph(root, "uninit", "--force");
    assert.deepEqual((await pi.prompt()).tools, []);
    assert.doesNotMatch(held().join(), /codegraph\.db/);
  },
);

// Which codegraph runs, and where we must behave as it and its database do.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import * as fs from "node:fs";
import { join } from "node:path";
import { EVERYWHERE, LINUX, NODE } from "./support/commands.mjs";
import { code, holdLock } from "./support/edits.mjs";
import { CODEGRAPH, codegraphScript, PI } from "./support/programs.mjs";
import { test } from "./support/world.mjs";

const databaseOf = (root) => join(root, ".codegraph/codegraph.db");
const empty = (...names) => Object.fromEntries(names.map((name) => [name, ""]));

test("the setting wins over PATH, and PATH over the codegraph that comes along", {
  ...EVERYWHERE,
  version: null,
}, async (world) => {
  const pi = await world.pi(await world.project("alpha"));
  const runs = async (which) => (await which.command("status")).match(/^codegraph +(\S+), at .* \((.*)\)$/m).slice(1);
  assert.match((await pi.ask("alphaCart total")).text, /hello from alpha/);
  assert.deepEqual(await runs(pi), [CODEGRAPH.version, "installed with this package"]);
  world.install(codegraphScript());
  assert.deepEqual(await runs(pi), [CODEGRAPH.version, "found on PATH"]);
  world.write(world.folder, { "other.mjs": 'console.log("1.2.3")' });
  world.settings({ command: NODE, args: [join(world.folder, "other.mjs")] });
  await pi.send("new_session");
  assert.deepEqual(await runs(pi), ["1.2.3", 'from the "command" setting']);
});

test("with no codegraph on PATH, a command that we advise runs as it is written", { version: null }, async (world) => {
  const root = await world.project("alpha");
  await world.sql(root, "UPDATE project_metadata SET value = '1.1.0' WHERE key = 'indexed_with_version'").ended();
  const pi = await world.pi(root);
  const [, advised] = (await pi.command("doctor")).match(/An older codegraph .*`(.*)` in a shell/);
  await pi.quit();
  await world.family.gone();
  assert.equal((await world.run(["sh", "-c", advised], { cwd: root })).code, 0);
  assert.match(await (await world.pi(root)).command("doctor"), /all checks passed/);
});

/** That of `added`, status expects exactly the files that codegraph then takes, which are `taken` in number. */
async function assertAgreement(world, root, added, taken) {
  const pi = await world.pi(world.write(root, added));
  assert.match(await pi.command("status"), new RegExp(`Index +2 files.*behind on ${taken} files?;`));
  await world.codegraph(root, "sync");
  assert.match(await pi.command("status"), new RegExp(`Index +${2 + taken} files.*up to date`));
  return pi;
}

test("a folder that codegraph skips for its case is not waited for, and our own tools still read it", async (world) => {
  const root = world.commitAll(await world.project("alpha"));
  const pi = await assertAgreement(
    world,
    root,
    {
      ".gitignore": "Debug/\n",
      "codegraph.json": '{ "exclude": ["Legacy/"] }',
      "inner/.gitignore": "Kept/\n",
      "internal/pods/a.ts": 'import { round } from "../../src/round";\nround(1);\n',
      ...empty("Vendor/a.ts", "Build/a.ts", "src/debug/a.ts", "legacy/a.ts", "inner/kept/a.ts"),
    },
    1,
  );
  assert.match(await pi.command("uses round"), /^internal\/pods\/a\.ts:2: round\(1\)/m);
});

test("the .gitignore of a repository above the project counts, unless it ignores the whole project", async (world) => {
  const added = empty("made/a.ts", "src/a.gen.ts", "src/kept.gen.ts", "top.ts", "src/top.ts");
  const [inside, ignored] = [await world.project("outer/apps/alpha"), await world.project("outer/scratch/alpha")];
  world.commitAll(
    world.write(join(world.folder, "outer"), {
      ".gitignore": "made/\n*.gen.ts\nscratch/\n",
      "apps/.gitignore": "/alpha/top.ts\n!kept.gen.ts\n",
    }),
  );
  await assertAgreement(world, inside, added, 2);
  await assertAgreement(world, ignored, added, 5);
});

for (const lock of ["codegraph.lock", "rebuild.pid"]) {
  test(`a database that does not hold together is not called damaged while a writer has ${lock}`, async (world) => {
    const root = await world.project("alpha");
    holdLock(world, root);
    fs.renameSync(join(root, ".codegraph/codegraph.lock"), join(root, ".codegraph", lock));
    // As in a build, the first page counts pages that are not written yet.
    fs.truncateSync(databaseOf(root), 8192);
    const pi = await world.pi(root);
    assert.doesNotMatch([await pi.command("status"), ...pi.notices, ...pi.footers].join(), /damaged/);
    fs.rmSync(join(root, ".codegraph", lock));
    assert.match(await pi.command("status"), /is damaged/);
  });
}

test("an index is never called damaged while codegraph builds it again", async (world) => {
  const many = Array.from({ length: 400 }, (_, at) => [`src/f${at}.ts`, code(`f${at}`).repeat(20)]);
  const root = await world.project("alpha", Object.fromEntries(many));
  const pi = await world.pi(root);
  let isBuilding = true;
  const building = world.codegraph(root, "index").finally(() => (isBuilding = false));
  while (isBuilding) await pi.command("help", /List these/);
  await building;
  assert.doesNotMatch([...pi.notices, ...pi.footers].join(), /damaged/);
  assert.match(await pi.command("status", /^CodeGraph/), /400 files.*up to date/);
});

test("another extension that has the database open keeps its lock on it", {
  appliesIf: LINUX.appliesIf && PI.version >= "1",
}, async (world) => {
  const root = await world.project("alpha");
  const neighbour = `import { DatabaseSync } from "node:sqlite";
      const database = new DatabaseSync(${JSON.stringify(databaseOf(root))});
      database.exec("SELECT count(*) FROM nodes");
      export default (pi) => pi.on("session_shutdown", () => database.close());`;
  const extensions = [join(world.write(world.folder, { "neighbour.mjs": neighbour }), "neighbour.mjs")];
  const pi = await world.pi(root, { args: ["-e", ...extensions], env: { NODE_NO_WARNINGS: "1" } });
  assert.match(await pi.command("status"), /2 files.*up to date/);
  assert.match(await pi.command("uses round"), /src\/alpha\.ts:7/);
  const lock = new RegExp(`POSIX +\\S+ +READ +${pi.pid} \\S+:${fs.statSync(databaseOf(root)).ino} `);
  assert.match(fs.readFileSync("/proc/locks", "utf8"), lock);
});

test("another extension never loses its lock, whenever it opens the database", {
  appliesIf: LINUX.appliesIf && PI.version >= "1",
}, async (world) => {
  const root = await world.project("alpha");
  const neighbour = `import { readFileSync } from "node:fs";
      import { DatabaseSync } from "node:sqlite";
      const lock = new RegExp("READ +" + process.pid + " \\\\S+:${fs.statSync(databaseOf(root)).ino} ");
      const turn = () => new Promise(setImmediate);
      let [isDone, opened, lost] = [false, 0, 0];
      async function openAgainAndAgain() {
        for (; !isDone; opened++) {
          const database = new DatabaseSync(${JSON.stringify(databaseOf(root))});
          database.exec("SELECT count(*) FROM nodes");
          await turn();
          // The kernel's list can pass over a line while other locks come and go.
          if ([1, 2, 3].every(() => !lock.test(readFileSync("/proc/locks", "utf8")))) lost++;
          database.close();
          await turn();
        }
      }
      export default (pi) => {
        pi.registerCommand("begin", { handler: async () => void openAgainAndAgain() });
        pi.registerCommand("end", { handler: async (_, ctx) => { isDone = true; ctx.ui.notify("lost " + lost + " of " + opened); } });
      };`;
  const extension = join(world.write(world.folder, { "neighbour.mjs": neighbour }), "neighbour.mjs");
  const pi = await world.pi(root, { args: ["-e", extension], env: { NODE_NO_WARNINGS: "1" } });
  await pi.send("prompt", { message: "/begin" });
  for (let read = 0; read < 300; read++) await pi.command(`uses missing${read}`);
  await pi.send("prompt", { message: "/end" });
  assert.match(pi.notices.at(-1), /^lost 0 of \d{2,}/);
});

test("a look at the disk that hangs holds up no prompt for long, and the tools come when it ends", async (world) => {
  const root = await world.project("alpha");
  const first = await world.pi(root);
  await first.ask("alphaCart");
  await first.quit();
  // Reading a pipe hangs as a dead mount does.
  const cache = join(world.agentDir, "cache/pi-codegraph-native");
  const catalog = join(
    cache,
    fs.readdirSync(cache).find((name) => name.endsWith(".json")),
  );
  fs.rmSync(catalog);
  execFileSync("mkfifo", [catalog]);

  const pi = await world.pi(root);
  assert.deepEqual((await pi.prompt()).tools, []);
  assert.match(await pi.command("status"), /not ready: The project's folder is slow to read/);
  const writer = fs.openSync(catalog, "w");
  fs.rmSync(catalog);
  fs.closeSync(writer);
  await pi.event(({ statusText }) => statusText === "codegraph: ready");
  assert.match((await pi.ask("alphaCart total")).text, /hello from alpha/);
});

test("doctor names a cache that cannot be written", async (world) => {
  world.write(world.agentDir, { "cache/pi-codegraph-native/answers": "a file in the way" });
  const pi = await world.pi(await world.project("alpha"));
  assert.match(await pi.command("doctor"), /1 check failed.*✗ Cache +cannot write in .*answers: /s);
});

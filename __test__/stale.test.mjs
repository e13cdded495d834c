// Changes that codegraph's watcher misses, or that it has not seen yet. None may go missing in silence.
import assert from "node:assert/strict";
import { readFileSync, statSync, utimesSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { assertFresh, code, holdLock, keepRunning, warmPi } from "./support/edits.mjs";
import { bash, edit, explore, write } from "./support/model.mjs";
import { firstLine } from "./support/pi.mjs";
import { CODEGRAPH_NODE, FIXTURES, PI, ROOT } from "./support/programs.mjs";
import { sourceOf, test } from "./support/world.mjs";

const writeByBash = (path, name) => bash(`mkdir -p ${dirname(path)}; echo '${code(name)}' > ${path}`);
const ourAnswer = ({ results }) => results.find(({ toolName }) => toolName === "codegraph_explore");
const numbered = (count, make) => Object.fromEntries(Array.from({ length: count }, (_, at) => make(at)));

test("A1: a folder whose watch died in a rebase", async (world) => {
  const root = world.commitAll(await world.project("alpha"));
  world.git(root, "branch", "feat");
  world.commitAll(world.write(root, { "src/later.ts": code("laterOne") }));
  world.git(root, "checkout", "feat");
  world.commitAll(world.write(root, { "src/feat/a.ts": code("featOne") }));
  const { pi } = await warmPi(world, { root });
  assertFresh(await pi.prompt(bash("git rebase main"), explore("laterOne")), "laterOne");
  assertFresh(await pi.prompt(write("src/feat/b.ts", code("featTwo")), explore("featTwo")), "featTwo");
});

test("A2: a question waits for the write, the edit and the command of its own message", async (world) => {
  const { pi } = await warmPi(world);
  for (const [name, change] of Object.entries({
    written: write("src/new/a.ts", code("written")),
    edited: edit("src/round.ts", "export function round", `${code("edited")}export function round`),
    echoed: bash(`sleep 1; ${writeByBash("src/other/a.ts", "echoed").args.command}`),
  })) {
    assertFresh(ourAnswer(await pi.prompt([explore(name), change])), name);
  }
});

test("A2: a command that outlasts half of the deadline is named", async (world) => {
  world.settings({ callTimeoutSeconds: 10 });
  const { pi, root } = await warmPi(world);
  const run = pi.prompt([bash("until [ -e done ]; do sleep 0.1; done"), explore("alphaCart")]);
  await pi.event(({ type }) => type === "tool_execution_end", pi.events.length);
  world.write(root, { done: "" });
  assert.match(firstLine(ourAnswer(await run)), /^\[What bash writes may be missing/);
});

test("a tool that calls ours is not waited for", { appliesIf: PI.version >= "1" }, async (world) => {
  const { pi } = await warmPi(world, { extensions: [ROOT, join(FIXTURES, "nested.ts")] });
  assert.match((await pi.prompt({ name: "ask_for_me", args: {} })).text, /^\*\*Exploration.*hello from alpha/s);
});

test("A3: a new folder, beside a program that makes and removes an ignored file", async (world) => {
  const root = world.commitAll(world.write(await world.project("alpha"), { ".gitignore": "db.sqlite3*\n" }));
  const { pi } = await warmPi(world, { root });
  const flicker = "const f = 'db.sqlite3-journal'; fs.existsSync(f) ? fs.rmSync(f) : fs.writeFileSync(f, '')";
  await keepRunning(world, root, 250, flicker);
  for (const name of ["firstOne", "secondOne"]) {
    assertFresh(await pi.prompt(write(`${name}/a.ts`, code(name)), explore(name)), name);
  }
});

test("A4: a folder that is made or moved among 12,000 files", async (world) => {
  const many = numbered(12_000, (at) => [`config/${at % 300}/${at}.yml`, ""]);
  const { pi } = await warmPi(world, { root: await world.project("alpha", { ...sourceOf("alpha"), ...many }) });
  assertFresh(await pi.prompt(writeByBash("config/299/new/a.ts", "deepOne"), explore("deepOne")), "deepOne");
  const moved = await pi.prompt(bash("mv config/299/new config/0/moved"), explore("deepOne"));
  assertFresh(moved, "deepOne");
  assert.match(moved.text, /`config\/0\/moved\/a\.ts`/);
});

test("A5: folders that codegraph indexes against their looks are waited for, and those that it skips are not", async (world) => {
  const root = world.write(await world.project("alpha"), {
    ".gitignore": "!vendor/\ngenerated/\nscratch/\n",
    "codegraph.json": JSON.stringify({ include: ["generated/api/"], exclude: ["legacy/"] }),
  });
  const { pi } = await warmPi(world, { root: world.commitAll(root) });
  for (const [at, folder] of [".pi/extensions/x", "src/main/java/com/x/build", "vendor/x"].entries()) {
    assertFresh(await pi.prompt(writeByBash(`${folder}/a.ts`, `taken${at}`), explore(`taken${at}`)), `taken${at}`);
  }
  const ignored = await pi.prompt(writeByBash("generated/api/v1/a.ts", "included"), explore("included"));
  assert.match(ignored.text, /^\[Not shown, as ignored by git or secret: generated\/api\/v1\/a\.ts\.\]/);
  const skipped = ["out", "legacy", "scratch", "generated/other"].map((folder) =>
    writeByBash(`${folder}/a.ts`, "skipped"),
  );
  const { waits, details } = await pi.prompt(skipped, explore("alphaCart"));
  assert.deepEqual([waits, details.warning], [[], undefined]);
});

test("we expect of codegraph exactly the files that it takes", async (world) => {
  const upstream = join(CODEGRAPH_NODE, "../lib/dist/extraction");
  const extensions = Object.keys(createRequire(import.meta.url)(join(upstream, "grammars.js")).EXTENSION_MAP);
  const [skipList] = readFileSync(join(upstream, "index.js"), "utf8").match(
    /DEFAULT_IGNORE_DIRS = new Set\(\[.*?\]\)/s,
  );
  const folders = [...skipList.replace(/\/\/.*/g, "").matchAll(/'(.+?)'/g)].map(([, name]) => name);
  assert.ok(extensions.length > 50 && folders.length > 50);
  const root = world.commitAll(await world.project("alpha"));
  world.git(world.mkdir("alpha/embedded"), "init");
  world.git(root, "worktree", "add", "tree");
  world.write(world.home, { ".config/git/ignore": ".idea\n" });
  const names = [
    ...[...extensions, ".md", ".json", ".own"].map((extension) => `kinds/a${extension}`),
    ...[...folders, "a.egg-info", "bazel-x", "res/layout-x", ".idea", "embedded", "embedded/hidden"].map(
      (name) => `${name}/a.ts`,
    ),
    ...["conf/routes", "templates/a.json", "nested/kept.gen.ts", "nested/lost.gen.ts", "private.ts"],
  ];
  world.write(root, {
    ...Object.fromEntries(names.map((name) => [name, ""])),
    "nested/.gitignore": "*.gen.ts\n!kept.gen.ts\n",
    "embedded/.gitignore": "hidden\n",
    ".git/info/exclude": "private.ts\n",
    "codegraph.json": JSON.stringify({ extensions: { ".own": "typescript" } }),
  });
  const pi = await world.pi(root);
  const expected = Number((await pi.command("status")).match(/behind on (\d+) files/)[1]);
  await world.codegraph(root, "sync");
  assert.match(await pi.command("status"), new RegExp(`Index +${expected + 2} files.*up to date`));
});

test("a new file that codegraph turns out not to index is waited for once, and is no lag", async (world) => {
  const root = world.commitAll(await world.project("alpha"));
  // A rule that we do not read: the repository's own configuration names it.
  world.git(root, "config", "core.excludesFile", join(world.write(world.folder, { excludes: "*.gen.ts" }), "excludes"));
  const { pi } = await warmPi(world, { root });
  const seen = [];
  for (const name of ["firstOne", "secondOne"]) {
    const { waits, details } = await pi.prompt(write("src/a.gen.ts", code(name)), explore("alphaCart"));
    seen.push([waits.length, details.warning]);
  }
  assert.deepEqual(seen, [
    [1, undefined],
    [0, undefined],
  ]);
});

test("A6: with no watcher, an edit, a new file and a deletion", async (world) => {
  const { pi } = await warmPi(world, { env: { CODEGRAPH_NO_WATCH: "1" } });
  assertFresh(await pi.prompt(write("src/round.ts", code("edited")), explore("edited")), "edited");
  assertFresh(await pi.prompt(write("lib/a.ts", code("added")), explore("added")), "added");
  assert.doesNotMatch((await pi.prompt(bash("rm src/alpha.ts"), explore("alphaCart"))).text, /alpha\.ts/);
});

test("A9: an edit that keeps the size and the time is named, and is waited for once", async (world) => {
  const root = world.write(world.mkdir("alpha"), { ...sourceOf("alpha"), "src/kept.ts": code("oldName") });
  const file = join(root, "src/kept.ts");
  utimesSync(file, 1e9, 1e9);
  await world.codegraph(root, "init");
  const { size } = statSync(file);
  utimesSync(join(world.write(root, { "src/kept.ts": code("newName") }), "src/kept.ts"), 1e9, 1e9);
  assert.equal(statSync(file).size, size);
  const pi = await world.pi(root);
  const answers = [await pi.ask("newName"), await pi.ask("newName")];
  for (const answer of answers) assert.match(firstLine(answer), /behind on 1 file\..*src\/kept\.ts/);
  assert.deepEqual(answers[1].waits, []);
});

test("C2: after a switch of branch, the count and this answer's stale files, but no deleted file to read", async (world) => {
  const old = numbered(250, (at) => [`.github/${at}.yml`, ""]);
  const root = world.commitAll(await world.project("alpha", { ...sourceOf("alpha"), ...old }));
  world.git(root, "checkout", "-b", "other");
  world.git(root, "rm", "-r", ".github", "src/round.ts");
  const added = numbered(248, (at) => [`lib/${at}.yml`, "a: 1"]);
  world.commitAll(world.write(root, { ...added, "src/alpha.ts": `// Changed.\n${sourceOf("alpha")["src/alpha.ts"]}` }));
  world.git(root, "checkout", "main");
  const { pi } = await warmPi(world, { root, env: { CODEGRAPH_WATCH_DEBOUNCE_MS: "2000" } });
  const release = holdLock(world, root);
  const answer = await pi.prompt(bash("git checkout other"), explore("alphaCart round"));
  assert.match(
    firstLine(answer),
    /^\[The index is behind on 500 files\. In this answer but changed since, so read directly: src\/alpha\.ts\. /,
  );
  assert.doesNotMatch(firstLine(answer), /\.github|read directly[^:]*:[^:]*round\.ts/);
  assert.doesNotMatch(answer.text, /rest of this response is fresh|do not Read a file/);
  assert.equal(pi.footers.at(-1), "codegraph: syncing 500 files");
  assert.match(await pi.command("status"), /^CodeGraph: syncing 500 files\./);

  release();
  assert.equal((await pi.ask("alphaCart")).details.warning, undefined);
});

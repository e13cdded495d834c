// Which changes a step's note is about, and when it comes.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { appendFileSync, readFileSync, symlinkSync, truncateSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { afterMounting, CONTAINERS, NODE } from "./support/commands.mjs";
import { bash, edit, read, write } from "./support/model.mjs";
import { inBrief } from "./support/notes.mjs";
import { FIXTURES, PI, programOnPath, ROOT } from "./support/programs.mjs";
import { lines } from "./support/samples.mjs";
import { NEEDS_TMUX, Terminal } from "./support/terminal.mjs";
import { test } from "./support/world.mjs";

const user = (call) => lines('import * as csv from "./csv";', `export const row = csv.${call};`);
const TABLE = {
  "csv.ts": lines("export function parse(line: string) {", '  return line.split(",");', "}"),
  "head.ts": user('parse("a")'),
  "foot.ts": user('parse("z")'),
  "csv.test.ts": lines('import { row } from "./head";', 'it("has a row", () => row);'),
};
const rename = (file) => edit(file, "parse", "split");
const sed = (...files) => files.map((file) => `sed s/parse/split/ ${file} > new && mv new ${file}`).join(" && ");
const BOTH = "parse was renamed to split. Not yet edited: foot.ts:2; head.ts:2.";
const MENDED = "All listed places are mended.";
const CURRENT_PI = { appliesIf: PI.version >= "1" };
const WITH_REWRITER = { extensions: [ROOT, join(FIXTURES, "rewriter.ts")] };

const notesOf = async (pi, ...steps) => (await pi.prompt(...steps)).notes.map(inBrief);
const leftovers = (pi) => pi.notices.filter((notice) => notice.includes("still broken"));
async function table(world, options) {
  const root = await world.project("app", TABLE);
  return { root, pi: await world.pi(root, options) };
}

test("a script's change gets its note with the lines' texts, with no git, no process and no request", async (world) => {
  const { pi } = await table(world);
  const { note, requests } = await pi.prompt(bash(sed("csv.ts")));
  assert.deepEqual(note.split("\n"), [
    "[codegraph: parse was renamed to split. Not yet edited:",
    'foot.ts:2: export const row = csv.parse("z");',
    'head.ts:2: export const row = csv.parse("a");]',
  ]);
  assert.deepEqual([requests.length, world.others()], [2, []]);
});

test("a step's tools are judged together, and its note comes once", async (world) => {
  const { pi } = await table(world);
  const { notes, requests } = await pi.prompt([rename("csv.ts"), bash(sed("head.ts")), read("foot.ts")]);
  assert.deepEqual(notes.map(inBrief), ["parse was renamed to split. Not yet edited: foot.ts:2."]);
  assert.equal(JSON.stringify(requests.at(-1).body).split("[codegraph: ").length, 2);
});

test("another extension's tool counts, and a blocked call does not keep the note away", async (world) => {
  const { pi } = await table(world, WITH_REWRITER);
  const text = TABLE["csv.ts"].replace("parse", "split");
  const step = [{ name: "overwrite", args: { file: "csv.ts", text } }, bash("forbidden")];
  assert.deepEqual(await notesOf(pi, step), [BOTH]);
});

test("an edit that another tool makes counts", CURRENT_PI, async (world) => {
  const { pi } = await table(world, WITH_REWRITER);
  assert.deepEqual(await notesOf(pi, { ...rename("csv.ts"), name: "edit_for_me" }), [BOTH]);
});

test("a break is told once, and the person hears of it when the run ends", async (world) => {
  const { pi } = await table(world);
  const unrelated = write("other.ts", "export const other = 1;\n");
  const shift = edit("foot.ts", "import", "// The last row.\nimport");
  assert.deepEqual(await notesOf(pi, rename("csv.ts"), unrelated, shift, rename("head.ts")), [BOTH, "", "", ""]);
  assert.deepEqual(leftovers(pi), ["codegraph: 1 place still broken, in foot.ts:3. parse was renamed to split."]);
  assert.equal((await pi.prompt()).requests.length, 1);
  assert.deepEqual(await notesOf(pi, rename("foot.ts")), [`${MENDED}\nLikely tests: csv.test.ts`]);
  assert.equal(leftovers(pi).length, 1);
});

test("the line at a run's end allows for what the person has mended during it", async (world) => {
  const { pi, root } = await table(world);
  const meanwhile = () => world.write(root, { "head.ts": user('split("a")') }) && bash("true");
  assert.deepEqual(await notesOf(pi, rename("csv.ts"), meanwhile), [BOTH, ""]);
  assert.deepEqual(leftovers(pi), ["codegraph: 1 place still broken, in foot.ts:2. parse was renamed to split."]);
});

test("a new use of a lost name is news, and undoing the change ends the break", async (world) => {
  const { pi } = await table(world);
  const steps = [rename("csv.ts"), write("body.ts", user('parse("b")')), edit("csv.ts", "split(line", "parse(line")];
  assert.deepEqual(await notesOf(pi, ...steps), [BOTH, BOTH.replace(/foot.*2/, "body.ts:2"), MENDED]);
  assert.deepEqual(leftovers(pi), []);
});

test("a picture that a script imports is missed when it goes, and no longer once it is back", async (world) => {
  const pi = await world.pi(await world.project("app", { "logo.svg": "<svg/>", "head.ts": 'import "./logo.svg";\n' }));
  assert.match((await pi.prompt(bash("mv logo.svg mark.svg"))).note, /logo\.svg is gone.*head\.ts:1/s);
  assert.equal(leftovers(pi).length, 1);
  await pi.prompt(bash("mv mark.svg logo.svg"), write("other.ts", "export const other = 1;\n"));
  assert.equal(leftovers(pi).length, 1);
});

test("a file's earlier text is what it held before the step, and the person's changes get no note", async (world) => {
  const { pi, root } = await table(world);
  world.commitAll(root);
  await pi.prompt(bash("true"));
  world.write(root, { "csv.ts": TABLE["csv.ts"].replace("parse", "cut"), "head.ts": user('cut("a")') });
  assert.deepEqual(await notesOf(pi, bash("true")), [""]);
  assert.deepEqual(await notesOf(pi, edit("csv.ts", "cut", "slice")), [
    "cut was renamed to slice. Not yet edited: head.ts:2.",
  ]);
  world.write(root, { "head.ts": user('slice("a")') });
  await pi.prompt(write("other.ts", "export const other = 1;\n"));
  assert.equal(leftovers(pi).length, 1);
});

test("a stash and a pop beside the edits do not confuse the note", async (world) => {
  const { pi, root } = await table(world);
  world.write(world.commitAll(root), { "head.ts": `${TABLE["head.ts"]}// Not committed.\n` });
  const run = bash("until grep -q 'function split' csv.ts; do sleep 0.05; done; git stash -q && git stash pop -q");
  assert.deepEqual(await notesOf(pi, [rename("csv.ts"), run]), [BOTH]);
  assert.deepEqual(await notesOf(pi, bash("git stash -q && git stash pop -q")), [""]);
});

test("a checkout, a pull or a stash that leaves the code consistent gets no note", async (world) => {
  const { pi, root } = await table(world);
  const everywhere = (from, to) =>
    Object.fromEntries(Object.entries(TABLE).map(([path, text]) => [path, text.replace(from, to)]));
  world.git(world.commitAll(root), "checkout", "-b", "next");
  world.commitAll(world.write(root, { ...everywhere("parse", "cut"), "loose.js": "thing.parse();\n" }));
  const git = (words) => bash(`git ${words}`);
  assert.deepEqual(await notesOf(pi, git("checkout main"), git("pull --ff-only . next")), ["", ""]);
  world.write(root, everywhere("parse", "slice"));
  assert.deepEqual(await notesOf(pi, git("stash"), git("stash pop")), ["", ""]);
  assert.deepEqual(await notesOf(pi, git("checkout csv.ts")), [BOTH.replace("parse", "slice").replace("split", "cut")]);
});

test("what the model changes and commits in one step is still its own", async (world) => {
  const { pi, root } = await table(world);
  world.commitAll(root);
  assert.deepEqual(await notesOf(pi, bash(`${sed("csv.ts")} && git commit -qam Rename`)), [BOTH]);
});

const hasReftable = () => /--(\[no-\])?ref-format/.test(spawnSync("git", ["init", "-h"], { encoding: "utf8" }).stdout);

test("with reftable too, a step that commits keeps its note", {
  appliesIf: hasReftable(),
}, async (world) => {
  symlinkSync(programOnPath("git"), join(world.bin, "git"));
  const { pi, root } = await table(world);
  world.git(root, "init", "--ref-format=reftable");
  world.commitAll(root);
  assert.deepEqual(await notesOf(pi, bash(`${sed("csv.ts")} && git commit -qam Rename`)), [BOTH]);
});

test(
  "with the cache's disk full an edit gets its note, and a script does again once there is room",
  CONTAINERS,
  async (world) => {
    const cache = world.mkdir("home/agent/cache");
    const mount = `mount -t tmpfs -o size=64k small ${cache}; head -c 65536 /dev/zero > ${cache}/filler`;
    const { pi } = await table(world, { runtime: [...afterMounting(mount), NODE, PI.script] });
    assert.deepEqual(await notesOf(pi, rename("csv.ts")), [BOTH]);
    await pi.prompt(bash(`rm ${cache}/filler`));
    assert.match((await pi.prompt(bash("echo > head.ts"))).note, /row was removed/);
  },
);

test("a formatter gets no note", async (world) => {
  const { pi } = await table(world);
  const biome = join(ROOT, "node_modules/@biomejs/biome/bin/biome");
  const style = "--javascript-formatter-quote-style=single --semicolons=as-needed --line-width=24 --line-ending=crlf";
  const { notes, text } = await pi.prompt(bash(`node '${biome}' format --write ${style} *.ts`));
  assert.match(text, /Fixed 4 files/);
  assert.deepEqual(notes, [""]);
});

test("a file too large to compare is said to be unchecked", async (world) => {
  const { pi, root } = await table(world);
  appendFileSync(join(root, "csv.ts"), "// Generated.\n".repeat(200_000));
  assert.deepEqual(await notesOf(pi, rename("csv.ts")), [
    "Too large or too deeply nested to parse, so not fully checked: csv.ts.",
  ]);
});

test("in a worktree, the note is about the worktree's own files", async (world) => {
  const root = world.commitAll(await world.project("app", TABLE));
  world.git(root, "worktree", "add", "trees/next");
  const pi = await world.pi(world.write(join(root, "trees/next"), { "foot.ts": "" }));
  assert.deepEqual(await notesOf(pi, bash(sed("csv.ts"))), [BOTH.replace("foot.ts:2; ", "")]);
});

test("an edit in another indexed project gets its note, also by a file URL", async (world) => {
  const other = await world.project("other app", TABLE);
  const pi = await world.pi(await world.project("alpha"));
  const file = join(other, "csv.ts");
  // An older pi's `edit` takes no URL.
  const [note] = await notesOf(pi, rename(CURRENT_PI.appliesIf ? pathToFileURL(file).href : file));
  assert.equal(note.replaceAll(`${other}/`, ""), BOTH);
});

test("a database with a very large log does not silence the notes", async (world) => {
  const { pi, root } = await table(world);
  await pi.prompt();
  world.write(root, { ".codegraph/codegraph.db-wal": "" });
  truncateSync(join(root, ".codegraph/codegraph.db-wal"), 300 << 20);
  assert.deepEqual(await notesOf(pi, rename("csv.ts")), [BOTH]);
});

test("an edit by a file URL gets its note", CURRENT_PI, async (world) => {
  const root = await world.project("my app", TABLE);
  const url = pathToFileURL(join(root, "csv.ts")).href;
  assert.deepEqual(await notesOf(await world.pi(root), edit(url, "parse", "split")), [BOTH]);
});

test("after Esc the check goes on, and the model has its note by its next step", CURRENT_PI, async (world) => {
  const { pi, root } = await table(world);
  const stopped = pi.prompt(bash(`${sed("csv.ts")} && echo changed && sleep 600`));
  await pi.event(({ partialResult }) => partialResult?.content[0]?.text.includes("changed"));
  await Promise.all([pi.send("abort"), stopped]);
  assert.match(readFileSync(join(root, "csv.ts"), "utf8"), /function split/);
  const { requests } = await pi.prompt(bash("true"));
  assert.equal(JSON.stringify(requests.at(-1).body).split("parse was renamed to split").length, 2);
});

test("a note is stored in the session, and drawn folded after a reload", {
  ...NEEDS_TMUX,
  ...CURRENT_PI,
}, async (world) => {
  const root = await world.project("app", TABLE);
  const file = join(world.folder, "session.jsonl");
  const terminal = await Terminal.open(world, root, { args: ["--session", file] });
  const folded = /^ codegraph parse was renamed to split: 2 files to edit$/m;
  await terminal.prompt("Go on", bash(sed("csv.ts")), "All done");
  assert.match(await terminal.shows(/2 places still broken/), folded);
  const entries = readFileSync(file, "utf8").trim().split("\n").map(JSON.parse);
  const stored = entries.filter(({ customType }) => customType === "codegraph-note");
  assert.deepEqual(
    stored.map(({ content, details }) => [inBrief(content), details.format]),
    [[BOTH, 1]],
  );
  await terminal.prompt("/reload");
  const screen = await terminal.shows(/Reloaded/);
  assert.match(screen, folded);
  assert.doesNotMatch(screen, /Not yet edited/);
  terminal.press("C-o");
  await terminal.shows(/Not yet edited:\n foot\.ts:2: export const row/);
});

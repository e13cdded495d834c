// When a note speaks, and when it keeps still.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { bash, edit, read, write } from "./support/model.mjs";
import { inBrief } from "./support/notes.mjs";
import { until } from "./support/processes.mjs";
import { programOnPath } from "./support/programs.mjs";
import { lines } from "./support/samples.mjs";
import { test } from "./support/world.mjs";

const user = lines('import { parse } from "./csv";', 'export const row = parse("a");');
const TABLE = {
  "csv.ts": lines("export function parse(line: string) {", '  return line.split(",");', "}"),
  "head.ts": user,
  "foot.ts": user,
  "csv.test.ts": lines('import * as csv from "./csv";', 'it("reads", () => csv.parse("a"));'),
};
const RENAME = edit("csv.ts", "parse", "split");
const LIST = "parse was renamed to split. Not yet edited: csv.test.ts:2; foot.ts:1, :2; head.ts:1, :2.";
const ofImport = (file) => edit(file, "{ parse }", "{ split }");
const ofCall = (file) => edit(file, "parse(", "split(");
const BODY = edit("csv.ts", '","', '";"');

const piIn = (world, files = TABLE) => world.pi(world.commitAll(world.write(world.mkdir("app"), files)));
const notesOf = async (pi, ...steps) => (await pi.prompt(...steps)).notes.map(inBrief);
const leftovers = (pi) => pi.notices.filter((notice) => notice.includes("still broken"));

test("a rename of one edit a step gets one list, silence, and a word when all is mended", async (world) => {
  const steps = [ofImport("head.ts"), ofCall("head.ts"), bash("cat foot.ts"), ofCall("foot.ts"), ofImport("foot.ts")];
  assert.deepEqual(await notesOf(await piIn(world), RENAME, ...steps, ofCall("csv.test.ts")), [
    LIST,
    ...steps.map(() => ""),
    "All listed places are mended.",
  ]);
});

test("what is left is said once, when the model edits something else or runs tests", async (world) => {
  const [other, tests] = [(text) => write("other.ts", text), bash("npm test || true")];
  const steps = [RENAME, other("1;"), ofCall("csv.test.ts"), other("2;"), other("3;"), ofImport("head.ts"), tests];
  assert.deepEqual(await notesOf(await piIn(world), ...steps), [
    LIST,
    "",
    "",
    "Still to edit for parse: foot.ts:1, :2; head.ts:1, :2.",
    "",
    "",
    "Still to edit for parse: foot.ts:1, :2; head.ts:2.",
  ]);
});

test("a break that the person has undone is told again when the model repeats it", async (world) => {
  const root = world.commitAll(world.write(world.mkdir("app"), TABLE));
  const pi = await world.pi(root);
  assert.deepEqual(await notesOf(pi, RENAME), [LIST]);
  world.write(root, TABLE);
  assert.deepEqual(await notesOf(pi, RENAME), [LIST]);
});

test("the files that a long list has only counted are named once the others are mended", async (world) => {
  const users = Array.from({ length: 42 }, (_, number) => [`user${number + 10}.ts`, user]);
  const pi = await piIn(world, { "csv.ts": TABLE["csv.ts"], ...Object.fromEntries(users) });
  const [first, second] = await notesOf(pi, RENAME, bash("sed -i.old s/parse/split/ user[1-4]?.ts && rm *.old"));
  assert.match(first, /; user49\.ts:1, :2 and 2 more files\.$/);
  assert.equal(second, "Still to edit for parse: user50.ts:1, :2; user51.ts:1, :2.");
});

test("a name that is used before its import is told once, and its mending is not", async (world) => {
  const steps = [write("side.ts", 'export const side = parse("b");\n'), edit("side.ts", '"b"', '"c"')];
  const notes = await notesOf(await piIn(world), ...steps, edit("side.ts", "export", `${user.split("\n")[0]}\nexport`));
  assert.deepEqual(notes, ["parse is not imported; it is in csv.ts. At: side.ts:1.", "", ""]);
});

test("five possible places come with their texts, and six are one count", async (world) => {
  for (const count of [5, 6]) {
    const calls = lines("def pay(it):", ...Array.from({ length: count }, (_, at) => `    it.grand_total(${at})`));
    const files = { "cart.py": lines("class Cart:", "    def grand_total(self, tax): ..."), "pay.py": calls };
    const pi = await world.pi(world.commitAll(world.write(world.mkdir(`app${count}`), files)));
    const { note } = await pi.prompt(edit("cart.py", "grand_total", "due"));
    assert.match(
      note,
      count === 5 ? /\nPossibly:\n.*pay\.py:6: it\.grand_total\(4\)\]$/s : /\nPossibly 6 places, in 1 file\.\]$/,
    );
  }
});

test("a function that was spread into an object is possible there, though strings have a method of its name", async (world) => {
  const pi = await piIn(world, {
    "text.ts": "export function trim() {}\n",
    "tools.ts": lines('import * as text from "./text";', "export const tools = { ...text };"),
    "use.ts": lines('import { tools } from "./tools";', "tools.trim();"),
  });
  assert.deepEqual(await notesOf(pi, edit("text.ts", "trim", "strip")), [
    "trim was renamed to strip. Possibly: use.ts:2.",
  ]);
});

test("a file that was emptied is named, as the place of all that is lost", async (world) => {
  const pi = await piIn(world, {
    "tax.py": lines("def levy(): ...", "def duty(): ..."),
    "cart.py": lines("import tax", "tax.levy()", "tax.duty()"),
  });
  await pi.prompt(write("tax.py", ""));
  assert.match(leftovers(pi)[0], /was removed, and 1 other name changed too, all in tax\.py\.$/);
});

test("a split that the barrel has mended is not called broken when the run ends", async (world) => {
  const files = { ...TABLE, "csv.test.ts": "", "index.ts": 'export * from "./csv";\n' };
  for (const name of ["head.ts", "foot.ts"]) files[name] = user.replace("./csv", "./index");
  const pi = await piIn(world, files);
  const split = [write("rows.ts", TABLE["csv.ts"]), write("csv.ts", "export const COMMA = 1;\n")];
  const notes = await notesOf(pi, ...split, edit("index.ts", ";", ';\nexport * from "./rows";'));
  assert.deepEqual([notes[1].includes("head.ts"), notes[2]], [true, "All listed places are mended."]);
  assert.deepEqual(leftovers(pi), []);
});

test("tests are named once, and not while a break stands, on a mere name, or if the model knows them", async (world) => {
  const pi = await piIn(world, { ...TABLE, "lone.ts": "export const lone = () => 1;\n", "lone.test.ts": "it();\n" });
  const [TESTS, undo] = ["Likely tests: csv.test.ts", edit("csv.ts", '";"', '","')];
  assert.deepEqual(await notesOf(pi, edit("lone.ts", "1", "2"), BODY, undo), ["", TESTS, ""]);
  assert.deepEqual(await notesOf(pi, [BODY, bash("npm test || true")]), [""]);
  assert.deepEqual(await notesOf(pi, bash("vitest csv.test.ts || true"), undo), ["", ""]);
  assert.deepEqual((await notesOf(pi, edit("csv.test.ts", "reads", "splits"), BODY)).join(""), "");
  const [broken, mended] = await notesOf(
    pi,
    edit("csv.ts", "line.split", "lines.split"),
    edit("csv.ts", "lines", "line"),
  );
  assert.deepEqual([broken.includes("Likely"), mended], [false, TESTS]);
});

/** Our own call of git, which a step that runs git brings about, waits until the function that this gives is called. */
function holdOurGit(world) {
  const [go, git] = [join(world.folder, "go"), programOnPath("git")];
  const script = `#!/bin/sh\n[ "$MODEL" ] || until [ -e '${go}' ]; do sleep 0.05; done\nexec '${git}' "$@"\n`;
  writeFileSync(join(world.bin, "git"), script, { mode: 0o755 });
  return () => writeFileSync(go, "");
}
const RENAME_AND_BRANCH = bash("sed s/parse/split/ csv.ts > new && mv new csv.ts && MODEL=1 git checkout -qb next");

test("a check that outlasts its step says nothing then, and is told with the next step", async (world) => {
  const pi = await piIn(world);
  const release = holdOurGit(world);
  const next = () => release() ?? bash("true");
  assert.deepEqual(await notesOf(pi, RENAME_AND_BRANCH, read("csv.ts"), next), ["", "", LIST]);
});

test("a check that outlasts the run is told to the person", async (world) => {
  const pi = await piIn(world);
  const release = holdOurGit(world);
  assert.deepEqual([await notesOf(pi, RENAME_AND_BRANCH), leftovers(pi)], [[""], []]);
  release();
  assert.match(await until("the line", () => leftovers(pi)[0]), /^codegraph: 5 places still broken/);
});

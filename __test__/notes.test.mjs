// What a note says of a change.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { bash, edit, explore, write } from "./support/model.mjs";
import { inBrief } from "./support/notes.mjs";
import { until } from "./support/processes.mjs";
import { seeded } from "./support/random.mjs";
import { CARTS, lines, ROUTER, WEB_APP } from "./support/samples.mjs";
import { NEEDS_TMUX, Terminal } from "./support/terminal.mjs";
import { test } from "./support/world.mjs";

const NEW_PARAMETER = edit("src/compose.ts", "(steps: Function[],", "(name: string, steps: Function[],");
const rename = (from, to) => edit("src/compose.ts", `const ${from} =`, `const ${to} =`);
const SIX = ":2, :3, :4, :5, :6, :7";
const TESTS = "Likely tests: src/compose.test.ts";

/** The notes that the model got for one prompt's steps, with "" for none. */
async function notesOf(pi, ...steps) {
  const { results, notes } = await pi.prompt(...steps);
  for (const { isError, text } of results) assert.ok(!isError, text);
  return notes.map(inBrief);
}

const piIn = async (world, files, folder = "") => world.pi(join(await world.project("app", files), folder));

test("new parameters list the calls under any alias, and no namesake, with no process", async (world) => {
  assert.deepEqual(await notesOf(await piIn(world, ROUTER), NEW_PARAMETER), [
    "compose now takes other parameters. Not yet edited: src/base.ts:8; src/combine.ts:2; " +
      `src/compose.test.ts${SIX}; src/lazy.ts:3. Possibly: src/base.ts:4.`,
  ]);
  assert.deepEqual(world.others(), []);
});

test("a rename lists imports and re-exports, and a re-export's rename lists those behind it", async (world) => {
  const mendFront = edit("src/index.ts", "compose as chain", "pipe");
  assert.deepEqual(await notesOf(await piIn(world, ROUTER), rename("compose", "pipe"), mendFront), [
    `compose was renamed to pipe. Not yet edited: src/base.ts:1, :4, :8; src/compose.test.ts:1, ${SIX}; ` +
      "src/index.ts:1; src/lazy.ts:2, :3.",
    "chain is no longer exported. Not yet edited: src/combine.ts:1, :2.",
  ]);
});

test("a body, a comment or an optional parameter lists no use, and tests come once a prompt", async (world) => {
  const pi = await piIn(world, ROUTER);
  const change = (from, to) => edit("src/compose.ts", from, to);
  const comment = change("export", "// Joins steps.\nexport");
  const optional = change("onError?: Function", "onError?: Function, limit = 1");
  assert.deepEqual(await notesOf(pi, comment, change("map", "flatMap"), optional), ["", `${TESTS}`, ""]);
  assert.deepEqual(await notesOf(pi, change("flatMap", "map")), [`${TESTS}`]);
});

test("uses that are mended drop out, also in the same message", async (world) => {
  const earlier = edit("src/lazy.ts", "compose([])", 'compose("lazy", [])');
  const beside = [NEW_PARAMETER, edit("src/base.ts", "compose(steps,", 'compose("route", steps,')];
  const notes = await notesOf(await piIn(world, ROUTER), earlier, beside);
  assert.match(notes.join(), /Not yet edited: src\/base\.ts:8; src\/combine\.ts:2; src\/compose\.test\.ts:2, /);
});

test("over a chain of edits, with a sync between them, the first name's uses are still listed", async (world) => {
  const steps = [rename("compose", "pipe"), explore("pipe"), rename("pipe", "flow")];
  const [, , last] = await notesOf(await piIn(world, ROUTER), ...steps);
  assert.match(
    last,
    /^compose was renamed to flow\. Not yet edited: src\/base\.ts:1, :4, :8; .* src\/lazy\.ts:2, :3\./,
  );
});

test("an edit that leaves a bracket open is judged with the one that closes it", async (world) => {
  const open = edit("src/compose.ts", "const compose = (", "const pipe = memo((");
  const [first, second] = await notesOf(await piIn(world, ROUTER), open, edit("src/compose.ts", "\n};", "\n});"));
  assert.match(first, /^A new syntax error is in src\/compose\.ts:\d+ \(Expected.*breaks was not checked\.$/);
  assert.match(second, /^compose was (removed|renamed to pipe)\. Not yet edited: src\/base\.ts:1/);
});

test("a function that has moved, and is exported from its old place still, breaks nothing", async (world) => {
  const move = [write("src/steps.ts", ROUTER["src/compose.ts"]), write("src/compose.ts", 'export * from "./steps";\n')];
  assert.doesNotMatch((await notesOf(await piIn(world, ROUTER), ...move)).join(), /Not yet edited/);
});

test("with a stale index, the lines are those on disk, and new and deleted files count", async (world) => {
  const pi = await piIn(world, ROUTER);
  const unseen = bash("rm src/lazy.ts src/compose.test.ts; (echo; cat src/base.ts) > moved; mv moved src/base.ts");
  const created = write("src/new/tax.ts", lines("export function tax() {", "  return 1;", "}"));
  const user = write("src/new/tax.test.ts", lines('import { tax } from "./tax";', "tax();"));
  assert.deepEqual(await notesOf(pi, unseen, created, user, NEW_PARAMETER), [
    "",
    "",
    "",
    "compose now takes other parameters. Not yet edited: src/base.ts:9; src/combine.ts:2. Possibly: src/base.ts:5.",
  ]);
  assert.deepEqual(await notesOf(pi, edit("src/new/tax.ts", "tax()", "tax(rate: number)")), [
    "tax now takes other parameters. Not yet edited: src/new/tax.test.ts:2.",
  ]);
});

test("CRLF and a BOM change nothing, and paths start from the session's folder", async (world) => {
  const saved = Object.entries(ROUTER).map(([path, text]) => [path, `\ufeff${text.replaceAll("\n", "\r\n")}`]);
  const pi = await piIn(world, Object.fromEntries(saved), "src");
  assert.deepEqual(await notesOf(pi, { ...NEW_PARAMETER, args: { ...NEW_PARAMETER.args, path: "compose.ts" } }), [
    "compose now takes other parameters. Not yet edited: base.ts:8; combine.ts:2; " +
      `compose.test.ts${SIX}; lazy.ts:3. Possibly: base.ts:4.`,
  ]);
});

test("in Python, overrides, keywords, constructors and fixtures are followed", async (world) => {
  const pi = await piIn(world, WEB_APP);
  const notes = await notesOf(
    pi,
    edit("src/web/app.py", "self, name)", "self, name, root)"),
    edit("src/web/app.py", "self, rule,", "self, rule, view,"),
    edit("src/web/scaffold.py", "def add_rule", "def add_route"),
  );
  assert.deepEqual(
    notes.map((note) => note.split("\n")[0]),
    [
      "App now takes other parameters. Not yet edited: tests/conftest.py:5.",
      "App.add_rule now takes other parameters. Not yet edited: tests/test_basic.py:2. Possibly: src/web/firewall.py:7.",
      "Scaffold.add_rule was renamed to add_route. Not yet edited: src/web/scaffold.py:6. Possibly: src/web/app.py:7; src/web/firewall.py:7.",
    ],
  );
});

test("a call on an object of unknown type is only possible, whatever the object is called", async (world) => {
  const pi = await piIn(world, {
    "context.ts": lines(
      "export class Context {",
      "  send(to: string) {}",
      "}",
      "export class Reply {",
      "  send(to: string) {}",
      "}",
    ),
    "typed.ts": lines('import type { Context } from "./context";', 'export const home = (c: Context) => c.send("/");'),
    "loose.ts": lines('route((c) => c.send("/"));', 'route((reply) => reply.send("/"));'),
  });
  assert.deepEqual(await notesOf(pi, edit("context.ts", "Context {\n  send", "Context {\n  post")), [
    "Context.send was renamed to post. Not yet edited: typed.ts:2. Possibly: loose.ts:1, :2.",
  ]);
});

test("Go, Rust, Java and CommonJS tell a use from a namesake's by its receiver", async (world) => {
  for (const [language, { files, edit: change, note }] of Object.entries(CARTS)) {
    const pi = await world.pi(await world.project(language, files));
    assert.deepEqual(await notesOf(pi, edit(...change)), [note]);
  }
});

test("in Java, a field with a lost method's name neither hides the loss nor counts as a use", async (world) => {
  const cart = lines("class Cart {", "  int total;", "  int total() { return total; }", "}");
  const pay = lines(
    "class Pay {",
    "  int a(Cart cart) { return cart.total; }",
    "  int b(Cart cart) { return cart.total(); }",
    "}",
  );
  const pi = await piIn(world, { "Cart.java": cart, "Pay.java": pay });
  assert.deepEqual(await notesOf(pi, edit("Cart.java", "int total()", "int sum()")), [
    "Cart.total was renamed to sum. Not yet edited: Pay.java:3.",
  ]);
});

test("a Go type that loses an interface breaks the places that pass it as one", async (world) => {
  const main = lines(
    "package main",
    "type Payer interface {",
    "\tTotal() int",
    "}",
    "func pay(payer Payer) { payer.Total() }",
    "func show(anything any) {}",
    "var _ Payer = &Cart{}",
    "func main() {",
    "\tcart := Cart{}",
    "\tshow(cart)",
    "\tpay(cart)",
    "}",
  );
  const cart = lines("package main", "type Cart struct{}", "func (c Cart) Total() int { return 0 }");
  const pi = await piIn(world, { "main.go": main, "cart.go": cart });
  const note = "Cart no longer implements Payer. Not yet edited: main.go:7, :11.";
  const [wider, undone] = [edit("cart.go", "Total()", "Total(tax int)"), edit("cart.go", "tax int", "")];
  assert.deepEqual(await notesOf(pi, wider, undone, edit("cart.go", "Total", "Sum")), [
    note,
    "All listed places are mended.",
    note,
  ]);
});

test("a name with very many users lists 40 files whole, and counts the rest", async (world) => {
  const users = Array.from({ length: 80 }, (_, number) => [
    `src/users/user${number}.ts`,
    ROUTER["src/lazy.ts"].replace("./", "../"),
  ]);
  const pi = await piIn(world, { ...ROUTER, ...Object.fromEntries(users) });
  const [note] = await notesOf(pi, write("src/compose.ts", ""));
  assert.match(note, /^compose was removed\. .*; src\/users\/user0\.ts:2, :3; .* and 44 more files\.$/);
  assert.equal(note.match(/ src\/[\w/.]+\.ts:/g).length, 40);
});

test("in a language that is not parsed, lost names are looked for, and the note says so once", async (world) => {
  const pi = await piIn(world, { "a.rb": "def a\n  1\nend\n", "b.rb": "a()\n" });
  const limit = "The language of a.rb is not parsed, so only lost names were looked for.";
  const steps = [edit("a.rb", "1", "2"), edit("a.rb", "2", "3"), edit("a.rb", "def a", "def c")];
  assert.deepEqual(await notesOf(pi, ...steps), [`${limit}`, "", `a was removed. Possibly: b.rb:1.\n${limit}`]);
});

test("outside a project, with a damaged index and no git, a failed edit or the setting off, there is no note", async (world) => {
  const bare = world.write(world.mkdir("bare"), ROUTER);
  assert.deepEqual(await notesOf(await world.pi(bare), NEW_PARAMETER), [""]);
  assert.match(readFileSync(join(bare, "src/compose.ts"), "utf8"), /name: string/);

  const root = await world.project("app", ROUTER);
  const pi = await world.pi(root);
  const { isError, note } = await pi.prompt(rename("nothing", "pipe"));
  assert.deepEqual([isError, note], [true, ""]);
  world.settings({ editNotes: false });
  assert.deepEqual(await notesOf(await world.pi(root), NEW_PARAMETER), [""]);
  world.write(root, { ".codegraph/codegraph.db": `SQLite format 3\0${"x".repeat(9000)}` });
  assert.deepEqual(await notesOf(pi, rename("compose", "pipe")), [""]);
});

test(
  "the person sees the note under the edit, at 40 columns and with no control sequence",
  NEEDS_TMUX,
  async (world) => {
    const root = await world.project("app", { ...ROUTER, "src/调用\x1b[45m.ts": ROUTER["src/lazy.ts"] });
    const terminal = await Terminal.open(world, root, { columns: 40, rows: 90 });
    await terminal.prompt("Go on", NEW_PARAMETER, "All done");
    await terminal.shows(/All done/);
    terminal.press("C-o");
    const screen = (await terminal.shows(/Possibly/)).replace(/\s/g, "");
    assert.match(screen, /name:string.*composenowtakesotherparameters.*调用␛\[45m\.ts:3.*Possibly.*Alldone/);
    assert.ok(!terminal.bytes.includes("\x1b[45m"));
  },
);

test("after any steps, the places that still stand are those that check gives against the start", async (world) => {
  const TEXTS = {
    "tax.py": [
      "def levy(n): ...\n",
      "def levy(n, region): ...\n",
      "def duty(n): ...\n",
      "def levy(n): ...\nRATE = 1\n",
    ],
    "cart.py": [
      "from tax import levy\nlevy(1)\n",
      "from tax import levy\nlevy(1, 2)\n",
      "from tax import duty\nduty(1)\n",
    ],
    "till.py": [
      "total = 1\n",
      "total = levy(1)\n",
      "from tax import levy\ntotal = levy(1)\n",
      "import tax\ntotal = tax.RATE\n",
    ],
  };
  const start = Object.fromEntries(Object.entries(TEXTS).map(([path, [first]]) => [path, first]));
  const root = world.commitAll(world.write(await world.project("app", start), { ".gitignore": ".codegraph\n" }));
  const random = seeded("steps");
  const pick = (all) => all[Math.floor(random() * all.length)];
  let brokenRuns = 0;
  const pi = await world.pi(root);
  for (let run = 0; run < 12; run++) {
    const paths = Array.from({ length: 4 }, () => pick(Object.keys(TEXTS)));
    const steps = paths.map((path) => [path, pick(TEXTS[path])]);
    const earlier = pi.notices.length;
    await pi.prompt(...steps.map(([path, text]) => write(path, text)));
    const { breaks } = JSON.parse((await world.shell(root, "check", "--json")).stdout);
    const sure = breaks.flatMap(({ places }) => places).filter(({ sure }) => sure);
    const places = new Set(sure.map(({ file, line }) => `${file}:${line}`));
    const told = () =>
      pi.notices
        .slice(earlier)
        .join()
        .match(/(\d+) places? still broken/)?.[1];
    if (places.size > 0) await until(`the line on ${[...places]} after ${JSON.stringify(steps)}`, told);
    assert.equal(Number(told() ?? 0), places.size, JSON.stringify(steps));
    brokenRuns += Number(places.size > 0);
    world.write(root, start);
    await pi.send("new_session");
  }
  assert.ok(brokenRuns > 2 && brokenRuns < 12);
});

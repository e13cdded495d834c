// What a person sees, in a real terminal.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { explore } from "./support/model.mjs";
import { FIXTURES, PI, programOnPath } from "./support/programs.mjs";
import { NEEDS_TMUX, Terminal } from "./support/terminal.mjs";
import { sourceOf, test } from "./support/world.mjs";

const WITH_ENTRIES = { ...NEEDS_TMUX, appliesIf: PI.version >= "1" };

test("a result is two lines when collapsed, and highlighted source when expanded", NEEDS_TMUX, async (world) => {
  const terminal = await Terminal.open(world, await world.project("alpha"));
  await terminal.shows(/codegraph: ready/);
  await terminal.prompt("Go on", explore("alphaCart total"), "All done");
  const collapsed = await terminal.shows(/All done/);
  assert.match(collapsed, /codegraph alphaCart total *\n +[\d.]+ KB · [\d.]+ s · 1 file: alpha\.ts *\n *\n/);
  assert.doesNotMatch(collapsed, /hello from alpha/);

  terminal.press("C-o");
  await terminal.shows(/5 +const greeting = "hello from alpha";/);
  const line = terminal.screen("-e").match(/.*hello from alpha.*/)[0];
  const colourOf = (word) =>
    line
      .slice(0, line.indexOf(word))
      .match(/38;[\d;]+m/g)
      .at(-1);
  assert.notEqual(colourOf("const"), colourOf('"hello'));
});

test("it holds at 40 columns with Chinese text, and no control sequence gets through", NEEDS_TMUX, async (world) => {
  const source = `export function greet() {\n\treturn "${"你好世界".repeat(12)}\x1b]0;TITLE\x07\x1b[41mRED\u009b2J";\n}\n`;
  const root = await world.project("中文", { "源码/\x1b[45m问候.ts": source });
  const terminal = await Terminal.open(world, root, { columns: 40, rows: 90 });
  await terminal.prompt("Go on", explore(`greet ${"怎么打招呼".repeat(6)}\x1b[46m`), "All done");
  assert.match(await terminal.shows(/All done/), /codegraph greet 怎么打招呼.*… *\n.* KB · .*1 file: ␛\[45m问/);
  terminal.press("C-o");
  assert.match((await terminal.shows(/RED/)).replace(/\s/g, ""), /(你好世界){12}␛\]0;TITLE␇␛\[41mRED�2J/);
  for (const sequence of ["\x1b]0;TITLE", "\x1b[41m", "\x1b[45m", "\x1b[46m", "\u009b"]) {
    assert.ok(!terminal.bytes.includes(sequence), JSON.stringify(sequence));
  }
});

test("a command's result stays, folded and highlighted, and the model sees none of it", WITH_ENTRIES, async (world) => {
  const long = `export function long() {\n${"  console.log(1);\n".repeat(30)}  return "the end";\n}\n`;
  const root = world.commitAll(world.write(world.mkdir("app"), { ...sourceOf("alpha"), "src/long.ts": long }));
  const terminal = await Terminal.open(world, root, { rows: 100 });
  await terminal.prompt("/codegraph show long ");
  await terminal.shows(/more rows, which Ctrl\+O opens/);
  await terminal.prompt("/codegraph uses round ");
  const screen = await terminal.shows(/Every file was searched/);
  assert.match(screen, /\/codegraph show long.*1 export function long.*\/codegraph uses round/s);
  assert.doesNotMatch(screen, /\*\*|the end/);
  terminal.press("C-o");
  await terminal.shows(/32 +return "the end";/);
  assert.ok(
    new Set(
      terminal
        .screen("-e")
        .match(/.*the end.*/)[0]
        .match(/38;[\d;]+m/g),
    ).size > 2,
  );
  await terminal.prompt("Go on", "All done");
  await terminal.shows(/All done/);
  assert.doesNotMatch(JSON.stringify(terminal.model.requests[0].body), /the end|Every file/);
});

test("a slow command shows that it is working", WITH_ENTRIES, async (world) => {
  const [root, go] = [world.commitAll(world.write(world.mkdir("app"), sourceOf("alpha"))), join(world.folder, "go")];
  const script = `#!/bin/sh\nuntil [ -e '${go}' ]; do sleep 0.05; done\nexec '${programOnPath("git")}' "$@"\n`;
  const terminal = await Terminal.open(world, root);
  writeFileSync(join(world.bin, "git"), script, { mode: 0o755 });
  await terminal.prompt("/codegraph check ");
  await terminal.shows(/Working on \/codegraph check…/);
  writeFileSync(go, "");
  assert.doesNotMatch(await terminal.shows(/No source file differs/), /Working on/);
});

test(
  "/codegraph completes its arguments, and the footer is empty until there is an index",
  NEEDS_TMUX,
  async (world) => {
    const terminal = await Terminal.open(world, world.write(world.mkdir("alpha"), sourceOf("alpha")));
    await terminal.prompt("/codegraph status");
    await terminal.shows(/not ready/);
    await terminal.type("/codegraph d");
    await terminal.shows(/doctor +Check everything/);
    terminal.press("BSpace");
    terminal.press("i");
    assert.doesNotMatch(await terminal.shows(/init +Build the index in the background/), /codegraph: /);
    terminal.press("Tab");
    await terminal.shows(/^\/codegraph init *\n─+\n(?!.*Build the index)/m);
    terminal.press("Enter");
    await terminal.shows(/Indexed .*codegraph: ready/s);
  },
);

test(
  "a stored result of format 1 is shown with its warning, and its repeats are left out",
  NEEDS_TMUX,
  async (world) => {
    const root = await world.project("alpha");
    world.write(world.folder, {
      "old.jsonl": readFileSync(join(FIXTURES, "format-1.jsonl"), "utf8").replaceAll("$ROOT", root),
    });
    const terminal = await Terminal.open(world, root, { args: ["--session", join(world.folder, "old.jsonl")] });
    await terminal.shows(/codegraph alphaCart total *\n +⚠ index behind · 0\.4 KB · 5\.1 s · 1 file: alpha\.ts/);
    await terminal.prompt("Go on", explore("alphaCart total"), "All done");
    await terminal.shows(/All done/);
    assert.match(terminal.model.requests.at(-1).results[1], /^\[lines 1-9 of src\/alpha\.ts/m);
  },
);

test("a stored note and a command's stored result of format 1 open whole", WITH_ENTRIES, async (world) => {
  const root = await world.project("alpha");
  const stored = readFileSync(join(FIXTURES, "entries-1.jsonl"), "utf8").replaceAll("$ROOT", root);
  const file = join(world.write(world.folder, { "old.jsonl": stored }), "old.jsonl");
  const terminal = await Terminal.open(world, root, { args: ["--session", file] });
  await terminal.shows(/renamed to exact: 1 file to edit.*⚠ \/codegraph check\s+1 source file changed/s);
  await terminal.prompt("Go on", "All done");
  await terminal.shows(/All done/);
  const sent = terminal.model.requests.at(-1).prompts.join("\n");
  assert.deepEqual([/Less likely: 1 other file/.test(sent), /places broken/.test(sent)], [true, false]);
});

test("a session with the first mention, leads and note on an edit opens whole", NEEDS_TMUX, async (world) => {
  const root = await world.project("alpha");
  const stored = readFileSync(join(FIXTURES, "messages-1.jsonl"), "utf8").replaceAll("$ROOT", root);
  const file = join(world.write(world.folder, { "old.jsonl": stored }), "old.jsonl");
  const terminal = await Terminal.open(world, root, { args: ["--session", file] });
  await terminal.shows(
    /codegraph attached 0\.2 KB · round.*Guesses at where to start.*src\/alpha\.ts — alphaCart:2.*Done\./s,
  );
  await terminal.prompt("Go on", "All done");
  await terminal.shows(/All done/);
  const { prompts, results } = terminal.model.requests.at(-1);
  assert.match(prompts.join("\n"), /export function round.*Guesses at where to start/s);
  assert.match(results[0], /\[round now takes other parameters\. Not yet edited: src\/alpha\.ts:7\.\]$/);
});

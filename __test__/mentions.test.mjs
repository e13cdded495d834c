// Symbols in the editor, and the look-ups that cost no turn.
import assert from "node:assert/strict";
import { join } from "node:path";
import { bash, edit, explore } from "./support/model.mjs";
import { until } from "./support/processes.mjs";
import { PI } from "./support/programs.mjs";
import { lines, ROUTER } from "./support/samples.mjs";
import { NEEDS_TMUX, Terminal } from "./support/terminal.mjs";
import { test } from "./support/world.mjs";

const SESSIONS = {
  "src/sessions.py": lines(
    "class Store:",
    "    def save(self):",
    "        pass",
    "",
    "@traced",
    "def save_session(session):",
    '    return "saved to disk"',
    "",
    "def save_all_old_sessions():",
    "    pass",
  ),
  "notes.txt": "",
};
const attached = ({ prompts }) => prompts.filter((text) => text.startsWith("[The definitions"));

test(
  "typing offers symbols, best first; accepting one brings its definition, as one line",
  NEEDS_TMUX,
  async (world) => {
    const terminal = await Terminal.open(world, await world.project("app", SESSIONS));
    await terminal.shows(/codegraph: ready/);
    await terminal.type("Explain @saveSess");
    await terminal.shows(/→ save_session +function · src\/sessions\.py:6 *\n +save_all_old_sessions /);
    terminal.press("Tab");
    await terminal.prompt("please", "All done");
    const screen = await terminal.shows(/All done/);
    assert.match(
      screen,
      /Explain @src\/sessions\.py#save_session please.*\n codegraph attached [\d.]+ KB · save_session *\n/s,
    );
    assert.doesNotMatch(screen, /saved to disk/);
    assert.match(
      attached(terminal.model.requests[0])[0],
      /\n5\t@traced\n6\tdef save_session.*\n7\t.*saved to disk"\n```/,
    );
    assert.deepEqual(world.family.matching(/serve --mcp/), []);
    terminal.press("C-o");
    await terminal.shows(/7 +return "saved to disk"/);

    await terminal.type("./not");
    terminal.press("Tab");
    await terminal.shows(/\.\/notes\.txt/);
  },
);

test("suggestions hold at 40 columns in Chinese, and no control sequence gets through", NEEDS_TMUX, async (world) => {
  const files = {
    "源码/会话管理与持久化.py": "def save_会话():\n    pass\n",
    "\x1b[45m.py": "def save_evil():\n    pass\n",
  };
  const terminal = await Terminal.open(world, await world.project("app", files), { columns: 40 });
  await terminal.shows(/codegraph: ready/);
  await terminal.type("@save");
  assert.doesNotMatch(await terminal.shows(/→ save_会话/), /evil/);
  terminal.press("Tab");
  await terminal.prompt("呢", "All done");
  await terminal.shows(/attached .* save_会话.*All done/s);
  assert.ok(!terminal.bytes.includes("\x1b[45m"));
});

test("over RPC and with -p, a definition is the one on disk, and what matches nothing stays text", async (world) => {
  const root = await world.project("app", { ...SESSIONS, "tax.c": "int tax(void) {\n  return 7;\n}\n" });
  world.write(root, { "src/sessions.py": `\n${SESSIONS["src/sessions.py"].replace("disk", "tape")}` });
  const pi = await world.pi(root);
  const prompt = "Compare @src/sessions.py#save_session, @src/sessions.py#Store.save and @tax.c#tax.";
  const [text] = attached(await pi.say(prompt));
  assert.match(text, /8\t.*saved to tape.*3\t {4}def save\(self\):\n4\t {8}pass\n```.*2\t {2}return 7/s);
  assert.deepEqual(attached((await world.print(root, prompt)).model.requests[0]), [text]);

  await pi.send("new_session");
  const idle = "Mail a@src/sessions.py#save_session about @src/sessions.py#nothing and @gone.py#save_session";
  assert.deepEqual((await pi.say(idle)).prompts, [idle]);
  world.settings({ mentions: false });
  assert.deepEqual((await (await world.pi(root)).say(prompt)).prompts, [prompt]);
});

test("a name alone attaches its symbol, and a mention that attaches nothing says so", NEEDS_TMUX, async (world) => {
  const root = await world.project("app", { ...SESSIONS, "c#/x.py": "def sharp():\n    return 'very sharp'\n" });
  const terminal = await Terminal.open(world, root, { columns: 160 });
  await terminal.shows(/codegraph: ready/);
  await terminal.prompt("Compare @save_session with @c#/x.py#sharp and @save_sesion please", "All done");
  const screen = await terminal.shows(/All done/);
  assert.match(screen, /@save_sesion attached nothing: no symbol is named so\. Nearest: @save_session/);
  assert.match(screen, /codegraph attached [\d.]+ KB · save_session, sharp/);
  assert.match(attached(terminal.model.requests[0])[0], /saved to disk.*very sharp/s);

  await terminal.type("@c#/x.py#sh");
  await terminal.shows(/→ sharp +function/);
});

test("each reason that a mention attaches nothing is told, and what is no mention is quiet", async (world) => {
  const root = await world.project("app", {
    ...SESSIONS,
    "src/other.py": lines("def save():", "    pass", "def traced(f):", "    return f", "def notes():", "    pass"),
    "notes/a.md": "",
  });
  const pi = await world.pi(world.write(root, { "src/new.py": "def not_yet_indexed():\n    pass\n" }));
  const said = async (prompt) => {
    const before = pi.notices.length;
    await pi.send("new_session");
    return [attached(await pi.say(prompt)).join(), pi.notices.slice(before).join()];
  };
  for (const [mention, why] of [
    ["@save", /2 symbols are named so\. Choose one: @src\/other\.py#save, @src\/sessions\.py#Store\.save\./],
    ["@saveSession", /no symbol is named so\. Nearest: @src\/sessions\.py#save_session\./],
    ["@Store.svae", /no symbol is named so/],
    ["@tarced", /Nearest: @traced/],
    ["@src/sessions.py#save_sesion", /that file defines no save_sesion\. Nearest: save_session/],
    ["@src/gone.py#save", /there is no such file/],
  ]) {
    const [text, notice] = await said(`See ${mention} now`);
    assert.ok(text === "" && notice.startsWith(`${mention} attached nothing: `), notice);
    assert.match(notice, why);
  }
  const quiet = lines(
    "Ask @maria at me@save_session.org about @param, @notes, @notes.txt, @gone_file.py, @types/node and @src/new.py#L1:",
    "@traced",
    "def mine(): pass",
  );
  assert.deepEqual(await said(quiet), ["", ""]);
  assert.match((await said("@not_yet_indexed, @Store.save?"))[0], /def not_yet_indexed.*def save\(self\)/s);
});

test("uses gives the person every place of a common name, as file:line", NEEDS_TMUX, async (world) => {
  const caller = (at) => [
    `src/m${at}.py`,
    lines(`class Own${at}:`, "    def get(self): pass", `Own${at}().get()`, ...Array(15).fill("unknown.get()")),
  ];
  const root = await world.project("app", Object.fromEntries(Array.from({ length: 30 }, (_, at) => caller(at))));
  const terminal = await Terminal.open(world, join(root, "src"), { rows: 700 });
  await terminal.shows(/codegraph: ready/);
  await terminal.prompt("/codegraph uses get");
  const first = await terminal.shows(/In all: 480 uses in 30 files, 450 only possible/);
  // An older pi shows a notice, which is never folded.
  if (first.includes("Ctrl+O opens")) terminal.press("C-o");
  const all = await terminal.shows(/m9\.py:18: unknown.*In all/s);
  const places = (pattern) => new Set(all.match(pattern)).size;
  assert.equal(places(/m\d+\.py:3: Own\d+\(\)\.get\(\)/g), 30);
  assert.equal(places(/^ ?m\d+\.py:\d+: unknown\.get\(\)/gm), 450);
});

test("what does not fit in 8,000 characters is an outline", async (world) => {
  const methods = Array.from({ length: 40 }, (_, number) => `  step${number}() {\n${"    work();\n".repeat(30)}  }`);
  const pi = await world.pi(
    await world.project("app", { ...SESSIONS, "big.ts": lines("export class Big {", ...methods, "}") }),
  );
  const [text] = attached(await pi.say("@big.ts#Big @src/sessions.py#save_session"));
  assert.ok(text.length <= 8000);
  assert.match(text, /Big, lines 1-1282, too long, so only its outline.*1250\t {2}step39\(\) \{\n```.*saved to disk/s);
  assert.doesNotMatch(text, /work\(\)/);
});

test("a mention counts as shown, so a later answer points to it", async (world) => {
  const pi = await world.pi(await world.project("alpha"));
  const { requests } = await pi.say("See @src/alpha.ts#alphaCart", explore("alphaCart total"));
  assert.match(requests[1].results[0], /^\[lines 2-9 of src\/alpha\.ts .*: as last shown\]$/m);
});

test("a mention in a message that is typed while the model works comes along, and does not delay it", {
  appliesIf: PI.version >= "1",
}, async (world) => {
  const pi = await world.pi(await world.project("app", SESSIONS));
  const steering = async () => {
    await pi.send("prompt", { message: "Mind @src/sessions.py#save_session", streamingBehavior: "steer" });
    return bash("true");
  };
  const { requests } = await pi.prompt(steering);
  assert.ok(requests[1].prompts.some((text) => text.startsWith("Mind")));
  assert.deepEqual([attached(requests[1]).length, requests.length], [1, 2]);
});

test("uses and tests answer with no turn, no context and no process", async (world) => {
  const pi = await world.pi(await world.project("app", ROUTER));
  assert.match(await pi.command("uses src/compose.ts#compose"), /^compose is defined at src\/compose\.ts:1.*15 uses/s);
  assert.equal(await pi.command("tests src/mail.ts"), "Likely tests:\nsrc/mail.ts: src/mail.test.ts");
  assert.match(await pi.command("tests"), /^No file has changed/);
  assert.match(await pi.command("tests nowhere.ts"), /^There is no file or folder nowhere\.ts/);
  assert.match(await pi.command("uses"), /^Name a symbol/);
  assert.deepEqual([pi.model.requests, world.others()], [[], []]);
  assert.deepEqual((await pi.prompt(edit("src/compose.ts", "map", "flatMap"))).prompts, ["Go on."]);
  await pi.prompt(edit("src/combine.ts", "[]", "[1]"));
  assert.equal(
    await pi.command("tests"),
    "Likely tests:\nsrc/combine.ts: src/compose.test.ts, src/mail.test.ts\nsrc/compose.ts: src/compose.test.ts",
  );
});

test("an unknown subcommand is reported as that, whatever follows it, and help lists them all", async (world) => {
  const pi = await world.pi(await world.project("alpha"));
  assert.match(await pi.command("callers total"), /^There is no \/codegraph callers\. Try: status, show, uses/);
  assert.match(await pi.command("help"), /\/codegraph uses SYMBOL +List.*\/codegraph init \[FOLDER\].*type @/s);
});

test("the arguments of uses and tests are completed", NEEDS_TMUX, async (world) => {
  const terminal = await Terminal.open(world, await world.project("app", ROUTER));
  // pi takes keys before the session has started, and does not ask again for what was typed by then.
  await terminal.shows(/codegraph: ready/);
  for (const [typed, offered, answer] of [
    ["uses dispa", /→ Base\.dispatch +method/, /Base\.dispatch is defined at src\/base\.ts:6/],
    ["tests mail", /→ src\/mail\.ts/, /src\/mail\.ts: src\/mail\.test\.ts/],
  ]) {
    await terminal.type(`/codegraph ${typed}`);
    await terminal.shows(offered);
    terminal.press("Tab");
    await until("the list has closed", () => !terminal.screen().includes("→"));
    terminal.press("Enter");
    await terminal.shows(answer);
  }
});

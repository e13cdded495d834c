// `codegraph_show` in a real pi, and the same look-up for people.
import assert from "node:assert/strict";
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { EVERYWHERE } from "./support/commands.mjs";
import { bash, edit, explore, read, show } from "./support/model.mjs";
import { lines, WEB_APP } from "./support/samples.mjs";
import { NEEDS_TMUX, Terminal } from "./support/terminal.mjs";
import { test } from "./support/world.mjs";

const steps = (count) => Array.from({ length: count }, (_, at) => `    def step${at}(self):\n        return ${at}\n`);
const APP = {
  ...WEB_APP,
  "src/web/queue.py": lines(
    "class Queue:",
    "    def __init__(self):",
    "        self.depth = 0",
    "",
    "    @traced",
    "    def push(self, item):",
    "        # _flush() comes last",
    "        self.depth += 1",
    "        self._flush()",
    "",
    "    def _flush(self):",
    '        raise Error("the queue is closed")',
  ),
  "src/web/big.py": lines("class Big:", "    limit = 1", ...steps(110)),
  "docs/errors.md": "If the queue is closed, open it.\n",
};
const PUSH = lines(
  "**`src/web/queue.py`** — Queue.push, lines 5-9",
  "```",
  "5\t    @traced",
  "6\t    def push(self, item):",
  "7\t        # _flush() comes last",
  "8\t        self.depth += 1",
  "9\t        self._flush()",
  "```",
).trim();

const piIn = async (world, files = APP) => world.pi(await world.project("app", files));
const headings = (text) => [...text.matchAll(/^\*\*`.*`\*\* — (.*)/gm)].map(([, heading]) => heading);

test("each kind of entry gets its answer, and no process starts", EVERYWHERE, async (world) => {
  const pi = await piIn(world);
  const answer = async (...names) => (await pi.prompt(show(names))).text;
  for (const name of ["push", "Queue.push", "Queue::push", "src/web/queue.py#push", "queue.py:8"]) {
    assert.equal(await answer(name), PUSH, name);
  }
  assert.deepEqual(headings(await answer("App.route")), ["Scaffold.route, lines 5-6"]);
  assert.deepEqual(headings(await answer("Queue")), ["Queue, lines 1-12"]);
  assert.match(await answer("Big"), /only its outline\n```\n1\tclass Big:\n2\t {4}limit = 1\n3\t.*step0.*\n6\t.*step1/);
  assert.equal(headings(await answer("add_rule")).length, 3);
  assert.match(
    await answer("flush"),
    /^flush is not defined\. Nearest: Queue\._flush\.\n\n.*lines 11-12.*```\nUsed by Queue\.push \(:9\)\.$/s,
  );
  assert.match(await answer("src/web/queue.py"), /outline of lines 1-12\n```\n1\t.*\n2\t.*\n6\t.*\n11\t.*\n```$/);
  assert.match(await answer("src/web/queue.py:2-3"), /— lines 2-3\n```\n2\t.*\n3\t.*\n```$/);
  assert.match(await answer("depth"), /\n {2}3 in Queue\.__init__: self\.depth = 0\n {2}8 in Queue\.push: /);
  assert.match(
    await answer("the queue is closed"),
    /^.* 2 lines as text:\nsrc\/web\/queue\.py\n.*\nLeft out: docs\/errors\.md \(1\)\.$/,
  );
  assert.match(await answer("Scafold"), /^Scafold: no definition, file or text is found\. Nearest names: Scaffold/);
  const brief = await pi.prompt(show(["push", "_flush"], { brief: true }));
  assert.deepEqual(brief.text.match(/^\d+\t.*/gm), ["9\t        self._flush()"]);
  assert.deepEqual(world.others(), []);
});

test("what the same message has written is shown as it now is, and an edit can quote it", async (world) => {
  const pi = await piIn(world, { ...APP, "src/web/queue.py": APP["src/web/queue.py"].replaceAll("\n", "\r\n") });
  const answerAfter = async (change, name) =>
    (await pi.prompt([change, show([name])])).results.find(({ toolName }) => toolName === "codegraph_show").text;
  assert.match(await answerAfter(edit("src/web/queue.py", "+= 1", "+= 2"), "push"), /depth \+= 2/);
  assert.match(await answerAfter(bash("printf 'def fresh():\\n    pass\\n' > new.py"), "fresh"), /2\t {4}pass/);
  const quoted = (await pi.prompt(show(["push"]))).text.match(/(?<=^\d+\t)[^\n]*/gm).join("\n");
  assert.equal((await pi.prompt(edit("src/web/queue.py", quoted.trimEnd(), "    pass"))).isError, false);
});

test("odd requests each get a short, clear answer", async (world) => {
  const root = await world.project("app", APP);
  const secret = join(world.write(world.folder, { "secret.py": "def hidden(): pass\n" }), "secret.py");
  symlinkSync(secret, join(root, "link.py"));
  world.write(root, { "logo.png": "\x89PNG\0\0", "lib.js": `${"var a=1;".repeat(9000)}function tiny(){return 7}` });
  const pi = await world.pi(root);
  const many = Array.from({ length: 500 }, (_, at) => `name${at}`);
  for (const [names, pattern] of [
    [[], /^Name something to show/],
    [many, /^500 names are too many\. Give at most 50/],
    [["x".repeat(9000)], /is too long/],
    [[secret, "../secret.py#hidden", "link.py:1"], /^(.*: It is outside the project\.\s*){3}$/],
    [["logo.png"], /^logo\.png: It is binary or too large/],
    [["tiny"], /\[line 1 has 72025 characters, such as: .*function tiny\(\)/],
    [["lib.js:1-1"], /\[line 1 has 72025 characters/],
    ["Queue.push", /def push/],
    ['["push", "Queue._flush"]', /def push.*def _flush/s],
  ]) {
    const { text } = await pi.prompt(show(names));
    assert.match(text, pattern);
    assert.ok(text.length < 600, text);
  }
});

test("the first that are asked for come first, and what does not fit in 30,000 characters is named with its size", async (world) => {
  const long = (name, count) => lines(`def ${name}():`, ...Array(count).fill(`    work("${"x".repeat(50)}")`));
  const pi = await piIn(world, { "a.py": long("first", 300) + long("second", 250) + long("third", 5) });
  const { text } = await pi.prompt(show(["first", "second", "third"]));
  assert.ok(text.length <= 30_000);
  assert.match(text, /\n301\t.*second, lines 302-552: \d{5} characters, which do not fit\..*\n558\t/s);
});

test("source that the request holds becomes a pointer", async (world) => {
  const pi = await piIn(world);
  const { requests } = await pi.prompt(read("src/web/queue.py"), show(["push"]));
  assert.match(requests.at(-1).results[1], /^\[lines 5-9 of src\/web\/queue\.py.*: as last shown\]$/m);
});

test("a language that is not parsed is shown from the index while its file is unchanged, and then as text", async (world) => {
  const ruby = lines("class Till", "  # Adds up.", "  def total", "    7", "  end", "end");
  const root = await world.project("app", { "till.rb": ruby });
  const pi = await world.pi(root);
  assert.match((await pi.prompt(show(["Till.total"]))).text, /lines 2-5\n```\n2\t {2}# Adds up\.\n.*5\t {2}end\n```$/s);
  world.write(root, { "till.rb": `\n${ruby}` });
  assert.equal((await pi.prompt(show(["total"]))).text, "total is in 1 line as text:\ntill.rb\n  4: def total");
});

test("in a worktree, its own code is shown and searched", async (world) => {
  const root = world.commitAll(await world.project("app", APP));
  world.git(root, "worktree", "add", "trees/next");
  const pi = await world.pi(world.write(join(root, "trees/next"), { "src/web/queue.py": "def push():\n    pass\n" }));
  assert.match((await pi.prompt(show(["push"]))).text, /^\*\*`src\/web\/queue\.py`\*\* — push, lines 1-2/);
  const { text } = await pi.prompt({ name: "codegraph_uses", args: { symbol: "push" } });
  assert.match(text, /^push is defined at src\/web\/queue\.py:1/);
});

test("the command, the shell and a mention are the same look-up", async (world) => {
  const root = await world.project("app", APP);
  const pi = await world.pi(root);
  assert.equal(await pi.command("show Queue.push"), PUSH);
  assert.match(await pi.command("show 'the queue is closed' --brief push"), /2 lines as text.*push, lines 5-9$/s);
  assert.deepEqual(await world.shell(root, "show", "push"), { code: 0, stdout: `${PUSH}\n`, stderr: "" });
  const { excerpts } = JSON.parse((await world.shell(root, "show", "--json", "push")).stdout);
  assert.deepEqual(excerpts, [{ name: "Queue.push", file: "src/web/queue.py", firstLine: 5, lastLine: 9 }]);
  assert.ok((await pi.say("See @src/web/queue.py#push")).prompts.at(-1).endsWith(PUSH));
});

test("it costs at most 700 characters of every request, and the setting takes them away", async (world) => {
  const root = await world.project("app", APP);
  const offered = async () => {
    const { declared, guidance, tools } = await (await world.pi(root)).prompt();
    return { tools, guidance, size: JSON.stringify(declared).length + guidance.length };
  };
  const on = await offered();
  world.settings({ show: false });
  const off = await offered();
  assert.match(on.guidance, /give codegraph_show all the names .*in words goes to codegraph_explore/);
  assert.deepEqual(
    [off.tools, /show/.test(off.guidance.replace("shows", ""))],
    [["codegraph_explore", "codegraph_uses"], false],
  );
  assert.ok(on.size - off.size <= 700, `${on.size - off.size}`);
});

test("explore allows a read where it has gaps, knows a name that is only text, and drops other relations", async (world) => {
  const filler = Array.from({ length: 520 }, (_, at) => [
    `lib/part${at}.py`,
    `def part${at}():\n    return part${at + 1}()\n`,
  ]);
  const calls = Array.from(
    { length: 400 },
    (_, at) => `    def step${at}(self):\n        return self.step${at + 1}()\n`,
  );
  const root = await world.project("app", {
    ...APP,
    ...Object.fromEntries(filler),
    "chain.py": lines("class Chain:", ...calls),
  });
  const { text, requests } = await (await world.pi(root)).ask("Chain.step10 step390 `depth` no_such_name");
  assert.match(text, /^\.\.\. \(gap/m);
  assert.doesNotMatch(text, /do not read|already read|not re-read/i);
  assert.match(text, /^\[No symbol in the index is named no_such_name\b.*depth \(src\/web\/queue\.py:3, as text\)/);
  const relations = (answer) => answer.match(/^- \w+ → \w+$/gm) ?? [];
  const related = relations(text).filter((line) => /\b(Chain|step10|step390)\b/.test(line));
  assert.ok(related.length > 0 && related.length < relations(text).length, text);
  assert.deepEqual(relations(requests.at(-1).results[0]), related);
  world.settings({ omitRepeats: false });
  const whole = await (await world.pi(root)).prompt(explore("Chain.step10 step390"));
  assert.equal(whole.requests.at(-1).results[0], whole.text);
});

test("the person sees it folded, and its source when it is opened", NEEDS_TMUX, async (world) => {
  const terminal = await Terminal.open(world, await world.project("app", APP));
  await terminal.prompt("Go on", show(["push", "depth", "nothing_here"]), "All done");
  const screen = await terminal.shows(/All done/);
  assert.match(screen, /codegraph show push, depth, nothing_here *\n.* s · Queue\.push · 2 as text · 1 not found/);
  assert.doesNotMatch(screen, /@traced/);
  terminal.press("C-o");
  await terminal.shows(/5 {5}@traced/);
});

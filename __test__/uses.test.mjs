// `codegraph_uses`.
import assert from "node:assert/strict";
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { EVERYWHERE } from "./support/commands.mjs";
import { bash, explore } from "./support/model.mjs";
import { lines, ROUTER, WEB_APP } from "./support/samples.mjs";
import { test } from "./support/world.mjs";

const uses = (symbol, more) => ({ name: "codegraph_uses", args: { symbol, ...more } });

test(
  "it gives each use with its line, text and function, keeps namesakes apart, and starts nothing",
  EVERYWHERE,
  async (world) => {
    const pi = await world.pi(await world.project("app", ROUTER));
    const { text, guidance, details } = await pi.prompt(uses("compose"));
    const [steps, mail, possible, remarks, tests] = text.split("\n\n");
    const inString = 'Possible, 1 use in strings:\nsrc/base.ts\n  8 in Base.dispatch: return compose([])("compose()");';
    assert.match(
      steps,
      /^compose is defined at src\/compose\.ts:1: export const compose = .*\n15 uses:\nsrc\/base\.ts\n/,
    );
    assert.match(steps, /\n {2}4 in Base\.route: return compose\(steps, console\.error\);\n {2}8 in Base\.dispatch: /);
    assert.match(steps, /src\/combine\.ts\n.*\n {2}2 in every: .*chain\(\[\]\)/);
    assert.match(steps, /3 in later: return compose/);
    assert.match(mail, /^compose is defined at src\/mail\.ts:1.*\n3 uses:\nsrc\/mail\.ts\n {2}4 in draft: /);
    assert.deepEqual(
      [possible, remarks],
      [inString, "Named in 1 line of comments and docs:\nsrc/base.ts\n  7: // compose(nothing) is only a comment"],
    );
    assert.equal(tests, "Every file was searched.\nLikely tests: src/compose.test.ts, src/mail.test.ts");
    assert.match(details.summary, /19 uses in 7 files, 1 only possible$/);
    assert.match(guidance, /codegraph_uses saves a grep/);
    assert.deepEqual(world.others(), []);

    const narrowed = (await pi.prompt(uses("compose", { path: "./src/mail.ts" }))).text.split("\n\n");
    // The string is in a file that has the other `compose`.
    assert.deepEqual(narrowed.slice(0, 2), [mail, "Unlikely: 1 as a mere word of a string or a text."]);
    assert.match(
      (await pi.prompt(uses("compose", { path: "src/base.ts" }))).text,
      /^\[src\/base\.ts does not define compose/,
    );
  },
);

test("overrides are named, and a call on an unknown object is only possible", async (world) => {
  const pi = await world.pi(await world.project("app", WEB_APP));
  const [own, byName] = (await pi.prompt(uses("Scaffold.add_rule"))).text.split("\n\n");
  assert.match(own, /src\/web\/app\.py\n {2}7 overrides it in App: def add_rule/);
  assert.match(own, /6 in Scaffold\.route: /);
  assert.match(own, /tests\/test_basic\.py\n {2}2 in test_rule: /);
  assert.equal(byName, 'Possible, 1 use on anything:\nsrc/web/firewall.py\n  7 in close: anything.add_rule("deny")');
});

test("a name that was renamed away is still found on disk, before and after a sync", async (world) => {
  const pi = await world.pi(await world.project("app", ROUTER));
  const renaming = bash("sleep 0.2; rm src/mail*; sed -i 's/const compose/const pipe/' src/compose.ts");
  for (const steps of [[[renaming, uses("compose")]], [explore("pipe"), uses("compose")]]) {
    const { text } = (await pi.prompt(...steps)).results.find(({ toolName }) => toolName === "codegraph_uses");
    assert.match(text, /^No file defines compose\.\n\nPossible, 15 uses by name alone:\nsrc\/base\.ts\n {2}1: import/);
  }
});

test("it stays within 4,000 characters, by leaving out the texts of lines before their numbers", async (world) => {
  const user = lines('import { compose } from "./compose";', ...Array(20).fill("compose([]);"));
  const users = Array.from({ length: 30 }, (_, number) => [`src/user${number}.ts`, user]);
  const pi = await world.pi(await world.project("app", { ...ROUTER, ...Object.fromEntries(users) }));
  const { text } = await pi.prompt(uses("src/compose.ts#compose"));
  assert.ok(text.length <= 4000);
  assert.match(text, /645 uses:/);
  assert.match(text, /\nsrc\/user29\.ts\n {2}2: compose.*\n {2}also 1, 3, .*, 21\n/);
  const person = await pi.command("uses src/compose.ts#compose");
  assert.equal(person.match(/^src\/\S+:\d+/gm).length, 646);
  assert.match(text, /Likely tests: src\/compose\.test\.ts$/);
});

test("another language is answered from the graph, with each line read from the disk", async (world) => {
  const files = {
    "tax.php": lines("<?php function tax($sum) {", "  return $sum;", "}", "function pay() {", "  return tax(1);", "}"),
  };
  const root = await world.project("app", files);
  const pi = await world.pi(root);
  assert.match(
    (await pi.prompt(uses("tax"))).text,
    /^tax is defined at tax\.php:1: .*\n1 use:\ntax\.php\n {2}5 in pay: return tax\(1\);\n/,
  );
  world.write(root, { "tax.php": `\n${files["tax.php"]}` });
  assert.match((await pi.prompt(uses("tax"))).text, /tax\.php:2: .*in text that is not parsed:\ntax\.php\n {2}6: /s);
});

test("other encodings are read, ignored files are not, and one that is too large is named", async (world) => {
  const call = 'import { compose } from "../compose";\ncompose([]); // é\n';
  const root = await world.project("app", ROUTER);
  world.write(root, {
    ".gitignore": "made\n",
    "src/made/a.ts": call,
    "src/node_modules/a.ts": call,
    "src/build/plan.ts": call,
    "src/old/latin.ts": Buffer.from(call, "latin1"),
    "src/old/wide.ts": Buffer.from(`\ufeff${call}`, "utf16le"),
    "src/old/huge.js": " ".repeat(17 << 20),
  });
  const { text, details } = await (await world.pi(root)).prompt(uses("src/compose.ts#compose"));
  assert.match(text, /^\[Too large, so not searched: src\/old\/huge\.js\.\]\n.*\n21 uses:/s);
  assert.doesNotMatch(text, /made|node_modules|not parsed|Every file/);
  assert.equal(details.warning, "not all checked");
});

test("a wrong name or a sentence gets a remedy, and a link out of the project is not read", async (world) => {
  const root = await world.project("app", ROUTER);
  const outside = world.write(world.mkdir("outside"), { "secret.ts": "export const secret = compose([]);\n" });
  symlinkSync(join(outside, "secret.ts"), join(root, "src/secret.ts"));
  symlinkSync(outside, join(root, "src/linked"));
  await world.codegraph(root, "sync");
  const pi = await world.pi(world.mkdir("app/src"));
  assert.doesNotMatch((await pi.prompt(uses("compose"))).text, /secret/);
  const { text } = await pi.prompt(uses("compoze"));
  assert.match(
    text,
    /^\[File paths below are relative to .*app\.\]\n\n.* defines or uses compoze\. Nearest names: compose/,
  );
  const refusal = await pi.prompt(uses("who calls compose"));
  assert.ok(refusal.isError);
  assert.match(refusal.text, /not a symbol's name\. Give one name/);
});

test('"uses": false takes away the tool and its guidance', async (world) => {
  world.settings({ uses: false });
  const { tools, guidance } = await (await world.pi(await world.project("alpha"))).prompt();
  assert.deepEqual(tools, ["codegraph_explore", "codegraph_show"]);
  assert.doesNotMatch(guidance, /codegraph_uses/);
});

for (const version of ["0.9.9", "1.4.1"]) {
  test(`it reads the index of codegraph ${version}`, { version }, async (world) => {
    const pi = await world.pi(await world.project("app", ROUTER));
    assert.match(
      (await pi.prompt(uses("compose", { path: "compose.ts" }))).text,
      /15 uses:.*Likely tests: src\/compose\.test/s,
    );
  });
}

test("a name that only the index still has is not offered as its own nearest", async (world) => {
  const root = world.write(await world.project("alpha"), { "src/alpha.ts": "export const other = 1;\n" });
  const { text } = await (await world.pi(root)).prompt(uses("alphaCart"));
  assert.match(text, /^No file defines or uses alphaCart\./);
  assert.doesNotMatch(text, /Nearest.*alphaCart/);
});

test("it gives a file's importers, counts mere words, and names the docs last", async (world) => {
  const root = await world.project("app", {
    "shop/cart.py": "class Cart:\n    def add(self, item): ...\n",
    "shop/till.py": 'from shop.cart import Cart\nprint("add one more")\nCart().add(1), Cart().add(2)\n',
    "pyproject.toml": '[project.scripts]\ncart = "shop.cart:Cart"\n',
    "README.md": "Call `Cart.add` to add a line.\n",
  });
  const pi = await world.pi(root);
  const ask = async (symbol) => (await pi.prompt({ name: "codegraph_uses", args: { symbol } })).results[0].text;
  assert.match(
    await ask("Cart.add"),
    /\n2 uses:\nshop\/till\.py\n {2}3 ×2: .*\n\nUnlikely: 1 as a mere word .*\n\nNamed in 1 line of comments and docs:\nREADME\.md\n {2}1: Call /,
  );
  assert.match(
    await ask("shop/cart.py"),
    /^shop\/cart\.py is a file\.\n1 use:\nshop\/till\.py\n.*pyproject\.toml\n {2}2: /s,
  );
});

test("a file's importers include code that is not parsed, and its tests the one that is named after it", async (world) => {
  const root = await world.project("app", {
    "shop/cart.py": "def total(): ...\n",
    "fast/sums.pyx": "from shop import (\n    cart,\n)\n",
    "tests/test_cart.py": "def test_it(): ...\n",
  });
  const { text } = await (await world.pi(root)).prompt(uses("shop/cart.py"));
  assert.match(text, /fast\/sums\.pyx\n {2}2: cart,\n.*Likely tests: tests\/test_cart\.py$/s);
});

// `tests` lists every test that can reach a change, in the form that its runner takes.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { casesOf, editedBy } from "./support/cases.mjs";
import { NODE } from "./support/commands.mjs";
import { BIN, ROOT } from "./support/programs.mjs";
import { test } from "./support/world.mjs";

test("each case of reach lists its tests, and no other", async (world) => {
  const cases = casesOf("reach");
  assert.ok(cases.length > 0);
  for (const [number, found] of cases.entries()) {
    const root = world.write(world.commitAll(world.write(world.mkdir(`case${number}`), found.files)), editedBy(found));
    const { code, stdout } = await world.shell(root, "tests", "--json");
    const expected = found.stated("tests").flatMap((line) => line.split(" ").filter(Boolean));
    assert.deepEqual([code, JSON.parse(stdout).tests.sort()], [0, expected.sort()], found.name);
  }
});

test("check names the nearest tests of data, and of a handler that no call leads to", async (world) => {
  const cases = casesOf("reach").filter(({ name }) => /snapshot|JSON|golden|by URL/.test(name));
  assert.equal(cases.length, 4);
  for (const [number, found] of cases.entries()) {
    const root = world.write(world.commitAll(world.write(world.mkdir(`case${number}`), found.files)), editedBy(found));
    const { stdout } = await world.shell(root, "check", "--json");
    assert.deepEqual(JSON.parse(stdout).tests, found.stated("tests"), found.name);
  }
});

test("more than three tests are listed, the nearest first", async (world) => {
  const files = { "m0.js": "export const m0 = () => 1;\n" };
  for (let at = 0; at < 8; at++) {
    files[`m${at + 1}.js`] = `import { m${at} } from "./m${at}.js";\nexport const m${at + 1} = () => m${at}();\n`;
    files[`t${8 - at}.test.js`] = `import { m${at} } from "./m${at}.js";\nit("runs", () => m${at}());\n`;
  }
  const { stdout } = await world.shell(world.write(world.mkdir("app"), files), "tests", "m0.js");
  assert.equal(stdout, [8, 7, 6, 5, 4, 3, 2, 1].map((at) => `t${at}.test.js\n`).join(""));
});

test("Go's tests are given by their packages", async (world) => {
  const root = world.write(world.mkdir("app"), {
    "go.mod": "module example.org/a\n",
    "tax/tax.go": "package tax\nfunc Levy() int { return 1 }\n",
    "tax/one_test.go": "package tax\nfunc TestOne() { Levy() }\n",
    "tax/two_test.go": "package tax\n",
    "main.go": 'package main\nimport "example.org/a/tax"\nvar due = tax.Levy()\n',
    "main_test.go": "package main\n",
    "other/other_test.go": "package other\n",
  });
  assert.equal((await world.shell(root, "tests", "tax/tax.go")).stdout, "./tax\n.\n");
});

test("the manual's line passes paths with spaces, runs nothing for no test, and fails when tests does", async (world) => {
  const [line] = readFileSync(join(ROOT, "docs/check.md"), "utf8").match(/^.*xargs -0.*$/m);
  const script = line.replace("pi-codegraph-native", `'${NODE}' '${BIN}'`).replace("npx vitest run", "printf '<%s>'");
  const run = async (cwd) => {
    const { code, stdout } = await world.run(["sh", "-c", script], { cwd });
    return [code, stdout];
  };
  const root = world.write(world.mkdir("app"), { "a.js": "", "it's a.test.js": 'import "./a.js";\n' });
  assert.deepEqual(await run(root), [2, ""]);
  assert.deepEqual(await run(world.commitAll(root)), [0, ""]);
  assert.deepEqual(await run(world.write(root, { "a.js": "export const a = 1;\n" })), [0, "<it's a.test.js>"]);
});

// `check` of what is being committed, and of commits. Its verdict never says more than it knows.
import assert from "node:assert/strict";
import * as fs from "node:fs";
import { join } from "node:path";
import { NODE } from "./support/commands.mjs";
import { BIN } from "./support/programs.mjs";
import { test } from "./support/world.mjs";

const SHOP = { "tax.py": "def levy():\n    return 1\n", "cart.py": "from tax import levy\n", "notes.py": "" };
const RENAMED = { "tax.py": SHOP["tax.py"].replace("levy", "duty") };
const MENDED = { "cart.py": "from tax import duty\n" };

function shop(world, files = SHOP) {
  const root = world.commitAll(world.write(world.mkdir("shop"), files));
  fs.writeFileSync(join(root, ".git/hooks/pre-commit"), `#!/bin/sh\nexec '${NODE}' '${BIN}' check\n`, { mode: 0o755 });
  return root;
}

/** git shows a hook's output on stderr. */
async function commit(world, cwd, ...words) {
  const { code, stderr } = await world.run(["git", "commit", "--message=Work", ...words], { cwd });
  return [code, stderr.trim()];
}

const lastLine = ({ code, stdout }) => [code, stdout.trim().split("\n").at(-1)];

test("a hook refuses a rename of which only one file is staged or named, and passes the whole", async (world) => {
  const root = world.write(shop(world), { ...RENAMED, ...MENDED });
  const refusal = /^cart\.py:1:17: broken, as levy was renamed to duty: from tax import levy$/m;
  const named = await commit(world, root, "tax.py");
  world.git(root, "add", "tax.py");
  for (const [code, output] of [named, await commit(world, root)]) {
    assert.equal(code, 1);
    assert.match(output, refusal);
  }
  assert.equal((await commit(world, root, "--all"))[0], 0);
});

test("a hook refuses a move whose new file was never added", async (world) => {
  const root = world.write(shop(world), { "rates.py": SHOP["tax.py"], "cart.py": "from rates import levy\n" });
  fs.rmSync(join(root, "tax.py"));
  const [code, output] = await commit(world, root, "--all");
  assert.equal(code, 1);
  assert.match(output, /^cart\.py:1:6: broken, as rates\.py is not staged/m);
  world.git(root, "add", "--update");
  world.git(root, "add", "--intent-to-add", "rates.py");
  assert.equal((await commit(world, root))[0], 1);
  world.git(root, "add", "rates.py");
  assert.equal((await commit(world, root))[0], 0);
});

test("a hook passes a sound commit beside unstaged work, in a worktree too", async (world) => {
  const main = shop(world);
  world.git(main, "worktree", "add", "../linked");
  for (const root of [main, join(main, "../linked")]) {
    world.write(root, { ...RENAMED, "notes.py": "TODO = 1\n", "draft.py": "def (\n" });
    const [code, output] = await commit(world, root, "notes.py");
    assert.deepEqual(
      [code, output.split("\n").at(-1)],
      [0, "1 staged source file changed against HEAD: no break was found."],
    );
    assert.equal((await world.shell(root, "check")).code, 1);
  }
});

test("--staged and A..B read git's files, whatever is on disk", async (world) => {
  const root = world.write(shop(world), RENAMED);
  assert.deepEqual(lastLine(await world.shell(root, "check", "--staged")), [
    0,
    "No staged source file differs from HEAD.",
  ]);
  world.git(root, "add", "tax.py");
  world.write(root, SHOP);
  assert.deepEqual(lastLine(await world.shell(root, "check", "--staged")), [
    1,
    "1 staged source file changed against HEAD: 1 place broken.",
  ]);
  world.git(root, "switch", "--create", "feature");
  world.git(root, "commit", "--no-verify", "--message=Rename");
  world.git(root, "switch", "--force", "main");
  fs.rmSync(join(root, "cart.py"));
  for (const range of ["main..feature", "main...feature", "..feature"]) {
    const { code, stdout } = await world.shell(root, "check", range);
    assert.equal(code, 1);
    assert.match(stdout, /^cart\.py:1:17: broken/m);
  }
  assert.equal((await world.shell(root, "check", "feature..main")).code, 0);
  for (const words of [["main..none"], ["main..feature", "--staged"]]) {
    assert.equal((await world.shell(root, "check", ...words)).code, 2);
  }
});

test("a changed file that could not be judged gives status 3, and the last line says so", async (world) => {
  const large = `x = 1\n${"# filler\n".repeat(300_000)}`;
  const latin = (letter) => Buffer.from(`# coding: latin-1\nNAME = "caf${letter}"\n`, "latin1");
  const deep = (name) => `${name} = ${"(".repeat(3000)}1${")".repeat(3000)}\n`;
  const root = shop(world, { "large.py": large, "latin.py": latin("\xe9"), "deep.py": deep("x") });
  assert.deepEqual(lastLine(await world.shell(root, "check")), [0, "No source file differs from HEAD."]);
  for (const change of [
    { "large.py": large.replace("x", "y") },
    { "latin.py": latin("\xe8") },
    { "deep.py": deep("y") },
  ]) {
    world.git(root, "checkout", "--", ".");
    const output = await world.shell(world.write(root, change), "check");
    assert.deepEqual(lastLine(output), [
      3,
      "1 source file changed against HEAD: it could not be checked. The check is not complete.",
    ]);
    assert.ok(output.stdout.includes(`: ${Object.keys(change)[0]}.`), output.stdout);
  }
});

test("a file under a filter is named as not compared, and fails only once it has changed", async (world) => {
  world.git(world.folder, "config", "--global", "filter.pointer.clean", "cksum");
  const root = shop(world, { ...SHOP, ".gitattributes": "tax.py filter=pointer\n" });
  const clean = await world.shell(root, "check");
  assert.deepEqual(clean.stdout.split("\n\n"), [
    "Stored through LFS or another filter, so not compared: tax.py.",
    "No source file that could be compared differs from HEAD.\n",
  ]);
  assert.equal(clean.code, 0);
  assert.equal((await world.shell(world.write(root, { "tax.py": "" }), "check")).code, 3);
});

test("a worktree's .git file is no unchecked file", async (world) => {
  const root = shop(world);
  world.git(root, "worktree", "add", "../linked");
  assert.equal((await world.shell(join(root, "../linked"), "check")).stdout, "No source file differs from HEAD.\n");
});

// What git ignores, git's own files and `.env` files never reach the model through us. Printed text stays text.
import assert from "node:assert/strict";
import * as fs from "node:fs";
import { join } from "node:path";
import { NODE } from "./support/commands.mjs";
import { explore, show, write } from "./support/model.mjs";
import { BIN } from "./support/programs.mjs";
import { lines } from "./support/samples.mjs";
import { sourceOf, test } from "./support/world.mjs";

const SECRET = { "local.py": 'API_KEY = "hunter2"\n', "app.py": "from settings import API_KEY\n" };

const WAYS_TO_IGNORE = {
  "a .gitignore with a Latin-1 byte": (world, root) =>
    world.write(root, { ".gitignore": Buffer.from("# caf\xe9\nlocal.py\n", "latin1") }),
  "the excludesFile of the repository": (world, root) => {
    world.git(root, "config", "core.excludesFile", join(world.write(world.home, { patterns: "local.py" }), "patterns"));
    return root;
  },
  "an excludesFile of an included configuration": (world, root) => {
    world.write(world.home, { patterns: "local.py", more: "[core]\nexcludesFile = ~/patterns\n" });
    world.git(root, "config", "--global", "include.path", "more");
    return root;
  },
  "the shared info/exclude of a worktree": (world, root) => {
    world.git(world.write(root, { ".git/info/exclude": "local.py" }), "worktree", "add", "../linked");
    return join(root, "../linked");
  },
};

for (const [way, ignore] of Object.entries(WAYS_TO_IGNORE)) {
  test(`a search does not show a file that is ignored by ${way}`, async (world) => {
    const root = world.write(ignore(world, world.commitAll(world.mkdir("app"))), SECRET);
    const { stdout } = await world.shell(root, "show", "API_KEY");
    assert.match(stdout, /app\.py/);
    assert.doesNotMatch(stdout, /hunter2/);
  });
}

test("every file that git sees is searched, and packages that are only installed are named", async (world) => {
  const user = "from tax import levy\n";
  const tracked = ["dist/a.py", "ignored/a.py", "obj/a.py", "src/vendor/a.py"];
  const root = world.write(world.mkdir("app"), Object.fromEntries(tracked.map((path) => [path, user])));
  world.write(world.commitAll(world.write(root, { "tax.py": "def levy(): pass\n" })), {
    ".gitignore": "ignored/\n*_local.py\n",
    "ignored/untracked.py": user,
    "web/.gitignore": "!kept_local.py\n",
    "web/kept_local.py": user,
    "node_modules/left/pad.js": "levy",
  });
  const { places, unchecked } = JSON.parse((await world.shell(root, "uses", "levy", "--json")).stdout);
  assert.deepEqual(
    places.map(({ file }) => file),
    [...tracked, "web/kept_local.py"],
  );
  assert.deepEqual(unchecked, [{ reason: "installed-packages", files: ["node_modules"] }]);
});

for (const hasGit of [true, false]) {
  test(`the model gets no line of a secret, ${hasGit ? "with" : "without"} git, and is told so`, async (world) => {
    const root = await world.project("alpha");
    world.write(root, { ".env": "TOKEN=hunter2\n", ".env.example": "TOKEN=changeme\n", ".gitignore": "local.py\n" });
    if (hasGit) world.git(world.commitAll(root), "remote", "add", "origin", "https://me:hunter2@example.org/app");
    world.write(root, { "local.py": lines("def token():", '    return "hunter2"') });
    fs.symlinkSync(".env", join(root, "harmless.cfg"));
    const pi = await world.pi(root);
    const refused = [
      ".env",
      "./.env:1",
      "local.py:1-2",
      "local.py#token",
      "harmless.cfg:1",
      ...(hasGit ? [".git/config:1-20"] : []),
    ];
    const { results } = await pi.prompt(show([...refused, "TOKEN", "token", "hunter"]));
    assert.doesNotMatch(results[0].text, /hunter2/);
    for (const entry of refused) assert.ok(results[0].text.includes(`${entry}: It is not shown`), results[0].text);
    assert.match(results[0].text, /^local\.py#token: .*git ignores it/m);
    assert.match(results[0].text, /TOKEN=changeme/);
  });
}

test("neither explore, a mention nor a note gives a line of a file that was ignored after it was indexed", async (world) => {
  const keys = lines(
    'import { round } from "./round";',
    "export function signingKey() {",
    '  return round(1) + "hunter2";',
    "}",
  );
  const root = await world.project("alpha", { ...sourceOf("alpha"), "src/keys.ts": keys });
  world.git(root, "init");
  world.write(root, { ".git/info/exclude": "keys.ts\n" });
  world.settings({ waitForEdits: false });
  const pi = await world.pi(root);
  await pi.prompt(explore("signingKey"), write("src/round.ts", "export function nearest() {}\n"));
  pi.model.steps = [];
  await pi.say("Explain @src/keys.ts#signingKey");
  const sent = JSON.stringify(pi.model.requests);
  assert.match(sent, /round was re/);
  assert.doesNotMatch(sent, /hunter2/);
});

test("source text that is printed in CI holds no command for the runner", async (world) => {
  const root = world.write(world.mkdir("app"), {
    "tax.py": "def levy(): pass\n",
    "::error::cart.py": 'from tax import levy; print("##[warning]a ##vso[task.complete]")\n',
  });
  world.write(world.commitAll(root), { "tax.py": "def duty(): pass\n" });
  for (const words of [["check"], ["check", "--json"], ["uses", "levy"], ["show", "levy"]]) {
    const { stdout } = await world.run([NODE, BIN, ...words], { cwd: root, env: { GITHUB_ACTIONS: "true" } });
    assert.match(stdout, /warning\]a/);
    assert.doesNotMatch(stdout, /##\w*\[|^\s*::/m);
  }
  const { breaks } = JSON.parse((await world.shell(root, "check", "--json")).stdout);
  assert.match(breaks[0].places[0].text, /"##\[warning\]/);
});

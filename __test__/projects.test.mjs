// Answers come from the right project, and say where that is.
import assert from "node:assert/strict";
import { renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { explore, show } from "./support/model.mjs";
import { sourceOf, test } from "./support/world.mjs";

const firstLine = (text) => text.split("\n")[0];

test("a subfolder gets its project's index, and the model's next read works", async (world) => {
  const root = await world.project("alpha");
  const read = ({ results: [text] }) => {
    const path = join(text.match(/relative to (.*)\.\]/)[1], text.match(/^\*\*`(.*alpha\.ts)`/m)[1]);
    return { name: "read", args: { path } };
  };
  const { results } = await (await world.pi(join(root, "src"))).prompt(explore("alphaCart"), read);
  assert.equal(results[1].text, sourceOf("alpha")["src/alpha.ts"]);
});

test("a folder of several projects names them, and projectPath picks one", async (world) => {
  await world.project("work/alpha");
  await world.project("work/libs/beta");
  await world.project("work/node_modules/alpha");
  const pi = await world.pi(join(world.folder, "work"));
  const { guidance, text, isError } = await pi.ask("Cart");
  assert.match(guidance, /projectPath to one of these projects: alpha, libs\/beta\.$/);
  assert.deepEqual(
    [isError, text],
    [true, "This folder holds several projects. Set projectPath to one of: alpha, libs/beta."],
  );
  assert.deepEqual(world.others(), []);
  assert.match((await pi.ask("Cart total", { projectPath: "libs/beta" })).text, /hello from beta/);
});

test("a single project below is simply used, and the home folder is searched one level only", async (world) => {
  const root = await world.project("home/alpha");
  await world.project("home/deep/beta");
  const { text } = await (await world.pi(world.home)).ask("Cart total");
  assert.equal(firstLine(text), `[File paths below are relative to ${root}.]`);
  assert.match(text, /hello from alpha/);
});

test("projectPath may be typed in any usual way, and goes to that project's own client", async (world) => {
  const [alpha, beta] = [await world.project("alpha"), await world.project("home/beta")];
  const pi = await world.pi(alpha);
  for (const projectPath of ["../home/beta", beta, "~/beta", "@../home/beta/", "~/beta/src", `@${beta}/src/round.ts`]) {
    const { text, details } = await pi.ask("Cart total", { projectPath });
    assert.match(text, /hello from beta/, projectPath);
    assert.equal(details.root, beta);
  }
  assert.ok(world.daemons().some(({ command }) => command.endsWith(beta)));

  for (const projectPath of [world.mkdir("plain"), "betta"]) {
    const { text, isError } = await pi.ask("Cart", { projectPath });
    assert.ok(isError && text.endsWith(`Set projectPath to one of: ${alpha}, ${beta}.`), text);
  }
});

test("a worktree inside the checkout gets explore only once it has an index of its own", async (world) => {
  const root = await world.project("alpha");
  world.git(world.commitAll(root), "worktree", "add", ".worktrees/feature");
  const worktree = join(root, ".worktrees/feature");
  world.write(worktree, { "src/alpha.ts": sourceOf("alpha")["src/alpha.ts"].replace("from alpha", "from the branch") });

  const pi = await world.pi(join(worktree, "src"));
  const { tools, guidance, results } = await pi.prompt(show(["alphaCart.total"]));
  assert.deepEqual(tools, ["codegraph_show", "codegraph_uses"]);
  assert.match(results[0].text, /hello from the branch/);
  assert.doesNotMatch(guidance, /explore|index/);
  const fromOutside = await (await world.pi(root)).ask("alphaCart total", { projectPath: worktree });
  assert.ok(fromOutside.isError && fromOutside.text.includes("worktree with no index of its own"), fromOutside.text);
  assert.equal(pi.notices.filter((notice) => /worktree.*\/codegraph init/.test(notice)).length, 1);

  await pi.command("init", /^Indexed/);
  const own = await pi.ask("alphaCart total");
  assert.match(own.text, /hello from the branch/);
  assert.equal(firstLine(own.text), `[File paths below are relative to ${worktree}.]`);
});

test("tools and guidance follow an index that comes and goes", async (world) => {
  const root = world.write(world.mkdir("alpha"), sourceOf("alpha"));
  const pi = await world.pi(root);
  for (let round = 0; round < 2; round++) {
    const { tools, guidance } = await pi.prompt();
    assert.deepEqual([tools, guidance], [[], undefined]);
    await world.family.gone(({ pid }) => pid !== pi.pid);

    await world.project("alpha");
    const ready = await pi.ask("alphaCart total");
    assert.ok(ready.guidance);
    assert.match(ready.text, /hello from alpha/);
    rmSync(join(root, ".codegraph"), { recursive: true });
  }
});

test("CODEGRAPH_DIR names the index folder", async (world) => {
  const root = await world.project("alpha");
  renameSync(join(root, ".codegraph"), join(root, ".index"));
  assert.deepEqual((await (await world.pi(root)).prompt()).tools, []);
  const pi = await world.pi(root, { env: { CODEGRAPH_DIR: ".index" } });
  assert.match((await pi.ask("alphaCart total")).text, /hello from alpha/);
  await world.attached();
});

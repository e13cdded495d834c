// A clone of a project to move about in, and `check` of it.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { basename, join, resolve } from "node:path";
import { BIN } from "../../__test__/support/programs.mjs";
import { timed } from "../rounds.mjs";

/** Nobody reads their cases while changing the product. */
const KEPT_OUT = ["click", "commons-math", "eslint", "h3", "naga", "pylint", "tools", "xarray"];

export function cloneOf(world, source) {
  const name = basename(resolve(source));
  const root = join(world.mkdir("replays"), name);
  world.git(world.folder, "clone", "--quiet", resolve(source), root);
  const options = { cwd: root, env: world.env, encoding: "utf8", maxBuffer: 1 << 30 };
  const git = (...words) => world.git(root, ...words);
  git.quietly = (...words) => spawnSync("git", words, options).stdout;
  const head = git("rev-parse", "--short=8", "HEAD").trim();

  async function check(base = "HEAD") {
    const { ms, value } = await timed(() => spawnSync(process.execPath, [BIN, "check", "--json", base], options));
    assert.ok(value.stdout, value.stderr);
    const { breaks } = JSON.parse(value.stdout);
    return { ms, status: value.status, breaks, places: breaks.flatMap(({ places }) => places) };
  }
  const isKeptOut = KEPT_OUT.includes(name);
  return {
    name,
    root,
    head,
    isKeptOut,
    title: `${name} at ${head}${isKeptOut ? ", kept out" : ""}`,
    options,
    git,
    check,
  };
}

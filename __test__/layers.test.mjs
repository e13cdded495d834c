// Imports point down only. Cargo refuses a cycle between crates; this refuses one inside a crate or extension/.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { IS_WINE, ROOT } from "./support/programs.mjs";

const CRATES = ["src", ...readdirSync(join(ROOT, "crates")).map((name) => `crates/${name}/src`)];

function findCycle(edges) {
  const cleared = new Set();
  const visit = (path) => {
    for (const [, to] of edges.filter(([from, to]) => from === path.at(-1) && !cleared.has(to))) {
      const cycle = path.includes(to) ? [...path, to] : visit([...path, to]);
      if (cycle) return cycle;
    }
    cleared.add(path.at(-1));
  };
  return edges.map(([from]) => visit([from])).find(Boolean);
}

/** Each file's module path and code, without its tests and comments. */
function modulesOf(folder) {
  const files = readdirSync(join(ROOT, folder), { recursive: true }).filter((name) => /(?<!tests)\.rs$/.test(name));
  return files.map((name) => ({
    path: name
      .replace(/(^lib|^main|[\\/]mod)?\.rs$/, "")
      .replace(/^(unix|windows)\b/, "platform")
      .split(/[\\/]/)
      .filter(Boolean),
    code: readFileSync(join(ROOT, folder, name), "utf8")
      .replace(/\nmod tests \{.*/s, "")
      .replace(/\/\/.*/g, ""),
  }));
}

/** The paths that `code` names from `crate::` or `super::`, with `{a, b}` spread out. */
function pathsIn({ path, code }) {
  return [...code.matchAll(/\b(crate|super)::((?:\w+::)*)(\w+|\{[^;]*\})/g)].flatMap(([, base, middle, last]) =>
    last
      .replace(/^\{|\}$|::\{[^}]*\}/g, "")
      .split(",")
      .filter((name) => name.trim())
      .map((name) => [...(base === "super" ? path.slice(0, -1) : []), ...`${middle}${name.trim()}`.split("::")]),
  );
}

for (const folder of CRATES) {
  test(`no module of ${folder} imports in a circle, or from a module around it`, () => {
    const modules = modulesOf(folder);
    const edges = modules.flatMap((module) =>
      pathsIn(module).map((to) => {
        const shared = to.findIndex((name, depth) => name !== module.path[depth]);
        assert.match(to[shared], /^[a-z_]+$/, `${module.path.join("::")} imports ${to.join("::")} from around it`);
        return [module.path, to].map((path) => path.slice(0, shared + 1).join("::"));
      }),
    );
    assert.ok(modules.length > 0);
    assert.equal(findCycle(edges)?.join(" → "), undefined);
  });
}

test("no feature imports another", () => {
  const features = modulesOf("crates/engine/src").filter(({ path }) => path[0] === "features" && path.length > 1);
  const crossings = features.flatMap((module) =>
    pathsIn(module)
      .filter((to) => to[0] === "features" && to[1] !== module.path[1])
      .map((to) => `${module.path.join("::")} → ${to.join("::")}`),
  );
  assert.ok(features.length > 0);
  assert.deepEqual(crossings, []);
});

test("no language is named outside languages/", () => {
  const folder = join(ROOT, "crates/analysis/src/languages");
  const languages = readdirSync(folder).filter((name) => !name.endsWith(".rs") && name !== "other");
  const quoted = languages.flatMap((name) =>
    readFileSync(join(folder, name, "mod.rs"), "utf8")
      .match(/extensions: "(.*)",\s*family: "(.*)"/)
      .slice(1)
      .flatMap((words) => words.replaceAll("+", "\\+").split(" ")),
  );
  const names = [...languages.filter((name) => name.length > 2), "javascript", "vue", "svelte", "golang"];
  const naming = new RegExp(
    `\\b(${names.join("|")})\\b|"\\.?(${quoted.join("|")})"|languages::(${languages.join("|")})\\b|tree_sitter_`,
    "i",
  );
  const modules = ["crates/analysis/src", "crates/engine/src"].flatMap(modulesOf);
  // `identifiers` lists ordinary words that look like code, such as the names of products.
  const outside = modules.filter(({ path }) => !["languages", "tests", "identifiers"].includes(path[0]));
  assert.ok(languages.length > 0 && modules.some(({ code }) => naming.test(code)));
  assert.deepEqual(
    outside
      .filter(({ code }) => naming.test(code))
      .map(({ path, code }) => `${path.join("::")}: ${code.match(naming)[0]}`),
    [],
  );
});

test("no module of extension/ imports in a circle", () => {
  const names = readdirSync(join(ROOT, "extension"), { recursive: true }).filter((name) => name.endsWith(".ts"));
  const edges = names.flatMap((name) =>
    [...readFileSync(join(ROOT, "extension", name), "utf8").matchAll(/"(\.\.?\/[\w/-]+\.ts)"/g)].map(([, to]) => [
      name,
      join(name, "..", to),
    ]),
  );
  assert.ok(edges.length > 0);
  assert.equal(findCycle(edges)?.join(" → "), undefined);
});

test("only the root package knows napi, the engine has no statics, and the tether has no SQLite", {
  skip: IS_WINE && "no cargo",
}, () => {
  const tree = (name) =>
    execFileSync("cargo", ["tree", "--locked", "--edges=normal", "--package", name], { cwd: ROOT, encoding: "utf8" });
  assert.doesNotMatch(tree("engine"), /napi/);
  assert.doesNotMatch(tree("mcp-tether"), /napi|sqlite/);
  for (const { path, code } of modulesOf("crates/engine/src")) {
    assert.doesNotMatch(code, /^\s*(pub\S* )?static /m, path.join("::"));
  }
});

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

test("no question imports another, and no feature of a session does", () => {
  const features = {
    "crates/queries/src": ["check", "show", "tests_to_run", "uses"],
    "crates/session/src": ["guidance", "layout", "mentions", "notes", "repeats"],
  };
  for (const [folder, names] of Object.entries(features)) {
    const modules = modulesOf(folder).filter(({ path }) => names.includes(path[0]));
    const crossings = modules.flatMap((module) =>
      pathsIn(module)
        .filter((to) => names.includes(to[0]) && to[0] !== module.path[0])
        .map((to) => `${module.path.join("::")} → ${to.join("::")}`),
    );
    assert.deepEqual([...new Set(modules.map(({ path }) => path[0]))].sort(), names);
    assert.deepEqual(crossings, []);
  }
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
  const modules = ["analysis", "workspace", "queries", "session", "cli"].flatMap((name) =>
    modulesOf(`crates/${name}/src`),
  );
  const outside = modules.filter(({ path }) => !["languages", "tests"].includes(path[0]));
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

const tree = (name) =>
  execFileSync("cargo", ["tree", "--locked", "--edges=normal", "--prefix=none", "--package", name], {
    cwd: ROOT,
    encoding: "utf8",
  });
const NEEDS_CARGO = { skip: IS_WINE && "no cargo" };

test("only the root package knows napi, a session has no statics, and the tether has no SQLite", NEEDS_CARGO, () => {
  assert.doesNotMatch(tree("session"), /napi/);
  assert.doesNotMatch(tree("mcp-tether"), /napi|sqlite/);
  for (const { path, code } of ["session", "queries", "workspace"].flatMap((name) => modulesOf(`crates/${name}/src`))) {
    assert.doesNotMatch(code, /^\s*(pub\S* )?static /m, path.join("::"));
  }
});

test("the shell's front needs neither tokio nor codegraph", NEEDS_CARGO, () => {
  assert.match(tree("cli"), /^analysis /m);
  assert.doesNotMatch(tree("cli"), /^(tokio|codegraph|mcp|napi)\b/m);
});

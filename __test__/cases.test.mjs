// The cases of cases/ that are one edit, made by the model in a real pi.
import assert from "node:assert/strict";
import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { edit, write } from "./support/model.mjs";
import { test } from "./support/world.mjs";

const FILLER = Object.fromEntries(
  Array.from({ length: 1100 }, (_, file) => [
    `filler/part${file}.lua`,
    Array.from({ length: 400 }, (_, line) => `-- filler ${file} and ${line} too\n`).join(""),
  ]),
);

function casesOf(kind) {
  const text = readFileSync(join(import.meta.dirname, `cases/${kind}.txt`), "utf8");
  return text
    .split(/^=== /m)
    .slice(1)
    .map((part) => {
      const [head, ...rest] = part.split(/^-- (.*) --\n/m);
      const [name, ...lines] = head.trim().split("\n");
      const stated = (key) =>
        lines.filter((line) => line.startsWith(`${key}:`)).map((line) => line.slice(key.length + 2));
      const files = Object.fromEntries(rest.flatMap((path, at) => (at % 2 === 0 ? [[path, rest[at + 1]]] : [])));
      return { name, stated, files };
    })
    .filter(({ stated }) => stated("edit").length === 1 && stated("delete").length === 0);
}

const pathsIn = (text = "") => [...new Set(text.match(/[\w/+-]+(\.\w+)*\.[a-z]+\b/g) ?? [])].sort();

for (const kind of ["forms", "imports", "languages", "large", "shapes", "tests"]) {
  test(`each case of ${kind} gets its note`, async (world) => {
    const cases = casesOf(kind);
    // The index plays no part in a note, so one serves every case.
    const root = await world.project("app", { "placeholder.lua": "function placeholder() end\n" });
    if (cases.some(({ stated }) => stated("large").length > 0)) world.write(root, FILLER);
    const pi = await world.pi(root);
    assert.ok(cases.length > 0);
    for (const { name, stated, files } of cases) {
      world.write(root, files);
      const [path, from, to] = stated("edit")[0].replaceAll("\\n", "\n").split(" | ");
      const isUnique = files[path].split(from).length === 2;
      const change = isUnique ? edit(path, from, to) : write(path, files[path].replace(from, to));
      const { note = "", isError } = await pi.prompt(change);
      assert.ok(!isError, name);
      const lists = (label) =>
        [...note.matchAll(new RegExp(`(?:${label}): (.*?)(?:\\. |\\n|\\]$)`, "g"))].map(([, list]) => list);
      for (const [key, label] of [
        ["broken", "Not yet edited|Possibly"],
        ["tests", "Likely tests"],
      ]) {
        for (const expected of stated(key))
          assert.deepEqual(pathsIn(lists(label).join(" ")), pathsIn(expected), `${name}: ${note}`);
      }
      for (const file of Object.keys(files)) rmSync(join(root, file));
    }
  });
}

// Each case of cases/ gives one answer by every route: the model's edits in a real pi, a script of its, and `check`.
import assert from "node:assert/strict";
import { readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { bash, write } from "./support/model.mjs";
import { filesIn } from "./support/notes.mjs";
import { test } from "./support/world.mjs";

const FILLER = Object.fromEntries(
  Array.from({ length: 1100 }, (_, file) => [
    `filler/part${file}.lua`,
    Array.from({ length: 400 }, (_, line) => `-- filler ${file} and ${line} too\n`).join(""),
  ]),
);
const KEPT = [".git", ".codegraph", "filler", "placeholder.lua"];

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
    });
}

/** Each edited file's new text. */
function editedBy({ stated, files }) {
  const edited = {};
  for (const line of stated("edit")) {
    const [path, from, to] = `${line} `.replaceAll("\\n", "\n").split(" | ");
    edited[path] = (edited[path] ?? files[path] ?? "").replace(from, () => to.replace(/ +$/, ""));
  }
  return edited;
}

/** One step for each way to make the case's change. */
function routesOf(world, found) {
  const [edited, { stated }] = [editedBy(found), found];
  if (stated("bash").length > 0) return { bash: stated("bash").map(bash) };
  const removals = stated("delete").map((path) => `rm '${path}'`);
  rmSync(world.mkdir("edited"), { recursive: true });
  const copy = `cp -R '${world.write(world.mkdir("edited"), edited)}/.' .`;
  return {
    tools: [...Object.entries(edited).map(([path, text]) => write(path, text)), ...removals.map(bash)],
    script: bash([copy, ...removals].join(" && ")),
  };
}

for (const kind of ["forms", "imports", "languages", "large", "routes", "shapes", "tests"]) {
  test(`each case of ${kind} gets its answer by every route`, async (world) => {
    const cases = casesOf(kind);
    // The index plays no part in a note, so one serves every case.
    const root = await world.project("app", { "placeholder.lua": "function placeholder() end\n" });
    if (cases.some(({ stated }) => stated("large").length > 0)) world.write(root, FILLER);
    world.write(world.commitAll(root), { ".git/info/exclude": ".codegraph" });
    const pi = await world.pi(root);
    const reset = (files) => {
      for (const name of readdirSync(root)) if (!KEPT.includes(name)) rmSync(join(root, name), { recursive: true });
      world.write(root, files);
    };
    assert.ok(cases.length > 0);
    for (const found of cases) {
      const assertAnswer = (answer, route, text) => {
        for (const key of ["broken", "tests"]) {
          for (const expected of found.stated(key)) {
            const message = `${found.name}, by ${route}: ${text}`;
            assert.deepEqual([...new Set(answer[key])].sort(), expected.split(" ").filter(Boolean).sort(), message);
          }
        }
      };
      reset(found.files);
      world.commitAll(root);
      for (const [route, step] of Object.entries(routesOf(world, found))) {
        reset(found.files);
        const { note, results } = await pi.prompt(step);
        assert.deepEqual(
          results.filter(({ isError }) => isError),
          [],
        );
        const { sure, possible, tests } = filesIn(note);
        assertAnswer({ broken: [...sure, ...possible], tests }, route, note);
      }
      const { code, stdout } = await world.shell(root, "check", "--json");
      const { breaks, tests } = JSON.parse(stdout);
      const places = breaks.flatMap(({ places }) => places);
      assertAnswer({ broken: places.map(({ file }) => file), tests }, "check", stdout);
      assert.equal(code, places.some(({ sure }) => sure) ? 1 : 0, found.name);
      await pi.send("new_session");
      pi.forget();
    }
  });
}

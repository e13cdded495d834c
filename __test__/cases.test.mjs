// A sample of cases/ gives one answer by every route: the model's edits in a real pi, a script of its, and `check`.
import assert from "node:assert/strict";
import { readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { casesOf, editedBy } from "./support/cases.mjs";
import { bash, write } from "./support/model.mjs";
import { filesIn } from "./support/notes.mjs";
import { test } from "./support/world.mjs";

const FILLER = Object.fromEntries(
  Array.from({ length: 1100 }, (_, file) => [
    `filler/part${file}.lua`,
    Array.from({ length: 400 }, (_, line) => `-- filler ${file} and ${line} too\n`).join(""),
  ]),
);
/** All are asked in memory. Here one in so many is, besides those that need a shell or a large project. */
const SAMPLE = 8;
const KEPT = [".git", ".codegraph", "filler", "placeholder.lua"];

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

for (const kind of ["forms", "imports", "languages", "large", "mistakes", "routes", "shapes", "tests"]) {
  test(`cases of ${kind} get their answer by every route`, async (world) => {
    const cases = casesOf(kind).filter((_, at) => ["large", "routes"].includes(kind) || at % SAMPLE === 0);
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
      const expected = ["sure", "possible"].flatMap((key) => found.stated(key).map((place) => `${key}: ${place}`));
      const [likely] = found.stated("tests").map((stated) => stated.split(" ").filter(Boolean));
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
        const message = `${found.name}, by ${route}: ${note}`;
        assert.deepEqual(new Set([...sure, ...possible]), new Set(expected.map((it) => it.split(/: ?/)[1])), message);
        // A note names only those with good evidence.
        if (likely) assert.deepEqual(new Set([...tests, ...likely]), new Set(likely), message);
      }
      const { code, stdout } = await world.shell(root, "check", "--json");
      const { breaks, tests } = JSON.parse(stdout);
      const said = breaks.flatMap(({ message, places }) =>
        places.map(({ file, line, sure }) => `${sure ? "sure" : "possible"}: ${file}:${line} ${message}`),
      );
      assert.deepEqual(new Set(said), new Set(expected), found.name);
      if (likely) assert.deepEqual(new Set(tests), new Set(likely), `${found.name}: ${stdout}`);
      assert.equal(code, found.stated("sure").length > 0 ? 1 : 0, found.name);
      await pi.send("new_session");
      pi.forget();
    }
  });
}

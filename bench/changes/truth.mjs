// What a compiler and a traced run say of a project's edits. It takes minutes, so it is kept.
import assert from "node:assert/strict";
import * as fs from "node:fs";
import { join } from "node:path";
import { CACHE } from "../projects.mjs";
import { breakingEdits, definitionsIn, MUTATIONS, withStatement } from "./mutations.mjs";

const BREAKING_EDITS = 60;
const TRACED_FUNCTIONS = 300;
/** Raise it when the way that the truth is found changes. */
const FORMAT = 1;

export async function truthOf(name, subject, { world, root }) {
  const kept = join(CACHE, `truth-${FORMAT}-${subject.spec.replace(" ", "-")}.json`);
  if (!fs.existsSync(kept)) {
    console.error(`Compiling and tracing ${subject.spec}, once.`);
    fs.writeFileSync(kept, JSON.stringify(await findTruth(name, subject, world, root)));
  }
  return JSON.parse(fs.readFileSync(kept, "utf8"));
}

async function findTruth(name, subject, world, indexedRoot) {
  const files = Object.fromEntries(subject.source());
  const root = world.write(world.mkdir(`${name}-truth`), files);
  subject.prepare?.(root);
  const definitions = definitionsIn(
    indexedRoot,
    files,
    (path) => !subject.isTest(path) && !/(^|\/)test(s|data)\//.test(path),
  );
  const functions = definitions.filter(({ body }) => body).slice(0, TRACED_FUNCTIONS);
  const before = subject.errors(root);
  const breaks = breakingEdits(definitions, BREAKING_EDITS).map(({ definition, kind }) => {
    const { path } = definition;
    world.write(root, { [path]: MUTATIONS[kind](files[path], definition, subject.parameter) });
    const broken = withNewErrors(before, subject.errors(root));
    world.write(root, { [path]: files[path] });
    return { definition, kind, broken };
  });
  assert.ok(
    breaks.some(({ broken }) => broken.length > 0),
    `no edit of ${name} gave an error`,
  );
  if (!subject.trace) return { breaks, functions };

  const marked = { ...files };
  for (const [id, definition] of [...functions.entries()].sort((a, b) => b[1].body - a[1].body)) {
    marked[definition.path] = withStatement(marked[definition.path], definition, subject.marker(id));
  }
  const records = subject.trace(world.write(root, marked));
  assert.ok(records.length > 0, `no test of ${name} ran`);
  const affected = new Map();
  for (const [id, definition] of functions.entries()) {
    const own = records.filter((record) => record.id === id);
    const { path } = definition;
    if (!affected.has(path)) affected.set(path, await world.codegraph(indexedRoot, "affected", "--quiet", path));
    definition.affected = affected.get(path).split("\n").filter(Boolean);
    definition.tests = [...new Set(own.map(({ test }) => test))].filter(subject.isTest);
    definition.callers = [...new Set(own.map(({ caller }) => caller))].filter((caller) =>
      files[caller]?.includes(definition.name),
    );
  }
  return { breaks, functions };
}

function withNewErrors(before, after) {
  const count = (errors, { file, message }) =>
    errors.filter((error) => error.file === file && error.message === message).length;
  const kinds = new Map(after.map((error) => [`${error.file} ${error.message}`, error]));
  return [
    ...new Set(
      [...kinds.values()].filter((error) => count(after, error) > count(before, error)).map(({ file }) => file),
    ),
  ];
}

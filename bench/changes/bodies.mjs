// Which test files reach a function, by one run of the tests with a marker in each function's body.
import assert from "node:assert/strict";
import { withStatement } from "./mutations.mjs";
import { changesOf } from "./text.mjs";
import { whileChanged } from "./tools.mjs";

const COUNT = 200;
const MARKED = 400;

/** `subject.trace` gives a line of a marker's number and a test file for each pair that met. */
export async function bodiesIn({ subject, root, files, language, definitions }) {
  const caseOf = (definition, statement) => {
    const { path, name } = definition;
    return { path, name, edit: withStatement(definition, files[path], language, statement) };
  };
  const functions = definitions.filter((one) => caseOf(one, "").edit).slice(0, MARKED);
  const marked = functions.map((definition, id) => caseOf(definition, language.marker(id)));
  const log = await whileChanged(root, files, changesOf(files, marked), () => subject.trace(root));
  const tests = functions.map(() => new Set());
  for (const [, id, test] of log.matchAll(/^(\d+) (.*)$/gm)) if (test in files) tests[id].add(test);
  const bodies = functions
    .map((definition, id) => ({ ...caseOf(definition, language.statement), tests: [...tests[id]].sort() }))
    .filter((body) => body.tests.length > 0);
  assert.ok(bodies.length > 0, `no test of ${subject.spec} ran`);
  return bodies.slice(0, COUNT);
}

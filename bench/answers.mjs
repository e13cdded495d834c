// Checks and multiplies codegraph's answers.
import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { sourceLines } from "../__test__/support/answers.mjs";

/** More than an error or a "nothing found" could match by chance. */
const MIN_REAL_LINES = 20;
/** A long session. */
export const MANY_ANSWERS = 100;

/** Fails unless `answer` quotes lines that are really in the project's files. */
export function assertRealSource(root, answer) {
  const real = [...Map.groupBy(sourceLines(answer), ({ file }) => join(root, file))].flatMap(([path, quoted]) => {
    const onDisk = existsSync(path) ? readFileSync(path, "utf8").split("\n") : [];
    return quoted.filter(({ number, code }) => onDisk[number - 1] === code);
  });
  assert.ok(real.length >= MIN_REAL_LINES, `This answer holds no real source:\n${answer}`);
}

/** A long session made of a few real answers. Each lap has its own root, or it would be all repeats. */
export function manyAnswers(texts) {
  return Array.from({ length: MANY_ANSWERS }, (_, at) => ({
    root: `/project-${Math.floor(at / texts.length)}`,
    text: texts[at % texts.length],
  }));
}

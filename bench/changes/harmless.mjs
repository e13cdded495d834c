// Edits that are meant to break nothing. They are compiled all together, and those that might have are dropped.
import assert from "node:assert/strict";
import { casesOf, HARMLESS } from "./mutations.mjs";
import { changesOf } from "./text.mjs";

const COUNT = 40;
const SPARE = 16;

export async function harmlessIn({ subject, files, language, judge, definitions, referencesTo, brokenAfter }) {
  const overlaps = (a, b) => a.path === b.path && a.edit.from <= b.edit.to && b.edit.from <= a.edit.to;
  const suspects = [];
  let cases = await casesOf(Object.keys(HARMLESS), definitions, COUNT + SPARE, async (kind, definition, made) => {
    const { path, name } = definition;
    const one = { kind, path, name, edit: HARMLESS[kind](definition, files[path], language, definitions) };
    if (!one.edit || made.some((other) => overlaps(one, other))) return undefined;
    // A method that overrides this one may no longer fit.
    if (kind === "optionalParameter" && judge.suspectsOf) {
      suspects.push(...judge.suspectsOf(definition, await referencesTo(definition)));
    }
    return one;
  });
  for (;;) {
    const broken = await brokenAfter(changesOf(files, cases), suspects);
    if (broken.length === 0) return cases.slice(0, COUNT);
    const isSuspect = ({ kind, path, name }) =>
      !["statement", "comment"].includes(kind) &&
      broken.some((file) => file === path || (kind === "optionalParameter" && files[file].includes(name)));
    assert.ok(cases.some(isSuspect), `a harmless edit of ${subject.spec} broke ${broken}`);
    cases = cases.filter((one) => !isSuspect(one));
  }
}

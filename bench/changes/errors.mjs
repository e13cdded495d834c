// What a compiler says after an edit that it did not say before.
import { offsetAt } from "./text.mjs";

/**
 * Tells an error by its rule and the word that it points at, as that was before any rename. By its rule alone, a new
 * error would be hidden by an old one that the same edit ends.
 */
export function messageOf(rule, text, position) {
  const [word] = text.slice(offsetAt(text, position)).match(/^[\w$]*/);
  return `${rule} ${word.replace(/Anew$/, "")}`;
}

/** Gives a function from changed texts, and the files to check, to those of them with new errors. */
export function brokenBy(judge) {
  const [before, checked] = [new Map(), new Set()];
  const keyOf = ({ file, message }) => `${file} ${message}`;
  const counted = (counts, error) => counts.set(keyOf(error), (counts.get(keyOf(error)) ?? 0) + 1);
  return async (changes, suspects) => {
    const paths = [...new Set(judge.suspectsOf ? [...Object.keys(changes), ...suspects] : judge.judged)];
    const unchecked = paths.filter((path) => !checked.has(path));
    if (unchecked.length > 0) (await judge.errors({}, unchecked)).reduce(counted, before);
    for (const path of unchecked) checked.add(path);
    const errors = await judge.errors(changes, paths);
    const after = errors.reduce(counted, new Map());
    const added = errors.filter((error) => after.get(keyOf(error)) > (before.get(keyOf(error)) ?? 0));
    return [...new Set(added.map(({ file }) => file))].filter((file) => paths.includes(file)).sort();
  };
}

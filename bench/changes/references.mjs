// What the compiler binds each occurrence of a definition's name to.
import { lineAt, offsetsOf, placeOf } from "./text.mjs";

const COUNT = 100;
const COMMONEST = 20;

export async function referencesIn({ definitions, referencesTo }) {
  const references = [];
  for (const definition of definitions) {
    const { path, line, name, owner, kind } = definition;
    const found = await referencesTo(definition);
    if (found.uses.length > 0) references.push({ path, line, name, owner, kind, ...found });
    if (references.length === COUNT) break;
  }
  return references;
}

/** For each of the method names that the code holds most often, the first method of that name. */
export async function commonestIn({ definitions, files, language, referencesTo }) {
  const counts = new Map();
  for (const text of Object.values(files))
    for (const [word] of language.codeOf(text).matchAll(/(?<=\.)\w+/g)) counts.set(word, (counts.get(word) ?? 0) + 1);
  const methods = Map.groupBy(
    definitions.filter(({ kind }) => kind === "method"),
    ({ name }) => name,
  );
  const names = [...methods.keys()].sort((a, b) => (counts.get(b) ?? 0) - (counts.get(a) ?? 0));
  const commonest = [];
  for (const [definition] of names.slice(0, COMMONEST).map((name) => methods.get(name))) {
    const { path, line, name, owner, kind } = definition;
    commonest.push({ path, line, name, owner, kind, ...(await referencesTo(definition)) });
  }
  return commonest;
}

/** Turns offsets into lines, each under the first of its verdicts. */
export function byLine(files, hits) {
  const seen = new Set();
  const linesOf = (wanted) =>
    hits
      .filter(({ verdict }) => verdict === wanted)
      .map(({ path, offset }) => ({ path, line: lineAt(files[path], offset) }))
      .filter(({ path, line }) => !seen.has(`${path}:${line}`) && seen.add(`${path}:${line}`));
  return {
    uses: linesOf("use"),
    family: linesOf("family"),
    undecided: linesOf("undecided"),
    overloads: linesOf("overload"),
  };
}

/** For a judge that says what a word is bound to (`targetsAt`), and which declarations go together (`kinOf`). */
export async function hitsOf(definition, { files, language, judge }) {
  const { own, family, overloads } = await judge.kinOf(definition);
  const hits = [];
  for (const path of judge.judged) {
    const text = files[path];
    if (!text.includes(definition.name)) continue;
    const code = language.codeOf(text);
    const aliases = [...code.matchAll(new RegExp(`\\b${definition.name} as (\\w+)`, "g"))].map(([, alias]) => alias);
    const offsets = [definition.name, ...aliases].flatMap((word) => offsetsOf(text, word));
    for (const offset of offsets) {
      const place = placeOf(path, offset);
      if (place === placeOf(definition.path, definition.at)) continue;
      const targets = family.has(place) ? [place] : await judge.targetsAt(path, offset);
      const add = (verdict) => hits.push({ path, offset, verdict });
      if (targets.some((target) => own.has(target))) add("use");
      else if (targets.some((target) => family.has(target))) add("family");
      else if (targets.some((target) => overloads?.has(target))) add("overload");
      else if (targets.length === 0 && code[offset] !== " " && text.startsWith(definition.name, offset)) {
        add("undecided");
      }
    }
  }
  return hits;
}

/** Gives all that a chain of `pairs` joins to a key, without the key. */
export function relativesBy(pairs) {
  const groups = new Map();
  for (const pair of pairs) {
    const [smaller, larger] = pair.map((key) => groups.get(key) ?? new Set([key])).sort((a, b) => a.size - b.size);
    if (smaller === larger) continue;
    for (const key of smaller) groups.set(key, larger.add(key));
    for (const key of pair) groups.set(key, larger);
  }
  return (key) => [...(groups.get(key) ?? [])].filter((other) => other !== key);
}

// Edits of one definition, made by text alone at the places that codegraph's own parser found.
import { seeded } from "../../__test__/support/random.mjs";
import { inIndex } from "../database.mjs";

const CALLED_BY_THE_LANGUAGE = /^(__.*__|constructor|main|init)$/;

/** The definitions outside tests, in a seeded order. */
export function definitionsIn(root, files, isWanted) {
  const query = `SELECT name, kind, file_path AS path, start_line AS first, end_line AS last FROM nodes
    WHERE kind IN ('function', 'method', 'class', 'struct') ORDER BY file_path, start_line, name`;
  const rows = inIndex(root, query);
  const random = seeded("definitions");
  const located = rows
    .filter(({ name, path }) => isWanted(path) && /^[\w$]+$/.test(name) && !CALLED_BY_THE_LANGUAGE.test(name))
    .flatMap((row) => locate(files[row.path], row) ?? []);
  return located.map((found) => ({ ...found, order: random() })).sort((a, b) => a.order - b.order);
}

/** Offsets of its lines, its name, its parameters and its body. */
function locate(text, { first, last, ...row }) {
  const lines = text.split("\n");
  const offsetOf = (line) => lines.slice(0, line - 1).reduce((sum, { length }) => sum + length + 1, 0);
  while (/^\s*@/.test(lines[first - 2] ?? "")) first--;
  const [start, end] = [offsetOf(first), offsetOf(last + 1)];
  const name = row.name.replaceAll("$", "\\$");
  const isType = row.kind === "class" || row.kind === "struct";
  const header = isType ? `(?<=(class|struct|type) )${name}\\b` : `(?<![\\w$.@])${name}(?=( = (async )?)?(<.*>)?\\()`;
  const at = text.slice(start, end).search(new RegExp(header));
  // Overloads, or a getter and its setter, are one thing to their callers. Nobody edits one alone.
  const isOverloaded = new RegExp(
    `function ${name}\\b[^]*function ${name}\\b|overload\\s+def ${name}\\b|@${name}\\.setter`,
  ).test(text);
  const isConstructor = !isType && text.includes(`class ${row.name} `);
  if (at < 0 || isOverloaded || isConstructor) return undefined;
  const found = {
    ...row,
    start,
    end,
    at: start + at,
    isProperty: /property\s+def $|\bget $/.test(text.slice(start, start + at)),
  };
  if (isType) return found;
  let close = text.indexOf("(", found.at);
  found.open = close;
  for (let depth = 1; depth > 0 && close < end; ) depth += { "(": 1, ")": -1 }[text[++close]] ?? 0;
  const opening = row.path.endsWith(".py") ? /^[^:]*:.*\n( +)/ : /^[^;{\n]*\{\n([ \t]+)/;
  const [head, indentation] = text.slice(close, end).match(opening) ?? [];
  return head ? { ...found, body: close + head.length, indentation } : found;
}

const splice = (text, from, to, inserted) => text.slice(0, from) + inserted + text.slice(to);

export const withStatement = (text, { body, indentation }, statement) =>
  splice(text, body, body, `${statement}\n${indentation}`);

/** Each gives the file's new text. */
export const MUTATIONS = {
  rename: (text, { at, name }) => splice(text, at, at + name.length, `${name}Anew`),
  removal: (text, { start, end, path }) =>
    splice(text, start, end, path.endsWith(".py") ? `${text.slice(start).match(/^ */)}pass\n` : ""),
  parameter(text, { open }, parameter) {
    const [receiver] = text.slice(open + 1).match(/^\s*(&?('\w+ )?(mut )?self|cls|this)\b[^,)]*/) ?? [""];
    const at = open + 1 + receiver.length;
    if (receiver) return splice(text, at, at, `, ${parameter}`);
    return splice(text, at, at, /^\s*\)/.test(text.slice(at)) ? parameter : `${parameter}, `);
  },
};

/** The first `count` definitions, each with one kind of edit in turn. */
export function breakingEdits(definitions, count) {
  const kinds = Object.keys(MUTATIONS);
  return definitions.slice(0, count).map((definition, number) => ({
    definition,
    kind: kinds[number % (definition.open && !definition.isProperty ? kinds.length : 2)],
  }));
}

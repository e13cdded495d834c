// Positions in source text. An offset counts as a JavaScript string does.

/** Identifies a declaration, or any other word, within a project. */
export const placeOf = (path, offset) => `${path}:${offset}`;

export const wordPattern = (word) => new RegExp(`(?<![\\w$])${word.replaceAll("$", "\\$")}(?![\\w$])`, "g");
export const offsetsOf = (text, word) =>
  text.includes(word) ? [...text.matchAll(wordPattern(word))].map(({ index }) => index) : [];

export function memoized(compute) {
  const known = new Map();
  return (key) => {
    if (!known.has(key)) known.set(key, compute(key));
    return known.get(key);
  };
}

const lineStartsOf = memoized((text) => [0, ...[...text.matchAll(/\n/g)].map(({ index }) => index + 1)]);

/** Both from 0, as language servers count. */
export function positionAt(text, offset) {
  const starts = lineStartsOf(text);
  const line = starts.findLastIndex((start) => start <= offset);
  return { line, character: offset - starts[line] };
}

export const offsetAt = (text, { line, character }) => lineStartsOf(text)[line] + character;
export const lineAt = (text, offset) => positionAt(text, offset).line + 1;
export const lineStartAt = (text, offset) => text.lastIndexOf("\n", offset - 1) + 1;
export const indentationAt = (text, offset) => text.slice(lineStartAt(text, offset)).match(/^[ \t]*/)[0];

const bytesOf = memoized((text) => Buffer.from(text));
export function offsetOfByte(text, byte) {
  const bytes = bytesOf(text);
  return bytes.length === text.length ? byte : bytes.toString("utf8", 0, byte).length;
}

/** Gives a function that turns what `pattern` matches into spaces, so that offsets hold. */
export const blanking = (pattern) => memoized((text) => text.replace(pattern, (found) => found.replace(/[^\n]/g, " ")));

/** Without the comments and strings of C and its heirs. */
export const codeOfBraces = blanking(/\/\/.*|\/\*[\s\S]*?\*\/|"(?:\\[\s\S]|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|`[^`]*`/g);

export const applied = (text, edits) =>
  edits
    .toSorted((a, b) => b.from - a.from)
    .reduce((result, edit) => result.slice(0, edit.from) + edit.text + result.slice(edit.to), text);

/** The new texts of the files that `cases` edit. */
export function changesOf(files, cases) {
  const editsOf = (path) => cases.filter((one) => one.path === path).map(({ edit }) => edit);
  return Object.fromEntries(cases.map(({ path }) => [path, applied(files[path], editsOf(path))]));
}

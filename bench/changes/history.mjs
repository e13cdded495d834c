// Real commits, and the callers that they mended. All is told from their text, by nothing of the product's.
import { python } from "./languages/python.mjs";
import { codeOfBraces, offsetsOf } from "./text.mjs";

const SOURCE = ["py", "go", "rs", "java", "c", "h", "ts", "tsx", "js"].map((extension) => `*.${extension}`);
/** What a compiler does not read. */
const NOT_COMPILED = /(^|\/)(testdata|fixtures|roots|docs?|deps|vendor)\//;
const SEARCHED_COMMITS = 3000;
const MOST_FILES = 40;
/** The line that begins a function or a type, in each language. The last group that matches is its name. */
const DEFINITIONS = [
  /^\s*(?:export |pub(?:\(\w+\))? |async |const |unsafe |abstract |final |public )*(?:def|function|fn|class|interface|struct|enum|trait) (\w+)/,
  /^(?:func (?:\(.*?\) )?|type )(\w+)/,
  /^\s*(?:public|protected|static) [\w<>[\], .?]*?(\w+)\(/,
  /^[a-z][\w ]* \**(\w+)\(.*\{$/,
];

export const codeOf = (path, text) => (path.endsWith(".py") ? python.codeOf : codeOfBraces)(text);
const definedBy = (line) => DEFINITIONS.map((pattern) => line.match(pattern)?.[1]).find(Boolean);

/** The latest that change source, each with its parent. `git` runs git in the clone. */
export function commitsIn(git, head, count) {
  const log = git("log", "--no-merges", "--min-parents=1", `-n${count}`, "--format=%H %P", head, "--", ...SOURCE);
  return log
    .trim()
    .split("\n")
    .map((line) => line.split(" "))
    .map(([commit, parent]) => ({ commit, parent }));
}

/** Each compiled file with the numbers of its new lines. */
export function linesAddedBy(git, parent, commit) {
  const [, ...parts] = git("diff", "--unified=0", parent, commit, "--", ...SOURCE).split(/^\+\+\+ b\//m);
  const linesOf = ([, from, count = 1]) => Array.from({ length: count }, (_, at) => Number(from) + at);
  return parts
    .map((part) => ({
      path: part.slice(0, part.indexOf("\n")),
      lines: new Set([...part.split(/^diff /m)[0].matchAll(/^@@ \S+ \+(\d+)(?:,(\d+))?/gm)].flatMap(linesOf)),
    }))
    .filter(({ path, lines }) => lines.size > 0 && !NOT_COMPILED.test(path));
}

/** The items between the brackets that open at or after `at`. */
function itemsAt(code, at) {
  const items = [""];
  for (let [offset, depth] = [code.indexOf("(", at) + 1, 0]; offset < code.length; offset++) {
    const character = code[offset];
    const isAngle =
      (character === "<" && /\w/.test(code[offset - 1])) ||
      (character === ">" && depth > 0 && /[\w>\]]/.test(code[offset - 1]));
    depth += "([{".includes(character) || (isAngle && character === "<") ? 1 : 0;
    depth -= ")]}".includes(character) || (isAngle && character === ">") ? 1 : 0;
    if (depth < 0) break;
    if (character === "," && depth === 0) items.push("");
    else items[items.length - 1] += character;
  }
  return items.length > 1 && !items.at(-1).trim()
    ? items.slice(0, -1)
    : items.filter((item) => items.length > 1 || item);
}

const argumentCounts = (code, name) =>
  offsetsOf(code, name)
    .filter((at) => code[at + name.length] === "(")
    .map((at) => itemsAt(code, at).length);

/** Whether a call of `name`, as `code` defines it, may have so many arguments. */
function takes(code, name, count) {
  const line = code.split("\n").find((line) => definedBy(line) === name);
  const at = code.indexOf(line) + offsetsOf(line, name)[0];
  if (!/^\w+(<.*>)?\(/.test(code.slice(at, at + 200)) || /\bclass /.test(line)) return true;
  const parameters = itemsAt(code, at).filter((item) => !/^\s*(&?(mut )?self|cls|void|\*|\/|this:.*)\s*$/.test(item));
  const required = parameters.filter((item) => !/\?:|=(?!>)/.test(item));
  return (
    parameters.some((item) => /^\s*\*|\.\.\./.test(item)) || (required.length <= count && count <= parameters.length)
  );
}

/** A file whose earlier text uses a name that is now nowhere, or calls a function with a count that it no longer takes. */
function mendedCallerIn(git, { commit, parent }) {
  const changed = git("diff", "--name-only", "--no-renames", "--diff-filter=M", "-z", parent, commit, "--", ...SOURCE);
  const paths = changed.split("\0").filter((path) => path && !NOT_COMPILED.test(path));
  if (paths.length < 2 || paths.length > MOST_FILES) return undefined;
  const removed = git("diff", "--unified=0", parent, commit, "--", ...paths).match(/(?<=^-)(?!--).*/gm) ?? [];
  const names = new Set(removed.map(definedBy).filter((name) => name?.length > 3));
  if (names.size === 0) return undefined;
  const read = (at) => paths.map((path) => codeOf(path, git("show", `${at}:${path}`)));
  const [before, after] = [read(parent), read(commit)];
  const defines = (code, name) => code.split("\n").filter((line) => line.includes(name) && definedBy(line) === name);
  for (const name of names) {
    // A prototype that is left in a header breaks nothing.
    const callers = paths.filter(
      (path, at) => !path.endsWith(".h") && offsetsOf(before[at], name).length > 0 && !defines(before[at], name).length,
    );
    if (callers.length === 0) continue;
    const holders = git.quietly("grep", "-l", "-w", "-F", name, commit, "--", ...SOURCE).match(/(?<=:).*/g) ?? [];
    if (holders.length === 0) return { name, path: callers[0] };
    const lines = git.quietly("grep", "-h", "-w", "-F", name, commit, "--", ...SOURCE);
    const home = after.find((code) => defines(code, name).length > 0);
    if (!home || defines(lines, name).length !== 1) continue;
    const fits = (code) => argumentCounts(code, name).every((count) => takes(home, name, count));
    const path = callers.find((path) => !fits(before[paths.indexOf(path)]) && fits(after[paths.indexOf(path)]));
    if (path) return { name, path };
  }
}

/** The latest commits that mended a caller, each with one such file. */
export function mendingCommitsIn(git, head, count) {
  const found = [];
  for (const commit of commitsIn(git, head, SEARCHED_COMMITS)) {
    const caller = mendedCallerIn(git, commit);
    if (caller && found.push({ ...commit, ...caller }) === count) break;
  }
  return found;
}

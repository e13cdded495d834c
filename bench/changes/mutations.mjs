// Edits of one definition, made by text at the offsets that the compiler's parser gave. Each kind gives `{ from, to,
// text }`, or nothing where it does not apply.
import { applied, indentationAt, lineStartAt, offsetsOf } from "./text.mjs";

const insertion = (at, text) => ({ from: at, to: at, text });
const isFunction = ({ kind }) => kind === "function" || kind === "method";
const renamed = ({ at, name }) => ({ from: at, to: at + name.length, text: `${name}Anew` });
const RECEIVER = /^(&?('\w+ )?(mut )?self|cls|this)\b/;

/** The parameters after any receiver, and where one can be put before them. */
function parametersOf({ at, name, start }, text, { codeOf }) {
  const code = codeOf(text);
  const [head] = code.slice(at + name.length).match(/^( ?[=:] (async )?(function ?\w*)?)?(<[^(]*>|\[[^(]*\])?\(/) ?? [];
  const isProperty = /property\s+def $|^#/.test(text.slice(start, at));
  if (!head || isProperty) return undefined;
  const open = at + name.length + head.length;
  const parts = [];
  for (let [to, from, depth] = [open, open, 1]; depth > 0 && to < code.length; to++) {
    if ("([{<".includes(code[to])) depth++;
    else if (")]}>".includes(code[to]) && !/[-=]>/.test(code.slice(to - 1, to + 1))) depth--;
    if (depth > 1 || (depth === 1 && code[to] !== ",")) continue;
    const written = text.slice(from, to);
    if (code.slice(from, to).trim())
      parts.push({ from: to - written.trimStart().length, to: from + written.trimEnd().length });
    from = to + 1;
  }
  const all = parts.map((part) => ({ ...part, code: code.slice(part.from, part.to).trim() }));
  const receiver = RECEIVER.test(all[0]?.code) ? all.shift() : undefined;
  return { open, receiver, list: all, last: all.at(-1) ?? receiver };
}

export function withStatement({ body }, text, { isIndented }, statement) {
  if (body === undefined) return undefined;
  if (isIndented) return insertion(body, `${statement}\n${indentationAt(text, body)}`);
  const [, indentation] = text.slice(body).match(/^\r?\n+([ \t]+)\S/) ?? [];
  return indentation && insertion(body, `\n${indentation}${statement}`);
}

export const BREAKING = {
  rename: (definition) => definition.kind !== "field" && renamed(definition),
  fieldRename: (definition) => definition.kind === "field" && renamed(definition),

  removal({ start, end, at, name }, text, { isIndented, codeOf }) {
    const code = codeOf(text);
    const isAlone =
      !code.slice(lineStartAt(text, start), start).trim() && /^ *\r?$/m.exec(code.slice(end))?.index === 0;
    const isListed = /^, \w+[\s,;=]/.test(code.slice(at + name.length)) || code.slice(start, at).endsWith(", ");
    return isAlone && !isListed && { from: start, to: end, text: isIndented ? "pass" : "" };
  },

  addedParameter(definition, text, language) {
    const found = language.parameter && isFunction(definition) && parametersOf(definition, text, language);
    if (!found) return undefined;
    const { open, receiver, list } = found;
    if (receiver) return insertion(receiver.to, `, ${language.parameter}`);
    if (list[0]?.code === "void") return { from: list[0].from, to: list[0].to, text: language.parameter };
    if (list.length === 0) return insertion(open, language.parameter);
    return !language.isUnnamed?.(list) && insertion(list[0].from, `${language.parameter}, `);
  },

  removedParameter(definition, text, language) {
    const { list, receiver } =
      (language.parameter && isFunction(definition) && parametersOf(definition, text, language)) || {};
    if (!list?.length || /^(\*|\/|void$)|\.\.\./.test(list.at(-1).code)) return undefined;
    const [last, previous = receiver] = list.toReversed();
    // `*` may not end a list in Python, and in Go's `a, b int` the first has no type of its own.
    if (previous?.code === "*" || language.isUnnamed?.(list.slice(-2, -1))) return undefined;
    const comma = previous ? 0 : Number(text[last.to] === ",");
    return {
      from: previous?.to ?? last.from,
      to: last.to + comma,
      text: previous ? "" : (language.noParameters ?? ""),
    };
  },

  requiredMember({ members, start }, text, { member }) {
    const isOpen = members !== undefined && /^\r?\n/.test(text.slice(members, members + 2));
    return isOpen && insertion(members, `\n${indentationAt(text, start)}\t${member(text.slice(start, members))}`);
  },
};

/** Only a word that is plainly a variable wherever it occurs: no member, key, keyword argument or part of a string. */
function renamedWithin({ start, end, at, body }, text, { codeOf }, word) {
  const [own, code] = [text.slice(start, end), codeOf(text).slice(start, end)];
  const offsets = offsetsOf(own, word);
  const isPlain = (offset) => {
    const [before, after] = [code.slice(0, offset), code.slice(offset + word.length)];
    const isKey = start + offset > body && /^(=|:(?!=)|\s*\})/.test(after);
    const isShorthand = /\{[^;()]*,\s*$|\{\s*$/.test(before.slice(-300)) && /^\s*,/.test(after);
    return code[offset] !== " " && start + offset !== at && !/(\.|->|::)$/.test(before) && !isKey && !isShorthand;
  };
  if (offsets.length < 2 || !offsets.every(isPlain) || /\b(global|nonlocal|locals|eval)\b/.test(code)) return undefined;
  const edits = offsets.map((offset) => renamed({ at: offset, name: word }));
  return { from: start, to: end, text: applied(own, edits) };
}

const isPlainFunction = ({ body, start, at }, text) =>
  body !== undefined && !/@|#\[|default/.test(text.slice(start, at));

export const HARMLESS = {
  statement: (definition, text, language) => withStatement(definition, text, language, language.statement),
  comment: (definition, text, language) => withStatement(definition, text, language, language.comment),

  localRename(definition, text, language) {
    const { start, body, end } = definition;
    const [, word] = (body && [...language.codeOf(text).slice(body, end).matchAll(language.local)][0]) || [];
    const isParameter = word && offsetsOf(text.slice(start, body), word).length > 0;
    return word && !isParameter && renamedWithin(definition, text, language, word);
  },

  parameterRename(definition, text, language) {
    const found = language.renamesParameters && definition.body && parametersOf(definition, text, language);
    const word = found?.list?.[0]?.code.match(language.parameterName ?? /^(\w+)/)?.[1];
    return word && renamedWithin(definition, text, language, word);
  },

  optionalParameter(definition, text, language) {
    const { optionalParameter } = language;
    const found = optionalParameter && definition.body && parametersOf(definition, text, language);
    if (!found || found.list.some(({ code }) => /^(\*|\.\.\.)/.test(code))) return undefined;
    return found.last ? insertion(found.last.to, `, ${optionalParameter}`) : insertion(found.open, optionalParameter);
  },

  /** A copy under another name, which is what a rename would also leave. */
  newFunction(definition, text) {
    const { start, end } = definition;
    if (!isPlainFunction(definition, text)) return undefined;
    const copy = applied(text.slice(0, end), [renamed(definition)]).slice(start);
    return insertion(end, `\n\n${indentationAt(text, start)}${copy}`);
  },

  /** It changes places with the function after it. */
  move(definition, text, { codeOf }, definitions) {
    const { path, start, end, owner } = definition;
    const follows = (other) => other.path === path && other.start > end && !codeOf(text).slice(end, other.start).trim();
    const next = definitions.find(follows);
    const pair = [definition, next];
    if (!next || next.owner !== owner || !pair.every((one) => isPlainFunction(one, text))) return undefined;
    const [first, second] = pair.map((one) => text.slice(one.start, one.end));
    if (first.endsWith(",") !== second.endsWith(",")) return undefined;
    return { from: start, to: next.end, text: second + text.slice(end, next.start) + first };
  },
};

/** Takes the kinds in turn, each with the next definition that `make` gives a case for. */
export async function casesOf(kinds, definitions, count, make) {
  const queues = new Map(kinds.map((kind) => [kind, definitions.values()]));
  const [cases, taken] = [[], new Set()];
  while (cases.length < count && queues.size > 0) {
    const kind = [...queues.keys()][0];
    const queue = queues.get(kind);
    queues.delete(kind);
    for (const definition of queue) {
      const made = !taken.has(definition) && !definition.isRepeated && (await make(kind, definition, cases));
      if (!made) continue;
      cases.push(made);
      taken.add(definition);
      queues.set(kind, queue);
      break;
    }
  }
  return cases;
}

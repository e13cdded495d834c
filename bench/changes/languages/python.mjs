// Python, judged by pyright, which infers the types that a project without annotations leaves out.
import { execFileSync } from "node:child_process";
import { on } from "node:events";
import * as fs from "node:fs";
import { join } from "node:path";
import { messageOf } from "../errors.mjs";
import { languageServer } from "../lsp.mjs";
import { relativesBy } from "../references.mjs";
import { npmInstalled, pipInstalled } from "../registries.mjs";
import { blanking, memoized, offsetOfByte, placeOf } from "../text.mjs";
import { outputOf, writeFiles } from "../tools.mjs";

const LIBRARIES = [
  "pytest==8.3.4",
  "werkzeug==3.1.3",
  "jinja2==3.1.5",
  "itsdangerous==2.2.0",
  "click==8.1.8",
  "blinker==1.9.0",
  "asgiref==3.8.1",
  "sqlparse==0.5.3",
];
const libraries = () => pipInstalled("python-libraries", LIBRARIES);
const pyright = () => join(npmInstalled("pyright-1.1.414", ["pyright@1.1.414"]), "pyright/langserver.index.js");

const COMMENT_OR_STRING = /#.*|("""|''')(?:\\[\s\S]|[^\\])*?\1|(["'])(?:\\[\s\S]|[^\\\n])*?\2/g;

export const python = {
  isIndented: true,
  missesNames: true,
  codeOf: blanking(COMMENT_OR_STRING),
  comment: "# Checked again.",
  statement: "_ = 0",
  parameter: "added",
  optionalParameter: "added=None",
  local: /^ +([a-z]\w+) = /gm,
  marker: (id) => `getattr(__import__("builtins"), "reached", int)(${id})`,

  async judge(root, files, { importRoots }) {
    const settings = {
      extraPaths: [...importRoots, libraries()],
      pythonVersion: "3.11",
      enableTypeIgnoreComments: false,
    };
    writeFiles(root, { "pyrightconfig.json": JSON.stringify(settings) });
    const outlines = outlinesOf(root, files);
    const server = await languageServer(
      root,
      files,
      [process.execPath, "--max-old-space-size=6000", pyright(), "--stdio"],
      {
        capabilities: { textDocument: { diagnostic: { dynamicRegistration: true } } },
      },
    );
    // Until it has listed the files, it answers that nothing is defined.
    for await (const [{ message }] of on(server.events, "window/logMessage")) if (/^Found \d+/.test(message)) break;
    const definitionsFrom = memoized((place) => {
      const [path, offset] = place.split(":");
      return server.placesFrom("definition", path, Number(offset));
    });
    const symbols = symbolsIn(outlines);
    return {
      judged: outlines.map(({ path }) => path),
      definitions: symbols.filter(({ isLocal }) => !isLocal),
      suspectsOf: (_, { uses, family }) => [...uses, ...family].map(({ path }) => path),
      targetsAt: (path, offset) => definitionsFrom(placeOf(path, offset)),
      kinOf: kinBy(symbols, outlines, definitionsFrom),
      errors: (changes, paths) => errorsBy(server, files, changes, paths),
      close: server.close,
    };
  },
};

function outlinesOf(cwd, files) {
  const input = Object.keys(files)
    .filter((path) => path.endsWith(".py"))
    .join("\n");
  const words = ["-W", "ignore", join(import.meta.dirname, "python-outline.py")];
  const outlines = JSON.parse(execFileSync("python3", words, { cwd, input, maxBuffer: 1 << 30 }));
  return outlines.map(({ path, definitions, classes }) => {
    const offsetOf = (byte) => (byte > 0 ? offsetOfByte(files[path], byte) : (byte ?? undefined));
    const converted = (one) => ["at", "start", "end", "body", "scope"].map((key) => [key, offsetOf(one[key])]);
    return {
      path,
      definitions: definitions.map((one) => ({ ...one, path, ...Object.fromEntries(converted(one)) })),
      classes: classes.map(({ at, bases }) => ({ at: offsetOf(at), bases: bases.map(offsetOf) })),
    };
  });
}

/** A name that one scope binds several times is one symbol, defined at the first. */
function symbolsIn(outlines) {
  const symbols = new Map();
  for (const one of outlines.flatMap(({ definitions }) => definitions)) {
    const scope = placeOf(one.path, one.scope);
    const key = `${scope} ${one.name}`;
    if (!symbols.has(key)) symbols.set(key, { ...one, scope, bindings: [] });
    const symbol = symbols.get(key);
    symbol.isRepeated = symbol.bindings.push({ place: placeOf(one.path, one.at), kind: one.kind }) > 1;
  }
  return [...symbols.values()];
}

/** Members are kin when some class inherits both, as with a mixin and the base beside it. */
function kinBy(symbols, outlines, definitionsFrom) {
  const lineages = memoized(async () => {
    const bases = new Map();
    for (const { path, classes } of outlines) {
      for (const one of classes) {
        const found = [];
        for (const base of one.bases) found.push(...(await definitionsFrom(placeOf(path, base))));
        bases.set(placeOf(path, one.at), found);
      }
    }
    return [...bases.keys()].map((place) => {
      const lineage = new Set([place]);
      for (const member of lineage) for (const base of bases.get(member) ?? []) lineage.add(base);
      return [...lineage];
    });
  });
  const placesOf = (bindings) => bindings.map(({ place }) => place);
  return async ({ name, owner, scope, bindings }) => {
    const namesakes = new Map(symbols.filter((one) => one.name === name).map((one) => [one.scope, one]));
    const pairs = (owner ? await lineages() : []).flatMap((lineage) => {
      const [first, ...others] = lineage.filter((place) => namesakes.has(place));
      return others.map((other) => [first, other]);
    });
    const relatives = relativesBy(pairs)(scope).flatMap((place) => namesakes.get(place).bindings);
    const overloads = bindings.slice(1).filter(({ kind }) => ["function", "method", "type"].includes(kind));
    return { own: new Set(placesOf(bindings)), family: new Set(placesOf([...relatives, ...overloads])) };
  };
}

async function errorsBy({ ask, tell, documentOf }, files, changes, paths) {
  const [texts, errors] = [{ ...files, ...changes }, []];
  // Only a change, and no opening or closing, makes pyright read a file's importers again.
  function changeTo(wanted, version) {
    for (const path of Object.keys(changes)) {
      const contentChanges = [{ text: wanted[path] }];
      tell("textDocument/didChange", { textDocument: { ...documentOf(path), version }, contentChanges });
    }
  }
  for (const path of paths) {
    tell("textDocument/didOpen", {
      textDocument: { ...documentOf(path), languageId: "python", version: 1, text: files[path] },
    });
  }
  changeTo(texts, 2);
  for (const file of paths) {
    const { items } = await ask("textDocument/diagnostic", { textDocument: documentOf(file) });
    for (const { code, range } of items.filter(({ severity }) => severity === 1)) {
      errors.push({ file, message: messageOf(code, texts[file], range.start) });
    }
  }
  changeTo(files, 3);
  for (const path of paths) tell("textDocument/didClose", { textDocument: documentOf(path) });
  return errors;
}

const PLUGIN = `import builtins, os
seen, log = set(), open("reached.txt", "w", buffering=1)
def reached(id):
    test = os.environ.get("PYTEST_CURRENT_TEST", "-").split("::")[0]
    if (id, test) not in seen:
        seen.add((id, test))
        print(id, test, file=log)
builtins.reached = reached
`;

export function traceWithPytest(root) {
  writeFiles(root, { "reached_plugin.py": PLUGIN });
  const env = { PYTHONPATH: [join(root, "src"), root, libraries()].join(":"), PYTHONDONTWRITEBYTECODE: "1" };
  outputOf(root, ["python3", "-m", "pytest", "-q", "-p", "reached_plugin", "--continue-on-collection-errors"], env);
  return fs.readFileSync(join(root, "reached.txt"), "utf8");
}

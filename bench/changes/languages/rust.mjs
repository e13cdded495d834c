// Rust. rust-analyzer binds the names; `cargo check` says what an edit breaks.
import { on } from "node:events";
import { join } from "node:path";
import { languageServer } from "../lsp.mjs";
import { debianPackages } from "../registries.mjs";
import { blanking, offsetAt, placeOf } from "../text.mjs";
import { errorsIn, outputOf, run, whileChanged } from "../tools.mjs";

const VERSION = "1.96.0+dfsg1-1~deb12u2";
const analyzer = () =>
  debianPackages("rust-analyzer-1.96", () => [
    ...["rust-web-analyzer", "rust-web-src", "libstd-rust-web-1.96"].map((name) => `${name}=${VERSION}`),
    "libllvm22",
    "libz3-4",
  ]);

const codeOf = blanking(/\/\/.*|\/\*[\s\S]*?\*\/|\br(#*)"[\s\S]*?"\1|"(?:\\[\s\S]|[^"\\])*"|'(?:\\.[^']*|[^'\\])'/g);

/** By the protocol's numbers for symbols. */
const KINDS = { 6: "function", 8: "field", 10: "type", 11: "type", 12: "function", 14: "constant" };
Object.assign(KINDS, { 22: "enumMember", 23: "type", 26: "type" });
const [MODULE, TRAIT] = [2, 11];

export const rust = {
  codeOf,
  comment: "// Checked again.",
  statement: "let _ = 0;",
  parameter: "added: [u8; 77]",
  member: () => "fn added(&self, added: [u8; 77]);",
  renamesParameters: true,
  parameterName: /^(?:mut )?(\w+):/,
  local: /\blet (?:mut )?(\w+) = /g,

  async judge(root, files, { features }) {
    const env = { CARGO_TARGET_DIR: `${root}-target` };
    const check = ["cargo", "check", "--lib", "--profile=test", "--message-format=short", `--features=${features}`];
    run(root, check, env);
    const judged = compiledIn(env.CARGO_TARGET_DIR, files);
    const server = await analyzerOf(root, files, features, env);
    const definitions = [];
    for (const path of judged) {
      const symbols = await server.ask("textDocument/documentSymbol", { textDocument: server.documentOf(path) });
      definitions.push(...symbols.flatMap((symbol) => definitionsIn(path, files[path], symbol)));
    }
    return {
      judged,
      definitions: definitions.filter(({ isTest }) => !isTest),
      targetsAt: (path, offset) => server.placesFrom("definition", path, offset),
      kinOf: (definition) => kinOf(definition, definitions, server),
      errors: (changes) =>
        whileChanged(root, files, changes, () => errorsIn(outputOf(root, check, env), /^(\S+?):\d+:\d+: (error\S*)/gm)),
      close: server.close,
    };
  },
};

/** The compiler writes down the files that it read. */
function compiledIn(target, files) {
  const read = new Set(run(target, ["sh", "-c", "cat debug/deps/*.d"]).split(/\s+/));
  return Object.keys(files).filter((path) => path.endsWith(".rs") && read.has(path));
}

async function analyzerOf(root, files, features, env) {
  const server = await languageServer(root, files, [join(analyzer(), "usr/bin/rust-analyzer")], {
    env: { ...env, LD_LIBRARY_PATH: run(analyzer(), ["sh", "-c", 'echo "$PWD"/usr/lib/*-gnu']).trim() },
    capabilities: {
      textDocument: { documentSymbol: { hierarchicalDocumentSymbolSupport: true } },
      experimental: { serverStatusNotification: true },
    },
    initializationOptions: {
      cargo: { features, allTargets: false, sysrootSrc: join(analyzer(), "usr/src/rustc-1.96.0/library") },
      procMacro: { enable: false },
      cachePriming: { enable: false },
      checkOnSave: false,
      // The edits on disk are for the compiler alone.
      files: { watcher: "client" },
    },
  });
  for await (const [{ quiescent }] of on(server.events, "experimental/serverStatus")) if (quiescent) return server;
}

function definitionsIn(path, text, symbol, { owner = null, isTest = false } = {}) {
  const { name, range, selectionRange, children = [] } = symbol;
  const [at, start, last] = [selectionRange.start, range.start, range.end].map((position) => offsetAt(text, position));
  const head = codeOf(text).slice(start, at);
  const inner = {
    owner: symbol.kind === MODULE ? null : name.replace(/^impl (.* for )?(&('\w+ )?(mut )?)?(\w+::)*|<.*/g, ""),
    isTest: isTest || /#\[(cfg\()?test\b/.test(head),
  };
  const kind = KINDS[symbol.kind];
  const members = kind === "function" ? [] : children.flatMap((child) => definitionsIn(path, text, child, inner));
  if (!kind || !text.startsWith(name, at) || /macro_rules!/.test(head)) return members;
  const opening = codeOf(text).slice(at, last).indexOf("{");
  const inside = opening < 0 ? undefined : at + opening + 1;
  const definition = {
    ...{ path, name, owner, at, start, isTest: inner.isTest },
    kind: kind === "function" && owner ? "method" : kind,
    end: last + Number(text[last] === ","),
    body: kind === "function" ? inside : undefined,
    members: symbol.kind === TRAIT ? inside : undefined,
  };
  return [definition, ...members];
}

/** The items that implement one item of a trait all have it as their declaration. */
async function kinOf(definition, definitions, server) {
  const own = placeOf(definition.path, definition.at);
  const declarationOf = async ({ path, at }) => (await server.placesFrom("declaration", path, at))[0];
  const declaration = definition.owner && (await declarationOf(definition));
  const family = new Set(declaration ? [declaration] : []);
  for (const other of definitions.filter(({ name }) => declaration && name === definition.name)) {
    if ((await declarationOf(other)) === declaration) family.add(placeOf(other.path, other.at));
  }
  family.delete(own);
  return { own: new Set([own]), family };
}

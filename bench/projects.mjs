// The real source that the benchmark asks about, fetched and indexed once.
import { execFileSync } from "node:child_process";
import * as fs from "node:fs";
import { basename, dirname, join } from "node:path";
import { PI, ROOT } from "../__test__/support/programs.mjs";

export const ADAPTER_VERSION = "2.36.0";
export const CACHE = join(ROOT, "node_modules/.cache/bench");
/** A whole second survives copying, so that no copy looks edited to codegraph. */
const MODIFIED = new Date("2020-01-01T00:00:00Z");
const MANY_FILES = ["core-js@3.41.0", "date-fns@4.1.0", "lodash@4.17.21", "@mui/material@5.16.7"];
const COARSEST_CLOCK_MS = 2500;
const KEEP_TIMES = { recursive: true, preserveTimestamps: true };

export const CODEGRAPH_VERSION = JSON.parse(
  fs.readFileSync(join(ROOT, "node_modules/@colbymchenry/codegraph/package.json"), "utf8"),
).version;

/** The questions overlap, as those of one task do. `sampleFile` is about as long as an answer. */
export const PROJECTS = {
  small: {
    source: adapterSource,
    sampleFile: "lifecycle.ts",
    questions: [
      "what happens between a direct tool call and the reply of its MCP server",
      "McpServerManager connect createConnection disposeConnection",
      "when is an idle server disconnected",
      "McpLifecycleManager checkConnections getConnection",
      "how is tool metadata cached between sessions",
      "loadMetadataCache saveMetadataCache resolveDirectTools",
      "how does a failed connection recover before the next call",
      "lazyConnect executeCall withSessionRecovery",
    ],
  },
  large: {
    source: () => [...piSource(), ...inFolder("pi-mcp-adapter", adapterSource())],
    sampleFile: "pi-mcp-adapter/lifecycle.ts",
    questions: [
      "what happens between the agent loop receiving a tool call and the tool running",
      "prepareToolCall executeToolCalls afterToolCall beforeToolCall",
      "where can an extension change a tool call or its result ExtensionRunner emitToolResult emitToolCall",
      "how does SessionManager write a session to disk appendMessage",
      "what decides that compaction should run",
      "shouldCompact _checkCompaction _runAutoCompaction AgentSession",
      "which messages make up the context once compaction is done appendCompaction buildSessionContext",
      "what does AgentSession do with agent events, and when are tool result messages saved",
    ],
  },
};
PROJECTS.thousand = {
  ...PROJECTS.large,
  source: () => [...PROJECTS.large.source(), ...inFolder("rxjs", sourceIn(join(npmPackage("rxjs@7.8.2"), "src")))],
};
PROJECTS.huge = {
  ...PROJECTS.large,
  source: () => [
    ...PROJECTS.thousand.source(),
    ...MANY_FILES.flatMap((spec) => inFolder(basename(spec), sourceIn(npmPackage(spec)))),
  ],
};

/** Fills a cache folder under another name first, so that an interrupted run leaves no half of one. */
export function draftOf(folder) {
  const draft = `${folder}.${process.pid}`;
  fs.mkdirSync(draft, { recursive: true });
  return draft;
}

/** pi-mcp-adapter with its dependencies: both a contender and the small project. */
export function adapterPackage() {
  const folder = join(CACHE, `pi-mcp-adapter-${ADAPTER_VERSION}`);
  if (!fs.existsSync(folder)) {
    const draft = draftOf(folder);
    // pi supplies the peer dependencies itself.
    const flags = ["--prefix", draft, "--ignore-scripts", "--legacy-peer-deps", "--no-audit", "--loglevel=error"];
    execFileSync("npm", ["install", ...flags, `pi-mcp-adapter@${ADAPTER_VERSION}`], { stdio: ["ignore", 2, 2] });
    fs.renameSync(draft, folder);
  }
  return join(folder, "node_modules/pi-mcp-adapter");
}

/** The files of a package on npm, without its dependencies. */
export function npmPackage(spec) {
  const folder = join(CACHE, spec.replace("/", "-"));
  if (!fs.existsSync(folder)) {
    const cwd = draftOf(folder);
    const tarball = execFileSync("npm", ["pack", "--silent", spec], { cwd, encoding: "utf8" }).trim();
    execFileSync("tar", ["xzf", tarball], { cwd });
    fs.renameSync(cwd, folder);
  }
  return join(folder, "package");
}

const read = (...path) => fs.readFileSync(join(...path), "utf8");
const inFolder = (folder, files) => files.map(([name, text]) => [join(folder, name), text]);
const namesIn = (folder, pattern) =>
  fs.readdirSync(folder, { recursive: true }).filter((name) => pattern.test(name) && !name.includes("node_modules"));
const sourceIn = (folder) =>
  namesIn(folder, /^(?!dist\/).*\.(ts|[cm]?js)$/)
    .filter((name) => fs.statSync(join(folder, name)).isFile())
    .map((name) => [name, read(folder, name)]);

function adapterSource() {
  return sourceIn(adapterPackage());
}

/** pi's packages ship their TypeScript inside their source maps. */
function piSource() {
  const scope = dirname(PI.folder);
  // An older pi's packages may be installed beside them.
  const isCurrent = (name) => JSON.parse(read(scope, name.split("/")[0], "package.json")).version === PI.version;
  const mapped = namesIn(scope, /\.js\.map$/)
    .filter(isCurrent)
    .flatMap((name) => {
      const { sources, sourcesContent } = JSON.parse(read(scope, name));
      return sources.map((source, at) => [join(dirname(name), source), sourcesContent[at]]);
    });
  return [...mapped, ...inFolder(join(basename(PI.folder), "examples"), sourceIn(join(PI.folder, "examples")))];
}

/** A copy's files all have new change times, so each would be hashed, as in no project that was indexed in place. */
function markAsIndexedNow(root) {
  const { DatabaseSync } = process.getBuiltinModule("node:sqlite");
  const database = new DatabaseSync(join(root, ".codegraph/codegraph.db"));
  database.exec(`UPDATE files SET indexed_at = ${Date.now() + COARSEST_CLOCK_MS}`);
  database.close();
}

/** Puts an indexed copy of a project in `world`. */
export async function copyProject(name, world, { source, ...facts } = PROJECTS[name]) {
  const root = world.mkdir(name);
  const cached = join(CACHE, [name, PI.version, ADAPTER_VERSION, CODEGRAPH_VERSION].join("-"));
  const files = Object.fromEntries(source());
  if (fs.existsSync(cached)) {
    fs.cpSync(cached, root, KEEP_TIMES);
  } else {
    console.error(`Indexing the ${name} project, once.`);
    world.write(root, files);
    for (const file of Object.keys(files)) fs.utimesSync(join(root, file), MODIFIED, MODIFIED);
    await world.codegraph(root, "init");
    const draft = draftOf(cached);
    fs.cpSync(root, draft, KEEP_TIMES);
    fs.renameSync(draft, cached);
  }
  markAsIndexedNow(root);
  const texts = Object.values(files);
  return { name, root, ...facts, files: texts.length, lines: texts.join("").split("\n").length };
}

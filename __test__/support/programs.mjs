// Where the programs under test are, and the environment that keeps them offline.
import { existsSync, readFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";
import { RUNS_CURRENT_PI } from "./node.mjs";

export const ROOT = join(fileURLToPath(import.meta.url), "../../..");
export const IS_WINDOWS = process.platform === "win32";
export const IS_WINE = Boolean(process.env.PI_CODEGRAPH_TEST_WINE);
export const FIXTURES = join(ROOT, "__test__/fixtures");
export const BUILT = join(ROOT, "npm", `${process.platform}-${process.arch}`);
export const BIN = join(ROOT, "npm/pi-codegraph-native.mjs");
export const TETHER = join(BUILT, IS_WINDOWS ? "mcp-tether.exe" : "mcp-tether");

export function programOnPath(name) {
  const places = process.env.PATH.split(delimiter).map((folder) => join(folder, name));
  return places.find(existsSync);
}

export const QUIET = {
  DO_NOT_TRACK: "1",
  CODEGRAPH_TELEMETRY: "0",
  CODEGRAPH_NO_UPDATE_CHECK: "1",
  CODEGRAPH_NO_DOWNLOAD: "1",
  PI_OFFLINE: "1",
  PI_TELEMETRY: "0",
  PI_SKIP_VERSION_CHECK: "1",
};

/** `npm run test:latest` keeps the newest pi and codegraph there. */
const CURRENT = process.env.PI_CODEGRAPH_TEST_LATEST ?? ROOT;

/** The older ones are installed there by the commands that need them. */
const OLDER = join(ROOT, "__test__/versions");

function installed(name, bin, under = OLDER) {
  const folder = join(under, "node_modules", name);
  const manifest = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
  return { folder, version: manifest.version, script: join(folder, manifest.bin[bin]) };
}

/** The newest pi that this Node can run. */
export const PI = RUNS_CURRENT_PI
  ? installed("@earendil-works/pi-coding-agent", "pi", CURRENT)
  : installed("pi-node20", "pi");

/** It has prompt sections, but no hook that runs after every extension's `context`. */
export const pi086 = () => installed("pi-0.86", "pi");

export const CODEGRAPH = installed("@colbymchenry/codegraph", "codegraph", CURRENT);

/** The path of codegraph's npm launcher: the current version, or one of the pinned older ones. */
export function codegraphScript(version = CODEGRAPH.version) {
  return (version === CODEGRAPH.version ? CODEGRAPH : installed(`codegraph-${version}`, "codegraph")).script;
}

/** The Node that codegraph brings along. */
export const CODEGRAPH_NODE = join(
  CURRENT,
  `node_modules/@colbymchenry/codegraph-${process.platform}-${process.arch}/node${IS_WINDOWS ? ".exe" : ""}`,
);

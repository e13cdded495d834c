// Where the programs under test are, and the environment that keeps them offline.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export const ROOT = join(fileURLToPath(import.meta.url), "../../..");
export const FIXTURES = join(ROOT, "__test__/fixtures");
export const BUILT = join(ROOT, "npm", `${process.platform}-${process.arch}`);
export const TETHER = join(BUILT, process.platform === "win32" ? "mcp-tether.exe" : "mcp-tether");

export const QUIET = {
  DO_NOT_TRACK: "1",
  CODEGRAPH_TELEMETRY: "0",
  CODEGRAPH_NO_UPDATE_CHECK: "1",
  CODEGRAPH_NO_DOWNLOAD: "1",
  PI_OFFLINE: "1",
  PI_TELEMETRY: "0",
  PI_SKIP_VERSION_CHECK: "1",
};

function installed(name, bin) {
  const folder = join(ROOT, "node_modules", name);
  const manifest = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
  return { folder, version: manifest.version, script: join(folder, manifest.bin[bin]) };
}

const [major, minor] = process.versions.node.split(".").map(Number);
const runsCurrentPi = major > 22 || (major === 22 && minor >= 19);

/** The newest pi that this Node can run. */
export const PI = installed(runsCurrentPi ? "@earendil-works/pi-coding-agent" : "pi-node20", "pi");

/** It has prompt sections, but no hook that runs after every extension's `context`. */
export const PI_0_86 = installed("pi-0.86", "pi");

/** The path of codegraph's npm launcher: the current version, or one of the pinned older ones. */
export function codegraphScript(version = "1.6.1") {
  return installed(version === "1.6.1" ? "@colbymchenry/codegraph" : `codegraph-${version}`, "codegraph").script;
}

/** The Node that codegraph brings along. */
export const CODEGRAPH_NODE = join(
  ROOT,
  `node_modules/@colbymchenry/codegraph-${process.platform}-${process.arch}/node`,
);

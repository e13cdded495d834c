// Builds the addon and the sidecar for this machine into npm/<platform>/, with cargo alone.
import { spawnSync } from "node:child_process";
import { copyFileSync, mkdirSync, renameSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const root = join(fileURLToPath(import.meta.url), "../..");
const PACKAGES = ["--package", "pi-codegraph-native", "--package", "mcp-tether"];
const PROFILE = process.env.PI_CODEGRAPH_PROFILE ?? "release";
const cargo = spawnSync(
  "cargo",
  ["build", `--profile=${PROFILE}`, ...PACKAGES, "--locked", "--message-format=json-render-diagnostics"],
  {
    cwd: root,
    encoding: "utf8",
    maxBuffer: 1 << 28,
    stdio: ["ignore", "pipe", "inherit"],
  },
);
if (cargo.error) {
  console.error(`Cannot run cargo (${cargo.error.message}). Install Rust 1.94 or later from https://rustup.rs.`);
}
if (cargo.status !== 0) process.exit(1);

const artifacts = cargo.stdout
  .trim()
  .split("\n")
  .map((line) => JSON.parse(line))
  .filter(({ reason }) => reason === "compiler-artifact");
const folder = join(root, "npm", `${process.platform}-${process.arch}`);
mkdirSync(folder, { recursive: true });

// A rename leaves the old file intact for any pi that has it mapped.
function place(source, name) {
  copyFileSync(source, join(folder, `${name}.new`));
  renameSync(join(folder, `${name}.new`), join(folder, name));
}
place(artifacts.find(({ target }) => target.name === "pi_codegraph_native").filenames[0], "addon.node");
place(
  artifacts.find(({ target }) => target.name === "mcp-tether").executable,
  process.platform === "win32" ? "mcp-tether.exe" : "mcp-tether",
);

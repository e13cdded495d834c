// Runs the programs that a release needs, and says how to get one that is missing.
import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";

export const ROOT = join(fileURLToPath(import.meta.url), "../../..");
export const WORK = join(ROOT, "target/dist");

const RUST = "Install Rust 1.94 or later from https://rustup.rs.";
const REMEDIES = {
  cargo: RUST,
  rustc: RUST,
  python3: "Install Python 3 with its venv module (Debian: python3-venv).",
  readelf: "Install binutils.",
  "qemu-aarch64": "Install qemu-user.",
};

/** Gives the program's output. */
export function run(command, args, options = {}) {
  const defaults = { cwd: ROOT, encoding: "utf8", maxBuffer: 1 << 26, stdio: ["ignore", "pipe", "inherit"] };
  const { error, status, signal, stdout } = spawnSync(command, args, { ...defaults, ...options });
  if (error) throw new Error(`Cannot run ${command} (${error.code}). ${REMEDIES[command] ?? ""}`);
  if (status !== 0) throw new Error(`\`${command} ${args.join(" ")}\` ended with ${signal ?? `status ${status}`}.`);
  return stdout;
}

/** On Windows npm is a batch file, which only a shell can start, so its script is run instead. */
export function npm(args, options) {
  if (process.platform !== "win32") return run("npm", args, options);
  return run(process.execPath, [join(process.execPath, "../node_modules/npm/bin/npm-cli.js"), ...args], options);
}

export function requireRustTarget(target) {
  if (existsSync(run("rustc", ["--print", "target-libdir", "--target", target]).trim())) return;
  throw new Error(
    `Rust has no standard library for ${target}. Run \`rustup target add ${target}\`, ` +
      `or use conda-forge's rust with rust-std-${target}.`,
  );
}

/** Installs cargo-zigbuild and Zig under target/, and gives a PATH that has them. */
export function pathWithZig() {
  const bin = join(WORK, "tools/bin");
  if (!existsSync(join(bin, "pip"))) run("python3", ["-m", "venv", join(bin, "..")]);
  run(join(bin, "pip"), ["install", "--quiet", "cargo-zigbuild==0.24.1", "ziglang==0.17.1"]);
  return bin + delimiter + process.env.PATH;
}

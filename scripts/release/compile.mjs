// Compiles one platform's addon and sidecar so that they run on other machines than this one.
import { copyFileSync, mkdirSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { GLIBC_FLOOR, MACOS_FLOOR, PLATFORMS } from "./platforms.mjs";
import { pathWithZig, ROOT, run, WORK } from "./tools.mjs";

/** The folders of this machine that rustc would write into panic messages, and what it writes instead. */
export function machinePaths() {
  return {
    [ROOT]: "pi-codegraph-native",
    [process.env.CARGO_HOME ?? join(homedir(), ".cargo")]: "cargo",
    [run("rustc", ["--print", "sysroot"]).trim()]: "rust",
  };
}

export function compile(platform, folder) {
  const { os, target, library, sidecar } = PLATFORMS[platform];
  const usesZig = os === "linux" || os !== process.platform;
  const flags = Object.entries(machinePaths()).map(([path, name]) => `--remap-path-prefix=${path}=${name}`);
  // Otherwise the user would need the Visual C++ redistributable.
  if (os === "win32") flags.push("-Ctarget-feature=+crt-static");
  if (os === "darwin" && usesZig) {
    // sysinfo names system libraries that Zig does not bring. These stubs stand in for Apple's SDK.
    const stubs = join(ROOT, "scripts/release/apple");
    flags.push(`-Lframework=${stubs}`, `-Lnative=${stubs}`);
  }

  const targetDir = join(WORK, "cargo");
  const env = { ...process.env, CARGO_ENCODED_RUSTFLAGS: flags.join("\x1f") };
  if (os === "darwin") env.MACOSX_DEPLOYMENT_TARGET = MACOS_FLOOR;
  if (usesZig) env.PATH = pathWithZig();
  const packages = ["--package", "pi-codegraph-native", "--package", "mcp-tether"];
  const options = ["--release", "--locked", ...packages, "--target-dir", targetDir];
  const versioned = os === "linux" ? `${target}.${GLIBC_FLOOR}` : target;
  run("cargo", [usesZig ? "zigbuild" : "build", ...options, "--target", versioned], { env });

  mkdirSync(folder, { recursive: true });
  copyFileSync(join(targetDir, target, "release", library), join(folder, "addon.node"));
  copyFileSync(join(targetDir, target, "release", sidecar), join(folder, sidecar));
}

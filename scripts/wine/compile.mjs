// Cross-builds the addon, the sidecar and the tests' process lister with MinGW.
import { copyFileSync, mkdirSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { ROOT, run } from "../release/tools.mjs";
import { MINGW, RUST, WORK } from "./tools.mjs";

const TARGET = "x86_64-pc-windows-gnu";

function cargo(subcommand, ...args) {
  // napi-build wants to see this file. Nothing is imported from it.
  writeFileSync(join(WORK, "libnode.dll"), "");
  const env = {
    ...process.env,
    PATH: [process.env.PATH, join(RUST, "bin")].join(delimiter),
    RUSTC: join(RUST, "bin/rustc"),
    // conda-forge has no standard library for this target, so cargo builds one.
    RUSTC_BOOTSTRAP: "1",
    LIBNODE_PATH: WORK,
    CARGO_TARGET_DIR: join(WORK, "cargo"),
    CARGO_PROFILE_DEV_DEBUG: "false",
    CARGO_TARGET_X86_64_PC_WINDOWS_GNU_LINKER: MINGW,
  };
  const options = ["--locked", "--target", TARGET, "-Zbuild-std=std,panic_unwind"];
  return run(join(RUST, "bin/cargo"), [subcommand, ...options, ...args], { env });
}

export function compile() {
  cargo("build", "--package", "pi-codegraph-native", "--package", "mcp-tether", "--package", "test-processes");
  const [built, folder] = [join(WORK, "cargo", TARGET, "debug"), join(ROOT, "npm/win32-x64")];
  mkdirSync(folder, { recursive: true });
  copyFileSync(join(built, "pi_codegraph_native.dll"), join(folder, "addon.node"));
  copyFileSync(join(built, "mcp-tether.exe"), join(folder, "mcp-tether.exe"));
  mkdirSync(join(ROOT, "target/debug"), { recursive: true });
  copyFileSync(join(built, "test-processes.exe"), join(ROOT, "target/debug/test-processes.exe"));
}

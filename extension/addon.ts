import type * as Exports from "../index.js";

export type Addon = typeof Exports;
export interface Native {
  addon: Addon;
  tether: string;
  packageRoot: string;
}

/** pi evaluates this module again for each session, so what must happen once is kept here. */
export interface ProcessState {
  native?: Native | Error;
  /** The addon's file as it was when it was loaded. */
  stamp?: string;
  /** Whether the latest session found our tools' names free. */
  areNamesFree?: boolean;
  told?: Set<string>;
}
const STATE = Symbol.for("pi-codegraph-native");
const holder = globalThis as { [STATE]?: Record<string, ProcessState> };

const PACKAGE_ROOT: string = import.meta.dirname.replace(/[\\/][^\\/]*$/, "");
const PLATFORM = `${process.platform}-${process.arch}`;
const PLATFORM_PACKAGE = `pi-codegraph-native-${PLATFORM}${{ linux: "-gnu", win32: "-msvc" }[process.platform as string] ?? ""}`;

/** Where a clone has built it, or else in this platform's package. */
function findAddon(): string | undefined {
  const { existsSync, realpathSync } = require("node:fs");
  const built = `${PACKAGE_ROOT}/npm/${PLATFORM}/addon.node`;
  if (existsSync(built)) return built;
  try {
    const fromUs = require("node:module").createRequire(`${realpathSync(PACKAGE_ROOT)}/package.json`);
    return fromUs.resolve(`${PLATFORM_PACKAGE}/addon.node`);
  } catch {
    return undefined;
  }
}

export function state(): ProcessState {
  holder[STATE] ??= {};
  holder[STATE][PACKAGE_ROOT] ??= {};
  return holder[STATE][PACKAGE_ROOT];
}

/** Loads the addon, once per process. */
export function loadNative(): Native | Error {
  const known = state();
  const path = findAddon();
  const file = path && require("node:fs").statSync(path, { throwIfNoEntry: false });
  const stamp = `${file?.size} ${file?.mtimeMs} ${file?.ino}`;
  if (!known.native) Object.assign(known, { native: path ? load(path) : missing(), stamp });
  // A process cannot load an addon again, and this file may be newer than the one that it has.
  if (known.stamp !== stamp) return new Error("pi-codegraph-native was updated. Restart pi to use it.");
  return known.native as Native | Error;
}

/** True only the first time that this process asks about `text`. */
export function isNews(text: string): boolean {
  const known = state();
  known.told ??= new Set();
  return !known.told.has(text) && Boolean(known.told.add(text));
}

export function reasonOf(error: unknown): string {
  return String((error as Error)?.message ?? error).replace(/\p{Cc}+/gu, " ");
}

function load(path: string): Native | Error {
  try {
    const module = { exports: {} as Addon };
    process.dlopen(module, path);
    process.on("exit", module.exports.closeAll);
    const tether = path.replace(/addon\.node$/, process.platform === "win32" ? "mcp-tether.exe" : "mcp-tether");
    return { addon: module.exports, tether, packageRoot: PACKAGE_ROOT };
  } catch (error) {
    return off(`its addon does not load (${reasonOf(error)}). Install it again`);
  }
}

function missing(): Error {
  if (require("node:fs").existsSync(`${PACKAGE_ROOT}/Cargo.toml`)) {
    return off(`it has no build for ${PLATFORM}. With Rust installed, run \`npm run build\` in ${PACKAGE_ROOT}`);
  }
  return off(
    `it has no build for ${PLATFORM}, since the package ${PLATFORM_PACKAGE} is not installed. There is one for ` +
      "Linux with glibc, macOS and Windows, on x64 and arm64. Allow npm's optional dependencies, and run " +
      "`pi remove npm:pi-codegraph-native` and `pi install npm:pi-codegraph-native`",
  );
}

function off(causeAndRemedy: string): Error {
  return new Error(`pi-codegraph-native is off: ${causeAndRemedy}. Then restart pi.`);
}

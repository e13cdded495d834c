import type * as Exports from "../index.js";

export type Addon = typeof Exports;
export interface Native {
  addon: Addon;
  tether: string;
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
const FOLDER = `${PACKAGE_ROOT}/npm/${PLATFORM}`;

export function state(): ProcessState {
  holder[STATE] ??= {};
  holder[STATE][PACKAGE_ROOT] ??= {};
  return holder[STATE][PACKAGE_ROOT];
}

/** Loads the addon, once per process. */
export function loadNative(): Native | Error {
  const known = state();
  const file = require("node:fs").statSync(`${FOLDER}/addon.node`, { throwIfNoEntry: false });
  const stamp = `${file?.size} ${file?.mtimeMs} ${file?.ino}`;
  if (!known.native) Object.assign(known, { native: load(Boolean(file)), stamp });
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

function load(isBuilt: boolean): Native | Error {
  try {
    const module = { exports: {} as Addon };
    process.dlopen(module, `${FOLDER}/addon.node`);
    process.on("exit", module.exports.closeAll);
    return { addon: module.exports, tether: `${FOLDER}/mcp-tether${process.platform === "win32" ? ".exe" : ""}` };
  } catch (error) {
    const reason = isBuilt ? `its addon does not load (${reasonOf(error)})` : `it has no build for ${PLATFORM}`;
    return new Error(
      `pi-codegraph-native is off: ${reason}. ` +
        `Reinstall it, or with Rust installed run \`npm run build\` in ${PACKAGE_ROOT}. Then restart pi.`,
    );
  }
}

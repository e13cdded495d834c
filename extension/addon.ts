import type * as Exports from "../index.js";

export type Addon = typeof Exports;
export interface Native {
  addon: Addon;
  tether: string;
}

/** pi evaluates this module again for each session, so what must happen once is kept here. */
interface ProcessState {
  native?: Native | Error;
  told?: Set<string>;
}
const STATE = Symbol.for("pi-codegraph-native");
const holder = globalThis as { [STATE]?: Record<string, ProcessState> };

const PACKAGE_ROOT: string = import.meta.dirname.replace(/[\\/][^\\/]*$/, "");

function state(): ProcessState {
  holder[STATE] ??= {};
  holder[STATE][PACKAGE_ROOT] ??= {};
  return holder[STATE][PACKAGE_ROOT];
}

/** Loads the addon, once per process. */
export function loadNative(): Native | Error {
  const known = state();
  known.native ??= load();
  return known.native;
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

function load(): Native | Error {
  const platform = `${process.platform}-${process.arch}`;
  const folder = `${PACKAGE_ROOT}/npm/${platform}`;
  try {
    const module = { exports: {} as Addon };
    process.dlopen(module, `${folder}/addon.node`);
    process.on("exit", module.exports.closeAll);
    return { addon: module.exports, tether: `${folder}/mcp-tether${process.platform === "win32" ? ".exe" : ""}` };
  } catch (error) {
    const isBuilt: boolean = require("node:fs").existsSync(`${folder}/addon.node`);
    const reason = isBuilt ? `its addon does not load (${reasonOf(error)})` : `it has no build for ${platform}`;
    return new Error(
      `pi-codegraph-native is off: ${reason}. ` +
        `Reinstall it, or with Rust installed run \`npm run build\` in ${PACKAGE_ROOT}. Then restart pi.`,
    );
  }
}

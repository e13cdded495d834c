import { existsSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import type * as Exports from "../index.js";

export type Addon = typeof Exports;
export interface Native {
  addon: Addon;
  tether: string;
}

/** pi evaluates this module again for each session, so what must happen once is kept here. */
interface ProcessState {
  native?: Native | Error;
  hasReportedFailure?: boolean;
}
const STATE = Symbol.for("pi-codegraph-native");
const holder = globalThis as { [STATE]?: Record<string, ProcessState> };

const PACKAGE_ROOT: string = join(fileURLToPath(import.meta.url), "../..");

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

/** True only the first time. */
export function shouldReportFailure(): boolean {
  const known = state();
  const isFirst = !known.hasReportedFailure;
  known.hasReportedFailure = true;
  return isFirst;
}

function load(): Native | Error {
  const platform = `${process.platform}-${process.arch}`;
  const folders = [platform, `${platform}-musl`].map((name) => join(PACKAGE_ROOT, "npm", name));
  let reason: string | undefined;
  for (const folder of folders.filter((path) => existsSync(join(path, "addon.node")))) {
    try {
      const addon: Addon = createRequire(import.meta.url)(join(folder, "addon.node"));
      process.on("exit", addon.closeAll);
      return { addon, tether: join(folder, process.platform === "win32" ? "mcp-tether.exe" : "mcp-tether") };
    } catch (error) {
      reason ??= `its addon does not load (${(error as Error).message.replace(/\p{Cc}+/gu, " ")})`;
    }
  }
  return new Error(
    `pi-codegraph-native is off: ${reason ?? `it has no build for ${platform}`}. ` +
      `Reinstall it, or with Rust installed run \`npm run build\` in ${PACKAGE_ROOT}. Then restart pi.`,
  );
}

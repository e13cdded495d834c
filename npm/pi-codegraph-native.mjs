#!/usr/bin/env node
// Hands the command line to the addon, and prints what comes back.
import { existsSync } from "node:fs";
import { createRequire } from "node:module";
import { fileURLToPath } from "node:url";

const UNFINISHED = 3;
const platform = `${process.platform}-${process.arch}`;
const platformPackage = `pi-codegraph-native-${platform}${{ linux: "-gnu", win32: "-msvc" }[String(process.platform)] ?? ""}`;

/**
 * Where a clone has built it, or else in this platform's package.
 * @param {string} name
 */
function built(name) {
  const own = fileURLToPath(new URL(`${platform}/${name}`, import.meta.url));
  try {
    return existsSync(own) ? own : createRequire(import.meta.url).resolve(`${platformPackage}/${name}`);
  } catch {
    throw new Error(`it has no build here, and the optional dependency ${platformPackage} is not installed`);
  }
}

let showsProgress = process.stderr.isTTY && process.env.TERM !== "dumb";
/** @param {string} line */
function showProgress(line) {
  if (showsProgress) process.stderr.write(`\r\x1b[K${line.slice(0, (process.stderr.columns || 80) - 1)}`);
}

// As when the output goes to `head`.
process.stdout.on("error", (error) => {
  if (error.code !== "EPIPE") process.exitCode = UNFINISHED;
});

try {
  const addon = { exports: /** @type {typeof import("../index.js")} */ ({}) };
  process.dlopen(addon, built("addon.node"));
  const { stdout, stderr, status } = await addon.exports.runCommandLine(
    {
      args: process.argv.slice(2),
      cwd: process.cwd(),
      tether: built(process.platform === "win32" ? "mcp-tether.exe" : "mcp-tether"),
      env: /** @type {Record<string, string>} */ ({ ...process.env }),
    },
    showProgress,
  );
  showProgress("");
  showsProgress = false;
  process.exitCode = status;
  process.stdout.write(stdout);
  process.stderr.write(stderr);
} catch (error) {
  const reason = String(/** @type {Error} */ (error).message).replace(/\p{Cc}+/gu, " ");
  const remedy = "Install it again, with optional dependencies allowed.";
  process.stderr.write(`pi-codegraph-native cannot run on this ${platform} system: ${reason}. ${remedy}\n`);
  process.exitCode = UNFINISHED;
}

#!/usr/bin/env node
// Hands the command line to the addon, and prints what comes back.
import { fileURLToPath } from "node:url";

const UNFINISHED = 3;
const platform = `${process.platform}-${process.arch}`;
/** @param {string} name */
const built = (name) => fileURLToPath(new URL(`${platform}/${name}`, import.meta.url));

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
  process.stderr.write(`pi-codegraph-native cannot run on this ${platform} system: ${reason}. Reinstall it.\n`);
  process.exitCode = UNFINISHED;
}

// A Windows for one run, with Node and codegraph where their installers would put them.
import { spawnSync } from "node:child_process";
import { cpSync, existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { ROOT, run } from "../release/tools.mjs";
import { MINGW, NODE_EXE, NPM } from "./tools.mjs";

/** Not under target/: it holds a link to `/`, which linters and searches would follow. */
export const PREFIX = mkdtempSync(join(tmpdir(), "pcn-wine-"));
const NODE_FOLDER = join(PREFIX, "drive_c/Program Files/nodejs");
export const NODE = join(NODE_FOLDER, "node.exe");

export const WINE_ENV = {
  ...process.env,
  LC_ALL: "C.UTF-8",
  WINEPREFIX: PREFIX,
  WINEDEBUG: "-all",
  // No offer to download Mono and Gecko, and no menu entries in the user's desktop.
  WINEDLLOVERRIDES: "mscoree,mshtml,winemenubuilder.exe=",
  NODE_OPTIONS: `--no-deprecation --require "Z:${join(ROOT, "scripts/wine/preload.cjs")}"`,
  PI_CODEGRAPH_TEST_WINE: "1",
};

export function preparePrefix() {
  const wine = (...args) => run("wine", args, { env: WINE_ENV, stdio: "ignore" });
  wine("wineboot", "--init");
  wine("winecfg", "-v", "win10");
  // Or a crash would wait for a debugger's window.
  wine("reg", "delete", String.raw`HKLM\Software\Microsoft\Windows NT\CurrentVersion\AeDebug`, "/f");
  const library = join(PREFIX, "drive_c/windows/system32/bcryptprimitives.dll");
  run(MINGW, ["-shared", "-o", library, join(ROOT, "scripts/wine/bcryptprimitives.c"), "-ladvapi32"]);
  cpSync(NPM, join(NODE_FOLDER, "node_modules/npm"), { recursive: true });
  for (const name of ["npm.cmd", "npx.cmd"]) cpSync(join(NPM, "bin", name), join(NODE_FOLDER, name));
  cpSync(NODE_EXE, NODE);
  installCodegraphBundle();
}

/** Ends what runs in this prefix, and nothing else. */
export function removePrefix() {
  for (const action of ["--kill", "--wait"]) spawnSync("wineserver", [action], { env: WINE_ENV });
  rmSync(PREFIX, { recursive: true, force: true });
}

/** npm gives a Linux machine only the Linux bundle. Its JavaScript is the same, so it gets the Windows Node. */
function installCodegraphBundle() {
  const [linux, windows] = ["linux", "win32"].map((os) => join(ROOT, `node_modules/@colbymchenry/codegraph-${os}-x64`));
  if (existsSync(join(windows, "package.json"))) return;
  mkdirSync(windows, { recursive: true });
  cpSync(join(linux, "lib"), join(windows, "lib"), { recursive: true });
  // Without its native parser, codegraph uses the one in WebAssembly.
  rmSync(join(windows, "lib/kernel"), { recursive: true, force: true });
  cpSync(NODE_EXE, join(windows, "node.exe"));
  mkdirSync(join(windows, "bin"));
  const launcher = String.raw`@"%~dp0..\node.exe" --liftoff-only "%~dp0..\lib\dist\bin\codegraph.js" %*`;
  writeFileSync(join(windows, "bin/codegraph.cmd"), `${launcher}\r\n`);
  writeFileSync(
    join(windows, "package.json"),
    readFileSync(join(linux, "package.json"), "utf8").replaceAll("linux", "win32"),
  );
}

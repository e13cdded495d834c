// Stands something in for `codegraph` on a world's PATH.
import { chmodSync, existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { SERVER } from "./commands.mjs";
import { codegraphScript } from "./programs.mjs";

export function installWrapper(world, body) {
  const script = join(world.write(world.folder, { wrapper: `#!/bin/sh\n${body}\n` }), "wrapper");
  chmodSync(script, 0o755);
  world.install(script);
}

const linesOf = (file) => (existsSync(file) ? readFileSync(file, "utf8").split("\n").slice(0, -1) : []);

/** The real codegraph. Gives the folders in which a server has been started. */
export function countStarts(world) {
  const log = join(world.folder, "starts");
  installWrapper(world, `[ "$1" = serve ] && pwd -P >> '${log}'\nexec '${codegraphScript(world.version)}' "$@"`);
  return () => linesOf(log);
}

export const FIXTURE_SERVER = /server\.mjs --mcp/;
export const FIXTURE_HELPER = /server\.mjs --stubborn$/;

/** The misbehaving server, behind a wrapper that ignores signals. Gives what it has logged. */
export function installFixture(world) {
  const log = join(world.folder, "fixture.log");
  world.env.FIXTURE_FOLDER = world.folder;
  installWrapper(
    world,
    `trap '' TERM HUP INT\nexec 3<&0\nnode '${SERVER}' --mcp --stubborn --helper <&3 &\nexec <&- 3<&- >&-\nwait`,
  );
  return (entry) => linesOf(log).filter((line) => line === entry).length;
}

/** The real codegraph. Gives the tools that have been called through a spawned server. */
export function countCalls(world) {
  const log = join(world.folder, "requests");
  const copy = `while IFS= read -r line; do printf '%s\\n' "$line" >> '${log}'; printf '%s\\n' "$line"; done`;
  installWrapper(world, `${copy} | '${codegraphScript(world.version)}' "$@"`);
  return () => linesOf(log).flatMap((line) => JSON.parse(line).params?.name ?? []);
}

// Cross-builds for Windows, and runs Node for Windows under Wine with the arguments given.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createReadStream, openSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import { ROOT } from "../release/tools.mjs";
import { compile } from "./compile.mjs";
import { NODE, PREFIX, preparePrefix, removePrefix, WINE_ENV } from "./prefix.mjs";
import { installTools } from "./tools.mjs";

async function follow(file, isOver) {
  for (let start = 0, isLast = false; !isLast; await pause(200)) {
    isLast = isOver();
    for await (const bytes of createReadStream(file, { start })) {
      process.stdout.write(bytes);
      start += bytes.length;
    }
  }
}

process.on("exit", removePrefix);
for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => process.exit(1));
try {
  installTools();
  compile();
  preparePrefix();
  // Under Wine, Node's standard streams can be files but not Unix pipes.
  const log = join(PREFIX, "output.log");
  const output = openSync(log, "w");
  const node = spawn("wine", [NODE, ...process.argv.slice(2)], {
    cwd: ROOT,
    env: WINE_ENV,
    stdio: ["ignore", output, output],
  });
  const [[code]] = await Promise.all([
    once(node, "exit"),
    follow(log, () => (node.exitCode ?? node.signalCode) !== null),
  ]);
  process.exitCode = code ?? 1;
} catch (error) {
  console.error(error.message);
  process.exitCode = 1;
}

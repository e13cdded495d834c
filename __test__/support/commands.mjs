// Runs any command and collects what it prints; and the odd conditions that one can be run in.
import { execFileSync, spawn, spawnSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { until } from "./processes.mjs";
import { FIXTURES, IS_WINDOWS } from "./programs.mjs";

export const NODE = process.execPath;
export const SERVER = join(FIXTURES, "server.mjs");
export const PARENT = join(FIXTURES, "parent.mjs");

export const UNIX = { appliesIf: !IS_WINDOWS };
export const WINDOWS = { appliesIf: IS_WINDOWS, onWindows: true };
/** Other tests need `sh`, signals or tmux, or would show nothing new on Windows. */
export const EVERYWHERE = { onWindows: true };
export const LINUX = { appliesIf: process.platform === "linux" };

/** Makes the command that follows PID 1 of a pid namespace, as in a container. */
export const AS_PID_1 = ["unshare", "--map-root-user", "--pid", "--fork", "--mount-proc"];
export const CONTAINERS = {
  ...LINUX,
  lacks: () => spawnSync(AS_PID_1[0], [...AS_PID_1.slice(1), "true"]).status !== 0 && "namespaces",
};

/** The prefix that runs a command after `script`, in a mount namespace of its own. */
export const afterMounting = (script) => [
  "unshare",
  "--map-root-user",
  "--mount",
  "sh",
  "-ec",
  `${script}; exec "$@"`,
  "sh",
];

let compiled;

/** The prefix that runs a command in one of the conditions in linux.c. */
export function under(condition) {
  if (!compiled) {
    const folder = mkdtempSync(join(tmpdir(), "pcn-"));
    process.on("exit", () => rmSync(folder, { recursive: true }));
    compiled = join(folder, "linux");
    execFileSync("cc", ["-o", compiled, join(FIXTURES, "linux.c")]);
  }
  return [compiled, condition];
}

/** Starts a command in a session of its own. */
export function startCommand([program, ...args], options) {
  const child = spawn(program, args, { detached: true, ...options });
  const run = { child, pid: child.pid, stdout: "", stderr: "" };
  let closed = false;
  for (const name of ["stdout", "stderr"]) {
    child[name]?.setEncoding("utf8").on("data", (text) => {
      run[name] += text;
    });
  }
  child.on("close", () => {
    closed = true;
  });
  const saw = () => JSON.stringify({ stdout: run.stdout, stderr: run.stderr });
  run.prints = (pattern, stream = "stdout") =>
    until(
      () => `${pattern} in ${saw()}`,
      () => run[stream].match(pattern),
    );
  /** Its exit code, once it has ended and nothing holds its output open. */
  run.ended = async () => {
    await until(
      () => `${program} ends, after ${saw()}`,
      () => closed,
    );
    return child.exitCode ?? child.signalCode;
  };
  return run;
}

// Finds the processes that one test made, detached ones included, by a value in their environment.
import { execFileSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import { IS_WINDOWS, ROOT } from "./programs.mjs";

const MARK = "PI_CODEGRAPH_TEST_MARK";

/** Resolves with the first truthy value of `probe`; fails with `what` (a string or a function) at the deadline. */
export async function until(what, probe, timeoutMs = 30_000) {
  const deadline = Date.now() + timeoutMs;
  for (;;) {
    const value = await probe();
    if (value) return value;
    if (Date.now() > deadline) {
      throw new Error(`not within ${timeoutMs} ms: ${typeof what === "function" ? what() : what}`);
    }
    // On Windows, each list of processes costs a process.
    await pause(IS_WINDOWS ? 250 : 15);
  }
}

function fromProc(entry) {
  return readdirSync("/proc").flatMap((name) => {
    if (!/^\d+$/.test(name)) return [];
    try {
      if (!readFileSync(`/proc/${name}/environ`, "latin1").includes(entry)) return [];
      const command = readFileSync(`/proc/${name}/cmdline`, "utf8").replaceAll("\0", " ").trim();
      const [, ppid, pgid] = readFileSync(`/proc/${name}/stat`, "utf8").split(") ").at(-1).split(" ");
      return [{ pid: Number(name), ppid: Number(ppid), pgid: Number(pgid), command }];
    } catch {
      return []; // It ended while we looked.
    }
  });
}

function fromPs(entry) {
  const ps = (...flags) =>
    execFileSync("ps", ["-axww", ...flags, "-o", "pid=,ppid=,pgid=,command="], { encoding: "utf8", maxBuffer: 1 << 28 })
      .split("\n")
      .map((line) => line.match(/^\s*(\d+)\s+(\d+)\s+(\d+)\s+(.*)$/))
      .filter(Boolean)
      .map(([, pid, ppid, pgid, command]) => ({ pid: Number(pid), ppid: Number(ppid), pgid: Number(pgid), command }));
  const marked = new Set(ps("-E").flatMap(({ pid, command }) => (command.includes(entry) ? [pid] : [])));
  return ps().filter(({ pid }) => marked.has(pid));
}

const onWindows = (...args) => execFileSync(join(ROOT, "target/debug/test-processes.exe"), args, { encoding: "utf8" });

/** Every process started with `family.env`, and their descendants. */
export class Family {
  env = { [MARK]: randomUUID() };
  #entry = `${MARK}=${this.env[MARK]}`;

  list() {
    if (IS_WINDOWS) return JSON.parse(onWindows(this.#entry));
    return process.platform === "linux" ? fromProc(this.#entry) : fromPs(this.#entry);
  }

  suspend(pid) {
    if (IS_WINDOWS) onWindows(this.#entry, "suspend", String(pid));
    else process.kill(pid, "SIGSTOP");
  }

  resume(pid) {
    if (IS_WINDOWS) onWindows(this.#entry, "resume", String(pid));
    else process.kill(pid, "SIGCONT");
  }

  matching(pattern) {
    return this.list().filter(({ command }) => pattern.test(command));
  }

  /** Waits until no member that `counts` is left. */
  async gone(counts = () => true, timeoutMs = undefined) {
    const left = () => this.list().filter(counts);
    await until(
      () => `still running: ${JSON.stringify(left(), null, 1)}`,
      () => left().length === 0,
      timeoutMs,
    );
  }

  async killAll() {
    await until("the test's own processes end", () => {
      const left = this.list();
      for (const { pid } of left) {
        try {
          process.kill(pid, "SIGKILL");
        } catch {
          // Already gone.
        }
      }
      return left.length === 0;
    });
  }
}

// What Linux knows of a process.
import { readdirSync, readFileSync } from "node:fs";
import { sum } from "./statistics.mjs";

const field = (file, name) => Number(readFileSync(file, "utf8").match(new RegExp(`^${name}:\\s+(\\d+)`, "m"))[1]);

/** `kind` is a line of smaps_rollup: Rss, Pss or Anonymous. */
export const megabytes = (pid, kind) => (field(`/proc/${pid}/smaps_rollup`, kind) * 1024) / 1e6;

/** How often any thread of the process has left a processor. */
export function contextSwitches(pid) {
  const statuses = readdirSync(`/proc/${pid}/task`).map((thread) => `/proc/${pid}/task/${thread}/status`);
  return sum(
    statuses.map((file) => field(file, "voluntary_ctxt_switches") + field(file, "nonvoluntary_ctxt_switches")),
  );
}

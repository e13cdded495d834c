// Leaves a process a quarter of a core, which it shares with three loops.
import { readFileSync } from "node:fs";
import { NODE } from "../__test__/support/commands.mjs";

export const CORE = readFileSync("/proc/self/status", "utf8").match(/Cpus_allowed_list:\s*(\d+)/)[1];

export const busyLoops = (world) =>
  [1, 2, 3].map(() => world.start(["taskset", "--cpu-list", CORE, NODE, "-e", "for (;;);"]).child);

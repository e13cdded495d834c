// What mcp-tether costs while its server is idle.
import assert from "node:assert/strict";
import { setTimeout as pause } from "node:timers/promises";
import { OURS } from "../contenders.mjs";
import { contextSwitches, megabytes } from "../proc.mjs";
import { interleave } from "../rounds.mjs";
import { judge, spread, sum } from "../statistics.mjs";

const MEMORY_TARGET = { relation: "under", limit: 2, unit: " MB", digits: 2 };
const WAKE_UP_TARGET = { relation: "at most", limit: 0 };
/** Ten of the tether's default polling intervals, were it to poll. */
const IDLE_MS = 10_000;

export const tether = {
  contenders: [OURS],
  rounds: 1,
  async run(stage, rounds) {
    const samples = await interleave(rounds, [OURS], async () => {
      await stage.ask(await stage.launch(OURS));
      const pids = stage.world.family.matching(/^\S*mcp-tether\b/).map(({ pid }) => pid);
      assert.ok(pids.length > 0, "no tether is running");
      const before = sum(pids.map(contextSwitches));
      await pause(IDLE_MS);
      const wakeUps = sum(pids.map(contextSwitches)) - before;
      const memory = sum(pids.map((pid) => megabytes(pid, "Pss")));
      await stage.clear();
      return { processes: pids.length, memory, wakeUps };
    });
    const [processes, memory, wakeUps] = ["processes", "memory", "wakeUps"].map((field) => samples(OURS, field));
    const idle = `in ${IDLE_MS / 1000} idle seconds`;
    return {
      targets: [
        judge("The tether's memory (PSS)", memory, MEMORY_TARGET),
        judge(`The tether's wake-ups ${idle}`, wakeUps, WAKE_UP_TARGET),
      ],
      table: {
        title: "The tether",
        head: ["Processes", "Memory (PSS)", `Wake-ups ${idle}`],
        rows: [[spread(processes), spread(memory, " MB", 2), spread(wakeUps)]],
      },
    };
  },
};

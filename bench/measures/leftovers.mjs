// What is still running after pi is killed, when the server ignores EOF and signals.
import assert from "node:assert/strict";
import { setTimeout as pause } from "node:timers/promises";
import { INTEGRATIONS, OURS } from "../contenders.mjs";
import { interleave } from "../rounds.mjs";
import { judge, median, number, spread } from "../statistics.mjs";

const TARGET = { relation: "at most", limit: 0 };
/** Several times our grace: what is left by then is there to stay. */
const AFTERWARDS_MS = 5000;

export const leftovers = {
  contenders: INTEGRATIONS,
  rounds: 1,
  async run(stage, rounds) {
    const samples = await interleave(rounds, INTEGRATIONS, async (contender) => {
      const pi = await stage.launch(contender);
      assert.match((await stage.ask(pi)).text, /answered/);
      const before = stage.world.others().length;
      assert.ok(before > 0, `the server of ${contender.name} cannot be seen`);
      pi.child.kill("SIGKILL");
      await pause(AFTERWARDS_MS);
      const after = stage.world.others().length;
      await stage.clear();
      return { before, after };
    });
    const title = `Processes left ${AFTERWARDS_MS / 1000} s after SIGKILL of pi`;
    const left = (contender) => samples(contender, "after");
    return {
      targets: [judge(title, left(OURS), TARGET)],
      table: {
        title,
        head: ["", "Running before", "Left"],
        rows: INTEGRATIONS.map((at) => [at.name, spread(samples(at, "before")), spread(left(at))]),
      },
      headlines: { leftovers: (contender) => number(median(left(contender))) },
      chart: { title, contenders: INTEGRATIONS, values: left },
    };
  },
};

// What comparing an unchanged project with its index adds to a call.
import { setTimeout as pause } from "node:timers/promises";
import { OURS } from "../contenders.mjs";
import { compareReplayed, record } from "../replayed.mjs";
import { judge, number, spread } from "../statistics.mjs";

const LIMITS_MS = { thousand: 5, huge: 60 };
/** Past this, the index and the files count as at rest. */
export const AT_REST_MS = 2500;

export const check = {
  contenders: [],
  projects: ["thousand", "huge"],
  rounds: 100,
  async run(stage, rounds) {
    const bare = await stage.holdDaemon();
    // Plain words, so that the addon has no name to look up.
    const question = { query: "what happens between a tool call and its reply" };
    question.text = await bare.explore(question.query);
    const recording = await record(bare, question);
    await stage.clear();
    await pause(AT_REST_MS);
    const { added } = await compareReplayed(stage, recording, question, rounds);
    const target = { relation: "at most", limit: LIMITS_MS[stage.project.name] ?? 60, unit: " ms", digits: 1 };
    return {
      targets: [judge(`The check of ${number(stage.project.files)} unchanged files`, added, target)],
      table: {
        title: "The check of an unchanged project",
        head: ["", "Added to a call"],
        rows: [[OURS.name, spread(added, " ms", 1)]],
      },
    };
  },
};

// The first answer for someone who types for a while, with no daemon up before pi. Starting lazily loses here.
import { setTimeout as pause } from "node:timers/promises";
import { ADAPTER, BUILT_IN, OURS, OURS_EARLY } from "../contenders.mjs";
import { interleave } from "../rounds.mjs";
import { ratios, spread } from "../statistics.mjs";

/** A short question's worth, and enough for whoever starts with the session to be ready. */
const TYPING_MS = 5000;
const contenders = [OURS, OURS_EARLY, BUILT_IN, ADAPTER];

export const typist = {
  contenders,
  projects: ["small"],
  rounds: 3,
  async run(stage, rounds) {
    const samples = await interleave(rounds, contenders, async (contender) => {
      const pi = await stage.launch(contender);
      await pause(TYPING_MS);
      const sample = await stage.ask(pi);
      await stage.clear();
      return sample;
    });
    const times = (contender) => samples(contender, "promptMs");
    const title = `First answer after ${TYPING_MS / 1000} s of typing`;
    return {
      table: {
        title,
        head: ["", "From the prompt", "Against built-in MCP"],
        rows: contenders.map((contender) => [
          contender.name,
          spread(times(contender), " ms"),
          spread(ratios(times(contender), times(BUILT_IN)), "×", 2),
        ]),
      },
      chart: { title, unit: " ms", contenders, values: times },
    };
  },
};

// From spawning pi to its first reply.
import { EMPTY, INTEGRATIONS, OURS } from "../contenders.mjs";
import { interleave } from "../rounds.mjs";
import { addedMs, addedSpread, differences, judge, ratios, spread } from "../statistics.mjs";

const TARGET = { relation: "at most", limit: 2, unit: "%", digits: 1 };
const contenders = [EMPTY, ...INTEGRATIONS];

export const startup = {
  contenders,
  projects: ["small"],
  rounds: 60,
  async run(stage, rounds) {
    // Otherwise built-in MCP would leave a daemon starting during the next contender's turn.
    await stage.holdDaemon();
    const samples = await interleave(rounds, contenders, async (contender) => {
      const pi = await stage.launch(contender);
      await stage.dismiss(pi);
      return { ms: pi.startupMs };
    });
    const times = (contender) => samples(contender, "ms");
    const added = (contender) => differences(times(contender), times(EMPTY));
    const percent = (contender) => ratios(times(contender), times(EMPTY)).map((ratio) => (ratio - 1) * 100);
    return {
      targets: [judge("pi's start-up, beyond an empty extension", percent(OURS), TARGET)],
      table: {
        title: "Start-up",
        head: ["", "Spawn to ready", "Beyond an empty extension", "As a share"],
        rows: contenders.map((contender) => [
          contender.name,
          spread(times(contender), " ms"),
          contender === EMPTY ? "" : addedSpread(added(contender), " ms"),
          contender === EMPTY ? "" : addedSpread(percent(contender), "%", 1),
        ]),
      },
      headlines: { startup: (contender) => (contender === EMPTY ? "" : addedMs(added(contender))) },
      chart: { title: "pi's start-up", unit: " ms", contenders, values: times },
    };
  },
};

// `codegraph_uses` against codegraph's own list of callers, each as the first call of a new pi.
import assert from "node:assert/strict";
import { OURS } from "../contenders.mjs";
import { interleave } from "../rounds.mjs";
import { judge, number, ratios, spread } from "../statistics.mjs";

const SYMBOLS = ["shouldCompact", "prepareToolCall", "loadMetadataCache", "buildSessionContext", "truncateHead"];
const TOOLS = ["codegraph_uses", "codegraph_callers"];
const WITH_CALLERS = { ...OURS, files: { "codegraph.json": JSON.stringify({ tools: ["callers"] }) } };

export const uses = {
  contenders: [WITH_CALLERS],
  projects: ["large"],
  rounds: 5,
  async run(stage, rounds) {
    const samples = await interleave(rounds, TOOLS, async (name, round) => {
      const pi = await stage.launch(WITH_CALLERS);
      const symbol = SYMBOLS[round % SYMBOLS.length];
      const moment = (wanted) => pi.event(({ type }) => type === wanted).then(() => performance.now());
      const [began, ended, { text, isError }] = await Promise.all([
        moment("tool_execution_start"),
        moment("tool_execution_end"),
        pi.prompt({ name, args: { symbol } }),
      ]);
      assert.ok(!isError && text.includes(symbol), text);
      const processes = stage.world.others().length;
      await stage.clear();
      return { ms: ended - began, processes, characters: text.length };
    });
    const [ours, theirs] = TOOLS.map((name) => samples(name, "ms"));
    const row = (name) => [
      `\`${name}\``,
      spread(samples(name, "ms"), " ms"),
      number(Math.max(...samples(name, "processes"))),
      spread(samples(name, "characters")),
    ];
    return {
      targets: [
        judge("`codegraph_uses`, cold: speed-up over `codegraph_callers`", ratios(theirs, ours), {
          relation: "at least",
          limit: 50,
          unit: "×",
        }),
        judge("Processes that `codegraph_uses` starts", samples(TOOLS[0], "processes"), {
          relation: "at most",
          limit: 0,
        }),
      ],
      table: {
        title: "A symbol's uses, all cold",
        head: ["", "The call", "Processes", "Characters"],
        rows: TOOLS.map(row),
      },
    };
  },
};

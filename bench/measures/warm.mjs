// A new session's first answer, when the project's daemon is up.
import { EMPTY, INTEGRATIONS, OURS } from "../contenders.mjs";
import { interleave, timed } from "../rounds.mjs";
import { judge, ms, spread } from "../statistics.mjs";

const TARGET = { relation: "at most", limit: 15, unit: " ms" };
const contenders = [EMPTY, ...INTEGRATIONS];

export const warm = {
  contenders,
  projects: ["small", "large"],
  rounds: 15,
  async run(stage, rounds) {
    const bare = await stage.holdDaemon();
    const floor = [];
    const samples = await interleave(rounds, contenders, async (contender) => {
      const pi = await stage.launch(contender);
      const newPi = (await stage.ask(pi)).promptMs;
      await pi.send("new_session");
      const newSession = (await stage.ask(pi)).promptMs;
      await stage.dismiss(pi);
      if (contender === EMPTY) floor.push((await timed(() => bare.explore(stage.project.questions[0]))).ms);
      return { newPi, newSession };
    });
    const beyondFloor = (field) =>
      samples(OURS, field).map((time, round) => time - samples(EMPTY, field)[round] - floor[round]);
    return {
      targets: [
        judge("First answer in a new pi, daemon up, beyond pi's turn and a bare client", beyondFloor("newPi"), TARGET),
        judge(
          "First answer after `/new`, daemon up, beyond pi's turn and a bare client",
          beyondFloor("newSession"),
          TARGET,
        ),
      ],
      table: {
        title: "Prompt to first answer, daemon up",
        head: ["", "In a new pi", "After `/new`"],
        rows: [
          ...INTEGRATIONS.map((contender) => [
            contender.name,
            spread(samples(contender, "newPi"), " ms"),
            spread(samples(contender, "newSession"), " ms"),
          ]),
          ["pi's share: a turn with `read`", ...["newPi", "newSession"].map((at) => spread(samples(EMPTY, at), " ms"))],
          ["codegraph's share: a bare client on the socket", spread(floor, " ms"), spread(floor, " ms")],
        ],
      },
      headlines: { warm: (contender) => (contender === EMPTY ? "" : ms(samples(contender, "newPi"))) },
      chart: {
        title: "First answer in a new pi, daemon up",
        unit: " ms",
        contenders: INTEGRATIONS,
        values: (contender) => samples(contender, "newPi"),
      },
    };
  },
};

// The first answer when nothing of codegraph is running, and the prompt comes as soon as pi is ready.
import { assertRealSource } from "../answers.mjs";
import { BareClient } from "../bare.mjs";
import { BARE, INTEGRATIONS, OURS } from "../contenders.mjs";
import { interleave, timed } from "../rounds.mjs";
import { judge, ratios, spread } from "../statistics.mjs";

const TARGET = { relation: "at most", limit: 1.05, unit: "×", digits: 2 };

async function askBare({ root, world, project }) {
  const { ms: spawnMs, value: client } = await timed(() => BareClient.spawn(root, world.env));
  const { ms, value: answer } = await timed(() => client.explore(project.questions[0]));
  await client.close();
  assertRealSource(root, answer);
  return { callMs: spawnMs + ms };
}

export const cold = {
  contenders: INTEGRATIONS,
  projects: ["small", "large"],
  rounds: 7,
  async run(stage, rounds) {
    const samples = await interleave(rounds, [BARE, ...INTEGRATIONS], async (contender) => {
      const sample = contender === BARE ? await askBare(stage) : await stage.ask(await stage.launch(contender));
      await stage.clear();
      return sample;
    });
    const againstBare = ratios(samples(OURS, "callMs"), samples(BARE, "callMs"));
    return {
      targets: [judge("First answer, all cold, against a bare client", againstBare, TARGET)],
      table: {
        title: "First answer, all cold",
        head: ["", "From the prompt", "From the call"],
        rows: [
          ...INTEGRATIONS.map((contender) => [
            contender.name,
            spread(samples(contender, "promptMs"), " ms"),
            spread(samples(contender, "callMs"), " ms"),
          ]),
          [BARE.name, "", spread(samples(BARE, "callMs"), " ms")],
        ],
      },
      chart: {
        title: "First answer, all cold",
        unit: " ms",
        contenders: INTEGRATIONS,
        values: (contender) => samples(contender, "promptMs"),
      },
    };
  },
};

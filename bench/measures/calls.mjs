// What the addon adds to a call on an open connection.
import { assertRealSource } from "../answers.mjs";
import { compare, compareReplayed, record } from "../replayed.mjs";
import { judge, number, spread } from "../statistics.mjs";

/** 5 ms for the check of the disk, and 1 ms for all else. */
const TARGET = { relation: "at most", limit: 6, unit: " ms", digits: 2 };
/** codegraph's longest answers. */
const ANSWER_BYTES = 25_000;
/** A replayed call is so quick that many cost nothing. */
const REPLAYS_PER_ROUND = 20;

async function longQuestion(bare, { questions }) {
  const asked = [];
  for (const query of questions) asked.push({ query, text: await bare.explore(query) });
  const distance = ({ text }) => Math.abs(Buffer.byteLength(text) - ANSWER_BYTES);
  return asked.toSorted((left, right) => distance(left) - distance(right))[0];
}

export const calls = {
  contenders: [],
  projects: ["large"],
  rounds: 20,
  async run(stage, rounds) {
    const bare = await stage.holdDaemon();
    const question = await longQuestion(bare, stage.project);
    assertRealSource(stage.root, question.text);
    const live = await compare(stage, bare, question, rounds);
    const recording = await record(bare, question);
    await stage.clear();
    const replayed = await compareReplayed(stage, recording, question, rounds * REPLAYS_PER_ROUND);
    const size = `${number(Buffer.byteLength(question.text) / 1000, 1)} KB`;
    const row = (name, { floor, ours, added }) => [
      name,
      number(added.length),
      ...[floor, ours, added].map((times) => spread(times, " ms", 2)),
    ];
    return {
      targets: [judge(`A later call of ${size}, beyond a bare client`, replayed.added, TARGET)],
      table: {
        title: `Later calls, with an answer of ${size}`,
        head: ["Answered by", "Pairs", "Bare client", "The addon", "Difference"],
        rows: [row("the daemon", live), row("a replay of its answer", replayed)],
      },
    };
  },
};

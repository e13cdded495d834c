// What the addon adds to a call on an open connection.
import assert from "node:assert/strict";
import { once } from "node:events";
import { Worker } from "node:worker_threads";
import { withSession } from "../addon.mjs";
import { assertRealSource } from "../answers.mjs";
import { BareClient } from "../bare.mjs";
import { BARE, OURS } from "../contenders.mjs";
import { interleave, timed } from "../rounds.mjs";
import { differences, judge, number, spread } from "../statistics.mjs";

const TARGET = { relation: "at most", limit: 1, unit: " ms", digits: 2 };
/** codegraph's longest answers. */
const ANSWER_BYTES = 25_000;
/** A replayed call is so quick that many cost nothing. */
const REPLAYS_PER_ROUND = 50;

async function longQuestion(bare, { questions }) {
  const asked = [];
  for (const query of questions) asked.push({ query, text: await bare.explore(query) });
  const distance = ({ text }) => Math.abs(Buffer.byteLength(text) - ANSWER_BYTES);
  return asked.toSorted((left, right) => distance(left) - distance(right))[0];
}

function compare(stage, bare, { query, text }, pairs) {
  return withSession(stage, async (session) => {
    const askOurs = async (id) => (await session.call(id, OURS.tool, { query }, () => {})).text;
    await askOurs("connect");
    assert.deepEqual(stage.world.besideDaemons(), [], "the addon must be on the socket");
    const samples = await interleave(pairs, [BARE, OURS], async (client, pair) => {
      const { ms, value } = await timed(() => (client === BARE ? bare.explore(query) : askOurs(String(pair))));
      assert.equal(value, text);
      return { ms };
    });
    const [floor, ours] = [samples(BARE, "ms"), samples(OURS, "ms")];
    return { floor, ours, added: differences(ours, floor) };
  });
}

async function compareReplayed(stage, recording, question, pairs) {
  const replay = new Worker(new URL("../probes/replay.mjs", import.meta.url), { workerData: recording });
  await once(replay, "message");
  const bare = await BareClient.attach(stage.root);
  try {
    return await compare(stage, bare, question, pairs);
  } finally {
    replay.postMessage("close");
    await Promise.all([bare.close(), once(replay, "exit")]);
  }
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
    const results = {
      initialize: bare.greeting,
      "tools/list": await bare.request("tools/list"),
      "tools/call": { content: [{ type: "text", text: question.text }] },
    };
    await stage.clear();
    const replayed = await compareReplayed(stage, { hello: bare.hello, results }, question, rounds * REPLAYS_PER_ROUND);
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

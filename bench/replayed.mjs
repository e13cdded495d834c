// Times the addon against a bare client in pairs, on the daemon or on a replay of its answer.
import assert from "node:assert/strict";
import { once } from "node:events";
import { Worker } from "node:worker_threads";
import { withSession } from "./addon.mjs";
import { assertRealSource } from "./answers.mjs";
import { BareClient } from "./bare.mjs";
import { BARE, OURS } from "./contenders.mjs";
import { interleave, timed } from "./rounds.mjs";
import { differences } from "./statistics.mjs";

export function compare(stage, bare, { query }, pairs) {
  return withSession(stage, async (session) => {
    const askOurs = async (id) => (await session.call(id, OURS.tool, { query }, () => {})).text;
    await askOurs("connect");
    assert.deepEqual(stage.world.besideDaemons(), [], "the addon must be on the socket");
    const samples = await interleave(pairs, [BARE, OURS], async (client, pair) => {
      const { ms, value } = await timed(() => (client === BARE ? bare.explore(query) : askOurs(String(pair))));
      assertRealSource(stage.root, value);
      assert.doesNotMatch(value, /^\[.*The index/);
      return { ms };
    });
    const [floor, ours] = [samples(BARE, "ms"), samples(OURS, "ms")];
    return { floor, ours, added: differences(ours, floor) };
  });
}

export async function compareReplayed(stage, recording, question, pairs) {
  const replay = new Worker(new URL("./probes/replay.mjs", import.meta.url), { workerData: recording });
  await once(replay, "message");
  const bare = await BareClient.attach(stage.root);
  try {
    return await compare(stage, bare, question, pairs);
  } finally {
    replay.postMessage("close");
    await Promise.all([bare.close(), once(replay, "exit")]);
  }
}

/** What the replay needs to stand in for the daemon. */
export async function record(bare, { text }) {
  const results = {
    initialize: bare.greeting,
    "tools/list": await bare.request("tools/list"),
    "tools/call": { content: [{ type: "text", text }] },
  };
  return { hello: bare.hello, results };
}

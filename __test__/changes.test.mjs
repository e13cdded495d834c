// The short form of the soak of random changes: each kind once, in each condition.
import assert from "node:assert/strict";
import { CONDITIONS, changeAndAsk } from "./support/random-changes.mjs";
import { test } from "./support/world.mjs";

for (const [name, condition] of Object.entries(CONDITIONS)) {
  test(`random changes ${name} give no wrong answer without a warning`, async (world) => {
    const counts = await changeAndAsk(world, condition, { seed: name, count: 12 });
    assert.ok(counts.right >= 11, JSON.stringify(counts));
  });
}

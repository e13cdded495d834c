// PI_CODEGRAPH_LOG.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { explore, write } from "./support/model.mjs";
import { CODEGRAPH } from "./support/programs.mjs";
import { test } from "./support/world.mjs";

test("the log has starts, attaches, refusals, waits and calls, with times and no source", async (world) => {
  const file = join(world.folder, "codegraph.log");
  const pi = await world.pi(await world.project("alpha"), { env: { PI_CODEGRAPH_LOG: file } });
  await pi.ask("alphaCart total");
  await world.attached();
  await pi.prompt(write("lib/new.ts", "export const secretValue = 1;\n"), explore("secretValue"));
  await pi.quit();

  const log = readFileSync(file, "utf8");
  for (const line of log.trimEnd().split("\n")) assert.match(line, new RegExp(`^[\\d-]+T[\\d:.]+Z \\[${pi.pid}\\] `));
  for (const entry of [
    /not attached: no socket/,
    /starting .*codegraph\n.*started in \d+ ms/,
    new RegExp(`attached to the daemon \\(pid \\d+, ${CODEGRAPH.version}\\)`),
    /Waiting for the index/,
    /call 2 of codegraph_explore: answered after \d+ ms/,
  ]) {
    assert.match(log, entry);
  }
  assert.doesNotMatch(log, /alphaCart|hello from|secretValue/);
});

test("a log that cannot be written gives one notice, and costs no call", async (world) => {
  const pi = await world.pi(await world.project("alpha"), { env: { PI_CODEGRAPH_LOG: world.home } });
  assert.match((await pi.ask("alphaCart total")).text, /hello from alpha/);
  assert.match(pi.notices.join("\n"), /^Cannot write the log .*PI_CODEGRAPH_LOG to another file\.$/);
});

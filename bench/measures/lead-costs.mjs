// The time that leads add to a prompt, and the memory that stays in pi after them.
import assert from "node:assert/strict";
import { appendFileSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import { EMPTY, OURS_WITH_LEADS as OURS } from "../contenders.mjs";
import { cacheOf, leadsReady, ours, withLeads } from "../leads/finders.mjs";
import { megabytes } from "../proc.mjs";
import { interleave, timed } from "../rounds.mjs";
import { differences, judge, number, spread } from "../statistics.mjs";
import { AT_REST_MS } from "./check.mjs";
import { COLLECTOR, collectGarbage } from "./footprint.mjs";

const LIMITS_MS = { thousand: 30, huge: 100 };
const MEMORY_TARGET = { relation: "under", limit: 10, unit: " MB", digits: 1 };
const LOG = Array.from(
  { length: 16_000 },
  (_, at) => `12:00:00 worker${at} sent request ${at * 7919} to the tool server`,
)
  .join("\n")
  .padEnd(2 ** 20);

export const leadTime = {
  contenders: [],
  projects: ["thousand", "huge"],
  rounds: 40,
  async run(stage, rounds) {
    const { root, project, world } = stage;
    const file = join(root, project.sampleFile);
    const original = readFileSync(file);
    const kinds = {
      "A question": (question) => question,
      "The same, with a log of 1 MB": (question) => `${question}\n${LOG}`,
      "A question after a file has changed": (question) => {
        appendFileSync(file, "\n");
        return question;
      },
    };
    const samples = [];
    await pause(AT_REST_MS);
    await withLeads(stage, async (session) => {
      await leadsReady(world.agentDir);
      for (const write of Object.values(kinds)) {
        const taken = [];
        for (let round = 0; round < rounds; round++) {
          const prompt = write(project.questions[round % project.questions.length]);
          taken.push(await timed(() => ours(session, prompt)));
        }
        samples.push(taken);
      }
    });
    writeFileSync(file, original);
    const times = (taken) => taken.map(({ ms }) => ms);
    const target = { relation: "at most", limit: LIMITS_MS[project.name] ?? 100, unit: " ms", digits: 1 };
    const row = (label, at) => [
      label,
      spread(times(samples[at]), " ms", 1),
      `${number(Math.max(...times(samples[at])))} ms`,
      `${samples[at].filter(({ value }) => value.files.length > 0).length} of ${rounds}`,
    ];
    return {
      targets: [judge(`Time added to a prompt, at ${number(project.files)} files`, times(samples[0]), target)],
      table: {
        title: "Time added to a prompt",
        head: ["", "Added", "At worst", "With leads"],
        rows: Object.keys(kinds).map(row),
      },
    };
  },
};

export const leadMemory = {
  contenders: [EMPTY, OURS],
  projects: ["thousand"],
  rounds: 7,
  async run(stage, rounds) {
    await stage.holdDaemon();
    const samples = await interleave(rounds, [EMPTY, OURS], async (contender) => {
      const agentDir = stage.agentDirOf(contender);
      rmSync(cacheOf(agentDir), { recursive: true, force: true });
      const pi = await stage.launch(contender, [COLLECTOR]);
      if (contender === OURS) await leadsReady(agentDir);
      for (const question of stage.project.questions) await pi.say(question);
      const hadLeads = pi.model.requests.at(-1).prompts.length > stage.project.questions.length;
      assert.equal(hadLeads, contender === OURS);
      await stage.ask(pi);
      await collectGarbage(pi);
      const sample = { resident: megabytes(pi.pid, "Rss"), anonymous: megabytes(pi.pid, "Anonymous") };
      await stage.dismiss(pi);
      return sample;
    });
    const added = (field) => differences(samples(OURS, field), samples(EMPTY, field));
    return {
      targets: [judge("Memory added to pi, after leads and an answer", added("resident"), MEMORY_TARGET)],
      table: {
        title: "Memory after leads and an answer",
        head: ["", "Added to pi", "Of that, not from files"],
        rows: [[OURS.name, spread(added("resident"), " MB", 1), spread(added("anonymous"), " MB", 1)]],
      },
    };
  },
};

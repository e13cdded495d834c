// What a note adds to a step.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import { withSession } from "../addon.mjs";
import { functionsOfDjango } from "../changes/django.mjs";
import { applied } from "../changes/text.mjs";
import { timed } from "../rounds.mjs";
import { judge, number, quantile, spread } from "../statistics.mjs";
import { AT_REST_MS } from "./check.mjs";

const LIMITS_MS = { thousand: 5, huge: 50, django: 40 };

/** The look before a step begins when the model starts to write its call, which takes a real one far longer. */
async function step(session, change = () => {}) {
  const before = await timed(() => session.beforeTool("bash"));
  change();
  const after = await timed(() => session.afterStep());
  return { before: before.ms, after: after.ms, both: before.ms + after.ms, note: after.value?.text };
}

async function changeBody(session, root, { path, body }) {
  const [file, edit] = [join(root, path), { from: body.at, to: body.at, text: `${body.indentation}_ = 0\n` }];
  const text = readFileSync(file, "utf8");
  await session.refresh(root, [], "prompt");
  const times = await step(session, () => writeFileSync(file, applied(text, [edit])));
  writeFileSync(file, text);
  return times;
}

export const steps = {
  contenders: [],
  projects: ["thousand", "huge", "django"],
  rounds: 60,
  async run(stage, rounds) {
    const { root, project } = stage;
    const [idle, bodies] = [[], []];
    await pause(AT_REST_MS);
    const first = await withSession(stage, async (session) => {
      const first = await step(session);
      for (let round = 0; round < rounds; round++) idle.push(await step(session));
      for (const one of project.name === "django" ? functionsOfDjango().slice(0, rounds) : []) {
        bodies.push(await changeBody(session, root, one));
      }
      return first;
    });
    assert.ok(idle.every(({ note }) => !note) && (bodies.length === 0 || bodies.some(({ note }) => note)));
    const of = (samples, key) => samples.map((sample) => sample[key]);
    const target = { relation: "at most", limit: LIMITS_MS[project.name] ?? 50, unit: " ms", digits: 1 };
    const [title, judged] =
      bodies.length > 0
        ? ["Added to a step that changed one body", bodies]
        : [`Added to a step that changed nothing, at ${number(project.files)} files`, idle];
    const row = ([label, samples]) => [
      label,
      ...["before", "after", "both"].map((key) => spread(of(samples, key), " ms", 1)),
      `${number(quantile(of(samples, "both"), 0.95))} ms`,
    ];
    const rows = { "A session's first": [first], "Nothing changed": idle, "One body changed": bodies };
    return {
      targets: [judge(title, of(judged, "both"), target)],
      table: {
        title: "Time added to a step",
        head: ["", "Before its tools", "After them", "Both", "95th percentile"],
        rows: Object.entries(rows)
          .filter(([, samples]) => samples.length > 0)
          .map(row),
      },
    };
  },
};

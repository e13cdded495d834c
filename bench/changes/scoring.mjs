// What the measures of accuracy share: a session on each subject, and shares as targets.
import { setTimeout as pause } from "node:timers/promises";
import { World } from "../../__test__/support/world.mjs";
import { withSession } from "../addon.mjs";
import { judge, number, sum } from "../statistics.mjs";
import { KEPT_OUT, TUNED_ON } from "./subjects.mjs";
import { writeFiles } from "./tools.mjs";
import { truthOf } from "./truth.mjs";

/** Nothing is remembered of a file that is younger. */
export const SETTLED_MS = 2100;

/** The index only lets the tools be used here, so it is made before the subject's files are there. */
export async function withSubject(name, subject, parts, use) {
  const truth = await truthOf(name, subject, parts);
  const world = new World();
  try {
    const root = await world.project(name, { "placeholder.lua": "function placeholder() end\n" });
    const files = Object.fromEntries(subject.source());
    writeFiles(root, files);
    await pause(SETTLED_MS);
    return await withSession({ world, root }, (session) => use({ session, world, root, truth, files }));
  } finally {
    await world.end();
  }
}

/** `score` gives pairs of a part and a whole, by name. The result has those of each subject, and their sums. */
export async function scoreSubjects(parts, score) {
  const groups = [];
  for (const [label, subjects] of Object.entries({ "tuned on": TUNED_ON, "kept out": KEPT_OUT })) {
    const rows = [];
    for (const [name, subject] of Object.entries(subjects)) {
      const title = `${subject.spec} (${subject.language}), ${label}`;
      rows.push({ title, scores: await withSubject(name, subject, parts, score) });
    }
    const total = (key) => [0, 1].map((side) => sum(rows.map(({ scores }) => scores[key][side])));
    groups.push({ label, rows, total });
  }
  return groups;
}

const percent = ([part, whole]) => (100 * part) / whole;
export const share = (pair) => (pair[1] === 0 ? "no cases" : `${number(percent(pair), 1)}% of ${number(pair[1])}`);

/** Each of `targets` is the key of a score, a title, a relation and a limit. */
export const verdictsOn = (groups, targets) =>
  groups.flatMap(({ label, total }) =>
    targets.map(([key, title, relation, limit]) =>
      judge(`${title}, ${label}`, [percent(total(key))], { relation, limit, unit: "%", digits: 1 }),
    ),
  );

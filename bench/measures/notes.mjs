// How right the notes on edits are, on real projects.
import { basename } from "node:path";
import { World } from "../../__test__/support/world.mjs";
import { withSession } from "../addon.mjs";
import { gin } from "../changes/languages/go.mjs";
import { jsoup } from "../changes/languages/java.mjs";
import { click, flask } from "../changes/languages/python.mjs";
import { regexSyntax } from "../changes/languages/rust.mjs";
import { zod } from "../changes/languages/typescript.mjs";
import { MUTATIONS, withStatement } from "../changes/mutations.mjs";
import { noteOn } from "../changes/notes.mjs";
import { truthOf } from "../changes/truth.mjs";
import { copyProject } from "../projects.mjs";
import { judge, median, number, sum } from "../statistics.mjs";

export const TUNED_ON = { zod, flask, gin, jsoup, regexSyntax };
/** Do not look at its cases when you tune. */
const KEPT_OUT = { click };
const MOST_REACHING_TESTS = 5;

const subjectOf = (path) => basename(path).replace(/^test_|(_test|\.test)?\.\w+$/g, "");

/** Every case of one project, with its note and its truth. */
export async function casesOf(name, subject) {
  const world = new World();
  try {
    const { root } = await copyProject(name, world, { source: subject.source });
    const truth = await truthOf(name, subject, { world, root });
    const files = Object.fromEntries(subject.source());
    const tests = Object.keys(files).filter(subject.isTest);
    return await withSession({ world, root }, async (session) => {
      const [breaks, bodies] = [[], []];
      for (const { definition, kind, broken } of truth.breaks) {
        const { path, at } = definition;
        const { note, named } = await noteOn(session, root, path, (text) =>
          MUTATIONS[kind](text, definition, subject.parameter),
        );
        const callers = truth.functions.find((other) => other.path === path && other.at === at)?.callers ?? [];
        const others = (paths) => [...new Set(paths)].filter((other) => other !== path);
        const all = others([...broken, ...callers]);
        const indirect = all.filter(
          (other) => !named.includes(other) && !new RegExp(`\\b${definition.name}\\b`).test(files[other]),
        );
        breaks.push({ definition, kind, note, named: others(named), broken: all, indirect });
      }
      for (const definition of truth.functions) {
        const statement = subject.marker?.(0) ?? "assert true;";
        const noted = await noteOn(session, root, definition.path, (text) =>
          withStatement(text, definition, statement),
        );
        bodies.push({
          definition,
          ...noted,
          sameName: tests.filter((test) => subjectOf(test) === subjectOf(definition.path)),
        });
      }
      return { breaks, bodies };
    });
  } finally {
    await world.end();
  }
}

export function score(projects) {
  const breaks = projects.flatMap((cases) => cases.breaks);
  const bodies = projects.flatMap((cases) => cases.bodies);
  const right = sum(breaks.map(({ named, broken }) => named.filter((path) => broken.includes(path)).length));
  const reached = bodies.filter(
    ({ definition: { tests = [] } }) => tests.length > 0 && tests.length <= MOST_REACHING_TESTS,
  );
  const finder = (pick) => ({
    share: [
      reached.filter((one) => pick(one).some((test) => one.definition.tests.includes(test))).length,
      reached.length,
    ],
    listed: median(reached.map((one) => pick(one).length)),
  });
  return {
    named: [right, sum(breaks.map(({ broken }) => broken.length))],
    broken: [right, sum(breaks.map(({ named }) => named.length))],
    indirect: sum(breaks.map(({ indirect }) => indirect.length)),
    noisy: [bodies.filter(({ named }) => named.length > 0).length, bodies.length],
    finders: [finder((one) => one.tests), finder((one) => one.definition.affected), finder((one) => one.sameName)],
  };
}

const percent = ([part, whole]) => (100 * part) / whole;
const share = (counts) => `${number(percent(counts))}% (${counts.join(" of ")})`;

function targets(label, { named, broken, noisy, finders }) {
  const target = (measure, counts, relation, limit) =>
    judge(`${measure}, ${label}`, [percent(counts)], { relation, limit, unit: "%", digits: 1 });
  return [
    target("Broken files that a note names", named, "at least", 95),
    target("Named files that are broken", broken, "at least", 95),
    target("Body-only edits that list uses", noisy, "under", 2),
    target("A test that runs the function is among the three", finders[0].share, "at least", 90),
  ];
}

export const notes = {
  contenders: [],
  rounds: 1,
  async run() {
    const [rows, verdicts] = [[], []];
    for (const [label, subjects] of Object.entries({ "tuned on": TUNED_ON, "kept out": KEPT_OUT })) {
      const all = [];
      for (const [name, subject] of Object.entries(subjects)) {
        all.push(await casesOf(name, subject));
        const { named, broken, indirect, noisy, finders } = score(all.slice(-1));
        const found = finders.map((finder) =>
          subject.trace ? `${share(finder.share)}, lists ${number(finder.listed)}` : "not traced",
        );
        rows.push([
          `${subject.spec} (${subject.language}), ${label}`,
          share(named),
          `${indirect} of ${named[1] - named[0]}`,
          share(broken),
          noisy.join(" of "),
          ...found,
        ]);
      }
      verdicts.push(...targets(label, score(all)));
    }
    const head = [
      "",
      "Broken files named",
      "Of the missed, without the name",
      "Named files broken",
      "Body edits with uses",
      "A test found: ours",
      "`codegraph affected`",
      "Same file name",
    ];
    return { targets: verdicts, table: { title: "Notes on edits", head, rows } };
  },
};

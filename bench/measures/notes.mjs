// How right the notes on edits are, by the word of compilers and of traced test runs.
import { noteOn } from "../changes/notes.mjs";
import { scoreSubjects, share, verdictsOn } from "../changes/scoring.mjs";
import { offsetsOf } from "../changes/text.mjs";
import { median, number } from "../statistics.mjs";

async function score({ session, root, truth, files }) {
  const judged = new Set(truth.judged);
  const scores = Object.fromEntries(
    ["named", "told", "right", "alarms", "given", "tested", "whole"].map((key) => [key, [0, 0]]),
  );
  const add = (key, part, whole) => {
    scores[key] = [scores[key][0] + Number(part), scores[key][1] + whole];
  };
  const times = { breaks: [], bodies: [] };
  for (const change of truth.breaks) {
    const { sure, possible, counted, isWhole, ms } = await noteOn(session, root, files, change);
    const unnamed = change.broken.filter((path) => !sure.includes(path) && !possible.includes(path));
    // A count can only stand for files that hold the name, unless the edit brought a new one.
    const countable = unnamed.filter(
      (path) => change.kind === "requiredMember" || offsetsOf(files[path] ?? "", change.name).length > 0,
    );
    const named = change.broken.length - unnamed.length;
    const decided = sure.filter((path) => judged.has(path) && !change.undecided.includes(path));
    add("named", named, change.broken.length);
    add("told", named + Math.min(counted, countable.length), change.broken.length);
    add("right", decided.filter((path) => change.broken.includes(path)).length, decided.length);
    add("whole", isWhole, 1);
    times.breaks.push(ms);
  }
  for (const change of truth.harmless) {
    const { sure, possible } = await noteOn(session, root, files, change);
    add("alarms", sure.length + possible.length > 0, 1);
  }
  for (const change of truth.bodies ?? []) {
    const { tests, ms } = await noteOn(session, root, files, change);
    add(
      "tested",
      tests.some((test) => change.tests.includes(test)),
      Number(tests.length > 0),
    );
    add("given", tests.length > 0, 1);
    times.bodies.push(ms);
  }
  return { ...scores, times };
}

export const notes = {
  contenders: [],
  rounds: 1,
  async run() {
    const groups = await scoreSubjects(["breaks", "harmless", "bodies"], score);
    const time = (values) => (values.length > 0 ? `${number(median(values))} ms` : "no cases");
    const row = ({ title, scores: { named, told, right, alarms, given, tested, whole, times } }) => [
      title,
      ...[named, told, right, whole, alarms, given, tested].map(share),
      time(times.breaks),
      time(times.bodies),
    ];
    return {
      targets: verdictsOn(groups, [
        ["told", "Broken files that a note names or counts", "at least", 95],
        ["right", "Files named as surely broken that are", "at least", 97],
        ["alarms", "Harmless changes that name a broken file", "at most", 1],
        ["given", "Changed bodies whose note names tests", "at least", 33.3],
        ["tested", "Of those notes, the ones with a test that reaches the change", "at least", 93],
      ]),
      table: {
        title: "Notes on edits, against compilers and traced tests",
        head: [
          "",
          "Broken files named",
          "Named or counted",
          "Sure files broken",
          "Notes with no gap",
          "Harmless edits that name a file",
          "Tests are named",
          "One of them is right",
          "Time for a break",
          "Time for a body",
        ],
        rows: groups.flatMap(({ rows }) => rows.map(row)),
      },
    };
  },
};

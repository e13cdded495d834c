// How whole and how right the lists of uses are, by the word of compilers.
import { lineOf, placesOf } from "../changes/listed.mjs";
import { scoreSubjects, share, verdictsOn } from "../changes/scoring.mjs";

async function score({ session, truth }) {
  const judged = new Set(truth.judged);
  const counts = { uses: 0, listed: 0, counted: 0, sure: 0, wrong: 0, possible: 0 };
  for (const definition of truth.references) {
    const { uses, family, undecided, overloads } = definition;
    const { sure, possible, unlikely, listed } = await placesOf(session, definition);
    const allowed = new Set([definition, ...uses, ...family, ...undecided, ...overloads].map(lineOf));
    counts.uses += uses.length;
    counts.listed += uses.filter((use) => listed.has(lineOf(use))).length;
    counts.counted += uses.filter((use) => !listed.has(lineOf(use)) && unlikely.has(lineOf(use))).length;
    counts.sure += uses.filter((use) => sure.has(lineOf(use))).length;
    counts.wrong += [...sure].filter((place) => judged.has(place.replace(/:\d+$/, "")) && !allowed.has(place)).length;
    counts.possible += possible.size;
  }
  return {
    listed: [counts.listed, counts.uses],
    counted: [counts.counted, counts.uses],
    sure: [counts.sure, counts.listed],
    right: [counts.sure, counts.sure + counts.wrong],
    possible: [counts.possible, truth.references.length],
  };
}

export const references = {
  contenders: [],
  rounds: 1,
  async run() {
    const groups = await scoreSubjects(["references"], score);
    const row = ({ title, scores: { listed, counted, sure, right, possible } }) => [
      title,
      share(listed),
      counted[0],
      ...[sure, right].map(share),
      (possible[0] / possible[1]).toFixed(1),
    ];
    return {
      targets: verdictsOn(groups, [
        ["listed", "The compiler's references that are listed", "at least", 99.9],
        ["sure", "Of those, called sure", "at least", 97.6],
        ["right", "Sure uses that are right", "at least", 99.8],
      ]),
      table: {
        title: "Uses, against compilers",
        head: [
          "",
          "References listed",
          "Only counted",
          "Of those, sure",
          "Sure ones right",
          "Possible lines for each name",
        ],
        rows: groups.flatMap(({ rows }) => rows.map(row)),
      },
    };
  },
};

// How whole and how right the lists of uses are, by the word of compilers.
import { scoreSubjects, share, verdictsOn } from "../changes/scoring.mjs";

const placeOf = ({ path, line }) => `${path}:${line}`;

/** The places of an answer, under the definition that they surely use or else under "possible". */
function read(answer) {
  const groups = new Map();
  for (const part of answer.split("\n\n")) {
    const [heading, ...lines] = part.split("\n");
    const key = heading.startsWith("Possible, ") ? "possible" : heading.match(/ is defined at (.*?:\d+)/)?.[1];
    if (!key) continue;
    const places = groups.get(key) ?? groups.set(key, []).get(key);
    places.push(...lines.flatMap((line) => line.match(/^\S.*?:\d+(?=[: ])/) ?? []));
  }
  return groups;
}

async function score({ session, truth }) {
  const judged = new Set(truth.judged);
  const counts = { uses: 0, listed: 0, sure: 0, wrong: 0, possible: 0 };
  for (const definition of truth.references) {
    const { path, owner, name, uses, family, undecided, overloads } = definition;
    const { text } = await session.command(`uses ${path}#${owner ? `${owner}.` : ""}${name}`, [], async () => false);
    const groups = read(text);
    const possible = groups.get("possible") ?? [];
    groups.delete("possible");
    // An overload or an assignment is listed under the first definition of its name.
    const sure = new Set(groups.get(placeOf(definition)) ?? [...groups.values()].flat());
    const listed = new Set([...groups.keys(), ...[...groups.values()].flat(), ...possible]);
    const allowed = new Set([definition, ...uses, ...family, ...undecided, ...overloads].map(placeOf));
    counts.uses += uses.length;
    counts.listed += uses.filter((use) => listed.has(placeOf(use))).length;
    counts.sure += uses.filter((use) => sure.has(placeOf(use))).length;
    counts.wrong += [...sure].filter((place) => judged.has(place.replace(/:\d+$/, "")) && !allowed.has(place)).length;
    counts.possible += possible.length;
  }
  return {
    listed: [counts.listed, counts.uses],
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
    const row = ({ title, scores: { listed, sure, right, possible } }) => [
      title,
      ...[listed, sure, right].map(share),
      (possible[0] / possible[1]).toFixed(1),
    ];
    return {
      targets: verdictsOn(groups, [
        ["listed", "The compiler's references that are listed", "at least", 99.5],
        ["sure", "Of those, called sure", "at least", 85],
        ["right", "Sure uses that are right", "at least", 99],
      ]),
      table: {
        title: "Uses, against compilers",
        head: ["", "References listed", "Of those, sure", "Sure ones right", "Possible lines for each name"],
        rows: groups.flatMap(({ rows }) => rows.map(row)),
      },
    };
  },
};

// Mistakes that are seeded into the lines that real commits wrote, and that the language's own checker reports.
import { createHash } from "node:crypto";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { extname, join } from "node:path";
import { seeded } from "../../__test__/support/random.mjs";
import { CHECKERS, loadErrors } from "../changes/checkers.mjs";
import { codeOf, commitsIn, linesAddedBy } from "../changes/history.mjs";
import { cloneOf } from "../changes/replays.mjs";
import { share } from "../changes/scoring.mjs";
import { CYCLES, readsStrings, SLIPS } from "../changes/slips.mjs";
import { applied, lineAt } from "../changes/text.mjs";
import { CACHE } from "../projects.mjs";
import { judge } from "../statistics.mjs";

const SEARCHED_COMMITS = 300;
/** A kind is given up in a project after so many tries for each case that is wanted. */
const TRIES = 3;
const WITH_TARGETS = ["Python", "TypeScript"];
const KINDS = {
  name: "A misspelled name",
  lostImport: "A lost import",
  unbound: "A variable that is read too early",
  module: "A misspelled module",
  letterCase: "A module in the wrong case",
  package: "An invented package",
  export: "An invented import",
  member: "A misspelled member",
  tooMany: "Too many arguments",
  tooFew: "No arguments",
  keyword: "A misspelled keyword",
  field: "A lost field",
  duplicate: "A second definition",
  cycle: "An import cycle",
};

/** The file's text with a mistake of a kind in one of its new lines, if it has a place for one. */
function withSlip({ root, git }, kind, { path, lines }, text, random) {
  const extension = extname(path).slice(1);
  if (kind === "cycle") {
    const grep = (pattern, files) => git.quietly("grep", "-lE", pattern, "--", files).split("\n").filter(Boolean);
    return CYCLES[extension]?.(path, text, grep, (file) => readFileSync(join(root, file), "utf8"));
  }
  const [pattern, mistaken] = SLIPS[extension][kind] ?? [];
  const matches = pattern ? [...(readsStrings(kind) ? text : codeOf(path, text)).matchAll(pattern)] : [];
  const places = matches.filter(({ index }) => lines.has(lineAt(text, index)));
  if (places.length === 0) return undefined;
  const { 0: found, index: from } = places[Math.floor(random() * places.length)];
  const to = from + found.length;
  return applied(text, [{ from, to, text: mistaken(text.slice(from, to)) }]);
}

/** One file of each commit gets each kind in turn. A mistake that only breaks the syntax does not count. */
function seededInto(clone, count) {
  const { root, head, git } = clone;
  const [cases, tries] = [[], new Map()];
  for (const { commit, parent } of commitsIn(git, head, SEARCHED_COMMITS)) {
    const random = seeded(commit);
    const files = linesAddedBy(git, parent, commit).filter(({ path }) => extname(path).slice(1) in CHECKERS);
    const file = files[Math.floor(random() * files.length)];
    if (!file) continue;
    const { path } = file;
    const { language, errors, share } = CHECKERS[extname(path).slice(1)];
    const isWanted = (kind) =>
      cases.filter((it) => it.kind === kind && it.language === language).length < count * share &&
      (tries.get(language + kind) ?? 0) < count * share * TRIES;
    git("checkout", "--quiet", "--force", commit);
    const [text, before] = [readFileSync(join(root, path), "utf8"), new Map()];
    for (const kind of Object.keys(KINDS).filter(isWanted)) {
      const mistaken = withSlip(clone, kind, file, text, random);
      if (!mistaken || mistaken === text) continue;
      tries.set(language + kind, (tries.get(language + kind) ?? 0) + 1);
      const ask = kind === "cycle" && language === "Python" ? loadErrors : errors;
      if (!before.has(ask)) before.set(ask, ask(root, path));
      writeFileSync(join(root, path), mistaken);
      const added = ask(root, path).filter((error) => !before.get(ask).includes(error));
      writeFileSync(join(root, path), text);
      if (added.length > 0 && !added.some((error) => /syntax|^TS1\d{3}:|expected [^\d]|illegal/.test(error)))
        cases.push({ commit, parent, path, language, kind, mistaken, error: added[0] });
    }
  }
  return cases;
}

/** The checkers take minutes, so their word is kept. */
function casesOf(clone, count) {
  const method = createHash("sha1").update(readFileSync(new URL("../changes/slips.mjs", import.meta.url)));
  const kept = join(CACHE, `mistakes-${clone.head}-${count}-${method.digest("hex").slice(0, 8)}.json`);
  if (!existsSync(kept)) writeFileSync(kept, JSON.stringify(seededInto(clone, count)));
  return JSON.parse(readFileSync(kept, "utf8"));
}

async function replay(clone, count, explain) {
  const { name, root, isKeptOut, git, check } = clone;
  const [outcomes, known] = [[], new Map()];
  const keysOf = ({ breaks }, isSure) =>
    breaks.filter(({ places }) => places.some(({ sure }) => sure || !isSure)).map(({ message }) => message);
  for (const { commit, parent, path, language, kind, mistaken, error } of casesOf(clone, count)) {
    git("checkout", "--quiet", "--force", commit);
    if (!known.has(commit)) known.set(commit, keysOf(await check(parent), false));
    writeFileSync(join(root, path), mistaken);
    const result = await check(parent);
    const [named, sure] = [false, true].map((is) => keysOf(result, is).some((it) => !known.get(commit).includes(it)));
    outcomes.push({ group: `${language}, ${isKeptOut ? "kept out" : "tuned on"}`, kind, named, sure });
    if (explain && !isKeptOut && !sure)
      console.error(`${name} ${commit.slice(0, 8)} ${path} ${kind} ${named ? "is possible" : "is missed"}: ${error}`);
  }
  return outcomes;
}

export const mistakes = {
  contenders: [],
  needsRepositories: true,
  rounds: 12,
  async run({ world }, rounds, { repo: sources, explain }) {
    const outcomes = [];
    for (const source of sources) outcomes.push(...(await replay(cloneOf(world, source), rounds, explain)));
    const groups = [...Map.groupBy(outcomes, ({ group }) => group)].sort();
    const those = (all, key) => [all.filter((it) => it[key]).length, all.length];
    const cell = (all) => (all.length > 0 ? those(all, "sure").join(" of ") : "");
    const target = ([group, all]) =>
      judge(`Seeded mistakes that are called sure, in ${group}`, [(100 * those(all, "sure")[0]) / all.length], {
        relation: "at least",
        limit: 95,
        unit: "%",
      });
    return {
      targets: groups.filter(([group]) => WITH_TARGETS.includes(group.split(",")[0])).map(target),
      table: {
        title: "Seeded mistakes that the checker reports, and that `check` calls sure",
        head: ["", ...groups.map(([group]) => group)],
        rows: [
          ...Object.entries(KINDS).map(([kind, title]) => [
            title,
            ...groups.map(([, all]) => cell(all.filter((it) => it.kind === kind))),
          ]),
          ["All", ...groups.map(([, all]) => share(those(all, "sure")))],
          ["All, with the possible ones", ...groups.map(([, all]) => share(those(all, "named")))],
        ],
      },
    };
  },
};
